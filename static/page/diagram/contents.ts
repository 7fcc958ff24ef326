// The run's numbers at the current beat, as a figure's contents.
import { computed } from "@preact/signals";
import type { Contents } from "../figure/contents.ts";
import { showBriefly } from "../format.ts";
import { t } from "../messages.ts";
import { inputName, outputName } from "../names.ts";
import { beat, diagnoses, parts, resultHidden, selected, updates } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { derivation, nudge, trail } from "../why/unfolding.ts";
import { actions } from "./actions.ts";
import { reading } from "./reading.ts";

export const contents = computed((): Contents => {
  const now = reading.value, { letters, symbols } = parts.scene.value!, digits = parts.figures.value?.digits ?? 3;
  const troubles = resultHidden.value ? [] : diagnoses.value;
  const printed = (value: number | null | undefined) => value == null ? null : showBriefly(value, digits);
  const values: Record<string, (n: number) => number | null | undefined> = {
    y: now.output,
    s: now.sum,
    d: now.delta,
    c: now.carried,
    t: now.target,
    p: now.weight,
    E: () => now.errors.at(-1),
  };
  const before: typeof values = {
    y: now.outputBefore,
    p: (n) => now.updated(n) === null ? null : now.weights[n],
    E: () => now.errors.at(-2),
  };
  const valueAt = (place: string) => values[place[0]](Number(place.slice(1))), moved = nudge.value?.moved;
  return {
    digits,
    letters,
    actions,
    backward: now.backward || derivation.value?.way === "chain",
    trail: trail.value,
    rewirable: true,
    unit: now.unit,
    parameter: now.parameter,
    deltasFirst: now.deltasFirst,
    selected: derivation.value?.place ?? selected.value,
    moment: watching.value ? undefined : `${updates.value} ${beat.value?.index}`,
    text: (place) => moved && place[0] === "d" ? null : printed(moved?.[place] ?? valueAt(place)),
    was: (place) => printed(moved && place in moved ? valueAt(place) : before[place[0]](Number(place.slice(1)))),
    link: (parameter) => ({ negative: now.weight(parameter) < 0, width: now.width(parameter) }),
    symbol: (parameter) => symbols[parameter],
    level: (unit) => Math.max(-1, Math.min(1, now.output(unit) || 0)),
    name: ({ unit, target }) => target ? outputName(target.output, now.target(target.output)) : inputName(unit),
    trouble(unit) {
      const found = troubles.find(({ units }) => units.includes(unit));
      return found && t(`diagnosis.tag.${found.kind}`);
    },
  };
});

/** The tick that a folded figure shows: the beat's, or the selected neuron's, or the last. */
export const shownTick = computed(() => {
  const now = reading.value, chosen = selected.value?.[0] === "y" ? Number(selected.value.slice(1)) : null;
  const unit = now.unit ?? chosen, isOpening = beat.value?.kind === "sample" && !watching.value;
  return unit !== null ? now.columnOf(unit) : isOpening ? 0 : parts.scene.value!.columns.length - 1;
});
