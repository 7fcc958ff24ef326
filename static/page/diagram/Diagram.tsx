// The network: a figure if it is small enough, else its matrices. It tells the server how much room there is.
import { useLayoutEffect } from "preact/hooks";
import { t } from "../messages.ts";
import { beat, parts } from "../run/shown.ts";
import { diagramRoom, settingUp } from "../run/view.ts";
import { classes, type Fitted } from "../figure/contents.ts";
import { fitted } from "../figure/lens.ts";
import type { Figure, Point } from "../generated.ts";
import { watching } from "../run/watching.ts";
import { isSketched } from "../stage/arrangement.ts";
import { rem, useSize } from "../useSize.ts";
import { Builder } from "./Builder.tsx";
import { contents } from "./contents.ts";
import { ImageNetwork } from "./ImageNetwork.tsx";
import { Matrices } from "./Matrices.tsx";
import { NeuronMaps, Tooltip, Typing } from "./overlays.tsx";
import { RunFigure } from "./RunFigure.tsx";
import { PictureSwitch } from "./Tools.tsx";

/** Sizes are rounded down, so that a class's screens share a few layouts. */
function report(width: number, height: number) {
  const size = [width, height].map((length) => Math.max(120, Math.min(4000, 10 * Math.floor(length / 10)))) as Point;
  const room = { size, sketch: isSketched.value };
  if (JSON.stringify(room) !== JSON.stringify(diagramRoom.value)) diagramRoom.value = room;
}

/** The column whose incoming links matter now: the step's, or the selection's, or else an end of the network. */
function focusOf({ nodes, edges, headings }: Figure): number {
  const { unit, parameter, selected, backward } = contents.value, last = headings.length - 1;
  const place = unit !== null ? `y${unit}` : parameter !== null ? `p${parameter}` : selected;
  const link = edges.findLast((edge) => place === `p${edge.parameter}`);
  const node = link
    ? nodes[link.target]
    : nodes.findLast((each) => place === `y${each.unit}` || place === `p${each.bias?.parameter}`);
  if (!node) return beat.value?.kind === "sample" && !watching.value ? 1 : last;
  return Math.min(last, node.column + Number(backward));
}

function network(figure: Fitted | null) {
  if (!figure) return isSketched.value && parts.scene.value!.data.image ? <ImageNetwork /> : <Matrices />;
  return (
    <div
      class="sheet"
      data-room={parts.figures.value!.room.join()}
      data-stale={figure.sketch !== isSketched.value || undefined}
      style={`width:${rem(figure.width)}`}
    >
      <NeuronMaps figure={figure} />
      <RunFigure figure={figure} id="figure" />
      <Tooltip figure={figure} />
      <Typing figure={figure} />
    </div>
  );
}

export function Diagram() {
  const room = useSize<HTMLDivElement>(report, `${watching.value} ${isSketched.value}`), figures = parts.figures.value;
  const figure = figures && fitted(figures.main, figures.room[0], focusOf(figures.main));

  // A column that is taller than the room scrolls to keep the active neuron in view.
  useLayoutEffect(() => {
    const box = room.current!, active = box.querySelector(".node.active, .label.active");
    if (!active || !figures || figures.main.height <= figures.room[1] + 10) return;
    const [inner, outer] = [active, box].map((element) => element.getBoundingClientRect());
    box.scrollBy(0, inner.y + inner.height / 2 - outer.y - outer.height / 2);
  }, [beat.value, figures]);

  const building = settingUp.value && figure && parts.scene.value?.network.kind === "layered";
  return (
    <section
      id="diagram"
      class={classes(building && "building", figure?.narrow && "narrow")}
      aria-label={t("diagram.label")}
    >
      <div class="room" ref={room}>
        {network(figure)}
      </div>
      {figures?.other && <PictureSwitch />}
      {building && <Builder figure={figure} />}
    </section>
  );
}
