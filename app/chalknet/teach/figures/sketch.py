"""The network as it is watched learning: each neuron a picture of what it answers, with weights if they are few.

It always fits its room. A recurrent network's inputs stand above the ticks, as in its figure; y(0) = 0 is left out.
"""

import math
from typing import NamedTuple

import numpy as np

from chalknet.core.network import Network
from chalknet.teach.figures.figure import NAME_LINE, Bias, Box, Edge, Figure, Heading, NameRoom, Node, Point, Target
from chalknet.teach.figures.grid import NAME_WIDTH, Room
from chalknet.teach.figures.labels import label_all
from chalknet.teach.formulas.markup import letter
from chalknet.teach.formulas.notation import Notation, Symbols

_TOP, _MARGIN = 32, 4
_LARGEST_MAP, _LARGEST_DISC, _SMALLEST = 150, 54, 6
_RAIL_PITCH, _WIDEST_STEP, _LOOSEST_PITCH = 44, 330, 150
_NAMED_PITCHES = (44, 62)  # the least that leave a name one line, and two
_CROWDED = 1.4  # names go if they would bring the columns closer than so many nodes' sides
_NAME_OVERHANG = 12  # a name that is no more than this wider than its node is centred under it
_LABELLED_LINKS, _LABELLED_FONT, _BIAS_LINE = 10, 16, 56


class _Sizes(NamedTuple):
    side: float  # of a node
    xs: list[float]  # the columns' middles
    rails: list[float]  # the heights of a recurrent network's inputs
    top: float  # where the rows begin
    span: float
    names: list[float]  # the width of the inputs' names, and of the outputs'


def _is_labelled(network: Network) -> bool:
    return not network.recurrent and network.links <= _LABELLED_LINKS and len(network.columns) <= 2


def _names(network: Network, room: Room, pitch: float) -> tuple[int, list[float]]:
    """The lines that names take under the fullest column's nodes, and the widths of the inputs' and the outputs'."""
    inputs, outputs = 0 if network.recurrent else room.names[0], room.names[1]
    lines = min(sum(pitch >= least for least in _NAMED_PITCHES), math.ceil(max(inputs, outputs) / NAME_WIDTH))
    widest = NAME_WIDTH if lines > 1 else 0.3 * room.width
    return lines, [min(inputs, widest) if lines else 0, min(outputs, widest)]


def _sizes(network: Network, room: Room) -> _Sizes:
    rails, columns = network.input_width * network.recurrent, len(network.columns) + 1
    rail_pitch = min(_RAIL_PITCH, 0.25 * room.height / max(1, rails))
    heights, top = [_TOP + (n + 0.5) * rail_pitch for n in range(rails)], _TOP + rails * rail_pitch
    span = room.height - top - _MARGIN
    pitch = span / max(network.inputs * (not rails), *(column.size for column in network.columns))
    lines, names = _names(network, room, pitch)

    # The room between two nodes of a column, and that between two columns in a node's sides.
    if _is_labelled(network):
        between, gap = float(_BIAS_LINE), 1.4
    else:
        between, gap = max(0.14 * pitch, 3) + NAME_LINE * lines, 0.9 if columns < 6 else 0.65
    largest = _LARGEST_MAP if room.maps else _LARGEST_DISC
    side = max(_SMALLEST, min(largest, pitch - between, room.width / (columns + gap * (columns - 1))))

    # A wide name stands out at the side, where there are no links.
    left, right = (name - side if name > side + _NAME_OVERHANG else 0 for name in names)
    steps = columns - (1.7 if network.inputs_by_tick else 1)  # a sequence needs no column for its inputs
    step = min(_WIDEST_STEP, (room.width - 2 * _MARGIN - left - right - max(side, 36)) / steps)
    if (left or right) and step < _CROWDED * side:
        return _sizes(network, room._replace(names=(0, 0)))
    xs = [round((room.width + left - right) / 2 + (steps / 2 - n) * step, 1) for n in reversed(range(columns))]
    lift = 4 if rails else max(4, NAME_LINE * lines / 2)  # what is written under a node belongs to its row
    return _Sizes(side, xs, heights, top - lift, span, names)


