// The current beat's formula with its numbers, its sentence, and the lesson's note on it.
import { SourceNote, sourceNote } from "../lesson/Note.tsx";
import { Lines } from "../Lines.tsx";
import { t } from "../messages.ts";
import { beat, question, resultHidden } from "../run/shown.ts";
import { WhyButton } from "../why/Derivation.tsx";
import { Equations } from "./Equations.tsx";
import { useFittedType } from "./fitting.ts";

export function Arithmetic() {
  const now = beat.value, matrices = !resultHidden.value && now?.matrices;
  const slate = useFittedType<HTMLDivElement>([now, sourceNote.value, question.value], matrices ? 16 : 20);

  return (
    <div id="arithmetic" ref={slate} tabIndex={0} role="group" aria-label={t("board.label")}>
      {matrices ? <Equations of={matrices.equations} /> : now && (
        <div class="lines">
          <Lines of={resultHidden.value ? question.value!.formulas : now.lines} />
        </div>
      )}
      {resultHidden.value && (
        <div class="lines givens">
          <Lines of={question.value!.givens} />
        </div>
      )}
      {now && !resultHidden.value && (
        <div class="said">
          <p class="sentence">{t((matrices || now).sentence, now.values)}</p>
          <WhyButton />
        </div>
      )}
      <SourceNote />
    </div>
  );
}
