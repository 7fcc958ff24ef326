"""Variants as Moodle XML: a category of "Embedded answers (Cloze)" questions, with a numerical box for each value."""

import base64
from collections.abc import Mapping
from html import escape
from itertools import groupby

import markupsafe

from chalknet.messages import Language, say
from chalknet.teach.exercises import sheets, task
from chalknet.teach.exercises.checker import Reading, Trees, solution
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import kind_of
from chalknet.teach.exercises.rounding import rounded
from chalknet.teach.figures.figure import Figure
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.subject import legible
from chalknet.teach.handouts.svg import svg

_ENDS_FEEDBACK = str.maketrans({"}": "&#125;", "~": "&#126;"})
_TITLE_LETTERS = 200  # a category's name holds 255
_CLOSE = 5  # in the last digit


def _box(reading: Reading, leaf: Leaf, language: Language) -> str:
    """Moodle takes the first alternative that fits, and shows the very first as the right answer."""
    digits, unit = reading.exercise.digits, reading.exercise.unit

    def within(value: float, units: int) -> str:
        """The tenth is for Moodle's binary arithmetic."""
        return f"{value:.{digits}f}:{(units + 0.1) * unit:.{digits + 1}f}"

    def no_mark(value: float, units: int, feedback: str) -> str:
        return f"%0%{within(value, units)}#{escape(feedback).translate(_ENDS_FEEDBACK)}"

    right = rounded(leaf.value, digits)
    alternatives = [f"={within(right, 1)}"]
    slips = [(slip, rounded(reading.value(tree), digits)) for slip, tree in reading.slipped(leaf.name)]
    for value in dict.fromkeys(value for _, value in slips if abs(value - right) > 1.5 * unit):
        alike = dict.fromkeys(slip for slip, other in slips if abs(other - value) < 1.5 * unit)
        words = say(language, "practice.or").join(say(language, f"slip.{slip}") for slip in alike)
        alternatives.append(no_mark(value, 1, say(language, "practice.verdict.slip", slips=words)))
    alternatives.append(no_mark(right, _CLOSE, say(language, "practice.moodle.close")))
    return markupsafe.Markup("{1:NUMERICAL:" + "~".join(alternatives) + "}")


def _question(trees: Trees, variant: Variant, figure: Figure, terms: str, language: Language) -> dict[str, str]:
    exercise, reading = trees.exercise, Reading(trees, variant, {})
    subject = task.subject_for(exercise, variant, language)
    update = subject.update
    text = render(
        "practice/moodle_question.html",
        language=language,
        terms=markupsafe.Markup(terms),
        given=[task.given_sample(exercise, update), task.given_weights(update), exercise.given_outputs(update)],
        stages={
            kind: [(leaf.symbol, _box(reading, leaf, language)) for leaf in group]
            for kind, group in groupby(solution(trees, variant), lambda leaf: kind_of(leaf.name))
        },
    )
    picture = svg(sheets.drawing(exercise, subject, figure, boxes=False), language, standalone=True)
    return {"text": text, "figure": base64.b64encode(picture.encode()).decode()}


def moodle_xml(exercise: Exercise, variants: Mapping[int, Variant], title: str, set_id: str, language: Language) -> str:
    """The title is the only text of the teacher's, and stays out of the questions, where braces would make boxes."""
    first = next(iter(variants.values()))
    figure, trees = sheets.paper_figure(exercise), Trees(exercise, first)
    terms = render(
        "practice/moodle_terms.html",
        language=language,
        task=say(language, f"practice.task.{exercise.asks}"),
        tolerance=task.tolerance(exercise, language, "practice.moodle.tolerance"),
        terms=task.terms(exercise, task.subject_for(exercise, first, language)),
    )
    width = len(str(max(variants)))  # Moodle sorts names as text
    questions = {
        say(language, "practice.variant", number=f"{number:0{width}}"): _question(
            trees, variant, figure, terms, language
        )
        for number, variant in variants.items()
    }
    # A single slash would start a subcategory. With the id, each set is a category of its own.
    category = f"Chalknet: {legible(title)[:_TITLE_LETTERS]} ({set_id})".replace("/", "//")
    return render("practice/moodle.xml", category=category, questions=questions)
