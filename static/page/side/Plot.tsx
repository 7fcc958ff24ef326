// The one chart of the page: lines on two axes, with room for a caller's own marks.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
// @ts-types="@types/d3-array"
import { ticks } from "d3-array";
import { inFull } from "../format.ts";
import { language } from "../messages.ts";
import type { Point } from "../generated.ts";
import { useSize } from "../useSize.ts";

export interface Series {
  points: Point[];
  /** The classes line-0 … line-5 differ in colour and in dashes. */
  look: string;
}
export type Project = (point: Point) => Point;

interface Props {
  label: string;
  series: Series[];
  height: number;
  x?: Point;
  y?: Point;
  log?: boolean;
  wholeX?: boolean;
  marks?(project: Project, frame: { top: number; bottom: number }): ComponentChildren;
  onPick?(point: Point): void;
}

const MARGIN = { right: 10, top: 7, bottom: 18 };
const LETTER = 7;

function extent(values: number[]): Point {
  const finite = values.filter((value) => Math.abs(value) < 1e300);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  return high - low > 1e-12 * Math.abs(high)
    ? [low, high]
    : [low - (Math.abs(low) || 1) / 2, high + (Math.abs(high) || 1) / 2];
}

function tickText(value: number) {
  const size = Math.abs(value);
  if (size >= 1e4 && size < 1e12) {
    return value.toLocaleString(language.value, { notation: "compact", maximumSignificantDigits: 3 });
  }
  return size && (size < 1e-3 || size >= 1e12)
    ? value.toExponential(0).replace("+", "").replaceAll("-", "−")
    : inFull(+value.toPrecision(4));
}

export function Plot({ label, series, height, x, y, log, wholeX, marks, onPick }: Props) {
  const [width, setWidth] = useState(280), box = useSize<HTMLDivElement>(setWidth);
  const lift = (value: number) => log ? Math.log10(value) : value, all = series.flatMap(({ points }) => points);
  const [x0, x1] = x ?? extent(all.map((point) => point[0]));
  const [y0, y1] = extent([...all.map((point) => lift(point[1])), ...(y && !log ? y : [])]);
  const right = width - MARGIN.right, bottom = height - MARGIN.bottom;
  const up = (value: number) =>
    Math.max(-1e4, Math.min(1e4, bottom - (bottom - MARGIN.top) * (value - y0) / (y1 - y0)));
  const rounds = log && y1 - y0 < 2
    ? ticks(10 ** y0, 10 ** y1, 3).map(Math.log10)
    : ticks(y0, y1, Math.max(2, height / 45)).filter((level) => !log || Number.isInteger(level));
  const levels: number[] = [];
  for (const level of all.length || y ? rounds : []) {
    if (!levels.length || up(levels.at(-1)!) - up(level) >= 15) levels.push(level);
  }
  const levelText = (level: number) => tickText(log ? 10 ** level : level);
  const left = Math.max(26, ...levels.map((level) => LETTER * levelText(level).length + 6));
  const across = (value: number) => left + (right - left) * (value - x0) / (x1 - x0);
  const project: Project = ([px, py]) => [+across(px).toFixed(1), +up(lift(py)).toFixed(1)];
  const stops = [6, 4, 2, 1].map((count) => ticks(x0, x1, count).filter((at) => !wholeX || Number.isInteger(at)))
    .find((each) => each.length * (LETTER * Math.max(...each.map((at) => tickText(at).length)) + 14) <= right - left) ??
    [];

  function pick(event: MouseEvent) {
    const frame = (event.currentTarget as Element).getBoundingClientRect(), scale = width / frame.width;
    const [px, py] = [(event.clientX - frame.left) * scale, (event.clientY - frame.top) * scale];
    onPick?.([
      x0 + (x1 - x0) * (px - left) / (right - left),
      y0 + (y1 - y0) * (bottom - py) / (bottom - MARGIN.top),
    ]);
  }

  return (
    <div class="plot" ref={box} data-left={left}>
      <svg width={width} height={height} role="img" aria-label={label} class={onPick ? "pickable" : ""} onClick={pick}>
        {levels.map((level) => (
          <g key={level}>
            <path class="grid" d={`M${left} ${up(level)}H${right}`} />
            <text x={left - 4} y={up(level) + 4} text-anchor="end">{levelText(level)}</text>
          </g>
        ))}
        {stops.map((at) => (
          <text key={at} x={across(at)} y={height - 3} text-anchor={across(at) > width - 22 ? "end" : "middle"}>
            {tickText(at)}
          </text>
        ))}
        <svg
          x={left - 6}
          width={Math.max(0, width - left + 6)}
          height={bottom + 6}
          viewBox={`${left - 6} 0 ${Math.max(0, width - left + 6)} ${bottom + 6}`}
        >
          {series.map(({ points, look }, n) => (
            <polyline
              key={n}
              class={look}
              points={points.filter((point) => Number.isFinite(lift(point[1]))).map(project).join(" ")}
            />
          ))}
          {marks?.(project, { top: MARGIN.top, bottom })}
        </svg>
      </svg>
    </div>
  );
}

export const Dot = ({ at: [x, y], look = "" }: { at: Point; look?: string }) =>
  Number.isFinite(x + y) ? <circle class={`dot ${look}`} cx={x} cy={y} r={4} /> : null;

export const Legend = ({ of }: { of: [look: string, name: ComponentChildren][] }) => (
  <ul class="legend">
    {of.map(([look, name]) => (
      <li key={look}>
        <svg width="22" height="8" aria-hidden="true">
          <polyline class={look} points="0,4 22,4" />
        </svg>
        {name}
      </li>
    ))}
  </ul>
);
