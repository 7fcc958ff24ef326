// What the three tables of samples share: typing over a value, adding and removing a sample, and the current one.
import { useLayoutEffect, useRef } from "preact/hooks";
import { NumberInput } from "../fields.tsx";
import { IconButton } from "../Icon.tsx";
import { t } from "../messages.ts";
import { setCell, setRow } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { numbers, parts } from "../run/shown.ts";
import { watching } from "../run/watching.ts";

export type Side = "inputs" | "targets";

export const range = (length: number) => [...Array(length).keys()];

/** The sample whose step is being worked. */
export const currentSample = () => watching.value ? undefined : numbers.value?.index;

/** A ref for a box that scrolls to keep its current sample in sight, with this share of the box above it. */
export function useCurrentInSight(above = 0) {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = scroller.current!, sample = box.querySelector<HTMLElement>(".current");
    if (sample) box.scrollTop = sample.offsetTop - above * box.clientHeight;
  }, [currentSample()]);
  return scroller;
}

export const ValueInput = ({ side, row, n, brief }: { side: Side; row: number; n: number; brief: string }) => (
  <NumberInput
    value={parts.scene.value!.data.table![side][row][n]}
    brief={brief}
    label={t(`samples.${side}`, { row: row + 1, column: n + 1 })}
    onCommit={(typed) => setCell(row, side, n, typed)}
  />
);

/** The new sample has every input `blank`, and the first one's targets. */
export function AddSample({ blank = 0 }: { blank?: number }) {
  const { inputs, data } = parts.scene.value!;
  const add = () =>
    setRow(null, { inputs: Array(inputs).fill(blank), targets: data.table!.targets[0] }).catch(complain);
  return <button type="button" id="add-row" onClick={add}>{t("samples.add")}</button>;
}

export const RemoveSample = ({ row }: { row: number }) => (
  <IconButton
    name="close"
    label={t("samples.remove", { row: row + 1 })}
    disabled={parts.scene.value!.data.rows < 2}
    onClick={() => setRow(row, {}).catch(complain)}
  />
);
