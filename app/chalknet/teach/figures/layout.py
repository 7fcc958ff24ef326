"""Lays a network out as a textbook figure for a given size: left to right, a column for each layer or tick.

The recurrent network has two figures. Unrolled, each tick is a column, with a copy of the held input above the tick
before it. Folded, it is one such tick, with wires that lead the outputs back to the next tick's inputs.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from chalknet.core.network import Network
from chalknet.teach.figures.figure import Box, Edge, Figure, Heading, Node, Point, value_width
from chalknet.teach.figures.labels import place_labels
from chalknet.teach.formulas.markup import letter, row
from chalknet.teach.formulas.notation import Notation, Symbols

DRAWN_WEIGHTS = 150
_DRAWN_LINKS = 1_200
_DRAWN_ROWS = 20
_LEAST_PITCH = 36
_WIRE_GAP = 7


class Room(NamedTuple):
    width: int
    height: int
    digits: int = 3
    maps: bool = False  # each neuron carries a small map of its output
    names: tuple[int, int] = (0, 0)  # the width to leave for the inputs' and the outputs' names


def is_drawn(network: Network) -> bool:
    """Whether the network is small enough for a figure. Larger ones are shown as weight matrices."""
    rows = max(max(sum(block.width for block in column.blocks), column.size) for column in network.columns)
    return network.weights <= DRAWN_WEIGHTS and network.links <= _DRAWN_LINKS and rows <= _DRAWN_ROWS


@dataclass(frozen=True)
class _Grid:
    """The sizes that a figure is built from."""

    font: int
    round: bool
    dx: float  # a node's half width
    dy: float
    thumb: float  # the side of a neuron's map; 0 for none
    left: float
    step: float  # from one column to the next
    top: float
    span: float  # the height that nodes may use
    right: float
    narrow: bool

    @property
    def line(self) -> float:
        return 1.22 * self.font


def _grid(room: Room, gaps: int, rows: int, neuron_rows: int, decays: bool, wires: int, largest: int) -> _Grid:
    narrow = room.width < 560
    before, after = (0, 0) if narrow else room.names
    top, bottom = 26 + 16 * decays, 26 + _WIRE_GAP * wires
    for font, radius in ((22, 52), (20, 46), (18, 40), (16, 35), (15, 30), (14, 26)):
        dx = max(radius, value_width(font, room.digits) / 2 + 2)
        right = 14 + _WIRE_GAP * wires + after + (0 if narrow else value_width(font, room.digits) + 3 * font)
        left = dx + 2 + _WIRE_GAP * wires + before
        step, span = (room.width - left - dx - right) / gaps, room.height - top - bottom
        gap = value_width(font, room.digits) * (0.8 if narrow else 1.6 if font == 14 else 2.4)
        tall = span / neuron_rows >= 2 * radius + 4.5 * font and span / rows >= 2 * radius + 1.7 * font
        if font <= largest and not room.maps and tall and step >= 2 * dx + gap:
            return _Grid(
                font, True, dx, radius, 0, left, min(step, 24 * font if gaps > 1 else 520), top, span, right, narrow
            )
    font = 16 if room.height / rows >= 90 and room.width / gaps >= 220 else 14
    top += 20  # a row for the active neuron's bias
    value, span = value_width(font, room.digits), max(room.height - top - bottom, rows * _LEAST_PITCH)
    right = 6 + _WIRE_GAP * wires + after + (0 if narrow else value + 2 * font)
    thumb = min(span / rows - 8, 44) if room.maps and room.width / (gaps + 1) > 2 * value + 60 else 0
    dx = (value + thumb) / 2 + 2
    left = dx + 2 + _WIRE_GAP * wires + before
    step = min(max((room.width - left - dx - right) / gaps, 2 * dx + value - 2), 380)
    return _Grid(font, False, dx, max(0.9 * font, thumb / 2 + 1), thumb, left, step, top, span, right, narrow)


def _stack(grid: _Grid, x: float, units: list[int], rows: int, symbols: Symbols) -> list[Node]:
    """A column of nodes, spread over the figure's height, with the captions that there is room for."""
    network, line = symbols.network, grid.line
    pitch = min(grid.span / len(units), max(grid.span / rows, 2 * grid.dy + 3.6 * line))
    spare = int((pitch - 2 * grid.dy - (10 if grid.round else 4)) / line)
    below, above = min(spare, 2), spare >= 3
    lift = (below - above) * line / 2 - (0.3 * line if grid.round else 0)
    nodes = []
    for n, unit in enumerate(units):
        y = round(grid.top + grid.span / 2 + (n - (len(units) - 1) / 2) * pitch - lift, 1)
        node = Node(unit, "neuron", Box(x, y, grid.dx, grid.dy), symbols.output(unit), named=grid.dy >= 30)
        if unit < network.columns[0].first:
            node.role = "input" if unit < network.inputs else "state"
            node.name_at = (x - grid.dx, y + grid.dy + 0.55 * line) if pitch - 2 * grid.dy >= line else None
        else:
            c, i = network.locate(unit)
            node.below = [(x, y + grid.dy + (k + 0.62) * line) for k in range(below)]
            if network.bias != "none":
                node.bias, node.bias_always = network.columns[c].biases + i, above
                node.bias_at = (x, y - grid.dy - (1.15 if grid.round else 0.6) * line) if above else (x, grid.top - 10)
        if grid.thumb:
            node.map = Box(x - grid.dx + grid.thumb / 2 + 1, y, grid.thumb / 2, grid.thumb / 2)
        if network.recurrent and unit >= network.inputs:
            i = (unit - network.inputs) % network.columns[0].size
            node.hidden, node.unfed = i >= network.outputs, i >= network.columns[0].blocks[0].rows
        nodes.append(node)
    return nodes


