// Draws a figure that Python has laid out, filled with a run's numbers or a student's.
import { show } from "../format.ts";
import type { Node } from "../generated.ts";
import { spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { lit } from "../run/view.ts";
import { rem } from "../useSize.ts";
import { classes, type Contents, DrawingContext, type Fitted, isSmall, useDrawing } from "./contents.ts";
import { Label } from "./Label.tsx";
import { Links, Weights } from "./Links.tsx";
import { Neurons } from "./Neurons.tsx";
import { Sketch } from "./Sketch.tsx";
import { CutLinks, Padlocks } from "./Wiring.tsx";

/** The least distances between columns that leave them their numbers, and in a sketch their titles. */
const NUMBERED_PITCH = 16, TITLED_PITCH = 56;

function Headings({ tick }: { tick: number }) {
  const { figure, shown } = useDrawing(), { headings } = figure;
  return (
    <>
      {headings.map(({ at: [x, y], key, column, decay }, n) => {
        const pitch = Math.abs(x - (headings[n ? n - 1 : 1]?.at[0] ?? Infinity));
        const small = isSmall(figure, column) || (figure.sketch && pitch < TITLED_PITCH);
        if (small && (!column || pitch < NUMBERED_PITCH)) return null;
        const words = figure.wires.length && column ? t("figure.tick", { column: tick + 1 }) : t(key, { column });
        return (
          <g key={column} class="heading">
            <text x={x} y={y + 5}>{small ? column : words}</text>
            {decay !== null && !small && (
              <Label
                at={[x, y + 18]}
                font={14}
                place={`a${column - 1}`}
                symbol={["i", "α"]}
                text={show(decay, shown.digits)}
                look="sum"
              />
            )}
          </g>
        );
      })}
    </>
  );
}

/** The folded figure's paths from each neuron round to its delayed output. */
function Feedback() {
  const { figure: { wires, nodes }, shown, unitOf } = useDrawing();
  return (
    <>
      {wires.map((points, n) => {
        const [x, y] = shown.backward ? points[0] : points.at(-1)!, neuron = nodes.at(n - wires.length)!;
        return (
          <g key={n} class={classes("feedback", lit.value === `y${unitOf(neuron)}` && "lit")}>
            <path d={`M${points.join("L")}`} />
            <path d={shown.backward ? `M${x + 5} ${y - 4}l-5 4l5 4` : `M${x - 5} ${y - 4}l5 4l-5 4`} />
          </g>
        );
      })}
    </>
  );
}

/** The targets and the error. */
function Verdict({ tick }: { tick: number }) {
  const { figure, shown } = useDrawing(), error = shown.text("E");
  return (
    <g>
      {figure.nodes.map(({ target }) => {
        const place = `t${target && target.output + target.stride * tick}`,
          text = target?.at ? shown.text(place) : null;
        if (!target?.at || text === null) return null;
        const { symbol, at } = target, actions = shown.actions(place, at, `${spoken(symbol)} = ${text}`);
        return <Label key={place} {...{ at, place, text, symbol, actions }} anchor="start" look="target" />;
      })}
      {error !== null && (
        <Label
          at={figure.footer}
          place="E"
          symbol={["i", "E"]}
          text={error}
          was={shown.was("E")}
          anchor="end"
          look="error"
        />
      )}
    </g>
  );
}

interface Props {
  figure: Fitted;
  shown: Contents;
  id: string;
  label: string;
  /** The tick, from 0, that a folded figure shows. */
  tick?: number;
  /** Less than the figure's own makes a thumbnail. */
  width?: number;
}

export function FigureView({ figure, shown, id, label, tick = 0, width = figure.width }: Props) {
  const scale = width / figure.width, unitOf = (node: Node) => node.unit + node.stride * tick;
  return (
    <svg
      id={id}
      class={classes("figure", figure.sketch && "sketch", scale < 0.99 && "thumbnail")}
      viewBox={`0 0 ${figure.width} ${figure.height}`}
      style={`width:${rem(width)};height:${rem(figure.height * scale)}`}
      font-size={figure.font}
      role="group"
      aria-label={label}
      data-direction={shown.backward ? "backward" : "forward"}
    >
      <DrawingContext.Provider value={{ figure, shown, unitOf }}>
        <Headings tick={tick} />
        {figure.sketch ? <Sketch /> : (
          <>
            <Feedback />
            <CutLinks />
            <Links />
            <Neurons />
            <Weights />
            <Verdict tick={tick} />
          </>
        )}
        <Padlocks />
      </DrawingContext.Provider>
    </svg>
  );
}
