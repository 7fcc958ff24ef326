import re
from itertools import combinations
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from driving import DESKTOP, PHONE, Visitor
from relay import Relay
from teach.exercises.samples import solved, textbook


@pytest.fixture
def arrive(browser, server):
    visitors = []

    def arrive(path, size=DESKTOP, language="en"):
        visitors.append(Visitor(browser, server, size, language))
        visitors[-1].page.goto(server.url + path)
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


def make(server, lesson="or", count=3):
    run = server.run(lesson)
    made = server.http.post(f"{run.path}/practice", json={"count": count, "seed": 0}, headers=run.auth).json()
    return made["id"], made["key"]


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def tap_in(student, value):
    for face in f"{abs(value):.3f}".replace(".", ",") + "±" * (value < 0):
        student(".keypad button", has_text=face).tap()
    student(".keypad .primary").tap()


def test_a_phone_student_is_told_the_slip_and_the_teacher_sees_it(server, arrive):
    set_id, key = make(server)
    exercise, variants = textbook()
    teacher = arrive(f"/practice/{set_id}#key={key}")
    link = teacher(".address").inner_text()
    assert (teacher.page.url, link) == (f"{server.url}/practice/{set_id}", f"{server.url}/p/{set_id}")
    addresses = []
    teacher.context.on("request", lambda request: addresses.append(request.url))
    teacher.page.reload()

    student = arrive(f"/p/{set_id}", PHONE, "ru")
    expect(student("h1")).to_have_text("Вариант 1")
    slipped = solved(exercise, variants[0], slip="sign")
    for name in exercise.asked[:6]:
        expect(student(".box.active input")).to_have_attribute("name", name)
        tap_in(student, slipped[name])
    expect(student("#verdict")).to_contain_text("перепутан знак δ")
    student('[name="delta:4"]').tap()
    tap_in(student, slipped["delta:4"])
    expect(student("#verdict")).to_contain_text("Само действие верно")
    assert_accessible(student.page)

    expect(teacher(".trips li")).to_have_count(1)
    expect(teacher(".trips li")).to_contain_text("δ has the opposite sign (1)")
    expect(teacher(".score")).to_have_text("20%")
    assert_accessible(teacher.page)

    student.page.goto(link)
    student('[name="delta:6"]').tap()
    student(".keypad button", has_text="±").tap()
    expect(student('[name="delta:6"]')).to_have_value("−")
    student(".keypad button", has_text="±").tap()
    tap_in(student, -slipped["delta:6"])
    expect(student(".box.right input")).to_have_attribute("name", "delta:6")
    expect(student(".box.outdated input")).to_have_attribute("name", "delta:4")
    student(".stages button").last.tap()
    student(".node[role=button]").first.tap()
    expect(student(".box.active input")).to_have_attribute("name", "new:0")
    assert_accessible(student.page)

    with teacher.page.expect_download() as download:
        teacher("button", has_text="CSV").click()
    assert "δ_1^(3): δ has the opposite sign" in download.value.path().read_text("utf-8-sig")
    teacher.page.once("dialog", lambda dialog: dialog.accept())
    teacher("button", has_text="Delete").click()
    expect(teacher("main")).to_contain_text("has been deleted")
    student.page.reload()
    expect(student("[role=alert]")).to_contain_text("Такого варианта нет")
    assert addresses and not any(key in address for address in addresses)


def test_she_sets_the_deltas_on_her_own_numbers_and_takes_the_set_to_moodle(visit, arrive):
    lecturer = visit("/?lesson=han-kamber")
    lecturer("#open-practice").click()
    lecturer("#asks").select_option("deltas")
    lecturer("#numbers").select_option("own")
    lecturer("#make-practice").click()
    teacher = arrive(lecturer(".practice-link").get_attribute("href").removeprefix(lecturer.server.url))
    expect(teacher(".overview")).to_contain_text("1 variant · 3 values in each · 3 decimals · your own numbers")
    with teacher.page.expect_download() as download:
        teacher("button", has_text="Moodle").click()
    assert download.value.path().read_text("utf-8").count(":NUMERICAL:") == 3

    student = arrive(urlsplit(teacher(".address").inner_text()).path)
    expect(student(".stages button")).to_have_text(["Deltas 0/3"])
    expect(student("#figure")).to_contain_text("0.474")  # the book's output, and then its three errors
    for unit, value in ((5, "0.131"), (3, "-0.009"), (4, "-0.007")):
        student.type(f'[name="delta:{unit}"]', value)
        student(f'.box.right [name="delta:{unit}"]').wait_for()
    expect(teacher(".score")).to_have_text("100%")


