"""What `train`, `trace` and `sweep` return. Each holds REST's answer as `answer`, and prints as the CLI does."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from chalknet.core.network import Floats
from chalknet.core.problem import State
from chalknet.data.dataset import Dataset
from chalknet.messages import Language, localise, say
from chalknet.refusals import Refusal
from chalknet.runs import calls
from chalknet.runs.snapshot import Moment
from chalknet.runs.sweeps import SweepRequest, SweepTable
from chalknet.runs.training import Status
from chalknet.scripting import report, tables
from chalknet.scripting.sources import File
from chalknet.spec.model import Stop
from chalknet.spec.setup import Setup
from chalknet.teach.beats import beat_at
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.handouts import figures, latex, notebook, script, stepper, worksheet
from chalknet.teach.handouts.drawing import Which
from chalknet.teach.handouts.subject import Subject, of_lesson
from chalknet.teach.lessons import lessons
from chalknet.teach.scores import baseline

T = TypeVar("T")
# By the end of a file's name; the first that fits is taken.
HANDOUTS: dict[str, Callable[["Traced"], str]] = {
    "steps.html": lambda traced: stepper.stepper(traced.subject),
    ".html": lambda traced: worksheet.worksheet(traced.subject),
    ".tex": lambda traced: latex.latex(traced.subject),
    **{
        f"{which}.svg": partial(lambda which, traced: figures.figure_svg(traced.subject, which), which)
        for which in get_args(Which)
    },
    ".py": lambda traced: script.numpy_script(traced.moment.setup, traced.moment.state.weights),
}
SCRIPTS: dict[str, Callable[["Trained"], str]] = {
    ".py": lambda trained: script.numpy_script(trained.setup, trained.state.weights)
}


def writer_of(file: File, writers: Mapping[str, T]) -> T:
    for ending, writer in writers.items():
        if os.fspath(file).lower().endswith(ending):
            return writer
    raise Refusal("export", "unknown_export", known=", ".join(writers))


def _write(file: File, content: str) -> None:
    try:
        Path(file).expanduser().write_text(content, "utf-8", newline="\n")
    except OSError as error:
        raise Refusal("export", "cannot_write_file", path=os.fspath(file), problem=error.strerror or "") from None


class Trained:
    """A trained network, with the fields of POST /api/train's answer."""

    setup: Setup
    state: State

    def __init__(self, setup: Setup, stop: Stop, state: State, status: Status) -> None:
        self.setup, self.stop, self.state = setup, stop, state
        self._result = result = calls.result(setup, state, status)
        self.status, self.updates, self.epochs = result.status, result.updates, result.epochs
        self.error, self.test_error = result.error, result.test_error
        self.accuracy, self.test_accuracy = result.accuracy, result.test_accuracy
        self.r2, self.test_r2, self.baseline = result.r2, result.test_r2, baseline(setup.data)
        self.data = calls.data_used(setup.data)

    @cached_property
    def answer(self) -> calls.TrainAnswer:
        return calls.train_answer(self.setup, self.stop, self.state, self.status)

    @property
    def network(self) -> dict[str, Any]:
        """A spec's `network`, holding the trained weights."""
        return self.answer.model_dump(include={"network"})["network"]  # type: ignore[no-any-return]

    @property
    def missed(self) -> bool:
        """Whether training came to its limit with the error still not below the one asked for."""
        return self.status == "limit" and self.stop.error is not None and self.error >= self.stop.error

    def outputs(self, rows: Any) -> Floats:
        """[row, output]: what the output neurons give for raw rows."""
        if hasattr(rows, "__array__"):
            rows = np.asarray(rows)
            rows = rows[:, None] if rows.ndim == 1 and len(self.setup.data.encoding.inputs) == 1 else rows
            rows = rows if rows.ndim == 2 and rows.dtype.kind in "biuf" else rows.tolist()
        if not isinstance(rows, np.ndarray) and not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
            raise Refusal("inputs", "rows_shape")
        return calls.outputs_for(self.setup, self.state.weights, rows)

    def predict(self, rows: Any) -> NDArray[Any]:
        """[row, target]: class names, or numbers in the target's own units. Raw rows are scaled as in training."""
        targets = self.setup.data.encoding.targets
        kind = object if any(target.categories for target in targets) else float
        return np.array(self.setup.data.decode(self.outputs(rows)), kind).reshape(-1, len(targets))

    def export(self, file: File) -> None:
        """Writes the network as a standalone NumPy script."""
        _write(file, writer_of(file, SCRIPTS)(self))

    def lines(self, language: Language = "en") -> Iterator[str]:
        if self.setup.data.omissions:
            yield from map(tables.harmless, report.data_lines(self.setup.data, language))
            yield from (report.network_line(self.setup, language), "")
        yield say(language, f"cli.ended.{'missed' if self.missed else self.status}", goal=self.stop.error or 0.0)
        yield from tables.aligned(tables.results([{}], [self._result], language))
        if self.setup.data.omissions and self.baseline is not None:
            yield report.baseline_line(self.setup.data, self.baseline, language)

    def __repr__(self) -> str:
        return "\n".join(self.lines())


