// The column beside the diagram: a question, or the selected link or neuron, or how the run is doing.
import { signal } from "@preact/signals";
import { t } from "../messages.ts";
import { beat, parts, question, racing, resultHidden, selected } from "../run/shown.ts";
import { projector } from "../run/view.ts";
import { DetailPanel } from "./Detail.tsx";
import { ErrorCurve } from "./ErrorCurve.tsx";
import { OutputMap } from "./OutputMap.tsx";
import { QuestionPanel } from "./Question.tsx";
import { Samples } from "./Samples.tsx";
import { Gradients, Headline, Scores } from "./Scores.tsx";
import { OtherPicture, Ticks } from "./Ticks.tsx";

/** What a lesson is about comes first: the fit of a curve, the map of a cloud, the gradients of a deep network. */
function Learning() {
  const { data, columns, network } = parts.scene.value!, deep = network.kind === "layered" && columns.length > 3;
  const mapped = data.plane && data.rows > 1, listedFirst = data.few && data.plane?.bounds.length !== 1;
  return (
    <>
      {data.table && listedFirst && <Samples />}
      {mapped && !listedFirst && <OutputMap />}
      <ErrorCurve />
      {deep && <Gradients />}
      {mapped && listedFirst && <OutputMap />}
      {(!data.few || data.test_rows > 0 || data.left_out > 0) && <Scores />}
      {!deep && <Gradients />}
      {data.table && !listedFirst && <Samples />}
    </>
  );
}

const tab = signal<"ticks" | "learning">("ticks");
// Training is watched on the curve, and a walk through the beats on the ticks.
racing.subscribe((on) => on && (tab.value = "learning"));
beat.subscribe((now) => now?.index && (tab.value = "ticks"));

function Overview() {
  const { network, drawn } = parts.scene.value!;
  if (network.kind !== "recurrent") return <Learning />;
  return (
    <>
      <div class="row tabs">
        {(["ticks", "learning"] as const).map((name) => (
          <button
            key={name}
            type="button"
            id={`tab-${name}`}
            class="small"
            aria-pressed={tab.value === name}
            onClick={() => tab.value = name}
          >
            {t(`ticks.${name}`)}
          </button>
        ))}
      </div>
      {tab.value === "learning" ? <Learning /> : (
        <>
          {drawn && <OtherPicture />}
          <Ticks />
        </>
      )}
    </>
  );
}

export function Side() {
  const detail = !resultHidden.value && parts.detail.value?.place === selected.value ? parts.detail.value : null;
  if (projector.value && !question.value && !detail) return null;
  const look = question.value ? "asking" : detail?.routes ? "wide" : detail ? "detailed" : "";
  return (
    <aside id="side" class={look} aria-label={t("top.side")} tabIndex={0}>
      {!question.value && <Headline />}
      {question.value
        ? <QuestionPanel question={question.value} />
        : detail
        ? <DetailPanel detail={detail} />
        : <Overview />}
    </aside>
  );
}
