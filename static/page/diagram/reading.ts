// What each place of the diagram reads at the current beat. It only looks numbers up.
import { computed } from "@preact/signals";
import { triedValues } from "../explore/probes.ts";
import { beat, EVERYTHING, known, numbers, parts, resultHidden, weights } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { derivation } from "../why/unfolding.ts";

export const reading = computed(() => {
  const isWhole = watching.value || Boolean(derivation.value);
  const { columns, ranks, learning } = parts.scene.value!, { widths } = parts.weights.value!;
  const now = isWhole ? null : beat.value, after = now?.phase === "check", { old, new: changed } = weights.value;
  const own = triedValues.value, values = own ? null : numbers.value;
  const reached = isWhole ? EVERYTHING : known.value;
  const upTo = learning === "backprop" ? reached : { ...reached, error: false, deltas: 0 };
  const last = columns.at(-1)!, units = last.first + last.size;
  const columnOf = (unit: number) => columns.findLastIndex((column) => column.first <= unit);

  /** Deltas are found from the last column back, and down each column. */
  function deltaRank(unit: number) {
    const { first, size } = columns[columnOf(unit)];
    return units - first - size + unit - first;
  }

  function found(kind: "sums" | "outputs", unit: number) {
    if (own) return own[kind][unit];
    return values && unit < upTo[kind] ? values[after ? `${kind}_after` as const : kind][unit] : null;
  }

  /** The error, and in the check the one after it. */
  function errors() {
    if (!values || learning !== "backprop") return [];
    const all = after ? [values.error, values.error_after] : [values.error];
    return upTo.error ? all : all.slice(0, -1);
  }

  /** The new value of a parameter that this phase has updated so far. */
  const updated = (parameter: number) =>
    now?.phase === "update" && ranks[parameter] < upTo.updates ? changed[parameter] : null;
  const isNew = (parameter: number) => after || updated(parameter) !== null;

  return {
    backward: now?.phase === "backward",
    /** Whether the beat belongs to the way back, where a plate with room for one number shows its delta. */
    deltasFirst: now?.phase === "backward" || now?.phase === "gradient" || now?.phase === "update",
    unit: now?.unit ?? null,
    parameter: now?.parameter ?? null,
    columnOf,
    sum: (unit: number) => found("sums", unit),
    output: (unit: number) => found("outputs", unit),
    outputBefore: (unit: number) => values && after ? values.outputs[unit] : null,
    delta: (unit: number) =>
      values && !after && unit >= columns[0].first && deltaRank(unit) < upTo.deltas ? values.deltas[unit] : null,
    /** Whether the way back has passed a column. */
    hasDeltas: (column: number) => after || deltaRank(columns[column].first + columns[column].size - 1) < upTo.deltas,
    target: (m: number) => values ? values.targets[m] : null,
    errors: errors(),
    weights: after ? changed : old,
    updated,
    weight: (parameter: number) => (isNew(parameter) ? changed : old)[parameter],
    /** Of its link, in the figure's pens. */
    width: (parameter: number) => (widths[parameter + (isNew(parameter) ? old.length : 0)] ?? widths[parameter]) / 10,
    /** ∂s/∂p, where the forward route has reached. */
    carried: (unit: number) => resultHidden.value && unit === now?.unit ? null : now?.carried[unit - columns[0].first],
  };
});
