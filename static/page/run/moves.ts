// What the step and play controls do.
import { computed, signal } from "@preact/signals";
import { say } from "./feedback.ts";
import { act, here, isSettled, moveTo, type Place, send } from "./session.ts";
import { goal, setGoal, speed, SPEEDS } from "./goal.ts";
import * as shown from "./shown.ts";
import { ownSelection } from "./view.ts";
import { ownChoice } from "./watching.ts";
import { turnTo, unfold, unfoldBy } from "../why/moves.ts";
import { derivation } from "../why/unfolding.ts";
import type { Beat, PlotName, Stop, ViewName } from "../generated.ts";

type Stride = keyof Beat["steps"];

export const STEP_SIZES = ["beat", "layer", "phase", "sample", "epoch"] as const;
export const stepSize = signal<typeof STEP_SIZES[number]>("beat");

export function step(back: boolean, by: Stride | "epoch" = stepSize.value) {
  if (derivation.value) return unfoldBy(back ? -1 : 1);
  const target = by === "epoch" ? null : shown.beat.value?.steps[by]?.[back ? 0 : 1] ?? null;
  if (target !== null && isSettled() && shown.explanation.value.beats.has(target)) moveTo(target);
  else act({ do: "step", by, back });
}

export const ask = () => act({ do: "ask", digits: shown.digits.value });
export const reveal = () => act({ do: "reveal" });

/** While the lecturer's question is open, going on shows its answer first. */
export const forward = () => shown.resultHidden.value && shown.isOwner.value ? reveal() : step(false);

/** A follower has nothing of their own to take back. */
export const retrace = (way: "undo" | "redo") => shown.isOwner.value && act({ do: way });

export async function seek({ updates, beat }: Place) {
  if (updates === shown.updates.value && isSettled() && shown.explanation.value.beats.has(beat)) moveTo(beat);
  else await act({ do: "seek", updates, beat });
}

/** The goal, without the parts that are already met: those would stop play before it began. */
function until(): Stop {
  const { epochs, error } = goal.value, now = shown.state.value!;
  return { epochs: epochs && epochs > now.epochs ? epochs : null, error: error && error <= now.error ? error : null };
}

export function play() {
  const { by, per_second } = SPEEDS[speed.value];
  return act({ do: "play", by, per_second, until: until() });
}
export const playOrPause = () => shown.playing.value ? act({ do: "pause" }) : play();

/** Training starts slowly enough to be seen, and gathers pace, so that a run of any length ends in a few seconds. */
const GATHERING = { per_second: 10, doubling: 0.4 };
const LINE_BY_LINE = { by: "update", per_second: 3, doubling: 3 };
export const isGathering = computed(() => Boolean(shown.state.value?.playing?.doubling));

/** A second press, or a system that asks for less motion, goes flat out. */
export function train() {
  const stop = until(), { epochs, error } = goal.value;
  if (error && !stop.error) return say("notice.already", { error });
  // Past the goal's epoch, Train goes on for as many again.
  if (epochs && !stop.epochs) setGoal({ epochs: stop.epochs = shown.state.value!.epochs + epochs });
  const isWatched = !shown.racing.value || (!isGathering.value && shown.state.value!.playing?.per_second);
  const isPaced = isWatched && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const pace = shown.parts.scene.value!.has_epochs ? LINE_BY_LINE : GATHERING;
  act({ do: "play", by: "epoch", until: stop, ...isPaced && pace });
}

/** An epoch that the run has not reached is trained to. */
export function goToEpoch(epochs: number) {
  const updates = epochs * shown.parts.scene.value!.per_epoch;
  return send(updates > shown.state.value!.head ? { do: "play", until: { epochs } } : { do: "seek", updates });
}

/** The owner's choice of view and of large plot is everyone's; a follower's is private. */
export async function show(view: ViewName, large?: PlotName) {
  if (!shown.isOwner.value) return void (ownChoice.value = { view, large: large ?? ownChoice.value.large });
  if (view === "work" && shown.racing.value) await act({ do: "pause" });
  await act({ do: "show", view, large });
}

/** The owner's selection is the run's, and followers see it; a follower's own is private. */
export function select(place: string | null, go = false) {
  if (derivation.value) return place ? turnTo(place) : void unfold(null);
  if (shown.isOwner.value || go) act({ do: "select", place, go });
  else ownSelection.value = place ?? "";
}

const order = (a: Place, b: Place) => a.updates - b.updates || a.beat - b.beat;

export const toggleBookmark = () => act({ do: "bookmark", ...here(), remove: Boolean(bookmarkHere()) });

export const bookmarkHere = () => shown.parts.settings.value!.about.bookmarks.find((mark) => !order(mark, here()));

export function jumpToBookmark(back: boolean) {
  const marks = shown.parts.settings.value!.about.bookmarks;
  const mark = back ? marks.findLast((each) => order(each, here()) < 0) : marks.find((each) => order(each, here()) > 0);
  if (mark) seek(mark);
  else say(marks.length ? "notice.no_more_bookmarks" : "notice.no_bookmarks");
}

let stalled = false;
// Training for an error that it will never reach is paused once it is seen to have stalled.
shown.diagnoses.subscribe((found) => {
  const stopped = found.some(({ kind }) => ["stall", "settled", "overshoot", "cycle"].includes(kind));
  const playing = shown.state.value?.playing, fresh = stopped && !stalled;
  stalled = stopped;
  if (fresh && shown.isOwner.value && playing?.until.error && !playing.until.epochs) act({ do: "pause" });
});
