// Which of the two views is on screen: working a step, or watching the network learn. The desk says, for everyone.
import { computed, effect, signal } from "@preact/signals";
import { ahead, cursor, desk, lessonStep, parts, question, racing, updates } from "./shown.ts";
import type { PlotName, ViewName } from "../generated.ts";

/** What a follower has chosen for their own screen. It lasts until the lecturer shows something else. */
export const ownChoice = signal<{ view?: ViewName; large?: PlotName }>({});

const lecturers = computed(() => `${desk.value?.id} ${desk.value?.view} ${desk.value?.large} ${desk.value?.recalls}`);
effect(() => {
  if (lecturers.value) ownChoice.value = {};
});

/** What the lesson says to watch just now. */
export const lessonsPlot = computed(() => lessonStep.value?.watch ?? undefined);
export const chosenPlot = computed(() => ownChoice.value.large ?? desk.value?.large ?? lessonsPlot.value);

export const watching = computed(() => {
  if (racing.value) return true;
  if (question.value || ahead.value?.beat) return false;
  const chosen = ownChoice.value.view ?? desk.value?.view, data = parts.scene.value?.data;
  if (chosen) return chosen === "learn";
  if (cursor.value || updates.value) return !cursor.value;
  if (lessonStep.value) return lessonStep.value.walk == null && Boolean(chosenPlot.value);
  return Boolean(chosenPlot.value || data?.imported || data?.few === false);
});

/** A place that the lesson's button led to is not a walk by hand: the desk then has no view of its own. */
export const isWalked = computed(() => cursor.value > 0 && desk.value?.view !== null);
