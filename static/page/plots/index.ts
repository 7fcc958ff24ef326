// Every plot. To add one, name it in teach/plots.py, title it `plots.<name>` in stage.toml, and give it an entry here.
import { computed } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { parts, state } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";
import { chosenPlot, lessonsPlot } from "../run/watching.ts";
import type { PlotName, Scene } from "../generated.ts";
import { Epochs } from "./Epochs.tsx";
import { Surface } from "../explore/Surface.tsx";
import { Try } from "../explore/Try.tsx";
import { CurveTools, ErrorCurve } from "./ErrorCurve.tsx";
import { Fit } from "./Fit.tsx";
import { Forecast } from "./Forecast.tsx";
import { OutputMap } from "./OutputMap.tsx";
import { isByTick, Samples } from "./Samples.tsx";
import { Confusion, Examples, Gradients } from "./Scores.tsx";
import { Deltas, Ticks } from "./Ticks.tsx";

export interface PlotEntry {
  /** Fills the box that it is given, small or large. Without one, the diagram itself takes the whole stage. */
  View?: FunctionComponent;
  /** What stands beside its title. */
  Tools?: FunctionComponent;
  /** Whether this run has such a plot. */
  exists(scene: Scene): unknown;
  /** Whether it is also shown beside a step that is being worked. It must then give nothing away. */
  whileWorking?(scene: Scene): unknown;
  /** A table is as tall as its rows, and a square plot leaves the network what width it does not need. */
  shape?: "table" | "square";
  /** It is never one of the small plots beside the learning view. */
  onRequest?: true;
}

const dimensions = ({ data }: Scene) => data.rows > 1 ? data.plane?.bounds.length : undefined;
const isRecurrent = ({ network }: Scene) => network.kind === "recurrent";
const isCloud = ({ data }: Scene) => !data.few || settingUp.value;
const hasHistory = computed(() =>
  parts.scene.value?.learning !== "none" &&
  Boolean(state.value?.head || parts.settings.value?.edits.length || parts.comparison.value?.others.length)
);

/** The first that a run has is its large one, until a lesson or the lecturer chooses another. */
export const PLOTS: Record<PlotName, PlotEntry> = {
  map: {
    View: OutputMap,
    exists: (scene) => dimensions(scene) === 2,
    whileWorking: (scene) => isCloud(scene) || scene.has_borders,
    shape: "square",
  },
  fit: { View: Fit, exists: (scene) => dimensions(scene) === 1, whileWorking: isCloud },
  forecast: { View: Forecast, exists: ({ data }) => data.is_series },
  epochs: { View: Epochs, exists: (scene) => scene.has_epochs, whileWorking: () => true, shape: "table" },
  confusion: {
    View: Confusion,
    exists: ({ data }) => !data.few && data.class_count > 0 && data.class_count <= 20,
    shape: "table",
  },
  curve: {
    View: ErrorCurve,
    Tools: CurveTools,
    exists: (scene) => scene.learning !== "none",
    whileWorking: () => hasHistory.value,
  },
  examples: { View: Examples, exists: ({ data }) => data.has_examples, shape: "table" },
  samples: {
    View: Samples,
    exists: ({ data }) => data.table && (data.few || settingUp.value || data.imported || isByTick(data)),
    whileWorking: (scene) => !scene.has_epochs || settingUp.value,
    shape: "table",
  },
  deltas: {
    View: Deltas,
    exists: (scene) => isRecurrent(scene) && scene.learning === "backprop",
    whileWorking: () => true,
  },
  ticks: { View: Ticks, exists: isRecurrent, whileWorking: () => true },
  gradients: {
    View: Gradients,
    exists: (scene) => !isRecurrent(scene) && scene.columns.length > 1 && scene.learning === "backprop",
    whileWorking: () => lessonsPlot.value === "gradients",
    shape: "table",
  },
  surface: {
    View: Surface,
    exists: (scene) => scene.has_surface,
    whileWorking: () => lessonsPlot.value === "surface",
    shape: "table",
    onRequest: true,
  },
  try: { View: Try, exists: ({ data, inputs }) => data.image || inputs <= 400, shape: "table", onRequest: true },
  neurons: { exists: (scene) => scene.drawn ? dimensions(scene) : scene.data.image },
  network: { exists: () => true },
};

const existingNames = computed(() => {
  const scene = parts.scene.value;
  return (Object.keys(PLOTS) as PlotName[]).filter((name) => scene && PLOTS[name].exists(scene)).join();
});
/** This run's plots. */
export const plots = computed(() => existingNames.value.split(",").filter(Boolean) as PlotName[]);

export const large = computed(() => plots.value.find((name) => name === chosenPlot.value) ?? plots.value[0] ?? "curve");
