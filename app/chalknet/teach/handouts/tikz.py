"""Marks as a TikZ picture. latex.py defines its colours."""

from chalknet.messages import Language
from chalknet.teach.figures.figure import Point
from chalknet.teach.formulas.markup import plain
from chalknet.teach.handouts.marks import Drawing, Label, Mark, Shape
from chalknet.teach.handouts.mathtex import tex_text, to_tex

_WIDTH, _HEIGHT = 485, 310  # the most that a picture takes of the page, in points
_ANCHORS = {"start": "mid west", "middle": "mid", "end": "mid east"}
_LETTER_SCALE = 0.094  # from a size in points to the scale of 10-point Computer Modern, which runs a little wide


def _path(*points: Point) -> str:
    return " -- ".join(f"({x:.1f},{y:.1f})" for x, y in points)


def _mark(mark: Mark, scale: float, language: Language) -> str:
    if isinstance(mark, Label):
        text = tex_text(plain(mark.text)) if mark.words else f"${to_tex(mark.text, language)}$"
        style = f"text={mark.colour},anchor={_ANCHORS[mark.anchor]},scale={_LETTER_SCALE * mark.size * scale:.2f}"
        style += ",draw=faint,very thin" if mark.framed else ""
        return f"\\node[{style}{f',fill={mark.backed}' if mark.backed else ''}] at {_path(mark.at)} {{{text}}};"
    if isinstance(mark, Shape):
        x, y, dx, dy = mark.box
        paint = f"fill={mark.fill},draw={mark.outline or 'none'}"
        if mark.round:
            return f"\\path[{paint}] {_path((x, y))} ellipse ({dx:.1f} and {dy:.1f});"
        return f"\\path[{paint},rounded corners=2pt] {_path((x - dx, y - dy))} rectangle {_path((x + dx, y + dy))};"
    style = f"{mark.colour},line width={mark.width * scale:.2f}pt" + ",densely dashed" * mark.dashed
    head = f" \\fill[{mark.colour}] {_path(*mark.head)} -- cycle;" if mark.head else ""
    return f"\\draw[{style}] {_path(*mark.points)};{head}"


def tikz(drawing: Drawing, language: Language) -> str:
    scale = min(_WIDTH / drawing.width, _HEIGHT / drawing.height, 11 / drawing.font)
    return "\n".join([
        f"\\begin{{tikzpicture}}[x={scale:.4f}pt,y=-{scale:.4f}pt,inner sep=1.2pt,line width=.6pt]",
        f"\\useasboundingbox (0,0) rectangle {_path((drawing.width, drawing.height))};",
        *(_mark(mark, scale, language) for mark in drawing.marks),
        "\\end{tikzpicture}",
    ])  # fmt: skip
