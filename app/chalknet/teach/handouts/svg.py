"""Marks as SVG elements. They carry their own attributes and no ids, so any number of figures can share a page."""

from html import escape

import markupsafe

from chalknet.messages import Language
from chalknet.teach.figures.figure import Box, Point, value_width
from chalknet.teach.figures.style import COLOURS
from chalknet.teach.formulas.markup import plain
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.marks import Drawing, Label, Mark, Shape, Stroke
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


def _stroke(stroke: Stroke) -> str:
    colour = COLOURS[stroke.colour]
    dashes = f' stroke-dasharray="{_n(5 + stroke.width)} 3"' * stroke.dashed
    line = f'<path d="M{_points(stroke.points)}" fill="none" stroke="#{colour}" stroke-width="{stroke.width}"{dashes}/>'
    return line + (f'<path d="M{_points(stroke.head)}z" fill="#{colour}"/>' if stroke.head else "")


def _shape(shape: Shape) -> str:
    x, y, dx, dy = shape.box
    paint = f'fill="#{COLOURS[shape.fill]}"' + (f' stroke="#{COLOURS[shape.outline]}"' if shape.outline else "")
    if shape.round:
        return f'<ellipse cx="{_n(x)}" cy="{_n(y)}" rx="{_n(dx)}" ry="{_n(dy)}" {paint} stroke-width="1.3"/>'
    return f'<rect x="{_n(x - dx)}" y="{_n(y - dy)}" width="{_n(2 * dx)}" height="{_n(2 * dy)}" rx="4" {paint}/>'


def _spans(label: Label, language: Language) -> tuple[str, float, float]:
    """The label's text with its indices shifted, its width, and the width of the empty box that ends it, if any."""
    size, spans, width, box = label.size, [], 0.0, 0.0
    level, ahead = 0.0, 0.0  # the shift of the last span, and how far the next must skip

    def add(text: str, shift: float = 0.0, italic: bool = False) -> None:
        nonlocal level, ahead, width
        form = f' dx="{_n(ahead)}"' * bool(ahead) + f' dy="{_n((shift - level) * size)}"' * (shift != level)
        form += f' font-size="{_n(_SCRIPT * size)}"' * bool(shift) + ' font-style="italic"' * italic
        text = text.replace(" ", "\xa0")
        spans.append(f"<tspan{form}>{escape(text)}</tspan>" if form else escape(text))
        width += ahead + _width(text.replace("\xa0", " ")) * size * (_SCRIPT if shift else 1)
        level, ahead = shift, 0.0

    for piece in pieces(label.text, language):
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
    text, width, box = (escape(plain(label.text)), 0.0, 0.0) if label.words else _spans(label, language)
    left = x - (width + box) * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    under = ""
    if box:
        under = _shape(Shape(Box(left + width + box / 2, y, box / 2, 0.6 * size), False, outline="soft"))
        x, anchor = left + width, "end"
    elif label.backed:
        under = _shape(
            Shape(
                Box(left + width / 2, y, width / 2 + 3, 0.56 * size),
                False,
                label.backed,
                "soft" if label.framed else None,
            )
        )
    form = f' fill="#{COLOURS[label.colour]}"' * (label.colour != "ink")
    form += f' text-anchor="{anchor}"' * (anchor != "middle")
    written = f'<text x="{_n(x)}" y="{_n(y + 0.33 * size)}" font-size="{_n(size)}"{form}>{text}</text>'
    return under + written * bool(text)


def element(mark: Mark, language: Language) -> markupsafe.Markup:
    if isinstance(mark, Label):
        return markupsafe.Markup(_label(mark, language))
    return markupsafe.Markup(_stroke(mark) if isinstance(mark, Stroke) else _shape(mark))


def svg(drawing: Drawing, language: Language, standalone: bool = False) -> markupsafe.Markup:
    """An <svg> element; a standalone one has a white ground and a <style> for its fonts."""
    return svg_of(drawing, [element(mark, language) for mark in drawing.marks], language, standalone)


def svg_of(drawing: Drawing, elements: list[str], language: Language, standalone: bool) -> markupsafe.Markup:
    """The same, of elements that are already written."""
    return markupsafe.Markup(
        render(
            "handouts/figure.svg",
            drawing=drawing,
            elements=map(markupsafe.Markup, elements),
            standalone=standalone,
            language=language,
        )
    )
