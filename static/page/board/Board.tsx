// The board under the network: a step's arithmetic, or what has come of the training.
import { computed } from "@preact/signals";
import { RouteSwitch } from "../diagram/Tools.tsx";
import { spokenLine } from "../Lines.tsx";
import { t } from "../messages.ts";
import { beat, parts, resultHidden, state, updates } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { Deriving, roomFor, spokenStep } from "../why/Derivation.tsx";
import { derivation } from "../why/unfolding.ts";
import { Arithmetic } from "./Arithmetic.tsx";
import { FormToggle } from "./Equations.tsx";
import { Phases } from "./Phases.tsx";
import { outcome, Result } from "./Result.tsx";

const runId = computed(() => state.value?.id);
const isInMatrices = () => parts.settings.value!.about.notation.form === "matrices";

/** Formulas with an optimiser's memories, or with two kinds of link, need more lines. */
function depth() {
  if (derivation.value) return roomFor(derivation.value);
  if (isInMatrices() && !resultHidden.value) {
    const { inputs, columns } = parts.scene.value!;
    return Math.max(inputs, ...columns.map(({ size }) => size)) > 3 ? "in-matrices tall" : "in-matrices";
  }
  const { optimizer } = parts.settings.value!.training;
  return optimizer !== "sgd" ? "deepest" : parts.scene.value!.network.kind === "recurrent" ? "deeper" : "";
}

function Working() {
  if (derivation.value) return <Deriving of={derivation.value} />;
  return (
    <>
      <div id="board-head">
        <Phases />
        <div id="board-tools">
          <FormToggle />
          {parts.scene.value!.network.kind === "recurrent" && <RouteSwitch />}
        </div>
      </div>
      <Arithmetic />
    </>
  );
}

export function Board() {
  const now = beat.value;
  return (
    <section
      id="board"
      class={watching.value ? "" : depth()}
      aria-label={t(watching.value ? "result.label" : "board.label")}
      data-run={runId.value}
      data-beat={now?.index}
      data-updates={now ? updates.value : undefined}
    >
      {watching.value ? <Result /> : <Working />}
    </section>
  );
}

/** What a screen reader hears at each beat, and when training ends. */
export function Announcer() {
  const now = beat.value;
  const text = resultHidden.value
    ? t("question.open")
    : watching.value
    ? now && outcome()
    : derivation.value
    ? spokenStep(derivation.value)
    : now && [t(now.sentence, now.values), ...now.lines.map(spokenLine)].join("; ");
  return <div id="announcer" class="unseen" role="status">{text}</div>;
}
