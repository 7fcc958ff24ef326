"""Variants as printable sheets, one to a page, and the teacher's answer key."""

from collections.abc import Mapping
from itertools import groupby

import markupsafe
import segno

from chalknet.messages import Language, say
from chalknet.teach.exercises import task
from chalknet.teach.exercises.checker import Trees, solution
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import kind_of, subject_of
from chalknet.teach.figures.figure import Box, Figure, Node, value_width
from chalknet.teach.formulas.markup import letter
from chalknet.teach.formulas.numbers import show
from chalknet.teach.handouts.drawing import Pen
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.fonts import with_fonts
from chalknet.teach.handouts.marks import Drawing, Label, Mark, Shape
from chalknet.teach.handouts.subject import Subject, legible
from chalknet.teach.handouts.svg import svg

_WIDTH, _HEIGHT = 720, 380
_MOST_EMS = 70  # across A4, a wider figure has boxes under 4 mm high
_QR_MASK = 2  # any will do for a random token, and trying all eight takes half of a sheet's time


def _delta_box(node: Node, figure: Figure, digits: int) -> list[Mark]:
    """Larger than a printed number, to take a handwritten one."""
    x, y, _, dy = node.box
    box = Box(x + 6, y + dy + 15, value_width(figure.font, digits) / 2 + 5, 11)
    name = Label((box.x - box.dx - 8, box.y), letter("δ"), figure.font, "delta", backed="sheet")
    return [name, Shape(box, False, outline="delta")]


def drawing(exercise: Exercise, subject: Subject, figure: Figure, boxes: bool = True) -> Drawing:
    """The given numbers on the figure. With `boxes`, it has room to write each δ."""
    update, sample = subject.update, subject.update.sample(0)
    blank = {leaf.place for leaf in exercise.leaves(update) if kind_of(leaf.name) != "new"}
    given = {leaf.name: leaf for leaf in task.givens(exercise, update)}
    pen = Pen(subject, figure, blank)
    marks: list[Mark] = [*map(pen.link, figure.edges), *pen.frame()]
    marks += [pen.weight(edge, False) for edge in figure.edges if figure.all_labels]
    for node in figure.nodes:
        output = sample.output(node.unit)
        marks += [*pen.name(node), pen.inside(node, given.get(output.name, output))]
        marks += pen.target(node, 0) if exercise.asks != "forward" else []
        if f"delta:{node.unit}" in given:
            marks.append(pen.delta(node, sample.delta(node.unit)))
        elif boxes and f"delta:{node.unit}" in exercise.asked:
            marks += _delta_box(node, figure, subject.digits)
        marks += [*pen.bias_arrow(node), *pen.bias(node, False)] if node.bias and node.bias.always else []
    height = max(node.box.y + node.box.dy for node in figure.nodes) + 30
    return Drawing(figure.width, height, figure.font, marks, say(subject.language, "practice.diagram"))


def paper_figure(exercise: Exercise) -> Figure:
    return task.figure_for(exercise, _WIDTH, _HEIGHT)


def _sheet(exercise: Exercise, subject: Subject, figure: Figure, link: str) -> dict[str, object]:
    update = subject.update
    changing = [subject_of(name) for name in exercise.asked if kind_of(name) == "new"]
    lasting = [weight for weight in task.given_weights(update) if subject_of(weight.name) not in changing]
    is_listed = figure.width > _MOST_EMS * figure.font  # too small to write on, so the values get a list
    return {
        "link": link,
        "code": markupsafe.Markup(segno.make_qr(link, mask=_QR_MASK).svg_inline(border=0, omitsize=True)),
        "given": [
            *task.given_sample(exercise, update),
            *lasting,
            *(exercise.given_outputs(update) if is_listed else ()),
        ],
        "blanks": [leaf for leaf in exercise.leaves(update) if kind_of(leaf.name) != "new"] if is_listed else [],
        "figure": svg(drawing(exercise, subject, figure, boxes=not is_listed), subject.language),
        "weights": [*map(update.weight, changing)],
    }


def sheets(exercise: Exercise, variants: Mapping[int, tuple[Variant, str]], title: str, language: Language) -> str:
    """`variants` holds each variant and its link, by number."""
    figure = paper_figure(exercise)
    subjects = {number: task.subject_for(exercise, variant, language) for number, (variant, _) in variants.items()}
    page = render(
        "practice/sheets.html",
        title=legible(title),
        language=language,
        digits=exercise.digits,
        asks=exercise.asks,
        terms=task.terms(exercise, next(iter(subjects.values()))),
        tolerance=task.tolerance(exercise, language),
        sheets={number: _sheet(exercise, subjects[number], figure, link) for number, (_, link) in variants.items()},
        labelled=figure.all_labels and all(node.bias is None or node.bias.always for node in figure.nodes),
    )
    return with_fonts(page)


def answer_key(exercise: Exercise, variants: Mapping[int, Variant], title: str, language: Language) -> str:
    trees = Trees(exercise, next(iter(variants.values())))

    def stages(variant: Variant) -> list[tuple[str, list[object]]]:
        leaves = solution(trees, variant)
        return [
            (kind, [(leaf.symbol, show(leaf.value, exercise.digits)) for leaf in group])
            for kind, group in groupby(leaves, lambda leaf: kind_of(leaf.name))
        ]

    keys = {number: stages(variant) for number, variant in variants.items()}
    return with_fonts(
        render("practice/key.html", title=legible(title), language=language, digits=exercise.digits, keys=keys)
    )
