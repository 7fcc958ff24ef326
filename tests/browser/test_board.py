from playwright.sync_api import expect

from driving import PHONE


def test_a_delta_is_unfolded_along_its_paths_and_the_class_sees_it(visit):
    you = visit("/?lesson=or")
    ben = visit(you.share(), PHONE, "ru")
    expect(you("#why, #form:visible")).to_have_count(0)
    you.press("ArrowRight", 10).at(0, 10)("#why").click()
    expect(you("#chain .paths .path")).to_have_count(2)
    expect(you("#figure .link.active")).to_have_count(4)
    you.press("ArrowRight", 3)
    expect(you("#derived .result")).to_have_text("=0.062")
    expect(you("#figure .link.active")).to_have_attribute("data-place", "p8")
    expect(ben("#derived .result")).to_have_text("=0,062")

    # A follower looks into the neuron alone, until the lecturer goes on.
    ben("#why-circuit").click()
    expect(ben("#gates .gate")).to_have_count(4)
    expect(you("#gates")).to_have_count(0)
    you("#unfold-all").click()
    expect(ben("#chain .total")).to_have_text("=0,00039")

    you('#figure .label[data-place="p9"]').click()
    you("#why-nudge").click()
    expect(you("#nudges")).to_be_visible()
    you.press("ArrowRight")
    expect(you.place("p9")).to_contain_text("1.64")
    expect(you.place("E")).to_contain_text("0.075 → 0.033")
    you.press("Escape").at(0, 10)
    expect(ben("#arithmetic")).to_be_visible()
    expect(you.place("p9")).to_have_text("0.64")


def test_an_entry_of_a_matrix_lights_its_row_its_column_and_its_place(visit):
    you = visit("/?lesson=matrix-form").press("ArrowRight", 11).at(0, 11)
    you(".result .entry").first.hover()
    expect(you(".entry.along")).to_have_text(["−0.15", "0.4", "−0.5", "−0.5", "−0.1", "1"])
    expect(you("#figure .node.lit")).to_have_attribute("data-place", "y2")
    you("#form").click()
    expect(you("#arithmetic .line .result")).to_have_text("=0.04")


def test_a_lesson_puts_its_derivation_on_the_board_even_after_a_walk_by_hand(visit):
    you = visit("/?lesson=chain-rule").press("ArrowRight", 6).at(0, 6)
    you('#lesson-button[data-kind="do"]').click()
    expect(you("#chain .factor")).to_have_count(2)
    you.press("ArrowRight", 4)
    expect(you("#arithmetic")).to_be_visible()
    expect(you("#lesson-strip")).to_have_attribute("data-status", "done")
