// A figure's links and their weights.
import type { Edge, Point } from "../generated.ts";
import { spoken } from "../Math.tsx";
import { lit } from "../run/view.ts";
import { classes, type Drawing, isSmall, signOf, useDrawing, workedTick } from "./contents.ts";
import { useKept } from "./kept.ts";
import { Label } from "./Label.tsx";

/** A line with a head of this length, which may be 0. */
export function Arrow({ from, to, width, head }: { from: Point; to: Point; width: number; head: number }) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const back = (length: number, turn = 0) =>
    `${to[0] - length * Math.cos(angle + turn)} ${to[1] - length * Math.sin(angle + turn)}`;
  // The line stops inside the head, so that the point stays sharp.
  return (
    <>
      <path class="wire" d={`M${from}L${back(0.7 * head)}`} stroke-width={width.toFixed(1)} />
      {head > 0 && <path class="head" d={`M${to}L${back(head, 0.36)}L${back(head, -0.36)}z`} />}
    </>
  );
}

/** Whether the step is about this link: one into its neuron, out of it on the way back, or a copy of its parameter. */
const isActive = ({ figure, shown, unitOf }: Drawing, edge: Edge) =>
  shown.trail
    ? shown.trail.has(`p${edge.parameter}>${unitOf(figure.nodes[edge.target])}`)
    : shown.unit === null
    ? edge.parameter === shown.parameter
    : unitOf(figure.nodes[shown.backward ? edge.source : edge.target]) === shown.unit;

const isBusy = ({ shown }: Drawing) => shown.unit !== null || shown.parameter !== null || Boolean(shown.trail);

/** Where only some links can be labelled, the pointer comes first, then the step, then the selection. */
function labelledEdges(drawing: Drawing): Edge[] {
  const { figure, shown, unitOf } = drawing, columnOf = (edge: Edge) => figure.nodes[edge.target].column;
  const roomy = figure.edges.filter((edge) => !isSmall(figure, columnOf(edge)) && !isSmall(figure, columnOf(edge) - 1));
  if (figure.all_labels) return roomy;
  const of = (place: string | null) =>
    roomy.filter((edge) => place === `p${edge.parameter}` || place === `y${unitOf(figure.nodes[edge.target])}`);
  const active = roomy.filter((edge) => isActive(drawing, edge));
  const pointed = lit.value?.[0] === "p" ? of(lit.value) : [];
  const isPointedElsewhere = pointed.length && !pointed.some((edge) => active.includes(edge) || edge.at_rest);
  const first = isPointedElsewhere ? pointed : isBusy(drawing) ? active : of(shown.selected);
  if (workedTick(drawing) !== undefined) return first;
  const taken = new Set(first.map(columnOf));
  return roomy.filter((edge) => first.includes(edge) || (edge.at_rest && !taken.has(columnOf(edge))));
}

export const Rails = () => (
  <>
    {useDrawing().figure.rails.map(([from, to], input) => (
      <path key={input} class={classes("rail", lit.value === `y${input}` && "lit")} d={`M${from}L${to}`} />
    ))}
  </>
);

export function Links() {
  const drawing = useDrawing(), { figure, shown } = drawing, kept = useKept();
  const travelling = shown.moment && shown.unit !== null ? figure.edges.filter((edge) => isActive(drawing, edge)) : [];
  const taps = new Map(figure.edges.filter((edge) => edge.tapped).map(({ start }) => [`${start}`, start]));
  return (
    <g class={classes("links", figure.edges.length > 40 ? "many" : "few", isBusy(drawing) && "busy")}>
      {figure.edges.map((edge, n) => {
        const place = `p${edge.parameter}`, active = isActive(drawing, edge);
        const small = isSmall(figure, figure.nodes[edge.target].column);
        const width = shown.link(edge.parameter).width * figure.pen * (small ? 0.6 : 1);
        const [from, to] = shown.backward && !edge.tapped ? [edge.end, edge.start] : [edge.start, edge.end];
        // Between plates there is room for arrowheads on the active neuron's links only.
        const head = figure.round ? 0.5 * figure.font + 1.3 * width : active && shown.unit !== null && !small ? 9 : 0;
        const look = classes(
          "link",
          signOf(shown, edge.parameter),
          active && "active",
          shown.selected === place && "selected",
          lit.value === place && "lit",
        );
        return kept(
          n,
          `${look} ${width} ${head} ${shown.backward}`,
          () => (
            <g key={n} class={look} {...shown.actions(place, edge.label, null)}>
              <path class="reach" d={`M${edge.start}L${edge.end}`} />
              <Arrow {...{ from, to, width, head }} />
            </g>
          ),
        );
      })}
      <Rails />
      {[...taps].map(([key, [x, y]]) => <circle key={key} class="tap" cx={x} cy={y} r={3} />)}
      <g key={shown.moment} class="signals">
        {travelling.map(({ start, end }, n) => (
          <path key={n} pathLength={1} d={shown.backward ? `M${end}L${start}` : `M${start}L${end}`} />
        ))}
      </g>
    </g>
  );
}

export function Weights() {
  const drawing = useDrawing(), { figure, shown } = drawing;
  return (
    <g class={figure.framed ? "framed" : ""}>
      {labelledEdges(drawing).map((edge) => {
        const place = `p${edge.parameter}`, text = shown.text(place), was = shown.was(place);
        const at = shown.backward && isActive(drawing, edge) ? edge.back_label : edge.label;
        const active = edge.parameter === shown.parameter;
        return text !== null && (
          <Label
            key={`${edge.source} ${edge.target}`}
            {...{ at, place, text }}
            was={figure.pairs || (active && !figure.all_labels) ? was : null}
            stacked={!figure.pairs ? "tight" : edge.stacked}
            look={classes(
              "weight",
              signOf(shown, edge.parameter),
              was !== null && "changed",
              active && "active",
            )}
            actions={shown.actions(place, at, `${spoken(shown.symbol(edge.parameter))} = ${text}`)}
          />
        );
      })}
    </g>
  );
}
