// The error from the run's start to its head. A click goes there; edits are marked; other runs can be laid over it.
import { computed, signal } from "@preact/signals";
import { Check } from "../fields.tsx";
import { t } from "../messages.ts";
import { seek } from "../run/moves.ts";
import { act } from "../run/session.ts";
import { parts, state } from "../run/shown.ts";
import { logScale } from "../run/view.ts";
import type { Point, Settings } from "../generated.ts";
import { floats } from "../run/floats.ts";
import { inFull } from "../format.ts";
import { Dot, Legend, Plot, type Series } from "./Plot.tsx";

/** Other runs' curves, by run id, as (epochs, error). */
export const compared = signal<Record<string, { name: string; points: Point[] }>>({});

const curves = computed(() => {
  const values = floats(parts.curve.value ?? new Uint8Array(), true), { per_epoch } = parts.scene.value!;
  return [1, 2].map((column) =>
    Array.from({ length: values.length / 3 }, (_, n): Point => [values[3 * n] / per_epoch, values[3 * n + column]])
  );
});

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
        <button type="button" id="undo" data-repeats onClick={() => act({ do: "undo" })}>{t("curve.undo")}</button>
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
  const others = Object.entries(compared.value).filter(([id]) => id !== now.id).map(([, run], n) => ({
    ...run,
    look: `line-${2 + n % 4}`,
  }));
  const series: (Series & { name: string })[] = [
    ...others,
    {
      name: t(data.test_rows ? "curve.train" : "curve.this_run"),
      points: onward(curves.value[0], now.error),
      look: "line-0",
    },
    ...data.test_rows
      ? [{ name: t("curve.test"), points: onward(curves.value[1], now.test_error), look: "line-1" }]
      : [],
  ];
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
      {series.length > 1 && <Legend of={series.map(({ look, name }) => [look, name])} />}
      <Best />
      <LastEdit />
    </section>
  );
}
