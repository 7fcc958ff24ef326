// A figure's links and their weights.
import { show } from "../format.ts";
import { spoken } from "../Math.tsx";
import { beat, parts, selected, updates } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import type { Edge, Figure, Node, Point } from "../generated.ts";
import { Label, opens } from "./Label.tsx";
import { reading } from "./reading.ts";

export interface Drawn {
  figure: Figure;
  /** The unit that a node stands for just now. */
  unitOf(node: Node): number;
}

function arrowhead([x0, y0]: Point, [x1, y1]: Point, size: number) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const corner = (turn: number) => `${x1 - size * Math.cos(angle + turn)} ${y1 - size * Math.sin(angle + turn)}`;
  return `M${x1} ${y1}L${corner(0.36)}L${corner(-0.36)}z`;
}

/** Which links the beat is about: those into its neuron, those out of it on the way back, or its parameter's copies. */
function activity({ figure, unitOf }: Drawn) {
  const now = reading.value, chosen = selected.value;
  const busy = now.unit !== null || now.parameter !== null;
  const active = (edge: Edge) =>
    edge.parameter === now.parameter || unitOf(figure.nodes[now.backward ? edge.source : edge.target]) === now.unit;
  // Where only some links can be labelled, a selection or the pointer gets them when the beat does not need them.
  const pointed = lit.value?.[0] === "p" ? lit.value : null;
  const rival = pointed && !figure.edges.some((edge) => active(edge) && `p${edge.parameter}` === pointed)
    ? pointed
    : busy
    ? null
    : chosen;
  const labelled = (edge: Edge) =>
    figure.all_labels || (figure.all_at_rest && !busy) ||
    (rival ? rival === `p${edge.parameter}` || rival === `y${unitOf(figure.nodes[edge.target])}` : active(edge));
  return { busy, active, labelled };
}

export function Links(drawn: Drawn) {
  const { figure } = drawn, now = reading.value, { busy, active } = activity(drawn);
  const top = figure.edges.reduce((most, edge) => Math.max(most, Math.abs(now.weights[edge.parameter])), 1);
  const thickest = figure.round ? 0.22 * figure.font : figure.edges.length > 150 ? 1.6 : 3;
  const travelling = now.unit !== null ? figure.edges.filter(active) : [];
  return (
    <g class={`links ${figure.all_labels ? "few" : "many"} ${busy ? "busy" : ""}`}>
      {figure.edges.map((edge, n) => {
        const place = `p${edge.parameter}`, weight = now.updated(edge.parameter) ?? now.weights[edge.parameter];
        const [from, to] = now.backward ? [edge.end, edge.start] : [edge.start, edge.end];
        const width = (figure.round ? 1.1 : 0.6) + thickest * Math.min(1, Math.abs(weight) / top);
        const marks = [active(edge) && "active", selected.value === place && "selected", lit.value === place && "lit"]
          .filter(Boolean);
        // Between plates there is room for arrowheads on the active neuron's links only.
        const head = figure.round ? 0.55 * figure.font + 1.3 * width : active(edge) && now.unit !== null ? 9 : 0;
        // The line stops inside the arrowhead, so that the point stays sharp.
        const cut = 0.7 * head / Math.hypot(to[0] - from[0], to[1] - from[1]);
        const line = `M${from}L${to[0] + cut * (from[0] - to[0])} ${to[1] + cut * (from[1] - to[1])}`;
        return (
          <g
            key={n}
            class={`link ${weight < 0 ? "minus" : "plus"} ${marks.join(" ")}`}
            {...opens(place, edge.label, null)}
          >
            <path class="reach" d={`M${edge.start}L${edge.end}`} />
            <path class="wire" d={line} stroke-width={width.toFixed(1)} />
            {head > 0 && <path class="head" d={arrowhead(from, to, head)} />}
          </g>
        );
      })}
      <g key={`${updates.value} ${beat.value?.index}`} class="signals">
        {travelling.map(({ start, end }, n) => (
          <path key={n} pathLength={1} d={now.backward ? `M${end}L${start}` : `M${start}L${end}`} />
        ))}
      </g>
    </g>
  );
}

export function Weights(drawn: Drawn) {
  const { figure } = drawn, now = reading.value, { active, labelled } = activity(drawn);
  const { symbols } = parts.scene.value!;
  return (
    <g class={figure.framed ? "framed" : ""}>
      {figure.edges.map((edge, n) => {
        if (!labelled(edge)) return null;
        const place = `p${edge.parameter}`, at = now.backward && active(edge) ? edge.back_label : edge.label;
        const weight = now.weights[edge.parameter], changed = now.updated(edge.parameter);
        const text = show(changed ?? weight, parts.figures.value!.digits);
        const paired = changed !== null && (figure.pairs || active(edge));
        return (
          <Label
            key={n}
            {...{ at, place, text }}
            font={figure.font}
            was={paired ? show(weight, parts.figures.value!.digits) : null}
            stacked={!figure.pairs ? "tight" : edge.stacked}
            look={`weight ${(changed ?? weight) < 0 ? "minus" : "plus"} ${changed !== null ? "changed" : ""} ${
              edge.parameter === now.parameter ? "active" : ""
            }`}
            actions={opens(place, at, `${spoken(symbols[edge.parameter])} = ${text}`)}
          />
        );
      })}
    </g>
  );
}
