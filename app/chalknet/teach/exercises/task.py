"""What a student is told, on the page and on paper: the terms, the given numbers and the figure. No answer is in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from chalknet.data.inline import from_inline
from chalknet.data.sources import InlineData
from chalknet.messages import Language, localise, say
from chalknet.teach.exercises.exercise import Exercise, Variant, rows_of
from chalknet.teach.exercises.formulas import Formulas, kind_of, subject_of
from chalknet.teach.figures.figure import Figure, value_width
from chalknet.teach.figures.grid import Room
from chalknet.teach.figures.layout import lay_out
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.line import Line, print_line
from chalknet.teach.formulas.markup import Markup, letter, row
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.handouts import given
from chalknet.teach.handouts.document import Maths, Text
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.handouts.typeset import equation

_ALPHA = row(letter("α"), "(", letter("k"), ")")
_NEEDLESS = {"forward": ("step", "training", "loss"), "deltas": ("step", "training"), "step": ("step",)}  # facts
# Boxes on neighbouring links stand half a row apart, and each must take a finger or a pen.
_ROW, _MARGINS, _TALLEST = 64, 90, 800


@dataclass(frozen=True)
class Blank:
    """A value to fill in. `hint` is its formula, in symbols."""

    name: str
    symbol: Markup
    hint: list[Markup]


def subject_for(exercise: Exercise, variant: Variant, language: Language) -> Subject:
    data = from_inline(InlineData(inputs=[variant.inputs], targets=[variant.targets]))
    return Subject(exercise.update(variant), data, exercise.digits, language)


def _in_symbols(line: Line) -> Markup:
    printed = print_line(line, 3)
    return equation(printed.symbol, printed.formula or "")


def _lines(formulas: Formulas, *names: str) -> list[Line]:
    return [line for name in names if (line := formulas.line(name))]


def _working(formulas: Formulas, name: str) -> list[str]:
    network, kind, n = formulas.update.network, kind_of(name), subject_of(name)
    if kind == "new" and network.recurrent:
        return [*(f"part:{n}:{tick}" for tick in range(len(network.columns))), f"gradient:{n}", f"step:{n}"]
    return {"output": [f"sum:{n}"], "new": [f"step:{n}"]}.get(kind, [])


def blanks(exercise: Exercise, formulas: Formulas) -> list[Blank]:
    return [
        Blank(
            leaf.name,
            leaf.symbol or "",
            [*map(_in_symbols, _lines(formulas, *_working(formulas, leaf.name), leaf.name))],
        )
        for leaf in exercise.leaves(formulas.update)
    ]


def given_sample(exercise: Exercise, update: Update) -> list[Leaf]:
    """The inputs, and the targets if anything depends on them."""
    network, sample = update.network, update.sample(0)
    targets = range(0 if exercise.asks == "forward" else network.outputs)
    return [*map(sample.output, range(network.inputs)), *map(sample.target, targets)]


def given_weights(update: Update) -> list[Leaf]:
    network = update.network
    used = range(network.weights if network.bias == "none" else network.parameters)
    return [update.weight(p) for p in used if p not in network.absent]


def givens(exercise: Exercise, update: Update) -> Iterator[Leaf]:
    """Every number that is given, with those that are 0 by definition."""
    network, sample = update.network, update.sample(0)
    yield from given_sample(exercise, update)
    yield from map(sample.output, range(network.inputs, network.columns[0].first))
    yield from exercise.given_outputs(update)
    if exercise.asks != "forward":
        yield from map(sample.delta, range(network.output_units.stop, network.units))
    yield from given_weights(update)


def tolerance(exercise: Exercise, language: Language, message: str = "practice.tolerance") -> str:
    return say(language, message, unit=localise(f"{exercise.unit:.{exercise.digits}f}", language))


def simplifications(exercise: Exercise, language: Language) -> str:
    """How the exercise differs from the run that it came from; empty if it does not."""
    changes = "; ".join(say(language, f"practice.simplified.{name}") for name in exercise.simplified)
    return say(language, "practice.simplified.lead", changes=changes) if changes else ""


def terms(exercise: Exercise, subject: Subject) -> list[tuple[str, Text]]:
    """The handouts' facts, with the formulas that define the network and its error."""
    update, language, formulas = subject.update, subject.language, Formulas(subject.update)
    firsts = {(column.activation, column.slope): column.first for column in reversed(update.network.columns)}
    defining = {
        "activation": _lines(formulas, *(f"output:{unit}" for unit in sorted(firsts.values()))),
        "decay": [Line(Leaf(0, _ALPHA), line.formula) for line in _lines(formulas, "decay:0")],
        # Cross-entropy's formula keeps only the term of this variant's own class, so it is left at its name.
        "loss": [] if exercise.loss == "cross_entropy" else _lines(formulas, "error"),
    }
    facts = given.facts(subject)
    facts["notation"] = given.notation(subject, exercise.asks != "forward", exercise.asks == "step")
    for key, lines in defining.items():
        for line in lines:
            facts[key] += ["; ", Maths(_in_symbols(line))]
    if changes := simplifications(exercise, language):
        facts["training"] += [f". {changes}"]
    return given.named({key: text for key, text in facts.items() if key not in _NEEDLESS[exercise.asks]}, language)


def figure_for(exercise: Exercise, width: int, height: int, boxes: bool = False) -> Figure:
    """The figure nearest to this size, and within it if possible, that has room for a δ under every neuron."""
    heights = range(max(240, _MARGINS + _ROW * rows_of(exercise.shape)), _TALLEST, 20)
    for tried in sorted(heights, key=lambda each: (each > height, abs(each - height))):
        figure = lay_out(exercise.shape, exercise.notation, Room(width, tried, exercise.digits, boxes=boxes))
        if all(node.below for node in figure.nodes if node.role == "neuron"):
            break
    return figure


def screen_figure(exercise: Exercise, width: int, height: int) -> Figure:
    """It is wider than the screen, and scrolls, rather than leave no room for a box between two columns."""
    step = (3.2 if exercise.shape.recurrent else 2) * value_width(14, exercise.digits) + 9
    least = step * len(exercise.shape.columns) + 60
    return figure_for(exercise, max(width, int(least)), height, boxes=True)
