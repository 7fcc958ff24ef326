// The phases of the update, of which the board is in one. A click goes to a phase's first beat.
import { useRef, useState } from "preact/hooks";
import { t } from "../messages.ts";
import { seek } from "../run/moves.ts";
import { beat, explanation, updates } from "../run/shown.ts";
import { useSize } from "../useSize.ts";

const LETTER = 7.6, PADDING = 20;

export function Phases() {
  const now = beat.value, last = useRef(explanation.value.phases);
  // Until the next update's beats have come, the row keeps its last shape.
  if (explanation.value.phases.length) last.current = explanation.value.phases;
  // Where the names do not all fit, only the current phase has its own.
  const [width, setWidth] = useState(Infinity), row = useSize<HTMLOListElement>(setWidth);
  const needed = last.current.reduce((sum, [phase]) => sum + LETTER * t(`phase.${phase}`).length + PADDING, 0);
  return (
    <ol id="phases" ref={row} data-room={width} class={needed > width ? "compact" : ""} aria-label={t("run.phases")}>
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
