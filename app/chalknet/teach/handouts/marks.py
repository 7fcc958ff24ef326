"""The few kinds of mark that a figure is made of, in the layout's pixels. SVG and TikZ both draw them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from chalknet.teach.figures.figure import Box, Point
from chalknet.teach.formulas.markup import Markup

# The names, in templates/palette.css, that figures use.
Colour = Literal[
    "ink", "soft", "faint", "sheet", "panel", "mark", "plus", "minus", "signal", "sum", "delta", "target", "error"
]


class Stroke(NamedTuple):
    """A line through `points`, and the corners of its arrowhead, if it has one."""

    points: tuple[Point, ...]
    colour: Colour
    width: float
    dashed: bool = False
    head: tuple[Point, ...] = ()


class Shape(NamedTuple):
    box: Box
    round: bool
    fill: Colour = "sheet"
    outline: Colour | None = "ink"


class Label(NamedTuple):
    """Mathematics, or `words`, with the middle of its height at `at`. A `backed` label hides the lines under it."""

    at: Point
    text: Markup
    size: float
    colour: Colour = "ink"
    anchor: Literal["start", "middle", "end"] = "middle"
    words: bool = False
    backed: Colour | None = None
    framed: bool = False  # or a level line that runs into the number could be read as a minus sign


Mark = Stroke | Shape | Label


@dataclass(frozen=True)
class Drawing:
    """Later marks cover earlier ones."""

    width: float
    height: float
    font: float  # the size of its numbers
    marks: list[Mark]
    caption: str
