"""A chart as SVG: its title, axes, lines, points and legend. It has no style sheet, so that any editor shows it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from chalknet.messages import Language, localise
from chalknet.scripting.text import harmless
from chalknet.teach.figures.style import COLOURS

Point = tuple[float, float]
FONT = 13
LETTER = 7.8  # about the width of one
_LEAST_LEFT, _TOP, _BELOW = 70, 34, 46
_LEGEND_LINE = 19
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def colour(name: str) -> str:
    return f"#{COLOURS[name]}"


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


class Plot:
    """A picture. A notebook shows it, and `str` gives its SVG."""

    def __init__(self, title: str, width: float, height: float) -> None:
        self.title = title
        self._root = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img"})
        self._root.attrib |= {"font-family": "Arial, Helvetica, sans-serif", "font-size": str(FONT)}
        self.add("title").text = harmless(title)
        self.add("rect", width="100%", height="100%", fill=colour("sheet"))
        self.text((8, 19), title, "start", font_weight="bold")
        self.resize(max(width, 16 + 1.05 * LETTER * len(title)), height)

    def resize(self, width: float, height: float) -> None:
        self.width, self.height = round(width), round(height)
        self._root.attrib |= {"width": f"{self.width}", "height": f"{self.height}"}
        self._root.set("viewBox", f"0 0 {self.width} {self.height}")

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.5g}"
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self._root, tag, written)

    def text(self, at: Point, text: str, anchor: str = "middle", turn: int = 0, **attributes: str) -> None:
        turned = {"transform": f"rotate({turn} {at[0]:.1f} {at[1]:.1f})"} if turn else {}
        look = {"fill": colour("ink"), **attributes, **turned}
        self.add("text", x=at[0], y=at[1], text_anchor=anchor, **look).text = harmless(text)

    def stroke(self, points: Iterable[Point], ink: str, width: float, dashed: bool = False) -> ElementTree.Element:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        dashes = {"stroke_dasharray": "6 4"} if dashed else {}
        return self.add(
            "polyline", points=path, fill="none", stroke=ink, stroke_width=width, stroke_linejoin="round", **dashes
        )

    def mark(self, at: Point, ink: str, radius: float, square: bool = False, hollow: bool = False) -> None:
        """Its edge is dark, so that it shows on a map of its own colour."""
        fill, stroke = (colour("sheet"), ink) if hollow else (ink, colour("ink"))
        box = {"x": at[0] - radius, "y": at[1] - radius, "width": 2 * radius, "height": 2 * radius}
        edge = radius / (2.5 if hollow else 6)
        self.add("rect", **box, rx=radius / 4 if square else radius, fill=fill, stroke=stroke, stroke_width=edge)

    def __str__(self) -> str:
        return ElementTree.tostring(self._root, "unicode")

    def __repr__(self) -> str:
        return f"<plot: {self.title}>"

    def _repr_svg_(self) -> str:
        return str(self)


@dataclass(frozen=True)
class Axis:
    """On a logarithmic one, `low` and `high` are whole powers of ten, given by their exponents."""

    label: str
    low: float
    high: float
    log: bool = False

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1 if it is in sight."""
        if self.log:
            value = math.log10(value) if value > 0 else self.low
        return min(100.0, max(-100.0, (value - self.low) / (self.high - self.low)))

    def ticks(self) -> list[tuple[float, str]]:
        """(share, label) of about five round values."""
        length = self.high - self.low
        power = 10.0 ** math.floor(math.log10(length / 6))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= length / 6)
        step = max(1, step) if self.log else step
        values = [n * step for n in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)]
        return [((value - self.low) / length, self._label(value)) for value in values]

    def _label(self, value: float) -> str:
        if not self.log:
            return f"{value:.8g}".replace("-", "−")
        return f"{10**value:g}" if -3 <= value <= 3 else "10" + f"{value:.0f}".translate(_SUPERSCRIPTS)


def _widest(ticks: Iterable[tuple[float, str]]) -> float:
    return LETTER * max(len(label) for _, label in ticks)


class Key(NamedTuple):
    """An entry of a legend."""

    label: str
    ink: str
    sign: Literal["line", "dashes", "circle", "square", "hollow"] = "line"


class Chart(Plot):
    """A plot with axes around a frame of the given size."""

    def __init__(self, title: str, x: Axis, y: Axis, size: Point, language: Language) -> None:
        x_ticks, y_ticks = x.ticks(), y.ticks()
        left = self._left = max(_LEAST_LEFT, round(30 + _widest(y_ticks)))
        super().__init__(title, left + size[0] + max(28, _widest(x_ticks) / 2), _TOP + size[1] + _BELOW)
        self._x, self._y, self._size = x, y, size
        self.frame = {"x": left, "y": _TOP, "width": size[0], "height": size[1]}
        right, bottom = left + size[0], _TOP + size[1]
        labelled_every = math.ceil((_widest(x_ticks) + LETTER) / (size[0] * (x_ticks[1][0] - x_ticks[0][0])))
        for n, (share, label) in enumerate(x_ticks):
            across = left + share * size[0]
            self.stroke([(across, _TOP), (across, bottom + 4)], colour("rule"), 1)
            if n % labelled_every == 0:
                self.text((across, bottom + 18), localise(label, language), fill=colour("soft"))
        for share, label in y_ticks:
            down = bottom - share * size[1]
            self.stroke([(left - 4, down), (right, down)], colour("rule"), 1)
            self.text((left - 7, down + 4), localise(label, language), "end", fill=colour("soft"))
        self.add("rect", **self.frame, fill="none", stroke=colour("faint"))
        self.text((left + size[0] / 2, bottom + 37), shortened(x.label, 40))
        self.text((15, _TOP + size[1] / 2), shortened(y.label, 34), turn=-90)

    def place(self, point: Sequence[float]) -> Point:
        width, height = self._size
        return self._left + self._x.share(point[0]) * width, _TOP + (1 - self._y.share(point[1])) * height

    def line(self, points: Sequence[Point], ink: str, width: float = 1.8, dashed: bool = False) -> None:
        if len(points) == 1:
            self.mark(self.place(points[0]), ink, 3)
        elif points:
            drawn = self.stroke(map(self.place, points), ink, width, dashed)
            self._root.remove(drawn)
            # A picture within the picture cuts off what leaves the frame.
            self.add("svg", **self.frame, viewBox=" ".join(map(str, self.frame.values()))).append(drawn)

    def legend(self, keys: Iterable[Key]) -> None:
        """Beneath the chart, which grows to hold it."""
        x, y = 16.0, self.height + 12.0
        for label, ink, sign in keys:
            label = shortened(label, int((self.width - 46) / LETTER))
            length = 36 + LETTER * len(label)
            if x > 16 and x + length > self.width:
                x, y = 16, y + _LEGEND_LINE
            if sign in ("line", "dashes"):
                self.stroke([(x, y - 4), (x + 18, y - 4)], ink, 2, sign == "dashes")
            else:
                self.mark((x + 12, y - 4), ink, 5, sign == "square", sign == "hollow")
            self.text((x + 23, y), label, "start")
            x += length
            self.resize(self.width, y + 10)
