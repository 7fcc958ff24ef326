"""The sizes that a figure is built from: the largest type, and the roundest neurons, that its room allows."""

from dataclasses import dataclass
from typing import NamedTuple

from chalknet.teach.figures.figure import value_width

WIRE_GAP = 7
FOOTER = 26
NAME_WIDTH = 86  # the most that a long name gets under or over its node
_HEADING, _DECAY, _SHARED_BIAS = 26, 16, 20
_NARROW = 560
_LEAST_PITCH = 22
_CIRCLES = ((22, 52), (20, 46), (18, 40), (16, 35), (15, 30), (14, 26))  # (font, radius)


class Room(NamedTuple):
    width: int
    height: int
    digits: int = 3
    maps: bool = False  # in a sketch, each neuron is a map of its output
    names: tuple[int, int] = (0, 0)  # the width that the inputs' and the outputs' names would take
    boxes: bool = False  # weights are typed in, so each label is as tall as a finger


class Needs(NamedTuple):
    """What a network asks of its room."""

    gaps: int  # between columns
    rows: int  # in the fullest column
    neuron_rows: int  # in the fullest column but the first
    rails: int
    wires: int
    decays: bool
    target: float  # the width of a target's symbol and equals sign, in ems


@dataclass(frozen=True)
class Grid:
    font: int
    round: bool
    dx: float  # a node's half width
    dy: float
    left: float  # the middle of the first column
    step: float  # from one column to the next
    right: float  # what is left after the last column's nodes
    rails: list[float]  # their heights
    top: float  # where the rows begin
    span: float  # the height that they may use
    narrow: bool

    @property
    def line(self) -> float:
        return 1.22 * self.font


def _sides(room: Room, needs: Needs, font: int, dx: float) -> tuple[float, float]:
    """Grid.left and Grid.right. A narrow figure has its names over and under the nodes, and targets in its footer.

    A name that is wider than its node stands out at the side, where there are no links.
    """
    wires = WIRE_GAP * needs.wires
    if room.width < _NARROW:
        under, over = 0 if needs.rails else min(room.names[0], NAME_WIDTH), min(room.names[1], NAME_WIDTH)
        return max(dx, under - dx) + 2 + wires, max(8, over - 2 * dx) + wires
    target = value_width(font, room.digits) + needs.target * font
    # With few outputs a name stands over its target, and with many beside it.
    is_tall = room.height / needs.rows > 4 * font + 20
    after = max(target, room.names[1]) if is_tall else target + room.names[1]
    return dx + 2 + wires + room.names[0], 14 + wires + after


def _rails(room: Room, needs: Needs, font: int) -> tuple[list[float], float]:
    """The rails' heights, and where they end. Boxes on their links need some room under them."""
    top, pitch = _HEADING + _DECAY * needs.decays, 2 * font
    return [top + (n + 0.5) * pitch for n in range(needs.rails)], top + needs.rails * pitch * (1 + room.boxes)


def _circles(room: Room, needs: Needs, font: int, radius: int) -> Grid | None:
    value, narrow = value_width(font, room.digits), room.width < _NARROW
    dx = max(radius, value / 2 + 2)
    left, right = _sides(room, needs, font, dx)
    rails, top = _rails(room, needs, font)
    step, span = (room.width - left - dx - right) / needs.gaps, room.height - top - FOOTER - WIRE_GAP * needs.wires
    gap = value * (1.5 if narrow and rails else 0.8 if narrow else 1.6 if font == 14 else 2.4)
    is_tall = span / needs.neuron_rows >= 2 * radius + 4.5 * font and span / needs.rows >= 2 * radius + 1.7 * font
    if not is_tall or step < 2 * dx + gap:
        return None
    step = min(step, 24 * font if needs.gaps > 1 else 520)
    return Grid(font, True, dx, radius, left, step, right, rails, top, span, narrow)


def _plates(room: Room, needs: Needs) -> Grid:
    font = 16 if room.height / (needs.rows + needs.rails / 2) >= 80 and room.width / needs.gaps >= 220 else 14
    value, narrow = value_width(font, room.digits), room.width < _NARROW
    rails, top = _rails(room, needs, font)
    bottom = FOOTER + WIRE_GAP * needs.wires
    if (room.height - top - bottom) / needs.rows < 5.5 * font + 4:
        top += _SHARED_BIAS
    span = max(room.height - top - bottom, needs.rows * _LEAST_PITCH)
    pitch = span / needs.rows
    dx, dy = value / 2 + 2, min(0.9 * font, pitch / 2 - 1.5)
    left, right = _sides(room, needs, font, dx)
    step = min((room.width - left - dx - right) / needs.gaps, 380)
    if step < 2 * dx + value - 2:  # it cannot fit, so the page will enlarge a part: that part may as well be roomy
        step = 2 * dx + (2.2 if rails else 1.15) * value
    return Grid(font, False, dx, dy, left, step, right, rails, top, span, narrow)


def grid_for(room: Room, needs: Needs, largest_font: int) -> Grid:
    circles = (_circles(room, needs, *size) for size in _CIRCLES if size[0] <= largest_font)
    return next(filter(None, circles), None) or _plates(room, needs)
