// Accuracy or R², the confusion matrix, and the size of the gradient by layer.
import { inUnitsOf, percent, show } from "../format.ts";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";

function Confusion({ counts, title }: { counts: number[][]; title: string }) {
  const { classes, levels } = parts.scene.value!.data, most = Math.max(...counts.flat());
  const names = counts.map((_, n) => classes[n] ?? (counts.length === 2 && levels ? show(levels[n], 2) : `${n + 1}`));
  return (
    <div class="scroller" tabIndex={0} role="group" aria-label={title}>
      <table class="confusion">
        <caption class="hint">{title}</caption>
        <thead>
          <tr>
            <td />
            {names.map((name, n) => <th key={n} scope="col" title={name}>{name}</th>)}
          </tr>
        </thead>
        <tbody>
          {counts.map((row, wanted) => (
            <tr key={wanted}>
              <th scope="row" title={names[wanted]}>{names[wanted]}</th>
              {row.map((n, got) => (
                <td
                  key={got}
                  style={n
                    ? `background:rgb(${got === wanted ? "36 110 190" : "222 119 34"} / ${0.12 + 0.3 * n / most})`
                    : undefined}
                >
                  {n || "·"}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The score that matters, beside what needs no learning: on the test rows, if there are any. */
export function Headline() {
  const insight = parts.insight.value, { data } = parts.scene.value!, rows = data.test_rows ? "test" : "train";
  const score = data.levels ? insight?.[rows]?.accuracy : insight?.[data.test_rows ? "test_r2" : "r2"];
  if (data.baseline === null || !(data.test_rows || data.imported)) return null;
  const shown = (value: number) => data.levels ? percent(value) : showR2(value);
  return (
    <section id="headline">
      <p class="titled" id={`${rows}-${data.levels ? "accuracy" : "r2"}`}>
        <span>{t(data.levels ? `score.${rows}` : `score.${rows}_r2`)}</span> <b>{score == null ? "—" : shown(score)}</b>
      </p>
      <p class="titled hint" id="baseline">
        <span>{t(data.levels ? "score.commonest" : "score.mean")}</span> <span>{shown(data.baseline)}</span>
      </p>
    </section>
  );
}

const showR2 = (value: number) => show(Number(value.toFixed(2)), 2);

function Examples({ rows }: { rows: [number, number][] }) {
  const { output_names } = parts.scene.value!.data, targets = rows.map(([target]) => target);
  return (
    <table id="examples">
      <caption class="hint">{t("score.examples", { target: output_names[0] })}</caption>
      <tbody>
        <tr>
          <th scope="col">{t("score.wanted")}</th>
          <th scope="col">{t("score.answered")}</th>
        </tr>
        {rows.map((row, n) => (
          <tr key={n}>{row.map((value, side) => <td key={side} class="math">{inUnitsOf(targets, value)}</td>)}</tr>
        ))}
      </tbody>
    </table>
  );
}

export function Scores() {
  const insight = parts.insight.value, { data } = parts.scene.value!;
  const confusion = (insight?.test ?? insight?.train)?.confusion, inHeadline = data.imported && !data.test_rows;
  return (
    <section id="scores">
      {insight?.train && !inHeadline && (
        <p class="titled" id="train-accuracy">
          <span>{t("score.train")}</span> <b>{percent(insight.train.accuracy)}</b>
        </p>
      )}
      {insight?.r2 != null && !inHeadline && (
        <p class="titled" id="train-r2">
          <span>{t("score.train_r2")}</span> <b>{showR2(insight.r2)}</b>
        </p>
      )}
      {Boolean(insight?.examples.length) && <Examples rows={insight!.examples} />}
      {confusion && confusion.length <= 20 && (
        <Confusion counts={confusion} title={t(insight?.test ? "score.confusion_test" : "score.confusion")} />
      )}
      <p class="hint">{t("score.rows", { rows: data.rows, test: data.test_rows })}</p>
      {data.left_out > 0 && <p class="hint" id="left-out">{t("score.left_out", { rows: data.left_out })}</p>}
    </section>
  );
}

/** Bars are logarithmic, because a vanishing gradient shrinks by a factor at each layer. */
export function Gradients() {
  const sizes = parts.insight.value?.gradients ?? [], { network } = parts.scene.value!;
  const logs = sizes.filter((size) => size > 0 && size < Infinity).map(Math.log10);
  const top = Math.max(...logs), span = Math.max(2, top - Math.min(...logs) + 0.5);
  return (
    <section id="gradients">
      <h3>{t("score.gradients")}</h3>
      <table class="bars">
        <tbody>
          {sizes.map((size, n) => (
            <tr key={n}>
              <th scope="row">
                {network.kind === "layered"
                  ? t("figure.layer", { column: n + 1 })
                  : t(n ? "weights.lateral" : "weights.weights")}
              </th>
              <td>
                <span style={`width:${size > 0 ? Math.min(100, 100 * (1 - (top - Math.log10(size)) / span)) : 0}%`} />
              </td>
              <td class="math">{show(size, 3)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