def test_a_variant_is_solved_from_the_keyboard_and_typing_outlasts_a_lost_connection(server, arrive):
    set_id, _ = make(server)
    exercise, variants = textbook()
    student = arrive(f"/p/{set_id}")
    expect(student('[name="output:2"]')).to_be_focused()
    student.page.keyboard.type("half\n")
    expect(student("#verdict")).to_contain_text("“half” is not a number")
    student('[name="output:2"]').clear()
    for n, (name, value) in enumerate(solved(exercise, variants[0], "products").items()):
        expect(student(f'[name="{name}"]')).to_be_focused()
        student.page.keyboard.type(str(value).replace(".", ",").replace("-", "−"))
        if n == 3:
            student.context.set_offline(True)
            student.press("Enter")
            expect(student("#verdict")).to_contain_text("does not answer")
            student.context.set_offline(False)
        student.press("Enter")
    expect(student("#verdict")).to_contain_text("All 25 values are right")
    assert_accessible(student.page)


def test_a_check_that_the_network_swallows_is_reported_and_can_be_made_again(server, browser):
    set_id, key = make(server)
    exercise, variants = textbook()
    first, second = list(solved(exercise, variants[0]).values())[:2]
    with Relay(server) as students_wifi, Relay(server) as teachers_wifi:
        student, teacher = Visitor(browser, students_wifi, PHONE, "ru"), Visitor(browser, teachers_wifi)
        teacher.page.goto(f"{teachers_wifi.url}/practice/{set_id}#key={key}")
        student.page.goto(f"{students_wifi.url}/p/{set_id}")
        tap_in(student, first)
        expect(student("#verdict")).to_contain_text("Верно")
        expect(teacher("body")).to_contain_text("4%")
        students_wifi.fail()
        teachers_wifi.fail()
        tap_in(student, second)
        assert "Верно" not in student("#verdict").inner_text()
        expect(student("#verdict")).to_contain_text("Сервер не отвечает")
        expect(teacher("body")).to_contain_text("does not answer")
        students_wifi.recover(resetting=True)
        teachers_wifi.recover(resetting=True)
        student(".keypad .primary").tap()
        expect(student("#verdict")).to_contain_text("Верно")
        expect(teacher("body")).to_contain_text("8%")
        for visitor in (student, teacher):
            visitor.context.close()


@pytest.mark.parametrize("lesson", ["or", "recurrent-xor", "iris"])
def test_on_a_phone_every_box_comes_into_view_clear_of_the_others(server, arrive, lesson):
    student = arrive(f"/p/{make(server, lesson, 1)[0]}", PHONE)
    student(".drawing").wait_for()
    views = student.page.evaluate(
        """async () => {
            const views = {}, all = (selector) => [...document.querySelectorAll(selector)];
            const edges = (element) => element.getBoundingClientRect().toJSON();
            for (let active; !((active = all(".box.active input")[0]).name in views);) {
                views[active.name] = [edges(all(".diagram")[0]), edges(active), all(".box input").map(edges)];
                all(".asked button")[1].click();
                await new Promise(requestAnimationFrame);
            }
            return views;
        }"""
    )
    assert len(views) == sum(int(text.split("/")[1]) for text in student(".stages small").all_inner_texts())
    for name, (room, box, boxes) in views.items():
        assert room["left"] <= box["left"] and box["right"] <= room["right"] <= 390, name
        assert room["top"] <= box["top"] and box["bottom"] <= room["bottom"] and box["height"] >= 30, name
        for a, b in combinations(boxes, 2):
            assert abs(a["x"] - b["x"]) >= a["width"] or abs(a["y"] - b["y"]) >= a["height"], name


@pytest.mark.parametrize("lesson", ["or", "recurrent-xor", "iris"])
def test_sheets_print_one_to_a_page_and_open_only_for_the_teacher(server, arrive, lesson):
    set_id, key = make(server, lesson, 2)
    teacher = arrive(f"/practice/{set_id}/key", language="ru")
    expect(teacher("[role=alert]")).to_contain_text("нужен ключ задания")
    teacher.page.goto(f"{server.url}/practice/{set_id}#key={key}")
    with teacher.context.expect_page() as opened:
        teacher("a", has_text="Все листы").click()
    expect(opened.value.locator("h1")).to_have_text(["Вариант 1", "Вариант 2"])
    assert len(re.findall(rb"/Type /Page\b", opened.value.pdf(prefer_css_page_size=True))) == 2


def test_what_is_typed_and_not_yet_checked_survives_a_reload(server, arrive):
    student = arrive(f"/p/{make(server)[0]}")
    student(".box.active input").fill("0.42")
    student.page.reload()
    expect(student(".box.active input")).to_have_value("0.42")
