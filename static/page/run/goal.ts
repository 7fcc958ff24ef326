// Where Train stops and Play pauses, and how fast Play goes.
import { computed, effect, signal } from "@preact/signals";
import { act } from "./session.ts";
import { parts } from "./shown.ts";
import type { Stop } from "../generated.ts";

export const SPEEDS: { name: string; by: "beat" | "update" | "epoch"; per_second?: number }[] = [
  { name: "beats", by: "beat", per_second: 1 },
  { name: "beats", by: "beat", per_second: 3 },
  { name: "updates", by: "update", per_second: 2 },
  { name: "updates", by: "update", per_second: 15 },
  { name: "epochs", by: "epoch", per_second: 30 },
  { name: "epochs", by: "epoch", per_second: 500 },
  { name: "flat_out", by: "epoch" },
];
export const speed = signal(0);
export const goal = signal<Stop>({ error: 0.01 });

// Real data may never get below a given error, so its training always has a last epoch too.
const EPOCHS = 1000;
const few = computed(() => parts.scene.value?.data.few);

effect(() => {
  if (few.value !== undefined) speed.value = few.value ? 0 : 4;
});
// Compared as text, so that frames which bring the same goal do not undo one that is being set.
const storedGoal = computed(() => {
  const settings = parts.settings.value, scene = parts.scene.value;
  if (!settings || !scene) return null;
  const own = settings.about.goal, { error, epochs, updates }: Stop = own ?? settings.lesson_stop ?? { error: 0.01 };
  const usual = own || few.value ? null : EPOCHS;
  return JSON.stringify({ error, epochs: epochs ?? (updates ? Math.ceil(updates / scene.per_epoch) : usual) });
});
effect(() => {
  if (storedGoal.value) goal.value = JSON.parse(storedGoal.value);
});

/** A goal is stored with the run, so a follower who types one gets a copy. A refused one is put back. */
export async function setGoal(change: Stop) {
  const before = goal.value, wanted = goal.value = { ...before, ...change };
  if (!await act({ do: "describe", goal: wanted }) && goal.value === wanted) goal.value = before;
}
