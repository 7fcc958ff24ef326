"""The few kinds of mark that a figure is made of, in the layout's pixels. SVG and TikZ both draw them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from chalknet.teach.figures.figure import Box, Point
from chalknet.teach.formulas.markup import Markup

Colour = Literal["ink", "faint", "positive", "negative", "delta", "paper", "given", "lit", "glow"]
COLOURS: dict[Colour, str] = {
    "ink": "1C1E21",
    "faint": "5B6068",
    "positive": "2166AC",
    "negative": "C95F0A",
    "delta": "8A1C5C",
    "paper": "FFFFFF",
    "given": "F0F1F3",
    "lit": "FFF3C4",
    "glow": "FFDF70",
}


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
    fill: Colour = "paper"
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
