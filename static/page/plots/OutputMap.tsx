// What the network answers over the plane of its two inputs, with the data on top.
import { signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
// @ts-types="@types/d3-array"
import { ticks } from "d3-array";
import { colour } from "../colours.ts";
import { tryInput } from "../explore/probes.ts";
import { TriedPin, triedPoint } from "../explore/pins.tsx";
import { Select } from "../fields.tsx";
import { inUnitsOf, show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { Picture } from "../Picture.tsx";
import { parts } from "../run/shown.ts";
import { rem, useSize } from "../useSize.ts";
import type { Plane, Point } from "../generated.ts";
import { AxisNames, axisNames } from "./AxisNames.tsx";
import { Borders, isHalved } from "./Borders.tsx";
import { addPoint, isDrawing, pointsOf, showsAnswers, tidy, workedPoint } from "./points.ts";

const brush = signal("high");
/** The room for the axes' numbers, at the left and underneath, and for a name beyond them. */
const AXES = [30, 20], NAME_LINE = 20;

/** From the plane's top left corner, in hundredths of its side. */
const placeOn = ({ bounds: [[x0, x1], [y0, y1]] }: Plane, [x, y]: Point) => [
  100 * (x - x0) / (x1 - x0),
  100 * (y1 - y) / (y1 - y0),
];

/** Training points are filled and test points hollow; the low class is a square, so colour is not the only sign. */
const Cloud = ({ plane, r }: { plane: Plane; r: number }) => (
  <svg viewBox="0 0 100 100" aria-hidden="true">
    {[plane.test, plane.train].map((points) =>
      pointsOf(points).map((point, n) => {
        const shade = points.shades[n], ink = colour(shade, plane.by_class), [x, y] = placeOn(plane, point);
        const isSquare = plane.by_class ? shade % 2 === 0 : shade < 128, half = isSquare ? 0.92 * r : r;
        // Without classes, a point may have the very colour of the map under it.
        const { levels, has_targets } = parts.scene.value!.data, isOutlined = !levels || !has_targets;
        const paint = points === plane.train
          ? { fill: ink, stroke: isOutlined ? "var(--ink)" : "var(--sheet)", "stroke-width": r / 3.5 }
          : { fill: "var(--sheet)", stroke: isOutlined ? "var(--soft)" : ink, "stroke-width": r / 2.2 };
        const box = { x: x - half, y: y - half, width: 2 * half, height: 2 * half };
        return <rect key={n} {...box} rx={isSquare ? r / 4 : r} {...paint} />;
      })
    )}
  </svg>
);

/** A class's name; or, where each output is a yes or no of its own, the outputs that it stands for. */
function className(shade: number) {
  const { data, outputs } = parts.scene.value!;
  if (data.plane!.one_hot) return data.classes[shade] ?? shade + 1;
  const values = Array.from({ length: outputs }, (_, m) => show(data.plane!.span[shade >> m & 1], 2));
  return values.map((value, m) => data.output_names[m] ? `${data.output_names[m]} = ${value}` : value).join("; ");
}

function Key({ plane }: { plane: Plane }) {
  const { data, outputs } = parts.scene.value!;
  const end = (n: number) => data.scaled ? inUnitsOf(plane.span, plane.span[n]) : show(plane.span[n], 2);
  const isNamed = data.classes.length === 2;
  return (
    <ul class="legend">
      {plane.by_class
        ? [...new Set(plane.train.shades)].sort((a, b) => a - b).slice(0, 8).map((shade) => (
          <li key={shade}>
            <i class="swatch" style={`background:${colour(shade, true)}`} /> {className(shade)}
          </li>
        ))
        : (
          <li class="scale">
            {outputs > 1 && `${t("plots.first_output")}: `}
            {isNamed ? data.classes[0] : end(0)}
            <span style={`background:linear-gradient(90deg,${[0, 128, 255].map((byte) => colour(byte))})`} />
            {isNamed ? data.classes[1] : end(1)}
          </li>
        )}
      {data.test_rows > 0 && (
        <>
          <li>
            <i class="point" /> {t("curve.train")}
          </li>
          <li>
            <i class="point hollow" /> {t("curve.test")}
          </li>
        </>
      )}
      {isDrawing() && (
        <li>
          <Select
            label={t("map.brush")}
            words="map.brush_of"
            options={["high", "low"]}
            value={brush.value}
            onChoose={(to) => brush.value = to}
          />
        </li>
      )}
    </ul>
  );
}

/** Round values along one side, and at its far end the input's symbol. */
function Axis({ plane, n, side }: { plane: Plane; n: number; side: number }) {
  const [low, high] = plane.bounds[n], share = (at: number) => (at - low) / (high - low);
  const stops = ticks(low, high, side > 240 ? 5 : 3).map((at) => ({ at, text: show(at, 3) }));
  const isBrief = stops.every(({ text }) => text.length <= 4);
  return (
    <div class={`axis-${n} math`} aria-hidden="true">
      {stops.filter(({ at }) => isBrief && (1 - share(at)) * side > 26 && share(at) * side > 6).map(({ at, text }) => (
        <span key={at} style={`${n ? "bottom" : "left"}:${100 * share(at)}%`}>{text}</span>
      ))}
      <Formula of={["row", ["i", "x"], ["sub", `${n + 1}`]]} />
    </div>
  );
}

export function OutputMap() {
  const plane = parts.scene.value!.data.plane!, [[x0, x1], [y0, y1]] = plane.bounds, drawing = isDrawing();
  const bytes = showsAnswers() && !isHalved() ? parts.output_map.value as Uint8Array | null : null,
    worked = workedPoint();
  const [fullSide, setFullSide] = useState(140), named = axisNames().length ? NAME_LINE : 0, side = fullSide - named;
  const room = useSize<HTMLDivElement>((width, height) => setFullSide(Math.min(width - AXES[0], height - AXES[1])));
  const r = plane.train.shades.length > 16 ? (side > 300 ? 0.95 : 1.4) : side > 300 ? 2.4 : 3.6;
  const cloud = useMemo(() => <Cloud {...{ plane, r }} />, [plane, r]);
  const [left, top] = worked ? placeOn(plane, worked) : [];

  function place(event: MouseEvent) {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const point = [
      x0 + (x1 - x0) * (event.clientX - box.left) / box.width,
      y1 - (y1 - y0) * (event.clientY - box.top) / box.height,
    ];
    const inputs = point.map((value, n) => tidy(value, plane.bounds[n]));
    if (drawing) addPoint(inputs, [plane.span[brush.value === "high" ? 1 : 0]]);
    else tryInput({ inputs });
  }
  return (
    <>
      <div class="surface" ref={room}>
        <div class="axes" style={`width:${rem(side)};height:${rem(side)};margin-left:${rem(AXES[0] + named)}`}>
          <div
            id="plane"
            class={drawing || showsAnswers() ? "pickable" : ""}
            role="img"
            aria-label={t("plots.map")}
            onClick={drawing || showsAnswers() ? place : undefined}
          >
            {bytes && (
              <Picture
                bytes={bytes}
                width={Math.sqrt(bytes.length)}
                byClass={plane.by_class}
                strength={plane.by_class ? 0.4 : 0.58}
              />
            )}
            <Borders />
            {cloud}
            {showsAnswers() && triedPoint() && <TriedPin at={placeOn(plane, triedPoint()!)} />}
            {worked && <i class="worked-point" style={`left:${left}%;top:${top}%`} />}
          </div>
          {[0, 1].map((n) => <Axis key={n} {...{ plane, n, side }} />)}
          <AxisNames />
        </div>
      </div>
      <Key plane={plane} />
    </>
  );
}
