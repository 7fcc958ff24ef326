// Moving among a lesson's steps, and the one thing that the lesson offers to do next.
import { computed } from "@preact/signals";
import { lessons, wordsLoaded } from "../lessons.ts";
import { inLanguage, t } from "../messages.ts";
import { act, interruptOr, startLesson } from "../run/session.ts";
import { likesMotion } from "../run/playing.ts";
import { isOwner, lesson, lessonPlace, lessonStep, playing, resultHidden } from "../run/shown.ts";
import { dialog } from "../run/view.ts";

/** The lesson asked for what is on screen and explains it, so no diagnosis should offer another way on. */
export const leads = computed(() => Boolean(lessonStep.value) && lessonPlace.value!.status !== "astray");

export const goToStep = (step: number | null, move: "stay" | "begin" | "play" | "finish" = "stay") =>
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
  return { kind: "next", label, take: () => startLesson(after.name) };
}

export const offered = computed<Offer | null>(() => {
  if (!lessonPlace.value || !lessonStep.value || !isOwner.value || resultHidden.value) return null;
  const { name, step: n, status } = lessonPlace.value, { button, train } = lessonStep.value;
  if (status === "done") {
    if (n + 1 === lesson.value!.steps.length) return nextLesson(name);
    return { kind: "continue", label: t("lesson.continue"), take: () => goToStep(n + 1) };
  }
  if (train && playing.value) return { kind: "pause", label: t("run.pause"), take: () => act({ do: "pause" }) };
  const label = inLanguage(button) || t(train ? "run.train" : "lesson.walk");
  return { kind: "do", label, take: () => goToStep(n, likesMotion() ? "play" : "finish") };
});

const take = () => offered.value?.take();

/** A lesson that has only just been opened offers nothing until its words have come. */
export const takeOffer = () => interruptOr(() => lesson.value ? take() : wordsLoaded.then(take));
