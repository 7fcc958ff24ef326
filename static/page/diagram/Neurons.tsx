// A figure's inputs and neurons, with the numbers in and around them.
import { show } from "../format.ts";
import { spoken, SvgSymbol } from "../Math.tsx";
import { t } from "../messages.ts";
import { diagnoses, parts, resultHidden, selected } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import type { Figure, Node, Point } from "../generated.ts";
import { Label, opens, textWidth } from "./Label.tsx";
import type { Drawn } from "./Links.tsx";
import { inputName, outputName } from "../names.ts";
import { reading } from "./reading.ts";

type Props = { figure: Figure; node: Node; unit: number };

function Bias({ figure, node, unit }: Props) {
  const now = reading.value, { letters, symbols } = parts.scene.value!, p = node.bias!, place = `p${p}`;
  const wanted = now.parameter === null && now.unit === null
    ? selected.value === place || selected.value === `y${unit}`
    : now.parameter === p || (now.unit === unit && !now.backward);
  if (!node.bias_always && !wanted) return null;
  const changed = now.updated(p),
    text = show(changed ?? now.weights[p], parts.figures.value!.digits),
    active = now.parameter === p;
  const roomy = figure.pairs || (active && parts.scene.value!.network.kind === "layered");
  const [x, y] = node.bias_at!, top = node.box[1] - node.box[3];
  return (
    <>
      {figure.round && node.bias_always && (
        <path class="bias-arrow" d={`M${x} ${y + 0.55 * figure.font}V${top - 1}m-3.5 -6l3.5 6l3.5 -6`} />
      )}
      <Label
        at={[x, y]}
        {...{ place, text }}
        font={figure.font}
        letter={changed !== null && roomy && figure.narrow ? undefined : letters.bias}
        index={node.bias_always ? undefined : unit - parts.scene.value!.columns[now.columnOf(unit)].first + 1}
        was={changed !== null && roomy ? show(now.weights[p], parts.figures.value!.digits) : null}
        look={`weight ${changed !== null ? "changed" : ""} ${active ? "active" : ""} ${
          selected.value === place ? "selected" : ""
        }`}
        actions={opens(place, [x, y], `${spoken(symbols[p])} = ${text}`)}
      />
    </>
  );
}

/** The sum and the delta; in the check, the output before the update takes the delta's spot. */
function Captions({ figure, node, unit }: Props) {
  const now = reading.value, before = now.outputBefore(unit);
  const captions = [
    { place: `s${unit}`, letter: parts.scene.value!.letters.sum, value: now.sum(unit), look: "sum" },
    before === null
      ? {
        place: `d${unit}`,
        letter: "δ",
        value: now.delta(unit),
        look: `delta ${now.backward && now.unit === unit ? "active" : ""}`,
      }
      : { place: `b${unit}`, value: before, look: "before" },
  ];
  const shown = node.below.length === 2 ? captions : [captions[captions[1].value === null ? 0 : 1]];
  return (
    <>
      {node.below.map((at, n) => {
        const { value, ...rest } = shown[n];
        if (value === null) return null;
        if (figure.terse) rest.letter = undefined;
        const text = rest.look === "before" && !figure.terse
          ? t("diagram.was", { value: show(value, parts.figures.value!.digits) })
          : show(value, parts.figures.value!.digits);
        return <Label key={n} {...rest} {...{ at, text }} font={figure.font} />;
      })}
    </>
  );
}

const LETTER = 7;
const clipped = (name: string, width: number) =>
  LETTER * name.length > width ? `${name.slice(0, Math.max(1, width / LETTER - 1))}…` : name;

