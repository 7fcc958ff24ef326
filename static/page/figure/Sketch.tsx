// The network as it is watched learning: links whose width and colour follow their weights, and neurons as pictures.
import type { Edge, Node } from "../generated.ts";
import { spoken } from "../Math.tsx";
import { lit } from "../run/view.ts";
import { classes, signOf, useDrawing } from "./contents.ts";
import { Rails, Weights } from "./Links.tsx";
import { BiasLabel, Naming, Tag, Tint } from "./Neurons.tsx";

/** A smaller neuron has no room for its number. */
const VALUED_RADIUS = 19;

function Link({ edge }: { edge: Edge }) {
  const { figure: { nodes, pen }, shown } = useDrawing(), { parameter, start, bends, end } = edge;
  const place = `p${parameter}`, { width } = shown.link(parameter);
  const path = bends ? `M${start}C${bends.join(" ")} ${end}` : `M${start}L${end}`;
  const look = classes(
    "link",
    signOf(shown, parameter),
    [edge.source, edge.target].some((n) => lit.value === `y${nodes[n].unit}`) && "active",
    shown.selected === place && "selected",
    lit.value === place && "lit",
  );
  return (
    <g class={look} {...shown.actions(place, edge.label, null)}>
      <path class="reach" d={path} />
      <path
        class="wire"
        d={path}
        stroke-width={(width * pen).toFixed(1)}
        stroke-opacity={(0.1 + 0.17 * width).toFixed(2)}
      />
    </g>
  );
}

function Neuron({ node }: { node: Node }) {
  const { figure: { maps }, shown } = useDrawing(), { unit, box: [x, y, dx, dy] } = node;
  const place = `y${unit}`, trouble = shown.trouble?.(unit), isRoomy = dx >= VALUED_RADIUS;
  const level = maps ? 0 : shown.level?.(unit) ?? 0;
  const text = level && Math.abs(level) < 0.005 ? "≈ 0" : shown.text(place);
  const outline = { x: x - dx, y: y - dy, width: 2 * dx, height: 2 * dy, rx: maps || node.role === "input" ? 5 : dy };
  const look = classes(
    "node",
    node.role,
    maps && "mapped",
    lit.value === place && "lit",
    shown.selected === place && "selected",
    node.hidden && "hidden",
    trouble && "troubled",
  );
  return (
    <>
      <g class={look} {...shown.actions(place, [x, y], [spoken(node.symbol), trouble].filter(Boolean).join(": "))}>
        <rect class="body" {...outline} />
        <Tint {...{ level, outline }} />
        {!maps && isRoomy && text && text.length < 7 && <text class="value" x={x} y={y + 5}>{text}</text>}
        {trouble && isRoomy && <Tag node={node} words={trouble} />}
      </g>
      <BiasLabel {...{ node, unit }} />
      <Naming {...{ node, unit }} />
    </>
  );
}

export function Sketch() {
  const { edges, nodes, all_labels } = useDrawing().figure;
  return (
    <>
      <g class={classes("links", lit.value?.[0] === "y" && "busy")}>
        {edges.map((edge, n) => <Link key={n} edge={edge} />)}
        <Rails />
      </g>
      {nodes.map((node) => <Neuron key={node.unit} node={node} />)}
      {all_labels && <Weights />}
    </>
  );
}
