// What the lesson has to say.
import { inLanguage } from "../messages.ts";
import { lesson, parts } from "../run/shown.ts";

export function LessonStrip() {
  const { about, edits } = parts.settings.value!, summary = inLanguage(lesson.value?.summary ?? {});
  const credit = !edits.length && inLanguage(lesson.value?.credit ?? {});
  if (about.altered || !summary) return null;
  return (
    <>
      <p>{summary}</p>
      {credit && <p class="credit">{credit}</p>}
    </>
  );
}
