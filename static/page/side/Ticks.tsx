// The recurrent network's other picture, and its outputs and deltas plotted against the tick.
import { useRef } from "preact/hooks";
import { RunFigure } from "../diagram/RunFigure.tsx";
import { reading } from "../diagram/reading.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { numbers, parts } from "../run/shown.ts";
import { sideWidth } from "../run/view.ts";
import type { Point } from "../generated.ts";
import { useSize } from "../useSize.ts";
import { Dot, Legend, Plot } from "./Plot.tsx";

const PLOTTED_NEURONS = 12;

export function OtherPicture() {
  const box = useSize<HTMLElement>((width) => sideWidth.value = Math.max(120, 10 * Math.floor(width / 10)));
  const figure = parts.figures.value?.other;
  const { neurons, fed, outputs } = parts.scene.value!.network as { neurons: number; fed: number; outputs: number };
  return (
    <section ref={box}>
      {figure && (
        <RunFigure
          figure={figure}
          id="other-figure"
          width={Math.min(
            figure.width,
            sideWidth.value,
            figure.height > 280 ? figure.width * 240 / figure.height : Infinity,
          )}
        />
      )}
      <p class="hint kinds">
        {outputs < neurons && (
          <span>
            <i class="swatch hidden" /> {t("diagram.hidden")}
          </span>
        )}
        {fed < neurons && (
          <span>
            <i class="swatch unfed" /> {t("diagram.unfed")}
          </span>
        )}
      </p>
    </section>
  );
}

export function Ticks() {
  const { columns, letters } = parts.scene.value!, now = reading.value, values = numbers.value;
  const x: Point = [0, columns.length];
  const found = Array.from({ length: Math.min(columns[0].size, PLOTTED_NEURONS) }, (_, m) => {
    const points = columns.map(({ first }, k) => [k + 1, now.output(first + m)]).filter((point): point is Point =>
      point[1] !== null
    );
    return { points: [[0, 0] as Point, ...points], look: `line-${m % 6}` };
  });
  const measured = columns.flatMap(({ first, size }, k): Point[] =>
    values && now.delta(first + size - 1) !== null ? [[k + 1, values.delta_sizes[k]]] : []
  );
  // While the batch is taken as a whole no sample is on the diagram, and the last one's plots stay.
  const last = useRef({ series: found, sizes: measured });
  const { series, sizes } = last.current = values ? { series: found, sizes: measured } : last.current;
  return (
    <section id="ticks">
      <div class="pair">
        <h3>{t("ticks.outputs")}</h3>
        <h3>{t("ticks.deltas")}</h3>
        <Plot label={t("ticks.outputs")} {...{ series, x }} y={[-1, 1]} height={128} wholeX />
        <Plot
          label={t("ticks.deltas")}
          series={[{ points: sizes, look: "line-0" }]}
          x={x}
          height={128}
          log
          wholeX
          marks={(project) =>
            sizes.map((point) => point[1] > 0 && <Dot key={point[0]} at={project(point)} look="small" />)}
        />
      </div>
      <Legend
        of={series.slice(0, 6).map((
          { look },
          m,
        ) => [look, <Formula key={m} of={["row", ["i", letters.output], ["sub", `${m + 1}`]]} />])}
      />
    </section>
  );
}
