// What the network answers over the plane of its two inputs, or along its one, with the data on top.
import { signal } from "@preact/signals";
import { memo } from "preact/compat";
import { colour } from "../colours.ts";
import { Check, Select } from "../fields.tsx";
import { inUnitsOf, show } from "../format.ts";
import { t } from "../messages.ts";
import { Picture } from "../Picture.tsx";
import { complain } from "../run/feedback.ts";
import { send } from "../run/session.ts";
import { parts, showsMaps } from "../run/shown.ts";
import { chosenMaps, settingUp } from "../run/view.ts";
import type { Plane, Point, Points } from "../generated.ts";
import { floats } from "../run/floats.ts";
import { Dot, Plot } from "./Plot.tsx";

const isDrawing = () => settingUp.value && parts.scene.value!.outputs === 1 && !parts.scene.value!.data.imported;
const brush = signal("high");

function pointsOf({ at }: Points): Point[] {
  const values = floats(at, false);
  return Array.from({ length: values.length / 2 }, (_, n) => [values[2 * n], values[2 * n + 1]]);
}

/** A point is placed to about a hundredth of the view, so that its coordinates are easy to read. */
function tidy(value: number, [low, high]: Point) {
  return Number(value.toFixed(Math.max(0, Math.min(15, Math.ceil(2 - Math.log10(high - low))))));
}

const addPoint = (point: number[], targets: number[]) =>
  send({ do: "change", rows: [{ row: null, point, targets }] }).catch(complain);

/** Training points are filled and test points hollow; the low class is a square, so colour is not the only sign. */
const Cloud = memo(({ plane }: { plane: Plane }) => {
  const [[x0, x1], [y0, y1]] = plane.bounds, r = plane.train.shades.length > 16 ? 1.25 : 3.2;
  return (
    <svg viewBox="0 0 100 100" aria-hidden="true">
      {[plane.test, plane.train].map((points) =>
        pointsOf(points).map(([x, y], n) => {
          const shade = points.shades[n],
            ink = colour(shade, plane.by_class),
            square = plane.by_class ? shade % 2 === 0 : shade < 128;
          const paint = points === plane.train
            ? { fill: ink, stroke: "var(--sheet)", "stroke-width": r / 4 }
            : { fill: "var(--sheet)", stroke: ink, "stroke-width": r / 2 };
          return (
            <rect
              key={n}
              x={100 * (x - x0) / (x1 - x0) - r}
              y={100 * (y1 - y) / (y1 - y0) - r}
              width={2 * r}
              height={2 * r}
              rx={square ? r / 4 : r}
              {...paint}
            />
          );
        })
      )}
    </svg>
  );
});

/** A class's name; or, where each output is a yes or no of its own, the outputs that it stands for. */
function className(shade: number) {
  const { data, outputs } = parts.scene.value!;
  if (data.plane!.one_hot) return data.classes[shade] ?? shade + 1;
  return Array.from({ length: outputs }, (_, m) => show(data.plane!.span[shade >> m & 1], 2)).join("; ");
}

function Surface({ plane }: { plane: Plane }) {
  const bytes = parts.output_map.value as Uint8Array | null, { data } = parts.scene.value!;
  const drawing = isDrawing(), [[x0, x1], [y0, y1]] = plane.bounds;
  const end = (n: number) => data.scaled ? inUnitsOf(plane.span, plane.span[n]) : show(plane.span[n], 2);
  function place(event: MouseEvent) {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const point = [
      x0 + (x1 - x0) * (event.clientX - box.left) / box.width,
      y1 - (y1 - y0) * (event.clientY - box.top) / box.height,
    ];
    if (drawing) {
      addPoint(point.map((value, n) => tidy(value, plane.bounds[n])), [plane.span[brush.value === "high" ? 1 : 0]]);
    }
  }
  return (
    <div class={`surface ${data.few ? "" : "large"}`}>
      <div id="plane" class={drawing ? "pickable" : ""} role="img" aria-label={t("map.title")} onClick={place}>
        {bytes && (
          <Picture
            bytes={bytes}
            width={Math.sqrt(bytes.length)}
            byClass={plane.by_class}
            strength={plane.by_class ? 0.4 : 0.62}
          />
        )}
        <Cloud plane={plane} />
      </div>
      <div class="key">
        <h3>{t("map.title")}</h3>
        {!plane.by_class && (
          <p class="scale math">
            {end(0)}
            <span style={`background:linear-gradient(90deg,${[0, 128, 255].map((byte) => colour(byte))})`} />
            {end(1)}
          </p>
        )}
        {plane.by_class && (
          <ul class="legend">
            {[...new Set(plane.train.shades)].toSorted().slice(0, 8).map((shade) => (
              <li key={shade}>
                <i class="swatch" style={`background:${colour(shade, true)}`} /> {className(shade)}
              </li>
            ))}
          </ul>
        )}
        <p class="hint math">
          <i>x</i>
          <sub>1</sub> → <i>x</i>
          <sub>2</sub> ↑
        </p>
        {parts.scene.value!.drawn && (
          <Check
            label={t("map.neurons")}
            on={showsMaps.value}
            onToggle={(on) => chosenMaps.value = on}
          />
        )}
        {drawing && (
          <Select
            label={t("map.brush")}
            words="map.brush_of"
            options={["high", "low"]}
            value={brush.value}
            onChoose={(to) => brush.value = to}
          />
        )}
      </div>
    </div>
  );
}

function Fit({ plane }: { plane: Plane }) {
  const answers = (parts.output_map.value ?? []) as number[], [[x0, x1]] = plane.bounds;
  const line = answers.map((y, n): Point => [x0 + (x1 - x0) * (n + 0.5) / answers.length, y]);
  const [train, test] = [plane.train, plane.test].map(pointsOf);
  const heights = [...train, ...test].map((point) => point[1]),
    [low, high] = [Math.min(...heights), Math.max(...heights)];
  const margin = (high - low || 1) / 5, y: Point = [low - margin, high + margin];
  return (
    <>
      <h3>{t("map.fit")}</h3>
      <Plot
        label={t("map.fit")}
        series={[]}
        height={170}
        x={[x0, x1]}
        y={y}
        onPick={isDrawing() ? (at) => addPoint([tidy(at[0], [x0, x1])], [tidy(at[1], y)]) : undefined}
        marks={(project) => (
          <>
            <polyline
              class="line-0"
              points={line.filter((point) => Number.isFinite(point[1])).map(project).join(" ")}
            />
            {test.map((point, n) => <Dot key={`test ${n}`} at={project(point)} look="small test" />)}
            {train.map((point, n) => <Dot key={n} at={project(point)} look="small train" />)}
          </>
        )}
      />
    </>
  );
}

export function OutputMap() {
  const plane = parts.scene.value!.data.plane!;
  return <section id="map">{plane.bounds.length === 2 ? <Surface plane={plane} /> : <Fit plane={plane} />}</section>;
}
