"""The page behind the nginx of docs/hosting.md, inside another site's page, and opened to phones from Share."""

import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from chalknet import limits
from chalknet.refusals import CannotStore
from chalknet.store.runs import Store
from chalknet.web.site import BaseUrl, Site
from driving import PHONE
from servers import Server, ServerInThread

GUIDE = (Path(__file__).parent.parent.parent / "docs" / "hosting.md").read_text("utf-8")
NGINX = """
    daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
    http {{
        access_log off; {temporary}
        {site}
        server {{ listen 127.0.0.1:{moodle}; root .; }}
    }}
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Debian's nginx, and more than one loopback")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def nginx(folder, port, moodle, server):
    """The guide's configuration, with this test's ports and certificate; and a second site that serves `folder`."""
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    subprocess.run([*certify.split(), "-keyout", "key.pem", "-out", "certificate.pem"], cwd=folder, check=True)
    site = re.search(r"```nginx\n(.*?)```", GUIDE, re.DOTALL)[1].replace("/etc/ssl/example.org", str(folder))
    site = site.replace(":8000", f":{server.port}").replace("listen 443", f"listen 127.0.0.1:{port}")
    temporary = " ".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(NGINX.format(site=site, temporary=temporary, moodle=moodle))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.01)
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    folder, port, moodle = tmp_path_factory.mktemp("nginx"), free_port(), free_port()
    url = f"https://localhost:{port}/chalknet"
    with Server(tmp_path_factory.mktemp("home"), "--base-url", url) as server, nginx(folder, port, moodle, server):
        students, own = server.process.stdout.readline(), server.process.stdout.readline()
        assert students.split()[-1] == url
        own_path = own.split()[-1].removeprefix(url)
        yield SimpleNamespace(url=url, own_path=own_path, folder=folder, moodle=f"http://localhost:{moodle}")


def test_a_lecture_and_a_practice_set_work_over_https_under_a_sub_path(visit, hosted):
    lecturer = visit(hosted.own_path, at=hosted, ignore_https_errors=True).press("ArrowRight", 2).at(0, 2)
    assert "#" not in lecturer.page.url
    lecturer("#open-share").click()
    link = lecturer("#short-link").get_attribute("href")
    assert re.fullmatch(rf"{hosted.url}/\d+", link)
    lecturer.page.wait_for_function("() => document.querySelector('#qr').naturalWidth > 0")
    lecturer.press("Escape")("#open-practice").click()
    lecturer.type("#variants", "2")
    lecturer("#make-practice").click()
    practice = lecturer(".practice-link").get_attribute("href")
    lecturer.press("Escape")

    student = visit(link.removeprefix(hosted.url), PHONE, at=hosted, ignore_https_errors=True).at(0, 2)
    lecturer.press("ArrowRight")
    student.at(0, 3).page.reload()
    student.at(0, 3)
    for person, offers in ((lecturer, 1), (student, 0)):
        person("#open-menu").click()
        expect(person("#menu-lessons")).to_have_count(offers)

    lecturer.page.goto(practice)
    student.page.goto(lecturer(".address").inner_text())
    student.page.wait_for_url(f"{hosted.url}/v/*")
    lecturer.page.goto(f"{hosted.url}/docs")
    expect(lecturer(".opblock").first).to_be_visible()


def test_one_visitor_s_wrong_codes_do_not_lock_out_the_next(hosted):
    trusting = ssl.create_default_context(cafile=hosted.folder / "certificate.pem")

    def visitor(address):
        return httpx.Client(base_url=hosted.url, transport=httpx.HTTPTransport(trusting, local_address=address))

    with visitor("127.0.0.2") as guesser, visitor("127.0.0.3") as student:
        guesses = [guesser.get(f"/{1000 + n}", headers={"x-forwarded-for": f"192.0.2.{n}"}) for n in range(40)]
        assert (guesses[-1].status_code, student.get("/1000").status_code) == (429, 404)
        assert student.get("/api/own-lessons").status_code == 403


def test_an_embedded_run_can_be_stepped_and_has_none_of_its_owner_s_powers(visit, hosted):
    lecturer = visit(hosted.own_path, at=hosted, ignore_https_errors=True).press("KeyM").press("ArrowRight").at(0, 1)
    assert lecturer.run_id
    lecturer("#open-share").click()
    lecturer("#embed summary").click()
    copy = lecturer("#embed-code").input_value()
    lecturer("#embed select").select_option("live")
    (hosted.folder / "course.html").write_text(copy + lecturer("#embed-code").input_value())
    lecturer.press("Escape")

    course, sent = lecturer.context.new_page(), []
    course.on("request", lambda request: sent.extend(request.headers.values()))
    course.goto(f"{hosted.moodle}/course.html")
    copy, live = (course.frame_locator("iframe").nth(n) for n in range(2))
    for frame in (copy, live):
        expect(frame.locator('#board[data-beat="1"]')).to_be_visible()
        expect(frame.locator("#open-menu, #open-share, #open-setup")).to_have_count(0)
        frame.locator("#next").click()
        expect(frame.locator('#board[data-beat="2"]')).to_be_visible()
    lecturer.press("ArrowLeft").at(0, 0)
    keys = lecturer.page.evaluate("['key', 'host'].map((name) => JSON.parse(localStorage[`chalknet.${name}`]))")
    assert not any(key in value for key in keys for value in sent)


def test_share_lets_phones_in_without_a_restart_as_guests_whose_work_can_be_cleared(visit, home):
    # Another loopback address stands for the Wi-Fi.
    script = "from chalknet import cli; from chalknet.web import lan; lan.lan_addresses = lambda: ['127.0.0.2']"
    with Server(home, command=(sys.executable, "-c", f"{script}; cli.main()")) as server:
        wifi = SimpleNamespace(url=f"http://127.0.0.2:{server.port}")
        with pytest.raises(httpx.ConnectError):
            httpx.get(wifi.url, trust_env=False)
        you = visit(at=server)
        you("#open-share").click()
        you("#let-in").click()
        expect(you("#short-link")).to_contain_text(f"127.0.0.2:{server.port}/")
        you.page.wait_for_function("() => document.querySelector('#qr').naturalWidth > 0")
        keys = you.page.evaluate("['key', 'host'].map((name) => JSON.parse(localStorage[`chalknet.${name}`]))")
        assert not any(key in you("#share-dialog").inner_html() + you.page.url for key in keys)
        phone = visit(you("#short-link").get_attribute("href").removeprefix(wifi.url), PHONE, at=wifi)
        you.press("Escape").press("ArrowRight")
        phone.at(0, 1)
        assert server.http.get("/api/own-lessons").status_code == 403
        you.open()("#open-menu").click()
        expect(you("#menu-lessons")).to_be_visible()

        phone.press("KeyT")  # she wanders off, and trains a copy
        expect(phone("#rejoin")).to_be_visible()
        you("#menu-runs").click()
        you.page.on("dialog", lambda question: question.accept())
        expect(you("#guests")).to_contain_text("1 run, 0 tables")
        alone = visit(at=wifi)
        you("#clear-guests").click()
        expect(alone("#lost")).to_contain_text("has cleared guests’ work")
        expect(you("#guests")).to_contain_text("nothing")
        expect(phone(".notices")).to_contain_text("you are following the lecture again")
        you.press("Escape").press("ArrowRight", 2).at(0, 2)
        phone.at(0, 2)


def test_a_page_opened_past_the_proxy_says_why_it_is_turned_away_and_gets_in_later(visit, home, monkeypatch):
    monkeypatch.setattr(limits, "GUEST_SOCKETS", 1)
    with ServerInThread(home, Site(base=BaseUrl.parse("https://example.org/chalknet"), is_open=True)) as server:
        desk, student = server.desk(), visit(None, at=server)
        desk.do("step")
        with desk.socket() as first:
            first.recv(20)
            student.page.goto(f"{server.url}/d/{desk.id}")
            expect(student("#lost")).to_contain_text("too many connections")
        expect(student.at(0, 1)(".notices .bad")).to_have_count(0)


def test_a_guest_with_no_room_is_warned_again_when_she_trains(visit, home, monkeypatch):
    def no_room(*_):
        raise CannotStore("", "stored_full")

    monkeypatch.setattr(Store, "writer", no_room)
    with ServerInThread(home, Site(is_open=True)) as server:
        student = visit(at=server)
        expect(student("#notice")).to_contain_text("no room left")
        expect(student.press("ArrowRight").at(0, 1)("#notice")).to_have_count(0)
        expect(student.press("KeyT")("#notice")).to_contain_text("no room left")
