// The board under the network: a step's arithmetic, or what has come of the training.
import { computed } from "@preact/signals";
import { RouteSwitch } from "../diagram/Tools.tsx";
import { classes } from "../figure/contents.ts";
import { spokenLine } from "../Lines.tsx";
import { t } from "../messages.ts";
import { beat, parts, resultHidden, state, updates } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { rows } from "../stage/arrangement.ts";
import { Deriving, roomFor, spokenStep } from "../why/Derivation.tsx";
import { derivation } from "../why/unfolding.ts";
import { Arithmetic } from "./Arithmetic.tsx";
import { FormToggle } from "./Equations.tsx";
import { Phases } from "./Phases.tsx";
import { outcome, Result } from "./Result.tsx";

const runId = computed(() => state.value?.id);

/** The longest side of a matrix that is printed in three lines, and that of one which is printed whole. */
const LOW_SIDE = 3, WHOLE_SIDE = 4;
/** A figure with more neurons in a column cannot spare the room for two equations, one under the other. */
const SPARING_ROWS = 8;

function roomForMatrices() {
  const { network, drawn } = parts.scene.value!, side = Math.max(network.inputs, rows.value);
  const canSpare = !drawn || (network.kind === "layered" && side <= SPARING_ROWS);
  return classes("in-matrices", side > LOW_SIDE && "tall", side > WHOLE_SIDE && canSpare && "stacked");
}

/** The classes that give the board its height. An optimiser's memories, or two kinds of link, need more lines. */
function room() {
  const { about, training } = parts.settings.value!;
  if (derivation.value) return roomFor(derivation.value);
  if (about.notation.form === "matrices" && !resultHidden.value) return roomForMatrices();
  if (training.optimizer !== "sgd") return "deepest";
  return parts.scene.value!.network.kind === "recurrent" ? "deeper" : "";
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
      class={watching.value ? "" : room()}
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
function announcement() {
  const now = beat.value;
  if (resultHidden.value) return t("question.open");
  if (watching.value) return now && outcome();
  if (derivation.value) return spokenStep(derivation.value);
  return now && [t(now.sentence, now.values), ...now.lines.map(spokenLine)].join("; ");
}

export const Announcer = () => <div id="announcer" class="unseen" role="status">{announcement()}</div>;
