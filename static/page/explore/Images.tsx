// For data that is pictures: the samples as pictures, and the field that declares them.
import { Field } from "../fields.tsx";
import { show } from "../format.ts";
import { t } from "../messages.ts";
import { AddSample, currentSample, range, RemoveSample, useCurrentInSight } from "../plots/editing.tsx";
import { setRow } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { act } from "../run/session.ts";
import { parts } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";
import { watching } from "../run/watching.ts";
import type { Point } from "../generated.ts";
import { Pixels } from "./Pixels.tsx";

/** A class's name; or, where there are no classes, the outputs themselves. */
const meaning = (name: string | undefined, outputs: number[]) =>
  name ?? outputs.map((value) => show(value, 2)).join("; ");

function Target({ row }: { row: number }) {
  const { classes, levels, table } = parts.scene.value!.data, targets = table!.targets[row];
  const coded = (k: number) => targets.map((_, m) => levels![targets.length > 1 ? Number(m === k) : k]);
  return (
    <select
      aria-label={t("images.class", { row: row + 1 })}
      value={table!.classes[row]}
      onChange={(event) => setRow(row, { targets: coded(event.currentTarget.selectedIndex) }).catch(complain)}
    >
      {classes.map((name) => <option key={name} value={name}>{name}</option>)}
    </select>
  );
}

export function PictureSamples() {
  const { data } = parts.scene.value!, { inputs, targets, classes } = data.table!, all = inputs.flat();
  const editing = settingUp.value && !data.imported, current = currentSample(), scroller = useCurrentInSight();
  const [low, high] = [Math.min(...all), Math.max(...all)], ink: Point = high > low ? [low, high] : [0, high || 1];
  return (
    <>
      <div class={`picture-samples scroller ${editing ? "editing" : ""}`} ref={scroller} tabIndex={0}>
        {inputs.map((values, row) => (
          <figure key={row} class={row === current ? "current" : ""}>
            <Pixels
              {...{ values, ink }}
              label={t("images.sample", { row: row + 1 })}
              onChange={editing ? (inputs) => setRow(row, { inputs }).catch(complain) : undefined}
            />
            <figcaption>
              {editing && data.classes.length
                ? <Target row={row} />
                : <span class="targets">{meaning(classes[row], targets[row])}</span>}
              {!editing && watching.value && parts.answers.value?.[row] && (
                <span class="answer">→ {meaning(parts.answered_classes.value?.[row], parts.answers.value[row])}</span>
              )}
              {editing && <RemoveSample row={row} />}
            </figcaption>
          </figure>
        ))}
      </div>
      {editing && <AddSample blank={ink[0]} />}
    </>
  );
}

/** Offered where the inputs can be laid out as a rectangle. */
export function ShapeField() {
  const { inputs, data } = parts.scene.value!, chosen = data.image?.join("×") ?? "";
  const shapes = range(inputs).filter((height) => height > 1 && inputs % height === 0).map((n) => `${n}×${inputs / n}`);
  if (data.builtin || data.features || (!chosen && (inputs < 6 || !shapes.length))) return null;
  async function choose(select: HTMLSelectElement) {
    const image = select.value ? select.value.split("×").map(Number) : null;
    if (!await act({ do: "change", image })) select.value = chosen;
  }
  return (
    <Field label={t("images.shape")}>
      <select id="data-image" value={chosen} onChange={(event) => choose(event.currentTarget)}>
        <option value="">{t("images.none")}</option>
        {[...new Set([...shapes, chosen])].filter(Boolean).map((shape) => <option key={shape}>{shape}</option>)}
      </select>
    </Field>
  );
}
