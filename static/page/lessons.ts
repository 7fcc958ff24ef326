// The lessons in the menu and, for whoever may change them, the files of her own.
import { batch, signal } from "@preact/signals";
import { api } from "./api.ts";
import { inLanguage } from "./messages.ts";
import { loadReach } from "./reach.tsx";
import { complain } from "./run/feedback.ts";
import type { LessonEntry, OwnLesson } from "./generated.ts";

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

export const lessonTitle = (name?: string | null) =>
  inLanguage(lessons.value.find((lesson) => lesson.name === name)?.title);
