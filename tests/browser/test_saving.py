"""Files, printing, double clicks, and complaints that no longer hold."""

import re

from playwright.sync_api import expect

from teach.exercises.samples import solved, textbook


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def test_the_browsers_own_print_gives_the_whole_worksheet(visit, server):
    you = visit().press("KeyW")
    expect(you.page.frame_locator("iframe").locator("h1")).to_be_visible()
    you("#printout").wait_for(state="attached")
    alone = you.context.new_page()
    alone.set_content(server.run("or").get("/worksheet.html").text)
    assert pages(you.page.pdf(prefer_css_page_size=True)) == pages(alone.pdf(prefer_css_page_size=True)) > 2
    expect(you("#printout")).to_be_hidden()
    you.press("Escape")
    expect(you("#printout")).not_to_be_attached()


def test_a_figure_is_of_the_sample_on_screen_and_is_saved_once_under_the_runs_name(visit, server):
    run = server.run("recurrent-xor")
    run.do("describe", name="Лекция 3")
    run.do("seek", updates=0, beat=run.do("seek", updates=0)["beats"] // 2)
    you, saved = visit(f"/r/{run.id}"), []
    you.page.on("download", lambda download: saved.append(download.suggested_filename))
    you.menu("export")
    sample = int(re.search(r"\d+", you("h3", has_text="figures for sample").inner_text())[0])
    with you.page.expect_download() as figure:
        you('[data-file="figures/forward.svg"]').dblclick()
    with you.page.expect_download(lambda download: download.suggested_filename.endswith(".csv")):
        you('[data-file="history.csv"]').click()
    assert sample > 1 and saved == [f"Лекция 3-forward-{sample}.svg", "Лекция 3-history.csv"]
    assert figure.value.path().read_text("utf-8") == run.get("/figures/forward.svg", slot=sample - 1).text


def test_what_would_be_refused_is_not_offered_and_the_reason_is_given(visit):
    you = visit("/?lesson=digits")
    expect(you("#open-worksheet")).to_be_disabled()
    you.menu("export")
    expect(you("[data-file]")).to_have_count(5)  # the script, the history, the run, the surface and the weights' images
    expect(you(".refused")).to_have_count(2)
    you.press("Escape")("#open-practice").click()
    expect(you("#practice-dialog .refused")).to_be_visible()
    expect(you("#make-practice")).to_have_count(0)
    you.press("Escape").choose("or")
    expect(you("#open-worksheet")).to_be_enabled()


def test_steps_add_up_but_a_practice_set_is_made_once_and_leaves_the_list_when_deleted(visit):
    you = visit()
    you("#next").dblclick()
    you.at(0, 2)("#open-practice").dblclick()
    you.type("#variants", "2")
    made = []
    you.page.on("request", lambda request: request.url.endswith("/practice") and made.append(request))
    you("#make-practice").dblclick()
    with you.context.expect_page() as opened:
        you(".practice-link").click()
    assert len(made) == 1
    opened.value.once("dialog", lambda dialog: dialog.accept())
    opened.value.get_by_role("button", name="Delete").click()
    expect(you(".practice-link")).to_have_count(0)


def test_checking_twice_in_a_moment_does_not_skip_the_verdict(visit, server):
    run = server.run("or")
    made = server.http.post(f"{run.path}/practice", json={"count": 3, "seed": 0}, headers=run.auth).json()
    exercise, variants = textbook()
    student = visit(None)
    student.page.clock.install()
    student.page.goto(f"{server.url}/p/{made['id']}")
    expect(student('[name="output:2"]')).to_be_focused()
    student.page.clock.pause_at(student.page.evaluate("Date.now()") / 1000 + 3600)
    student.page.keyboard.type("7\n")
    expect(student("#verdict .wrong")).to_be_visible()
    student.press("Enter")("#verdict").click()
    expect(student(".box.active input")).to_have_attribute("name", "output:2")
    student('[name="output:2"]').fill(f"{solved(exercise, variants[0])['output:2']:.3f}")
    student(".actions .primary").dblclick()
    expect(student(".box.active input")).to_have_attribute("name", "output:3")
    expect(student("#verdict .right")).to_be_visible()


def test_a_complaint_goes_when_its_cause_does(visit):
    you = visit()
    you.page.clock.install()
    you.page.route("**/history.csv*", lambda route: route.abort())
    you.menu("export")
    you('[data-file="history.csv"]').click()
    expect(you("#notice.bad")).to_contain_text("does not answer")
    you.page.unroute("**/history.csv*")
    with you.page.expect_download():
        you('[data-file="history.csv"]').press("Enter")
    assert you("#notice").count() == 0
