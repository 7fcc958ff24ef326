// The current beat's formula with its numbers, its sentence, and the lesson's note on it.
import { useLayoutEffect, useRef } from "preact/hooks";
import { SourceNote, sourceNote } from "../lesson/Note.tsx";
import { Lines } from "../Lines.tsx";
import { language, t } from "../messages.ts";
import { beat, question, resultHidden } from "../run/shown.ts";
import { diagramRoom, projector } from "../run/view.ts";
import { rem } from "../useSize.ts";

const SMALLEST_TYPE = 14;

export function Arithmetic() {
  const now = beat.value, slate = useRef<HTMLDivElement>(null), note = sourceNote.value;

  // The type is as large as fits; a very long sum scrolls, from its first line.
  useLayoutEffect(() => {
    const element = slate.current!;
    let size = diagramRoom.value.size[0] < 560 ? 20 : projector.value ? 30 : 26;
    for (;;) {
      element.style.fontSize = rem(size);
      const excess = (element.scrollHeight - 1) / element.clientHeight;
      if (excess <= 1 || size <= SMALLEST_TYPE) break;
      size = Math.max(SMALLEST_TYPE, Math.min(size - 1, Math.round(size / Math.sqrt(excess))));
    }
    element.scrollTop = 0;
  }, [now, note, language.value, projector.value, diagramRoom.value, question.value]);

  return (
    <div id="arithmetic" ref={slate} tabIndex={0} role="group" aria-label={t("board.label")}>
      {now && (
        <div class="lines">
          <Lines of={resultHidden.value ? question.value!.formulas : now.lines} />
        </div>
      )}
      {resultHidden.value && (
        <div class="lines givens">
          <Lines of={question.value!.givens} />
        </div>
      )}
      {now && !resultHidden.value && <p class="sentence">{t(now.sentence, now.values)}</p>}
      <SourceNote />
    </div>
  );
}
