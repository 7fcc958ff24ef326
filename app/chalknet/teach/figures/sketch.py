"""The network as it is watched learning: each neuron a picture of what it answers, with weights if they are few."""

from typing import Literal

from chalknet.core.network import Network
from chalknet.teach.figures.figure import NAME_LINE, Bias, Box, Edge, Figure, Heading, NameRoom, Node
from chalknet.teach.figures.grid import Room
from chalknet.teach.figures.labels import label_all
from chalknet.teach.formulas.markup import letter
from chalknet.teach.formulas.notation import Notation, Symbols

_TOP, _MARGIN = 28, 6
_LARGEST_MAP, _LARGEST_DISC, _SMALLEST = 150, 54, 6
_RAIL_PITCH = 40
_WIDEST_STEP = 330
_NAMED_PITCH = 44
_LABELLED_LINKS, _LABELLED_GAP, _LABELLED_FONT = 10, 84, 16


def _side(room: Room, columns: int, pitch: float, is_named: bool) -> float:
    """Of a node, which leaves the links about as much of the width, and a name its line."""
    by_height = pitch - max(0.14 * pitch, 3) - (NAME_LINE + 2) * is_named
    by_width = room.width / (columns + (0.9 if columns < 6 else 0.5) * (columns - 1))
    return max(_SMALLEST, min(_LARGEST_MAP if room.maps else _LARGEST_DISC, by_height, by_width))


def _name(node: Node, anchor: Literal["start", "end"], wanted: float, most: float) -> NameRoom:
    """Under the node, and from its outer edge inwards if it is the wider."""
    x, y, dx, dy = node.box
    if wanted <= 2 * dx:
        return NameRoom((x, y + dy + 11), "middle", 2 * dx)
    return NameRoom((x + (dx if anchor == "end" else -dx), y + dy + 11), anchor, most)


def _edges(network: Network, nodes: list[Node], rails: int, gap: float) -> list[Edge]:
    index = {node.unit: n for n, node in enumerate(nodes)}
    edges = []
    for node in nodes[network.inputs :]:
        end = (node.box.x - node.box.dx, node.box.y)
        # The outputs before the first tick are zeros, and are left out.
        for link in (link for link in network.incoming(node.unit) if link.source in index):
            source = index[link.source or 0]
            box, tapped = nodes[source].box, source < rails
            start = (end[0] - gap * (0.7 + 0.25 * source / rails), box.y) if tapped else (box.x + box.dx, box.y)
            middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
            edges.append(Edge(link.parameter, source, index[node.unit], start, end, tapped, middle, middle))
    return edges


def _label(figure: Figure, room: Room, symbols: Symbols) -> None:
    """Gives a small network its weights and biases, if there is room for them all."""
    network, neurons = symbols.network, [node for node in figure.nodes if node.role == "neuron"]
    figure.font, figure.framed = _LABELLED_FONT, False
    for node in neurons if network.bias != "none" else ():
        column, i = network.locate(node.unit)
        parameter = network.columns[column].biases + i
        symbol = symbols.parameter(parameter) if symbols.notation.bias == "weight" else letter(symbols.letters["bias"])
        node.bias = Bias(parameter, (node.box.x, node.box.y - node.box.dy - 12), True, symbol)
    figure.all_labels = label_all(figure, room, pairs=False)
    for node in () if figure.all_labels else neurons:
        node.bias = None


def sketch(network: Network, notation: Notation, room: Room) -> Figure:
    """It always fits its room. A recurrent network's inputs run on rails above the ticks, as in its figure."""
    symbols, units = Symbols(network, notation), list(range(network.units))
    stacks = [units[: network.inputs], *(units[column.units] for column in network.columns)]
    rails = network.inputs if network.recurrent else 0
    rail_pitch = min(_RAIL_PITCH, 0.25 * room.height / max(1, rails))
    top = _TOP + rails * rail_pitch
    span = room.height - top - _MARGIN
    rows = max(map(len, stacks[bool(rails) :]))
    named = [bool(room.names[0]) and not rails, bool(room.names[1])]
    named = [wanted and span / len(stacks[n]) >= _NAMED_PITCH for wanted, n in zip(named, (0, -1), strict=True)]
    is_tight = any(is_named and len(stacks[n]) == rows for is_named, n in zip(named, (0, -1), strict=True))
    side = _side(room, len(stacks), span / rows, is_tight)
    if network.links <= _LABELLED_LINKS and len(stacks) <= 3:
        side = min(side, room.width / (2.4 * len(stacks) - 1.4), max(_SMALLEST, span / rows - 56))
    step = min(_WIDEST_STEP, (room.width - 2 * _MARGIN - max(side, 36)) / (len(stacks) - 1))
    xs = [round(room.width / 2 + (n - (len(stacks) - 1) / 2) * step, 1) for n in range(len(stacks))]

    nodes = []
    for column, stack in enumerate(stacks):
        pitch = min(span / len(stack), 1.9 * side + 2 * NAME_LINE)
        for n, unit in enumerate(stack):
            box = Box(xs[column], round(top + span / 2 + (n - (len(stack) - 1) / 2) * pitch, 1), side / 2, side / 2)
            if rails and not column:
                half = min(side, rail_pitch - 4) / 2
                box = Box(xs[0], _TOP + (n + 0.5) * rail_pitch, half, half)
            node = Node(unit, "neuron" if column else "input", column, box, symbols.output(unit))
            node.map = box if room.maps else None
            node.hidden = bool(rails and column) and n >= network.outputs
            if not column and named[0]:
                node.name = _name(node, "start", room.names[0], 0.45 * room.width)
            elif not column and not rails and pitch - side >= NAME_LINE + 2:
                node.symbol_at = (box.x, box.y + box.dy + 11)
            elif column == len(stacks) - 1 and named[1] and not node.hidden:
                node.name = _name(node, "end", room.names[1], 0.45 * room.width)
            nodes.append(node)

    edges = _edges(network, nodes, rails, step - side)
    key = "figure.tick" if rails else "figure.layer"
    headings = [Heading((x, 12), key if n else "figure.inputs", n) for n, x in enumerate(xs)]
    pen = 0.75 if len(edges) > 60 else 1.0 if len(edges) > 24 else 1.25
    figure = Figure(room.width, room.height, 14, pen, False, nodes, edges, headings, (0, 0), False, sketch=True)
    for node in nodes[:rails]:
        last_tap = max(edge.start for edge in edges if edge.source == node.unit)
        figure.rails.append(((node.box.x + node.box.dx, node.box.y), last_tap))
    if len(edges) <= _LABELLED_LINKS and step - side >= _LABELLED_GAP and span / rows - side >= 44 and not rails:
        _label(figure, room, symbols)
    return figure