def _stacked(sizes: _Sizes, column: int, count: int) -> list[Box]:
    pitch, half = min(sizes.span / count, max(_LOOSEST_PITCH, 2.2 * sizes.side)), sizes.side / 2
    ys = [round(sizes.top + sizes.span / 2 + (n - (count - 1) / 2) * pitch, 1) for n in range(count)]
    return [Box(sizes.xs[column], y, half, half) for y in ys]


def _room_under(box: Box, sizes: _Sizes, count: int) -> int:
    """How many lines of text there is room for."""
    return int((min(sizes.span / count, _LOOSEST_PITCH + sizes.side) - 2 * box.dy - 4) // NAME_LINE)


def _name(box: Box, is_input: bool, width: float, lines: int) -> NameRoom:
    """Under the node; if it is the wider, outwards from the side that has the links."""
    y, lines = box.y + box.dy + 10, min(lines, 2)
    if width <= 2 * box.dx + _NAME_OVERHANG:
        return NameRoom((box.x, y), "middle", 2 * box.dx + _NAME_OVERHANG, lines)
    if is_input:
        return NameRoom((box.x + box.dx, y), "end", width, lines)
    return NameRoom((box.x - box.dx, y), "start", width, lines)


def _inputs(sizes: _Sizes, symbols: Symbols) -> list[Node]:
    network = symbols.network
    if sizes.rails:
        half = min(sizes.side, 2 * (sizes.rails[0] - _TOP) - 4) / 2
        xs = sizes.xs[1:] if network.inputs_by_tick else sizes.xs[:1]
        boxes = [Box(x, y, half, half) for x in xs for y in sizes.rails]
        nodes = [
            Node(j, "input", j // len(sizes.rails) + network.inputs_by_tick, box, symbols.output(j))
            for j, box in enumerate(boxes)
        ]
        for node in nodes if half >= NAME_LINE and not network.inputs_by_tick else ():
            node.symbol_at = (node.box.x + half + 12, node.box.y - 12)
        return nodes
    nodes = [Node(j, "input", 0, box, symbols.output(j)) for j, box in enumerate(_stacked(sizes, 0, network.inputs))]
    for node in nodes:
        if (lines := _room_under(node.box, sizes, len(nodes))) > 0 and sizes.names[0]:
            node.name = _name(node.box, True, sizes.names[0], lines)
        elif lines > 0:
            node.symbol_at = (node.box.x, node.box.y + node.box.dy + 11)
    return nodes


def _neurons(sizes: _Sizes, symbols: Symbols) -> list[Node]:
    network, nodes = symbols.network, []
    for c, column in enumerate(network.columns, 1):
        for i, box in enumerate(_stacked(sizes, c, column.size)):
            node = Node(column.first + i, "neuron", c, box, symbols.output(column.first + i))
            node.hidden = network.recurrent and i >= network.outputs
            if network.bias != "none" and column.biases + i in network.frozen:
                node.lock = (box.x + box.dx, box.y - box.dy + 4)
            is_output = column is network.columns[-1] and not node.hidden
            if is_output and sizes.names[1] and (lines := _room_under(box, sizes, column.size)) > 0:
                node.name, node.target = _name(box, False, sizes.names[1], lines), Target(i, "", None)
            nodes.append(node)
    return nodes


def _edges(network: Network, nodes: list[Node], sizes: _Sizes) -> list[Edge]:
    index = {node.unit: n for n, node in enumerate(nodes)}
    gap, edges = sizes.xs[1] - sizes.xs[0] - sizes.side, []
    for node in nodes[network.inputs :]:
        end = (node.box.x - node.box.dx, node.box.y)
        for link in network.incoming(node.unit):
            if link.source is None or link.source not in index:
                continue
            box, tapped = nodes[index[link.source]].box, bool(sizes.rails) and link.source < network.inputs
            start = (box.x + box.dx, box.y)
            if tapped and network.inputs_by_tick:
                start = (box.x - box.dx, box.y)
            elif tapped:
                start = (end[0] - gap * (0.55 + 0.3 * link.source / len(sizes.rails)), box.y)
            middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
            edges.append(Edge(link.parameter, index[link.source], index[node.unit], start, end, tapped, label=middle))
    return edges


def _bends(edge: Edge) -> tuple[Point, Point]:
    (x0, y0), (x1, y1) = edge.start, edge.end
    if x0 >= x1 - 1:  # a sequence's input stands right over the neurons that it feeds
        x = round(x1 - min(34, 8 + (y1 - y0) / 8), 1)
    elif edge.tapped:  # down from the rail, and round into the neuron
        return (x0, round((y0 + 2 * y1) / 3, 1)), (round((2 * x0 + x1) / 3, 1), y1)
    else:
        x = round((x0 + x1) / 2, 1)
    return (x, y0), (x, y1)


def _lock(network: Network, edge: Edge) -> None:
    """A frozen link has its padlock near its end: on its Bézier curve, of which a line is one."""
    if edge.parameter in network.frozen:
        t = 0.8 if edge.bends else 0.68
        shares = np.array([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3])
        x, y = shares @ [edge.start, *(edge.bends or (edge.start, edge.end)), edge.end]
        edge.lock = (float(x), float(y))


def _label(figure: Figure, room: Room, symbols: Symbols) -> None:
    """Gives a small network its weights and biases, if there is room for them all."""
    network, neurons = symbols.network, [node for node in figure.nodes if node.role == "neuron"]
    figure.font, figure.framed = _LABELLED_FONT, False
    for node in neurons if network.bias != "none" else ():
        column, i = network.locate(node.unit)
        parameter = network.columns[column].biases + i
        symbol = symbols.parameter(parameter) if symbols.notation.bias == "weight" else letter(symbols.letters["bias"])
        node.bias = Bias(parameter, (node.box.x, node.box.y - node.box.dy - 12), True, symbol)
    for edge in figure.edges:
        _lock(network, edge)
    figure.all_labels = label_all(figure, room, pairs=False)
    if not figure.all_labels:
        for node in neurons:
            node.bias = None


def sketch(network: Network, notation: Notation, room: Room) -> Figure:
    symbols, sizes = Symbols(network, notation), _sizes(network, room)
    nodes = _inputs(sizes, symbols) + _neurons(sizes, symbols)
    edges = _edges(network, nodes, sizes)
    key = "figure.tick" if network.recurrent else "figure.layer"
    headings = [Heading((x, 12), key if n else "figure.inputs", n) for n, x in enumerate(sizes.xs)]
    headings = headings[network.inputs_by_tick :]
    links_to_a_pixel = len(edges) / len(network.columns) / (sizes.xs[1] - sizes.xs[0] - sizes.side + _LARGEST_DISC)
    pen = 0.6 if links_to_a_pixel > 0.16 else 0.9 if links_to_a_pixel > 0.06 else 1.25
    figure = Figure(room.width, room.height, 14, pen, False, nodes, edges, headings, (0, 0), False)
    figure.sketch, figure.maps = True, room.maps
    for node in () if network.inputs_by_tick else nodes[: len(sizes.rails)]:
        start = (node.box.x + node.box.dx, node.box.y)
        figure.rails.append((start, max((edge.start for edge in edges if edge.source == node.unit), default=start)))
    if edges and _is_labelled(network):
        _label(figure, room, symbols)
    if not figure.all_labels:
        for edge in edges:
            edge.bends = _bends(edge)
            _lock(network, edge)
    return figure
