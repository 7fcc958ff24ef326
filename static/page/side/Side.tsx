// The column beside the stage: the lesson, and then a question, or the selected link or neuron, or the small plots.
import { LessonStrip } from "../lesson/Strip.tsx";
import { t } from "../messages.ts";
import { Trouble } from "../Notices.tsx";
import { parts, question } from "../run/shown.ts";
import { projector } from "../run/view.ts";
import { lessonsPlot, watching } from "../run/watching.ts";
import { detail, smallPlots } from "../stage/arrangement.ts";
import { SmallPlot } from "../stage/Plots.tsx";
import { Colours } from "./Colours.tsx";
import { DetailPanel } from "./Detail.tsx";
import { OtherPicture } from "./OtherPicture.tsx";
import { QuestionPanel } from "./Question.tsx";

function Overview() {
  const { network, drawn } = parts.scene.value!, working = !watching.value, isRecurrent = network.kind === "recurrent";
  const cards = smallPlots.value.map((name) => <SmallPlot key={name} name={name} />);
  const leading = Number(smallPlots.value[0] === lessonsPlot.value);
  return (
    <>
      {working && <Trouble />}
      {cards.slice(0, leading)}
      {working && isRecurrent && drawn && <OtherPicture />}
      {cards.slice(leading)}
      {working && <Colours />}
    </>
  );
}

export function Side() {
  const asked = question.value, opened = detail.value;
  if (projector.value && !watching.value && !asked && !opened) return null;
  const look = asked ? "asking" : opened?.routes ? "wide" : opened ? "detailed" : "";
  return (
    <aside id="rail" class={look} aria-label={t("top.side")} tabIndex={0}>
      {!look && (
        <div id="lesson-place">
          <LessonStrip />
        </div>
      )}
      <div id="side" class={look}>
        {asked ? <QuestionPanel question={asked} /> : opened ? <DetailPanel detail={opened} /> : <Overview />}
      </div>
    </aside>
  );
}
