// How far the training has come, in figures and in a sentence.
import { count, percent, readNumber, show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { Trouble, trouble } from "../side/Trouble.tsx";
import { overfitted } from "../plots/ErrorCurve.tsx";
import { goal } from "../run/goal.ts";
import { digits, isUntrained, parts, racing, state } from "../run/shown.ts";

/** An error that has just got below the goal must not read as equal to it. */
export function shownError(error: number) {
  const wanted = goal.value.error ?? 0;
  let places = digits.value;
  while (places < 9 && error < wanted && readNumber(show(error, places))! >= wanted) places++;
  return show(error, places);
}

/** Only a perfect fit reads 1, and not 1.00. */
const showR2 = (value: number) => show(Math.abs(value) < 0.005 ? 0 : value, 2);

function atStart() {
  const { started_from } = parts.settings.value!;
  if (isUntrained.value) return t("result.untrained");
  return started_from ? t("result.kept", { updates: started_from }) : t("result.at_start");
}

function progress() {
  const { updates, epochs, error, status } = state.value!, wanted = goal.value.error;
  const first = parts.insight.value?.first_error;
  const { learning, data } = parts.scene.value!;
  if (learning === "none") return t(data.has_targets ? "result.by_hand" : "error.no_targets");
  if (racing.value) return t("result.racing");
  if (!updates) return atStart();
  if (status === "diverged") return t("diagnosis.diverged");
  if (wanted && error < wanted) {
    return t(status === "converged" ? "result.converged" : "result.below", { error: wanted, epochs });
  }
  if (learning !== "backprop" && !error) return t("result.no_mistakes");
  if (first == null) return "";
  const shown = { first: show(first, digits.value), error: shownError(error), updates };
  return t(error < first && shown.error !== shown.first ? "result.fell" : "result.not_fallen", shown);
}

function onTestRows() {
  const { data } = parts.scene.value!, score = parts.scores.value?.classes, best = overfitted.value;
  if (racing.value || isUntrained.value || state.value!.status === "diverged") return "";
  const right = data.test_rows && score &&
    t("result.right", { right: Math.round(score.accuracy * data.test_rows), rows: data.test_rows });
  const isPast = best && state.value!.epochs > best[0] && state.value!.test_error! > 2 * best[1];
  const risen = isPast && t("result.risen", { epoch: Math.round(best[0]), error: show(best[1], digits.value) });
  return [right, risen].filter(Boolean).join(" ");
}

export const outcome = () => `${progress()} ${onTestRows()}`;

function Figure({ id, label, value }: { id: string; label: string; value: string }) {
  return (
    <div id={id}>
      <dt>{label}</dt>
      <dd>
        <Formula of={value} />
      </dd>
    </div>
  );
}

/** The score that matters is on the test rows, if there are any. */
function Score() {
  const scores = parts.scores.value, { data } = parts.scene.value!, rows = data.test_rows ? "test" : "train";
  const score = data.levels ? scores?.classes?.accuracy : scores?.r2;
  if (data.baseline === null || data.rows < 2) return null;
  return (
    <Figure
      id={`${rows}-${data.levels ? "accuracy" : "r2"}`}
      label={t(data.levels ? `result.${rows}_accuracy` : `result.${rows}_r2`)}
      value={score == null || score < -1e4 ? "—" : data.levels ? percent(score) : showR2(score)}
    />
  );
}

/** What the score should be held against. */
function Grounds() {
  const { data } = parts.scene.value!, { baseline, levels } = data;
  if (data.few && !data.imported && !data.test_rows) return null;
  const leftOut = data.is_series ? "forecast.left_out" : "score.left_out";
  return (
    <p id="grounds" class="hint">
      {t("score.rows", { rows: data.rows, test: data.test_rows })}{" "}
      {data.left_out > 0 && <span id="left-out">{t(leftOut, { rows: data.left_out })}</span>}{" "}
      {baseline !== null && (
        <span id="baseline">
          {t(levels ? "result.commonest" : "result.mean", { score: levels ? percent(baseline) : showR2(baseline) })}
        </span>
      )}
    </p>
  );
}

export function Result() {
  const { epochs, error, test_error } = state.value!;
  if (!parts.scene.value!.data.has_targets) {
    return (
      <div id="result">
        <p id="outcome">{outcome()}</p>
      </div>
    );
  }
  return (
    <div id="result">
      <dl class="figures">
        {parts.scene.value!.learning !== "none" && (
          <Figure id="epochs" label={t("result.epoch")} value={count(epochs).replaceAll(".", "\u202f")} />
        )}
        <Figure
          id="train-error"
          label={t(test_error === null ? "result.error" : "result.train_error")}
          value={shownError(error)}
        />
        {test_error !== null && (
          <Figure id="test-error" label={t("result.test_error")} value={show(test_error, digits.value)} />
        )}
        <Score />
      </dl>
      {trouble.value ? <Trouble /> : <p id="outcome">{outcome()}</p>}
      <Grounds />
    </div>
  );
}
