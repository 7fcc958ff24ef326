// The lines at which threshold neurons begin to fire, over the output map. Each glides to where an update puts it.
import { useRef } from "preact/hooks";
import { beat, parts } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import type { Border } from "../generated.ts";

/** The arrow points to the side that fires. */
function Line({ border: { angle, distance }, look }: { border: Border; look: string }) {
  // It turns the short way round.
  const turned = useRef(angle);
  turned.current = angle + 360 * Math.round((turned.current - angle) / 360);
  return (
    <g class={look} style={`transform:translate(50px,50px) rotate(${turned.current}deg) translate(${distance}px,0)`}>
      {look === "border alone" && [0, -400].map((x) => <rect key={x} x={x} y={-250} width={400} height={500} />)}
      <path d="M0 -250V250" />
      {look !== "border was" && <path d="M0 0H8m-2.5 -2l2.5 2l-2.5 2" />}
    </g>
  );
}

/** Whether one line is the whole network's answer, so that its two sides stand for the map. */
export const isHalved = () =>
  parts.scene.value!.columns.length === 1 && parts.borders.value?.old.length === 1 &&
  parts.borders.value.old[0] !== null;

export function Borders() {
  const found = parts.borders.value, isPast = !watching.value && beat.value?.phase === "check";
  if (!found) return null;
  const look = isHalved() ? "border alone" : "border";
  return (
    <svg id="borders" viewBox="0 0 100 100" aria-hidden="true">
      {isPast && found.old.map((border, n) => border && <Line key={`was ${n}`} border={border} look="border was" />)}
      {(isPast ? found.new : found.old).map((border, n) => border && <Line key={n} {...{ border, look }} />)}
    </svg>
  );
}
