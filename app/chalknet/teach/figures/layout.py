"""Lays a network out as a textbook figure for a given size: left to right, a column for each layer or tick.

The recurrent network has two figures. Unrolled, each tick is a column, and the held input runs above them all on rails,
which every tick taps. Folded, it is one tick, with wires that lead the outputs back to the next tick's inputs.
"""

import math
from dataclasses import replace
from functools import lru_cache

from chalknet.core.network import Network
from chalknet.teach.figures.figure import Box, Edge, Figure, Heading, Node, Point, value_width
from chalknet.teach.figures.grid import FOOTER, WIRE_GAP, Grid, Needs, Room, grid_for
from chalknet.teach.figures.labels import place_labels
from chalknet.teach.figures.nodes import column_of, held_inputs, name_inputs, targets_beside, targets_in_footer
from chalknet.teach.figures.sequences import TARGET_LINE, fold_ticks, targets_under_ticks, tick_inputs
from chalknet.teach.formulas.markup import letter, row
from chalknet.teach.formulas.notation import Notation, Symbols

DRAWN_WEIGHTS = 150
_DRAWN_LINKS = 1_200
_DRAWN_ROWS = 20


def is_drawn(network: Network) -> bool:
    """Whether the network is small enough for a figure. Larger ones are shown as weight matrices."""
    rows = max(max(sum(block.width for block in column.blocks), column.size) for column in network.columns)
    return network.weights <= DRAWN_WEIGHTS and network.links <= _DRAWN_LINKS and rows <= _DRAWN_ROWS


def _rim(box: Box, towards: Box, circle: bool) -> Point:
    """Where a link meets a node: along the radius of a circle, or at the middle of a plate's side."""
    if not circle:
        return box.x + math.copysign(box.dx, towards.x - box.x), box.y
    angle = math.atan2((towards.y - box.y) * 0.6, towards.x - box.x)
    return round(box.x + box.dx * math.cos(angle), 1), round(box.y + box.dy * math.sin(angle), 1)


def _tap(grid: Grid, unit: int, neuron: Box) -> Box:
    """The point of an input's rail that feeds this neuron's tick. Lower rails are tapped earlier, to fan the links."""
    gap = grid.step - 2 * grid.dx
    share = 0.55 + 0.3 * (unit + 0.5) / len(grid.rails)
    return Box(round(neuron.x - grid.dx - share * gap, 1), grid.rails[unit], 0, 0)


def _near_end(start: Point, end: Point) -> Point:
    """A point of a link just short of its arrowhead."""
    share = min(0.4, 32 / math.dist(start, end))
    return round(end[0] + share * (start[0] - end[0]), 1), round(end[1] + share * (start[1] - end[1]), 1)


def _edges(network: Network, grid: Grid, nodes: list[Node]) -> list[Edge]:
    index = {node.unit: n for n, node in enumerate(nodes)}
    edges, whole = [], replace(network, absent=frozenset())
    for node in (node for node in nodes if node.role == "neuron"):
        for link in whole.incoming(node.unit):
            if link.source is None:
                continue
            tapped = link.source < len(grid.rails) and not network.inputs_by_tick
            source = _tap(grid, link.source, node.box) if tapped else nodes[index[link.source]].box
            start, end = _rim(source, node.box, grid.round), _rim(node.box, source, grid.round)
            if grid.rails and link.source < network.inputs and not tapped:
                start = _rim(source, node.box, False)
            lock = _near_end(start, end) if link.parameter in network.frozen else None
            edges.append(Edge(link.parameter, index[link.source], index[node.unit], start, end, tapped, lock))
    return edges


def _headings(network: Network, xs: list[float], folded: bool) -> list[Heading]:
    key = "neurons" if folded else "tick" if network.recurrent else "layer"
    headings = [Heading((xs[0], 12), "figure.inputs", 0)]
    for n, (x, alpha) in enumerate(zip(xs[1:], _decays(network, folded), strict=False), 1):
        headings.append(Heading((x, 12), f"figure.{key}", n, alpha))
    return headings


def _decays(network: Network, folded: bool) -> list[float] | list[None]:
    """α of each column, where the figure shows it."""
    gains = [next((block.gain for block in column.blocks if block.decays), 1.0) for column in network.columns]
    return [None] * len(gains) if folded or gains[-1] == 1 else gains


