// A figure's inputs and neurons, with the numbers in and around them.
import type { Bias, Markup, Node } from "../generated.ts";
import { spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { lit } from "../run/view.ts";
import { classes, type Drawing, isSmall, signOf, useDrawing, workedTick } from "./contents.ts";
import { useKept } from "./kept.ts";
import { Label } from "./Label.tsx";
import { Arrow } from "./Links.tsx";
import { Name, Spans, widthOf } from "./text.tsx";

type Props = { node: Node; unit: number };

/** The short arrow into the neuron: from its bias, or from the input that is always 1. */
function BiasLink({ node: { box: [x, y, , dy] }, bias }: { node: Node; bias: Bias }) {
  const { figure, shown } = useDrawing(), link = shown.link(bias.parameter), sign = signOf(shown, bias.parameter);
  if (!bias.constant) {
    return (
      <g class={`bias-link ${sign}`}>
        {figure.round && <Arrow from={[x, bias.at[1] + 0.5 * figure.font]} to={[x, y - dy]} width={1.2} head={7} />}
      </g>
    );
  }
  const [left, top, half] = bias.constant.box;
  return (
    <g class={`bias-link constant ${sign}`}>
      <Arrow from={[left, top]} to={bias.constant.end} width={link.width * figure.pen} head={0.5 * figure.font} />
      <rect x={left - half} y={top - half} width={2 * half} height={2 * half} rx={3} />
      <text x={left} y={top + 0.28 * figure.font} font-size={0.85 * figure.font}>1</text>
    </g>
  );
}

/** A bias with a spot of its own is always shown, except on crowded ticks: they all have the same, so one shows it. */
function isShown(drawing: Drawing, { node, unit }: Props, { parameter, always }: Bias) {
  const { figure, shown } = drawing, isRepeated = figure.unrolled && !figure.all_labels;
  if (always && (!isRepeated || node.column === (workedTick(drawing) ?? figure.enlarged?.[1] ?? 1))) return true;
  if (shown.unit !== null) return shown.unit === unit && !shown.backward;
  if (shown.parameter !== null) return shown.parameter === parameter;
  return shown.selected === `p${parameter}` || shown.selected === `y${unit}`;
}

export function BiasLabel({ node, unit }: Props) {
  const drawing = useDrawing(), { figure, shown } = drawing, { bias } = node;
  if (!bias || !isShown(drawing, { node, unit }, bias)) return null;
  const place = `p${bias.parameter}`, text = shown.text(place), was = shown.was(place);
  // The spot that a column shares is over the figure, where there is always room for the old value too.
  const paired = was !== null && (figure.pairs || (!bias.always && !figure.unrolled));
  return (
    <>
      {bias.always && <BiasLink {...{ node, bias }} />}
      {text !== null && (
        <Label
          {...{ place, text }}
          at={bias.at}
          anchor={bias.anchor}
          symbol={paired && figure.narrow ? null : bias.symbol}
          was={paired ? was : null}
          look={classes(
            "weight",
            signOf(shown, bias.parameter),
            was !== null && "changed",
            shown.parameter === bias.parameter && "active",
            shown.selected === place && "selected",
          )}
          actions={shown.actions(place, bias.at, `${spoken(shown.symbol(bias.parameter))} = ${text}`)}
        />
      )}
    </>
  );
}

/** The sum, then the delta or what the forward route carries; in the check, the output before the update. */
function Captions({ node, unit }: Props) {
  const { shown } = useDrawing(), before = shown.was(`y${unit}`), sum: Markup = ["i", shown.letters.sum];
  const active = shown.unit === unit && (shown.backward || shown.parameter !== null) && "active";
  const caption = (place: string, symbol: Markup, look: string) => ({ place, symbol, look, text: shown.text(place) });
  const carried = caption(`c${unit}`, ["row", "∂", sum], classes("delta", active));
  const captions = [
    caption(`s${unit}`, sum, "sum"),
    carried.text === null ? caption(`d${unit}`, ["i", "δ"], classes("delta", active)) : carried,
    {
      place: `b${unit}`,
      symbol: null,
      look: "before",
      text: before && !node.terse ? t("diagram.was", { value: before }) : before,
    },
  ].filter(({ text }) => text !== null);
  return (
    <>
      {node.below.length > 0 &&
        captions.slice(-node.below.length).map(({ text, symbol, ...rest }, n) => (
          <Label key={n} {...rest} text={text!} at={node.below[n]} symbol={node.terse ? null : symbol} />
        ))}
    </>
  );
}

export function Tag({ node: { box: [x, y, dx, dy], named, bias }, words }: { node: Node; words: string }) {
  const { figure } = useDrawing(), half = 3.2 * words.length;
  const at = figure.round
    ? [x, y - (named ? 0.48 : 0.62) * dy]
    : figure.sketch
    ? [x, y + dy]
    : bias?.always
    ? [x - dx - half, y - dy]
    : [x, y - dy - 2];
  return (
    <g class="tag" transform={`translate(${at})`}>
      <rect x={-half - 4} y={-7} width={2 * half + 8} height={14} rx={7} />
      <text y={3.5}>{words}</text>
    </g>
  );
}

function Written({ of, x, y, font, look }: { of: Markup; x: number; y: number; font: number; look: string }) {
  return (
    <text class={look} x={x} y={y + 0.32 * font} font-size={font}>
      <Spans of={[[of]]} font={font} />
    </text>
  );
}

export const Tint = ({ level, outline }: { level: number; outline: object }) =>
  level ? <rect class={`tint ${level < 0 ? "minus" : "plus"}`} {...outline} opacity={Math.abs(level)} /> : null;

function Body({ node, unit }: Props) {
  const { figure, shown } = useDrawing(),
    [x, y, dx, dy] = node.box,
    small = isSmall(figure, node.column);
  const place = `y${unit}`, trouble = shown.trouble?.(unit);
  const delta = node.role === "neuron" && !node.below.length && shown.deltasFirst
    ? shown.text(`c${unit}`) ?? shown.text(`d${unit}`)
    : null;
  const text = delta ?? shown.text(place), font = node.named ? 1.1 * figure.font : figure.font;
  // The node widens for a number such as −4.5·10⁻⁶, which would otherwise have to be squeezed.
  const extra = small || text === null ? 0 : Math.max(0, widthOf(text, font) / 2 + 2 - dx);
  const outline = {
    x: x - dx - extra,
    y: y - dy,
    width: 2 * (dx + extra),
    height: 2 * dy,
    rx: node.role === "input" ? Math.min(5, dy / 2) : figure.round ? dy : 9,
  };
  // While a step is worked, only the neurons that are too small for their numbers are tinted.
  const level = node.role === "neuron" && (small || !shown.moment) ? shown.level?.(unit) ?? 0 : 0;
  const actions = shown.actions(place, [x, y], `${spoken(node.symbol)} = ${text ?? "?"}`);
  const look = classes(
    "node",
    node.role,
    shown.look?.(place),
    (shown.unit === unit || shown.trail?.has(`y${unit}`)) && "active",
    /^[ysdc]/.test(lit.value ?? "") && lit.value!.slice(1) === `${unit}` && "lit",
    shown.selected === place && "selected",
    text === null && "pending",
    delta !== null && "shows-delta",
    node.hidden && "hidden",
    node.unfed && "unfed",
    trouble && "troubled",
    small && "small",
  );
  return useKept()(
    unit,
    `${look} ${text} ${level} ${trouble} ${JSON.stringify(actions)}`,
    () => (
      <g class={look} {...actions}>
        <rect class="body" {...outline} />
        <Tint {...{ level, outline }} />
        {!small && text === null && <Written look="name" of={node.symbol} x={x} y={y} font={font} />}
        {!small && text !== null && (
          <>
            {node.named && !trouble && (
              <Written look="name" of={node.symbol} x={x} y={y - 0.5 * dy} font={Math.max(14, 0.8 * figure.font)} />
            )}
            <Written look="value" of={text} x={x} y={y + (node.named ? 0.2 * dy : 0)} font={font} />
          </>
        )}
        {trouble && !small && <Tag node={node} words={trouble} />}
      </g>
    ),
  );
}

/** The data's own name for the node, or else its symbol, unless that is inside. */
export function Naming({ node, unit }: Props) {
  const { figure: { sketch }, shown } = useDrawing(), words = node.name && shown.name?.(node), at = node.symbol_at;
  return (
    <>
      {words && <Name words={words} room={node.name!} />}
      {at && (sketch || shown.text(`y${unit}`) !== null) && (
        <Written look="outer-symbol" of={node.symbol} x={at[0]} y={at[1] - 1} font={sketch ? 16 : 14} />
      )}
    </>
  );
}

export function Neurons() {
  const { figure, unitOf } = useDrawing();
  return (
    <g>
      {figure.nodes.map((node, n) => {
        const props = { node, unit: unitOf(node) };
        return (
          <g key={n}>
            <Body {...props} />
            <Naming {...props} />
            <Captions {...props} />
            <BiasLabel {...props} />
          </g>
        );
      })}
    </g>
  );
}
