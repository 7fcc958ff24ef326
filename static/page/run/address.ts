// The page's address: it reopens what is on screen, and the browser's Back button returns to the run before.
import { computed, effect } from "@preact/signals";
import { api } from "../api.ts";
import { addressOf, embedded, pagePath } from "../base.ts";
import { complain } from "./feedback.ts";
import { holdKey, keyOf } from "./keys.ts";
import { here, open, openAtTabDesk, setTabDesk, watch } from "./session.ts";
import { connected, isOwner, lesson, parts, state } from "./shown.ts";
import type { Lesson } from "../generated.ts";

const lessonName = computed(() => parts.settings.value?.about.lesson);
effect(() => {
  const name = lessonName.value;
  if (!name) return void (parts.settings.value && (lesson.value = null));
  // The last lesson's steps and notes must not pass for this one's while it is on its way.
  if (lesson.peek()?.name !== name) lesson.value = null;
  if (!connected.value) return;
  // Asked for each time, since an own lesson may have been deleted and saved again, and a request may have been lost.
  api<Lesson>(`/api/lessons/${encodeURIComponent(name)}`).catch(() => null)
    .then((found) => lessonName.value === name && (lesson.value = found && { ...found, name }));
});

/** An entry of the browser's history that showed this tab's own desk. */
type Entry = { desk: string; run: string } | null;

/** A follower's address names the desk. A lesson that was only looked at is named with its place, for any server. */
export const address = computed(() => {
  const now = state.value, { updates, beat } = here(), settings = parts.settings.value;
  if (!now || !settings) return null;
  if (!isOwner.value && now.desk) return `/d/${now.desk.id}`;
  const isPlainLesson = lessonName.value && !now.kept && !settings.about.altered && !settings.edits.length;
  if (!isOwner.value || !isPlainLesson) return `/r/${now.id}`;
  const query = new URLSearchParams(lessonName.value === "or" ? {} : { lesson: lessonName.value! });
  if (updates || beat) query.set("at", `${updates}.${beat}`);
  return `/?${query}`.replace(/\?$/, "");
});
/** When this changes, the history gets a new entry. */
const subject = computed(() => isOwner.value ? state.value?.id : "following");

let written: string | undefined, opening = 0, timer = 0;
function rewrite(isNewEntry = subject.value !== written) {
  timer = 0;
  if (opening || embedded || !address.value) return;
  const entry: Entry = isOwner.value ? { desk: state.value!.desk!.id, run: state.value!.id } : null;
  history[isNewEntry && written ? "pushState" : "replaceState"](entry, "", addressOf(address.value));
  written = subject.value;
}
// Browsers limit how often the address may change, so steps within one run are gathered.
effect(() => {
  if (!address.value) return;
  if (subject.value !== written) queueMicrotask(() => rewrite());
  else timer ||= setTimeout(() => rewrite(), 350);
});

/** Without its key, a run is watched. */
const openRun = (run: string) =>
  openAtTabDesk({ run, key: keyOf(run) }).catch((error) => {
    if (error.status !== 401 && error.status !== 403) throw error;
    return watch(`runs/${run}`);
  });

async function openDesk(id: string) {
  await watch(`desks/${id}`);
  // A run that was shared in format 1 has a desk of the same id, which the run's key takes up.
  if (!isOwner.value && state.value!.id === id && keyOf(id)) await open({ run: id, key: keyOf(id) });
}

function openPath() {
  const [, kind, id] = pagePath().match(/^\/([rd])\/([\w-]+)$/) ?? [];
  const hash = new URLSearchParams(location.hash.slice(1)), key = hash.get("key");
  if (hash.has("setup")) return openAtTabDesk({ setup: hash.get("setup")! });
  if (kind === "r" && embedded) return openAtTabDesk({ copy_of: id });
  if (kind === "r" && key) holdKey(id, key);
  if (key) history.replaceState(null, "", location.pathname);
  if (id) return kind === "r" ? openRun(id) : openDesk(id);
  const query = new URLSearchParams(location.search), at = query.get("at")?.match(/^(\d+)\.(\d+)$/);
  return openAtTabDesk({ lesson: query.get("lesson") ?? "or", ...at && { updates: +at[1], beat: +at[2] } });
}

/** A reload shows the desk as it now is. Back and Forward bring the desk to the run that it showed then. */
function openEntry({ desk, run }: NonNullable<Entry>) {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  setTabDesk(desk);
  const isReload = !written && navigation?.type === "reload";
  return (isReload ? watch(`desks/${desk}`) : openRun(run)).catch((error) => {
    if (error.status !== 404) throw error;
    return openPath();
  });
}

export async function openAddress() {
  const entry: Entry = history.state;
  opening++;
  await (entry?.desk ? openEntry(entry) : openPath()).catch(complain);
  opening--;
  rewrite(false);
}
