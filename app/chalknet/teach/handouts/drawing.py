"""Puts an update's numbers on the layout's figure, as marks."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from chalknet.messages import say
from chalknet.teach.figures.figure import Box, Edge, Figure, Node, Point
from chalknet.teach.figures.grid import Room
from chalknet.teach.figures.layout import lay_out
from chalknet.teach.figures.sequences import TARGET_LINE
from chalknet.teach.figures.style import link_widths
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.markup import Markup, letter
from chalknet.teach.formulas.numbers import show
from chalknet.teach.handouts.marks import Colour, Drawing, Label, Mark, Shape, Stroke
from chalknet.teach.handouts.subject import Subject, Which
from chalknet.teach.handouts.typeset import equation

_PAGE_WIDTHS = (700, 780, 860, 1000)


def _arrow(points: tuple[Point, ...], colour: Colour, width: float, dashed: bool = False) -> Stroke:
    *shaft, (x, y) = points
    angle, length, half = math.atan2(y - shaft[-1][1], x - shaft[-1][0]), 8 + 1.6 * width, 2.4 + 0.8 * width

    def back(along: float, across: float) -> Point:
        cos, sin = math.cos(angle), math.sin(angle)
        return round(x - along * cos - across * sin, 1), round(y - along * sin + across * cos, 1)

    head = (back(0, 0), back(length, half), back(length, -half))
    return Stroke((*shaft, back(length - 1, 0)), colour, width, dashed, head)


def _padlock(at: Point) -> Iterator[Mark]:
    x, y = at
    shackle = ((-3, 0), (-3, -5), (-1.5, -7), (1.5, -7), (3, -5), (3, 0))
    yield Shape(Box(x, y - 1, 8.5, 8.5), True, "sheet", None)
    yield Stroke(tuple((x + dx, y + dy) for dx, dy in shackle), "ink", 1.3)
    yield Shape(Box(x, y + 1.5, 4.8, 3.8), False, "ink", None)


@dataclass(frozen=True)
class Pen:
    """Draws the parts of one figure. A value whose place (y3, s3, d3, p7, t0, E) is in `blank` gets an empty box."""

    subject: Subject
    figure: Figure
    blank: Collection[str] = ()

    def _value(self, leaf: Leaf, name: Markup | None = None) -> Markup:
        value = ("blank", self.subject.digits) if leaf.place in self.blank else show(leaf.value, self.subject.digits)
        return value if name is None else equation(name, value)

    @property
    def _backing(self) -> Colour | None:
        """In a crowded figure, links pass behind a neuron's captions."""
        return None if self.figure.all_labels else "sheet"

    def _letter(self, quantity: Literal["sum", "bias"], after: bool = False) -> Markup:
        return letter(self.subject.update.symbols.letters[quantity], prime=after)

    def _sign(self, weight: Leaf) -> Colour:
        """A weight that is left blank shows neither its sign nor its size."""
        if weight.place in self.blank:
            return "soft"
        return "minus" if weight.value < 0 else "plus"

    def _link(self, ends: tuple[Point, Point], weight: Leaf) -> Stroke:
        colour = self._sign(weight)
        width = self.figure.pen * link_widths(0 if colour == "soft" else weight.value).item()
        return _arrow(ends, colour, round(width, 1), dashed=colour == "minus")

    def link(self, edge: Edge, after: bool = False, backward: bool = False) -> Stroke:
        """Colour and dashes tell the weight's sign, and width its size."""
        ends = (edge.end, edge.start) if backward else (edge.start, edge.end)
        return self._link(ends, self.subject.update.weight(edge.parameter, after))

    def frame(self) -> Iterator[Mark]:
        """Headings, feedback wires and empty nodes."""
        figure, size = self.figure, min(self.figure.font, 17)
        for heading in figure.headings:
            words = say(self.subject.language, heading.key, column=heading.column)
            yield Label(heading.at, words, size, "soft", words=True)
            if heading.decay is not None:
                alpha = equation(letter("α"), show(heading.decay, self.subject.digits))
                yield Label((heading.at[0], heading.at[1] + 17), alpha, 14, "soft")
        yield from (_arrow(tuple(wire), "soft", 1) for wire in figure.wires)
        yield from (Stroke(rail, "signal", 1.6) for rail in figure.rails)
        taps = dict.fromkeys(edge.start for edge in figure.edges if edge.tapped)
        yield from (Shape(Box(*tap, 3, 3), True, "signal", None) for tap in taps)
        yield from map(self.shape, figure.nodes)
        for at in filter(None, [edge.lock for edge in figure.edges] + [node.lock for node in figure.nodes]):
            yield from _padlock(at)

    def shape(self, node: Node, fill: Colour | None = None) -> Shape:
        neuron = node.role == "neuron"
        fill = fill or ("sheet" if neuron else "panel")
        return Shape(node.box, self.figure.round and node.role != "input", fill, "ink" if neuron else "soft")

    def name(self, node: Node, after: bool = False) -> Iterator[Label]:
        """Above the value; or outside an input too small for that."""
        font, box = self.figure.font, node.box
        symbol = self.subject.update.symbols.output(node.unit, after and node.role == "neuron")
        if node.named:
            yield Label((box.x, box.y - 0.62 * font), symbol, 0.9 * font, "soft")
        elif node.symbol_at:
            yield Label(node.symbol_at, symbol, 0.9 * font, "soft")

    def inside(self, node: Node, value: Leaf, colour: Colour = "signal") -> Label:
        """Left blank, the node is its own empty box."""
        font, text = self.figure.font, "" if value.place in self.blank else self._value(value)
        return Label((node.box.x, node.box.y + 0.55 * font * node.named), text, font, colour)

    def sum(self, node: Node, value: Leaf, after: bool) -> Iterator[Label]:
        for at in node.below[:1]:
            text = self._value(value, self._letter("sum", after))
            yield Label(at, text, 0.9 * self.figure.font, "sum", backed=self._backing)

    def delta(self, node: Node, value: Leaf, line: int = 0) -> Label:
        """Under the neuron; or in it, in place of its output, where the figure has no room there."""
        if not node.below:
            return self.inside(node, value, "delta")
        text = self._value(value, letter("δ"))
        return Label(node.below[line], text, 0.95 * self.figure.font, "delta", backed=self._backing)

    def weight(self, edge: Edge, after: bool, back: bool = False, backed: Colour = "sheet") -> Label:
        weight, figure = self.subject.update.weight(edge.parameter, after), self.figure
        at = edge.back_label if back else edge.label
        return Label(at, self._value(weight), figure.font, self._sign(weight), backed=backed, framed=figure.framed)

    def bias(self, node: Node, after: bool, backed: Colour | None = None) -> Iterator[Label]:
        if bias := node.bias:
            weight = self.subject.update.weight(bias.parameter, after)
            name = bias.symbol and (self._letter("bias", after) if bias.always else weight.symbol)
            size, backed = 0.9 * self.figure.font, backed or self._backing
            yield Label(bias.at, self._value(weight, name), size, self._sign(weight), bias.anchor, backed=backed)

    def bias_arrow(self, node: Node, after: bool = False) -> Iterator[Mark]:
        """From the bias, or from the input that is always 1."""
        bias, font = node.bias, self.figure.font
        if bias and bias.constant:
            box = bias.constant.box
            yield self._link((box[:2], bias.constant.end), self.subject.update.weight(bias.parameter, after))
            yield Shape(box, False, "panel", "soft")
            yield Label(box[:2], "1", 0.85 * font, "signal")
        elif bias and bias.always and self.figure.round:
            x, y = bias.at
            yield _arrow(((x, y + 0.5 * font), (x, node.box.y - node.box.dy)), "soft", 0.6)

    def target(self, node: Node, slot: int) -> Iterator[Label]:
        if (target := node.target) and target.at:
            leaf = self.subject.update.sample(slot).target(target.output)
            yield Label(target.at, self._value(leaf, leaf.symbol), 0.9 * self.figure.font, "target", "start")

    def error(self, slot: int, after: bool) -> Label:
        leaf = self.subject.update.sample(slot, after).error()
        return Label(self.figure.footer, self._value(leaf, leaf.symbol), self.figure.font, "error", "end")


