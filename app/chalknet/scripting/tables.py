"""Results as tables of text, for a terminal or a notebook."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from statistics import median
from typing import Any

from chalknet.messages import Language, localise, say
from chalknet.runs.calls import Result
from chalknet.runs.sweeps import SweepRow

Grid = list[list[str]]  # the first row is the heading


def harmless(text: str) -> str:
    """Without the codes that would move a terminal's cursor, recolour it or turn its text around."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def heading(language: Language, *columns: str) -> list[str]:
    return [say(language, f"cli.column.{column}") for column in columns]


def _setting(value: Any) -> str:
    return str(value) if type(value) in (str, int, float) else json.dumps(value, ensure_ascii=False)


def _figure(name: str, value: str | float | None, language: Language) -> str:
    if name == "status":
        return say(language, f"cli.status.{value}")
    if not isinstance(value, float):
        return "" if value is None else str(value)
    form = ".1%" if name.endswith("accuracy") else ".3f" if name.endswith("r2") and value > -1000 else ".6g"
    return localise(format(value, form), language)


def results(settings: Sequence[Mapping[str, Any]], found: Sequence[Result], language: Language) -> Grid:
    """A row for each result, after its settings. Columns that no row has a value for are left out."""
    names = [name for name in Result.model_fields if not found or any(vars(row)[name] is not None for row in found)]
    return [
        [*(settings[0] if settings else ()), *heading(language, *names)],
        *(
            [*map(_setting, own.values()), *(_figure(name, vars(row)[name], language) for name in names)]
            for own, row in zip(settings, found, strict=True)
        ),
    ]


def summary(rows: Sequence[SweepRow], language: Language) -> Grid:
    """A row for each point of the grid, over those of its seeds that ran to their end."""
    names = ("runs", "converged", "diverged", "median_epochs", "median_error")
    grid = [[*(rows[0].settings if rows else ()), *heading(language, *names)]]
    for settings, group in groupby((row for row in rows if row.status != "timeout"), lambda row: row.settings):
        runs = list(group)
        counts = (sum(row.status == status for row in runs) for status in ("converged", "diverged"))
        figures = (len(runs), *counts, median(row.epochs for row in runs), median(row.error for row in runs))
        grid.append([*map(_setting, settings.values()), *(_figure("", figure, language) for figure in figures)])
    return grid


def aligned(grid: Grid) -> Iterator[str]:
    """Columns of whole numbers stand to the right, and all others to the left."""
    columns = list(zip(*grid, strict=True))
    pads = [str.rjust if all(cell.isdecimal() for cell in column[1:]) else str.ljust for column in columns]
    widths = [max(map(len, column)) for column in columns]
    for row in grid:
        yield harmless("  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))).rstrip()


def html(grids: Iterable[Grid], remarks: Iterable[str]) -> str:
    def row(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    shown = (f"<table>{row(head, 'th')}{''.join(row(cells, 'td') for cells in body)}</table>" for head, *body in grids)
    return "".join((*shown, *(f"<p>{escape(remark)}</p>" for remark in remarks)))
