// A matrix of weights, outputs or deltas as a picture, whose cells can be pointed at and opened.
import { computed, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { byteOf } from "../colours.ts";
import type { Point } from "../generated.ts";
import { t } from "../messages.ts";
import { Picture } from "../Picture.tsx";
import { select } from "../run/moves.ts";
import { parts, racing, selected } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import { derivation } from "../why/unfolding.ts";
import { reading } from "./reading.ts";

/** Its cells are the places of one kind from `first` on: along the rows, or else down the columns. */
interface Props {
  title: string;
  kind: "p" | "y" | "d";
  first: number;
  rows: number;
  columns: number;
  downward?: boolean;
  activeRow?: number | null;
  /** Its share of the spare width. */
  grow?: number;
}

/** The most cells along a side that are ruled off. Unruled, a matrix of equal weights would look empty. */
const RULED = 24;
const ARROWS: Record<string, Point> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export const pointed = signal<string | null>(null);

/** The hatching behind a matrix shows through a frozen weight, and stands for a cut one. */
export const OPACITY = { trained: 255, frozen: 170, absent: 0 };
/** By parameter, if any is frozen or cut. */
export const opacities = computed(() => {
  const { absent, frozen, tensors } = parts.scene.value!, last = tensors.at(-1)!;
  if (!absent.length && !frozen.length) return undefined;
  const all = new Uint8Array(last.first + last.shape[0]).fill(OPACITY.trained);
  for (const p of frozen) all[p] = OPACITY.frozen;
  for (const p of absent) all[p] = OPACITY.absent;
  return all;
});

export function valueAt(place: string): number | null {
  const now = reading.value, n = Number(place.slice(1));
  return place[0] === "p" ? now.weight(n) : place[0] === "d" ? now.delta(n) : now.output(n);
}

/** Bytes on a colour scale that ends at the largest of these values. */
export function onOwnScale(values: Iterable<number>) {
  let top = 0;
  for (const value of values) top = Math.max(top, Math.abs(value));
  return Uint8Array.from(values, (value) => byteOf(value, top));
}

function open(place: string) {
  const isInput = place[0] !== "p" && Number(place.slice(1)) < parts.scene.value!.columns[0].first;
  if (!isInput) select(place.replace("d", "y"), !racing.value);
}

/** A click opens the cell's link or neuron and goes to its beat. With the focus, Shift and the arrows move among cells. */
export function Grid({ title, kind, first, rows, columns, downward, activeRow, grow }: Props) {
  const now = reading.value, count = rows * columns;
  const placeOf = (row: number, column: number) =>
    `${kind}${first + (downward ? column * rows + row : row * columns + column)}`;

  function cellsOf(place: string | null): Point[] {
    const n = place?.[0] === kind ? Number(place.slice(1)) - first : NaN;
    if (!(n >= 0 && n < count)) return [];
    return [downward ? [n % rows, Math.floor(n / rows)] : [Math.floor(n / columns), n % columns]];
  }
  const marked = [derivation.value?.place ?? selected.value, lit.value, `p${now.parameter}`].flatMap(cellsOf);

  const values = () =>
    kind === "p"
      ? now.weights.subarray(first, first + count)
      : Array.from({ length: count }, (_, n) => valueAt(placeOf(Math.floor(n / columns), n % columns)) ?? 0);
  const bytes = useMemo(() => onOwnScale(values()), [kind === "p" ? now.weights : now, first, rows, columns]);
  const held = useMemo(
    () => kind === "p" ? opacities.value?.subarray(first, first + count) : undefined,
    [opacities.value, first, count],
  );

  function placeUnder({ currentTarget, clientX, clientY }: MouseEvent) {
    const box = (currentTarget as HTMLElement).getBoundingClientRect();
    const index = (share: number, size: number) => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    return placeOf(index((clientY - box.top) / box.height, rows), index((clientX - box.left) / box.width, columns));
  }
  function onKeyDown(event: KeyboardEvent) {
    if (!event.shiftKey || !(event.key in ARROWS)) return;
    event.stopPropagation();
    const [row, column] = marked[0] ?? [activeRow ?? 0, 0], [down, across] = ARROWS[event.key];
    open(placeOf((row + down + rows) % rows, (column + across + columns) % columns));
  }
  const outline = (row: number, column: number, span: number) =>
    `top:${100 * row / rows}%;height:${100 / rows}%;left:${100 * column / columns}%;width:${100 * span / columns}%`;
  return (
    <div class="matrix" style={grow ? `flex:${grow} 1 0` : undefined}>
      <span class="math">{title}</span>
      <button
        type="button"
        class="cells"
        aria-label={t("matrices.cells", { title })}
        onPointerMove={(event) => pointed.value = placeUnder(event)}
        onPointerLeave={() => pointed.value = null}
        onClick={(event) => open(event.detail ? placeUnder(event) : placeOf(activeRow ?? 0, 0))}
        onKeyDown={onKeyDown}
      >
        <Picture bytes={bytes} width={columns} opacities={held} />
        {Math.max(rows, columns) <= RULED && <span class="ruling" style={`--rows:${rows};--columns:${columns}`} />}
        {activeRow != null && activeRow < rows && <span class="outline" style={outline(activeRow, 0, columns)} />}
        {marked.map(([row, column], n) => <span key={n} class="outline cell" style={outline(row, column, 1)} />)}
      </button>
    </div>
  );
}
