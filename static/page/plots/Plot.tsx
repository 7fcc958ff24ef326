// The one chart of the page: lines on two axes, with room for a caller's own marks. It fills the box that it is given.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
// @ts-types="@types/d3-array"
import { ticks } from "d3-array";
import { Spans, widthOf } from "../figure/text.tsx";
import { inFull } from "../format.ts";
import { language } from "../messages.ts";
import type { Markup, Point } from "../generated.ts";
import { useSize } from "../useSize.ts";

export interface Series {
  points: Point[];
  /** The classes line-0 … line-5 differ in colour and in dashes. */
  look: string;
}
export type Project = (point: Point) => Point;
interface Frame {
  top: number;
  bottom: number;
  left: number;
  right: number;
  /** How many times larger than in a small plot the marks should be. */
  scale: number;
}

interface Props {
  label: string;
  series: Series[];
  x?: Point;
  y?: Point;
  log?: boolean;
  wholeX?: boolean;
  /** What the x axis counts. */
  xName?: Markup;
  marks?(project: Project, frame: Frame): ComponentChildren;
  onPick?(point: Point): void;
}

const LARGE_HEIGHT = 250;

function extent(values: number[]): Point {
  const finite = values.filter((value) => Math.abs(value) < 1e300);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  return high - low > 1e-12 * Math.abs(high)
    ? [low, high]
    : [low - (Math.abs(low) || 1) / 2, high + (Math.abs(high) || 1) / 2];
}

function tickText(value: number): Markup {
  const size = Math.abs(value);
  if (size >= 1e3 && size < 1e6) {
    return value.toLocaleString(language.value).replaceAll(".", "\u202f").replace("-", "−");
  }
  if (!size || (size >= 1e-3 && size < 1e3)) return inFull(+value.toPrecision(4));
  const [digits, exponent] = value.toExponential(1).replace(".0", "").replaceAll("-", "−").replace("+", "").split("e");
  return ["row", digits === "1" ? "10" : `${digits}·10`, ["sup", exponent]];
}

/** Round values along an axis of decimal logarithms. */
function logTicks([low, high]: Point, count: number) {
  if (high - low < 1) return ticks(10 ** low, 10 ** high, count).map(Math.log10);
  if (high - low > 2.5) return ticks(low, high, count).filter(Number.isInteger);
  const powers = [0, 1, 2, 3].map((n) => Math.floor(low) + n), parts = count > 3 ? [1, 2, 5] : [1, 3];
  return powers.flatMap((power) => parts.map((part) => power + Math.log10(part))).filter((at) =>
    at >= low && at <= high
  );
}

