"""The page's types are generated from the frames' models, so the frames must be just what the models say."""

import json
import time
from typing import get_type_hints

import pytest
from pydantic import TypeAdapter

from chalknet.frames import parts
from chalknet.frames.explanation import BeatPage
from chalknet.frames.state import PageState, Receipt
from servers import decoded

TYPES = {name: get_type_hints(make)["return"] for name, make in parts.MAKERS.items()} | {"beats": BeatPage}


def check_state(text):
    fields = json.loads(text)
    own = {name: fields.pop(name) for name in ("seq", "explained", "is_owner")}
    TypeAdapter(Receipt).validate_python(own)
    assert PageState(**fields).model_dump(mode="json") == fields


@pytest.mark.parametrize(
    ("lesson", "place", "lacks"),
    [
        ("perceptron", "y2", {"forecast", "surface", "descent", "answered_classes"}),
        ("recurrent-xor", "p0", {"forecast", "borders", "answered_classes"}),
        ("forecast", "p0", {"borders", "answers", "answered_classes", "output_map", "neuron_maps"}),
        ("letters", "p0", {"forecast", "borders", "output_map", "neuron_maps"}),
    ],
)
def test_every_part_that_a_page_is_sent_is_exactly_of_its_declared_type(server, lesson, place, lacks):
    run, unseen = server.desk(lesson=lesson), set(TYPES) - lacks
    run.do("fork")
    run.do("ask")
    with run.socket() as socket:
        plots = ["map", "epochs", "forecast", "surface", "try"]
        topic = {"place": place, "way": "gates" if place[0] == "y" else "chain"}
        socket.send(json.dumps({"type": "view", "sketch": False, "plots": plots, "selected": place, "topic": topic}))
        deadline = time.monotonic() + 30  # heartbeats would keep a part that never comes from timing out
        while unseen:
            assert time.monotonic() < deadline, unseen
            if unseen == {"signals", "neuron_maps"} - lacks:
                socket.send(json.dumps({"type": "view", "sketch": True}))
                run.do("play", by="update", per_second=20)
            frame = socket.recv(timeout=20)
            for name, content in decoded(frame) if isinstance(frame, bytes) else [("state", frame)]:
                kind = name.partition("/")[0]
                if kind in TYPES:
                    rebuilt = TypeAdapter(TYPES[kind]).validate_python(content)
                    assert decoded(parts.encode(name, rebuilt)) == [[name, content]]
                    unseen.discard(kind)
                elif kind == "state" and '"explained"' in content:
                    check_state(content)
                    socket.send('{"type":"ack"}')
    run.do("pause")


class Page:
    """Keeps the latest of each part, as the page does."""

    def __init__(self, socket):
        self.socket, self.parts = socket, {}
        socket.send(json.dumps({"type": "view", "sketch": True, "plots": ["map"], "selected": "p0"}))

    def next_state(self):
        while True:
            frame = self.socket.recv(timeout=20)
            for name, content in decoded(frame) if isinstance(frame, bytes) else [("state", frame)]:
                if name in parts.MAKERS:
                    self.parts[name] = content
                elif name == "state" and '"explained"' in content:
                    self.socket.send('{"type":"ack"}')
                    return json.loads(content)


@pytest.mark.parametrize("lesson", ["iris", "circle", "curve"])
def test_the_scores_are_of_each_frames_update_and_so_is_every_part_after_a_pause(server, lesson):
    desk, seen = server.desk(lesson=lesson), {}
    desk.do("fork")
    with desk.socket() as socket:
        page = Page(socket)
        page.next_state()
        desk.do("play", by="epoch", per_second=30)
        while len(seen) < 5:
            state = page.next_state()
            seen[state["updates"]] = page.parts["scores"]
        desk.do("pause")
        while page.next_state()["playing"]:
            pass
        with desk.socket() as other_socket:
            newcomer = Page(other_socket)
            newcomer.next_state()
        assert newcomer.parts.items() <= page.parts.items()
        for updates, scores in seen.items():
            desk.do("seek", updates=updates)
            while page.next_state()["updates"] != updates:
                pass
            assert page.parts["scores"] == scores
    assert len({str(scores) for scores in seen.values()}) > 1
