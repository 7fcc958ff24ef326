// Opening a derivation, unfolding it and putting it away.
import { computed } from "@preact/signals";
import { act } from "../run/session.ts";
import { beat, isOwner, parts, resultHidden, selected } from "../run/shown.ts";
import { ownChoice } from "../run/watching.ts";
import type { Topic, Unfolding, Way } from "../generated.ts";
import { derivation, ownUnfolding, pointedTrail, unfolded } from "./unfolding.ts";

/** It shows at once. The owner's goes to the desk, and so to everyone; a follower's is private. */
export async function unfold(to: Unfolding | null) {
  ownUnfolding.value = to;
  pointedTrail.value = null;
  if (!isOwner.value) return void (ownChoice.value = { ...ownChoice.value, view: "work" });
  await act({ do: "unfold", derivation: to });
  if (ownUnfolding.value === to) ownUnfolding.value = undefined;
}

export const derive = (topic: Topic) => unfold({ ...topic, step: 0 });

/** A step before the first, or after the last, leads back to the calculation. */
export function unfoldTo(step: number) {
  const { place, way, steps } = derivation.value!;
  return unfold(step in steps ? { place, way, step } : null);
}

export const unfoldBy = (steps: number) => unfoldTo(unfolded.value + steps);

export function waysOf(place: string): Way[] {
  const { columns, inputs, ways, absent } = parts.scene.value!, n = Number(place.slice(1));
  if (place[0] === "p") return absent.includes(n) ? [] : ways.parameter;
  return n >= columns[0].first ? ways.neuron : n < inputs ? ways.input : [];
}

/** Turns the open derivation to another place, in the same way if that place has it. */
export function turnTo(place: string) {
  const { way } = derivation.value!, ways = waysOf(place);
  if (ways.length) derive({ place, way: ways.includes(way) ? way : ways[0] });
}

/** What "Why?" would derive: the selection, or else what the line on the board works out. */
export const offered = computed((): Topic | null => {
  const now = beat.value;
  if (!now || resultHidden.value) return null;
  const worked = now.parameter !== null ? `p${now.parameter}` : now.unit !== null ? `y${now.unit}` : null;
  const place = selected.value ?? (now.phase === "check" ? null : worked), ways = place ? waysOf(place) : [];
  const way = now.phase === "forward" && ways.includes("gates") ? "gates" : ways[0];
  return place && way ? { place, way } : null;
});

export const toggleDerivation = () => derivation.value ? unfold(null) : offered.value && derive(offered.value);
