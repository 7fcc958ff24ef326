// The lessons in the gallery, the files of one's own, and the words of the lesson on screen.
import { batch, computed, effect, signal } from "@preact/signals";
import { api } from "./api.ts";
import { inLanguage } from "./messages.ts";
import { loadReach } from "./reach.tsx";
import { complain } from "./run/feedback.ts";
import { connected, lesson, parts, state } from "./run/shown.ts";
import type { Lesson, LessonEntry, OwnLesson } from "./generated.ts";

export const lessons = signal<LessonEntry[]>([]);
/** Null for those who may not save, rename or delete lessons. */
export const ownLessons = signal<OwnLesson[] | null>(null);

async function listOwn() {
  return (await loadReach()).local ? api<OwnLesson[]>("/api/own-lessons") : null;
}

export const loadLessons = (onFailure: (error: unknown) => void = complain) =>
  Promise.all([api<LessonEntry[]>("/api/lessons"), listOwn()]).then(
    ([all, own]) => void batch(() => [lessons.value, ownLessons.value] = [all, own]),
    onFailure,
  );

// Until then, a published site lists only the lessons that it came with.
addEventListener("pythonready", () => loadLessons());

export const lessonPath = (name: string) => `/api/lessons/${encodeURIComponent(name)}`;

export const lessonName = computed(() => parts.settings.value?.about.lesson ?? undefined);
const lessonVersion = computed(() => state.value?.lesson?.version);

/** Settles once the words of the lesson on screen have come, or failed to. */
export let wordsLoaded: Promise<void> = Promise.resolve();

// They are asked for each time: an own lesson may have been saved again, and a request may have been lost.
effect(() => {
  const name = lessonName.value, version = lessonVersion.value;
  // The last lesson's steps and notes must not pass for this one's while it is on its way.
  if (lesson.peek()?.name !== name) lesson.value = null;
  if (!name || !connected.value) return;
  wordsLoaded = api<Lesson>(lessonPath(name)).catch(() => null).then((found) => {
    if (lessonName.value === name && lessonVersion.value === version) lesson.value = found && { ...found, name };
  });
});

export const lessonTitle = (name?: string | null) =>
  inLanguage([lesson.value, ...lessons.value].find((each) => each && each.name === name)?.title);
