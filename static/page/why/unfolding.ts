// The derivation on the board, and how far it is unfolded. The desk says, unless this page has chosen otherwise.
import { computed, effect, signal } from "@preact/signals";
import { desk, isOwner, parts, racing, resultHidden } from "../run/shown.ts";
import type { Topic, Unfolding } from "../generated.ts";

/** A follower's own choice, or the owner's until the server has it. Null is a board without a derivation. */
export const ownUnfolding = signal<Unfolding | null | undefined>(undefined);

const lecturers = computed(() => JSON.stringify([desk.value?.id, desk.value?.unfolded, desk.value?.recalls]));
effect(() => {
  if (lecturers.value && !isOwner.value) ownUnfolding.value = undefined;
});

const wanted = computed(() => ownUnfolding.value === undefined ? desk.value?.unfolded : ownUnfolding.value);

export const ownTopic = computed((): Topic | null => {
  const own = isOwner.value ? null : ownUnfolding.value;
  return own ? { place: own.place, way: own.way } : null;
});

/** Until the next one has come, the last one stays. */
export const derivation = computed(() =>
  wanted.value && !racing.value && !resultHidden.value ? parts.derivation.value : null
);

export const unfolded = computed(() => Math.min(wanted.value?.step ?? 0, (derivation.value?.steps.length ?? 1) - 1));

/** A path under the pointer, which the diagram lights in place of the step's. */
export const pointedTrail = signal<string[] | null>(null);

export const trail = computed(() =>
  derivation.value && new Set(pointedTrail.value ?? derivation.value.steps[unfolded.value].trail)
);

/** The nudge that this step makes, if it makes one. */
export const nudge = computed(() => derivation.value?.nudges?.[unfolded.value - 1] ?? null);
