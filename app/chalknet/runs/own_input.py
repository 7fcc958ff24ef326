"""A reader's own input, passed forward through the network at the cursor."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chalknet.core.trace import Trace, trace
from chalknet.data import pictures
from chalknet.data.dataset import Dataset
from chalknet.data.encoding import Array
from chalknet.data.importing.cells import Cell
from chalknet.refusals import Refusal
from chalknet.runs.snapshot import Moment
from chalknet.teach.probes import OwnInput


class Passed(NamedTuple):
    row: list[Cell]  # raw, as in the data
    trace: Trace  # of that one sample; only its sums and outputs mean anything
    outputs: list[float]
    answers: list[float | str]  # class names, or numbers in the target's own units


def raw_columns(data: Dataset, rows: int | None = None) -> list[Array]:
    """The raw inputs of the training rows, or of the first so many, with each category as its index."""
    if data.points is not None:
        return list(data.points[:rows].T)
    variables = data.encoding.inputs
    parts = np.hsplit(data.inputs[:rows], np.cumsum([variable.width for variable in variables[:-1]], dtype=int))
    return [
        part.argmax(axis=1) if variable.one_hot else part[:, 0] * variable.scale + variable.mean
        for variable, part in zip(variables, parts, strict=True)
    ]


def as_typed(value: float, scale: float) -> float:
    """Without the last bits that scaling a column there and back has added."""
    return 0.0 if abs(value) < 1e-12 * scale else float(f"{value:.12g}")


def first_row(data: Dataset) -> OwnInput:
    row = [
        variable.categories[round(column.item(0))] if variable.categories else as_typed(column.item(0), variable.scale)
        for variable, column in zip(data.encoding.inputs, raw_columns(data, 1), strict=True)
    ]
    return OwnInput(inputs=tuple(row))


def passed_forward(moment: Moment, given: OwnInput) -> Passed:
    data, problem = moment.setup.data, moment.problem
    if given.strokes is None:
        row: list[Cell] = list(moment.setup.flat_rows([given.inputs or ()])[0])
    else:
        row = pictures.drawn(data, given.strokes).tolist()
    rule = problem.rule._replace(batch=1, first_sample=0)
    found = trace(replace(problem, rule=rule, x=data.encode([row]), d=problem.d[:1]), moment.state)
    outputs = found.y[:1, problem.network.answer_units]
    answers = data.decode(outputs)[0] if data.encoding.has_targets else outputs[0].tolist()
    if not np.isfinite([*found.s[0], *(answer for answer in answers if not isinstance(answer, str))]).all():
        raise Refusal("inputs", "overflow")
    return Passed(row, found, outputs[0].tolist(), answers)
