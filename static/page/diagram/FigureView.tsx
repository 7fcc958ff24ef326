// Draws a figure that Python has laid out, with the numbers known at the current beat.
import { show } from "../format.ts";
import { t } from "../messages.ts";
import { beat, parts, selected } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import type { Figure, Node } from "../generated.ts";
import { FigureWidth, Label, opens, textWidth } from "./Label.tsx";
import { Links, Weights } from "./Links.tsx";
import { Neurons } from "./Neurons.tsx";
import { reading } from "./reading.ts";

/** The tick that the folded figure shows: the beat's, or the selected neuron's, or the last. */
function shownTick() {
  const now = reading.value, chosen = selected.value?.[0] === "y" ? Number(selected.value.slice(1)) : null;
  const { columns } = parts.scene.value!, unit = now.unit ?? chosen;
  return unit !== null ? now.columnOf(unit) : beat.value?.kind === "sample" ? 0 : columns.length - 1;
}

/** The targets beside their outputs, or in the footer of a narrow figure, and the error. */
function Verdict({ figure }: { figure: Figure }) {
  const now = reading.value, { letters, outputs, data } = parts.scene.value!, { font, footer } = figure;
  const errors = now.errors.map((error) => show(error, parts.figures.value!.digits));
  let x = 2;
  return (
    <g>
      {figure.nodes.map(({ target, target_at }) => {
        const value = target === null ? null : now.target(target);
        if (value === null || (!target_at && outputs > 2)) return null;
        const text = show(value, parts.figures.value!.digits), place = `t${target}`, at = target_at ?? [x, footer[1]];
        x += textWidth(`${letters.target} = ${text}`, font) + 14;
        const actions = data.table
          ? opens(place, [at[0] + 30, at[1]], `${letters.target} = ${text}`, true, false)
          : undefined;
        return (
          <Label
            key={target}
            {...{ at, font, place, text, actions }}
            letter={letters.target}
            anchor="start"
            look="target"
          />
        );
      })}
      {figure.terse && figure.nodes.some((node) => node.below.length) && x < figure.width - 270 && (
        <text class="key" x={x} y={footer[1] + 4} text-anchor="start">{t("diagram.below", { sum: letters.sum })}</text>
      )}
      {errors.length > 0 && (
        <Label
          at={footer}
          font={font}
          place="E"
          letter="E"
          text={errors.at(-1)!}
          was={errors[1] && errors[0]}
          anchor="end"
          look="error"
        />
      )}
    </g>
  );
}

export function FigureView({ figure, id, width = figure.width }: { figure: Figure; id: string; width?: number }) {
  const isFolded = figure.wires.length > 0, tick = isFolded ? shownTick() : 0, scale = width / figure.width;
  const drawn = { figure, unitOf: (node: Node) => node.unit + node.stride * tick };
  const { backward } = reading.value;
  return (
    <svg
      id={id}
      class={`figure ${scale < 0.99 ? "thumbnail" : ""}`}
      viewBox={`0 0 ${figure.width} ${figure.height}`}
      width={width}
      height={figure.height * scale}
      font-size={figure.font}
      role="group"
      aria-label={t(
        isFolded
          ? "diagram.folded"
          : parts.scene.value!.network.kind === "recurrent"
          ? "diagram.unrolled"
          : "diagram.label",
      )}
      data-room={parts.figures.value!.room.join()}
      data-direction={backward ? "backward" : "forward"}
    >
      <FigureWidth.Provider value={figure.width}>
        {figure.headings.map(({ at: [x, y], key, column, decay }) => (
          <g key={column} class="heading">
            <text x={x} y={y + 5}>
              {isFolded && column ? t("figure.tick", { column: tick + 1 }) : t(key, { column })}
            </text>
            {decay !== null && (
              <Label
                at={[x, y + 18]}
                font={14}
                place={`a${column - 1}`}
                letter="α"
                text={show(decay, parts.figures.value!.digits)}
                look="sum"
              />
            )}
          </g>
        ))}
        {figure.wires.map((points, n) => {
          const [x, y] = backward ? points[0] : points.at(-1)!, neuron = figure.nodes.at(n - figure.wires.length)!;
          return (
            <g key={n} class={`feedback ${lit.value === `y${drawn.unitOf(neuron)}` ? "lit" : ""}`}>
              <path d={`M${points.join("L")}`} />
              <path d={backward ? `M${x + 5} ${y - 4}l-5 4l5 4` : `M${x - 5} ${y - 4}l5 4l-5 4`} />
            </g>
          );
        })}
        <Links {...drawn} />
        <Neurons {...drawn} />
        <Weights {...drawn} />
        <Verdict figure={figure} />
      </FigureWidth.Provider>
    </svg>
  );
}
