// The page's address, which reopens what is on screen, and the browser's history, which leads back through it.
import { computed, effect } from "@preact/signals";
import { addressOf, embedded, pagePath } from "../base.ts";
import { complain } from "./feedback.ts";
import { holdKey, keyOf } from "./keys.ts";
import { here, open, openAtTabDesk, send, setTabDesk, watch } from "./session.ts";
import { desk, isOwner, parts, state } from "./shown.ts";
import { dialog } from "./view.ts";

/** An entry of the browser's history that showed this tab's own desk, with the length of its trail at the time. */
interface Entry {
  desk: string;
  run: string;
  undos: number;
}

/** A follower's address names the desk. A lesson that was only looked at is named with its place, for any server. */
export const address = computed(() => {
  const now = state.value, { updates, beat } = here(), settings = parts.settings.value;
  if (!now || !settings) return null;
  if (!isOwner.value && now.desk) return `/d/${now.desk.id}`;
  const { lesson, altered } = settings.about;
  if (!isOwner.value || !lesson || now.kept || altered || settings.edits.length) return `/r/${now.id}`;
  const query = new URLSearchParams(lesson === "or" ? {} : { lesson });
  if (updates || beat) query.set("at", `${updates}.${beat}`);
  return `/?${query}`.replace(/\?$/, "");
});
/** When this changes, the history gets a new entry. */
const subject = computed(() => isOwner.value ? `${state.value?.id} ${desk.value?.undos}` : "following");

let written: string | undefined, opening = 0, timer = 0;
function rewrite(isNewEntry = subject.value !== written) {
  timer = 0;
  if (opening || embedded || !address.value) return;
  const entry: Entry | null = isOwner.value
    ? { desk: desk.value!.id, run: state.value!.id, undos: desk.value!.undos }
    : null;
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

/** Back and Forward go along the desk's trail, as undo and redo do. If that does not lead to the run, it is opened. */
async function returnTo(entry: Entry) {
  const left = state.value?.id, now = desk.value;
  if (isOwner.value && now?.id === entry.desk) {
    const changes = entry.undos - now.undos;
    for (let n = 0; n < Math.abs(changes) && changes <= now.redos; n++) {
      await send({ do: changes < 0 ? "undo" : "redo" });
    }
    // Undoing a change of a run that has since been trained leads to a copy of that run.
    if (entry.run === state.value!.id || entry.run === left && changes < 0) return;
  }
  await openRun(entry.run);
}

/** A reload shows the desk as it now is. */
function openEntry(entry: Entry) {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  setTabDesk(entry.desk);
  const isReload = !written && navigation?.type === "reload";
  return (isReload ? watch(`desks/${entry.desk}`) : returnTo(entry)).catch((error) => {
    if (error.status !== 404) throw error;
    return openPath();
  });
}

/** Quick presses of Back are carried out one after another. */
let lastOpening = Promise.resolve();

export async function openAddress() {
  const entry: Entry | null = history.state;
  dialog.value = null;
  opening++;
  lastOpening = lastOpening.then(() => entry?.desk ? openEntry(entry) : openPath()).catch(complain);
  await lastOpening;
  opening--;
  rewrite(false);
}
