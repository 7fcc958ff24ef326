// Writing the steps of one's own lesson. What a step does is recorded from the screen, and only its words are typed.
import { signal } from "@preact/signals";
import { api } from "../api.ts";
import { closeDialog, Dialog } from "../dialogs/Dialog.tsx";
import { IconButton } from "../Icon.tsx";
import { inLanguage, language, t, type Text } from "../messages.ts";
import { large } from "../plots/index.ts";
import { once } from "../presses.ts";
import { complain, say } from "../run/feedback.ts";
import { runId, runKey } from "../run/session.ts";
import { lesson, parts } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { goToStep } from "./steps.ts";
import type { Lesson, LessonStep, StepAction } from "../generated.ts";

const TEXT_LENGTH = 400;
const BUTTON_LENGTH = 40;

/** By lesson. What is typed outlasts the dialog, which is closed to bring the run to the next step's end. */
const drafts = signal<Record<string, LessonStep[]>>({});
const lessonName = () => parts.settings.value!.about.lesson!;
const draft = () => drafts.value[lessonName()] ?? lesson.value?.steps ?? [];
const setDraft = (steps: LessonStep[]) => drafts.value = { ...drafts.value, [lessonName()]: steps };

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

/** The step after it keeps the set-up and the route that it took from this one. */
function remove(n: number) {
  const steps = [...draft()], [{ change, route }] = steps.splice(n, 1), after = steps[n];
  if (after) steps[n] = { ...after, change: after.change ?? change, route: after.route ?? route };
  setDraft(steps);
}

async function save() {
  const name = lessonName(), json = draft();
  const saved = await api<Lesson>(`/api/lessons/${encodeURIComponent(name)}/steps`, { method: "PUT", json });
  lesson.value = { ...saved, name };
  delete drafts.value[name];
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
  const field = (key: "text" | "button" | "seen") => ({
    name: key,
    placeholder: t(`lesson.steps.${key}`),
    "aria-label": t(`lesson.steps.${key}`),
    value: inLanguage(step[key] ?? undefined),
    onInput(event: Event) {
      const typed = (event.currentTarget as HTMLInputElement).value;
      const text = typed || key === "text" ? retyped(step[key], typed) : null;
      setDraft(draft().map((each, m) => m === n ? { ...each, [key]: text } : each));
    },
  });
  return (
    <li class="stack">
      <div class="row">
        <b>{t("lesson.step", { step: n + 1, steps: draft().length })}</b>
        <span class="hint">{described(step)}</span>
        <IconButton name="bin" label={t("lesson.steps.remove", { step: n + 1 })} onClick={() => remove(n)} />
      </div>
      <textarea required rows={2} maxLength={TEXT_LENGTH} {...field("text")} />
      <input maxLength={BUTTON_LENGTH} {...field("button")} />
      <textarea rows={2} maxLength={TEXT_LENGTH} {...field("seen")} />
    </li>
  );
}

export const StepEditor = () => (
  <Dialog name="steps">
    <form class="stack" onSubmit={(event) => (event.preventDefault(), once("save steps", save).catch(complain))}>
      <p class="hint">{t("lesson.steps.how")}</p>
      <ol>{draft().map((step, n) => <Row key={n} step={step} n={n} />)}</ol>
      <div class="row">
        <button type="button" id="add-step" onClick={() => add().catch(complain)}>
          {t("lesson.steps.add")}
        </button>
        <button type="submit" id="save-steps" class="primary">{t("lesson.steps.save")}</button>
      </div>
    </form>
  </Dialog>
);
