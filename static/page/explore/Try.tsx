// An input of the reader's own, typed or drawn, and what the network makes of it.
import { reasonOf, Refused } from "../api.ts";
import { NumberInput } from "../fields.tsx";
import { inFull } from "../format.ts";
import { Lines } from "../Lines.tsx";
import { Formula } from "../Math.tsx";
import { has, localise, t } from "../messages.ts";
import { tidy } from "../plots/points.ts";
import { isUntrained, parts } from "../run/shown.ts";
import { ownInput } from "../run/view.ts";
import type { InputField, InputForm, OwnAnswer, Tried } from "../generated.ts";
import { Pad } from "./Pad.tsx";
import { Pixels } from "./Pixels.tsx";
import { isBlank, putAway, tried, triedRow, tryInput, worded } from "./probes.ts";

const MOST_STARTERS = 8;

/** A number too long for its field is rounded there, until the field is entered. */
const brief = (value: number) => /\.\d{6}/.test(String(value)) ? inFull(+value.toPrecision(5)) : undefined;

function Entry({ field: { name, symbol, categories, low, high, whole }, n }: { field: InputField; n: number }) {
  const key = `${parts.scene.value!.data.builtin?.set}.${name}`, title = has(key) ? t(key) : name;
  const value = triedRow.value[n], label = title || t("try.input", { number: n + 1 });
  const set = (to: number | string) => void tryInput({ inputs: triedRow.value.with(n, to) });
  return (
    <>
      <span class="name" title={title}>{title || <Formula of={symbol} />}</span>
      {categories.length
        ? (
          <select aria-label={label} value={value as string} onChange={(event) => set(event.currentTarget.value)}>
            {categories.map((category) => <option key={category} value={category}>{category}</option>)}
          </select>
        )
        : (
          <>
            <input
              type="range"
              aria-label={label}
              min={low}
              max={high}
              step={whole ? 1 : high > low ? (high - low) / 100 : 1}
              disabled={high <= low}
              value={value as number}
              onInput={({ currentTarget: { valueAsNumber: to } }) => set(whole ? to : tidy(to, [low, high]))}
            />
            <NumberInput
              id={`try-${n}`}
              label={label}
              value={value as number}
              brief={brief(value as number)}
              onCommit={set}
            />
          </>
        )}
    </>
  );
}

const Typed = ({ fields }: { fields: InputField[] }) => (
  <div class="try-fields">{fields.map((field, n) => <Entry key={n} {...{ field, n }} />)}</div>
);

function Drawn({ form }: { form: InputForm }) {
  const ink = form.ink!, { table } = parts.scene.value!.data, row = triedRow.value as number[];
  const clear = () => tryInput(form.by_strokes ? { strokes: [] } : { inputs: row.map(() => ink[0]) });
  return (
    <div class="try-drawing">
      {form.by_strokes ? <Pad /> : (
        <Pixels
          id="try-grid"
          values={row}
          ink={ink}
          label={t("try.grid")}
          onChange={(inputs) => tryInput({ inputs })}
        />
      )}
      <div class="try-buttons">
        {!form.by_strokes &&
          table?.inputs.slice(0, MOST_STARTERS).map((inputs, n) => (
            <button
              key={n}
              type="button"
              class="starter"
              onClick={() => tryInput({ inputs })}
            >
              <Pixels values={inputs} ink={ink} label={t("try.start_from", { row: n + 1 })} />
            </button>
          ))}
        <button type="button" id="try-clear" onClick={clear}>{t("try.clear")}</button>
      </div>
    </div>
  );
}

/** An answer in the data's own units is not the output y, and so does not go by its symbol. */
function Named({ answer: { name, symbol, value } }: { answer: OwnAnswer }) {
  if (typeof value === "string") return name ? <>{name}:</> : null;
  if (name || parts.scene.value!.data.scaled) return <>{name || t("try.answer")}:</>;
  return <Formula of={["row", symbol, " ="]} />;
}

function Verdict({ now: { answers, classes } }: { now: Tried }) {
  const blank = isBlank.value;
  return (
    <div class="try-verdict">
      <div id="try-answer" class={answers.length > 1 ? "several" : ""} aria-live="polite">
        {answers.map((answer, n) => (
          <p key={n}>
            <Named {...{ answer }} /> <b>{blank ? "?" : worded(answer)}</b>
          </p>
        ))}
      </div>
      {classes.length > 0 && (
        <div class={`try-classes ${classes.length > 5 ? "many" : ""}`}>
          {classes.map(({ name, output, share }) => (
            <div key={name} class={!blank && name === answers[0].value ? "won" : ""}>
              <span class="name" title={name}>{name}</span>
              <span class="bar" style={`--share:${blank ? 0 : share}`} />
              <span class="math">{blank ? "" : localise(output.toFixed(2)).replace("-", "−")}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

function remark({ fields }: InputForm) {
  const part = parts.tried.value, { data } = parts.scene.value!, row = triedRow.value as number[];
  if (part && "fault" in part) return reasonOf(new Refused(422, [part.fault]));
  if (isUntrained.value && !data.few) return t("try.untrained");
  if (fields.some(({ categories, low, high }, n) => !categories.length && (row[n] < low || row[n] > high))) {
    return t("try.outside");
  }
  return data.image ? t(tried.value?.strokes ? "try.fitted" : "try.grid") : data.scaled ? t("try.scaled") : "";
}

export function Try() {
  const form = parts.input_form.value, now = tried.value;
  if (!form) return null;
  return (
    <div class={`try-plot ${form.ink ? "pictured" : ""}`}>
      {form.ink ? <Drawn form={form} /> : <Typed fields={form.fields} />}
      {now && <Verdict now={now} />}
      {now && now.lines.length > 0 && (
        <div class="try-lines">
          <Lines of={now.lines} />
        </div>
      )}
      <p class="hint">
        {remark(form)}{" "}
        {ownInput.value && <button type="button" class="chip" onClick={putAway}>{t("try.lecturers")}</button>}
      </p>
    </div>
  );
}
