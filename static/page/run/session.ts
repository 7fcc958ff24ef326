// Which run the page shows: opening one, commanding it, forking from the lecturer's and rejoining it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { api, refusal, Refused } from "../api.ts";
import { recall, remember } from "../memory.ts";
import { Connection, type Part, type State } from "./connection.ts";
import { dropKey, holdKey, keepKey, keyOf } from "./keys.ts";
import { complain, say, withProgress } from "./feedback.ts";
import { calledBack, leader } from "./leader.ts";
import * as shown from "./shown.ts";
import * as view from "./view.ts";
import type { RunState, View } from "../generated.ts";

export type Made = Record<keyof Pick<RunState, "id" | "key">, string>;
export type Place = { updates: number; beat: number };

let connection: Connection | null = null;
/** Whether the unstored run on screen is a fork of the leader's, and not a lesson. */
let isFork = false;
let resume: object | null = null;
let forking: Promise<void> | null = null;
/** For each run that this tab switched to, the one that it left. */
export const switches = new Map(
  recall<[string, { id: string; kept: boolean; forked: boolean }][]>("switches", [], "tab"),
);
/** Runs that followers were sent on to, and that have since been deleted. */
const deadEnds = new Set<string>();

/** Whether followers come along when this tab moves to another run. Null until the lecturer shares, or stops. */
export const leading = signal(recall<boolean | null>("leading", null, "tab"));
leading.subscribe((on) => on !== null && remember("leading", on, "tab"));

const viewText = computed(() =>
  JSON.stringify(
    {
      digits: shown.digits.value,
      size: view.diagramSize.value,
      side: [view.sideWidth.value, 230],
      folded: view.folded.value,
      output_map: !view.projector.value,
      neuron_maps: shown.showsMaps.value,
      selected: view.ownSelection.value || null,
    } satisfies Partial<View>,
  )
);
effect(() => {
  if (viewText.value) untracked(() => connection?.sendView());
});

export const here = (): Place => ({ updates: shown.updates.value, beat: shown.cursor.value });
export const runId = () => connection!.id;
export const runKey = () => connection!.key;

function onFrame(received: Part[], state: State | null) {
  const line = connection!, onward = state?.sharing.continued_in, before = shown.state.value;
  if (onward && !line.key && !deadEnds.has(onward)) return open(onward, line.id);
  // Its owner is back on this run, so this is where its followers belong.
  if (onward && line.key && before?.id !== line.id) line.command({ do: "share" }).catch(complain);
  if (state?.kept) keepKey(state.id);
  batch(() => {
    const chosen = shown.parts.settings.value?.about.selected;
    shown.take(received, state);
    if (!state) return;
    shown.isOwner.value = Boolean(line.key);
    if (resume && line.key) line.command({ ...resume, do: "play" }).catch(complain);
    resume = null;
    if (line.key && state.followers) leading.value ??= true;
    if (line.key && state.trouble && !before?.trouble) complain(new Refused(507, [state.trouble]));
    const called = state.sharing.recalls !== before?.sharing.recalls;
    if (called || chosen !== shown.parts.settings.value?.about.selected) view.ownSelection.value = null;
  });
}

/** Shows a run. The one on screen stays until the new one's first frame. */
function open(id: string, sentFrom?: string) {
  connection?.close();
  shown.ahead.value = view.ownSelection.value = view.notice.value = null;
  const line: Connection = connection = new Connection(id, keyOf(id), {
    view: () => JSON.parse(viewText.value),
    frame: onFrame,
    link(up) {
      shown.connected.value = up;
      // Beats walked while the server was away are where the run should now be.
      if (up && shown.ahead.value) moveTo(shown.ahead.value.beat);
    },
    gone: () => sentFrom ? (deadEnds.add(id), open(sentFrom)) : revive(line).catch(complain),
    wrongKey: () => dropKey(id),
  });
}

async function goTo({ id, key }: Made, { updates, beat }: Place) {
  const send = (json: object) => api<RunState>(`/api/runs/${id}/commands`, { json, key });
  const { head } = await send({ do: "seek", updates: 0 });
  if (updates > head) await send({ do: "train", updates });
  await send({ do: "seek", updates, beat });
}

/** A run that was never stored is gone after a restart. It follows from its origin, so it is made again. */
async function revive(line: Connection) {
  const lesson = shown.parts.settings.value?.about.lesson, place = here();
  if (!line.key || shown.state.value?.id !== line.id || shown.state.value.kept) {
    dropKey(line.id);
    [shown.state.value, shown.connected.value] = [null, true];
    throw refusal("no_such_run");
  }
  const origin = isFork ? `/api/runs/${leader.value}/forks` : `/api/lessons/${lesson}/runs`;
  try {
    const made = await api<Made>(`${origin}?keep=false`, { method: "POST" });
    await goTo(made, place);
    holdKey(made.id, made.key);
    if (connection === line) open(made.id);
  } catch (error) {
    if (connection !== line) return;
    if (error instanceof Refused && !error.status) open(line.id);
    else if (leader.value) rejoin();
    else throw error;
  }
}

