// The desk that this page shows: watching it, sending it commands, and getting a desk of one's own.
import { batch, computed, effect, untracked } from "@preact/signals";
import { api, refusal, Refused } from "../api.ts";
import { recall, remember } from "../memory.ts";
import { Connection, type Part, type State } from "./connection.ts";
import { browserKey, keyOf } from "./keys.ts";
import { complain, say, withProgress } from "./feedback.ts";
import * as shown from "./shown.ts";
import * as view from "./view.ts";
import { advance, inTurn, isAnyWaiting } from "./turns.ts";
import { ownTopic, ownUnfolding } from "../why/unfolding.ts";
import type { DeskAnswer, View } from "../generated.ts";

export type Place = { updates: number; beat: number };
export type Opening =
  & { lesson?: string; run?: string; key?: string; copy_of?: string; setup?: string }
  & Partial<Place>;

let connection: Connection | null = null;
/** Counts the desks that this page is moving to, and the commands whose results are not yet on screen. */
const awaited = { desks: 0, commands: 0 };

function counted<T>(what: keyof typeof awaited, promise: Promise<T>): Promise<T> {
  awaited[what]++;
  return promise.finally(() => {
    awaited[what]--;
    advance();
  });
}

const hasArrived = () => !awaited.desks;
/** With no connection, nothing is gained by waiting for an answer. */
const isAnswered = () => hasArrived() && (!awaited.commands || !shown.connected.value);
const isCaughtUp = () => isAnswered() && (!shown.ahead.value || !shown.connected.value);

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
  // Any key takes a warning away, so it is given again for each new piece of work that is not stored.
  const isMoreWork = now.id !== before?.id || now.head !== before.head || before.playing && !now.playing;
  if (now.is_owner && now.trouble && (isMoreWork || !before?.trouble)) complain(new Refused(507, [now.trouble]));
  if (before?.trouble && !now.trouble && view.notice.value?.cause === before.trouble.type) view.notice.value = null;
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
  advance();
}

/** Shows desks/ID or runs/ID. What is on screen stays until the first frame, and that settles the promise. */
export function watch(path: string): Promise<void> {
  connection?.close();
  ownUnfolding.value = undefined;
  shown.ahead.value = view.ownSelection.value = view.notice.value = null;
  const arrival = new Promise<void>((resolve, reject) => {
    let arrived = false, wasTurnedAway = false;
    connection = new Connection(path, path.startsWith("desks/") ? browserKey() : undefined, {
      view: () => JSON.parse(viewText.value),
      frame(received, state) {
        // A run that is on someone's desk is followed there, so that its watchers come along to the next.
        if (state?.shown_at) return void watch(`desks/${state.shown_at}`).then(resolve, reject);
        if (wasTurnedAway) view.notice.value = null;
        wasTurnedAway = false;
        onFrame(received, state);
        arrived = true;
        resolve();
      },
      link(up) {
        shown.connected.value = up;
        // Beats walked while the server was away are where the run should now be.
        if (up && shown.ahead.value) moveTo(shown.ahead.value.beat);
        advance();
      },
      turnedAway(why) {
        wasTurnedAway = true;
        complain(why);
      },
      gone(why) {
        // The host has cleared a student's own desk, and the lecture that she had left goes on.
        const wasOwn = arrived && isAtOwnDesk(), lecture = wasOwn && shown.desk.value?.left?.desk;
        shown.state.value = null;
        shown.connected.value = true;
        if (lecture) watch(`desks/${lecture}`).then(() => say("notice.cleared"), complain);
        else if (arrived) complain(wasOwn ? refusal("own_desk_gone") : why);
        else reject(why);
      },
    });
  });
  // With nothing on screen it is not yet known whose desk this is, so commands must wait to learn where to go.
  return shown.state.peek() ? arrival : counted("desks", arrival);
}

/** A request on a failed network may never end, and every later key would wait behind it. */
async function whileConnected<T>(call: () => Promise<T>): Promise<T> {
  if (!shown.connected.value) throw refusal("unreachable");
  let unsubscribe = () => {};
  const lost = new Promise<never>((_, reject) => {
    unsubscribe = shown.connected.subscribe((up) => up || reject(refusal("unreachable")));
  });
  return await Promise.race([call(), lost]).finally(unsubscribe);
}

