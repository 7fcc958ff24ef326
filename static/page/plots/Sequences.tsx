// Samples that are sequences: a small table for each, with a column for each tick. While setting up, it can be typed over.
import type { ComponentChildren } from "preact";
import { reading } from "../diagram/reading.ts";
import { classes } from "../figure/contents.ts";
import { show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { digits, parts } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";
import { watching } from "../run/watching.ts";
import { AddSample, currentSample, range, RemoveSample, type Side, useCurrentInSight, ValueInput } from "./editing.tsx";

interface LinesProps {
  letter: string;
  look: string;
  /** How many values a sample has in all, and how many on one tick. */
  count: number;
  width: number;
  cell(n: number): ComponentChildren;
}

/** A line for each input or output. A held input spans the ticks, and a single target stands under the last. */
function Lines({ letter, look, count, width, cell }: LinesProps) {
  const ticks = parts.scene.value!.columns.length, isHeld = look === "inputs";
  return (
    <>
      {range(width).map((j) => (
        <tr key={j}>
          <th scope="row">
            <Formula of={["row", ["i", letter], ["sub", width > 1 ? `${j + 1}` : ""]]} />
          </th>
          {count < width * ticks && !isHeld && <td colSpan={ticks - 1} />}
          {range(count / width).map((k) => (
            <td key={k} class={look} colSpan={count === width && isHeld ? ticks : 1}>{cell(k * width + j)}</td>
          ))}
        </tr>
      ))}
    </>
  );
}

function Sequence({ row, isCurrent }: { row: number; isCurrent: boolean }) {
  const { data, letters, network, inputs, outputs, answer_units, columns } = parts.scene.value!;
  const places = Math.min(digits.value, 2), answers = { count: answer_units.length, width: outputs };
  const given = (side: Side) => (n: number) => {
    const brief = show(data.table![side][row][n], places);
    return settingUp.value ? <ValueInput {...{ side, row, n, brief }} /> : brief;
  };
  function answer(n: number) {
    const value = watching.value ? parts.answers.value?.[row]?.[n] : reading.value.output(answer_units[n]);
    return value == null ? isCurrent && "?" : show(Number(value.toFixed(places)), places);
  }
  return (
    <table class={classes("math sequence", isCurrent && "current", settingUp.value && "editing")}>
      <thead>
        <tr>
          <th scope="col" class="caption">{t("sequences.number", { sample: row + 1 })}</th>
          {columns.map((_, k) => <th key={k} scope="col" title={t("figure.tick", { column: k + 1 })}>{k + 1}</th>)}
          {settingUp.value && (
            <td>
              <RemoveSample row={row} />
            </td>
          )}
        </tr>
      </thead>
      <tbody>
        <Lines letter="x" look="inputs" count={inputs} width={network.inputs} cell={given("inputs")} />
        {data.has_targets && <Lines letter={letters.target} look="targets" {...answers} cell={given("targets")} />}
        {(watching.value || isCurrent) && <Lines letter={letters.output} look="answer" {...answers} cell={answer} />}
      </tbody>
    </table>
  );
}

export function Sequences() {
  const { data } = parts.scene.value!, current = currentSample(), scroller = useCurrentInSight();
  return (
    <>
      <div class="scroller sequences" ref={scroller} tabIndex={0} role="group" aria-label={t("samples.title")}>
        {range(data.rows).map((row) => <Sequence key={row} row={row} isCurrent={row === current} />)}
      </div>
      {settingUp.value && <AddSample />}
    </>
  );
}