def _rim(box: Box, towards: Box, circle: bool) -> Point:
    """Where a link meets a node: along the radius of a circle, or at the middle of a plate's side."""
    if not circle:
        return box.x + math.copysign(box.dx, towards.x - box.x), box.y
    angle = math.atan2((towards.y - box.y) * 0.6, towards.x - box.x)
    return round(box.x + box.dx * math.cos(angle), 1), round(box.y + box.dy * math.sin(angle), 1)


def _figure(network: Network, notation: Notation, room: Room, folded: bool, largest_font: int) -> Figure:
    symbols, units = Symbols(network, notation), list(range(network.units))
    columns = network.columns[:1] if folded else network.columns
    stacks = [[unit for block in column.blocks for unit in units[block.source :][: block.width]] for column in columns]
    stacks.append(units[columns[-1].units])
    gains = [next((block.gain for block in column.blocks if block.decays), 1.0) for column in network.columns]
    decays, rows = gains[-1] != 1 and not folded, max(map(len, stacks))
    neuron_rows = max(map(len, stacks[1:]))
    grid = _grid(room, len(columns), rows, neuron_rows, decays, columns[0].size if folded else 0, largest_font)
    width = grid.left + grid.step * len(columns) + grid.dx + grid.right
    left = grid.left + max(0, room.width - width) / 2

    nodes: list[Node] = []
    headings, places = [], []
    for n, stack in enumerate(stacks):
        x = round(left + n * grid.step, 1)
        # The last tick keeps to the rows of the others, though no input stands above it.
        padding = stacks[0][: network.inputs] if network.recurrent and n == len(columns) > 1 else []
        placed = _stack(grid, x, padding + stack, rows, symbols)[len(padding) :]
        for node in placed if n else ():
            node.name_at = None  # the first column names the rows
        for node in placed[: network.inputs] if room.names[0] and not (n or grid.narrow) else ():
            node.name_at, node.name_beside = (x - grid.dx - 6, node.box.y), True
        places.append({node.unit: len(nodes) + k for k, node in enumerate(placed)})
        nodes += placed
        key = "inputs" if n == 0 else "neurons" if folded else "tick" if network.recurrent else "layer"
        headings.append(Heading((x, 12), f"figure.{key}", n, gains[n - 1] if decays and n else None))
    for m, node in enumerate(nodes[-columns[-1].size :][: network.outputs]):
        node.target = m
        beside = node.box.x + grid.dx + 8 + (_WIRE_GAP * columns[0].size + 6 if folded else 0)
        node.target_at = None if grid.narrow else (beside, node.box.y)

    edges = []
    for c, column in enumerate(columns):
        for link in (link for unit in units[column.units] for link in network.incoming(unit)):
            if link.source is not None:
                source, target = places[c][link.source], places[c + 1][link.target]
                a, b = nodes[source].box, nodes[target].box
                edges.append(Edge(link.parameter, source, target, _rim(a, b, grid.round), _rim(b, a, grid.round)))

    wires = _fold(nodes, network, symbols, grid.top + grid.span) if folded else []
    width, height = max(width, room.width), grid.top + grid.span + 26 + _WIRE_GAP * len(wires)
    footer = (min(width - 4, left + grid.step * len(columns) + grid.dx + grid.right), height - 12)
    if grid.round and not (grid.narrow or folded):  # close under the outputs
        footer = (footer[0], min(footer[1], nodes[-1].box.y + grid.dy + 3.2 * grid.line))
    pen = grid.font / 15 if grid.round else 0.6 if len(edges) > 100 else 0.85
    figure = Figure(width, height, grid.font, pen, grid.round, nodes, edges, headings, footer, grid.narrow, wires=wires)
    spelled = len(symbols.letters["sum"]) - 1  # "net" takes more room than "s"
    crowded = grid.step < 2 * value_width(grid.font, room.digits) + (3.2 + spelled) * grid.font
    figure.terse = crowded and bool(spelled or not grid.round)
    place_labels(figure, room.digits)
    return figure


def _fold(nodes: list[Node], network: Network, symbols: Symbols, floor: float) -> list[list[Point]]:
    """Makes the first tick stand for any, and returns the wires from each neuron round to its delayed output."""
    size, wires = network.columns[0].size, []
    states, neurons = nodes[network.inputs : -size], nodes[-size:]
    for i, (state, neuron) in enumerate(zip(states, neurons, strict=True)):
        name = letter(symbols.letters["output"], i + 1)
        state.symbol, neuron.symbol = row(name, "(", letter("k"), "−1)"), row(name, "(", letter("k"), ")")
        state.stride = neuron.stride = size
        lane = _WIRE_GAP * (size - i)  # the lowest neuron takes the innermost lane, so wires never cross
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
    return figure
