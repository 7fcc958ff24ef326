// The middle of the page. Working a step, it is the network over the board; watching it learn, a plot joins them.
import { Board } from "../board/Board.tsx";
import { Diagram } from "../diagram/Diagram.tsx";
import { parts } from "../run/shown.ts";
import { watching } from "../run/watching.ts";
import { beside } from "./arrangement.ts";
import { LargePlot, PlotTabs } from "./Plots.tsx";

export const Stage = () => (
  <div id="centre">
    {watching.value && <PlotTabs />}
    <div id="scene" class={parts.scene.value!.columns.length > 4 ? "long" : ""}>
      <Diagram />
      {beside.value && <LargePlot key={beside.value} name={beside.value} />}
    </div>
    <Board />
  </div>
);
