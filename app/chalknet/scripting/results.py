"""What `train` and `trace` return. Each holds REST's answer as `answer`, and prints as the CLI does."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, cast, get_args

import numpy as np
from numpy.typing import NDArray

from chalknet.core.network import Floats
from chalknet.core.problem import State
from chalknet.messages import Language, localise, say
from chalknet.refusals import Refusal
from chalknet.runs import calls
from chalknet.runs.snapshot import Moment
from chalknet.runs.training import Status
from chalknet.runs.work import finish
from chalknet.scripting import dataframes, files, notebook, plots, report, tables
from chalknet.scripting.chart import Plot
from chalknet.scripting.history import History, Row
from chalknet.scripting.sources import File
from chalknet.scripting.text import Grid, aligned, harmless
from chalknet.spec.model import Stop
from chalknet.spec.setup import Setup
from chalknet.teach.beats import beat_at
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.handouts.subject import Subject, Which, of_lesson
from chalknet.teach.lessons import lessons
from chalknet.teach.scores import baseline

_STEPPER_HEIGHT = 720


class Trained:
    """A trained network, with the fields of POST /api/train's answer."""

    EXPORTS = (".py", ".csv", "curve.svg", "map.svg", "confusion.svg")

    def __init__(
        self, setup: Setup, stop: Stop, state: State, status: Status, history: History, language: Language
    ) -> None:
        self.setup, self.stop, self.state, self._history, self.language = setup, stop, state, history, language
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

    @cached_property
    def history(self) -> list[Row]:
        """The errors at the start, after each epoch and at the end. Past 1,000 epochs, after evenly spaced ones."""
        return finish(self._history.rows(self.updates))

    def curve(self) -> Plot:
        return plots.curve(self.history, self.language)

    def map(self) -> Plot:
        """The answers over the plane of two inputs, or along one."""
        return plots.output_map(self.setup, self.state.weights, self.language)

    def confusion(self) -> Plot:
        """The confusion matrix of the test rows, or of the training rows if there are none."""
        return plots.confusion(self.setup, self.state.weights, self.language)

    @property
    def missed(self) -> bool:
        """Whether training came to its limit with the error still not below the one asked for."""
        return self.status == "limit" and self.stop.error is not None and self.error >= self.stop.error

    def _raw(self, rows: Any) -> Any:
        """An array of numbers, or a list of rows."""
        variables = self.setup.data.encoding.inputs
        if dataframes.is_frame(rows):
            names = [variable.name for variable in variables]
            return dataframes.rows_of(rows, names if all(names) else ())
        if hasattr(rows, "__array__"):
            array = np.asarray(rows)
            array = array[:, None] if array.ndim == 1 and len(variables) == 1 else array
            if array.ndim == 2 and array.dtype.kind in "biuf":
                return array
            rows = array.tolist()
        rows = list(rows) if isinstance(rows, Iterable) else [rows]
        if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
            raise Refusal("inputs", "rows_shape")
        return rows

    def outputs(self, rows: Any) -> Floats:
        """[row, output], or [row, tick, output]: what the output neurons give for raw rows."""
        outputs = calls.outputs_for(self.setup, self.state.weights, self._raw(rows))
        ticks = self.setup.data.encoding.target_ticks
        return outputs.reshape(len(outputs), ticks, self.setup.problem.network.outputs) if ticks else outputs

    def predict(self, rows: Any) -> NDArray[Any]:
        """[row, target]: class names, or numbers in the target's own units. Raw rows are scaled as in training."""
        targets = self.setup.data.encoding.targets
        kind = object if any(target.categories for target in targets) else float
        outputs = self.outputs(rows)
        answers = np.array(self.setup.data.decode(outputs.reshape(-1, self.setup.data.targets.shape[1])), kind)
        return answers.reshape(outputs.shape if outputs.ndim == 3 else (-1, len(targets)))

    def export(self, file: File) -> None:
        """Writes what the name ends in: .py, the history as .csv, or curve.svg, map.svg or confusion.svg."""
        ending = files.ending_of(file, self.EXPORTS)
        if ending == ".py":
            from chalknet.teach.handouts.script import numpy_script  # slow to load

            content = numpy_script(self.setup, self.state.weights)
        elif ending == ".csv":
            content = files.csv_text(list(Row.__annotations__), self.history, self.language)
        else:
            draw = {"curve.svg": self.curve, "map.svg": self.map, "confusion.svg": self.confusion}[ending]
            content = str(draw())
        files.write(file, content)

    def _report(self) -> tuple[list[str], Grid, list[str]]:
        """The lines above the table of results, that table, and the lines below it."""
        data, language = self.setup.data, self.language
        above, below = [], []
        if data.omissions:
            above += [*map(harmless, report.data_lines(data, language)), report.network_line(self.setup, language), ""]
        above.append(say(language, f"cli.ended.{'missed' if self.missed else self.status}", goal=self.stop.error or 0))
        if data.omissions and self.baseline is not None:
            below.append(report.baseline_line(data, self.baseline, language))
        return above, tables.results([{}], [self._result], language), below

    def lines(self) -> Iterator[str]:
        above, grid, below = self._report()
        yield from (*above, *aligned(grid), *below)

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        above, grid, below = self._report()
        drawn = []
        for draw in (self.curve, self.map, self.confusion):
            with suppress(Refusal):  # this data has no such plot
                drawn.append(draw())
        return notebook.paragraph(above) + notebook.table(grid) + notebook.paragraph(below) + notebook.pictures(drawn)


