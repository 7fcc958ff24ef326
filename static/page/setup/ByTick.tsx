// Turns a recurrent network's own few rows into sequences, and back.
import { Check } from "../fields.tsx";
import { t } from "../messages.ts";
import { act, whenCaughtUp } from "../run/session.ts";
import { parts } from "../run/shown.ts";

function byTick() {
  const { data } = parts.scene.value!;
  return { inputs: data.inputs_by_tick, targets: data.targets_by_tick };
}

export function ByTick() {
  const { data } = parts.scene.value!;
  if (!data.table || data.test_rows || data.scaled) return null;
  return (
    <>
      {(["inputs", "targets"] as const).slice(0, data.has_targets ? 2 : 1).map((side) => (
        <Check
          key={side}
          label={t(`sequences.${side}`)}
          on={byTick()[side]}
          onToggle={(on) => whenCaughtUp(() => act({ do: "change", by_tick: { ...byTick(), [side]: on } }))}
        />
      ))}
    </>
  );
}
