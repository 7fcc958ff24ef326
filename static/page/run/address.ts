// The page's address: it reopens what is on screen, and the browser's Back button returns to the run before.
import { computed, effect } from "@preact/signals";
import { api } from "../api.ts";
import { complain } from "./feedback.ts";
import { holdKey } from "./keys.ts";
import { leader, rememberedLeader } from "./leader.ts";
import { here, startLesson, switches, switchTo } from "./session.ts";
import { isOwner, lesson, parts, state } from "./shown.ts";
import type { Lesson } from "../generated.ts";

const lessonName = computed(() => parts.settings.value?.about.lesson);
effect(() => {
  const name = lessonName.value;
  if (!name) return void (parts.settings.value && (lesson.value = null));
  // Asked for each time, since an own lesson may have been deleted and saved again.
  api<Lesson>(`/api/lessons/${encodeURIComponent(name)}`).catch(() => null)
    .then((found) => lessonName.value === name && (lesson.value = found));
});

/** A run that is not stored is named by the run that it was forked from, or by its lesson and place. */
const address = computed(() => {
  const now = state.value, { updates, beat } = here();
  if (!now) return null;
  if (now.kept || !isOwner.value) return `/r/${now.id}`;
  if (leader.value) return `/r/${leader.value}`;
  const query = new URLSearchParams(lessonName.value === "or" ? {} : { lesson: lessonName.value ?? "" });
  if (updates || beat) query.set("at", `${updates}.${beat}`);
  return `/?${query}`.replace(/\?$/, "");
});

/** The address itself chose this run, so it is no new step in the history. */
let returning = false;
let timer = 0, shownId: string | undefined;
function rewrite() {
  const { id } = state.value ?? {}, left = id && id !== shownId && !returning && switches.get(id);
  if (left) history.replaceState(null, "", left.kept ? `/r/${left.id}` : undefined);
  if (address.value) history[left ? "pushState" : "replaceState"](null, "", address.value);
  returning &&= id === shownId;
  [timer, shownId] = [0, id];
}
// Browsers limit how often the address may change, so steps within one run are gathered.
effect(() => {
  if (!address.value) return;
  if (state.peek()!.id !== shownId) queueMicrotask(rewrite);
  else timer ||= setTimeout(rewrite, 350);
});

export function openAddress() {
  const id = location.pathname.match(/^\/r\/([\w-]+)$/)?.[1], query = new URLSearchParams(location.search);
  const key = new URLSearchParams(location.hash.slice(1)).get("key"), at = query.get("at")?.match(/^(\d+)\.(\d+)$/);
  if (id && key) holdKey(id, key);
  if (key) history.replaceState(null, "", location.pathname);
  returning = id !== shownId || !id;
  const followed = rememberedLeader();
  leader.value = followed === id ? null : followed;
  const place = at ? { updates: +at[1], beat: +at[2] } : undefined;
  (id ? switchTo(id) : startLesson(query.get("lesson") ?? "or", place, false)).catch(complain);
}
