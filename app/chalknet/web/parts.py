"""The parts of a page's frames. Each is made once for all who need it, and sent only when what it shows changes."""

from collections.abc import Callable, Hashable, Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from chalknet.core.predict import predict
from chalknet.frames import scene
from chalknet.model import Model
from chalknet.runs.commands import Place
from chalknet.runs.snapshot import Snapshot
from chalknet.teach import beats, detail, diagnoses, scores
from chalknet.teach.figures import layout
from chalknet.teach.figures.labels import LABELLED_LINKS
from chalknet.web.live import state

Pixels = Annotated[int, Field(ge=120, le=4000)]
# A whole update of up to this many beats is sent ahead, so that moving among them needs no round trip.
_SENT_AHEAD = 400
_NAME_LETTERS = 19
_WEIGHT_BYTES_A_SECOND = 12_000
_PLAY_CURVE_POINTS = 100


class View(Model):
    """How one page shows the run."""

    digits: int = Field(3, ge=1, le=9)
    size: tuple[Pixels, Pixels] = (940, 420)
    side: tuple[Pixels, Pixels] = (290, 240)  # of the recurrent network's second figure
    folded: bool = False
    output_map: bool = True
    neuron_maps: bool = False
    selected: Place | None = Field(None, description="A follower's own selection, which overrules the owner's.")
    away: bool = Field(False, description="The page shows a fork, and only listens here for being called back.")


class Part(NamedTuple):
    name: str
    key: Hashable  # all that the content depends on
    make: Callable[[], Any]
    interval: float = 0.0  # the least seconds between two, while the run races
    slow: bool = False  # always made in a thread


def _figures(shown: Snapshot, view: View) -> dict[str, Any] | None:
    network, notation = shown.setup.problem.network, shown.about.notation
    if not layout.is_drawn(network):
        return None
    data, folded = shown.setup.data, view.folded and network.recurrent
    inputs = () if data.encoding.features or folded else data.input_names
    # A few letters are added for inputs, since a built-in name may be longer in the reader's language.
    letters = (
        max((len(name) + 5 for name in inputs), default=0),
        max(map(len, data.classes or data.output_names), default=0),
    )
    before, after = (8 * min(count, _NAME_LETTERS) for count in letters)
    if view.size[0] < 800:
        before, after = min(before, 70), min(after, 60)
    room = layout.Room(*view.size, view.digits, _has_neuron_maps(shown, view), (before, after))
    # A figure that can label every link gives up digits before it gives up labels. The board keeps them all.
    rooms = [room._replace(digits=digits) for digits in (view.digits, 6, 4) if digits <= view.digits]
    if network.links <= LABELLED_LINKS:
        room = next((each for each in rooms if layout.lay_out(network, notation, each, folded).all_labels), room)
    other = network.recurrent and layout.lay_out(network, notation, layout.Room(*view.side, room.digits), not folded)
    return {
        "main": layout.lay_out(network, notation, room, folded),
        "other": other or None,
        "room": view.size,
        "names": room.names,
        "digits": room.digits,
    }


def _has_neuron_maps(shown: Snapshot, view: View) -> bool:
    points = shown.setup.data.points
    return view.neuron_maps and points is not None and points.shape[1] == 2


def _weights(shown: Snapshot, view: View, racing: bool) -> dict[str, Any]:
    moment, network = shown.moment, shown.setup.problem.network
    wide = layout.is_drawn(network) and (view.digits > 4 or not racing)
    states = (moment.state,) if racing else (moment.state, moment.trace.after)
    with np.errstate(over="ignore"):
        old, *new = (
            shown.about.notation.parameters(network, each.weights).astype("<f8" if wide else "<f4") for each in states
        )
    return {"wide": wide, "old": old.tobytes(), "new": new[0].tobytes() if new else None}


def _signals(shown: Snapshot, view: View) -> dict[str, Any]:
    """The sums, outputs and deltas of the sample that is next, for a run too fast for beats."""
    trace, wide = shown.moment.trace, view.digits > 4
    index = trace.samples.item(0)
    values = (
        trace.s[0],
        trace.y[0],
        shown.about.notation.delta_sign * trace.delta[0],
        trace.problem.d[index],
        trace.errors[:1],
    )
    with np.errstate(over="ignore"):
        return {
            "index": index,
            "wide": wide,
            "values": np.concatenate(values).astype("<f8" if wide else "<f4").tobytes(),
            "delta_sizes": scores.delta_sizes(trace, 0) if trace.problem.network.recurrent else [],
        }


def _page(shown: Snapshot, view: View, size: int, page: int) -> dict[str, Any]:
    update, order = shown.moment.update(shown.about.notation), shown.moment.outline
    listed = [beats.beat_at(update, n, view.digits) for n in range(page * size, min(order.beats, (page + 1) * size))]
    slots = sorted({beat.slot for beat in listed if beat.slot is not None})
    return {
        "beats": listed,
        "phases": order.phases(),
        "samples": [[slot, beats.numbers_of(update, slot), scores.delta_sizes(update.trace, slot)] for slot in slots],
    }


