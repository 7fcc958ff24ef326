// What can be made of the run on screen. The page offers nothing that the server would refuse.
import { computed, effect, signal, untracked } from "@preact/signals";
import { api, reasonOf, Refused } from "../api.ts";
import { connected, parts, resultHidden, state } from "./shown.ts";
import type { Offer } from "../generated.ts";

export const offer = signal<Offer | null>(null);

/** All that the answer depends on, so that it is not asked for at every update. */
const grounds = computed(() => {
  const now = state.value, scene = parts.scene.value;
  if (!now || !scene || !connected.value) return null;
  const overflows = now.status === "diverged" && now.updates === now.head;
  return JSON.stringify([now.id, now.playing || now.busy ? 0 : now.beats, overflows, scene.network, scene.data.image]);
});

effect(() => {
  const asked = grounds.value;
  if (!asked) return;
  const path = `/api/runs/${untracked(() => state.value!.id)}/exports`;
  const take = (answer: Offer | null) => grounds.peek() === asked && (offer.value = answer);
  api<Offer>(path).then(take, () => take(null));
});

/** Why a file, or "practice", cannot be made; undefined if it can. */
export function whyNot(name: string): string | undefined {
  const fault = offer.value?.refused[name];
  return fault && reasonOf(new Refused(422, [fault]));
}

/** It would give away the answer to an open question. */
export const hasWorksheet = computed(() => Boolean(state.value) && !resultHidden.value && !whyNot("worksheet.html"));
