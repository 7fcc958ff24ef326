// A square to draw on with a finger or the mouse. The server makes a picture of the strokes.
import { useRef } from "preact/hooks";
import { t } from "../messages.ts";
import type { Point } from "../generated.ts";
import { triedStrokes, tryInput } from "./probes.ts";

/** The server's STROKE_POINTS. */
const MOST_POINTS = 600;
const LEAST_STEP = 0.02;

/** Chrome takes a quick stroke for a fling even where nothing scrolls, and spends the next tap on stopping it. */
export const preventFling = (event: TouchEvent) => event.preventDefault();

export function Pad() {
  const drawing = useRef<{ pointer: number; strokes: Point[][] } | null>(null);
  const strokes = triedStrokes.value, shown = drawing.current?.strokes ?? strokes;

  function draw(event: PointerEvent) {
    const pad = event.currentTarget as Element, box = pad.getBoundingClientRect();
    const point = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]
      .map((share) => +Math.max(0, Math.min(1, share)).toFixed(3)) as Point;
    if (event.type === "pointerdown" && !event.button && !drawing.current) {
      pad.setPointerCapture(event.pointerId);
      drawing.current = { pointer: event.pointerId, strokes: [...strokes, []] };
    }
    const now = drawing.current;
    if (now?.pointer !== event.pointerId || now.strokes.flat().length >= MOST_POINTS) return;
    const last = now.strokes.at(-1)!.at(-1);
    if (last && Math.hypot(point[0] - last[0], point[1] - last[1]) < LEAST_STEP) return;
    now.strokes = now.strokes.with(-1, [...now.strokes.at(-1)!, point]);
    tryInput({ strokes: now.strokes });
  }
  return (
    <div
      id="pad"
      role="img"
      aria-label={t("try.pad")}
      onPointerDown={draw}
      onPointerMove={draw}
      onTouchMove={preventFling}
      onLostPointerCapture={({ pointerId }) => drawing.current?.pointer === pointerId && (drawing.current = null)}
    >
      <svg viewBox="0 0 1 1">
        <path d={shown.filter((stroke) => stroke.length).map((stroke) => `M${stroke.join(" ")}h0`).join("")} />
      </svg>
      {!shown.length && <span>{t("try.pad")}</span>}
    </div>
  );
}
