import itertools
from xml.etree import ElementTree

import pytest

from cases import EXAMPLES
from chalknet.refusals import Refusal
from chalknet.teach.handouts.drawing import draw
from chalknet.teach.handouts.figures import figure_svg
from chalknet.teach.handouts.marks import Stroke
from teach.handouts.subjects import IRIS, OR, OTHER, PLAIN, RECURRENT, UNDRAWN, subject_of

# A text's box is taller than its ink, so only its middle counts.
BOXES = """[...document.querySelectorAll("text")].map(text => {
  const box = text.getBBox(), size = +text.getAttribute("font-size"), y = +text.getAttribute("y");
  return [text.textContent, box.x, y - 0.7 * size, box.x + box.width, y + 0.1 * size];
})"""


def labels(svg):
    found = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return {"".join(text.itertext()).replace("\xa0", " ") for text in found}


def links(drawing):
    return [mark for mark in drawing.marks if isinstance(mark, Stroke) and mark.colour in ("plus", "minus")]


def test_the_three_figures_carry_the_textbooks_numbers():
    subject = subject_of(OR)
    forward, backward, after = (labels(figure_svg(subject, which)) for which in ("forward", "backward", "after"))
    assert {"0.12", "−0.5", "0.64", "b = −0.084", "0.591", "0.612", "d = 1", "E2 = 0.075"} <= forward
    assert {"δ = −0.092", "δ = −0.014", "δ = 0.00039", "0.64"} <= backward
    assert {"0.096", "0.685", "b′ = 0.114", "0.640", "E′2 = 0.065"} <= after
    assert {"0,612", "Слой 1"} <= labels(figure_svg(subject_of(OR, language="ru"), "forward"))


def test_arrows_turn_round_and_signs_show_without_colour():
    forward, backward = (links(draw(subject_of(OR), which)) for which in ("forward", "backward"))
    assert all(link.points[0][0] < link.head[0][0] for link in forward)
    assert all(link.points[0][0] > link.head[0][0] for link in backward)
    weights = [w for layer in OR["network"]["layers"] for row in layer["weights"] for w in row]
    assert [(link.colour, link.dashed) for link in forward] == [
        ("minus", True) if w < 0 else ("plus", False) for w in weights
    ]
    widths = [link.width for _, link in sorted(zip(map(abs, weights), forward, strict=True))]
    assert widths == sorted(widths) and widths[-1] > 2 * widths[0]


@pytest.mark.parametrize(
    ("spec", "notation", "digits"),
    [
        (OR, PLAIN, 3),
        (OR, PLAIN, 6),
        (EXAMPLES["han_kamber"]["spec"], OTHER, 3),
        (RECURRENT, PLAIN, 3),
        (IRIS, PLAIN, 3),
    ],
)
def test_no_label_covers_another_or_leaves_the_figure(opened, spec, notation, digits):
    subject = subject_of(spec, notation, digits=digits, language="ru")
    for which in ("forward", "backward", "after", *["folded"] * (spec is RECURRENT)):
        page = opened(figure_svg(subject, which), suffix="svg")
        left, top, width, height = map(float, page.locator("svg").get_attribute("viewBox").split())
        boxes = page.evaluate(BOXES)
        for text, x0, y0, x1, y1 in boxes:
            assert left <= x0 and x1 <= left + width and top <= y0 and y1 <= top + height, (which, text)
        for a, b in itertools.combinations(boxes, 2):
            assert a[3] <= b[1] or b[3] <= a[1] or a[4] <= b[2] or b[4] <= a[2], (which, a, b)


def test_a_blank_value_leaves_no_trace_of_itself():
    subject, blank = subject_of(OR), {"y6", "s6", "E", "p2"}
    shown = labels(figure_svg(subject, "forward", blank=blank))
    assert labels(figure_svg(subject, "forward")) - shown == {"0.612", "s = 0.457", "E2 = 0.075", "−0.5"}
    assert {"s = ", "E2 = "} <= shown
    assert len(links(draw(subject, "forward", blank=blank))) == 9


@pytest.mark.parametrize(
    ("spec", "which", "slot", "cause"),
    [
        (OR, "folded", 0, "not_folded"),
        (OR, "sideways", 0, "no_such_figure"),
        (RECURRENT, "forward", 4, "figure_slot"),
        (RECURRENT, "forward", -1, "figure_slot"),
        (UNDRAWN, "forward", 0, "figure_too_large"),
    ],
)
def test_a_figure_that_does_not_exist_is_refused(spec, which, slot, cause):
    with pytest.raises(Refusal) as refused:
        figure_svg(subject_of(spec), which, slot)
    assert refused.value.cause == cause and refused.value.reason("ru")
