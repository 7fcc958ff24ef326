// The network's forecast over the series, with the part that it never trained on shaded.
import { inFull } from "../format.ts";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";
import type { Point } from "../generated.ts";
import { Legend, Plot } from "./Plot.tsx";

const from = (first: number, values: number[]) => values.map((value, n): Point => [first + n, value]);
const brief = (value: number) => inFull(Number(value.toPrecision(2)));

export function Forecast() {
  if (!parts.forecast.value) return <div class="plot" />;
  const { first, values, split, next_values, free_running, miss, naive_miss } = parts.forecast.value;
  const [low, high] = [Math.min(...values), Math.max(...values)], margin = (high - low || 1) / 8;
  const forecasts: [string, Point[]][] = [
    ["next", from(first + values.length - next_values.length, next_values)],
    ["free", from(split, [values[split - first], ...free_running])],
  ];
  return (
    <>
      <Plot
        label={t("plots.forecast")}
        series={[{ points: from(first, values), look: "series" }]}
        x={[first, split + free_running.length]}
        y={[low - margin, high + margin]}
        xName={["i", "t"]}
        wholeX
        marks={(project, { top, bottom, right }) => {
          const [left] = project([split + 0.5, low]);
          return (
            <>
              <rect class="future" x={left} y={top} width={Math.max(0, right - left)} height={bottom - top} />
              {forecasts.map(([look, points]) => (
                <polyline key={look} class={look} points={points.map(project).join(" ")} />
              ))}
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
