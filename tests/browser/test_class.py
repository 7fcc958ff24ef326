from playwright.sync_api import expect

from driving import PHONE


def test_a_lecturer_and_two_students_follow_fork_rejoin_answer_and_practise(visit):
    lecturer = visit().press("ArrowRight", 3).at(0, 3)
    link = lecturer.share()
    anna, ben = visit(link, PHONE, "ru").at(0, 3), visit(link, PHONE).at(0, 3)
    expect(lecturer("#followers")).to_have_text("2")
    lecturer.press("ArrowRight").place("p4").click()
    expect(anna.at(0, 4).place("y5")).to_have_text("0,606")
    expect(ben("#detail")).to_have_attribute("data-selected", "p4")
    lecturer.press("Escape")

    anna("#next").tap()
    anna("#next").tap()
    anna.at(0, 6)
    expect(lecturer("#followers")).to_have_text("1")
    lecturer.press("ArrowLeft").at(0, 3)
    ben.at(0, 3)
    anna.at(0, 6)("#rejoin").tap()
    anna.at(0, 3)

    ben("#back").tap()
    ben.at(0, 2)
    lecturer("#open-share").click()
    lecturer("#recall").click()
    lecturer.press("Escape")
    expect(ben.at(0, 3)("#following")).to_be_visible()
    ben.menu("runs")
    expect(ben("#runs-dialog")).to_contain_text("Nothing yet")
    ben.press("Escape")

    lecturer.press("ArrowRight", 3).at(0, 6).press("KeyQ")
    for person in (lecturer, anna, ben):
        expect(person.at(0, 7)("#question")).to_be_visible()
        assert "092" not in person("#app").text_content()
    expect(ben("#next")).to_be_hidden()
    expect(ben.press("ArrowRight")("#notice")).to_contain_text("question is open")
    for student, answer in [(anna, "0,5"), (anna, "−0,092"), (ben, "0.092")]:
        student.type("#answer", answer)
        expect(student("#answer-status")).to_contain_text(f": {answer}.")
    second_tab = ben.context.new_page()
    second_tab.goto(ben.page.url)
    second_tab.locator("#answer").fill("0.0921")
    second_tab.locator("#answer").press("Enter")
    expect(ben("#answer-status")).to_contain_text(": 0.0921.")
    second_tab.close()
    expect(lecturer("#answer-count")).to_have_text("2 of 2 have answered")
    lecturer("#peek").click()
    expect(lecturer(".spread tr")).to_have_count(2)
    expect(lecturer("#question")).not_to_contain_text("sign")
    expect(lecturer.press("PageDown")(".spread")).to_contain_text("sign")
    expect(anna("#verdict")).to_contain_text("верен")
    expect(ben(".spread tr")).to_have_count(2)
    formula, answers = (ben(part).bounding_box() for part in ("#board", "#question"))
    assert formula["y"] + formula["height"] <= answers["y"] + 1
    expect(ben("#verdict")).to_be_in_viewport(ratio=0.99)
    expect(ben.place("d6")).to_have_text("−0.092")
    lecturer.press("PageDown")
    expect(ben.at(0, 8)("#question")).to_have_count(0)

    lecturer("#open-practice").click()
    lecturer.type("#variants", "4")
    lecturer("#make-practice").click()
    expect(lecturer(".practice-link")).to_contain_text("Practice set of 4")
    with lecturer.context.expect_page() as opened:
        lecturer(".practice-link").click()
    anna.page.goto(opened.value.locator(".address").text_content())
    anna(".box.active input").fill("0,5")
    anna.press("Enter")
    expect(anna("#verdict")).not_to_be_empty()


def test_a_student_on_a_fork_can_rejoin_after_a_reload_and_hears_of_a_question(visit):
    lecturer = visit()
    student = visit(lecturer.share(), PHONE).press("ArrowRight", 2).at(0, 2).press("KeyM")
    expect(student(".track .mark")).to_have_count(1)
    expect(student.page).not_to_have_url(lecturer.page.url)
    student.page.reload()
    student.at(0, 2)
    lecturer.press("KeyQ")
    expect(student("#rejoin")).to_contain_text("question")
    student("#rejoin").tap()
    expect(student("#answer")).to_be_in_viewport(ratio=1)


def test_a_lecturer_presents_in_russian_on_a_projector(visit):
    lecturer = visit(language="ru")
    ordinary = lecturer("#figure").bounding_box()["width"]
    lecturer.menu("projector")
    for chrome in ("header", "#side", "#foot"):
        expect(lecturer(chrome)).to_be_hidden()
    assert lecturer.settle()("#figure").bounding_box()["width"] > 1.25 * ordinary
    for beat in range(1, 33):
        expect(lecturer.press("PageDown").at(0, beat)("#board .sentence")).to_be_in_viewport(ratio=1)
    expect(lecturer.place("E")).to_have_text("E: 0,075 → 0,065")
    lecturer.press("KeyF")
    expect(lecturer("header")).to_be_visible()
