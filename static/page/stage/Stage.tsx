// The middle of the page. Working a step, it is the network over the board; watching it learn, a plot joins them.
import { Board } from "../board/Board.tsx";
import { Diagram } from "../diagram/Diagram.tsx";
import { classes } from "../figure/contents.ts";
import { LessonStrip } from "../lesson/Strip.tsx";
import { parts } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { derivation } from "../why/unfolding.ts";
import { beside, hasSide, rows } from "./arrangement.ts";
import { LargePlot, PlotTabs } from "./Plots.tsx";

function shape() {
  const { columns, network } = parts.scene.value!;
  return classes(columns.length > 4 && "long", rows.value <= 2 && network.kind === "layered" && "low");
}

export const Stage = () => (
  <div id="centre">
    {!hasSide.value && <LessonStrip />}
    {watching.value && <PlotTabs />}
    <div id="scene" class={shape()}>
      {derivation.value?.way !== "gates" && <Diagram />}
      {beside.value && <LargePlot key={beside.value} name={beside.value} />}
    </div>
    <Board />
  </div>
);
