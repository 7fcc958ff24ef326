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

function Graph({ curve, label }: { curve: Curve; label: string }) {
  const { x, y, point, slope, moved } = curve, reach = (x.at(-1)! - x[0]) / 4;
  const tangent = [-reach, reach].map((run): [number, number] => [point[0] + run, point[1] + slope * run]);
  return (
    <figure>
      <Plot
        {...{ label }}
        series={[{ points: x.map((at, n) => [at, y[n]]), look: "line-0" }]}
        marks={(project) => (
          <>
            {Number.isFinite(slope + point[1]) && <polyline class="tangent" points={tangent.map(project).join(" ")} />}
            {moved && <Dot at={project(moved)} look="moved" r={7} />}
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
                  <Formula
                    of={[
                      "row",
                      "∂",
                      ["i", parts.scene.value!.letters.sum],
                      ["sub", `${m + 1}`],
                      "/∂",
                      parts.detail.value!.symbol,
                    ]}
                  />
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

export function DetailPanel({ detail }: { detail: Detail }) {
  const isLink = detail.place[0] === "p", value = detail.value, isCut = detail.state === "absent";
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
        <IconButton
          name="close"
          label={t("top.close")}
          onClick={() => select(null)}
        />
      </div>
      <LinkState detail={detail} />
      {(detail.routes || detail.lines.length > 0) && (
        <h3>
          {t(`detail.${detail.routes ? "routes" : !isLink ? "neuron" : detail.curve ? "chain" : "step"}`, {
            sample: detail.sample + 1,
          })}
        </h3>
      )}
      {!isLink && detail.curve && <Graph curve={detail.curve} label={t("detail.activation")} />}
      {detail.routes && <TwoRoutes key={detail.place} routes={detail.routes} />}
      <Lines of={[...detail.lines, ...detail.totals]} />
      {isLink && detail.curve && <Graph curve={detail.curve} label={t("detail.along")} />}
    </section>
  );
}
