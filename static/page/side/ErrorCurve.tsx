// The error from the run's start to its head. A click goes there; edits are marked; other runs can be laid over it.
import { computed } from "@preact/signals";
import { Check } from "../fields.tsx";
import { t } from "../messages.ts";
import { IconButton } from "../Icon.tsx";
import { lessonTitle } from "../lessons.ts";
import { label } from "../run/differences.ts";
import { seek } from "../run/moves.ts";
import { act } from "../run/session.ts";
import { isOwner, parts, state } from "../run/shown.ts";
import { logScale } from "../run/view.ts";
import type { Compared, Point, Settings } from "../generated.ts";
import { floats } from "../run/floats.ts";
import { inFull } from "../format.ts";
import { Dot, Legend, Plot, type Series } from "./Plot.tsx";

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

function nameOf({ name, lesson, shape, related, differences }: Compared) {
  if (related) return label(differences) || t("runs.original");
  return [name || lessonTitle(lesson) || shape, label(differences)].filter(Boolean).join(": ");
}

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

function describe({ updates, weights_set, training }: Settings["edits"][number]) {
  const changes = Object.entries(training).map(([name, value]) => `${t(`setup.${name}`)}: ${inFull(value as number)}`);
  if (weights_set) changes.push(t("curve.weights_set", { count: weights_set }));
  return t("curve.edit", { updates, what: changes.join(", ") });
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

/** Offered once the test error has clearly risen from its lowest: that is where overfitting began. */
function Best() {
  const test = curves.value[1], best = test.reduce((low, point) => point[1] < low[1] ? point : low, test[0]);
  if (!best || !(test.at(-1)![1] > 1.1 * best[1])) return null;
  const updates = Math.round(best[0] * parts.scene.value!.per_epoch);
  return (
    <button type="button" id="best" class="small" onClick={() => seek({ updates, beat: 0 })}>{t("curve.best")}</button>
  );
}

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
  const own = [t("curve.this_run"), label(parts.comparison.value?.differences ?? [])].filter(Boolean).join(": ");
  const legend: Parameters<typeof Legend>[0]["of"] = [];
  if (comparing) {
    legend.push(["line-0", own]);
    compared.value.forEach(({ run }, n) => legend.push([`line-${2 + n} whole`, <Entry key={run.id} run={run} />]));
    if (runs.some(isTested)) legend.push(["line-0 tested", t("curve.test")]);
  } else if (data.test_rows) legend.push(["line-0", t("curve.train")], ["line-1", t("curve.test")]);
  const end = Math.max(1, ...series.map(({ points }) => points.at(-1)?.[0] ?? 0));
  return (
    <section id="curve">
      <div class="titled">
        <h3>{t("curve.title")}</h3>
        <Check
          label={t("curve.log")}
          on={logScale.value || now.status === "diverged"}
          onToggle={(on) => logScale.value = on}
        />
      </div>
      <Plot
        label={t("curve.title")}
        {...{ series }}
        height={124}
        x={[0, end]}
        y={[0, now.error]}
        log={logScale.value || now.status === "diverged"}
        onPick={([epochs]) =>
          seek({ updates: Math.max(0, Math.min(now.head, Math.round(epochs * per_epoch))), beat: 0 })}
        marks={(project, { top, bottom }) => (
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
            <Dot at={project([at, now.error])} />
          </>
        )}
      />
      {legend.length > 0 && <Legend of={legend} />}
      <Best />
      <LastEdit />
    </section>
  );
}
