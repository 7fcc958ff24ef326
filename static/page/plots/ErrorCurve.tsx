// The error from the run's start to its head. A click goes there; edits are marked; other runs can be laid over it.
import { computed } from "@preact/signals";
import { t } from "../messages.ts";
import { IconButton } from "../Icon.tsx";
import { seek } from "../run/moves.ts";
import { act } from "../run/session.ts";
import { isOwner, parts, state } from "../run/shown.ts";
import { logScale } from "../run/view.ts";
import type { Compared, PageSettings, Point } from "../generated.ts";
import { floats } from "../run/floats.ts";
import { inFull } from "../format.ts";
import { nameOf, ownName } from "./compared.ts";
import { Dot, Legend, type LegendEntry, Plot, type Series } from "./Plot.tsx";

/** The training error and the test error, from rows of (x, error, test error). */
function columns(bytes: Uint8Array, divisor = 1) {
  const values = floats(bytes, true);
  return [1, 2].map((column) =>
    Array.from({ length: values.length / 3 }, (_, n): Point => [values[3 * n] / divisor, values[3 * n + column]])
  );
}

const curves = computed(() => columns(parts.curve.value ?? new Uint8Array(), parts.scene.value!.per_epoch));
const compared = computed(() =>
  (parts.comparison.value?.others ?? []).map((run) => ({ run, curves: columns(run.curve) }))
);

function Entry({ run }: { run: Compared }) {
  const remove = () => act({ do: "compare", run: run.id, remove: true });
  return (
    <>
      <span>{nameOf(run)}</span>
      {isOwner.value && (
        <IconButton name="close" class="quiet uncompare" label={t("curve.uncompare")} onClick={remove} />
      )}
    </>
  );
}

function describe({ updates, weights_set, training }: PageSettings["edits"][number]) {
  const changes = Object.entries(training).map(([name, value]) => `${t(`setup.${name}`)}: ${inFull(value as number)}`);
  if (weights_set) changes.push(t("curve.weights_set", { count: weights_set }));
  return t(updates ? "curve.edit" : "curve.edit_at_start", { updates, what: changes.join(", ") });
}

function LastEdit() {
  const last = parts.settings.value!.edits.at(-1);
  return last
    ? (
      <p class="hint last-edit">
        <span>{describe(last)}</span>
        <button type="button" id="remove-edit" onClick={() => act({ do: "remove_edit" })}>{t("curve.undo")}</button>
      </p>
    )
    : null;
}

/** Where overfitting began, as a point of the chart. */
export const overfitted = computed((): Point | null => {
  const lowest = parts.overfitted.value;
  return lowest && [lowest[0] / parts.scene.value!.per_epoch, lowest[1]];
});

function Best() {
  if (!parts.overfitted.value) return null;
  const [updates] = parts.overfitted.value;
  return (
    <button type="button" id="best" class="small" onClick={() => seek({ updates, beat: 0 })}>{t("curve.best")}</button>
  );
}

/** Left to itself, the scale is logarithmic where a straight one would hide the story. */
const isLog = computed(() => {
  const [errors, test] = curves.value, best = overfitted.value;
  const hasRisenFar = best !== null && test.at(-1)![1] > 2 * best[1];
  const hasExploded = errors.length > 1 && errors.at(-1)![1] > 1000 * errors[0][1];
  const early = errors.find(([epoch]) => epoch >= errors.at(-1)![0] / 20);
  // An error of exactly 0, which a threshold neuron reaches, has no place on such a scale.
  const hasFallenAtOnce = errors.length > 20 && errors.at(-1)![1] > 0 && early![1] < errors[0][1] / 20;
  return state.value?.status === "diverged" || (logScale.value ?? (hasRisenFar || hasExploded || hasFallenAtOnce));
});

export const CurveTools = () => (
  <button
    type="button"
    id="log-scale"
    class="chip"
    aria-pressed={isLog.value}
    onClick={() => logScale.value = !isLog.value}
  >
    {t("curve.log")}
  </button>
);

export function ErrorCurve() {
  const now = state.value!, { per_epoch, data } = parts.scene.value!, at = now.updates / per_epoch;
  // Between two whole curves, a playing run's line is carried on to where it now is.
  const onward = (points: Point[], error: number | null): Point[] =>
    error !== null && at > (points.at(-1)?.[0] ?? 0) ? [...points, [at, error]] : points;
  const runs = [
    { look: "line-0", curves: [onward(curves.value[0], now.error), onward(curves.value[1], now.test_error)] },
    ...compared.value.map(({ curves }, n) => ({ look: `line-${2 + n}`, curves })),
  ];
  const isTested = ({ curves: [, test] }: typeof runs[number]) => test.some(([, error]) => !Number.isNaN(error));
  // Among several runs, a colour stands for a run, and dashes for its test error.
  const comparing = runs.length > 1;
  const series: Series[] = runs.toReversed().flatMap((run) => [
    { points: run.curves[0], look: comparing ? `${run.look} whole` : run.look },
    ...isTested(run) ? [{ points: run.curves[1], look: comparing ? `${run.look} tested` : "line-1" }] : [],
  ]);
  const legend: LegendEntry[] = [];
  if (comparing) {
    legend.push(["line-0", ownName()]);
    compared.value.forEach(({ run }, n) => legend.push([`line-${2 + n} whole`, <Entry key={run.id} run={run} />]));
    if (runs.some(isTested)) legend.push(["line-0 tested", t("curve.test")]);
  } else if (data.test_rows) legend.push(["line-0", t("curve.train")], ["line-1", t("curve.test")]);
  const end = Math.max(1, ...series.map(({ points }) => points.at(-1)?.[0] ?? 0));
  return (
    <>
      <Plot
        label={t("plots.curve")}
        {...{ series }}
        x={[0, end]}
        y={[0, Math.min(now.error, 1e300)]}
        xName={t("plots.epoch")}
        log={isLog.value}
        wholeX
        onPick={([epochs]) =>
          seek({ updates: Math.max(0, Math.min(now.head, Math.round(epochs * per_epoch))), beat: 0 })}
        marks={(project, { top, bottom, scale }) => (
          <>
            {parts.settings.value!.edits.map((edit, n) => (
              <path
                key={n}
                class="edit"
                d={`M${project([edit.updates / per_epoch, 1])[0]} ${bottom}V${top}l4 -5h-8l4 5`}
              >
                <title>{describe(edit)}</title>
              </path>
            ))}
            {overfitted.value && <Dot at={project(overfitted.value)} look="lowest" r={3.4 * scale} />}
            {now.test_error !== null && <Dot at={project([at, now.test_error])} look="on line-1" r={2.6 * scale} />}
            <Dot at={project([at, now.error])} r={3.6 * scale} />
          </>
        )}
      />
      <div class="titled">
        {legend.length > 0 && <Legend of={legend} />}
        <Best />
      </div>
      <LastEdit />
    </>
  );
}
