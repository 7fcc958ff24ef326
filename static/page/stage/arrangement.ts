// What stands where just now. The server is told, so that it sends only what is on the screen.
import { computed, effect } from "@preact/signals";
import { large, PLOTS, plots } from "../plots/index.ts";
import { parts, question, resultHidden, selected } from "../run/shown.ts";
import { plotsInView, projector } from "../run/view.ts";
import { lessonsPlot, watching } from "../run/watching.ts";

export const detail = computed(() =>
  !resultHidden.value && parts.detail.value?.place === selected.value ? parts.detail.value : null
);

/** The plot that shares the stage with the network. */
export const beside = computed(() => watching.value && PLOTS[large.value].View ? large.value : null);

/** With one sample there is nothing to map, and the weights themselves are what is watched. */
export const isSketched = computed(() =>
  watching.value && large.value !== "network" && (parts.scene.value?.data.rows ?? 0) > 1
);

/** The error comes first while the network learns, and beside a step whatever the lesson says to watch. */
export const smallPlots = computed(() => {
  const scene = parts.scene.value!, first = watching.value ? "curve" : lessonsPlot.value ?? "samples";
  if (question.value || detail.value || (projector.value && !watching.value)) return [];
  return plots.value
    .filter((name) => PLOTS[name].View && (watching.value ? name !== large.value : PLOTS[name].whileWorking?.(scene)))
    .sort((a, b) => Number(b === first) - Number(a === first));
});

effect(() => {
  plotsInView.value = [...beside.value ? [beside.value] : [], ...smallPlots.value].sort();
});