/** Moves this tab to another run. If the tab leads a class and the run is its own, the class comes along. */
export async function switchTo(id: string) {
  const key = keyOf(id), left = connection;
  if (leading.value && key && left?.key && left.open && left.id !== id) {
    await left.command({ do: "hand_over", id, key }).then(() => keepKey(left.id), complain);
  }
  open(id);
}

/** Switches to a run of our own, as a step that Back undoes. A follower can still rejoin afterwards. */
export function adopt({ id, key }: Made, forked = false) {
  const left = shown.state.value;
  holdKey(id, key);
  if (left) switches.set(id, { id: left.id, kept: left.kept || forked, forked });
  remember("switches", [...switches].slice(-50), "tab");
  if (left && !connection!.key) leader.value = left.id;
  return switchTo(id);
}

export async function startLesson(name: string, place?: Place, asStep = true) {
  const path = `/api/lessons/${encodeURIComponent(name)}/runs?keep=false`;
  const made = await withProgress("wait.starting", (signal) => api<Made>(path, { method: "POST", signal }));
  if (place) await goTo(made, place).catch(complain);
  [view.chosenMaps.value, isFork] = [null, false];
  holdKey(made.id, made.key);
  await (asStep ? adopt(made) : switchTo(made.id));
}

export const fork = (keep: boolean) => {
  const { updates, beat } = here();
  const path = `/api/runs/${runId()}/forks?keep=${keep}&updates=${updates}&beat=${beat}`;
  return api<Made>(path, { method: "POST", key: runKey() });
};

/** Goes back to following. The fork is kept, and listed among this browser's runs. */
export async function rejoin(called = false) {
  const id = leader.value, left = connection;
  if (!id) return;
  leader.value = null;
  if (left?.key) {
    await api(`/api/runs/${left.id}/commands`, { json: { do: "describe" }, key: left.key })
      .then(() => keepKey(left.id), () => {});
  }
  open(id);
  if (called) say("follow.called");
}
calledBack.subscribe((times) => times && untracked(() => rejoin(true)));

/** Makes sure that the run on screen is ours to change, by forking it if it is not. */
export function own(): Promise<void> {
  return forking ??= (async () => {
    if (connection!.key) return;
    if (shown.resultHidden.value) throw refusal("forking_paused");
    const followed = runId(), made = await fork(false);
    holdKey(made.id, made.key);
    [leader.value, isFork] = [followed, true];
    open(made.id);
    await new Promise<void>((resolve) => {
      const stop = shown.state.subscribe((state) => {
        if (state?.id !== followed) queueMicrotask(() => (stop(), resolve()));
      });
    });
  })().finally(() => forking = null);
}

/** Commands in flight that may leave the update, so that the beats on hand may not be the right ones. */
let travelling = 0;
export const isSettled = () => !travelling && !forking && Boolean(connection?.key) && !shown.playing.value;

/** Sends a command, and follows the run if it forks. A refusal is thrown. */
export async function send(command: { do: string; [field: string]: unknown }) {
  travelling++;
  try {
    await own();
    const line = connection!, long = command.do === "seek" || command.do === "step" || command.do === "change";
    const playing = shown.state.value?.playing;
    view.notice.value = null;
    const { id, key } = await (long
      ? withProgress("wait.working", (signal) => {
        signal.onabort = () => line.command({ do: "pause" }).catch(complain);
        return line.command(command);
      })
      : line.command(command));
    if (id && key) {
      keepKey(line.id);
      await adopt({ id, key }, true);
      say({ change: "notice.changed", undo: "notice.undone" }[command.do] ?? "notice.forked");
    }
    // A change made while the run plays goes on playing: at once, or as soon as its fork is on screen.
    if (playing && command.do === "change") {
      if (id) resume = playing;
      else await line.command({ ...playing, do: "play" });
    }
  } finally {
    travelling--;
  }
}

/** The same, with a refusal shown as a notice. Resolves to whether it was done. */
export const act = (command: Parameters<typeof send>[0]) =>
  send(command).then(() => true, (error) => (complain(error), false));

/** Moves among the beats on hand at once, and tells the server afterwards. */
export function moveTo(beat: number) {
  const line = connection!, told = line.open;
  view.notice.value = null;
  line.command({ do: "seek", updates: shown.updates.value, beat }).catch((error) => error.status && complain(error));
  shown.ahead.value = { seq: told ? line.seq : Infinity, beat };
}

/** Takes back the last edit; or, in a run that a change has just forked, goes back to the run before. */
export function undo() {
  const left = switches.get(runId());
  if (!shown.state.value!.undoable && left?.forked) adopt({ id: left.id, key: keyOf(left.id)! }).catch(complain);
  else act({ do: "undo" });
}
