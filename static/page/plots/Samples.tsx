// The data as a table, with the network's answers. While setting up, its cells can be typed over.
import { reading } from "../diagram/reading.ts";
import { PictureSamples } from "../explore/Images.tsx";
import { inUnitsOf, show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { digits, numbers, parts } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";
import { watching } from "../run/watching.ts";
import type { Data } from "../generated.ts";
import { Sequences } from "./Sequences.tsx";
import { AddSample, currentSample, RemoveSample, type Side, useCurrentInSight, ValueInput } from "./editing.tsx";

/** Beside a step, the table knows only what the diagram does: this sample's answer, once it has been worked out. */
function answersTo(row: number): (number | null)[] {
  const { columns, outputs, data } = parts.scene.value!;
  const isWorked = row === numbers.value?.index && !data.scaled;
  return Array.from({ length: outputs }, (_, m) => {
    if (watching.value) return parts.answers.value?.[row]?.[m] ?? null;
    return isWorked ? reading.value.output(columns.at(-1)!.first + m) : null;
  });
}

export const isByTick = (data: Data) => data.inputs_by_tick || data.targets_by_tick;

export function Samples() {
  const { data } = parts.scene.value!;
  return isByTick(data) ? <Sequences /> : data.image ? <PictureSamples /> : <Rows />;
}

function Rows() {
  const { data, letters, inputs, outputs } = parts.scene.value!,
    table = data.table!,
    editing = settingUp.value && !data.imported && !data.scaled;
  const crowded = inputs + 2 * outputs > 5, places = crowded ? Math.min(digits.value, 3) : digits.value;
  const current = currentSample(), scroller = useCurrentInSight(0.5);

  const shown = (side: Side, n: number, value: number) =>
    data.scaled ? inUnitsOf(table[side].map((row) => row[n]), value) : show(value, places);
  const heads = (letter: string, size: number, names: string[] = []) =>
    Array.from({ length: size }, (_, n) => (
      <th key={letter + n} scope="col" class={n ? "" : "first"} title={names[n]}>
        <Formula of={["row", ["i", letter], ["sub", size > 1 || letter === "x" ? `${n + 1}` : ""]]} />
        {data.imported && names[n] && <div class="caption">{names[n]}</div>}
      </th>
    ));
  const cells = (side: Side, row: number) =>
    table[side][row].map((value, n) => (
      <td key={side + n} class={`${side} ${n ? "" : "first"}`}>
        {editing ? <ValueInput {...{ side, row, n }} brief={show(value, places)} /> : shown(side, n, value)}
      </td>
    ));

  return (
    <>
      <div class="scroller" ref={scroller} tabIndex={0} role="group" aria-label={t("samples.title")}>
        <table class={`listing math ${editing ? "editing" : ""} ${crowded ? "crowded" : ""}`}>
          <thead>
            <tr>
              <th scope="col" class="caption">{t(crowded ? "samples.number" : "samples.sample")}</th>
              {heads("x", inputs, data.input_names)}
              {data.has_targets && heads(letters.target, outputs, data.output_names)}
              {heads(letters.output, outputs)}
              {editing && <td />}
            </tr>
          </thead>
          <tbody>
            {table.inputs.map((_, row) => (
              <tr key={row} class={row === current ? "current" : ""} aria-current={row === current}>
                <th scope="row">{row + 1}</th>
                {cells("inputs", row)}
                {data.has_targets && cells("targets", row)}
                {answersTo(row).map((value, n) => (
                  <td key={n} class={n ? "answer" : "answer first"}>
                    {value !== null ? shown("targets", n, value) : row === current && "?"}
                  </td>
                ))}
                {editing && (
                  <td>
                    <RemoveSample row={row} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {data.scaled && <p class="hint">{t("samples.own_units")}</p>}
      {editing && <AddSample />}
    </>
  );
}