class Traced:
    """One update: its numbers, its arithmetic and its handouts."""

    EXPORTS = ("steps.html", ".html", ".tex", *(f"{which}.svg" for which in get_args(Which)), ".py")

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
    def gradient(self) -> dict[str, Any] | None:
        return self.answer.gradient

    @property
    def network(self) -> dict[str, Any]:
        """A spec's `network`, holding the weights after the update."""
        return self.answer.model_dump(include={"network"})["network"]  # type: ignore[no-any-return]

    def export(self, file: File) -> None:
        """Writes the handout that the name ends in: .html, steps.html, .tex, .py, or a figure such as forward.svg."""
        files.write(file, self._handout(files.ending_of(file, self.EXPORTS)))

    def _handout(self, ending: str) -> str:
        from chalknet.teach.handouts import figures, latex, script, stepper, worksheet  # slow to load

        if ending == ".py":
            return script.numpy_script(self.moment.setup, self.moment.state.weights)
        if ending.endswith(".svg"):
            return figures.figure_svg(self.subject, cast(Which, ending.removesuffix(".svg")))
        write = {"steps.html": stepper.stepper, ".html": worksheet.worksheet, ".tex": latex.latex}[ending]
        return write(self.subject)

    def lines(self) -> Iterator[str]:
        """Every line of arithmetic, made as it is asked for. A sentence is not said twice running."""
        subject, phase, said = self.subject, "", ""
        language = subject.language
        heading = say(language, "cli.update", update=self.moment.state.updates + 1)
        if not subject.update.network.learns:
            yield subject.heading
        else:
            yield f"{subject.heading}. {heading}" if subject.title else heading
        if self.moment.setup.data.omissions:
            yield from report.data_lines(self.moment.setup.data, language)
        for index in range(self.subject.outline.beats):
            beat = beat_at(subject.update, index, subject.digits)
            if beat.phase != phase:
                yield from ("", say(language, f"phase.{beat.phase}").upper())
            sentence = say(language, beat.sentence, **beat.values)
            if sentence != said:
                yield sentence
            phase, said = beat.phase, sentence
            yield from (f"    {localise(line.text(), language)}" for line in beat.lines)
            if note := subject.note(beat):
                yield f"    * {note}"
        if subject.credit:
            yield from ("", subject.credit)

    def __str__(self) -> str:
        return "\n".join(map(harmless, self.lines()))

    def __repr__(self) -> str:
        return f"<trace of update {self.moment.state.updates + 1}: {self.subject.outline.beats} beats>"

    def _repr_html_(self) -> str:
        try:
            page = self._handout("steps.html")
        except Refusal as refusal:  # it has too many beats
            return notebook.paragraph([refusal.reason(self.subject.language)])
        return notebook.frame(self.subject.heading, _STEPPER_HEIGHT, sandbox="allow-scripts", srcdoc=page)
