// A large network as pictures of its weight matrices, a row for each neuron, beside those neurons' values.
import { show } from "../format.ts";
import type { Scene } from "../generated.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { locate } from "../run/edits.ts";
import { diagnoses, digits, parts } from "../run/shown.ts";
import { Grid, opacities, OPACITY, pointed, valueAt } from "./Grid.tsx";
import { reading } from "./reading.ts";

const MOST_ANSWERS = 12;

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
          { length: Math.min(answer_units.length, MOST_ANSWERS) },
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

/** A layer; or all of a recurrent network's ticks, which share their weights. */
function Block({ layer, columns }: { layer: number; columns: Scene["columns"] }) {
  const { tensors, letters, network } = parts.scene.value!, worked = reading.value.unit;
  const [{ first, size: rows }] = columns,
    has = (unit: number) => unit >= first && unit < first + rows * columns.length;
  const activeRow = worked !== null && has(worked) ? (worked - first) % rows : null;
  const hasBiases = !("bias" in network) || network.bias !== "none";
  const own = tensors.filter((each) => (each.layer ?? layer) === layer && (each.name !== "biases" || hasBiases));
  const byTick = {
    first,
    rows,
    activeRow,
    columns: columns.length,
    grow: columns.length > 1 ? columns.length ** 0.5 : 0,
  };
  return (
    <section style={`flex:${Math.sqrt(own[0].shape[1])} 1 0`}>
      <h3>
        {network.kind === "recurrent" ? t("figure.neurons") : t("figure.layer", { column: layer + 1 })} · {rows}
        {diagnoses.value.filter(({ units }) => units.some(has)).map(({ kind }) => (
          <span key={kind} class="problem">· {t(`diagnosis.tag.${kind}`)}</span>
        ))}
      </h3>
      <div>
        {own.map(({ name, path, first, shape: [rows, columns = 1] }) => (
          <Grid
            key={path}
            title={{ weights: "W", lateral: "V", biases: letters.bias }[name]}
            kind="p"
            {...{ first, rows, columns, activeRow }}
            grow={name === "biases" ? 0 : Math.sqrt(columns)}
          />
        ))}
        <Grid title={letters.output} kind="y" downward {...byTick} />
        <Grid title="δ" kind="d" downward {...byTick} />
      </div>
    </section>
  );
}

export function Matrices() {
  const { columns, inputs, data, network } = parts.scene.value!, [height, width] = data.image ?? [inputs, 1];
  const blocks = network.kind === "recurrent" ? [columns] : columns.map((column) => [column]);
  return (
    <div id="matrices">
      <div class="blocks">
        <section class={data.image ? "image" : ""} style={`--ratio:${width / height}`}>
          <h3>{t("figure.inputs")}</h3>
          <div>
            <Grid title="x" kind="y" first={0} rows={height} columns={width} />
          </div>
        </section>
        {blocks.map((columns, layer) => <Block key={layer} {...{ layer, columns }} />)}
        <Answers />
      </div>
      <Readout />
    </div>
  );
}
