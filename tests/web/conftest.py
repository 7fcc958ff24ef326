"""An open server, with its host, a careless guest and a student."""

import pytest

from chalknet import limits
from chalknet.web.site import Site
from guests import KEY, SMALL, Person
from servers import ServerInThread


@pytest.fixture
def room(home, monkeypatch):
    for name, value in SMALL.items():
        monkeypatch.setattr(limits, name, value)
    with ServerInThread(home, Site(is_open=True, host_key=KEY)) as server:
        server.host = Person(server, {"x-host-key": KEY})
        server.careless, server.student = (Person(server, {"x-visitor": name}) for name in ("careless", "student"))
        with server.host.http, server.careless.http, server.student.http:
            yield server
