// A large network as pictures of its weight matrices, a row for each neuron, beside those neurons' values.
import { show } from "../format.ts";
import type { Markup, Scene } from "../generated.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { locate } from "../run/edits.ts";
import { diagnoses, digits, parts } from "../run/shown.ts";
import { Grid, opacities, OPACITY, pointed, valueAt } from "./Grid.tsx";
import { reading } from "./reading.ts";

const MOST_ANSWERS = 12;

/** A place's letter and indices. */
function symbolOf(place: string): Markup {
  const { letters, columns, output_numbers } = parts.scene.value!, n = Number(place.slice(1));
  const symbol = (letter: string, [row, ...others]: number[], isOutput: boolean): Markup => {
    const indices = [(isOutput ? output_numbers[row] : null) ?? row + 1, ...others.map((index) => index + 1)];
    if (parts.settings.value!.about.notation.indices === "from_to") indices.reverse();
    return ["row", ["i", letter], ["sub", indices.join(",")]];
  };
  if (place[0] === "p") {
    const { tensor, at } = locate(n), letter = { weights: "w", lateral: "v", biases: letters.bias }[tensor.name];
    return symbol(letter, at, tensor.layer === columns.length - 1);
  }
  const column = columns[reading.value.columnOf(n)];
  if (!column) return symbol("x", [n], false);
  return symbol(place[0] === "d" ? "δ" : letters.output, [n - column.first], column === columns.at(-1));
}

function Readout() {
  const place = pointed.value;
  if (!place) return <p class="hint readout">{t(opacities.value ? "wiring.hatched" : "matrices.hint")}</p>;
  const value = valueAt(place), opacity = place[0] === "p" && opacities.value?.[Number(place.slice(1))];
  const text = opacity === OPACITY.absent ? "—" : value === null ? "?" : show(value, digits.value);
  return (
    <p class="readout">
      <Formula of={["row", symbolOf(place), " = ", text]} />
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
