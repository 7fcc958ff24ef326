"""The textbook's figures as SVG files."""

from collections.abc import Collection

from chalknet.teach.handouts.drawing import draw
from chalknet.teach.handouts.subject import Subject, Which
from chalknet.teach.handouts.svg import svg_file


def figure_svg(subject: Subject, which: Which, slot: int = 0, blank: Collection[str] = ()) -> str:
    """The figure for the batch's sample number `slot`, with an empty box at each place in `blank`."""
    return svg_file(draw(subject, which, slot, blank), subject.language)
