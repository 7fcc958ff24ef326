// The lesson's card: what to look at, the button that does the next thing, and then what was seen.
import { Icon, IconButton } from "../Icon.tsx";
import { ownLessons } from "../lessons.ts";
import { inLanguage, t } from "../messages.ts";
import { isOwner, lesson, lessonPlace, lessonStep, parts, resultHidden } from "../run/shown.ts";
import { dialog, projector } from "../run/view.ts";
import { goToStep, leads, offered, takeOffer } from "./steps.ts";

/** A line does not break inside “δ = 0.147”. */
const unbroken = (words: string) => words.replaceAll(" = ", "\u00a0=\u00a0").replaceAll("/∂", "/\u2060∂");

function Progress() {
  const { step: now } = lessonPlace.value!, steps = lesson.value!.steps;
  return (
    <ol class="lesson-steps" aria-label={t("lesson.step", { step: now + 1, steps: steps.length })}>
      {steps.map((_, n) => (
        <li key={n}>
          <button
            type="button"
            class={n < now ? "past" : ""}
            aria-current={n === now && "step"}
            title={t("lesson.go_to", { step: n + 1 })}
            disabled={!isOwner.value}
            onClick={() => goToStep(n, "begin")}
          >
            {n + 1}
          </button>
        </li>
      ))}
    </ol>
  );
}

/** A lesson of one's own that has no steps yet says in words how to give it some. */
function EditSteps() {
  const props = { id: "edit-steps", onClick: () => dialog.value = "steps" };
  if (!ownLessons.value?.some(({ name }) => name === lessonPlace.value!.name)) return null;
  if (lesson.value!.steps.length) return <IconButton name="pencil" label={t("lesson.edit")} {...props} />;
  return (
    <button type="button" class="small" {...props}>
      <Icon name="pencil" /> {t("lesson.write")}
    </button>
  );
}

const Tools = () => (
  <>
    <EditSteps />
    <IconButton id="hide-steps" name="close" label={t("lesson.hide")} onClick={() => goToStep(null)} />
  </>
);

/** Whose example this is. It no longer applies once the run is its owner's own. */
function Source() {
  const { about, edits } = parts.settings.value!, credit = inLanguage(lesson.value!.credit);
  if (!credit || (!leads.value && (about.altered || edits.length))) return null;
  return (
    <details class="credit">
      <summary>{t("lesson.source")}</summary>
      {credit}
    </details>
  );
}

export function LessonStrip() {
  if (!lessonPlace.value || !lesson.value) return null;
  const { status } = lessonPlace.value, offer = offered.value;
  // What was seen may be the very number that the class is being asked for.
  const seen = status === "done" && !resultHidden.value && lessonStep.value?.seen;
  const words = seen || lessonStep.value?.text || lesson.value.summary || lesson.value.title;
  return (
    <section id="lesson-strip" aria-label={t("top.lesson")} data-step={lessonPlace.value.step} data-status={status}>
      <div class="lesson-head">
        <Progress />
        {isOwner.value && !projector.value && <Tools />}
      </div>
      <p id="lesson-words" class={seen ? "seen" : ""} aria-live="polite">{unbroken(inLanguage(words))}</p>
      {offer && status === "astray" && <p class="hint">{t("lesson.astray")}</p>}
      <div class="lesson-foot">
        {offer && (
          <button
            type="button"
            id="lesson-button"
            class={lessonStep.value?.walk != null && offer.kind === "do" ? "" : "primary"}
            data-kind={offer.kind}
            onClick={takeOffer}
          >
            {offer.label}
          </button>
        )}
        {!projector.value && <Source />}
      </div>
    </section>
  );
}
