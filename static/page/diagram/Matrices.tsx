// A large network as pictures of its weight matrices, a row for each neuron, beside those neurons' values.
import { computed, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { byteOf } from "../colours.ts";
import { show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { Picture } from "../Picture.tsx";
import { locate } from "../run/edits.ts";
import { select } from "../run/moves.ts";
import { diagnoses, digits, parts, racing, selected } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import { derivation } from "../why/unfolding.ts";
import type { Tensor } from "../generated.ts";
import { reading } from "./reading.ts";

/** The cell (row, column) shows number `first + row·rowStep + column·columnStep` of its kind: p, y or d. */
interface GridProps {
  title: string;
  kind: string;
  first: number;
  rows: number;
  columns: number;
  rowStep: number;
  columnStep: number;
  activeRow?: number | null;
  grow?: number;
}

/** The most cells along a side that are ruled off. Unruled, a matrix of equal weights would look empty. */
const RULED = 24;
const pointed = signal<string | null>(null);
const ARROWS: Record<string, number[]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** By parameter, if any is held. The hatching behind a matrix shows through a frozen weight, and stands for a cut one. */
const OPACITY = { trained: 255, frozen: 170, absent: 0 };
const opacities = computed(() => {
  const { absent, frozen, tensors } = parts.scene.value!, last = tensors.at(-1)!;
  if (!absent.length && !frozen.length) return undefined;
  const all = new Uint8Array(last.first + last.shape[0]).fill(OPACITY.trained);
  for (const p of frozen) all[p] = OPACITY.frozen;
  for (const p of absent) all[p] = OPACITY.absent;
  return all;
});

/** A click opens the cell's link or neuron and goes to its beat. With the focus, Shift and the arrows move among cells. */
function Grid({ title, kind, first, rows, columns, rowStep, columnStep, activeRow, grow }: GridProps) {
  const now = reading.value,
    place = (row: number, column: number) => `${kind}${first + row * rowStep + column * columnStep}`;
  const marked = [derivation.value?.place ?? selected.value, lit.value, `p${now.parameter}`].flatMap((name) => {
    const n = name?.[0] === kind ? Number(name.slice(1)) - first : NaN,
      [major, minor] = [rowStep, columnStep].toSorted((a, b) => b - a);
    const cell = [Math.floor(n / major), n % major / minor],
      [row, column] = rowStep > columnStep || (rowStep === columnStep && rows > 1) ? cell : cell.toReversed();
    return n >= 0 && row < rows && column < columns ? [[row, column]] : [];
  });
  const bytes = useMemo(() => {
    const values = kind === "p"
      ? now.weights.subarray(first, first + rows * columns)
      : Float64Array.from({ length: rows * columns }, (_, n) =>
        valueAt(place(Math.floor(n / columns), n % columns)) ?? 0);
    let top = 0;
    for (const value of values) top = Math.max(top, Math.abs(value));
    return Uint8Array.from(values, (value) => byteOf(value, top));
  }, [kind === "p" ? now.weights : now, first, rows, columns]);
  const held = useMemo(
    () => kind === "p" ? opacities.value?.subarray(first, first + rows * columns) : undefined,
    [opacities.value, first, rows, columns],
  );
  const cellAt = (event: MouseEvent) => {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const index = (share: number, size: number) => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    return place(
      index((event.clientY - box.top) / box.height, rows),
      index((event.clientX - box.left) / box.width, columns),
    );
  };
  const open = (name: string) => {
    const isInput = name[0] !== "p" && Number(name.slice(1)) < parts.scene.value!.columns[0].first;
    if (!isInput) select(name.replace(/^[sd]/, "y"), !racing.value);
  };
  const outline = (row: number, column: number, span: number) =>
    `top:${100 * row / rows}%;height:${100 / rows}%;left:${100 * column / columns}%;width:${100 * span / columns}%`;
  return (
    <div class="matrix" style={grow ? `flex:${grow} 1 0` : undefined}>
      <span class="math">{title}</span>
      <button
        type="button"
        class="cells"
        aria-label={t("matrices.cells", { title })}
        onPointerMove={(event) => pointed.value = cellAt(event)}
        onPointerLeave={() => pointed.value = null}
        onClick={(event) => open(event.detail ? cellAt(event) : place(activeRow ?? 0, 0))}
        onKeyDown={(event) => {
          if (!event.shiftKey || !(event.key in ARROWS)) return;
          event.stopPropagation();
          const [row, column] = (marked[0] ?? [activeRow ?? 0, 0]).map((at, n) => at + ARROWS[event.key][n]);
          open(place((row + rows) % rows, (column + columns) % columns));
        }}
      >
        <Picture bytes={bytes} width={columns} opacities={held} />
        {Math.max(rows, columns) <= RULED && <span class="ruling" style={`--rows:${rows};--columns:${columns}`} />}
        {activeRow != null && <span class="outline" style={outline(activeRow, 0, columns)} />}
        {marked.map(([row, column], n) => <span key={n} class="outline cell" style={outline(row, column, 1)} />)}
      </button>
    </div>
  );
}

function valueAt(place: string): number | null {
  const now = reading.value, n = Number(place.slice(1));
  return place[0] === "p" ? now.weights[n] : place[0] === "d" ? now.delta(n) : now.output(n);
}

function Readout() {
  const place = pointed.value, { letters, columns, output_numbers } = parts.scene.value!;
  if (!place) return <p class="hint readout">{t(opacities.value ? "wiring.hatched" : "matrices.hint")}</p>;
  const n = Number(place.slice(1)), value = valueAt(place), column = columns[reading.value.columnOf(n)];
  const { tensor, at } = place[0] === "p" ? locate(n) : { tensor: null, at: [n - (column?.first ?? 0)] };
  const letter = tensor
    ? { weights: "w", lateral: "v", biases: letters.bias }[tensor.name]
    : !column
    ? "x"
    : place[0] === "d"
    ? "δ"
    : letters.output;
  const isOutput = tensor ? tensor.layer === columns.length - 1 : column === columns.at(-1);
  const numbers = at.map((index, n) => (isOutput && !n ? output_numbers[index] : null) ?? index + 1);
  const order = parts.settings.value!.about.notation.indices === "from_to" ? numbers.reverse() : numbers;
  const opacity = tensor && opacities.value?.[n];
  return (
    <p class="readout">
      <Formula of={["row", ["i", letter], ["sub", order.join(",")], " = "]} />
      <span class="math">{opacity === OPACITY.absent ? "—" : value === null ? "?" : show(value, digits.value)}</span>
      {opacity === OPACITY.absent && ` · ${t("wiring.absent")}`}
      {opacity === OPACITY.frozen && ` · ${t("wiring.frozen")}`}
    </p>
  );
}

function Answers() {
  const now = reading.value, { answer_units, data, letters } = parts.scene.value!;
  const cell = (value: number | null) => <td>{value === null ? "" : show(value, digits.value)}</td>;
  return (
    <table class="answers math">
      <thead>
        <tr>
          <td />
          {[letters.output, letters.target].map((letter) => (
            <th key={letter}>
              <i>{letter}</i>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Array.from(
          { length: Math.min(answer_units.length, 12) },
          (_, m) => (
            <tr key={m} class={now.unit === answer_units[m] ? "current" : ""}>
              <th>{data.output_names[m] || m + 1}</th>
              {cell(now.output(answer_units[m]))}
              {cell(data.has_targets ? now.target(m) : null)}
            </tr>
          ),
        )}
      </tbody>
    </table>
  );
}

export function Matrices() {
  const { columns, tensors, inputs, data, letters, network } = parts.scene.value!, now = reading.value;
  const groups = network.kind === "recurrent" ? [columns] : columns.map((column) => [column]);
  const [height, width] = data.image ?? [inputs, 1];
  const matrix = ({ name, first, shape: [rows, size = 1], path }: Tensor, activeRow: number | null) => (
    <Grid
      key={path}
      title={{ weights: "W", lateral: "V", biases: letters.bias }[name]}
      {...{ rows, activeRow: activeRow !== null && activeRow < rows ? activeRow : null }}
      columns={size}
      kind="p"
      first={first}
      rowStep={size}
      columnStep={1}
      grow={name === "biases" ? 0 : Math.sqrt(size)}
    />
  );
  return (
    <div id="matrices">
      <div class="blocks">
        <section class={data.image ? "image" : ""} style={`--ratio:${width / height}`}>
          <h3>{t("figure.inputs")}</h3>
          <div>
            <Grid
              title="x"
              rows={height}
              columns={width}
              kind="y"
              first={0}
              rowStep={width}
              columnStep={1}
            />
          </div>
        </section>
        {groups.map((group, g) => {
          const column = now.unit === null
            ? undefined
            : group.find((each) => each === columns[now.columnOf(now.unit!)]);
          const activeRow = column ? now.unit! - column.first : null, rows = group[0].size;
          const troubled = diagnoses.value.filter(({ units }) =>
            units.some((unit) => group.includes(columns[now.columnOf(unit)]))
          );
          const own = tensors.filter((each) =>
            (each.layer ?? g) === g && (each.name !== "biases" || !("bias" in network) || network.bias !== "none")
          );
          return (
            <section key={g} style={`flex:${Math.sqrt(own[0].shape[1])} 1 0`}>
              <h3>
                {network.kind === "recurrent" ? t("figure.neurons") : t("figure.layer", { column: g + 1 })} · {rows}
                {troubled.map(({ kind }) => <span key={kind} class="problem">· {t(`diagnosis.tag.${kind}`)}</span>)}
              </h3>
              <div>
                {own.map((tensor) => matrix(tensor, activeRow))}
                {[["y", letters.output], ["d", "δ"]].map(([kind, title]) => (
                  <Grid
                    key={kind}
                    {...{ title, rows, activeRow }}
                    columns={group.length}
                    kind={kind}
                    first={group[0].first}
                    rowStep={1}
                    columnStep={rows}
                    grow={group.length > 1 ? Math.sqrt(group.length) : 0}
                  />
                ))}
              </div>
            </section>
          );
        })}
        <Answers />
      </div>
      <Readout />
    </div>
  );
}
