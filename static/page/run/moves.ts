// Moving about the run: steps, seeks, bookmarks, questions, undo, and what is shown or selected.
import { signal } from "@preact/signals";
import { t } from "../messages.ts";
import { say } from "./feedback.ts";
import { act, here, isSettled, moveTo, type Place, whenAnswered, whenCaughtUp } from "./session.ts";
import * as shown from "./shown.ts";
import { ownSelection } from "./view.ts";
import { ownChoice } from "./watching.ts";
import { turnTo, unfold, unfoldBy } from "../why/moves.ts";
import { derivation } from "../why/unfolding.ts";
import type { PlotName, ViewName } from "../generated.ts";

export const STEP_SIZES = ["beat", "layer", "phase", "sample", "epoch"] as const;
export const stepSize = signal<typeof STEP_SIZES[number]>("beat");

function step(back: boolean, by: typeof stepSize.value) {
  if (derivation.value) return unfoldBy(back ? -1 : 1);
  const target = by === "epoch" ? null : shown.beat.value?.steps[by]?.[back ? 0 : 1] ?? null;
  if (target !== null && isSettled() && shown.explanation.value.beats.has(target)) moveTo(target);
  else act({ do: "step", by, back });
}

export const ask = () => act({ do: "ask", digits: shown.digits.value });
export const reveal = () => act({ do: "reveal" });

const isAsking = () => shown.resultHidden.value && shown.isOwner.value;
export const askOrReveal = () => shown.isOwner.value && whenCaughtUp(() => isAsking() ? reveal() : ask());

/** While the lecturer's question is open, going on shows its answer first. */
export function stepForward() {
  const by = stepSize.value;
  return whenAnswered(() => isAsking() ? reveal() : step(false, by));
}

export function stepBack() {
  const by = stepSize.value;
  return whenAnswered(() => step(true, by));
}

/** A follower has nothing of their own to take back. */
export const retrace = (way: "undo" | "redo") => shown.isOwner.value && act({ do: way });

export async function seek({ updates, beat }: Place) {
  if (updates === shown.updates.value && isSettled() && shown.explanation.value.beats.has(beat)) moveTo(beat);
  else await act({ do: "seek", updates, beat });
}

export const seekStart = () => seek({ updates: 0, beat: 0 });
export const seekEnd = () => whenAnswered(() => seek({ updates: shown.state.value!.head, beat: 0 }));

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

export function placeInWords({ updates, beat }: Place) {
  const learns = shown.parts.scene.value!.learning !== "none";
  return t(learns ? "bookmarks.at" : "bookmarks.at_pass", { update: updates + 1, beat: beat + 1 });
}

const bookmarks = () => shown.parts.settings.value!.about.bookmarks;

export const bookmarkHere = () => bookmarks().find((mark) => !order(mark, here()));

export const toggleBookmark = () =>
  whenAnswered(() => act({ do: "bookmark", ...here(), remove: Boolean(bookmarkHere()) }));

export const jumpToBookmark = (back: boolean) =>
  whenAnswered(() => {
    const mark = back
      ? bookmarks().findLast((each) => order(each, here()) < 0)
      : bookmarks().find((each) => order(each, here()) > 0);
    if (mark) seek(mark);
    else say(bookmarks().length ? "notice.no_more_bookmarks" : "notice.no_bookmarks");
  });
