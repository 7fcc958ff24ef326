from playwright.sync_api import expect


def save_lesson(you, title, current=False):
    you.menu("export")
    you("#lesson-title").fill(title)
    if current:
        you.page.get_by_label("Start from the weights on screen").check()
    you("#save-lesson").dblclick()
    expect(you("#notice")).to_contain_text("Saved")


def test_a_lesson_is_saved_once_from_the_start_or_from_the_screen_and_is_renamed_and_deleted(visit, own_server, home):
    you = visit(at=own_server)
    start = you.place("p9").text_content()
    you.press("Digit5").press("ArrowRight").at(4, 0)("#view-work").click()
    trained = you.place("p9").text_content()
    you.type("#goal-error", "0.05")
    save_lesson(you, "Моя <i>сеть</i>")
    save_lesson(you, "Trained", current=True)
    assert start != trained and len(list((home / "lessons").iterdir())) == 2

    expect(you.choose("my-моя-i-сеть-i")("#lesson")).to_have_text("Моя <i>сеть</i>")
    expect(you.at(0, 0).place("p9")).to_have_text(start)
    expect(you("#goal-error")).to_have_value("0.05")
    you.choose("my-trained")
    expect(you.place("p9")).to_have_text(trained)

    you.menu("lessons")
    expect(you('[data-lesson="my-trained"] input')).to_have_value("Trained")
    you('[data-lesson="my-trained"] input').clear()
    you.page.keyboard.type("Closed")
    expect(you.press("Escape")("#lesson")).to_have_text("Closed")
    you.menu("lessons")
    you.type('[data-lesson="my-trained"] input', "After an epoch")
    expect(you("#lesson")).to_have_text("After an epoch")
    you.page.once("dialog", lambda dialog: dialog.accept())
    you('[data-lesson="my-trained"] .delete').click()
    expect(you("#lessons-dialog li")).to_have_count(1)
    expect(you("#lesson")).not_to_contain_text("After an epoch")
    you.press("Escape").press("Digit1").press("ArrowRight").at(0, 1)

    (home / "lessons" / "broken.json").write_bytes(b'{"title": \xff')
    you.open("/?lesson=or")
    you.press("l").page.get_by_role("button", name="1 lesson file cannot be read…").click()
    expect(you('[data-lesson="broken"]')).to_contain_text("broken.json")
    you.shows("or")
    you.page.once("dialog", lambda dialog: dialog.accept())
    you('[data-lesson="broken"] .delete').click()
    expect(you("#lessons-dialog li")).to_have_count(1)
    expect(you.press("Escape").press("l")("#gallery-dialog")).not_to_contain_text("cannot be read")


def test_an_edited_lesson_is_marked_as_changed_and_shows_no_credit(visit, server):
    run = server.run("mazur")
    you = visit(f"/r/{run.id}")
    expect(you("#lesson-strip .credit")).to_contain_text("Mazur")
    run.do("edit", training={"rate": 0.1})
    expect(you("#lesson")).to_contain_text("(changed)")
    expect(you("#lesson-strip .credit")).to_have_count(0)
