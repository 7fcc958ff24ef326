// What Play and Train do.
import { computed } from "@preact/signals";
import { say } from "./feedback.ts";
import { goal, setGoal, speed, SPEEDS } from "./goal.ts";
import { act, interruptOr, send, whenCaughtUp } from "./session.ts";
import { diagnoses, isOwner, parts, playing, racing, state } from "./shown.ts";
import type { Stop } from "../generated.ts";

export const likesMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The goal, without the parts that are already met: those would stop play before it began. */
function until(): Stop {
  const { epochs, error } = goal.value, now = state.value!;
  return { epochs: epochs && epochs > now.epochs ? epochs : null, error: error && error <= now.error ? error : null };
}

export function play() {
  const { by, per_second } = SPEEDS[speed.value];
  return act({ do: "play", by, per_second, until: until() });
}
export const playOrPause = () => interruptOr(() => playing.value ? act({ do: "pause" }) : play());

/** Training starts slowly enough to be seen, and gathers pace, so that a run of any length ends in a few seconds. */
const GATHERING = { per_second: 10, doubling: 0.4 };
const LINE_BY_LINE = { by: "update", per_second: 3, doubling: 3 };
export const isGathering = computed(() => Boolean(state.value?.playing?.doubling));

/** A second press, or a system that asks for less motion, goes flat out. */
export const train = () =>
  whenCaughtUp(() => {
    const stop = until(), { epochs, error } = goal.value, now = state.value!;
    const learns = parts.scene.value!.learning !== "none"; // if not, the server says why
    if (learns && error && !stop.error) return say("notice.already", { error });
    if (epochs && !stop.epochs) { // past the goal's epoch, it goes on for as many again
      stop.epochs = now.epochs + epochs;
      setGoal({ epochs: stop.epochs });
    }
    const isFlatOut = racing.value && !now.playing?.per_second;
    const isPaced = likesMotion() && !isGathering.value && !isFlatOut;
    const pace = parts.scene.value!.has_epochs ? LINE_BY_LINE : GATHERING;
    act({ do: "play", by: "epoch", until: stop, ...isPaced && pace });
  });

/** An epoch that the run has not reached is trained to. */
export function goToEpoch(epochs: number) {
  const updates = epochs * parts.scene.value!.per_epoch;
  return send(updates > state.value!.head ? { do: "play", until: { epochs } } : { do: "seek", updates });
}

const STALLS = ["stall", "settled", "overshoot", "cycle"];
const hasStalled = computed(() => diagnoses.value.some(({ kind }) => STALLS.includes(kind)));

// Training for an error that it will never reach is paused once it is seen to have stalled.
hasStalled.subscribe((stalled) => {
  const stop = state.value?.playing?.until;
  if (stalled && isOwner.value && stop?.error && !stop.epochs) act({ do: "pause" });
});
