// The phases of the update, of which the board is in one. A click goes to a phase's first beat.
import { useRef } from "preact/hooks";
import { t } from "../messages.ts";
import { seek } from "../run/moves.ts";
import { beat, explanation, updates } from "../run/shown.ts";

export function Phases() {
  const now = beat.value, last = useRef(explanation.value.phases);
  // Until the next update's beats have come, the row keeps its last shape.
  if (explanation.value.phases.length) last.current = explanation.value.phases;
  return (
    <ol id="phases" aria-label={t("run.phases")}>
      {last.current.map(([phase, first, each]) => (
        <li key={phase} class={now?.phase === phase ? "current" : ""}>
          <button
            type="button"
            class="quiet"
            data-phase={phase}
            aria-label={t(`phase.${phase}`)}
            aria-current={now?.phase === phase ? "step" : undefined}
            onClick={() =>
              seek({ updates: updates.value, beat: first + each * (now?.phase === "check" ? 0 : now?.slot ?? 0) })}
          >
            <span>{t(`phase.${phase}`)}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}