def _figure(network: Network, notation: Notation, room: Room, folded: bool, largest_font: int) -> Figure:
    symbols, units = Symbols(network, notation), list(range(network.units))
    columns = network.columns[:1] if folded else network.columns
    rails = network.input_width if network.recurrent and not folded else 0
    first_stack = units[rails : network.input_width] + units[network.inputs : columns[0].first]
    stacks = [first_stack, *(units[column.units] for column in columns)]
    under = TARGET_LINE * network.outputs if rails and network.targets_by_tick else 0
    needs = Needs(
        gaps=len(columns),
        rows=max(map(len, stacks)),
        neuron_rows=max(map(len, stacks[1:])),
        rails=rails,
        wires=columns[0].size if folded else 0,
        decays=_decays(network, folded)[0] is not None,
        target=1.3 + 0.45 * len(symbols.letters["target"]) + 0.3 * (network.outputs > 1),
    )
    grid = grid_for(room._replace(height=room.height - under), needs, largest_font)
    used = grid.left + grid.step * needs.gaps + grid.dx + grid.right
    width, height = max(used, room.width), grid.top + grid.span + under + FOOTER + WIRE_GAP * needs.wires
    xs = [round(grid.left + (width - used) / 2 + n * grid.step, 1) for n in range(len(stacks))]

    nodes = tick_inputs(grid, xs, symbols) if network.inputs_by_tick else held_inputs(grid, xs[0], symbols)
    for n, stack in enumerate(stacks):
        is_named = grid.narrow and n == needs.gaps and room.names[1] > 0
        nodes += column_of(grid, n, xs[n], stack, needs.rows, is_named, symbols)
    name_inputs([] if network.inputs_by_tick else nodes[: network.inputs], grid, room)
    outputs = nodes[-columns[-1].size :][: network.outputs]
    footer = (xs[-1] + grid.dx + grid.right - 4, height - 12)
    if under:
        targets_under_ticks(nodes, grid, grid.top + grid.span, room.digits, symbols)
    elif grid.narrow and network.has_targets:
        targets_in_footer(outputs, grid, room, footer[1], symbols)
    elif network.has_targets:
        targets_beside(outputs, grid, room, xs[-1] + grid.dx + 8 + (WIRE_GAP * needs.wires + 4) * folded, symbols)
    if grid.round and not (grid.narrow or folded or under):  # close under the outputs
        footer = (footer[0], min(footer[1], nodes[-1].box.y + grid.dy + 3.2 * grid.line))

    links = _edges(network, grid, nodes)
    edges = [edge for edge in links if edge.parameter not in network.absent]
    pen = grid.font / 15 if grid.round else 0.8 if len(edges) > 100 else 1.0
    headings = _headings(network, xs, folded)
    figure = Figure(width, height, grid.font, pen, grid.round, nodes, edges, headings, footer, grid.narrow)
    figure.wires = _fold(nodes, network, symbols, grid.top + grid.span) if folded else []
    held = [] if network.inputs_by_tick else grid.rails
    figure.rails = [((xs[0] + grid.dx, y), _tap(grid, j, nodes[-1].box)[:2]) for j, y in enumerate(held)]
    figure.unrolled, figure.cut = bool(rails), [edge for edge in links if edge.parameter in network.absent]
    spelled = len(symbols.letters["sum"]) - 1  # "net" takes more room than "s"
    crowded = grid.step < 2 * value_width(grid.font, room.digits) + (3.2 + spelled) * grid.font
    if crowded and (spelled or not grid.round):
        # No link runs under the lowest neuron, so its captions keep their letters, as a key to the rest.
        *others, _ = sorted((node for node in nodes if node.role == "neuron"), key=lambda node: node.box.y)
        for node in others:
            node.terse = True
    place_labels(figure, room)
    return figure


def _fold(nodes: list[Node], network: Network, symbols: Symbols, floor: float) -> list[list[Point]]:
    """Makes the first tick stand for any, and returns the wires from each neuron round to its delayed output."""
    size, wires = network.columns[0].size, []
    states, neurons = nodes[network.input_width : -size], nodes[-size:]
    fold_ticks(nodes, symbols)
    for i, (state, neuron) in enumerate(zip(states, neurons, strict=True)):
        name = letter(symbols.letters["output"], i + 1)
        state.symbol, neuron.symbol = row(name, "(", letter("k"), "−1)"), row(name, "(", letter("k"), ")")
        state.stride = neuron.stride = size
        lane = WIRE_GAP * (size - i)  # the lowest neuron takes the innermost lane, so wires never cross
        out, back = neuron.box.x + neuron.box.dx, state.box.x - state.box.dx
        corners = [(out + lane + 4, neuron.box.y), (out + lane + 4, floor + lane), (back - lane, floor + lane)]
        wires.append([(out, neuron.box.y), *corners, (back - lane, state.box.y), (back, state.box.y)])
    return wires


@lru_cache(maxsize=256)
def lay_out(network: Network, notation: Notation, room: Room, folded: bool = False) -> Figure:
    """The figure, which is larger than `room` only when its numbers could not be read otherwise."""
    figure = _figure(network, notation, room, folded, 99)
    if figure.all_labels and not figure.pairs and figure.font > 16:
        # One size down is worth it if every update can then stay on the figure as old and new.
        smaller = _figure(network, notation, room, folded, figure.font - 1)
        return smaller if smaller.pairs else figure
    if figure.round and not figure.all_labels:
        # Every weight in sight is worth the smallest circles, or plates.
        smallers = (_figure(network, notation, room, folded, font) for font in (14, 0) if font < figure.font)
        return next((smaller for smaller in smallers if smaller.all_labels), figure)
    return figure
