// The network's forecast over the series, with the part that it never trained on shaded.
import { inFull, show } from "../format.ts";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";
import { Legend, Line, Plot } from "./Plot.tsx";

const brief = (value: number) => value < 1e-4 || value >= 1e6 ? show(value, 3) : inFull(Number(value.toPrecision(2)));

export function Forecast() {
  if (!parts.forecast.value) return <div class="plot" />;
  const { series, next_values, free_running, miss, naive_miss } = parts.forecast.value;
  const known = series.flat(), values = known.map(([, value]) => value), [[split]] = free_running;
  const [low, high] = [Math.min(...values), Math.max(...values)], margin = (high - low || 1) / 8;
  return (
    <>
      <Plot
        label={t("plots.forecast")}
        series={series.map((points) => ({ points, look: "series" }))}
        x={[known[0][0], Math.max(known.at(-1)![0], free_running.at(-1)![0])]}
        y={[low - margin, high + margin]}
        xName={["i", "t"]}
        wholeX
        marks={(project, { top, bottom, right }) => {
          const [left] = project([split + 0.5, low]);
          // As marks, forecasts that run away do not stretch the scale.
          return (
            <>
              <rect class="future" x={left} y={top} width={Math.max(0, right - left)} height={bottom - top} />
              {next_values.map((points, n) => <Line key={n} look="next" points={points.map(project)} />)}
              <Line look="free" points={free_running.map(project)} />
            </>
          );
        }}
      />
      <Legend of={["series", "next", "free"].map((look) => [look, t(`forecast.${look}`)])} />
      {miss !== null && naive_miss !== null && (
        <p class="hint" id="forecast-miss">{t("forecast.miss", { miss: brief(miss), naive: brief(naive_miss) })}</p>
      )}
    </>
  );
}
