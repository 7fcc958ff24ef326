// What a press on the run's figure does: it opens a link or a neuron, or, while setting up, types over a number.
import { signal } from "@preact/signals";
import type { Point } from "../generated.ts";
import { triedValues } from "../explore/probes.ts";
import { pressable } from "../figure/contents.ts";
import { select } from "../run/moves.ts";
import { numbers, parts, selected } from "../run/shown.ts";
import { lights, settingUp } from "../run/view.ts";
import { derivation } from "../why/unfolding.ts";

/** The number being typed in place, and where. */
export const typing = signal<{ place: string; at: Point; opener: Element | null } | null>(null);

export function actions(place: string, at: Point, name: string | null) {
  const { inputs, columns, data } = parts.scene.peek()!, n = Number(place.slice(1));
  const isData = place[0] === "t" || (place[0] === "y" && n < inputs);
  const editable = place[0] === "p" ||
    (isData && data.table !== null && numbers.peek() !== null && !triedValues.peek());
  const selectable = place[0] === "p" || (place[0] === "y" && n >= columns[0].first);

  function edit() {
    if (editable) typing.value = { place, at, opener: document.querySelector("#figure :focus-visible") };
  }
  function press() {
    if (derivation.value && !settingUp.value && place[0] !== "t") select(place);
    else if (editable && (settingUp.value || !selectable)) edit();
    else if (selectable) select(selected.value === place ? null : place);
  }
  return { ...lights(place), ...pressable(editable || selectable ? name : null, press, edit) };
}