/** Shows a desk of ours with this on it. The server chooses the desk, and commands wait for it. */
function moveToDesk(json: Opening & { reuse?: string | null; left_desk?: string; left_run?: string }) {
  const ask = (signal: AbortSignal) =>
    whileConnected(() => api<DeskAnswer>("/api/desks", { json, key: browserKey(), signal }));
  return counted("desks", withProgress("wait.starting", ask).then(({ id }) => watch(`desks/${id}`)));
}

/** For what an address names: it goes on the desk that this tab had, unless a class awaits it at another. */
export const openAtTabDesk = (opening: Opening) => moveToDesk({ ...opening, reuse: tabDesk() });

/** A follower's new desk remembers what they were following. */
function wander(opening: Opening) {
  const { id, desk } = shown.state.value ?? {};
  return moveToDesk({ ...opening, ...desk ? { left_desk: desk.id } : { left_run: id } });
}

/** Opens a lesson or a run. If this page leads a class, the class comes along. */
export const open = (opening: Opening) =>
  inTurn(hasArrived, () => {
    if (!isAtOwnDesk()) return wander(opening);
    if (opening.run) return moveToDesk({ ...opening, reuse: shown.desk.value!.id });
    return sendNow({ do: "open", ...opening });
  });

export const startLesson = (lesson: string) => open({ lesson }).catch(complain);

const MAY_TAKE_LONG = ["seek", "step", "change", "open", "undo", "redo", "lesson_step"];
const ON_BRANCHING: Record<string, string> = {
  change: "notice.changed",
  edit: "notice.forked",
  remove_edit: "notice.forked",
  fork: "runs.forked",
};

type Command = { do: string; [field: string]: unknown };

const interrupt = () => connection!.command({ do: "pause" }).catch(complain);

function sendNow(command: Command): Promise<void> {
  const before = runId(), remark = ON_BRANCHING[command.do];
  view.notice.value = null;
  const answer = MAY_TAKE_LONG.includes(command.do)
    ? withProgress("wait.working", (signal) => {
      signal.onabort = interrupt;
      return connection!.command(command);
    })
    : connection!.command(command);
  return counted("commands", answer.then(() => void (remark && runId() !== before && say(remark))));
}

/** Sends the desk a command, and settles once its result is on screen. A follower first gets a desk with a copy. */
export const send = (command: Command) =>
  inTurn(hasArrived, async () => {
    if (isAtOwnDesk()) return sendNow(command);
    if (shown.resultHidden.value) throw refusal("forking_paused");
    const copying = wander({ copy_of: runId(), ...here() });
    await Promise.all([copying, inTurn(hasArrived, () => isAtOwnDesk() ? sendNow(command) : undefined)]);
  });

/** The same, with a refusal shown as a notice. Resolves to whether it was done. */
export const act = (command: Command) => send(command).then(() => true, (error) => (complain(error), false));

/**
 * For an action that depends on what is on screen, such as a toggle, or "one more neuron". It waits until the desk has
 * answered all that came before it, and so never works from a state that is already past.
 */
export const whenCaughtUp = <T>(action: () => T | Promise<T>) => inTurn(isCaughtUp, action);

/** The same for an action that goes by the cursor alone, and so need not wait for `moveTo` to be confirmed. */
export const whenAnswered = (action: () => unknown) => inTurn(isAnswered, action);

/** For a button that reads Pause while a long command is under way, and so must not wait for it. */
export const interruptOr = (action: () => unknown) =>
  shown.state.value?.busy && isAtOwnDesk() ? interrupt() : whenCaughtUp(action);

/** Whether the beats on hand are those of the desk's update, and will stay so. */
export const isSettled = () =>
  !awaited.commands && hasArrived() && !isAnyWaiting() && isAtOwnDesk() && !shown.playing.value;

/** Moves among the beats on hand at once, and tells the server afterwards. */
export function moveTo(beat: number) {
  const line = connection!, seek = { do: "seek", updates: shown.updates.value, beat };
  view.notice.value = null;
  if (line.open) line.command(seek).catch((error) => error.status && complain(error));
  shown.ahead.value = { seq: line.open ? line.seq : Infinity, beat };
}
