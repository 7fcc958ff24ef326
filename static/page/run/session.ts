// The desk that this page shows: watching it, sending it commands, and getting a desk of one's own.
import { batch, computed, effect, untracked } from "@preact/signals";
import { api, refusal, Refused } from "../api.ts";
import { recall, remember } from "../memory.ts";
import { Connection, type Part, type State } from "./connection.ts";
import { browserKey, keyOf } from "./keys.ts";
import { complain, say, withProgress } from "./feedback.ts";
import * as shown from "./shown.ts";
import * as view from "./view.ts";
import { ownTopic, ownUnfolding } from "../why/unfolding.ts";
import type { DeskAnswer, View } from "../generated.ts";

export type Place = { updates: number; beat: number };
export type Opening =
  & { lesson?: string; run?: string; key?: string; copy_of?: string; setup?: string }
  & Partial<Place>;

let connection: Connection | null = null;
/** Settles once the desk that this page is moving to is on screen. */
let arriving: Promise<void> | null = null;

/** The desk at which this tab opens what its address names. */
export const setTabDesk = (id: string | null) => remember("desk", id, "tab");
const tabDesk = () => recall<string | null>("desk", null, "tab");

const viewText = computed(() =>
  JSON.stringify(
    {
      digits: shown.digits.value,
      ...view.diagramRoom.value,
      side: [view.sideWidth.value, 230],
      folded: view.folded.value,
      plots: view.plotsInView.value,
      topic: ownTopic.value,
      surface: view.ownSurface.value,
      tried: view.ownInput.value,
      selected: view.ownSelection.value || null,
    } satisfies Partial<View>,
  )
);
effect(() => {
  if (viewText.value) untracked(() => connection?.sendView());
});

export const here = (): Place => ({ updates: shown.updates.value, beat: shown.cursor.value });
export const runId = () => shown.state.value!.id;
export const runKey = () => shown.isOwner.value ? keyOf(runId()) ?? browserKey() : undefined;
const isAtOwnDesk = () => shown.isOwner.value && connection?.path === `desks/${shown.desk.value?.id}`;

function tellOfChanges(now: State, before: State | null) {
  if (now.is_owner && now.trouble && !before?.trouble) complain(new Refused(507, [now.trouble]));
  if (!now.trouble && before?.trouble?.type === view.notice.value?.cause && before?.trouble) view.notice.value = null;
  if (now.unretraced !== null && (now.unretraced !== before?.unretraced || now.seq !== before.seq)) {
    say("notice.unretraced", { wanted: now.unretraced, updates: now.updates });
  }
}

function onFrame(received: Part[], state: State | null) {
  const before = shown.state.value, chosen = shown.parts.settings.value?.about.selected;
  batch(() => {
    shown.take(received, state);
    if (!state) return;
    if (state.is_owner && state.desk!.id !== before?.desk?.id) setTabDesk(state.desk!.id);
    tellOfChanges(state, before);
    const called = state.desk?.recalls !== before?.desk?.recalls, moved = state.id !== before?.id;
    if (called || moved || chosen !== shown.parts.settings.value?.about.selected) view.ownSelection.value = null;
  });
}

/** Shows desks/ID or runs/ID. What is on screen stays until the first frame, and that settles the promise. */
export function watch(path: string): Promise<void> {
  connection?.close();
  ownUnfolding.value = undefined;
  shown.ahead.value = view.ownSelection.value = view.notice.value = null;
  return new Promise((resolve, reject) => {
    let arrived = false, wasTurnedAway = false;
    connection = new Connection(path, path.startsWith("desks/") ? browserKey() : undefined, {
      view: () => JSON.parse(viewText.value),
      frame(received, state) {
        // A run that is on someone's desk is followed there, so that its watchers come along to the next.
        if (state?.shown_at) return void watch(`desks/${state.shown_at}`).then(resolve, reject);
        if (wasTurnedAway) [view.notice.value, wasTurnedAway] = [null, false];
        onFrame(received, state);
        arrived = true;
        resolve();
      },
      link(up) {
        shown.connected.value = up;
        // Beats walked while the server was away are where the run should now be.
        if (up && shown.ahead.value) moveTo(shown.ahead.value.beat);
      },
      turnedAway(why) {
        wasTurnedAway = true;
        complain(why);
      },
      gone(why) {
        // The host has cleared a student's own desk, and the lecture that she had left goes on.
        const lecture = arrived && isAtOwnDesk() && shown.desk.value?.left?.desk;
        [shown.state.value, shown.connected.value] = [null, true];
        if (lecture) watch(`desks/${lecture}`).then(() => say("notice.cleared"), complain);
        else if (arrived) complain(why);
        else reject(why);
      },
    });
  });
}

