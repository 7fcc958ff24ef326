import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from cases import EXAMPLES, OPTIMISERS, OUTPUTS_AND_LOSSES, random_layered, random_recurrent
from chalknet.refusals import Refusal, TooLarge
from chalknet.teach.handouts.abridging import abridged
from chalknet.teach.handouts.document import Picture, Table, Working
from chalknet.teach.handouts.latex import latex
from chalknet.teach.handouts.mathhtml import to_html
from chalknet.teach.handouts.solution import solution
from chalknet.teach.handouts.stepper import stepper
from chalknet.teach.handouts.worksheet import worksheet
from chalknet.teach.lessons.lessons import lesson
from teach.handouts.subjects import AWKWARD, IRIS, OR, OTHER, PLAIN, RECURRENT, UNDRAWN, awkward, subject_of, textbook


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def test_the_textbooks_example_has_the_form_and_the_numbers_of_its_section(opened):
    page = opened(worksheet(textbook()))
    assert texts(page, "h2") == [
        "1. What is given", "2. Forward pass", "3. The error", "4. Backward pass", "5. Updating the weights",
        "6. Check with the new weights",
    ]  # fmt: skip
    assert (page.locator("svg").count(), page.locator("script").count()) == (3, 0)
    assert texts(page, ".marked > *") == ["2", "0", "1", "1"]
    before, outputs, after, outputs_after = (
        [cell.split("= ")[1] for cell in texts(table, "td .maths")] for table in page.locator(".listing").all()
    )
    assert " ".join(before) == "0.12 0.35 0.02 −0.5 0.24 −0.015 −0.33 0.27 −0.084 −0.08 0.79 0.037 0.062 0.64 0.04"
    assert outputs == ["0.591", "0.556", "0.468", "0.606", "0.612"]
    assert (after[-3:], outputs_after[-1]) == (["0.096", "0.685", "0.114"], "0.640")
    assert sum(line.startswith(("Δw", "Δb")) for line in texts(page, ".line")) == 15
    assert texts(page.locator("table").last, "tbody tr > *") == ["2", "1", "0.612", "0.640", "0.075", "0.065"]
    assert texts(page, ".step:has-text('prints 0.0002') b") == ["= 0.00039"]
    assert page.evaluate("[...document.fonts].some(font => font.status === 'loaded')")


def test_russian_has_decimal_commas_and_no_english(opened):
    text = opened(worksheet(textbook("ru"))).locator("main").inner_text()
    assert "0,612·(1 − 0,612)·(0,612 − 1) = −0,092" in text.replace("\xa0", " ")
    assert not re.search(r"0\.\d|[a-z]{3}", text.replace("wij", ""))


