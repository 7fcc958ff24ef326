// One number on the figure, on a patch of paper so that no line runs through it.
import type { Figure, Markup, Point } from "../generated.ts";
import { lights, lit } from "../run/view.ts";
import { classes, useDrawing } from "./contents.ts";
import { useKept } from "./kept.ts";
import { Spans, widthOf } from "./text.tsx";

interface Props {
  at: Point;
  place: string;
  text: string;
  /** Stands before the number, with an equals sign. */
  symbol?: Markup | null;
  /** What the number was; it stands before it with an arrow, or above it if `stacked`; `tight` leaves no room for the arrow. */
  was?: string | null;
  stacked?: boolean | "tight";
  anchor?: "start" | "middle" | "end";
  look?: string;
  font?: number;
  actions?: object;
}

export function Label(props: Props) {
  const { figure, shown } = useDrawing(), { place } = props;
  const look = classes("label", props.look, shown.look?.(place), lit.value === place && "lit");
  return useKept()(place, look + JSON.stringify(props), () => drawn(figure, { ...props, look }));
}

function drawn(
  figure: Figure,
  { at: [x, y], place, text, symbol, was, stacked, anchor, look, actions, ...size }: Props,
) {
  const font = size.font ?? figure.font;
  const old: Markup | null = was ? ["row", was, stacked === "tight" ? "" : " → "] : null;
  const above = stacked ? old : null, before = stacked ? null : old;
  const pieces: [Markup, string?][] = [[text, "value"]];
  if (before) pieces.unshift([before, "was"]);
  if (symbol) pieces.unshift([["row", symbol, before ? ": " : " = "]]);

  // Even one digit needs a patch wide enough to break a thick link.
  const written = widthOf(["row", ...pieces.map(([piece]) => piece)], font);
  const width = Math.max(written, widthOf(above ?? "", font), font) + 4;
  const wanted = x + { start: width / 2, middle: 0, end: -width / 2 }[anchor ?? "middle"];
  // A label that would pass the figure's edge moves in.
  const middle = Math.max(width / 2, Math.min(wanted, figure.width - width / 2));
  const line = 1.12 * font, height = above ? 2 * line : line, base = y + 0.33 * font;
  return (
    <g
      class={look}
      font-size={size.font}
      {...(actions ?? { ...lights(place), tabindex: -1 })}
    >
      <rect x={middle - width / 2} y={y - height / 2} width={width} height={height} rx={4} />
      {above && (
        <text class="was" x={middle} y={base - line / 2}>
          <Spans of={[[above]]} font={font} />
        </text>
      )}
      <text x={middle} y={above ? base + line / 2 : base}>
        <Spans of={pieces} font={font} />
      </text>
    </g>
  );
}
