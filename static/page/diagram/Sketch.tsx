// The network as it is watched learning: links whose width and colour follow their weights, and neurons as pictures.
import { classes, DrawingContext } from "../figure/contents.ts";
import { Weights } from "../figure/Links.tsx";
import { BiasLabel, Tag } from "../figure/Neurons.tsx";
import { Name, Spans } from "../figure/text.tsx";
import { Padlocks } from "../figure/Wiring.tsx";
import type { Edge, Figure, Node } from "../generated.ts";
import { spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { lit } from "../run/view.ts";
import { rem } from "../useSize.ts";
import { contents } from "./contents.ts";

const TITLED_STEP = 56, NUMBERED_STEP = 18, VALUED_RADIUS = 19;

/** Links that carry their weights are straight, as in the figure. */
function curve({ start: [x0, y0], end: [x1, y1], tapped }: Edge, isLabelled: boolean) {
  if (isLabelled) return `M${x0} ${y0}L${x1} ${y1}`;
  const middle = (x0 + x1) / 2, bulge = Math.min(34, 8 + (y1 - y0) / 8);
  // A sequence's input stands right over the neurons that it feeds.
  if (x0 >= x1 - 1) return `M${x0} ${y0}C${x1 - bulge} ${y0} ${x1 - bulge} ${y1} ${x1} ${y1}`;
  return tapped ? `M${x0} ${y0}Q${x0} ${y1} ${x1} ${y1}` : `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}`;
}

function Neuron({ node }: { node: Node }) {
  const shown = contents.value, { unit, map, box: [x, y, dx, dy] } = node, place = `y${unit}`;
  const level = map ? 0 : shown.level!(unit)!,
    text = level && Math.abs(level) < 0.005 ? "≈ 0" : shown.text(place),
    name = node.name && shown.name!(node);
  const trouble = shown.trouble!(unit);
  const outline = { x: x - dx, y: y - dy, width: 2 * dx, height: 2 * dy, rx: map || node.role === "input" ? 5 : dy };
  return (
    <>
      <g
        class={classes(
          "node",
          node.role,
          map && "mapped",
          lit.value === place && "lit",
          shown.selected === place && "selected",
          node.hidden && "hidden",
          trouble && "troubled",
        )}
        {...shown.actions(place, [x, y], [spoken(node.symbol), trouble].filter(Boolean).join(": "))}
      >
        <rect class="body" {...outline} />
        {Boolean(level) && (
          <rect class={`tint ${level < 0 ? "minus" : "plus"}`} {...outline} opacity={Math.abs(level)} />
        )}
        {!map && dx >= VALUED_RADIUS && text && text.length < 7 && <text class="value" x={x} y={y + 5}>{text}</text>}
        {trouble && dx >= VALUED_RADIUS && <Tag node={node} words={trouble} />}
      </g>
      {node.bias && <BiasLabel {...{ node, unit }} bias={node.bias} />}
      {name && <Name words={name} room={node.name!} />}
      {node.symbol_at && (
        <text class="outer-symbol" x={node.symbol_at[0]} y={node.symbol_at[1] + 4} font-size={16}>
          <Spans of={[[node.symbol]]} font={16} />
        </text>
      )}
    </>
  );
}

export function Sketch({ figure }: { figure: Figure }) {
  const { width, height, headings, nodes, edges } = figure, shown = contents.value;
  const step = headings.length > 1 ? headings[1].at[0] - headings[0].at[0] : width, pointed = lit.value;
  const touches = (edge: Edge) =>
    pointed === `y${nodes[edge.source].unit}` || pointed === `y${nodes[edge.target].unit}`;
  return (
    <svg
      id="figure"
      class="figure sketch"
      viewBox={`0 0 ${width} ${height}`}
      style={`width:${rem(width)};height:${rem(height)}`}
      font-size={figure.font}
      role="group"
      aria-label={t("diagram.label")}
    >
      {headings.map(({ at: [x, y], key, column }) => (
        <g key={column} class="heading">
          <text x={x} y={y + 5}>
            {step >= TITLED_STEP ? t(key, { column }) : step >= NUMBERED_STEP && column ? column : ""}
          </text>
        </g>
      ))}
      <g class={classes("links", pointed?.[0] === "y" && "busy")}>
        {edges.map((edge, n) => {
          const place = `p${edge.parameter}`, link = shown.link(edge.parameter), path = curve(edge, figure.all_labels);
          const look = [touches(edge) && "active", shown.selected === place && "selected", pointed === place && "lit"];
          return (
            <g
              key={n}
              class={classes("link", link.negative ? "minus" : "plus", ...look)}
              {...shown.actions(place, edge.label, null)}
            >
              <path class="reach" d={path} />
              <path
                class="wire"
                d={path}
                stroke-width={(link.width * figure.pen).toFixed(1)}
                stroke-opacity={(0.1 + 0.17 * link.width).toFixed(2)}
              />
            </g>
          );
        })}
        {figure.rails.map(([from, to], input) => <path key={input} class="rail" d={`M${from}L${to}`} />)}
      </g>
      <DrawingContext.Provider value={{ figure, shown, unitOf: (node) => node.unit }}>
        {nodes.map((node) => <Neuron key={node.unit} node={node} />)}
        <Padlocks />
        {figure.all_labels && <Weights />}
      </DrawingContext.Provider>
    </svg>
  );
}
