"""Who is the host, and the server under a public address."""

import sys

import httpx
import pytest

from chalknet.refusals import Refusal
from chalknet.web import host
from chalknet.web.site import BaseUrl, Site
from servers import ServerInThread

KEY = "the-host's-key"
HOST_ONLY = [
    ("GET", "/api/own-lessons"),
    ("PATCH", "/api/lessons/mine"),
    ("DELETE", "/api/lessons/mine"),
    ("POST", "/api/runs/mine?host=true"),
    ("POST", "/api/host/lan"),
    ("GET", "/api/host/guests"),
    ("DELETE", "/api/host/guests"),
]


def is_host(server, headers):
    return server.http.get("/reach", headers=headers).json()["local"]


def test_on_an_open_server_only_the_key_makes_the_host(home):
    with ServerInThread(home, Site(is_open=True, host_key=KEY)) as server:
        run = server.run()
        for wrong in ({}, {"x-host-key": ""}, {"x-host-key": KEY[:-1]}, {"x-forwarded-for": "127.0.0.1"}):
            for method, path in [*HOST_ONLY, ("POST", f"{run.path}/lesson")]:
                answer = server.http.request(method, path, json={"title": "Mine"}, headers=wrong | run.auth)
                assert (answer.status_code, answer.json()["detail"][0]["type"]) == (403, "only_here"), path
            assert not is_host(server, wrong)
        saved = server.http.post(f"{run.path}/lesson", json={"title": "Mine"}, headers={"x-host-key": KEY} | run.auth)
        assert saved.status_code == 200


def test_a_proxy_that_the_server_was_not_told_of_brings_only_guests(server):
    assert is_host(server, {})
    for headers in ({"x-forwarded-for": "192.0.2.1"}, {"forwarded": "for=192.0.2.1"}, {"host": "192.0.2.9"}):
        assert not is_host(server, headers)


def test_the_key_is_kept_privately_unless_it_is_given(home, monkeypatch):
    first = host.find_key(home)
    assert first != host.find_key(home)
    host.keep_key(home, first)
    assert host.find_key(home) == first
    assert sys.platform == "win32" or (home / host.KEY_FILE).stat().st_mode & 0o077 == 0
    monkeypatch.setenv("CHALKNET_HOST_KEY", KEY)
    host.keep_key(home, host.find_key(home))
    assert (host.find_key(home), (home / host.KEY_FILE).read_text().strip()) == (KEY, first)
    monkeypatch.setenv("CHALKNET_HOST_KEY", "ключ")
    with pytest.raises(Refusal, match="Latin letters"):
        host.find_key(home)


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("https://Example.org:443/labs/chalknet/", "https://example.org/labs/chalknet"),
        ("HTTP://[::1]:8080", "http://[::1]:8080"),
        ("https://пример.рф/", "https://xn--e1afmkfd.xn--p1ai"),
    ],
)
def test_a_base_url_is_read_as_a_browser_would_write_it(given, read):
    assert str(BaseUrl.parse(given)) == read


@pytest.mark.parametrize("given", ["example.org", "/chalknet", "https://a.org/x?y", "https://a.org/../x", "http://a:x"])
def test_a_bad_base_url_is_refused(given):
    with pytest.raises(Refusal, match="is not a base URL"):
        BaseUrl.parse(given)


def test_a_proxy_may_strip_the_sub_path_and_put_in_its_own_host(home):
    with ServerInThread(home, Site(base=BaseUrl.parse("https://example.org/labs/nn"), is_open=True)) as server:
        code = server.desk().do("share")["code"]
        for prefix in ("", "/labs/nn"):
            with httpx.Client(base_url=server.url + prefix, headers={"origin": "https://example.org"}) as http:
                assert 'src="/labs/nn/static/app.js"' in http.get("/").text
                assert http.get("/static/app.js").status_code == 200
                assert http.get(f"/{code}").headers["location"].startswith("/labs/nn/d/")
                assert http.get("/reach").json() == {"addresses": ["https://example.org/labs/nn"], "local": False}
        assert server.http.get("/openapi.json").json()["servers"] == [{"url": "/labs/nn"}]


def test_only_the_compact_page_may_be_framed_by_other_sites(server):
    def may_be_framed(path):
        return "frame-ancestors" not in server.http.get(path).headers["content-security-policy"]

    assert all(map(may_be_framed, ["/?lesson=or&embed", "/r/any?embed", "/d/any?embed=1"]))
    assert not any(map(may_be_framed, ["/", "/r/any", "/docs?embed", "/practice/any?embed", "/api/lessons?embed"]))