def paper_figure(subject: Subject, folded: bool = False) -> Figure:
    """The best layout for a page: with every link labelled, then with neurons named, then with larger numbers."""
    network, notation = subject.update.network, subject.update.notation
    rows = max(sum(block.width for block in column.blocks) for column in network.columns)
    neurons = max(column.size for column in network.columns)
    height = min(52 + max(145 * neurons, 80 * rows), 560)
    height += TARGET_LINE * network.outputs * (network.targets_by_tick and not folded)
    figures = [lay_out(network, notation, Room(width, height, subject.digits), folded) for width in _PAGE_WIDTHS]
    return max(figures, key=lambda figure: (figure.all_labels, figure.nodes[-1].named, figure.font / figure.width))


def _values(pen: Pen, node: Node, which: Which, slot: int) -> Iterator[Mark]:
    after = which == "after"
    sample, neuron = pen.subject.update.sample(slot, after), node.role == "neuron"
    yield from pen.name(node, after)
    if not (neuron and which == "backward" and not node.below):
        yield pen.inside(node, sample.output(node.unit))
    if neuron and which == "backward":
        yield pen.delta(node, sample.delta(node.unit))
    elif neuron:
        yield from pen.sum(node, sample.sum(node.unit), after)
    yield from pen.target(node, slot)


def draw(subject: Subject, which: Which, slot: int = 0, blank: Collection[str] = ()) -> Drawing:
    """One of the textbook's figures, for the batch's sample number `slot`. See `Pen` for `blank`."""
    subject.check_figure(which, slot)
    figure, after = paper_figure(subject, which == "folded"), which == "after"
    pen = Pen(subject, figure, frozenset(blank))
    marks: list[Mark] = [pen.link(edge, after, which == "backward") for edge in figure.edges]
    marks += pen.frame()
    marks += [pen.weight(edge, after) for edge in figure.edges if figure.all_labels]
    for node in figure.nodes:
        if node.bias and node.bias.always and which != "backward":
            marks += [*pen.bias_arrow(node, after), *pen.bias(node, after)]
        if which == "folded":
            marks.append(Label(node.box[:2], node.symbol, 0.95 * figure.font))
        else:
            marks += _values(pen, node, which, slot)
    if which != "folded" and subject.update.network.backpropagates:
        marks.append(pen.error(slot, after))
    caption = say(subject.language, f"handout.figure.{which}", sample=subject.sample_number(slot))
    return Drawing(figure.width, figure.height, figure.font, marks, caption)
