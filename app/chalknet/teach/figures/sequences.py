"""What a sequence adds to the recurrent network's figures: an input before each tick, and a target under it."""

from chalknet.teach.figures.figure import Box, Node, Target, value_width
from chalknet.teach.figures.grid import Grid
from chalknet.teach.formulas.markup import Markup, letter, row
from chalknet.teach.formulas.notation import Symbols

TARGET_LINE = 24


def tick_inputs(grid: Grid, xs: list[float], symbols: Symbols) -> list[Node]:
    """Plates at the heights where a held input has its rails. `xs` are the columns, that of y(0) first."""
    nodes: list[Node] = []
    for k, x in enumerate(xs[:-1]):
        x += max(0.0, 0.4 * (grid.step - 2 * grid.dx) - 0.5 * grid.dx)
        has_room = grid.step >= 2 * grid.dx + 4 * grid.font  # for its symbol, at the left
        x = round(max(x, grid.dx + 2.5 * grid.font) if has_room else x, 1)
        for y in grid.rails:
            unit, box = len(nodes), Box(x, y, grid.dx, 0.85 * grid.font)
            beside = x - grid.dx - 1.3 * grid.font
            nodes.append(Node(unit, "input", k, box, symbols.output(unit), symbol_at=(beside, y) if has_room else None))
    return nodes


def targets_under_ticks(nodes: list[Node], grid: Grid, top: float, digits: int, symbols: Symbols) -> None:
    """A line for each output, from `top` down. Where the columns stand close, only some ticks have room."""
    network = symbols.network
    width = value_width(grid.font, digits) + (1.2 + 0.45 * len(symbols.letters["target"])) * grid.font
    every = int(width // grid.step) + 1
    for node in nodes:
        if node.role == "neuron" and (m := network.target_of(node.unit)) is not None:
            at = (node.box.x - 0.42 * width, top + (m % network.outputs + 0.5) * TARGET_LINE)
            has_room = (len(network.columns) - node.column) % every == 0
            node.target = Target(m, symbols.target(m), at if has_room else None)


def fold_ticks(nodes: list[Node], symbols: Symbols) -> None:
    """In the folded figure, the first tick's inputs and targets stand for any tick's."""
    network = symbols.network
    for node in nodes:
        if node.role == "input" and network.inputs_by_tick:
            node.symbol, node.stride = on_any_tick(node.symbol), network.input_width
        if node.target and network.targets_by_tick:
            node.target = Target(node.target.output, on_any_tick(node.target.symbol), node.target.at, network.outputs)


def on_any_tick(symbol: Markup) -> Markup:
    """x(1) → x(k)."""
    return row(symbol[1], "(", letter("k"), ")")
