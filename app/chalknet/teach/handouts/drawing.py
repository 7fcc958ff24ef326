"""Puts an update's numbers on the layout's figure, as marks."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from chalknet.messages import say
from chalknet.refusals import Refusal, TooLarge
from chalknet.teach.figures.figure import Edge, Figure, Node, Point
from chalknet.teach.figures.layout import Room, is_drawn, lay_out
from chalknet.teach.figures.style import link_widths
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.markup import Markup, letter
from chalknet.teach.formulas.numbers import show
from chalknet.teach.handouts.marks import Colour, Drawing, Label, Mark, Shape, Stroke
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.handouts.typeset import equation

Which = Literal["forward", "backward", "after", "folded"]
_PAGE_WIDTHS = (700, 780, 860, 1000)


def _arrow(points: tuple[Point, ...], colour: Colour, width: float, dashed: bool = False) -> Stroke:
    *shaft, (x, y) = points
    angle, length, half = math.atan2(y - shaft[-1][1], x - shaft[-1][0]), 8 + 1.6 * width, 2.4 + 0.8 * width

    def back(along: float, across: float) -> Point:
        cos, sin = math.cos(angle), math.sin(angle)
        return round(x - along * cos - across * sin, 1), round(y - along * sin + across * cos, 1)

    head = (back(0, 0), back(length, half), back(length, -half))
    return Stroke((*shaft, back(length - 1, 0)), colour, width, dashed, head)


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

    def _letter(self, quantity: Literal["sum", "output", "target", "bias"], after: bool = False) -> Markup:
        return letter(self.subject.update.symbols.letters[quantity], prime=after)

    def link(self, edge: Edge, after: bool = False, backward: bool = False) -> Stroke:
        """Colour and dashes tell the weight's sign, and width its size, unless the weight is left blank."""
        weight = self.subject.update.weight(edge.parameter, after)
        ends = (edge.end, edge.start) if backward else (edge.start, edge.end)
        if weight.place in self.blank or not abs(weight.value) > 0:
            return _arrow(ends, "soft", 0.8)
        width = round(self.figure.pen * link_widths(weight.value).item(), 1)
        return _arrow(ends, "plus" if weight.value > 0 else "minus", width, weight.value < 0)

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
        yield from map(self.shape, figure.nodes)

    def shape(self, node: Node, fill: Colour | None = None) -> Shape:
        neuron = node.role == "neuron"
        fill = fill or ("sheet" if neuron else "panel")
        return Shape(node.box, self.figure.round, fill, "ink" if neuron else "soft")

    def name(self, node: Node, after: bool = False) -> Iterator[Label]:
        """Above the value; or under an input too small for that, if nothing is in the way."""
        font, box = self.figure.font, node.box
        symbol = self.subject.update.symbols.output(node.unit, after and node.role == "neuron")
        under = box._replace(y=box.y + box.dy + 0.65 * font, dy=0.6 * font)
        if node.named:
            yield Label((box.x, box.y - 0.62 * font), symbol, 0.9 * font, "soft")
        elif node.role != "neuron" and not any(under.meets(other.box) for other in self.figure.nodes):
            yield Label(under[:2], symbol, 0.9 * font, "soft")

    def inside(self, node: Node, value: Leaf, colour: Colour = "ink") -> Label:
        """Left blank, the node is its own empty box."""
        font, text = self.figure.font, "" if value.place in self.blank else self._value(value)
        return Label((node.box.x, node.box.y + 0.55 * font * node.named), text, font, colour)

    def sum(self, node: Node, value: Leaf, after: bool) -> Iterator[Label]:
        for at in node.below[:1]:
            text = self._value(value, self._letter("sum", after))
            yield Label(at, text, 0.9 * self.figure.font, "soft", backed=self._backing)

    def delta(self, node: Node, value: Leaf, line: int = 0) -> Label:
        """Under the neuron; or in it, in place of its output, where the figure has no room there."""
        if not node.below:
            return self.inside(node, value, "delta")
        text = self._value(value, letter("δ"))
        return Label(node.below[line], text, 0.95 * self.figure.font, "delta", backed=self._backing)

    def weight(self, edge: Edge, after: bool, back: bool = False, backed: Colour = "sheet") -> Label:
        value = self._value(self.subject.update.weight(edge.parameter, after))
        return Label(
            edge.back_label if back else edge.label, value, self.figure.font, backed=backed, framed=self.figure.framed
        )

    def bias(self, node: Node, after: bool, backed: Colour | None = None) -> Iterator[Label]:
        if node.bias is not None and node.bias_at:
            value = self._value(self.subject.update.weight(node.bias, after), self._letter("bias", after))
            yield Label(node.bias_at, value, 0.9 * self.figure.font, backed=backed or self._backing)

    def bias_arrow(self, node: Node) -> Iterator[Stroke]:
        if node.bias_at and node.bias_always and self.figure.round:
            x, y = node.bias_at
            yield _arrow(((x, y + 0.5 * self.figure.font), (x, node.box.y - node.box.dy)), "soft", 0.6)

    def target(self, node: Node, slot: int) -> Iterator[Label]:
        if node.target is not None and node.target_at:
            leaf = self.subject.update.sample(slot).target(node.target)
            yield Label(node.target_at, self._value(leaf, leaf.symbol), 0.9 * self.figure.font, anchor="start")

    def error(self, slot: int, after: bool) -> Label:
        leaf = self.subject.update.sample(slot, after).error()
        return Label(self.figure.footer, self._value(leaf, leaf.symbol), self.figure.font, anchor="end")


def paper_figure(subject: Subject, folded: bool = False) -> Figure:
    """The best layout for a page: with every link labelled, then with neurons named, then with larger numbers."""
    network, notation = subject.update.network, subject.update.notation
    if not is_drawn(network):
        raise TooLarge("network", "figure_too_large")
    rows = max(sum(block.width for block in column.blocks) for column in network.columns)
    neurons = max(column.size for column in network.columns)
    height = min(52 + max(145 * neurons, 80 * rows), 560)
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
    if which not in get_args(Which):
        raise Refusal("which", "no_such_figure", known=", ".join(get_args(Which)))
    subject.check_figure(which == "folded", slot)
    figure, after = paper_figure(subject, which == "folded"), which == "after"
    pen = Pen(subject, figure, frozenset(blank))
    marks: list[Mark] = [pen.link(edge, after, which == "backward") for edge in figure.edges]
    marks += pen.frame()
    marks += [pen.weight(edge, after) for edge in figure.edges if figure.all_labels]
    for node in figure.nodes:
        if node.bias_always and which != "backward":
            marks += [*pen.bias_arrow(node), *pen.bias(node, after)]
        if which == "folded":
            marks.append(Label(node.box[:2], node.symbol, 0.95 * figure.font))
        else:
            marks += _values(pen, node, which, slot)
    if which != "folded":
        marks.append(pen.error(slot, after))
    caption = say(subject.language, f"handout.figure.{which}", sample=subject.sample_number(slot))
    return Drawing(figure.width, figure.height, figure.font, marks, caption)
