// The teacher's own lessons: saving the set-up as one, renaming and deleting them, and the files that cannot be read.
import { useEffect, useState } from "preact/hooks";
import { api, reasonOf, Refused } from "../api.ts";
import { Check, NameInput } from "../fields.tsx";
import { IconButton } from "../Icon.tsx";
import { dropDraft } from "../lesson/StepEditor.tsx";
import { lessonPath, loadLessons, ownLessons } from "../lessons.ts";
import { inLanguage, language, t } from "../messages.ts";
import { once } from "../presses.ts";
import { complain, say } from "../run/feedback.ts";
import { goal } from "../run/goal.ts";
import { runId, runKey, startLesson } from "../run/session.ts";
import { digits, parts, updates } from "../run/shown.ts";
import { closeDialog, Dialog } from "./Dialog.tsx";
import type { OwnLesson } from "../generated.ts";

const TITLE_LENGTH = 80;

export function SaveLesson() {
  const [title, setTitle] = useState(parts.settings.value!.about.name.slice(0, TITLE_LENGTH));
  const [current, setCurrent] = useState(false);
  async function save() {
    const json = { title, digits: digits.value, weights: current ? "current" : "start", stop: goal.value };
    await api(`/api/runs/${runId()}/lesson`, { json, key: runKey() });
    await loadLessons();
    closeDialog();
    say("export.lesson_saved");
  }
  return (
    <form
      class="stack tight"
      onSubmit={(event) => (event.preventDefault(), once(`save lesson ${title}`, save).catch(complain))}
    >
      <h3>{t("export.as_lesson")}</h3>
      {updates.value > 0 && parts.scene.value!.learning !== "none" && (
        <Check label={t("own.current", { updates: updates.value })} on={current} onToggle={setCurrent} />
      )}
      <div class="row">
        <input
          id="lesson-title"
          required
          pattern=".*\S.*"
          maxLength={TITLE_LENGTH}
          aria-label={t("export.lesson_title")}
          placeholder={t("export.lesson_title")}
          value={title}
          onInput={(event) => setTitle(event.currentTarget.value)}
        />
        <button type="submit" id="save-lesson">{t("export.lesson")}</button>
      </div>
    </form>
  );
}

function Row({ name, title, problem }: OwnLesson) {
  const label = problem ? `${name}.json` : inLanguage(title);
  const change = (method: string, json?: object) =>
    api(lessonPath(name), { method, json }).catch(complain).then(() => loadLessons());
  function remove() {
    if (!confirm(t("own.confirm", { name: label }))) return;
    dropDraft(name);
    change("DELETE");
  }
  const rename = (typed: string) => typed.trim() && change("PATCH", { title: typed, language: language.value });
  return (
    <li data-lesson={name}>
      {problem
        ? (
          <div>
            <b>{label}</b>
            <p class="hint problem">
              {reasonOf(new Refused(422, [problem]), problem.field)}
            </p>
          </div>
        )
        : (
          <NameInput
            label={t("export.lesson_title")}
            placeholder={label}
            value={label}
            maxLength={TITLE_LENGTH}
            onCommit={rename}
          />
        )}
      {!problem && <button type="button" onClick={() => (closeDialog(), startLesson(name))}>{t("runs.open")}</button>}
      <IconButton name="bin" class="quiet delete" label={t("own.delete", { name: label })} onClick={remove} />
    </li>
  );
}

export function OwnLessons() {
  useEffect(() => void loadLessons(), []);
  const own = ownLessons.value ?? [];
  return (
    <Dialog name="lessons">
      <p class="hint">{t(own.length ? "own.how" : "own.none")}</p>
      <ul class="listed">{own.map((lesson) => <Row key={lesson.name} {...lesson} />)}</ul>
    </Dialog>
  );
}
