"""Being led through a lesson, choosing one from the gallery, and writing the steps of one's own."""

from playwright.sync_api import expect

from driving import PHONE


def in_step(person, step, status):
    expect(person(f'#lesson-strip[data-step="{step}"][data-status="{status}"]')).to_be_visible()
    return person


def test_a_lesson_leads_a_class_through_its_change_a_reload_and_undo_to_the_next_lesson(visit):
    you = visit("/?lesson=xor-needs-hidden")
    student = visit(you.share(), size=PHONE, language="ru")
    expect(student("#lesson-words")).to_contain_text("Найдётся ли прямая")
    expect(student("#lesson-button")).to_have_count(0)

    you.press("t")  # trains on to a stall, which would otherwise bring a banner with a remedy
    expect(in_step(you, 0, "done")("#lesson-words")).to_contain_text("There is none")
    expect(you("#lesson-button")).to_have_text("Continue")
    in_step(you.press("n"), 1, "ready")
    expect(you("#trouble")).to_have_count(0)
    you.page.reload()
    expect(you("#lesson-button")).to_have_text("Add a hidden layer")
    you("#lesson-button").click()
    expect(in_step(student, 1, "done")("#lesson-words")).to_contain_text("в полосе")
    expect(you("#lesson")).to_have_text("XOR needs a hidden layer")
    in_step(you.press("z"), 1, "ready")
    in_step(you.press("Shift+Z"), 1, "done")
    you("#lesson-button").click()
    in_step(student.shows("zero-start"), 0, "ready")


def test_the_arrow_steps_after_a_choice_by_keyboard_and_a_question_is_not_given_away(visit):
    you = visit("/?lesson=mazur")
    you.press("l")
    expect(you('#gallery-dialog [data-lesson="mazur"]')).to_be_focused()
    expect(you('#gallery-dialog [data-lesson="or"] .ring')).to_have_count(7)
    you.press("Shift+Tab").press("Enter").shows("or")
    you.at(0, 0).press("ArrowRight", 5).at(0, 5).shows("or")

    you("#hide-notes").click()
    expect(you(".source-note")).to_have_count(0)
    you.menu("show_notes")
    expect(you(".source-note")).to_contain_text("6.13")

    expect(you.press("q").at(0, 6)("#question")).to_be_visible()
    expect(you("#app")).not_to_contain_text("0.075")
    expect(you.press("q")("#board")).to_contain_text("0.075")
    in_step(you.press("ArrowRight"), 1, "ready")

    you("#hide-steps").click()
    expect(you("#lesson-strip")).to_have_count(0)
    you.menu("show_steps")
    in_step(you, 1, "ready").press("s").group("data")
    you("#set").select_option("xor")
    expect(you("#lesson-strip")).to_have_count(0)
    you("#open-menu").click()
    expect(you("#menu-runs")).to_be_visible()
    expect(you("#menu-show_steps")).to_have_count(0)  # they could not be shown on other data


def test_the_steps_of_an_own_lesson_are_recorded_from_the_screen(visit, quick_server):
    run = quick_server.run("or")
    quick_server.http.post(f"{run.path}/lesson", json={"title": "Mine"}, headers=run.auth)
    you = visit("/?lesson=my-mine", at=quick_server)
    student = visit(you.share(), at=quick_server)

    def add_step(**words):
        you("#edit-steps").click()
        steps = you("#steps-dialog li").count()
        you("#add-step").click()
        for name, text in words.items():
            you("#steps-dialog li").nth(steps).locator(f"[name={name}]").fill(text)

    you.press("ArrowRight", 2).at(0, 2)
    add_step(text="<b>Look</b>", seen="Two neurons")
    you.press("Escape").press("Digit5").press("ArrowRight").at(4, 0)
    add_step(text="Now learn", button="An epoch")
    you.page.reload()
    you("#edit-steps").click()
    for first in ("Now learn", "<b>Look</b>"):
        you("#steps-dialog .up").press("Enter")
        expect(you("#steps-dialog [name=text]").first).to_have_value(first)
    you("#save-steps").click()
    in_step(you, 1, "done")
    expect(student("#lesson-words")).to_have_text("Now learn")
    quick_server.http.patch("/api/lessons/my-mine", json={"title": "Renamed"})
    expect(student("#lesson")).to_contain_text("Renamed")

    in_step(you.choose("or").choose("my-mine"), 0, "ready")
    expect(you("#lesson-words")).to_have_text("<b>Look</b>")
    expect(you.press("n").at(0, 2)("#lesson-words")).to_have_text("Two neurons")
    expect(you.press("n")("#lesson-button")).to_have_text("An epoch")
    you.press("n").at(4, 0)
