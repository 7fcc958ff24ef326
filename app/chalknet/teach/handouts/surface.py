"""The error surface with its paths of descent, as an SVG file."""

import textwrap
from collections.abc import Iterator, Sequence

import numpy as np

from chalknet.core.network import Floats
from chalknet.messages import Language
from chalknet.teach.figures.figure import Point
from chalknet.teach.figures.relief import SIDE, Relief
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.marks import Colour, Drawing, Label, Mark, Stroke
from chalknet.teach.handouts.subject import legible
from chalknet.teach.handouts.svg import svg_file

_LEFT, _TOP, _SIDE, _RIGHT = 76, 30, 480, 50
_FONT, _LINE = 15, 20
_LETTERS_A_LINE = 70
_COLOURS: tuple[Colour, ...] = ("ink", "signal", "target", "delta", "faint")


def _on_paper(across: float, down: float) -> Point:
    return _LEFT + _SIDE * across, _TOP + _SIDE * down


def _pieces(relief: Relief, path: Floats) -> list[Floats]:
    """A path's unbroken stretches, in the outlines' square. A point that is far outside it is brought nearer."""
    (left, right), (bottom, top) = (axis.ends for axis in relief.axes)
    shares = (np.clip(path[:, 1:], -1e30, 1e30) - (left, top)) / (right - left, bottom - top)
    shares /= np.maximum(1, abs(shares).max(axis=1, keepdims=True) / 100)
    return np.split((SIDE * shares).round(1), np.flatnonzero(np.diff(path[:, 0]) == 0) + 1)


def _axes(relief: Relief) -> Iterator[Mark]:
    across, up = relief.axes
    for share, text in across.ticks:
        x, y = _on_paper(share, 1)
        yield from (Stroke(((x, y), (x, y + 4)), "soft", 1), Label((x, y + 15), text, _FONT, "soft"))
    for share, text in up.ticks:
        x, y = _on_paper(0, 1 - share)
        yield from (Stroke(((x - 4, y), (x, y)), "soft", 1), Label((x - 7, y), text, _FONT, "soft", "end"))
    yield Label((_LEFT + _SIDE + 8, _TOP + _SIDE - 8), across.symbol, 19, anchor="start")
    yield Label((_LEFT, _TOP - 18), up.symbol, 19)
    yield from (Label(_on_paper(*each.label), each.error, 13, "error") for each in relief.contours if each.label)


def surface_svg(
    relief: Relief, paths: Sequence[Floats], here: Point, names: Sequence[str], caption: str, language: Language
) -> str:
    """`paths` are rows of (updates, first weight, second weight), and `names` tell them apart if there are several."""
    marks, y = list(_axes(relief)), _TOP + _SIDE + 24
    for name, colour in zip(names if len(paths) > 1 else (), _COLOURS, strict=False):
        y += _LINE
        marks.append(Stroke(((_LEFT, y), (_LEFT + 26, y)), colour, 2))
        words = textwrap.shorten(legible(name), _LETTERS_A_LINE, placeholder="…")
        marks.append(Label((_LEFT + 34, y), words, _FONT, anchor="start", words=True))
    for line in textwrap.wrap(legible(caption), _LETTERS_A_LINE):
        y += _LINE
        marks.append(Label((_LEFT, y), line, _FONT, "soft", "start", words=True))
    ground = render(
        "handouts/surface.svg",
        box={"x": _LEFT, "y": _TOP, "width": _SIDE, "height": _SIDE},
        side=SIDE,
        contours=relief.contours,
        paths=[(colour, _pieces(relief, path)) for colour, path in zip(_COLOURS, paths, strict=False)],
        here=_pieces(relief, np.array([(0, *here)]))[0][0],
    )
    drawing = Drawing(_LEFT + _SIDE + _RIGHT, y + _LINE, _FONT, marks, legible(caption))
    return svg_file(drawing, language, ground)
