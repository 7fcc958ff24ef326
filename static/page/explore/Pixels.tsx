// A row of inputs as a picture, whose pixels may be set by a click, a drag or the keyboard.
import { useRef } from "preact/hooks";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";
import type { Point } from "../generated.ts";

interface Props {
  values: ArrayLike<number>;
  /** A blank pixel, and a fully inked one. */
  ink: Point;
  label: string;
  id?: string;
  onChange?(values: number[]): void;
}

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function Pixels({ values, ink: [blank, full], label, id, onChange }: Props) {
  const [height, width] = parts.scene.value!.data.image!, row = Array.from(values);
  const shareOf = (value: number) => Math.max(0, Math.min(1, (value - blank) / (full - blank)));
  const flipped = (n: number) => shareOf(row[n]) > 0.5 ? blank : full;
  /** A drag gives every pixel that it meets the value that it gave the first. */
  const drag = useRef<{ value: number; row: number[] } | null>(null);

  function paint(event: PointerEvent) {
    const grid = event.currentTarget as HTMLElement, box = grid.getBoundingClientRect();
    const x = Math.floor(width * (event.clientX - box.left) / box.width);
    const y = Math.floor(height * (event.clientY - box.top) / box.height), n = y * width + x;
    if (x < 0 || x >= width || y < 0 || y >= height) return;
    if (event.type === "pointerdown" && !event.button) {
      grid.setPointerCapture(event.pointerId);
      drag.current = { value: flipped(n), row };
    }
    if (!drag.current || drag.current.row[n] === drag.current.value) return;
    onChange!(drag.current.row = drag.current.row.with(n, drag.current.value));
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
    { onPointerDown: paint, onPointerMove: paint, onLostPointerCapture: () => drag.current = null };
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
