"""What `sweep` returns. It holds REST's answer as `answer`, and prints as the CLI does."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import Any

from threadpoolctl import threadpool_limits

from chalknet.data.dataset import Dataset
from chalknet.messages import Language, localise, say
from chalknet.runs import calls
from chalknet.runs.grids import SweepRequest
from chalknet.runs.sweeps import Sweep
from chalknet.runs.work import Work
from chalknet.scripting import files, notebook, plots, report, tables
from chalknet.scripting.chart import Plot
from chalknet.scripting.history import History, Row
from chalknet.scripting.sources import File
from chalknet.scripting.text import Grid, aligned
from chalknet.scripting.waiting import Waiter

_SHOWN_ROWS = 60
_DRAWN_RUNS = 24
_POINTS = 200


class Swept:
    """A sweep's table. `rows` and `history` are flat dicts, as `pandas.DataFrame` and `csv.DictWriter` take them."""

    EXPORTS = ("history.csv", ".csv", ".svg")

    def __init__(self, request: SweepRequest, ended: Sweep, data: Dataset | None, language: Language) -> None:
        self.answer = answer = ended.table("cancelled")
        self.status, self.total, self.finished = answer.status, answer.total, answer.finished
        self.language = language
        self._keys = [*request.grid, "seed"]  # the columns that tell runs apart
        self._data, self._setups = data, ended.setups()
        self._histories: dict[int, list[Row]] = {}
        holders = getattr(request.network, "layers", [request.network])
        self._redrawn = not answer.keep_weights and any(holder.weights or holder.biases for holder in holders)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        fields = calls.Result.model_fields
        return [
            {**row.settings, "seed": row.seed, **{name: getattr(row, name) for name in fields}}
            for row in self.answer.rows
        ]

    def _histories_of(self, runs: Sequence[int]) -> list[list[Row]]:
        """A sweep keeps only how each run ended, so these are trained again."""
        waiter, known = Waiter(True, " runs"), len(self._histories)

        def retrace(n: int) -> Work[None]:
            if waiter.halted():
                return
            rows = yield from History(self._setups[n](), _POINTS).rows(self.answer.rows[n].updates, waiter.halted)
            if not waiter.halted():
                self._histories[n] = rows

        works = [retrace(n) for n in runs if n not in self._histories]
        with threadpool_limits(1):
            waiter.wait_for(works, lambda: len(self._histories) - known, len(works))
        waiter.hand_back(self)
        return [self._histories[n] for n in runs]

    @cached_property
    def history(self) -> list[dict[str, Any]]:
        """Every run's error curve, at up to 200 epochs. Each row has its run's settings and seed."""
        histories = self._histories_of(range(len(self.answer.rows)))
        return [
            {**run.settings, "seed": run.seed, **row}
            for run, rows in zip(self.answer.rows, histories, strict=True)
            for row in rows
        ]

    @cached_property
    def _drawn(self) -> list[list[int]]:
        """The runs that have a curve, by point of the grid."""
        rows = self.answer.rows
        points = [list(runs) for _, runs in islice(groupby(range(len(rows)), lambda n: rows[n].settings), plots.INKS)]
        return [runs[: _DRAWN_RUNS // len(points)] for runs in points]

    def _name(self, run: int) -> str:
        """Its settings. A path is cut to its last word, unless another path ends in the same."""
        settings = self.answer.rows[run].settings
        words = [path.rpartition(".")[2] for path in settings]
        names = words if len(set(words)) == len(words) else list(settings)
        values = [
            localise(str(value), self.language) if isinstance(value, float) else tables.setting(value)
            for value in settings.values()
        ]
        return "; ".join(f"{name} = {value}" for name, value in zip(names, values, strict=True))

    def curves(self) -> Plot:
        """The error curves, with a colour for each point of the grid: 24 runs of 8 points at most."""
        self._histories_of([n for runs in self._drawn for n in runs])
        groups = {self._name(runs[0]): [self._histories[n] for n in runs] for runs in self._drawn}
        return plots.curves(groups, self.language)

    def export(self, file: File) -> None:
        """Writes what the name ends in: history.csv, any other .csv for the rows, or .svg for the curves."""
        ending = files.ending_of(file, self.EXPORTS)
        if ending == "history.csv":
            content = files.csv_text([*self._keys, *Row.__annotations__], self.history, self.language)
        elif ending == ".csv":
            content = files.csv_text([*self._keys, *calls.Result.model_fields], self.rows, self.language)
        else:
            content = str(self.curves())
        files.write(file, content)

    def _grids(self, most: int | None) -> list[Grid]:
        """The runs, and a summary by point of the grid if it has one. Each is cut to `most` rows."""
        rows, seed = self.answer.rows, say(self.language, "cli.column.seed")
        grids = [tables.results([{**row.settings, seed: row.seed} for row in rows], rows, self.language)]
        if 1 < len(summary := tables.summary(rows, self.language)) <= len(rows):
            grids.append(summary)
        return [[*grid[: most + 1], ["…"] * len(grid[0])] if most and len(grid) > most + 1 else grid for grid in grids]

    def _remarks(self) -> Iterator[list[str]]:
        if self._data and self._data.omissions:
            yield list(report.data_lines(self._data, self.language))
        if self._redrawn:
            yield [say(self.language, "cli.drawn")]
        if self.status != "done":
            yield [say(self.language, "cli.cut_short", finished=self.finished, total=self.total)]

    def lines(self, most: int | None = None) -> Iterator[str]:
        runs, *summary = map(aligned, self._grids(most))
        yield from runs
        for paragraph in (*summary, *self._remarks()):
            yield from ("", *paragraph)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        return "\n".join(self.lines(_SHOWN_ROWS))

    def _repr_html_(self) -> str:
        """The curves, then the summary, then the runs."""
        html = [notebook.pictures([self.curves()])]
        drawn, total = sum(map(len, self._drawn)), len(self.answer.rows)
        if drawn < total:
            html.append(notebook.paragraph([say(self.language, "cli.some_curves", drawn=drawn, total=total)]))
        html += map(notebook.table, reversed(self._grids(_SHOWN_ROWS)))
        html += map(notebook.paragraph, self._remarks())
        return "".join(html)
