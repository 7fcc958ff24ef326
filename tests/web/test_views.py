"""Which view and which large plot a desk shows, and the pace of training that is watched."""

import time

import pytest


@pytest.mark.parametrize(
    ("command", "view"),
    [
        ({"do": "step", "by": "phase"}, "work"),
        ({"do": "step", "by": "epoch"}, "learn"),
        ({"do": "train", "epochs": 1}, "learn"),
        ({"do": "seek", "updates": 3}, "learn"),
        ({"do": "seek", "updates": 3, "beat": 2}, "work"),
        ({"do": "seek", "updates": 0}, None),
        ({"do": "ask"}, "work"),
        ({"do": "show", "large": "map"}, "learn"),
        ({"do": "change", "training": {"loss": "mse"}}, "work"),
    ],
    ids=str,
)
def test_small_steps_are_worked_and_training_is_watched(server, command, view):
    desk = server.desk()
    desk.do("train", epochs=2)
    desk.do("show", view="work")
    assert desk.do(**command)["view"] == view


def test_the_large_plot_lasts_until_another_lesson_and_leaves_play_alone(server):
    desk = server.desk()
    desk.do("play", by="update", per_second=1)
    assert desk.do("show", large="gradients")["run"]["playing"]
    assert desk.do("step")["large"] == "gradients"
    assert desk.send("show", large="pie").status_code == 422
    opened = desk.do("open", lesson="mazur")
    assert (opened["view"], opened["large"]) == (None, None)
    desk.do("train", epochs=1)
    assert desk.do("undo")["view"] is None


def test_play_that_doubles_its_pace_ends_where_training_does(server):
    desk, deadline = server.desk(), time.monotonic() + 25  # at its first pace it would take a minute
    desk.do("play", per_second=10, doubling=0.1, until={"error": 0.01})
    while desk.run["playing"] and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (desk.run["status"], desk.run["updates"]) == ("converged", 2612)
