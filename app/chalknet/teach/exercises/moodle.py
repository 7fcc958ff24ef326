"""Variants as Moodle XML: a category of "Embedded answers (Cloze)" questions, with a numerical box for each value."""

import base64
from collections import defaultdict
from collections.abc import Mapping
from html import escape
from itertools import groupby

import markupsafe

from chalknet.messages import Language, say
from chalknet.teach.exercises import sheets, task
from chalknet.teach.exercises.checker import Reading, solution
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import Formulas, kind_of
from chalknet.teach.exercises.rounding import Span, rounded
from chalknet.teach.figures.figure import Figure
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.markup import Markup, plain
from chalknet.teach.formulas.numbers import in_full
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.subject import Subject, legible
from chalknet.teach.handouts.svg import svg
from chalknet.teach.handouts.typeset import equation, pieces

# Moodle has none of our styles, so a fraction is set on one line.
_FORMS = {
    "i": "<i>{}</i>",
    "sub": "<sub>{}</sub>",
    "sup": "<sup>{}</sup>",
    "both": "<sub>{}</sub><sup>{}</sup>",
    "frac": "{}/{}",
    "root": "√({})",
}
_ENDS_FEEDBACK = str.maketrans({"}": "&#125;", "~": "&#126;"})
_TITLE_LETTERS = 200  # a category's name holds 255


def _html(markup: Markup, language: Language) -> markupsafe.Markup:
    def written(piece: Markup) -> str:
        if isinstance(piece, str):
            return escape(piece)
        tag, *children = piece
        bracketed = ["({})" if tag == "frac" and " " in plain(child) else "{}" for child in children]
        return _FORMS[tag].format(*bracketed).format(*(_html(child, language) for child in children))

    return markupsafe.Markup("".join(map(written, pieces(markup, language))))


def _within(span: Span, digits: int) -> str:
    """Moodle's value:tolerance."""
    return f"{(span.low + span.high) / 2:.{digits + 5}f}:{(span.high - span.low) / 2:.{digits + 5}f}"


def _box(exercise: Exercise, reading: Reading, formulas: Formulas, leaf: Leaf, language: Language) -> str:
    """Moodle takes the first alternative that fits, and shows the very first as the right answer."""
    tree, digits = formulas.tree(leaf.name), exercise.digits
    assert tree is not None
    right = reading.accepted(tree)
    alternatives = [f"={rounded(leaf.value, digits):.{digits}f}:0", f"={_within(right, digits)}"]
    slips: dict[float, dict[str, str]] = defaultdict(dict)
    for slip, slipped in reading.slip_trees(leaf.name):
        slips[rounded(reading.value(slipped), digits)][slip] = say(language, f"slip.{slip}")
    # Rounding moves a slipped value about as far as it moves the right one.
    reach = (right.high - right.low + exercise.unit) / 2
    for value in slips:
        if value < right.low or value > right.high:
            alike = {
                slip: words for other in slips if abs(other - value) <= reach for slip, words in slips[other].items()
            }
            feedback = say(language, "practice.verdict.slip", slips=say(language, "practice.or").join(alike.values()))
            span = Span(value - reach, value + reach)
            alternatives.append(f"%0%{_within(span, digits)}#{escape(feedback).translate(_ENDS_FEEDBACK)}")
    return markupsafe.Markup("{1:NUMERICAL:" + "~".join(alternatives) + "}")


def _question(exercise: Exercise, subject: Subject, figure: Figure, terms: str) -> dict[str, str]:
    update, language, formulas = subject.update, subject.language, Formulas(subject.update)
    reading = Reading(exercise, formulas, {})
    given = [task.given_sample(exercise, update), task.given_weights(update), exercise.given_outputs(update)]
    stages = {
        kind: [
            (_html(leaf.symbol or "", language), _box(exercise, reading, formulas, leaf, language)) for leaf in group
        ]
        for kind, group in groupby(solution(exercise, formulas), lambda leaf: kind_of(leaf.name))
    }
    text = render(
        "practice/moodle_question.html",
        language=language,
        terms=markupsafe.Markup(terms),
        given=[
            [_html(equation(leaf.symbol or "", in_full(leaf.value)), language) for leaf in group] for group in given
        ],
        stages=stages,
    )
    picture = svg(sheets.drawing(exercise, subject, figure, boxes=False), language, standalone=True)
    return {"text": text, "figure": base64.b64encode(picture.encode()).decode()}


def moodle_xml(exercise: Exercise, variants: Mapping[int, Variant], title: str, set_id: str, language: Language) -> str:
    """The title is the only text of the teacher's, and stays out of the questions, where braces would make boxes."""
    figure = sheets.paper_figure(exercise)
    subjects = {number: task.subject_for(exercise, variant, language) for number, variant in variants.items()}
    terms = render(
        "practice/moodle_terms.html",
        task=say(language, f"practice.task.{exercise.asks}"),
        tolerance=task.tolerance(exercise, language, "practice.moodle.tolerance"),
        terms=[
            (name, [part if isinstance(part, str) else _html(part.markup, language) for part in parts])
            for name, parts in task.terms(exercise, next(iter(subjects.values())))
        ],
    )
    width = len(str(max(variants)))  # Moodle sorts names as text
    questions = {
        say(language, "practice.variant", number=f"{number:0{width}}"): _question(exercise, subject, figure, terms)
        for number, subject in subjects.items()
    }
    # A single slash would start a subcategory. With the id, each set is a category of its own.
    category = f"Chalknet: {legible(title)[:_TITLE_LETTERS]} ({set_id})".replace("/", "//")
    return render("practice/moodle.xml", category=category, questions=questions)
