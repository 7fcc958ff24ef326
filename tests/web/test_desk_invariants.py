"""A seeded walk through all that can happen at a desk, held to a model of what its owner and her class expect."""

import json
import random
from contextlib import ExitStack

import pytest

LESSONS = ["or", "mazur", "xor-stall", "recurrent-xor"]
REFUSED = [
    {"do": "seek", "updates": 10**9},
    {"do": "edit", "weights": {"nowhere": 1}},
    {"do": "edit", "updates": 10**9, "training": {"rate": 1}},
    {"do": "change", "training": {"rate": -1}},
    {"do": "open", "lesson": "none"},
    {"do": "compare", "run": "none"},
    {"do": "describe", "name": "lost", "bookmarks": [{"updates": 10**9}]},
]


def screen(desk):
    """What an undo must bring back."""
    run = desk["run"]
    shown = {name: run[name] for name in ("updates", "beat", "error", "network", "training", "edits")}
    return shown | {"lesson": run["about"]["lesson"], "compared": desk["compared"]}


def lasting(desk):
    """What a restart must bring back."""
    return desk | {"run": desk["run"] | {"status": None, "followers": None}}


class Lecture:
    def __init__(self, server, seed):
        self.server, self.random, self.following = server, random.Random(seed), ExitStack()
        self.desk = server.desk()
        self.now = self.desk.get().json()
        self.undos, self.redos = [], []
        self.trained = {}  # by run and update: the trace of the last update that training made
        self.only_looked_at = {self.run["id"]}
        self.drop_connection()

    @property
    def run(self):
        return self.now["run"]

    def do(self, verb, **fields):
        self.now = self.desk.do(verb, **fields)

    def work(self, verb, **fields):
        self.only_looked_at.discard(self.run["id"])
        self.do(verb, **fields)

    def undoable(self, send, verb, **fields):
        self.undos.append(screen(self.now))
        self.redos.clear()
        send(verb, **fields)

    def trace(self, run_id, updates):
        return self.server.http.get(f"/api/runs/{run_id}/trace", params={"updates": updates}).json()

    def step(self):
        self.do("step", by=self.random.choice(["beat", "phase", "sample"]), back=self.random.random() < 0.3)

    def seek(self):
        self.do("seek", updates=self.random.randint(0, self.run["head"]))

    def train(self):
        self.work("train", updates=self.run["head"] - self.run["updates"] + self.random.choice([1, 4, 300]))
        place = self.run["id"], self.run["updates"] - 1
        self.trained[place] = self.trace(*place)

    def edit(self):
        path = "weights.0.0" if "lateral" in self.run["network"] else "layers.0.weights.0.0"
        value = self.random.uniform(0.1, 0.9)
        fields = self.random.choice([{"weights": {path: value}}, {"training": {"rate": value}}])
        self.undoable(self.work, "edit", **fields)

    def remove_edit(self):
        if self.run["edits"]:
            self.undoable(self.work, "remove_edit")

    def change(self):
        name = self.run["about"]["name"]
        training = {"seed": self.random.randrange(99), "batch": self.random.choice([1, "all"])}
        self.undoable(self.work, "change", training=training, keep_weights=self.random.random() < 0.7)
        assert self.run["about"]["name"] == name

    def fork(self):
        self.undoable(self.work, "fork")

    def open_lesson(self):
        self.undoable(self.do, "open", lesson=self.random.choice(LESSONS))
        self.only_looked_at.add(self.run["id"])
        assert self.now["compared"] == []

    def open_run(self):
        if others := sorted((run["made"], run["id"]) for run in self.desk.listed() if run["id"] != self.run["id"]):
            self.undoable(self.do, "open", run=self.random.choice(others)[1])

    def compare(self):
        if self.now["compared"]:
            self.do("compare", run=self.now["compared"][0], remove=True)
        elif listed := sorted((run["made"], run["id"]) for run in self.desk.listed()):
            self.work("compare", run=self.random.choice(listed)[1])

    def describe(self):
        notation = self.run["about"]["notation"] | {"delta": self.random.choice(["plus", "minus"])}
        self.work("describe", name=f"name {self.random.random()}", goal={"epochs": 7}, notation=notation)

    def bookmark(self):
        self.work("bookmark", updates=self.run["updates"], beat=self.run["beat"])

    def ask(self):
        self.do("ask")
        assert self.desk.answer(self.now["question"], "a", 0.5).status_code == 204
        self.now = self.desk.get().json()
        assert self.now["question"]["answers"] == 1

    def _retrace(self, verb, source, opposite):
        if not source:
            self.refuse({"do": verb})
            return
        opposite.append(screen(self.now))
        before = self.run
        self.do(verb)
        assert screen(self.now) == source.pop()
        if self.run["id"] == before["id"]:
            assert all(self.run["about"][kept] == before["about"][kept] for kept in ("name", "notation", "bookmarks"))

    def undo(self):
        for _ in range(self.random.choice([1, 1, 2, 5])):
            self._retrace("undo", self.undos, self.redos)

    def redo(self):
        for _ in range(self.random.choice([1, 2, 5])):
            self._retrace("redo", self.redos, self.undos)

    def refuse(self, command=None):
        assert self.desk.send(**(command or self.random.choice(REFUSED))).status_code in (404, 422)
        assert self.desk.get().json() == self.now

    def drop_connection(self):
        self.following.close()
        self.follower = self.following.enter_context(self.desk.socket())
        self.followed = None

    def crash(self):
        listed = self.desk.listed()
        self.server.restart()
        before, self.now = self.now, self.desk.get().json()
        assert lasting(self.now) == lasting(before)
        assert self.desk.listed() == listed
        self.drop_connection()

    def check(self):
        assert (self.now["undos"], self.now["redos"]) == (len(self.undos), len(self.redos))
        expected = {name: self.run[name] for name in ("id", "updates", "beat", "network", "about")}
        while self.followed != expected:
            state = json.loads(self.follower.recv(20))
            self.followed = {name: state[name] for name in expected}

    def check_nothing_is_lost(self):
        listed = {run["id"] for run in self.desk.listed()}
        assert not listed & self.only_looked_at
        for (run_id, updates), trace in self.trained.items():
            assert run_id in listed
            assert self.trace(run_id, updates) == trace


EVENTS = {
    "step": 3, "seek": 2, "train": 4, "edit": 4, "remove_edit": 1, "change": 4, "fork": 1, "open_lesson": 1,
    "open_run": 2, "describe": 1, "bookmark": 1, "ask": 1, "undo": 5, "redo": 3, "refuse": 2, "drop_connection": 1,
    "compare": 2, "crash": 2,
}  # fmt: skip


@pytest.mark.parametrize("seed", range(2))
def test_nothing_is_lost_undo_is_exact_and_the_class_keeps_up_whatever_happens(quick_server, seed):
    lecture = Lecture(quick_server, seed)
    with lecture.following:
        for event in lecture.random.choices(list(EVENTS), list(EVENTS.values()), k=80):
            print(event)  # shown if the test fails
            getattr(lecture, event)()
            lecture.check()
        lecture.crash()
        lecture.check_nothing_is_lost()