/** Shows a desk of ours with this on it. The server chooses the desk, and commands wait for it. */
function moveToDesk(json: Opening & { reuse?: string | null; left_desk?: string; left_run?: string }) {
  const ask = (signal: AbortSignal) => api<DeskAnswer>("/api/desks", { json, key: browserKey(), signal });
  const moving = withProgress("wait.starting", ask)
    .then(({ id }) => watch(`desks/${id}`))
    .finally(() => arriving === moving && (arriving = null));
  return arriving = moving;
}

/** For what an address names: it goes on the desk that this tab had, unless a class awaits it at another. */
export const openAtTabDesk = (opening: Opening) => moveToDesk({ ...opening, reuse: tabDesk() });

/** A follower's new desk remembers what they were following. */
function wander(opening: Opening) {
  const { id, desk } = shown.state.value ?? {};
  return moveToDesk({ ...opening, ...desk ? { left_desk: desk.id } : { left_run: id } });
}

/** The last of the actions that are waiting for a desk. */
let lastInLine: Promise<void> | null = null;

/** Begins an action once those before it have begun and their desk has arrived, so that keys act in their order. */
function inTurn<T>(action: () => Promise<T>, prepare?: () => Promise<void> | undefined): Promise<T> {
  const ready = (lastInLine ?? Promise.resolve()).then(async () => {
    while (arriving) await arriving.catch(() => {});
    await prepare?.();
  });
  const done = ready.then(action);
  const place: Promise<void> = lastInLine = ready.catch(() => {}).then(() => {
    if (lastInLine === place) lastInLine = null;
  });
  return done;
}

/** Opens a lesson or a run. If this page leads a class, the class comes along. */
export const open = (opening: Opening) =>
  inTurn(() => {
    if (!isAtOwnDesk()) return wander(opening);
    if (opening.run) return moveToDesk({ ...opening, reuse: shown.desk.value!.id });
    return travel(sendNow({ do: "open", ...opening }));
  });

export const startLesson = (lesson: string) => open({ lesson });

/** Makes sure that what is on screen is ours to change: a follower gets a desk with a copy of it. */
function own() {
  if (isAtOwnDesk()) return;
  if (shown.resultHidden.value) throw refusal("forking_paused");
  return wander({ copy_of: runId(), ...here() });
}

/** Commands in flight that may leave the update, so that the beats on hand may not be the right ones. */
let travelling = 0;
const isReady = () => !lastInLine && !arriving && isAtOwnDesk();
export const isSettled = () => !travelling && isReady() && !shown.playing.value;

function travel(sending: Promise<void>) {
  travelling++;
  return sending.finally(() => travelling--);
}

const MAY_TAKE_LONG = ["seek", "step", "change", "open", "undo", "redo", "lesson_step"];
const ON_BRANCHING: Record<string, string> = {
  change: "notice.changed",
  edit: "notice.forked",
  remove_edit: "notice.forked",
  fork: "runs.forked",
};

type Command = { do: string; [field: string]: unknown };

async function sendNow(command: Command) {
  const line = connection!, before = runId();
  view.notice.value = null;
  await (MAY_TAKE_LONG.includes(command.do)
    ? withProgress("wait.working", (signal) => {
      signal.onabort = () => line.command({ do: "pause" }).catch(complain);
      return line.command(command);
    })
    : line.command(command));
  if (ON_BRANCHING[command.do] && runId() !== before) say(ON_BRANCHING[command.do]);
}

/** Sends the desk a command, and settles once its result is on screen. A refusal is thrown. */
export const send = (command: Command) => travel(isReady() ? sendNow(command) : inTurn(() => sendNow(command), own));

/** The same, with a refusal shown as a notice. Resolves to whether it was done. */
export const act = (command: Command) => send(command).then(() => true, (error) => (complain(error), false));

/** Moves among the beats on hand at once, and tells the server afterwards. */
export function moveTo(beat: number) {
  const line = connection!, seek = { do: "seek", updates: shown.updates.value, beat };
  view.notice.value = null;
  if (line.open) line.command(seek).catch((error) => error.status && complain(error));
  shown.ahead.value = { seq: line.open ? line.seq : Infinity, beat };
}
