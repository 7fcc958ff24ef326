// The plots that are tables: the confusion matrix, some answers beside the truth, and the size of the gradient by layer.
import { reading } from "../diagram/reading.ts";
import { inUnitsOf, show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";

export function Confusion() {
  const counts = parts.scores.value?.classes?.confusion;
  if (!counts) return null;
  const { classes, levels, test_rows } = parts.scene.value!.data, most = Math.max(...counts.flat());
  const names = counts.map((_, n) => classes[n] ?? (counts.length === 2 && levels ? show(levels[n], 2) : `${n + 1}`));
  // Long names would not fit over their columns, which then go by the rows' numbers.
  const longest = Math.max(...names.map((name) => name.length)), isNumbered = names.length * longest > 32;
  const title = t(test_rows ? "score.confusion_test" : "score.confusion");
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={title}>
      <table class="confusion" style={`--classes:${names.length};--longest:${Math.min(longest, 16)}`}>
        <thead>
          <tr>
            <td />
            {names.map((name, n) => <th key={n} scope="col" title={name}>{isNumbered ? n + 1 : name}</th>)}
          </tr>
        </thead>
        <tbody>
          {counts.map((row, wanted) => (
            <tr key={wanted}>
              <th scope="row">{isNumbered ? `${names[wanted]} · ${wanted + 1}` : names[wanted]}</th>
              {row.map((n, got) => (
                <td key={got} class={n ? got === wanted ? "right" : "wrong" : ""} style={`--share:${n / most}`}>
                  <span>{n || "·"}</span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">{title}</p>
    </div>
  );
}

export function Examples() {
  const rows = parts.scores.value?.examples ?? [], targets = rows.map(([target]) => target);
  return (
    <table class="listing">
      <caption class="hint">{t("score.examples", { target: parts.scene.value!.data.output_names[0] })}</caption>
      <thead>
        <tr>
          <th scope="col" class="caption">{t("score.wanted")}</th>
          <th scope="col" class="caption">{t("score.answered")}</th>
        </tr>
      </thead>
      <tbody class="math">
        {rows.map((row, n) => (
          <tr key={n}>
            {row.map((value, side) => (
              <td key={side} class={side ? "of-signal" : "of-target"}>{inUnitsOf(targets, value)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Bars are logarithmic, because a vanishing gradient shrinks by a factor at each layer. Each waits for its δ. */
export function Gradients() {
  const sizes = parts.insight.value?.gradients ?? [], { hasDeltas } = reading.value;
  const logs = sizes.filter((size) => size > 0 && size < Infinity).map(Math.log10);
  const top = Math.max(...logs), span = Math.max(2, top - Math.min(...logs) + 0.5);
  const lengthOf = (size: number) => size > 0 ? Math.min(100, 100 * (1 - (top - Math.log10(size)) / span)) : 0;
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={t("plots.gradients")}>
      <table class="bars">
        <tbody>
          {sizes.map((size, n) => (
            <tr key={n}>
              <th scope="row">{t("figure.layer", { column: n + 1 })}</th>
              <td>
                <span style={`width:${hasDeltas(n) ? lengthOf(size) : 0}%`} />
              </td>
              <td class="of-delta">
                <Formula of={hasDeltas(n) ? show(size, 3) : "?"} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">{t("plots.log_bars")}</p>
    </div>
  );
}