class Traced:
    """One update: its numbers, its arithmetic and its handouts."""

    moment: Moment
    subject: Subject

    def __init__(
        self, moment: Moment, lesson: lessons.Lesson | None, own_data: bool, language: Language, digits: int | None
    ) -> None:
        self.moment = moment
        update, data = moment.update(lesson.notation if lesson else Notation()), moment.setup.data
        digits = digits or (lesson.digits if lesson else 3)
        self.subject = Subject(update, data, digits, language)
        if lesson and own_data:
            self.subject = of_lesson(self.subject, lesson, not moment.state.updates)

    @cached_property
    def answer(self) -> calls.TraceAnswer:
        return calls.trace_answer(self.moment.setup, self.moment.trace)

    @property
    def samples(self) -> list[calls.SampleTrace]:
        return self.answer.samples

    @property
    def gradient(self) -> dict[str, Any]:
        return self.answer.gradient

    @property
    def network(self) -> dict[str, Any]:
        """A spec's `network`, holding the weights after the update."""
        return self.answer.model_dump(include={"network"})["network"]  # type: ignore[no-any-return]

    def export(self, file: File) -> None:
        """Writes the handout that the name ends in: .html, steps.html, .tex, .py, or a figure such as forward.svg."""
        _write(file, writer_of(file, HANDOUTS)(self))

    def lines(self) -> Iterator[str]:
        """Every line of arithmetic, made as it is asked for. A sentence is not said twice running."""
        subject, phase, said = self.subject, "", ""
        language = subject.language
        heading = say(language, "cli.update", update=self.moment.state.updates + 1)
        yield f"{subject.heading}. {heading}" if subject.title else heading
        if self.moment.setup.data.omissions:
            yield from report.data_lines(self.moment.setup.data, language)
        for index in range(self.subject.outline.beats):
            beat = beat_at(subject.update, index, subject.digits)
            if beat.phase != phase:
                yield from ("", say(language, f"phase.{(phase := beat.phase)}").upper())
            if (sentence := say(language, beat.sentence, **beat.values)) != said:
                yield (said := sentence)
            yield from (f"    {localise(line.text(), language)}" for line in beat.lines)
            if note := subject.note(beat):
                yield f"    * {note}"
        if subject.credit:
            yield from ("", subject.credit)

    def __str__(self) -> str:
        return "\n".join(map(tables.harmless, self.lines()))

    def __repr__(self) -> str:
        return f"<trace of update {self.moment.state.updates + 1}: {self.subject.outline.beats} beats>"

    def _repr_html_(self) -> str:
        return notebook.figures_html(self.subject)


class Swept:
    """A sweep's table. `rows` are flat dicts, as `pandas.DataFrame` and `csv.DictWriter` take them."""

    _SHOWN_ROWS = 60

    def __init__(self, request: SweepRequest, answer: SweepTable, data: Dataset | None = None) -> None:
        self._data = data
        self.answer, self.status, self.total, self.finished = answer, answer.status, answer.total, answer.finished
        holders = getattr(request.network, "layers", [request.network])
        self._redrawn = not answer.keep_weights and any(holder.weights or holder.biases for holder in holders)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        fields = calls.Result.model_fields
        return [
            {**row.settings, "seed": row.seed, **{name: getattr(row, name) for name in fields}}
            for row in self.answer.rows
        ]

    def _grids(self, language: Language, most: int | None) -> list[tables.Grid]:
        rows = self.answer.rows
        seed = say(language, "cli.column.seed")
        grids = [tables.results([{**row.settings, seed: row.seed} for row in rows], rows, language)]
        if 1 < len(summary := tables.summary(rows, language)) <= len(rows):
            grids.append(summary)
        return [[*grid[: most + 1], ["…"] * len(grid[0])] if most and len(grid) > most + 1 else grid for grid in grids]

    def _remarks(self, language: Language) -> Iterator[str]:
        if self._data and self._data.omissions:
            yield "\n".join(report.data_lines(self._data, language))
        if self._redrawn:
            yield say(language, "cli.drawn")
        if self.status != "done":
            yield say(language, "cli.cut_short", finished=self.finished, total=self.total)

    def lines(self, language: Language = "en", most: int | None = None) -> Iterator[str]:
        for n, grid in enumerate(self._grids(language, most)):
            yield from [""] * bool(n)
            yield from tables.aligned(grid)
        for remark in self._remarks(language):
            yield from ("", *remark.split("\n"))

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        return "\n".join(self.lines(most=self._SHOWN_ROWS))

    def _repr_html_(self) -> str:
        return tables.html(self._grids("en", self._SHOWN_ROWS), self._remarks("en"))
