// Which data the network learns from.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api.ts";
import { ShapeField } from "../explore/Images.tsx";
import { Check, Choice, Field, NumberField } from "../fields.tsx";
import { t } from "../messages.ts";
import { FEATURES } from "../names.ts";
import { change } from "../run/changes.ts";
import { setData } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { act, whenCaughtUp } from "../run/session.ts";
import { parts } from "../run/shown.ts";
import { dialog } from "../run/view.ts";
import type { SetDescription } from "../generated.ts";

type Sets = Record<string, SetDescription>;
const sets = signal<Sets>({});
const NUMBERS = ["samples", "bits", "window", "noise", "test", "seed"] as const;

const shownData = () => parts.scene.value!.data;
const setOption = (given: object) => change(() => ({ data: { ...shownData().builtin, ...given } }));

function Features() {
  const raw = ["x1", "x2"].slice(0, shownData().plane!.bounds.length);
  const offered = Object.keys(FEATURES).filter((name) => raw.length > 1 || !name.includes("x2"));
  const isChosen = (name: string) => (shownData().features ?? raw).includes(name);
  const toggle = (name: string, on: boolean) =>
    whenCaughtUp(() => act({ do: "change", features: offered.filter((each) => each === name ? on : isChosen(each)) }));
  return (
    <fieldset class="features">
      <legend>{t("data.features")}</legend>
      {offered.map((name) => (
        <Check
          key={name}
          label={FEATURES[name]}
          on={isChosen(name)}
          onToggle={(on) => toggle(name, on)}
        />
      ))}
    </fieldset>
  );
}

export function DataForm() {
  useEffect(() => void api<Sets>("/api/sets").then((all) => sets.value = all, complain), []);
  const { builtin, imported, plane, table } = shownData(), about = sets.value[builtin?.set ?? ""];
  const value = (option: typeof NUMBERS[number] | "coding") => builtin?.[option] ?? about.options[option];
  const kinds = [...new Set(Object.values(sets.value).map(({ kind }) => kind))];
  return (
    <>
      <Field label={t("data.set")}>
        <select
          id="set"
          value={builtin?.set ?? ""}
          onChange={(event) => setData({ set: event.currentTarget.value }).catch(complain)}
        >
          {!about && <option value={builtin?.set ?? ""}>{t(imported ? "data.imported" : "data.own")}</option>}
          {kinds.map((kind) => (
            <optgroup key={kind} label={t(`data.kind.${kind}`)}>
              {Object.keys(sets.value).filter((name) => sets.value[name].kind === kind).map((name) => (
                <option key={name} value={name}>{t(`set.${name}`)}</option>
              ))}
            </optgroup>
          ))}
        </select>
      </Field>
      {about &&
        NUMBERS.filter((option) => option in about.options).map((option) => (
          <NumberField
            key={option}
            whole={option !== "noise" && option !== "test"}
            id={`data-${option}`}
            label={t(`data.${option}`)}
            value={value(option) as number}
            onCommit={(to) => setOption({ [option]: to })}
          />
        ))}
      {about && "coding" in about.options && (
        <Choice
          label={t("data.coding")}
          words="data.coded"
          options={["0/1", "-1/1"]}
          value={value("coding") as string}
          onChoose={(coding) => setOption({ coding })}
        />
      )}
      {plane && !imported && (!about || "features" in about.options) && <Features />}
      <ShapeField />
      {about?.credited && <p class="hint">{t(`credit.${builtin?.set}`)}</p>}
      {(table || plane) && (
        <p class="hint">{t(table && plane ? "data.hint_both" : table ? "data.hint_table" : "data.hint_plane")}</p>
      )}
      <button type="button" id="import" onClick={() => dialog.value = "import"}>{t("data.import")}</button>
    </>
  );
}
