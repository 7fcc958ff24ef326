"""Results as tables of text, for a terminal or a notebook."""

import json
from collections.abc import Mapping, Sequence
from itertools import groupby
from statistics import median
from typing import Any

from chalknet.messages import Language, localise, say
from chalknet.runs.calls import Result
from chalknet.runs.sweeps import SweepRow
from chalknet.scripting.text import Grid, heading


def setting(value: Any) -> str:
    return str(value) if type(value) in (str, int, float) else json.dumps(value, ensure_ascii=False)


def _figure(name: str, value: str | float | None, language: Language) -> str:
    if name == "status":
        return say(language, f"cli.status.{value}")
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if name.endswith("accuracy"):
        return localise(f"{value:.1%}", language)
    return localise(f"{value:.3f}" if name.endswith("r2") and value > -1000 else f"{value:.6g}", language)


def results(settings: Sequence[Mapping[str, Any]], found: Sequence[Result], language: Language) -> Grid:
    """A row for each result, after its settings. Columns that no row has a value for are left out."""
    names = [name for name in Result.model_fields if not found or any(vars(row)[name] is not None for row in found)]
    return [
        [*(settings[0] if settings else ()), *heading(language, *names)],
        *(
            [*map(setting, own.values()), *(_figure(name, vars(row)[name], language) for name in names)]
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
        grid.append([*map(setting, settings.values()), *(_figure("", figure, language) for figure in figures)])
    return grid
