// The column beside the stage: the lesson, and then a question, or the selected link or neuron, or the small plots.
import { LessonStrip } from "../lesson/Strip.tsx";
import { t } from "../messages.ts";
import { parts, question } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { detail, hasSide, pointedOut, smallPlots } from "../stage/arrangement.ts";
import { SmallPlot } from "../stage/Plots.tsx";
import { derivation } from "../why/unfolding.ts";
import { Colours } from "./Colours.tsx";
import { DetailPanel } from "./Detail.tsx";
import { OtherPicture } from "./OtherPicture.tsx";
import { QuestionPanel } from "./Question.tsx";
import { Trouble } from "./Trouble.tsx";

function Overview() {
  const { network, drawn } = parts.scene.value!, working = !watching.value, isRecurrent = network.kind === "recurrent";
  return (
    <>
      {working && <Trouble />}
      {working && isRecurrent && drawn && <OtherPicture />}
      {smallPlots.value.filter((name) => name !== pointedOut.value).map((name) => <SmallPlot key={name} name={name} />)}
      {working && <Colours />}
    </>
  );
}

export function Side() {
  const asked = question.value, opened = detail.value;
  if (!hasSide.value) return null;
  const look = asked ? "asking" : derivation.value ? "" : opened?.routes ? "wide" : opened ? "detailed" : "";
  return (
    <aside id="rail" class={look} aria-label={t("top.side")} tabIndex={0}>
      {!look && (
        <div id="lesson-place">
          <LessonStrip />
        </div>
      )}
      {pointedOut.value && <SmallPlot key={pointedOut.value} name={pointedOut.value} />}
      <div id="side" class={look}>
        {asked ? <QuestionPanel question={asked} /> : opened ? <DetailPanel detail={opened} /> : <Overview />}
      </div>
    </aside>
  );
}
