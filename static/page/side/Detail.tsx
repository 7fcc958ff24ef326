// What a click on a link or a neuron opens.
import { useState } from "preact/hooks";
import { NumberInput } from "../fields.tsx";
import { show } from "../format.ts";
import { IconButton } from "../Icon.tsx";
import { Line, Lines } from "../Lines.tsx";
import { Formula, spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { setParameter } from "../run/edits.ts";
import { select } from "../run/moves.ts";
import { digits, parts } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import type { Curve, Detail, Printed, Routes } from "../generated.ts";
import { LinkState } from "./LinkState.tsx";
import { Dot, Plot } from "../plots/Plot.tsx";
import { WAY_NAMES } from "../why/Derivation.tsx";
import { derive, waysOf } from "../why/moves.ts";
import { derivation, nudge } from "../why/unfolding.ts";

function Graph({ curve, label }: { curve: Curve; label: string }) {
  const { x, y, point, slope, moved } = curve, reach = (x.at(-1)! - x[0]) / 3, nudged = nudge.value?.point;
  const tangent = [-reach, reach].map((run): [number, number] => [point[0] + run, point[1] + slope * run]);
  return (
    <figure>
      <Plot
        label={label}
        series={[{ points: x.map((at, n) => [at, y[n]]), look: "line-0" }]}
        marks={(project) => (
          <>
            {Number.isFinite(slope + point[1]) && <polyline class="tangent" points={tangent.map(project).join(" ")} />}
            {moved && <Dot at={project(moved)} look="moved" r={7} />}
            {nudged && <polyline class="chord" points={[point, nudged].map(project).join(" ")} />}
            {nudged && <Dot at={project(nudged)} look="nudged" />}
            <Dot at={project(point)} />
          </>
        )}
      />
      <figcaption class="hint">
        <Formula of={["row", curve.y_symbol, " (", curve.x_symbol, ")"]} />: {label}
      </figcaption>
    </figure>
  );
}

/** Both routes, a row for each tick. Pointing at a number shows its arithmetic underneath. */
function TwoRoutes({ routes }: { routes: Routes }) {
  const [[tick, column], point] = useState([routes.forward.length - 1, 0]), width = routes.forward[0].length;
  const rows = routes.forward.map((lines, k) => [...lines, routes.backward[k]]);
  const cell = (line: Printed, k: number, n: number) => {
    const choose = () => {
      point([k, n]);
      lit.value = line.symbol[0] === "at" ? line.symbol[1] as string : null;
    };
    return (
      <td key={n} class={n === width ? "first" : ""}>
        <button
          type="button"
          class={k === tick && n === column ? "quiet chosen" : "quiet"}
          aria-label={`${spoken(line.symbol)} = ${spoken(line.result)}`}
          onPointerEnter={choose}
          onFocus={choose}
          onPointerLeave={() => lit.value = null}
        >
          <Formula of={line.result} />
        </button>
      </td>
    );
  };
  const { letters } = parts.scene.value!, { symbol } = parts.detail.value!;
  const worked = rows[tick]?.[column];
  return (
    <div id="routes">
      <div class="scroller">
        <table>
          <thead>
            <tr>
              <td />
              <th colSpan={width} scope="colgroup">{t("detail.forward", { formula: routes.formulas[0] })}</th>
              <th scope="col" class="first">{t("detail.backward", { formula: routes.formulas[1] })}</th>
            </tr>
            <tr class="math">
              <th scope="col">
                <i>k</i>
              </th>
              {routes.forward[0].map((_, m) => (
                <th key={m} scope="col">
                  <Formula of={["row", "∂", ["i", letters.sum], ["sub", `${m + 1}`], "/∂", symbol]} />
                </th>
              ))}
              <th scope="col" class="first">
                <i>g</i>(<i>k</i>)
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map((lines, k) => (
              <tr key={k}>
                <th scope="row" class="math">{k + 1}</th>
                {lines.map((line, n) => cell(line, k, n))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <td />
              <td colSpan={width} id="forward-total">
                <Formula of={["row", routes.forward_total.symbol, " = ", routes.forward_total.result]} />
              </td>
              <td class="first" id="backward-total">
                <Formula of={["row", routes.backward_total.symbol, " = ", routes.backward_total.result]} />
              </td>
            </tr>
          </tfoot>
        </table>
      </div>
      <div class="worked-cell">{worked && <Line line={worked} />}</div>
      <Lines of={[routes.forward_total, routes.backward_total]} />
    </div>
  );
}

/** The short form of the arithmetic, and the ways to the long one on the board. */
function Working({ detail }: { detail: Detail }) {
  const { place, sample, routes, lines, curve } = detail;
  const about = routes ? "routes" : place[0] === "y" ? "neuron" : curve ? "gradient" : "step";
  return (
    <>
      <LinkState detail={detail} />
      <div class="row ways">
        {curve && waysOf(place).map((way) => (
          <button
            key={way}
            type="button"
            class="small"
            data-way={way}
            onClick={() => derive({ place, way })}
          >
            {t(WAY_NAMES[way])}
          </button>
        ))}
      </div>
      {(routes || lines.length > 0) && <h3>{t(`detail.${about}`, { sample: sample + 1 })}</h3>}
      {routes && <TwoRoutes key={place} routes={routes} />}
      <Lines of={lines} />
    </>
  );
}

export function DetailPanel({ detail }: { detail: Detail }) {
  const { place, value, curve } = detail, isLink = place[0] === "p", isCut = detail.state === "absent";
  return (
    <section id="detail" data-selected={detail.place}>
      <div class="titled">
        <h2>
          <Formula of={detail.symbol} />
          {isLink && " = "}
          {isLink && (
            <NumberInput
              key={detail.place}
              id="detail-value"
              label={t("diagram.type")}
              value={isCut ? null : value}
              brief={isCut ? "—" : show(value, digits.value)}
              onCommit={(typed) => setParameter(Number(detail.place.slice(1)), typed)}
            />
          )}
        </h2>
        <IconButton name="close" label={t("top.close")} onClick={() => select(null)} />
      </div>
      {!derivation.value && <Working detail={detail} />}
      {curve && <Graph curve={curve} label={t(isLink ? "detail.along" : "detail.activation")} />}
    </section>
  );
}
