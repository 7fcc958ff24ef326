// The point that was tried by a click on a map or a curve, with the network's answer beside it.
import { inUnitsOf } from "../format.ts";
import type { Point } from "../generated.ts";
import { t } from "../messages.ts";
import { Dot, type Project } from "../plots/Plot.tsx";
import { putAway, tried, triedOutput, worded } from "./probes.ts";

export const triedPoint = () => tried.value?.chosen ? tried.value.row as Point : null;

function triedText() {
  const point = triedPoint()!.map((value) => inUnitsOf([value], value)).join("; ");
  return `${triedPoint()!.length > 1 ? `(${point})` : point} → ${tried.value!.answers.map(worded).join("; ")}`;
}

/** On the curve of a network with one input. */
export function TriedDot({ project, middle }: { project: Project; middle: number }) {
  const x = triedPoint()?.[0], y = tried.value?.answers[0].value;
  if (x === undefined) return null;
  const at = project([x, typeof y === "number" ? y : triedOutput()]), side = x > middle ? -1 : 1;
  return (
    <>
      <Dot at={at} r={6} />
      <text class="tried-text" x={at[0] + 10 * side} y={at[1] - 10} text-anchor={side > 0 ? "start" : "end"}>
        {triedText()}
      </text>
    </>
  );
}

/** On a map, at hundredths of its side. A press puts it away. */
export function TriedPin({ at: [left, top] }: { at: number[] }) {
  if (Math.min(left, top) < 0 || Math.max(left, top) > 100) return null;
  const sides = `${left > 55 ? "leftward" : ""} ${top < 20 ? "downward" : ""}`;
  return (
    <span class={`tried-pin ${sides}`} style={`left:${left}%;top:${top}%`}>
      <button
        type="button"
        class="math"
        title={t("try.put_away")}
        onClick={(event) => (event.stopPropagation(), putAway())}
      >
        {triedText()}
      </button>
    </span>
  );
}