export function Plot({ label, series, x, y, log, wholeX, xName, marks, onPick }: Props) {
  const [[width, height], setSize] = useState([280, 120]);
  const box = useSize<HTMLDivElement>((...size) => setSize((old) => `${old}` === `${size}` ? old : size));
  const scale = height > LARGE_HEIGHT ? 1.6 : 1, font = scale > 1 ? 16 : 13;
  const lift = (value: number) => log ? Math.log10(value) : value, all = series.flatMap(({ points }) => points);
  const [x0, x1] = x ?? extent(all.map((point) => point[0]));
  const [low, high] = extent([...all.map((point) => lift(point[1])), ...(y && !log ? y : [])]);
  const [y0, y1] = log ? [low - 0.04 * (high - low), high + 0.04 * (high - low)] : [low, high];
  const top = 0.7 * font, right = width - 0.6 * font, bottom = height - 1.5 * font;
  const up = (value: number) => Math.max(-1e4, Math.min(1e4, bottom - (bottom - top) * (value - y0) / (y1 - y0)));

  const count = Math.max(2, height / (45 * scale)), levels: number[] = [];
  for (const level of !all.length && !y ? [] : log ? logTicks([y0, y1], count) : ticks(y0, y1, count)) {
    if (!levels.length || up(levels.at(-1)!) - up(level) >= 1.2 * font) levels.push(level);
  }
  const levelText = (level: number) => tickText(log ? 10 ** level : level);
  const left = 8 + Math.max(1.3 * font, ...levels.map((level) => widthOf(levelText(level), font)));
  const across = (value: number) => left + (right - left) * (value - x0) / (x1 - x0);
  const project: Project = ([px, py]) => [+across(px).toFixed(1), +up(lift(py)).toFixed(1)];

  const nameWidth = xName ? widthOf(xName, font) + font : 0, halfOf = (at: number) => widthOf(tickText(at), font) / 2;
  const rounds = [8, 5, 3, 2, 1].map((most) => ticks(x0, x1, most).filter((at) => !wholeX || Number.isInteger(at)));
  const isRoomy = (each: number[]) =>
    each.slice(1).every((at, n) => across(at) - across(each[n]) >= halfOf(at) + halfOf(each[n]) + font);
  const stops = (rounds.find(isRoomy) ?? []).filter((at) => across(at) + halfOf(at) <= width - nameWidth);

  function pick(event: MouseEvent) {
    const frame = (event.currentTarget as Element).getBoundingClientRect(), unit = width / frame.width;
    const [px, py] = [(event.clientX - frame.left) * unit, (event.clientY - frame.top) * unit];
    onPick?.([x0 + (x1 - x0) * (px - left) / (right - left), y0 + (y1 - y0) * (bottom - py) / (bottom - top)]);
  }

  const written = (text: Markup, at: Point, anchor: string) => (
    <text key={`${at}`} x={at[0]} y={at[1]} text-anchor={anchor}>
      <Spans of={[[text]]} font={font} />
    </text>
  );
  const inner = [left - 8, 0, Math.max(0, width - left + 8), Math.max(0, bottom + 8)];
  return (
    <div class="plot" ref={box} data-left={left} data-right={right}>
      <svg
        viewBox={`0 0 ${width} ${height}`}
        font-size={font}
        stroke-width={1.8 * scale}
        role="img"
        aria-label={label}
        class={onPick ? "pickable" : ""}
        onClick={pick}
      >
        <path class="grid" d={levels.map((level) => `M${left} ${up(level)}H${right}`).join("")} />
        <path
          class="axis"
          d={`M${left} ${bottom}H${right}${stops.map((at) => `M${across(at)} ${bottom}v4`).join("")}`}
        />
        {levels.map((level) => written(levelText(level), [left - 6, up(level) + 0.3 * font], "end"))}
        {stops.map((at) => written(tickText(at), [across(at), height - 0.3 * font], "middle"))}
        {xName && written(xName, [width - 1, height - 0.3 * font], "end")}
        <svg x={inner[0]} width={inner[2]} height={inner[3]} viewBox={inner.join(" ")}>
          {series.map(({ points, look }, n) => (
            <Line
              key={n}
              look={look}
              points={points.map((at) => Number.isFinite(lift(at[1])) ? project(at) : null)}
            />
          ))}
          {marks?.(project, { top, bottom, left, right, scale })}
        </svg>
      </svg>
    </div>
  );
}

/** It breaks where a point is null. With round caps, a point that is left alone shows as a dot. */
export function Line({ points, look }: { points: (Point | null)[]; look: string }) {
  const path = points.map((at, n) => !at ? "" : points[n - 1] ? `L${at}` : `M${at}h0`);
  return <path class={`plotted ${look}`} d={path.join("")} />;
}

export const Dot = ({ at: [x, y], look = "", r = 4 }: { at: Point; look?: string; r?: number }) =>
  Number.isFinite(x + y) ? <circle class={`dot ${look}`} cx={x} cy={y} r={r} /> : null;

/** A look that begins with "dot" stands for points, and any other for a line. */
export type LegendEntry = [look: string, name: ComponentChildren];

export const Legend = ({ of }: { of: LegendEntry[] }) => (
  <ul class="legend">
    {of.map(([look, name]) => (
      <li key={look}>
        <svg viewBox="0 0 22 10" stroke-width="2" aria-hidden="true">
          {look.startsWith("dot")
            ? <circle class={look} cx="16" cy="5" r="4" />
            : <Line look={look} points={[[1, 5], [21, 5]]} />}
        </svg>
        {name}
      </li>
    ))}
  </ul>
);
