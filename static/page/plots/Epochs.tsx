// The table of epochs, as books print it for the perceptron's rule and Hebb's.
import { useLayoutEffect, useRef } from "preact/hooks";
import { reading } from "../diagram/reading.ts";
import { classes } from "../figure/contents.ts";
import { show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { beat, digits, numbers, parts, updates } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import type { EpochLine, Head } from "../generated.ts";

/** The line that is being worked knows only what the board has reached. */
function isKnown({ kind, subject }: Head, line: EpochLine): boolean {
  if (line.update < updates.value || kind === "input" || kind === "target") return true;
  const now = reading.value, { phase, unit } = beat.value ?? {};
  if (phase === "check") return true;
  if (kind === "weight" || kind === "step") return now.updated(subject) !== null;
  if (phase === "update") return true;
  if (line.sample !== numbers.value?.index) return false;
  return kind === "miss" ? phase === "error" && subject <= unit! : now.output(subject) !== null;
}

export function Epochs() {
  const table = parts.epochs.value, scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroller.current!.scrollTo(0, scroller.current!.scrollHeight), [table, watching.value]);
  const heads = table?.heads ?? [];
  const lines = table?.lines.filter(({ update }) => update < updates.value + Number(!watching.value)) ?? [];
  const look = (n: number) => classes(heads[n].kind, heads[n].kind !== heads[n - 1]?.kind && "first");
  const text = (value: number | null) => value === null ? "" : show(value, digits.value);
  return (
    <div class="scroller" ref={scroller} tabIndex={0} role="group" aria-label={t("plots.epochs")}>
      <table class="listing crowded math epochs">
        <thead>
          <tr>
            <th scope="col" class="caption">{t("result.epoch")}</th>
            {heads.map(({ symbol }, n) => (
              <th key={n} scope="col" class={look(n)}>
                <Formula of={symbol} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr>
            <td />
            {table?.start.map((value, n) => <td key={n} class={look(n)}>{text(value)}</td>)}
          </tr>
          {lines.map((line, row) => {
            const opens = line.epoch !== lines[row - 1]?.epoch;
            return (
              <tr key={row} class={classes(opens && "opens", line.update === updates.value && "current")}>
                <th scope="row">{opens && line.epoch}</th>
                {line.values.map((value, n) => {
                  const known = isKnown(heads[n], line);
                  const stands = known && (line.moved.includes(n) || (heads[n].kind === "miss" && value));
                  return <td key={n} class={classes(look(n), stands && "moved")}>{known && text(value)}</td>;
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
