// Where the desk is in its lesson, and the one thing that the lesson offers to do next.
import { computed } from "@preact/signals";
import { lessons } from "../lessons.ts";
import { inLanguage, t } from "../messages.ts";
import { complain } from "../run/feedback.ts";
import { act, startLesson } from "../run/session.ts";
import { isOwner, lesson, playing, resultHidden, state } from "../run/shown.ts";
import { dialog } from "../run/view.ts";
import type { LessonPlace } from "../generated.ts";

// Compared as text, so that the frames of a run that stays in its step draw nothing anew.
const placeText = computed(() => JSON.stringify(state.value?.lesson ?? null));
export const place = computed<LessonPlace | null>(() => JSON.parse(placeText.value));
export const step = computed(() => place.value && lesson.value?.steps[place.value.step]);
/** The lesson asked for what is on screen and explains it, so no diagnosis should offer another way on. */
export const leads = computed(() => Boolean(step.value) && place.value!.status !== "astray");

export const goToStep = (step: number | null, move: "stay" | "begin" | "play" = "stay") =>
  act({ do: "lesson_step", step, move });

interface Offer {
  kind: "do" | "pause" | "continue" | "next";
  label: string;
  take(): unknown;
}

function nextLesson(name: string): Offer {
  const after = lessons.value[lessons.value.findIndex((each) => each.name === name) + 1];
  if (!after) return { kind: "next", label: t("lesson.last"), take: () => dialog.value = "gallery" };
  const label = t("lesson.next", { title: inLanguage(after.title) });
  return { kind: "next", label, take: () => startLesson(after.name).catch(complain) };
}

export const offered = computed<Offer | null>(() => {
  if (!place.value || !step.value || !isOwner.value || resultHidden.value) return null;
  const { name, step: n, status } = place.value, { button, train } = step.value;
  if (status === "done") {
    if (n + 1 === lesson.value!.steps.length) return nextLesson(name);
    return { kind: "continue", label: t("lesson.continue"), take: () => goToStep(n + 1) };
  }
  if (train && playing.value) return { kind: "pause", label: t("run.pause"), take: () => act({ do: "pause" }) };
  const label = inLanguage(button ?? undefined) || t(train ? "run.train" : "lesson.walk");
  return { kind: "do", label, take: () => goToStep(n, "play") };
});
