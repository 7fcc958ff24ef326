// The lessons as a course, and the button in the top bar that names the present one and opens them.
import { useEffect } from "preact/hooks";
import { closeDialog, Dialog } from "../dialogs/Dialog.tsx";
import { Icon } from "../Icon.tsx";
import { lessonName, lessons, lessonTitle, loadLessons, ownLessons } from "../lessons.ts";
import { inLanguage, t } from "../messages.ts";
import { startLesson } from "../run/session.ts";
import { connected, parts } from "../run/shown.ts";
import { dialog } from "../run/view.ts";
import { leads } from "./steps.ts";
import { Thumbnail } from "./Thumbnail.tsx";
import type { LessonEntry } from "../generated.ts";

function titleOnScreen() {
  if (!parts.settings.value) return t("top.gallery");
  const { about, edits } = parts.settings.value, title = lessonTitle(about.lesson);
  if (about.name) return about.name;
  if (title && (leads.value || (!about.altered && !edits.length))) return title;
  return title && !about.altered ? t("own.changed", { title }) : t("top.own");
}

export const LessonPicker = () => (
  <button
    type="button"
    id="lesson"
    data-lesson={lessonName.value}
    title={t("top.gallery")}
    aria-haspopup="dialog"
    onClick={() => dialog.value = "gallery"}
  >
    <span>{titleOnScreen()}</span>
    <Icon name="next" />
  </button>
);

function Card({ name, group, title, summary }: LessonEntry) {
  return (
    <li>
      <button
        type="button"
        data-lesson={name}
        aria-current={name === lessonName.value}
        onClick={() => (closeDialog(), startLesson(name))}
      >
        <Thumbnail name={name} mayChange={group === "own"} />
        <span class="words">
          <b>{inLanguage(title)}</b>
          <span class="hint">{inLanguage(summary)}</span>
        </span>
      </button>
    </li>
  );
}

/** To a student, in a class or on a published site, the teacher's own lessons are not "mine". */
const headingOf = ({ name, group }: LessonEntry) =>
  group === "own" && !ownLessons.value?.some((own) => own.name === name) ? "teacher" : group;

export function Gallery() {
  useEffect(() => {
    if (connected.value) loadLessons(() => {}); // the list on hand will do
    document.querySelector<HTMLElement>("#gallery-dialog [aria-current=true]")?.focus();
  }, []);
  // One's own come last, so that every other lesson has the same number for everyone.
  const groups = [...new Set(lessons.value.map(headingOf))].sort((a, b) => Number(a === "own") - Number(b === "own"));
  const damaged = ownLessons.value?.filter(({ problem }) => problem).length ?? 0;
  return (
    <Dialog name="gallery">
      {damaged > 0 && (
        <button
          type="button"
          id="damaged-lessons"
          class="problem"
          onClick={() => dialog.value = "lessons"}
        >
          {t("own.damaged", { count: damaged })}
        </button>
      )}
      {groups.map((group) => (
        <section key={group}>
          <h3>{t(`group.${group}`)}</h3>
          <ol>
            {lessons.value.filter((each) => headingOf(each) === group).map((each) => (
              <Card
                key={each.name}
                {...each}
              />
            ))}
          </ol>
        </section>
      ))}
    </Dialog>
  );
}
