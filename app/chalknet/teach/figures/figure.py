"""A figure's geometry as data, in pixels. The page and the exports only draw it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from typing_extensions import TypeAliasType

from chalknet.teach.formulas.markup import Markup

Point = TypeAliasType("Point", tuple[float, float])
Anchor = Literal["start", "middle", "end"]
NAME_LINE = 15  # from one line of a name to the next


class Box(NamedTuple):
    """A rectangle by its centre and its half sizes."""

    x: float
    y: float
    dx: float
    dy: float

    def meets(self, other: "Box") -> bool:
        return abs(self.x - other.x) < self.dx + other.dx and abs(self.y - other.y) < self.dy + other.dy

    def is_cut_by(self, a: Point, b: Point) -> bool:
        """Whether the left-to-right segment from a to b passes through."""
        left, right = max(a[0], self.x - self.dx), min(b[0], self.x + self.dx)
        if left >= right:
            return False
        low, high = sorted(a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0]) for x in (left, right))
        return low < self.y + self.dy and high > self.y - self.dy


@dataclass(frozen=True)
class NameRoom:
    """Where the data's own name for an input or an output goes. `at` is in the middle of its first line."""

    at: Point
    anchor: Anchor
    width: float
    lines: int = 1


@dataclass(frozen=True)
class Constant:
    """The input that is always 1, and its link into a neuron."""

    box: Box
    end: Point


@dataclass(frozen=True)
class Bias:
    parameter: int
    at: Point
    always: bool  # or only while the neuron is active, in a spot that its column shares
    symbol: Markup | None  # None where it is the weight of a drawn link, and so a bare number like the others
    anchor: Anchor = "middle"
    constant: Constant | None = None


@dataclass(frozen=True)
class Target:
    output: int
    symbol: Markup
    at: Point | None  # where its label starts; None if there is no room for it
    stride: int = 0  # in the folded figure it stands for output + stride·tick


@dataclass
class Node:
    """A unit. In the folded figure it stands for unit + stride·tick, for whichever tick is shown."""

    unit: int
    role: Literal["input", "state", "neuron"]
    column: int  # as its heading counts
    box: Box
    symbol: Markup
    stride: int = 0
    named: bool = False  # there is room for the symbol above the value
    symbol_at: Point | None = None  # or else outside the node
    hidden: bool = False  # a recurrent neuron that is not an output
    unfed: bool = False  # a recurrent neuron that gets no input
    bias: Bias | None = None
    below: list[Point] = field(default_factory=list)  # spots for the sum and the delta; 0, 1 or 2 of them
    terse: bool = False  # they are bare numbers, because the columns stand close
    name: NameRoom | None = None
    lock: Point | None = None  # where the padlock of a frozen bias goes
    target: Target | None = None


@dataclass
class Edge:
    """A link. `source` and `target` index the figure's nodes.

    Its weight is printed at `label`; in a figure that labels only the active neuron's links, at `label` when that is
    the target and at `back_label` when it is the source.
    """

    parameter: int
    source: int
    target: int
    start: Point
    end: Point
    tapped: bool = False  # it starts on its input's rail
    lock: Point | None = None  # where a frozen link has its padlock
    bends: tuple[Point, Point] | None = None  # the control points of a sketch's curve
    label: Point = (0, 0)
    back_label: Point = (0, 0)
    stacked: bool = True  # an old and a new value go one above the other, and not side by side
    at_rest: bool = False  # its label can be shown while no link between the same two columns is active


@dataclass(frozen=True)
class Heading:
    at: Point
    key: str  # in the message catalogues
    column: int  # counted from 1; 0 for the inputs
    decay: float | None = None  # α of this tick


@dataclass
class Figure:
    width: float
    height: float
    font: int
    pen: float  # the width of the thinnest link
    round: bool  # neurons are circles, as in a textbook; or else small plates
    nodes: list[Node]
    edges: list[Edge]
    headings: list[Heading]
    footer: Point  # where the error's label ends
    narrow: bool  # labels keep short
    sketch: bool = False  # it is watched learning: links are curves, unless they are few enough to be labelled
    maps: bool = False  # a sketch's nodes are maps of their outputs
    framed: bool = True  # weights sit on their links, in frames; or else there are few, and they need none
    all_labels: bool = False
    pairs: bool = False  # every label has room for an old and a new value
    wires: list[list[Point]] = field(default_factory=list)  # the folded figure's feedback paths, one for each neuron
    rails: list[tuple[Point, Point]] = field(default_factory=list)  # a held input runs along one, past all the ticks
    unrolled: bool = False  # its columns are ticks
    cut: list[Edge] = field(default_factory=list)  # where the links that do not exist would run


def value_width(font: float, digits: int) -> float:
    """The width of a number like −12.345 in the figure's typeface."""
    return font * (0.97 + 0.495 * (digits + 2))
