"""HTML for a notebook's cell. Nothing in it can restyle the notebook or run in it."""

import base64
from collections.abc import Iterable
from html import escape

from chalknet.scripting.chart import Plot
from chalknet.scripting.text import Grid


def table(grid: Grid) -> str:
    def row(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{row(grid[0], 'th')}{''.join(row(cells, 'td') for cells in grid[1:])}</table>"


def paragraph(lines: Iterable[str]) -> str:
    text = "<br>".join(map(escape, lines))
    return f"<p>{text}</p>" if text else ""


def pictures(plots: Iterable[Plot]) -> str:
    """As images, which are kept where a notebook that is not trusted has its SVG taken out."""

    def image(plot: Plot) -> str:
        source = f"data:image/svg+xml;base64,{base64.b64encode(str(plot).encode()).decode()}"
        style = "display:inline-block;vertical-align:top;max-width:100%;margin:0 8px 8px 0"
        return f'<img src="{source}" alt="{escape(plot.title)}" style="{style}">'

    return f"<div>{''.join(map(image, plots))}</div>"


def frame(title: str, height: int, **attributes: str) -> str:
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    style = f"width:100%;height:{height}px;border:1px solid #8884;box-sizing:border-box"
    return f'<iframe title="{escape(title)}" style="{style}"{written}></iframe>'