/** An input's name, beside it or under it, or else its symbol unless that is inside; and an output's class. */
function Name({ figure, node, unit }: Props) {
  const [before, after] = parts.figures.value!.names, [x, , dx] = node.box;
  const given = node.role === "input"
    ? inputName(unit)
    : node.target === null
    ? ""
    : outputName(node.target, reading.value.target(node.target));
  // Letters differ in width, so a name that nearly fills its room is held to it.
  const words = (at: Point, anchor: string, width: number) => (
    <text
      class="input-name"
      x={at[0]}
      y={at[1] + 4}
      text-anchor={anchor}
      font-size={14}
      textLength={LETTER * given.length > 0.8 * width ? Math.min(LETTER * given.length, width - 6) : undefined}
      lengthAdjust="spacingAndGlyphs"
    >
      <title>{given}</title>
      {clipped(given, width)}
    </text>
  );
  if (given && node.target_at && !figure.wires.length) {
    const target = `${parts.scene.value!.letters.target} = ${
      show(reading.value.target(node.target!) ?? 0, parts.figures.value!.digits)
    }`;
    return words([node.target_at[0] + textWidth(target, figure.font) + 14, node.target_at[1]], "start", after);
  }
  if (!node.name_at) return null;
  if (given) {
    return node.name_beside
      ? words(node.name_at, "end", before)
      : words(node.name_at, "start", 2 * dx + (figure.terse || figure.narrow ? 0 : 22));
  }
  if (node.named || reading.value.output(unit) === null) return null;
  return (
    <text class="input-name" x={x} y={node.name_at[1] + 3} font-size={14}>
      <SvgSymbol of={node.symbol} font={14} />
    </text>
  );
}

function Body({ figure, node, unit }: Props) {
  const now = reading.value, [x, y, dx, dy] = node.box, { font } = figure, { data } = parts.scene.value!;
  const delta = node.role === "neuron" && !node.below.length && now.deltasFirst ? now.delta(unit) : null;
  const value = delta ?? now.output(unit),
    text = value === null ? null : (delta === null ? "" : "δ ") + show(value, parts.figures.value!.digits);
  const trouble = resultHidden.value ? undefined : diagnoses.value.find(({ units }) => units.includes(unit));
  const place = `y${unit}`, middle = node.map ? x + node.map[2] : x, room = 2 * (dx - (node.map?.[2] ?? 0)) - 3;
  const size = node.named ? 1.1 * font : font, name = spoken(node.symbol);
  const marks = {
    active: now.unit === unit,
    lit: lit.value === place || (lit.value?.slice(1) === `${unit}` && /[sd]/.test(lit.value[0])),
    selected: selected.value === place,
    pending: text === null,
    "shows-delta": delta !== null,
    hidden: node.hidden,
    unfed: node.unfed,
    troubled: trouble,
  };
  const neuron = node.role === "neuron", editable = node.role === "input" && Boolean(data.table) && text !== null;
  const tag = trouble && t(`diagnosis.tag.${trouble.kind}`);
  return (
    <g
      class={`node ${node.role} ${Object.keys(marks).filter((mark) => marks[mark as "lit"]).join(" ")}`}
      {...opens(place, [x, y], neuron || editable ? `${name} = ${text ?? "?"}` : null, editable, neuron)}
    >
      <rect
        class="body"
        x={x - dx}
        y={y - dy}
        width={2 * dx}
        height={2 * dy}
        rx={node.role === "input" ? 6 : figure.round ? dy : node.map ? 6 : 9}
      />
      {(text === null || (node.named && !tag)) && (
        <text
          class="name"
          x={middle}
          y={text === null ? y + 0.3 * font : y - 0.36 * dy}
          font-size={text === null ? size : Math.max(14, 0.8 * font)}
        >
          <SvgSymbol of={node.symbol} font={text === null ? size : Math.max(14, 0.8 * font)} />
        </text>
      )}
      {text !== null && (
        <text
          class="value"
          x={middle}
          y={y + 0.33 * size + (node.named ? 0.2 * dy : 0)}
          font-size={size}
          textLength={textWidth(text, size) > room ? room : undefined}
          lengthAdjust="spacingAndGlyphs"
        >
          {text}
        </text>
      )}
      {tag && (
        <g
          class="tag"
          transform={`translate(${
            figure.round
              ? [middle, y - (node.named ? 0.48 : 0.62) * dy]
              : node.bias_always
              ? [x - dx - 3.2 * tag.length, y - dy]
              : [middle, y - dy - 2]
          })`}
        >
          <rect x={-3.2 * tag.length - 4} y={-7} width={6.4 * tag.length + 8} height={14} rx={7} />
          <text y={3.5}>{tag}</text>
        </g>
      )}
    </g>
  );
}

export function Neurons({ figure, unitOf }: Drawn) {
  return (
    <g>
      {figure.nodes.map((node, n) => {
        const props = { figure, node, unit: unitOf(node) };
        return (
          <g key={n}>
            <Body {...props} />
            <Name {...props} />
            <Captions {...props} />
            {node.bias !== null && <Bias {...props} />}
          </g>
        );
      })}
    </g>
  );
}
