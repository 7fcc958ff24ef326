// What tells a figure's cut links and frozen weights from the rest.
import type { Point } from "../generated.ts";
import { spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { lit } from "../run/view.ts";
import { classes, isSmall, useDrawing } from "./contents.ts";

/** A faint trace stays where each link was, so that it can be restored. */
export function CutLinks() {
  const { figure, shown } = useDrawing();
  if (!shown.rewirable) return null;
  return (
    <g>
      {figure.cut.map(({ parameter, start, end }, n) => {
        const place = `p${parameter}`, name = `${spoken(shown.symbol(parameter))}: ${t("wiring.absent")}`;
        const middle: Point = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
        return (
          <g
            key={n}
            class={classes("link cut", shown.selected === place && "selected", lit.value === place && "lit")}
            {...shown.actions(place, middle, name)}
          >
            <path class="reach" d={`M${start}L${end}`} />
            <path class="trace" d={`M${start}L${end}`} />
          </g>
        );
      })}
    </g>
  );
}

export function Padlocks() {
  const { figure } = useDrawing();
  const links = figure.edges.filter((edge) => !isSmall(figure, figure.nodes[edge.target].column));
  const spots = [...links, ...figure.nodes].map(({ lock }) => lock);
  return (
    <g>
      {spots.map((at, n) =>
        at && (
          <g
            key={n}
            class="padlock"
            transform={`translate(${Math.min(at[0], figure.width - 8)} ${at[1]}) scale(${figure.font / 16})`}
          >
            <circle cy={-1} r={9} />
            <path d="M-3 0v-4a3 3 0 0 1 6 0v4" />
            <rect x={-4.8} y={-2.3} width={9.6} height={7.6} rx={1.5} />
          </g>
        )
      )}
    </g>
  );
}
