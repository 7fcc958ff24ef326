// A student's variant as a figure's contents: what is given, and what they have worked out so far.
import { type Contents, pressable } from "../page/figure/contents.ts";
import type { Figure, Node } from "../page/generated.ts";
import { spoken } from "../page/Math.tsx";
import { t } from "../page/messages.ts";
import { accepted, type Seat, stageOf, subjectOf } from "./seat.ts";

const QUANTITIES: Record<string, string> = { y: "output", d: "delta", p: "weight", t: "target" };
const nameOf = (place: string) => `${QUANTITIES[place[0]]}:${place.slice(1)}`;

/** The neuron at which each weight is asked for: the last tick's, where the ticks share it. */
export function ownersOf({ nodes, edges }: Figure): Map<number, Node> {
  const owners = new Map(edges.map((edge) => [edge.parameter, nodes[edge.target]]));
  for (const node of nodes) if (node.bias) owners.set(node.bias.parameter, node);
  return owners;
}

export function contentsOf(seat: Seat, figure: Figure): Contents {
  const { task } = seat, stage = stageOf(seat.active.value), subject = subjectOf(seat.active.value);
  const owners = ownersOf(figure);

  /** Where a box lies over the figure, the figure itself has nothing to print. */
  function text(place: string) {
    const name = nameOf(place);
    if (stageOf(name) === stage && seat.names.includes(name)) return null;
    if (place[0] === "d" && stage === "output") return null;
    return name in task.givens || seat.names.includes(name) ? seat.text(name) || "?" : null;
  }

  /** While weights are asked for, a press on a neuron goes to its own. */
  function actions(place: string) {
    const node = figure.nodes.find(({ unit }) => place === `y${unit}`);
    const own = seat.names.filter((name) => stageOf(name) === "new" && owners.get(subjectOf(name)) === node);
    if (stage !== "new" || !own.length) return {};
    return pressable(t("practice.student.links_of", { neuron: spoken(node!.symbol) }), () => seat.selectAmong(own));
  }

  return {
    digits: task.digits,
    letters: task.letters,
    backward: stage === "delta",
    unit: stage === "new" ? owners.get(subject)!.unit : subject,
    parameter: null,
    selected: null,
    deltasFirst: false,
    text,
    was: () => null,
    link: (parameter) => ({ negative: task.givens[`weight:${parameter}`][1] < 0, width: task.widths[parameter] }),
    symbol: (parameter) => task.givens[`weight:${parameter}`][0],
    look: (place) => seat.answer(nameOf(place)) && !accepted(seat.answer(nameOf(place))) ? "doubtful" : "",
    actions,
  };
}
