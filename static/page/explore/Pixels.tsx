// A row of inputs as a picture, whose pixels may be set by a click, a drag or the keyboard.
import { useRef } from "preact/hooks";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";
import type { Point } from "../generated.ts";
import { preventFling } from "./Pad.tsx";

interface Props {
  values: ArrayLike<number>;
  /** A blank pixel, and a fully inked one. */
  ink: Point;
  label: string;
  id?: string;
  onChange?(values: number[]): void;
}

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Points up to a pixel apart, since a quick drag passes several pixels between two events. */
function along([x, y]: Point, [toX, toY]: Point) {
  const steps = Math.max(1, Math.ceil(Math.abs(toX - x)), Math.ceil(Math.abs(toY - y)));
  return Array.from({ length: steps }, (_, n): Point => [toX + (x - toX) * n / steps, toY + (y - toY) * n / steps]);
}

export function Pixels({ values, ink: [blank, full], label, id, onChange }: Props) {
  const [height, width] = parts.scene.value!.data.image!, row = Array.from(values);
  const shareOf = (value: number) => Math.max(0, Math.min(1, (value - blank) / (full - blank)));
  const flipped = (n: number) => shareOf(row[n]) > 0.5 ? blank : full;
  /** A drag gives every pixel that it meets the value that it gave the first. */
  const drag = useRef<{ value: number; row: number[]; at: Point } | null>(null);
  const pixelAt = ([x, y]: Point) =>
    x >= 0 && x < width && y >= 0 && y < height ? Math.floor(y) * width + Math.floor(x) : -1;

  function paint(event: PointerEvent) {
    const grid = event.currentTarget as HTMLElement, box = grid.getBoundingClientRect();
    const at: Point = [width * (event.clientX - box.left) / box.width, height * (event.clientY - box.top) / box.height];
    if (event.type === "pointerdown" && !event.button && pixelAt(at) >= 0) {
      grid.setPointerCapture(event.pointerId);
      drag.current = { value: flipped(pixelAt(at)), row, at };
    }
    if (!drag.current) return;
    const { value, row: before, at: from } = drag.current, met = new Set(along(from, at).map(pixelAt));
    drag.current = { value, row: before.map((old, n) => met.has(n) ? value : old), at };
    if (before.some((old, n) => met.has(n) && old !== value)) onChange!(drag.current.row);
  }
  function onKeyDown(event: KeyboardEvent, n: number) {
    const cells = (event.currentTarget as HTMLElement).parentElement!.children, [dx, dy] = ARROWS[event.key] ?? [];
    if (dx !== undefined) (cells[n + dx + dy * width] as HTMLElement | undefined)?.focus();
    else if (event.key === " " || event.key === "Enter") onChange!(row.with(n, flipped(n)));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  const editing = onChange &&
    {
      onPointerDown: paint,
      onPointerMove: paint,
      onTouchMove: preventFling,
      onLostPointerCapture: () => drag.current = null,
    };
  const control = (n: number) => ({
    role: "checkbox" as const,
    tabIndex: n ? -1 : 0,
    "aria-checked": shareOf(row[n]) > 0.5,
    "aria-label": t("images.pixel", { row: Math.floor(n / width) + 1, column: n % width + 1 }),
    onKeyDown: (event: KeyboardEvent) => onKeyDown(event, n),
  });
  return (
    <div
      id={id}
      class={`pixels ${onChange ? "editable" : ""} ${width > 16 ? "fine" : ""}`}
      style={`--across:${width};--down:${height}`}
      role={onChange ? "group" : "img"}
      aria-label={label}
      {...editing}
    >
      {row.map((value, n) => <i key={n} style={`--inked:${shareOf(value)}`} {...onChange && control(n)} />)}
    </div>
  );
}
