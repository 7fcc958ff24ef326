"""A reader's own input: the form that it is typed into, and what the network makes of it."""

from dataclasses import dataclass

import numpy as np

from chalknet.data.pictures import handwriting
from chalknet.frames.numbers import packed
from chalknet.frames.view import Screen
from chalknet.refusals import Refusal
from chalknet.runs.own_input import Passed, as_typed, first_row, passed_forward, raw_columns
from chalknet.spec.faults import Fault, fault
from chalknet.teach.formulas import forward
from chalknet.teach.formulas.line import Printed, print_line
from chalknet.teach.formulas.markup import Markup, letter, row
from chalknet.teach.formulas.notation import Symbols
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.probes import OwnInput

_DRAWN_PIXELS = 64  # a smaller picture is set pixel by pixel
_PRINTED_TERMS = 9
_LISTED_CLASSES = 12


@dataclass(frozen=True)
class InputField:
    name: str
    symbol: Markup
    categories: tuple[str, ...]
    low: float  # among the training rows
    high: float
    whole: bool


@dataclass(frozen=True)
class InputForm:
    fields: list[InputField]  # none for a picture
    ink: tuple[float, float] | None  # a picture's blank pixel, and its fully inked one
    by_strokes: bool


@dataclass(frozen=True)
class OwnAnswer:
    name: str
    symbol: Markup
    value: float | str


@dataclass(frozen=True)
class ClassOutput:
    name: str
    output: float
    share: float  # of the way from the low target to the high one


@dataclass(frozen=True)
class Tried:
    chosen: bool  # or else it is what the form starts with
    row: list[float | str | None]
    strokes: list[list[tuple[float, float]]] | None
    values: bytes  # every unit's sum, and then the outputs, as eight-byte floats
    answers: list[OwnAnswer]
    classes: list[ClassOutput]  # of many, those with the largest outputs
    lines: list[Printed]  # of the selected neuron, or else of the output that wins


@dataclass(frozen=True)
class Untried:
    fault: Fault


def _is_drawn_on(screen: Screen) -> bool:
    image = screen.shown.setup.data.image
    return image is not None and min(image) ** 2 >= _DRAWN_PIXELS


def input_form(screen: Screen) -> InputForm:
    data = screen.shown.setup.data
    if data.image:
        usual = handwriting(data)
        return InputForm([], (usual.blank, usual.ink), _is_drawn_on(screen))
    encoding, fields = data.encoding, []
    width = len(encoding.inputs) // (encoding.input_ticks or 1)
    for n, (variable, column) in enumerate(zip(encoding.inputs, raw_columns(data), strict=True)):
        symbol = row(letter("x", n % width + 1), f"({n // width + 1})" if encoding.input_ticks else "")
        low, high = (as_typed(float(end), variable.scale) for end in (column.min(), column.max()))
        whole = high - low > 2 and bool(np.allclose(column, np.rint(column), rtol=0, atol=1e-6))
        fields.append(InputField(variable.name, symbol, variable.categories, low, high, whole))
    return InputForm(fields, None, False)


def _answers(screen: Screen, passed: Passed) -> list[OwnAnswer]:
    symbols, encoding = Symbols(screen.network, screen.notation), screen.shown.setup.data.encoding
    named = [(each.name, each.width) for each in encoding.targets] if encoding.has_targets else None
    answers, output = [], 0
    for (name, width), value in zip(named or [("", 1)] * len(passed.answers), passed.answers, strict=True):
        answers.append(OwnAnswer(name, symbols.output(screen.network.answer_units[output]), value))
        output += width
    return answers


def _classes(screen: Screen, passed: Passed) -> list[ClassOutput]:
    data = screen.shown.setup.data
    if len(data.classes) != len(passed.outputs) or len(data.classes) < 2:
        return []
    (low, high), outputs = data.levels or (0, 1), passed.outputs
    largest = sorted(np.argsort(outputs)[-_LISTED_CLASSES:].tolist())
    return [
        ClassOutput(data.classes[m], outputs[m], min(1, max(0, (outputs[m] - low) / (high - low)))) for m in largest
    ]


def _lines(screen: Screen, passed: Passed) -> list[Printed]:
    network, place = screen.network, screen.selected
    unit = network.answer_units[int(np.argmax(passed.outputs)) if screen.shown.setup.data.classes else -1]
    if place and place[0] == "y":
        unit = int(place[1:])
    if not screen.is_drawn or len(list(network.incoming(unit))) > _PRINTED_TERMS:
        return []
    sample = Update(passed.trace, screen.notation, screen.shown.moment.update(screen.notation).decay).sample(0)
    return [print_line(write(sample, unit), screen.view.digits) for write in (forward.sum_line, forward.output_line)]


def tried(screen: Screen) -> Tried | Untried | None:
    """None on a map that has not been clicked."""
    shown = screen.shown
    chosen = screen.view.tried or screen.probes.input_to(shown)
    if chosen is None and "try" not in screen.view.plots:
        return None
    try:
        given = chosen or (OwnInput(strokes=()) if _is_drawn_on(screen) else first_row(shown.setup.data))
        passed = passed_forward(shown.moment, given)
    except Refusal as refusal:
        return Untried(fault(refusal))
    return Tried(
        chosen=chosen is not None,
        row=passed.row,
        strokes=None if given.strokes is None else [list(stroke) for stroke in given.strokes],
        values=packed([passed.trace.s[0], passed.trace.y[0]], wide=True),
        answers=_answers(screen, passed),
        classes=_classes(screen, passed),
        lines=_lines(screen, passed) if "try" in screen.view.plots else [],
    )