def _curve(shown: Snapshot, racing: bool) -> bytes:
    return np.array(shown.curve(_PLAY_CURVE_POINTS if racing else None), "<f8").tobytes()


def _insight(shown: Snapshot) -> dict[str, Any]:
    moment, data = shown.moment, shown.setup.data
    network, w = moment.problem.network, moment.state.weights
    half = max(n for n in shown.history if n <= moment.state.updates // 2)
    gap = data.levels and data.levels[1] - data.levels[0]
    found = diagnoses.diagnose(moment.problem, moment.state, moment.errors[0], shown.history[half][0], gap, shown.goal)
    return {
        "train": scores.score(network, w, data, False),
        "test": scores.score(network, w, data, True),
        "gradients": scores.gradient_sizes(moment.trace),
        "diagnoses": [diagnoses.Diagnosis("diverged")] if shown.status == "diverged" else found,
    }


def _output_map(shown: Snapshot) -> bytes | list[float] | None:
    plane = scene.plane_of(shown.setup.data)
    if plane is None:
        return None
    answers = plane.answers(shown.setup.problem.network, shown.moment.state.weights)
    return plane.shade(answers).tobytes() if len(plane.bounds) == 2 else answers[:, 0].tolist()


def _neuron_maps(shown: Snapshot) -> bytes | None:
    plane = scene.plane_of(shown.setup.data)
    return plane.neuron_maps(shown.setup.problem.network, shown.moment.state.weights).tobytes() if plane else None


def _explained(shown: Snapshot, view: View, pages: Callable[[int, int], list[int]]) -> Iterator[Part]:
    """Pages of beats. `pages` chooses them from the cursor's page and the number of pages."""
    size, count = beats.page_size(shown.moment.problem), shown.moment.outline.beats
    for page in pages(shown.beat // size, -(-count // size)):
        key = (shown.moment.serial, shown.about.notation, view.digits, page)
        yield Part(f"beats/{page}", key, lambda page=page: _page(shown, view, size, page))  # type: ignore[misc]


def ahead(shown: Snapshot, view: View) -> Iterator[Part]:
    """Pages of beats that the cursor may soon reach, the nearest first."""
    reach = _SENT_AHEAD if shown.moment.outline.beats <= _SENT_AHEAD else 1
    return _explained(
        shown,
        view,
        lambda at, count: sorted(range(max(0, at - reach), min(count, at + reach + 1)), key=lambda n: abs(n - at)),
    )


def needed(shown: Snapshot, view: View, racing: bool) -> Iterator[Part]:
    """All that the page shows at this instant. A run that is `racing` moves too fast for beats."""
    setup, moment, notation = shown.setup, shown.moment, shown.about.notation
    network, now = setup.problem.network, moment.serial
    shape = (setup, notation)
    yield Part("scene", shape, lambda: scene.scene(setup, notation), slow=True)
    looks = (view.size, view.side, view.digits, view.folded, view.neuron_maps)
    yield Part("figures", (shape, looks), lambda: _figures(shown, view), slow=True)
    told = (Same(shown.about), Same(shown.edits), moment.training)
    yield Part("settings", told, lambda: state.settings(shown).model_dump(exclude_none=True))
    pace = 4 * network.parameters / _WEIGHT_BYTES_A_SECOND if network.parameters > 200 else 0.0
    yield Part(
        "weights", (now, notation, racing, view.digits > 4), lambda: _weights(shown, view, racing), min(pace, 3.0)
    )
    yield Part("curve", (setup, shown.head.updates, Same(shown.edits), racing), lambda: _curve(shown, racing), 0.5)
    yield Part("insight", (now, shown.status == "diverged", shown.goal), lambda: _insight(shown), 1.0)
    if racing:
        yield Part(
            "signals", (now, notation, view.digits > 4), lambda: _signals(shown, view), min(max(pace, 0.05), 0.25)
        )
    else:
        yield from _explained(shown, view, lambda at, _: [at])
    if scene.is_listed(setup.data):
        yield Part("answers", now, lambda: predict(network, moment.state.weights, setup.data.inputs).tolist(), 0.1)
    if view.output_map and setup.data.points is not None and len(setup.data.points) > 1:
        yield Part("output_map", now, lambda: _output_map(shown), 0.1)
    if _has_neuron_maps(shown, view) and layout.is_drawn(network):
        yield Part("neuron_maps", now, lambda: _neuron_maps(shown), 0.5)
    if (place := view.selected or shown.about.selected) and detail.is_place(network, place):
        spot = moment.outline.spot(shown.beat)
        chosen = spot.slot, spot.phase == "check" and place[0] == "y"
        yield Part(
            "detail",
            (now, notation, view.digits, place, chosen),
            lambda: detail.detail_of(moment.update(notation).sample(*chosen), place, view.digits),
            0.25,
            slow=network.recurrent,
        )


class Same:
    """A key for an unhashable value that is never changed, only replaced."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)
