"""A figure's nodes, with the spots for what is written around each: bias, sum, delta, name and target."""

from chalknet.teach.figures.figure import NAME_LINE, Bias, Box, Constant, NameRoom, Node, Point, Target, value_width
from chalknet.teach.figures.grid import Grid, Room
from chalknet.teach.formulas.markup import letter
from chalknet.teach.formulas.notation import Symbols


def _bias(grid: Grid, node: Node, parameter: int, has_room: bool, symbols: Symbols) -> Bias:
    x, y, dx, dy = node.box
    if not has_room:
        return Bias(parameter, (x, grid.top - 10), False, symbols.parameter(parameter))
    if symbols.notation.bias != "weight":
        return Bias(
            parameter, (x, y - dy - (1.15 if grid.round else 0.6) * grid.line), True, letter(symbols.letters["bias"])
        )
    half = 0.5 * grid.font
    if grid.round:
        constant = Constant(Box(x - 0.75 * dx, y - dy - 1.05 * grid.line, half, half), (x - 0.34 * dx, y - 0.94 * dy))
    else:
        constant = Constant(Box(x - dx + half, y - dy - 1.05 * grid.line, half, half), (x - dx + half + 4, y - dy))
    return Bias(parameter, (constant.end[0] + 0.4 * grid.font, y - dy - 0.7 * grid.line), True, None, "start", constant)


def _lock_of(bias: Bias, node: Node, grid: Grid) -> Point:
    """Beside the bias's arrow; where it has none, at the neuron's corner."""
    x, y, dx, dy = node.box
    if grid.round and bias.always and not bias.constant:
        return x + 1.1 * grid.font, y - dy - 0.25 * grid.line
    return x + dx + 0.5 * grid.font, y - dy


def column_of(
    grid: Grid, column: int, x: float, units: list[int], rows: int, is_named: bool, symbols: Symbols
) -> list[Node]:
    """Nodes spread over the figure's height. If `is_named`, each wants a line above it for a name."""
    network, line = symbols.network, grid.line
    pitch = min(grid.span / len(units), max(grid.span / rows, 2 * grid.dy + (3.9 + 1.5 * is_named) * line))
    spare = int((pitch - 2 * grid.dy - (10 if grid.round else 4)) / line)
    below, above = min(spare, 2), spare >= 3
    lift = (below - above) * line / 2 - (0.3 * line if grid.round else 0)
    nodes = []
    for n, unit in enumerate(units):
        y = round(grid.top + grid.span / 2 + (n - (len(units) - 1) / 2) * pitch - lift, 1)
        box = Box(x, y, grid.dx, grid.dy)
        node = Node(unit, "neuron", column, box, symbols.output(unit), named=grid.round and grid.dy >= 30)
        if unit < network.columns[0].first:
            node.role = "input" if unit < network.inputs else "state"
            if not node.named and pitch - 2 * grid.dy >= line:
                node.symbol_at = (x, y + grid.dy + 0.55 * line)
        else:
            c, i = network.locate(unit)
            node.below = [(x, y + grid.dy + (k + 0.62) * line) for k in range(below)]
            if network.bias != "none":
                node.bias = _bias(grid, node, network.columns[c].biases + i, above, symbols)
                node.lock = _lock_of(node.bias, node, grid) if node.bias.parameter in network.frozen else None
        if network.recurrent and node.role != "input":
            i = (unit - network.inputs) % network.columns[0].size
            node.hidden, node.unfed = i >= network.outputs, i >= network.columns[0].blocks[0].rows
        nodes.append(node)
    return nodes


def held_inputs(grid: Grid, x: float, symbols: Symbols) -> list[Node]:
    """The plates that the rails start from."""
    nodes = []
    for unit, y in enumerate(grid.rails):
        box = Box(x, y, grid.dx, 0.85 * grid.font)
        nodes.append(Node(unit, "input", 0, box, symbols.output(unit), symbol_at=(x + grid.dx + 14, y - 11)))
    return nodes


def name_inputs(inputs: list[Node], grid: Grid, room: Room) -> None:
    """A name ends where its input's links begin, so that none runs through it."""
    for node in inputs if room.names[0] else ():
        x, y, dx, dy = node.box
        if not grid.narrow:
            node.name = NameRoom((x - dx - 6, y), "end", room.names[0] - 6)
        elif grid.rails:
            node.name, node.symbol_at = NameRoom((x + dx + 4, y - 10), "start", grid.step), None
        elif node.symbol_at or node.named:
            lines = 2 if grid.span / len(inputs) - 2 * dy > 2 * NAME_LINE else 1
            width = grid.left + dx - 2
            node.name, node.symbol_at = NameRoom((x + dx, y + dy + 10), "end", width, lines), None


def targets_beside(outputs: list[Node], grid: Grid, room: Room, x: float, symbols: Symbols) -> None:
    """Each output's name and target, from `x` on to the right."""
    right = outputs[0].box.x + grid.dx + grid.right
    is_tall = right - x < room.names[1] + value_width(grid.font, room.digits) + 2 * grid.font
    for m, node in enumerate(outputs):
        y = node.box.y
        at = (x, y)
        if room.names[1] and is_tall:
            node.name, at = NameRoom((x, y - 0.55 * grid.line), "start", right - x), (x, y + 0.5 * grid.line)
        elif room.names[1]:
            node.name, at = NameRoom((x, y), "start", room.names[1] - 4), (x + room.names[1], y)
        node.target = Target(m, symbols.target(m), at)


def targets_in_footer(outputs: list[Node], grid: Grid, room: Room, footer: float, symbols: Symbols) -> None:
    """For a narrow figure, which has each output's name over its neuron. Many targets are left to the board."""
    pitch = 0.3 * room.width if len(outputs) <= 2 else value_width(grid.font, room.digits) + 2.5 * grid.font
    fits = len(outputs) <= 2 or (len(symbols.letters["target"]) == 1 and len(outputs) * pitch <= 0.68 * room.width)
    ceiling = grid.top - NAME_LINE
    for m, node in enumerate(outputs):
        x, y, dx, dy = node.box
        node.target = Target(m, symbols.target(m), (2 + m * pitch, footer) if fits else None)
        top = node.bias.at[1] - 0.6 * grid.line if node.bias and node.bias.always else y - dy
        if room.names[1] and top - ceiling >= NAME_LINE:
            centred, leading = (
                NameRoom((x, top - 7), "middle", 2 * dx),
                NameRoom((x - dx, top - 7), "start", 2 * dx + grid.right),
            )
            node.name = centred if room.names[1] <= 2 * dx else leading
        ceiling = node.below[-1][1] + 7 if node.below else y + dy