def test_a_batch_shows_each_samples_error_before_and_after(opened):
    page = opened(worksheet(subject_of(RECURRENT, digits=6)))
    assert page.locator("svg").count() == 1 + 2 * 4 + 1
    rows = page.locator("table").last.locator("tbody tr").all()
    for row, sample in zip(rows, EXAMPLES["recurrent"]["trace"]["samples"], strict=True):
        errors = [float(cell) for cell in texts(row, "td")[-2:]]
        assert errors == pytest.approx([sample["error"], sample["error_after"]], abs=5e-7)


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize(
    ("spec", "language"), [(OR, "ru"), (IRIS, "en"), ({**RECURRENT, "training": {"batch": 2}}, "ru")]
)
def test_it_fits_the_screen_and_axe_finds_nothing(opened, spec, language, width):
    page = opened(worksheet(subject_of(spec, language=language, credit="A credit")), width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if spec is OR:
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()


@pytest.mark.parametrize("seed", range(len(OUTPUTS_AND_LOSSES)))
def test_every_beat_is_written_once_and_in_order(seed):
    optimiser = list(OPTIMISERS.values())[seed % len(OPTIMISERS)]
    layered = random_layered(seed, *OUTPUTS_AND_LOSSES[seed], **optimiser)
    subject = subject_of(layered if seed % 3 else random_recurrent(seed, **optimiser), (PLAIN, OTHER)[seed % 2], 2)
    lines = [line for block in solution(subject) if isinstance(block, Working) for line in block.lines]
    assert lines == [line for beat in abridged(subject).beats for line in beat.lines]
    assert worksheet(subject).count('class="line maths"') == len(lines)


@pytest.mark.parametrize("name", ["or", "half-adder", "recurrent-xor"])
def test_the_sources_examples_are_written_out_whole(name):
    subject = subject_of(lesson(name).spec)
    assert abridged(subject).beats == subject.beats()


@pytest.mark.parametrize("name", ["binary-addition", "forecast", "spiral"])
def test_a_long_update_is_worked_by_example_and_keeps_every_result(opened, name):
    subject = subject_of(lesson(name).spec)
    short, whole = abridged(subject).beats, subject.beats(1)
    assert [beat.lines[-1].result for beat in short] == [beat.lines[-1].result for beat in whole]
    assert {beat.sentence for beat in short if beat in whole} == {beat.sentence for beat in whole}
    page = opened(worksheet(subject), 665)  # A4 less its margins, which leave 994 px of its height
    page.emulate_media(media="print")
    assert "give only their results" in page.locator("main").inner_text()
    assert page.evaluate("document.documentElement.scrollHeight") < 18 * 994


def test_a_network_too_large_to_draw_gets_tables_that_fit_the_paper(opened):
    subject = subject_of(UNDRAWN)
    blocks = solution(subject)
    assert not any(isinstance(block, Picture) for block in blocks)
    assert any("deltas" in block.caption for block in blocks if isinstance(block, Table))
    page = opened(worksheet(subject), 665)  # A4 less its margins
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 665


def test_a_figure_without_weights_names_the_table_that_has_them():
    blocks = solution(subject_of(IRIS))
    tables = [block.caption for block in blocks if isinstance(block, Table)]
    numbers = [re.search(r"in table (\d+)", block.caption)[1] for block in blocks if isinstance(block, Picture)]
    named = [tables[int(number) - 1].split(". ")[1] for number in numbers]
    assert named == ["The weights before the update"] * 2 + ["The weights after the update"]


def test_users_text_stays_text(opened):
    page = opened(worksheet(awkward()))
    assert [page.title(), *texts(page, "h1, .note, footer")] == [AWKWARD] * 4
    assert page.locator("main").inner_text().count(AWKWARD) == 4
    assert not page.locator("#x").count()


@pytest.mark.parametrize("export", [worksheet, latex, stepper])
def test_an_update_too_long_for_a_handout_is_refused(export):
    with pytest.raises(TooLarge, match="at most 2,000"):
        export(subject_of({**UNDRAWN, "training": {"batch": "all"}}))
    network = {"kind": "recurrent", "inputs": 64, "neurons": 1, "ticks": 200}
    with pytest.raises(TooLarge, match="fewer ticks"):
        export(subject_of({"network": network, "data": {"inputs": [[0.1] * 64], "targets": [[0.5]]}}))


def test_of_a_long_batch_one_sample_is_worked_and_the_update_is_the_whole_batchs(opened):
    subject = subject_of({**IRIS, "training": {"batch": "all"}})
    beats, trace = subject.beats(), subject.update.trace
    assert {beat.slot for beat in beats} == {0, None}
    new = {beat.parameter: beat.lines[-1].value for beat in beats if beat.phase == "update"}
    assert new == dict(enumerate(trace.after.weights))
    assert all("too many to write out" in export(subject) for export in (worksheet, latex))
    page = opened(stepper(subject))
    assert "too many to write out" in page.locator(".beats").inner_text()
    page.keyboard.press("End")
    assert "ΔE" in page.locator(".beats > div:visible").text_content()


@pytest.mark.parametrize(("field", "value"), [("digits", 0), ("digits", 10), ("language", "de")])
def test_a_subject_refuses_what_cannot_be_printed(field, value):
    with pytest.raises(Refusal) as refused:
        subject_of(OR, **{field: value})
    assert refused.value.field == field


def test_markup_becomes_html_with_powers_of_ten():
    assert to_html(("row", ("i", "a"), "<", ("at", "p1", "−1.5e−7")), "ru") == (
        '<i>a</i>&lt;−1,5<span class="dot">·</span>10<sup>−7</sup>'
    )
