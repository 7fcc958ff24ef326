// The network: a figure if it is small enough, else its matrices. It tells the server how much room there is.
import { useLayoutEffect } from "preact/hooks";
import { t } from "../messages.ts";
import { beat, parts } from "../run/shown.ts";
import { diagramSize, settingUp } from "../run/view.ts";
import type { Point } from "../generated.ts";
import { useSize } from "../useSize.ts";
import { Builder } from "./Builder.tsx";
import { FigureView } from "./FigureView.tsx";
import { Matrices } from "./Matrices.tsx";
import { NeuronMaps, Tooltip, Typing } from "./overlays.tsx";

/** Sizes are rounded down, so that a class's screens share a few layouts. */
function report(width: number, height: number) {
  const size = [width, height].map((length) => Math.max(120, Math.min(4000, 10 * Math.floor(length / 10)))) as Point;
  if (`${size}` !== `${diagramSize.value}`) diagramSize.value = size;
}

export function Diagram() {
  const room = useSize<HTMLDivElement>(report), figure = parts.figures.value?.main;

  // A figure that is larger than its room scrolls to keep the active neuron in view.
  useLayoutEffect(() => {
    const box = room.current!, active = box.querySelector(".node.active, .label.active");
    if (!active || (box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight)) return;
    const [inner, outer] = [active, box].map((element) => element.getBoundingClientRect());
    const share = beat.value?.phase === "backward" ? 0.3 : 0.65;
    box.scrollBy(
      inner.x + inner.width / 2 - outer.x - share * outer.width,
      inner.y + inner.height / 2 - outer.y - outer.height / 2,
    );
  }, [beat.value, figure]);

  const building = settingUp.value && figure && parts.scene.value?.network.kind === "layered";
  return (
    <section id="diagram" class={building ? "building" : ""} aria-label={t("diagram.label")}>
      <div class="room" ref={room}>
        {figure
          ? (
            <div class="sheet" style={`width:${figure.width}px`}>
              <FigureView figure={figure} id="figure" />
              <NeuronMaps figure={figure} />
              <Tooltip figure={figure} />
              <Typing />
            </div>
          )
          : parts.scene.value && <Matrices />}
      </div>
      {building && (
        <div class="builder-row" style={`width:${figure.width}px`}>
          <Builder figure={figure} />
        </div>
      )}
    </section>
  );
}
