"""An update as a notebook shows it."""

from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.formulas.line import Line, print_line
from chalknet.teach.handouts.drawing import Which, draw
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.handouts.svg import svg

_FIGURES: tuple[Which, ...] = ("forward", "backward", "after")


def figures_html(subject: Subject) -> str:
    """The three figures of the batch's first sample; for a network too large to draw, just that sample's error."""
    update = subject.update
    drawings = [draw(subject, which) for which in _FIGURES if is_drawn(update.network)]
    return render(
        "handouts/notebook.html",
        language=subject.language,
        figures=[(drawing, svg(drawing, subject.language)) for drawing in drawings],
        errors=[print_line(Line(update.sample(0, after).error()), subject.digits) for after in (False, True)],
    )
