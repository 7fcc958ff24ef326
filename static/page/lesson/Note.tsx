// A lesson's remark on how the present line compares with its source. A reader who has no such book can hide them all.
import { computed } from "@preact/signals";
import { IconButton } from "../Icon.tsx";
import { inLanguage, t } from "../messages.ts";
import { beat, lesson, parts, resultHidden, updates } from "../run/shown.ts";
import { showsNotes } from "../run/view.ts";

export const sourceNote = computed(() => {
  const settings = parts.settings.value;
  const asPrinted = settings && !settings.about.altered && !settings.edits.length && !updates.value;
  if (!asPrinted || resultHidden.value || !showsNotes.value) return;
  return lesson.value?.notes.find((each) => each.beat === beat.value?.index);
});

export function SourceNote() {
  const note = sourceNote.value;
  if (!note) return null;
  return (
    <p class="note source-note" title={inLanguage(lesson.value!.credit)}>
      {inLanguage(note.text)}
      <IconButton id="hide-notes" name="close" label={t("top.hide_notes")} onClick={() => showsNotes.value = false} />
    </p>
  );
}
