// How the class is doing: the steps that trip it, and each variant's answers.
import { useEffect, useState } from "preact/hooks";
import { api, deadline, reasonOf } from "../page/api.ts";
import { Formula } from "../page/Math.tsx";
import { t } from "../page/messages.ts";
import { slipWords } from "./Frame.tsx";
import { stageOf } from "./seat.ts";
import type { ClassProgress } from "../page/generated.ts";
import type { PracticeSet } from "./teaching.ts";

const POLL_MS = 2000;
const LISTED_STEPS = 5;

function useProgress({ id, key }: PracticeSet) {
  const [progress, setProgress] = useState<ClassProgress>({ students: [], steps: [] });
  const [problem, setProblem] = useState<unknown>(null);
  useEffect(() => {
    let shown = "", open = true;
    (async () => {
      while (open) {
        await api<ClassProgress>(`/api/practice/${id}/progress`, { key, signal: deadline() }).then((fresh) => {
          if (shown !== (shown = JSON.stringify(fresh))) setProgress(fresh);
          setProblem(null);
        }, setProblem);
        await new Promise((wake) => setTimeout(wake, POLL_MS));
      }
    })();
    return () => void (open = false);
  }, []);
  return { progress, problem };
}

function Trips({ set, steps }: { set: PracticeSet; steps: ClassProgress["steps"] }) {
  const [all, setAll] = useState(false);
  const tripped = steps.filter((step) => step.tripped).sort((a, b) => b.tripped - a.tripped);
  return (
    <section class="stack">
      <h2>{t("practice.teacher.trips")}</h2>
      {!tripped.length && <p class="hint">{t("practice.teacher.no_trips")}</p>}
      <ol class="trips">
        {tripped.slice(0, all ? undefined : LISTED_STEPS).map(({ name, answered, tripped, causes }) => (
          <li key={name}>
            <Formula of={set.symbols[name]} />
            <span class="bar" style={{ "--share": `${100 * tripped / answered}%` }} />
            <span>{t("practice.teacher.share", { count: tripped, total: answered })}</span>
            <span class="causes">
              {causes.map(({ slips, count }) => `${slipWords(slips) || t("practice.other_slip")} (${count})`).join(
                "; ",
              )}
            </span>
          </li>
        ))}
      </ol>
      {!all && tripped.length > LISTED_STEPS && (
        <button type="button" onClick={() => setAll(true)}>
          {t("practice.teacher.all_steps", { count: tripped.length })}
        </button>
      )}
    </section>
  );
}

function Strip(
  { names, student: { marks, mistakes, score } }: { names: string[]; student: ClassProgress["students"][0] },
) {
  const accepted = marks.replace(/[^rf]/g, "").length, total = marks.length;
  const opensStage = (n: number) => n > 0 && stageOf(names[n]) !== stageOf(names[n - 1]);
  return (
    <div class="work">
      <span class="strip" role="img" aria-label={t("practice.teacher.marks", { accepted, total, mistakes })}>
        {[...marks].map((mark, n) => <i key={n} class={`mark ${mark} ${opensStage(n) ? "opens" : ""}`} />)}
      </span>
      <span class="score">{score}%</span>
      <span class="hint">{mistakes > 0 && t("practice.teacher.mistakes", { count: mistakes })}</span>
    </div>
  );
}

function FreeSeats({ set: { id, key }, count }: { set: PracticeSet; count: number }) {
  // The next poll shows the result, or why the server cannot be reached.
  const free = () => api(`/api/practice/${id}/unused-seats`, { method: "DELETE", key }).catch(() => {});
  if (!count) return null;
  return (
    <button
      type="button"
      id="free-seats"
      class="quiet"
      onClick={() => confirm(t("guests.discard_hint")) && free()}
    >
      {t("guests.discard", { count })}
    </button>
  );
}

export function Class({ set, origin, sheets }: { set: PracticeSet; origin: string; sheets: string }) {
  const { progress: { students, steps }, problem } = useProgress(set);
  const names = Object.keys(set.symbols), done = students.filter(({ marks }) => /^r+$/.test(marks)).length;
  return (
    <div class="class">
      {problem !== null && <p class="problem" role="alert">{reasonOf(problem)}</p>}
      <Trips set={set} steps={steps} />
      <section class="stack">
        <div class="row">
          <h2>{t("practice.teacher.progress")}</h2>
          <p class="hint">{t("practice.teacher.summary", { working: students.length - done, done })}</p>
          <FreeSeats set={set} count={students.filter(({ marks }) => /^-+$/.test(marks)).length} />
        </div>
        <p class="legend hint">
          {[..."rfwo"].map((mark) => (
            <span key={mark}>
              <i class={`mark ${mark}`} /> {t(`practice.mark.${mark}`)}
            </span>
          ))}
        </p>
        <table>
          <thead>
            <tr>
              {["variant", "answers", "own"].map((head) => <th key={head}>{t(`practice.teacher.${head}`)}</th>)}
            </tr>
          </thead>
          <tbody>
            {set.links.map((link, n) => {
              const own = students.filter((student) => student.variant === n + 1);
              return (
                <tr key={link}>
                  <th scope="row">{n + 1}</th>
                  <td>
                    {own.map((student, k) => <Strip key={k} names={names} student={student} />)}
                    {!own.length && <span class="hint">{t("practice.teacher.not_started")}</span>}
                  </td>
                  <td>
                    <a href={origin + link} target="_blank">{t("practice.teacher.link")}</a>{" "}
                    <a href={`${sheets}&variant=${n + 1}`} target="_blank">{t("practice.teacher.sheet")}</a>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </section>
    </div>
  );
}
