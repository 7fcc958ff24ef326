// The recurrent network's outputs and deltas, plotted against the tick as far as they are known.
import { useRef } from "preact/hooks";
import { reading } from "../diagram/reading.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { numbers, parts } from "../run/shown.ts";
import type { Point } from "../generated.ts";
import { Dot, Legend, Plot, type Project, type Series } from "./Plot.tsx";

const PLOTTED_NEURONS = 6;

/** While the batch is taken as a whole no sample is on the diagram, and the last one's lines stay. */
function useLast(series: Series[]) {
  const last = useRef(series);
  return last.current = numbers.value ? series : last.current;
}

const dots = (series: Series[], project: Project, scale: number) =>
  series.map(({ points, look }) =>
    points.map((point) => <Dot key={point[0]} at={project(point)} look={`on ${look}`} r={2.6 * scale} />)
  );

export function Ticks() {
  const { columns, letters } = parts.scene.value!, now = reading.value;
  const series = useLast(Array.from({ length: Math.min(columns[0].size, PLOTTED_NEURONS) }, (_, m) => {
    const outputs = columns.map(({ first }, k) => [k + 1, now.output(first + m)]);
    return { points: [[0, 0], ...outputs.filter((point): point is Point => point[1] !== null)], look: `line-${m}` };
  }));
  const symbol = (m: number) => <Formula of={["row", ["i", letters.output], ["sub", `${m + 1}`]]} />;
  return (
    <>
      <Plot
        label={t("plots.ticks")}
        series={series}
        x={[0, 1.12 * columns.length]}
        y={[-1, 1]}
        xName={["i", "k"]}
        wholeX
        marks={(project, { scale }) => dots(series, project, scale)}
      />
      <Legend of={series.map(({ look }, m) => [look, symbol(m)])} />
    </>
  );
}

export function Deltas() {
  const { columns } = parts.scene.value!, now = reading.value, values = numbers.value;
  const points = columns.flatMap((_, k): Point[] => values && now.hasDeltas(k) ? [[k + 1, values.delta_sizes[k]]] : []);
  const series = useLast([{ points, look: "of-deltas" }]);
  return (
    <Plot
      label={t("plots.deltas")}
      series={series}
      x={[0.7, 1.12 * columns.length]}
      xName={["i", "k"]}
      log
      wholeX
      marks={(project, { scale }) => dots(series, project, scale)}
    />
  );
}
