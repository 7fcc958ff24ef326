// A student's page: the stages, the diagram, and the desk where the active value is checked.
import { useRef, useState } from "preact/hooks";
import { reasonOf } from "../page/api.ts";
import { inFull } from "../page/format.ts";
import { Formula } from "../page/Math.tsx";
import { inLanguage, language, localise, t } from "../page/messages.ts";
import { Diagram } from "./Diagram.tsx";
import { Top } from "./Frame.tsx";
import { Keypad } from "./Keypad.tsx";
import type { Task } from "../page/generated.ts";
import { accepted, type Seat, SIGNS, stageOf, STAGES, subjectOf } from "./seat.ts";

function Stages({ seat }: { seat: Seat }) {
  return (
    <nav class="stages" aria-label={t("practice.student.stages")}>
      {STAGES.filter((stage) => seat.names.some((name) => stageOf(name) === stage)).map((stage) => {
        const names = seat.names.filter((name) => stageOf(name) === stage);
        const done = names.filter((name) => accepted(seat.answers.value[name])).length;
        return (
          <button
            key={stage}
            type="button"
            aria-current={stageOf(seat.active.value) === stage ? "step" : undefined}
            onClick={() => seat.selectAmong(names)}
          >
            {t(`practice.stage.${stage}`)} <small>{done}/{names.length}</small>
          </button>
        );
      })}
    </nav>
  );
}

function Terms({ task }: { task: Task }) {
  return (
    <>
      <h2>{t("practice.student.terms")}</h2>
      <p>{t(`practice.task.${task.asks}`)}</p>
      <p>{task.tolerance[language.value]}</p>
      <dl>
        {task.terms[language.value].map(([name, parts]) => [
          <dt key={name}>{name}</dt>,
          <dd key={`${name}:`}>
            {parts.map((part, n) => typeof part === "string" ? part : <Formula key={n} of={part.markup} />)}
          </dd>,
        ])}
      </dl>
    </>
  );
}

function Given({ seat: { task } }: { seat: Seat }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const targets = Object.entries(task.givens).filter(([name]) => name.startsWith("target"));
  return (
    <div class="given">
      <p>
        {task.asks === "step" && <Formula of={["row", ["i", "η"], ` = ${inFull(task.rate)}`]} />}
        {targets.map(([name, [symbol, value]]) => <Formula key={name} of={["row", symbol, ` = ${inFull(value)}`]} />)}
        <span class="hint">
          {t("practice.short_tolerance", { unit: localise((10 ** -task.digits).toFixed(task.digits)) })}
        </span>
      </p>
      <button type="button" onClick={() => dialog.current!.showModal()}>{t("practice.student.terms")}</button>
      <dialog ref={dialog} class="terms" aria-label={t("practice.student.terms")}>
        <Terms task={task} />
        <form method="dialog">
          <button type="submit" class="primary">{t("practice.teacher.close")}</button>
        </form>
      </dialog>
    </div>
  );
}

function Verdict({ seat }: { seat: Seat }) {
  const name = seat.told.value, answer = seat.answer(name);
  if (seat.problem.value) return <p class="wrong">{reasonOf(seat.problem.value)}</p>;
  if (seat.names.every((each) => seat.answer(each)?.verdict === "right")) {
    return <p class="right">{SIGNS.right} {t("practice.student.done", { count: seat.names.length })}</p>;
  }
  if (!answer) return <p>{t(`practice.student.prompt.${stageOf(name)}`)}</p>;
  return (
    <p class={answer.verdict}>
      <Formula of={["row", seat.blank(name).symbol, ` = ${seat.text(name)}`]} /> {seat.verdictWords(name, answer)}
    </p>
  );
}

function Desk({ seat }: { seat: Seat }) {
  const [hinted, setHinted] = useState(false);
  const name = seat.active.value, { symbol, hint } = seat.blank(name);
  const old = stageOf(name) === "new" && seat.task.givens[`weight:${subjectOf(name)}`];
  return (
    <section class="desk" aria-label={t("practice.student.answer")}>
      <div class="asked" data-repeats>
        <button type="button" aria-label={t("practice.student.previous")} onClick={() => seat.move(-1)}>‹</button>
        <p>
          {old && <Formula of={["row", old[0], ` = ${inFull(old[1])}`]} />}
          <Formula of={["row", symbol, ` = ${seat.text(name) || "?"}`]} />
        </p>
        <button type="button" aria-label={t("practice.student.next")} onClick={() => seat.move(1)}>›</button>
      </div>
      <div id="verdict" role="status">
        <Verdict seat={seat} />
      </div>
      <div class="actions">
        <button type="button" class="primary" onClick={() => seat.check()}>{t("practice.student.check")}</button>
        <button type="button" aria-expanded={hinted} onClick={() => setHinted(!hinted)}>
          {t("practice.student.formula")}
        </button>
      </div>
      {hinted && <div class="formulas">{hint.map((line, n) => <Formula key={n} of={line} />)}</div>}
      <Keypad seat={seat} />
    </section>
  );
}

export function Student({ seat }: { seat: Seat }) {
  return (
    <div class="student">
      <Top heading={t("practice.variant", { number: seat.task.variant })} title={inLanguage(seat.task.title)} />
      <main>
        <Stages seat={seat} />
        <Given seat={seat} />
        <Diagram seat={seat} />
        <div class="side">
          <Desk seat={seat} />
          <section class="terms">
            <Terms task={seat.task} />
          </section>
        </div>
      </main>
    </div>
  );
}
