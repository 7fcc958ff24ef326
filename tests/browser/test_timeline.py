from playwright.sync_api import expect


def test_an_edit_is_marked_and_undone_and_one_in_the_past_forks(visit):
    you = visit().press("Digit5").press("ArrowRight", 3).at(12, 0).press("KeyS")
    you.group("training")
    you.type("#rate", "0.3")
    expect(you("#curve .edit")).to_have_count(1)
    first = you.run_id
    you("#remove-edit").click()
    expect(you("#rate")).to_have_value("0.8")

    you("#timeline input").fill("5")
    you.at(5, 0).type("#rate", "0.2")
    expect(you("#notice")).to_contain_text("new run")
    expect(you.page).not_to_have_url(f"{you.server.url}/r/{first}")
    assert you.server.http.get(f"/api/runs/{first}").json()["head"] == 12
    you.page.go_back()
    expect(you("#timeline input")).to_have_attribute("max", "12")


def test_bookmarks_are_set_and_jumped_between_by_key(visit):
    you = visit().press("ArrowRight", 7).at(0, 7).press("KeyM")
    expect(you(".track .mark")).to_have_count(1)
    you.press("KeyT").at(2612, 0).press("ArrowRight", 2).at(2612, 2).press("KeyM")
    expect(you(".track .mark")).to_have_count(2)
    you.press("BracketLeft").at(0, 7).press("BracketRight").at(2612, 2)


def test_a_link_reopens_the_exact_beat_after_a_restart(visit, own_server):
    you = visit(at=own_server).press("KeyT").at(2612, 0).press("KeyM")
    run_id = you.run_id
    you.press("ArrowLeft", 3).at(2611, 30)
    you.menu("runs")
    you.type(".family input", "Понедельник")
    expect(you("#lesson")).to_have_text("Понедельник")
    own_server.restart()
    visit(f"/r/{run_id}", at=own_server).at(2611, 30)


def test_runs_are_forked_compared_saved_opened_and_deleted(visit):
    you = visit().press("KeyT").at(2612, 0)
    you.menu("runs")
    you("#fork").click()
    expect(you("#curve .legend li")).to_have_count(2)

    you.menu("export")
    with you.page.expect_download() as saved:
        you('[data-file="file"]').click()
    other = visit()
    other.menu("runs")
    other("#run-file").set_input_files(saved.value.path())
    other.at(2612, 0)

    you.press("Escape").menu("runs")
    expect(you(".listed li")).to_have_count(2)
    gone = you(".listed li:not(.current)").get_attribute("data-run")
    you.page.once("dialog", lambda asked: asked.accept())
    you(".listed li:not(.current) .delete").click()
    expect(you(".listed li")).to_have_count(1)
    stranger = visit(None)
    stranger.page.goto(f"{you.server.url}/r/{gone}")
    expect(stranger("#lost")).to_contain_text("no such run")
