"""The error surface, trying an input and pictures, as a lecturer and a follower see them."""

from functools import partial

from playwright.sync_api import expect

from driving import PHONE
from handwriting import DIGITS


def point_in(you, selector, x, y):
    box = you(selector).bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def draw(you, selector, strokes):
    """With a finger, which the browser could take for scrolling."""
    you(selector).scroll_into_view_if_needed()
    touch = partial(you.context.new_cdp_session(you.page).send, "Input.dispatchTouchEvent")
    for stroke in strokes:
        for n, (x, y) in enumerate(point_in(you, selector, *point) for point in stroke):
            touch({"type": "touchMove" if n else "touchStart", "touchPoints": [{"x": x, "y": y}]})
        touch({"type": "touchEnd", "touchPoints": []})


def test_a_class_follows_the_surface_and_what_is_tried(visit):
    you = visit("/?lesson=valley")
    student = visit(you.share(), PHONE, "ru")
    you("#surface-across").select_option("layers.0.biases.0")
    expect(student("#surface-up")).to_have_value("layers.0.weights.0.0")
    you("#surface-across").select_option("layers.0.weights.0.0")
    expect(you("#surface-up")).to_have_value("layers.0.biases.0")
    you.page.mouse.click(*point_in(you, "#relief", 0.4, 0.3))
    expect(student("#train-error dd")).to_have_text("0,014")
    assert abs(float(student("#relief .here").get_attribute("cx")) - 400) < 5

    you("#show-try").click()
    you.type("#try-0", "0")
    you.type("#try-0", "4")
    expect(student("#try-0")).to_have_value("4")
    expect(student("#try-answer b")).to_have_text(you("#try-answer b").inner_text().replace(".", ","))
    expect(you.place("y0")).to_have_text("4")
    student.type("#try-0", "2,5")
    expect(student.place("y0")).to_have_text("2,5")
    expect(you("#try-0")).to_have_value("4")

    you.choose("letters")
    you("#view-learn").click()
    you("#show-try").click()
    expect(student("#try-grid [aria-checked=true]")).to_have_count(12)
    you("#try-grid i").first.click()
    expect(student("#try-grid [aria-checked=true]")).to_have_count(13)
    student("#try-clear").tap()
    draw(student, "#try-grid", [[(0.1, 0.1), (0.1, 0.9), (0.9, 0.9)]])
    expect(student("#try-grid [aria-checked=true]")).to_have_count(8)
    you("#open-setup").click()
    you(".picture-samples .editable i").first.click()
    expect(you(".picture-samples .editable").first.locator("[aria-checked=true]")).to_have_count(13)


def test_a_drawn_digit_is_read_for_the_class_and_a_student_draws_their_own(visit, server):
    desk = server.desk(lesson="digits")
    desk.do("lesson_step", step=2)
    desk.do("try", input={"strokes": dict(DIGITS)[3]})
    student = visit(f"/d/{desk.id}", PHONE)
    expect(student("#try-answer b")).to_have_text("3")
    student("#try-clear").click()
    expect(student("#try-answer b")).to_have_text("?")
    draw(student, "#pad", dict(DIGITS)[2])
    expect(student("#try-answer b")).to_have_text("2")
    student("#try-clear").tap()
    expect(student("#try-answer b")).to_have_text("?")
    desk.do("recall")
    expect(student("#try-answer b")).to_have_text("3")


def test_only_an_input_beyond_every_training_row_is_called_outside_their_range(visit, server):
    inputs = [[row % 7] for row in range(5_000)]
    inputs[4_001] = [50]
    run = server.run({"network": {"inputs": 1, "layers": [{"size": 1}]}, "data": {"inputs": inputs, "targets": inputs}})
    run.do("train", updates=1)
    you = visit(f"/r/{run.id}")
    you("#view-learn").click()
    you("#show-try").click()
    you.type("#try-0", "51")
    expect(you("#try .hint")).to_contain_text("outside the range")
    you.type("#try-0", "50")
    expect(you("#try .hint")).not_to_contain_text("outside the range")
