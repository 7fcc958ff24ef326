// The page's address, which reopens what is on screen, and the browser's history, which leads back through it.
import { computed, effect } from "@preact/signals";
import { addressOf, embedded, pagePath } from "../base.ts";
import { remembered } from "../memory.ts";
import { complain } from "./feedback.ts";
import { holdKey, keyOf } from "./keys.ts";
import { here, open, openAtTabDesk, send, setTabDesk, watch } from "./session.ts";
import { desk, isOwner, parts, state } from "./shown.ts";
import { dialog } from "./view.ts";

/** An entry of the browser's history: its number in this tab, and what it showed. A follower's has no desk. */
interface Entry {
  number: number;
  desk?: string;
  run?: string;
}

/** The entry that this tab is at. It outlasts the page, so that Back can be told from Forward and from a reload. */
const current = remembered<Entry>("entry", { number: 0 }, "tab");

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

let writtenUndos = 0, opening = 0, timer = 0;

/** Whether the page has gone to another desk, or something was done at its own. An undo is not news: Back is one too. */
function isNews(): boolean {
  const { desk: wasAt, run } = current.peek();
  if (!isOwner.value) return Boolean(wasAt);
  const { id, undos } = desk.value!;
  return id !== wasAt || undos > writtenUndos || undos === writtenUndos && state.value!.id !== run;
}

function rewrite(isNewEntry: boolean) {
  if (opening || embedded || !address.value) return;
  const number = current.value.number + Number(isNewEntry);
  current.value = isOwner.value ? { number, desk: desk.value!.id, run: state.value!.id } : { number };
  writtenUndos = desk.value?.undos ?? 0;
  history[isNewEntry ? "pushState" : "replaceState"](current.value, "", addressOf(address.value));
}

// Browsers limit how often the address may change, so steps within one run are gathered.
effect(() => {
  if (!address.value) return;
  const write = () => address.value && rewrite(isNews());
  if (isNews() || isOwner.value && desk.value!.undos < writtenUndos) queueMicrotask(write);
  else timer ||= setTimeout(() => (timer = 0, write()), 350);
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

/** Between entries of one desk, Back undoes and Forward redoes. A reload does neither, and shows the desk as it is. */
async function returnTo(entry: Entry, left: Entry) {
  setTabDesk(entry.desk!);
  if (entry.desk !== left.desk) return openRun(entry.run!);
  if (!isOwner.value || desk.value?.id !== entry.desk) await watch(`desks/${entry.desk}`);
  const steps = entry.number - left.number, { undos, redos } = desk.value!;
  // Undoing by key leaves more entries than changes.
  if (steps < 0 && !undos) return history.back();
  for (let n = Math.min(Math.abs(steps), steps < 0 ? undos : redos); n > 0; n--) {
    await send({ do: steps < 0 ? "undo" : "redo" });
  }
}

function openEntry(entry: Entry, left: Entry) {
  if (!entry.desk) return openPath();
  return returnTo(entry, left).catch((error) => {
    if (error.status !== 404) throw error;
    return openPath();
  });
}

/** Quick presses of Back are carried out one after another. */
let lastOpening = Promise.resolve();

export async function openAddress() {
  const left = current.value, entry: Entry = history.state ?? { number: left.number + 1 };
  current.value = entry;
  dialog.value = null;
  opening++;
  lastOpening = lastOpening.then(() => openEntry(entry, left)).catch(complain);
  await lastOpening;
  opening--;
  rewrite(false);
}
