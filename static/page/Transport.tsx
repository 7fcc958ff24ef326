// The controls that move the run: the view, steps, play and training.
import { NumberInput, Select } from "./fields.tsx";
import { inFull } from "./format.ts";
import { Icon, IconButton } from "./Icon.tsx";
import { Formula } from "./Math.tsx";
import { t } from "./messages.ts";
import { refusal } from "./api.ts";
import { seekStart, show, STEP_SIZES, stepBack, stepForward, stepSize } from "./run/moves.ts";
import { isGathering, play, playOrPause, train } from "./run/playing.ts";
import { goal, setGoal, speed, SPEEDS } from "./run/goal.ts";
import { leader, leaderAsks, rejoin } from "./run/leader.ts";
import { connected, isOwner, playing, question, racing, resultHidden } from "./run/shown.ts";
import { watching } from "./run/watching.ts";
import { Switch } from "./Switch.tsx";
import type { ViewName } from "./generated.ts";

export const Views = () => (
  <Switch
    id="views"
    label={t("view.label")}
    options={[["work", "view.work"], ["learn", "view.learn"]]}
    value={watching.value ? "learn" : "work"}
    disabled={Boolean(question.value) || (racing.value && !isOwner.value)}
    choose={(view) => show(view as ViewName)}
  />
);

export const Steps = () => (
  <div
    id="steps"
    class={question.value && !isOwner.value ? "row idle" : "row"}
    data-repeats={!resultHidden.value || undefined}
  >
    <IconButton id="reset" name="reset" class="" label={t("run.reset")} onClick={seekStart} />
    <IconButton id="back" name="back" class="" label={t("run.back")} onClick={stepBack} />
    <button type="button" id="next" class={watching.value ? "" : "primary"} onClick={stepForward}>
      {t("run.next")} <Icon name="next" />
    </button>
    <Select
      id="step-size"
      label={t("run.step_by")}
      words="run.by"
      options={STEP_SIZES}
      value={stepSize.value}
      onChoose={(to) => stepSize.value = to as "beat"}
    />
  </div>
);

export function Following() {
  if (leader.value) {
    return (
      <button type="button" id="rejoin" class="primary" onClick={() => rejoin()}>
        {t(leaderAsks.value ? "follow.asks" : "follow.rejoin")}
      </button>
    );
  }
  if (isOwner.value) return null;
  return (
    <span id="following" class={connected.value ? "" : "cut"}>{t(connected.value ? "follow.live" : "follow.cut")}</span>
  );
}

/** The error over all samples, as against one sample's on the diagram. */
export const WholeError = () => <Formula of={["row", ["i", "E"], ["sub", t("run.all")]]} />;

function typeGoal(name: "error" | "epochs", value: number | null) {
  if (value !== null && value <= 0) throw refusal("greater_than", { gt: 0 });
  setGoal({ [name]: value });
}

export function Playing() {
  const limit = (name: "error" | "epochs") => (
    <NumberInput
      id={`goal-${name}`}
      label={t(`run.goal_${name}`)}
      placeholder="∞"
      whole={name === "epochs"}
      value={goal.value[name]}
      brief={goal.value[name] ? inFull(goal.value[name]) : undefined}
      onCommit={(to) => typeGoal(name, to)}
      onEmpty={() => typeGoal(name, null)}
    />
  );
  return (
    <div id="playing" class="row">
      <div class="row buttons">
        <IconButton
          id="play"
          name={playing.value ? "pause" : "play"}
          class=""
          label={t(playing.value ? "run.pause" : "run.play")}
          onClick={playOrPause}
        />
        <select
          id="speed"
          aria-label={t("run.speed")}
          value={speed.value}
          onChange={(event) => {
            speed.value = Number(event.currentTarget.value);
            if (playing.value) play();
          }}
        >
          {SPEEDS.map(({ name, per_second = 0 }, n) => (
            <option key={n} value={n}>
              {t(`run.speeds.${name}`, { count: per_second })}
            </option>
          ))}
        </select>
        <button type="button" id="train" class={watching.value ? "primary" : ""} onClick={train}>
          {t(isGathering.value ? "view.finish" : "run.train")}
        </button>
      </div>
      <div class="row goal">
        <span>
          {t("run.until")} <WholeError /> &lt;
        </span>
        {limit("error")}
        <span>{t("run.or_epoch")}</span>
        {limit("epochs")}
      </div>
    </div>
  );
}
