// What stands where just now. The server is told, so that it sends only what is on the screen.
import { computed, effect } from "@preact/signals";
import { large, PLOTS, plots } from "../plots/index.ts";
import { lessonPlace, parts, question, resultHidden, selected } from "../run/shown.ts";
import { plotsInView, projector } from "../run/view.ts";
import { lessonsPlot, watching } from "../run/watching.ts";
import { derivation } from "../why/unfolding.ts";

/** Beside a derivation it is that of its place, but the chain rule has no use for a curve. */
export const detail = computed(() => {
  const derived = derivation.value, place = derived ? derived.way !== "chain" && derived.place : selected.value;
  return !resultHidden.value && parts.detail.value?.place === place ? parts.detail.value : null;
});

/** The plot that shares the stage with the network. */
export const beside = computed(() => watching.value && PLOTS[large.value].View ? large.value : null);

/** An input that is typed is followed through the figure, with every number. */
const isTryingNumbers = computed(() => large.value === "try" && !parts.scene.value?.data.image);

/** With one sample there is nothing to map, and the weights themselves are what is watched. */
export const isSketched = computed(() =>
  watching.value && large.value !== "network" && !isTryingNumbers.value && (parts.scene.value?.data.rows ?? 0) > 1
);

/** The projector gives a step the whole screen, unless the lesson points to a plot that can stand beside it. */
const isBare = computed(() => {
  const pointed = lessonsPlot.value && PLOTS[lessonsPlot.value];
  return projector.value && !watching.value && !pointed?.whileWorking?.(parts.scene.value!);
});

const ROWS_UNDER_CAPTION = 10;

export const rows = computed(() => {
  const { columns, inputs, network } = parts.scene.value!;
  return Math.max(network.kind === "layered" ? inputs : 0, ...columns.map(({ size }) => size));
});

/** Without the side column, the lesson is a caption over the figure. A tall figure cannot spare that room. */
export const hasSide = computed(() => {
  const isTall = parts.scene.value!.drawn && rows.value > ROWS_UNDER_CAPTION;
  return !isBare.value || Boolean(question.value || detail.value || (isTall && lessonPlace.value));
});

/** The error comes first while the network learns, and the samples while a step is worked. */
export const smallPlots = computed(() => {
  const scene = parts.scene.value!, first = watching.value ? "curve" : "samples";
  if (question.value || detail.value || isBare.value) return [];
  return plots.value
    .filter((name) => PLOTS[name].View && (watching.value ? name !== large.value : PLOTS[name].whileWorking?.(scene)))
    .filter((name) => !(watching.value && PLOTS[name].onRequest))
    .sort((a, b) => Number(b === first) - Number(a === first));
});

/** A small plot that the lesson speaks of, which stays next to its words. */
export const pointedOut = computed(() => smallPlots.value.find((name) => name === lessonsPlot.value));

effect(() => {
  plotsInView.value = [...beside.value ? [beside.value] : [], ...smallPlots.value].sort();
});
