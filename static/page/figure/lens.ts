// Fits a figure that is wider than its room: the columns round the active one keep their size, and the rest draw close.
import type { Box, Edge, Figure, Node, Point } from "../generated.ts";
import { type Fitted, isSmall } from "./contents.ts";

const SMALL_PITCH = 24, SMALL_RADIUS = 9, MARGIN = 10;

/** The stretch of the figure that these columns take. */
function extent({ headings, nodes, width }: Figure, first: number, last: number): Point {
  const reach = nodes.at(-1)!.box[2] + MARGIN;
  return [first ? headings[first].at[0] - reach : 0, last < headings.length - 1 ? headings[last].at[0] + reach : width];
}

/** `focus`, the column before it, and as many neighbours as leave the others room to be seen. */
function enlargedColumns(figure: Figure, width: number, focus: number): [number, number] {
  const columns = figure.headings.length;
  const fits = (first: number, last: number) => {
    const [left, right] = extent(figure, first, last);
    return right - left + SMALL_PITCH * (columns - (last - first + 1)) <= width;
  };
  let [first, last] = [focus - 1, focus];
  for (let n = 0; n < columns; n++) {
    if (last < columns - 1 && fits(first, last + 1)) last++;
    if (first > 0 && fits(first - 1, last)) first--;
  }
  return [first, last];
}

/** `focus` is the column, from 1, whose incoming links must be readable. */
export function fitted(figure: Figure, width: number, focus: number): Fitted {
  const columns = figure.headings.length;
  if (figure.width <= width + 1 || columns < 3) return figure;
  const [first, last] = enlargedColumns(figure, width, focus), [left, right] = extent(figure, first, last);
  const pitch = (width - (right - left)) / (columns - (last - first + 1));
  if (pitch <= 0) return figure;
  const lens: Fitted = { ...figure, width, enlarged: [first, last] };

  const middles = figure.headings.map(({ at: [x] }, column) =>
    column < first
      ? (column + 0.5) * pitch
      : column > last
      ? width - (columns - column - 0.5) * pitch
      : x - left + first * pitch
  );
  const shifted = <At extends Point | Box>(at: At) => [at[0] - left + first * pitch, ...at.slice(1)] as At;

  function movedNode(node: Node): Node {
    const { box, bias, name, target, symbol_at } = node;
    const footed = target?.at?.[1] === figure.footer[1];
    // A tick's own input stands over the column before it, and is small whenever either of the two is.
    const feedsNext = node.role === "input" && figure.unrolled && !figure.rails.length;
    const column = feedsNext && node.column === last ? last + 1 : node.column;
    if (isSmall(lens, column)) {
      const radius = Math.min(SMALL_RADIUS, 0.38 * pitch, box[3]);
      const dot: Box = [middles[node.column], box[1], radius, radius];
      const bare = { bias: null, lock: null, name: null, symbol_at: null, below: [], named: false };
      return { ...node, ...bare, column, box: dot, target: footed ? target : null };
    }
    return {
      ...node,
      box: shifted(box),
      below: node.below.map(shifted),
      lock: node.lock && shifted(node.lock),
      symbol_at: symbol_at && shifted(symbol_at),
      name: name && { ...name, at: shifted(name.at) },
      target: target?.at && !footed ? { ...target, at: shifted(target.at) } : target,
      bias: bias && {
        ...bias,
        at: shifted(bias.at),
        constant: bias.constant && { box: shifted(bias.constant.box), end: shifted(bias.constant.end) },
      },
    };
  }

  function movedEdge(edge: Edge): Edge {
    const [source, target] = [lens.nodes[edge.source], lens.nodes[edge.target]];
    const ends = { start: shifted(edge.start), end: shifted(edge.end) };
    if (isSmall(lens, target.column)) ends.end = [target.box[0] - target.box[2], target.box[1]];
    if (!edge.tapped && isSmall(lens, source.column)) ends.start = [source.box[0] + source.box[2], source.box[1]];
    if (edge.tapped && (target.column <= first || target.column > last)) {
      const [x, , dx] = lens.nodes.findLast((node) => node.column === target.column - 1)!.box;
      ends.start = [x + dx + 1, edge.start[1]];
    }
    return {
      ...edge,
      ...ends,
      lock: edge.lock && shifted(edge.lock),
      label: shifted(edge.label),
      back_label: shifted(edge.back_label),
    };
  }

  lens.nodes = figure.nodes.map(movedNode);
  lens.edges = figure.edges.map(movedEdge);
  lens.cut = figure.cut.map(movedEdge);
  lens.headings = figure.headings.map((heading, column) => ({ ...heading, at: [middles[column], heading.at[1]] }));
  lens.rails = figure.rails.map(([[, y]], input) => {
    const [x, , dx] = lens.nodes[input].box;
    const taps = [...lens.edges, ...lens.cut].filter((edge) => edge.source === input);
    return [[x + dx, y], [Math.max(...taps.map(({ start }) => start[0])), y]];
  });
  lens.footer = [width - 4, figure.footer[1]];
  return lens;
}
