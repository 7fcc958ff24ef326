"""Marks as SVG elements. They carry their own attributes and no ids, so any number of figures can share a page."""

from functools import lru_cache
from html import escape

import markupsafe

from chalknet.messages import Language
from chalknet.teach.figures.figure import Box, Point, value_width
from chalknet.teach.figures.style import COLOURS
from chalknet.teach.formulas.markup import Markup, plain
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.fonts import with_fonts
from chalknet.teach.handouts.marks import Colour, Drawing, Label, Mark, Shape, Stroke
from chalknet.teach.handouts.typeset import pieces

_SCRIPT = 0.7
_SHIFTS = {"sub": 0.22, "sup": -0.4}
_WIDTHS = {**dict.fromkeys(" .,·′", 0.25), **dict.fromkeys("()", 0.35), **dict.fromkeys("−=", 0.72)}


def _n(value: float) -> str:
    return f"{round(value, 1):g}"


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{_n(x)},{_n(y)}" for x, y in points)


def _width(text: str) -> float:
    """In ems."""
    return sum(_WIDTHS.get(character, 0.5) for character in text)


def _tag(name: str, content: str = "", **attributes: object) -> str:
    """Attributes that are None are left out."""
    written = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items() if value is not None)
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def _paint(colour: Colour | None) -> str | None:
    return colour and f"#{COLOURS[colour]}"


def _stroke(stroke: Stroke) -> str:
    paint, dashes = _paint(stroke.colour), f"{_n(5 + stroke.width)} 3" if stroke.dashed else None
    line = _tag(
        "path",
        d=f"M{_points(stroke.points)}",
        fill="none",
        stroke=paint,
        stroke_width=stroke.width,
        stroke_dasharray=dashes,
    )
    return line + _tag("path", d=f"M{_points(stroke.head)}z", fill=paint) if stroke.head else line


def _shape(shape: Shape) -> str:
    (x, y, dx, dy), fill, outline = shape.box, _paint(shape.fill), _paint(shape.outline)
    if shape.round:
        return _tag("ellipse", cx=_n(x), cy=_n(y), rx=_n(dx), ry=_n(dy), fill=fill, stroke=outline, stroke_width=1.3)
    return _tag(
        "rect", x=_n(x - dx), y=_n(y - dy), width=_n(2 * dx), height=_n(2 * dy), rx=4, fill=fill, stroke=outline
    )


@lru_cache(maxsize=1024)  # a set's sheets have the same symbols and the same few numbers on every page
def _spans(markup: Markup, size: float, language: Language) -> tuple[str, float, float]:
    """The text with its indices shifted, its width, and the width of the empty box that ends it, if any."""
    spans, width, box = [], 0.0, 0.0
    level, ahead = 0.0, 0.0  # the shift of the last span, and how far the next must skip

    def add(text: str, shift: float = 0.0, italic: bool = False) -> None:
        nonlocal level, ahead, width
        form = {
            "dx": _n(ahead) if ahead else None,
            "dy": _n((shift - level) * size) if shift != level else None,
            "font_size": _n(_SCRIPT * size) if shift else None,
            "font_style": "italic" if italic else None,
        }
        written = escape(text.replace(" ", "\xa0"))
        spans.append(_tag("tspan", written, **form) if any(form.values()) else written)
        width += ahead + _width(text) * size * (_SCRIPT if shift else 1)
        level, ahead = shift, 0.0

    for piece in pieces(markup, language):
        if isinstance(piece, str):
            add(piece)
        elif piece[0] == "blank":
            box = value_width(size, piece[1])
        elif piece[0] == "both":
            low, high = (_width(part) * _SCRIPT * size for part in piece[1:])
            add(piece[1], _SHIFTS["sub"])
            ahead = -low
            add(piece[2], _SHIFTS["sup"])
            ahead = max(0, low - high)
        else:
            add(plain(piece[1]), _SHIFTS.get(piece[0], 0), piece[0] == "i")
    return "".join(spans), width, box


def _label(label: Label, language: Language) -> str:
    (x, y), size, anchor = label.at, label.size, label.anchor
    text, width, box = (escape(plain(label.text)), 0.0, 0.0) if label.words else _spans(label.text, size, language)
    left = x - (width + box) * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    under = ""
    if box:
        under = _shape(Shape(Box(left + width + box / 2, y, box / 2, 0.6 * size), False, outline="soft"))
        x, anchor = left + width, "end"
    elif label.backed:
        backing = Box(left + width / 2, y, width / 2 + 3, 0.56 * size)
        under = _shape(Shape(backing, False, label.backed, "soft" if label.framed else None))
    if not text:
        return under
    fill, aligned = None if label.colour == "ink" else _paint(label.colour), None if anchor == "middle" else anchor
    return under + _tag(
        "text", text, x=_n(x), y=_n(y + 0.33 * size), font_size=_n(size), fill=fill, text_anchor=aligned
    )


def element(mark: Mark, language: Language) -> str:
    if isinstance(mark, Label):
        return _label(mark, language)
    return _stroke(mark) if isinstance(mark, Stroke) else _shape(mark)


def svg(drawing: Drawing, language: Language, standalone: bool = False, ground: str = "") -> markupsafe.Markup:
    """An <svg> element, with any elements of `ground` under its marks. A standalone one is white, and has a <style>."""
    elements = markupsafe.Markup("\n".join([ground, *(element(mark, language) for mark in drawing.marks)]))
    written = render(
        "handouts/figure.svg", drawing=drawing, elements=elements, standalone=standalone, language=language
    )
    return markupsafe.Markup(written)


def svg_file(drawing: Drawing, language: Language, ground: str = "") -> str:
    """A whole file, with its fonts."""
    return with_fonts(str(svg(drawing, language, True, ground)))
