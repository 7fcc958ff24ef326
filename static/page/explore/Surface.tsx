// The error over two weights as contours, with the paths of descent on it.
import { useMemo } from "preact/hooks";
import { show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { localise, t } from "../messages.ts";
import { nameOf, ownName } from "../plots/compared.ts";
import { Legend } from "../plots/Plot.tsx";
import { tidy } from "../plots/points.ts";
import { complain } from "../run/feedback.ts";
import { floats } from "../run/floats.ts";
import { send } from "../run/session.ts";
import { digits, isOwner, parts, playing, updates } from "../run/shown.ts";
import { lights } from "../run/view.ts";
import { watching } from "../run/watching.ts";
import type { ErrorSurface, Markup, Point, Relief } from "../generated.ts";
import { chooseSurface } from "./probes.ts";

const SIDE = 1000;
const ZOOMS = [-6, 12];
/** Updates that lie closer than this get no dot of their own. */
const DOT_GAP = 14;

/** A symbol in plain letters, for a menu. */
function inLetters(piece: Markup, signs = ""): string {
  const [plain, low, high] = ["0123456789()−", "₀₁₂₃₄₅₆₇₈₉₍₎₋", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻"];
  if (typeof piece === "string") return [...piece].map((sign) => signs[plain.indexOf(sign)] ?? sign).join("");
  const [tag, ...children] = piece, forms = { sub: [low], sup: [high], both: [low, high] }[tag] ?? [];
  return children.map((child, n) => inLetters(child, forms[n])).join("");
}

/** In the outlines' square. A point far outside it is brought nearer, since browsers mangle huge coordinates. */
function placeOn({ axes: [across, up] }: Relief, [first, second]: Point): Point {
  const x = (first - across.ends[0]) / (across.ends[1] - across.ends[0]);
  const y = (second - up.ends[1]) / (up.ends[0] - up.ends[1]);
  const shrink = Math.max(1, Math.abs(x) / 50, Math.abs(y) / 50);
  return [+(SIDE * x / shrink).toFixed(1), +(SIDE * y / shrink).toFixed(1)];
}

function pointsOn(relief: Relief, bytes: Uint8Array): Point[] {
  const values = floats(bytes, false);
  return Array.from({ length: values.length / 2 }, (_, n) => placeOn(relief, [values[2 * n], values[2 * n + 1]]));
}

/** A point that is no number marks a jump, which an edit made. */
function Way({ points, look }: { points: Point[]; look: string }) {
  let line = "", jumps = "", dots = "";
  points.forEach((point, n) => {
    if (Number.isNaN(point[0])) return void (jumps += `M${points[n - 1]} ${points[n + 1]}`);
    const [x, y] = points[n - 1] ?? [NaN, NaN];
    line += `${Number.isNaN(x) ? "M" : "L"}${point}`;
    if (Math.hypot(point[0] - x, point[1] - y) > DOT_GAP) dots += `M${point}h0`;
  });
  return (
    <g class={`way ${look}`}>
      <path d={line} />
      <path d={jumps} class="jumps" />
      <path d={dots} class="stops" />
    </g>
  );
}

const Contours = ({ relief }: { relief: Relief }) => (
  <svg class="contours" viewBox={`0 0 ${SIDE} ${SIDE}`} aria-hidden="true">
    {relief.contours.map(({ outline }, n) => <path key={n} d={outline} />)}
  </svg>
);

function Ways({ relief }: { relief: Relief }) {
  const descent = parts.descent.value;
  if (!descent || relief.axes.some(({ parameter }, n) => parameter !== descent.pair[n])) return null;
  const here = placeOn(relief, descent.here), done = pointsOn(relief, descent.done);
  return (
    <svg viewBox={`0 0 ${SIDE} ${SIDE}`} aria-hidden="true">
      {descent.compared.map((way, n) => way && <Way key={n} points={pointsOn(relief, way)} look={`line-${2 + n}`} />)}
      <Way points={pointsOn(relief, descent.ahead)} look="line-0 ahead" />
      <Way points={[...done, here]} look="line-0 own" />
      <circle class="start" cx={done[0][0]} cy={done[0][1]} r={11} />
      <circle class="here" cx={here[0]} cy={here[1]} r={17} />
    </svg>
  );
}

const pathsOf = ({ relief, offered }: ErrorSurface) =>
  relief.axes.map(({ parameter }) => offered.find((each) => each.parameter === parameter)!.path) as [string, string];

function Ground({ surface }: { surface: ErrorSurface }) {
  const { relief } = surface, canMove = isOwner.value && watching.value;
  const contours = useMemo(() => <Contours relief={relief} />, [relief]);
  function moveTo(event: MouseEvent) {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const shares = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    const values = relief.axes.map(({ ends: [from, to] }, n) =>
      tidy(from + shares[n] * (to - from), [0, Math.abs(to - from)])
    );
    const weights = Object.fromEntries(pathsOf(surface).map((path, n) => [path, values[n]]));
    send({ do: "edit", ...playing.value ? {} : { updates: updates.value }, weights }).catch(complain);
  }
  return (
    <div class="relief-room">
      <div class="relief">
        <div
          id="relief"
          class={canMove ? "pickable" : ""}
          role="img"
          aria-label={t("plots.surface")}
          onClick={canMove ? moveTo : undefined}
        >
          {contours}
          <Ways relief={relief} />
          {relief.contours.map(({ error, label }) =>
            label && (
              <span key={error} class="level" style={`left:${100 * label[0]}%;top:${100 * label[1]}%`}>
                <Formula of={error} />
              </span>
            )
          )}
        </div>
        {relief.axes.map(({ ticks, symbol, parameter }, n) => (
          <div key={n} class={`weight-axis ${n ? "up" : "across"} math`} aria-hidden="true">
            {ticks.filter(([share]) =>
              share < 0.85 && (n || share > 0.02)
            ).map(([share, text]) => (
              <span key={text} style={`${n ? "bottom" : "left"}:${100 * share}%`}>{localise(text)}</span>
            ))}
            <b {...lights(`p${parameter}`)}>
              <Formula of={symbol} />
            </b>
          </div>
        ))}
      </div>
    </div>
  );
}

function Controls({ surface }: { surface: ErrorSurface }) {
  const paths = pathsOf(surface), { zoom, offered, held, relief } = surface, here = parts.descent.value?.here;
  /** Choosing the other axis's weight swaps the two. */
  function choose(n: number, path: string) {
    const weights = paths[1 - n] === path ? paths.toReversed() : paths.with(n, path);
    chooseSurface({ weights: weights as [string, string], zoom: 0 });
  }
  const zoomButton = (by: number, name: string, sign: string) => (
    <button
      type="button"
      id={`zoom-${name}`}
      aria-label={t(`surface.${name}`)}
      title={t(`surface.${name}`)}
      disabled={zoom + by < ZOOMS[0] || zoom + by > ZOOMS[1]}
      onClick={() => chooseSurface({ weights: paths, zoom: zoom + by })}
    >
      {sign}
    </button>
  );
  return (
    <div class="surface-controls">
      {["across", "up"].map((name, n) => (
        <label key={name} {...lights(`p${relief.axes[n].parameter}`)}>
          <span aria-hidden="true">{"→↑"[n]}</span>
          <select
            id={`surface-${name}`}
            class="math"
            aria-label={t(`surface.${name}`)}
            value={paths[n]}
            onChange={(event) => choose(n, event.currentTarget.value)}
          >
            {offered.map(({ path, symbol }) => <option key={path} value={path}>{inLetters(symbol)}</option>)}
          </select>
          {here && (
            <span class="math">
              = {show(here[n] * Math.sign(relief.axes[n].ends[1] - relief.axes[n].ends[0]), digits.value)}
            </span>
          )}
        </label>
      ))}
      <div class="zoom">{zoomButton(-1, "out", "−")}{zoomButton(1, "in", "+")}</div>
      {offered.length < held + 2 && <p class="hint">{t("surface.select_more")}</p>}
    </div>
  );
}

function Key() {
  const comparison = parts.comparison.value, ways = parts.descent.value?.compared ?? [];
  if (!comparison?.others.length) return null;
  const others = comparison.others.flatMap((run, n): [string, string][] =>
    ways[n] ? [[`line-${2 + n} whole`, nameOf(run)]] : []
  );
  return (
    <Legend
      of={[["line-0", ownName()], ...others].map(([look, name]) => [look, name.replaceAll(" = ", "\u00a0=\u00a0")])}
    />
  );
}

function Notes({ surface: { held, others_learn, rows, relief } }: { surface: ErrorSurface }) {
  const all = parts.scene.value!.data.rows;
  return (
    <>
      <p id="surface-held">
        {t(relief.contours.length ? "surface.key" : "surface.flat")}{" "}
        {held > 0 && <strong>{t("surface.held", { count: held })}</strong>} {others_learn && t("surface.shadow")}{" "}
        {rows < all && t("surface.some_rows", { rows, all })}
      </p>
      {isOwner.value && <p class="hint">{t("surface.click")}</p>}
    </>
  );
}

/** The query that asks for what is on screen as a file. */
export function surfaceQuery() {
  const surface = parts.surface.value, compared = parts.comparison.value?.others ?? [];
  const chosen = surface ? [...pathsOf(surface).map((path) => `weights=${path}`), `zoom=${surface.zoom}`] : [];
  return [...chosen, ...compared.map(({ id }) => `compare=${id}`)].map((part) => `&${part}`).join("");
}

export function Surface() {
  const surface = parts.surface.value;
  return (
    <div class={`surface-plot ${surface?.held === 0 ? "whole-network" : ""}`}>
      {surface && <Ground surface={surface} />}
      {surface && (
        <div class="surface-side">
          <Controls surface={surface} />
          <Key />
          <Notes surface={surface} />
        </div>
      )}
    </div>
  );
}
