// Writing the steps of one's own lesson. What a step does is recorded from the screen, and only its words are typed.
import { api } from "../api.ts";
import { closeDialog, Dialog } from "../dialogs/Dialog.tsx";
import { IconButton } from "../Icon.tsx";
import { lessonName, lessonPath } from "../lessons.ts";
import { remembered } from "../memory.ts";
import { inLanguage, language, t, type Text } from "../messages.ts";
import { large } from "../plots/index.ts";
import { once } from "../presses.ts";
import { complain, say } from "../run/feedback.ts";
import { runId, runKey } from "../run/session.ts";
import { lesson } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { goToStep } from "./steps.ts";
import type { Lesson, LessonStep, StepAction } from "../generated.ts";

const LENGTHS = { text: 400, button: 40, seen: 400 };

/** By lesson. What is typed outlasts a reload, and the dialog, which is closed to move the run on. */
const drafts = remembered<Record<string, LessonStep[] | undefined>>("steps", {}, "tab");
const draft = () => drafts.value[lessonName.value!] ?? lesson.value?.steps ?? [];
const setDraft = (steps: LessonStep[]) => drafts.value = { ...drafts.value, [lessonName.value!]: steps };
export const dropDraft = (name: string) => drafts.value = { ...drafts.value, [name]: undefined };

/** A text in one language is replaced, whichever that is. Of several translations, the reader's is. */
function retyped(old: Text | null | undefined, typed: string) {
  const kept = Object.keys(old ?? {}).length > 1 ? old : {};
  return { ...kept, [language.value]: typed } as Record<string, string>;
}

async function add() {
  const action = await api<StepAction>(`/api/runs/${runId()}/lesson-step`, { key: runKey() });
  const watch = watching.value ? large.value : null;
  setDraft([...draft(), { ...action, watch, text: { [language.value]: "" } }]);
  requestAnimationFrame(() => document.querySelector<HTMLElement>("#steps-dialog li:last-child textarea")?.focus());
}

/** The steps, each naming the set-up and the route that it took from an earlier one, so that any can move or go. */
function standingAlone(): LessonStep[] {
  let change: LessonStep["change"] = { network: {}, training: {}, keep_weights: true };
  let { route } = lesson.value!.notation;
  return draft().map((step) => {
    change = step.change ?? change;
    route = step.route ?? route;
    return { ...step, change, route };
  });
}

const remove = (n: number) => setDraft(standingAlone().toSpliced(n, 1));

function moveUp(n: number) {
  const steps = standingAlone();
  setDraft(steps.with(n - 1, steps[n]).with(n, steps[n - 1]));
}

async function save() {
  const name = lessonName.value!, json = draft();
  lesson.value = { ...await api<Lesson>(`${lessonPath(name)}/steps`, { method: "PUT", json }), name };
  dropDraft(name);
  closeDialog();
  await goToStep(Math.max(0, json.length - 1));
  say("lesson.steps.saved");
}

function described({ change, walk, train }: LessonStep) {
  const isChanged = change && Object.keys({ ...change.network, ...change.training }).length > 0;
  return [
    isChanged && t("lesson.steps.changes"),
    typeof walk === "number" && t("lesson.steps.walks", { line: walk + 1 }),
    train?.updates && t("lesson.steps.trains", { updates: train.updates }),
  ].filter(Boolean).join(" ");
}

function Row({ step, n }: { step: LessonStep; n: number }) {
  function field(key: "text" | "button" | "seen") {
    const Input = key === "button" ? "input" : "textarea";
    function retype({ currentTarget }: Event) {
      const typed = (currentTarget as HTMLInputElement).value;
      setDraft(draft().with(n, { ...step, [key]: typed || key === "text" ? retyped(step[key], typed) : null }));
    }
    return (
      <label>
        <span>{t(`lesson.steps.${key}`)}</span>
        <Input
          name={key}
          required={key === "text"}
          maxLength={LENGTHS[key]}
          value={inLanguage(step[key])}
          onInput={retype}
        />
      </label>
    );
  }
  const place = { step: n + 1, steps: draft().length };
  return (
    <li class="stack">
      <div class="row">
        <b>{t("lesson.step", place)}</b>
        <span class="hint">{described(step)}</span>
        {n > 0 && (
          <IconButton
            name="up"
            class="quiet up"
            label={t("lesson.steps.up", place)}
            onClick={() => moveUp(n)}
          />
        )}
        <IconButton name="bin" label={t("lesson.steps.remove", place)} onClick={() => remove(n)} />
      </div>
      {field("text")}
      {field("button")}
      {field("seen")}
    </li>
  );
}

export const StepEditor = () => (
  <Dialog name="steps">
    <form class="stack" onSubmit={(event) => (event.preventDefault(), once("save steps", save).catch(complain))}>
      <p class="hint">{t("lesson.steps.how")}</p>
      <ol>{draft().map((step, n) => <Row key={n} step={step} n={n} />)}</ol>
      <div class="row">
        <button type="button" id="add-step" onClick={() => add().catch(complain)}>{t("lesson.steps.add")}</button>
        <button type="submit" id="save-steps" class="primary">{t("lesson.steps.save")}</button>
      </div>
    </form>
  </Dialog>
);
