"""The parts of a page's frames. Each is made once for all who need it, and sent only when what it shows changes.

To add one, write a function from a Screen to a typed value, list it in MAKERS, and yield it from `needed`.
"""

import zlib
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple

import msgpack
from pydantic import BaseModel

from chalknet.frames import (
    comparison,
    course,
    explanation,
    figures,
    numbers,
    own_input,
    results,
    scene,
    state,
    surface,
)
from chalknet.frames.failures import making
from chalknet.frames.view import Screen
from chalknet.refusals import Broken
from chalknet.runs.surface import has_surface
from chalknet.teach.figures.borders import has_borders

_WEIGHT_BYTES_A_SECOND = 12_000
_DEFLATED, _FAILED = 0, 1  # MessagePack's extension types
_WORTH_DEFLATING = range(2_000, 300_000)  # what is larger is mostly floats, which take long and hardly shrink

# The page's type of each part is its maker's return type. Pages of beats are sent besides, as "beats/<number>".
MAKERS: dict[str, Callable[[Screen], object]] = {
    "scene": scene.scene,
    "figures": figures.figures,
    "settings": state.settings_part,
    "weights": numbers.weights,
    "signals": numbers.signals,
    "curve": numbers.curve,
    "comparison": comparison.comparison,
    "scores": results.scores,
    "insight": results.insight,
    "answers": results.answers,
    "answered_classes": results.answered_classes,
    "overfitted": results.overfitted,
    "output_map": results.output_map,
    "neuron_maps": results.neuron_maps,
    "detail": explanation.detail,
    "epochs": course.epochs,
    "borders": course.borders,
    "forecast": course.forecast,
    "derivation": explanation.derivation,
    "surface": surface.error_surface,
    "descent": surface.descent,
    "input_form": own_input.input_form,
    "tried": own_input.tried,
}


class Part(NamedTuple):
    name: str
    key: Hashable  # all that the content depends on
    make: Callable[[], Any]
    interval: float = 0.0  # the least seconds between two, while the run races
    slow: bool = False  # always made in a thread


class _ByIdentity:
    """A key for an unhashable value that is never changed, only replaced."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


def _fields(content: object) -> dict[str, Any]:
    return content.model_dump(exclude_none=True) if isinstance(content, BaseModel) else vars(content)


def encode(name: str, content: object, deflate: bool = False) -> bytes:
    """MessagePack. A frame is several of these, one after another. Deflated content is an extension type."""
    packed: bytes = msgpack.packb(content, default=_fields)
    if deflate and len(packed) in _WORTH_DEFLATING:
        packed = msgpack.packb(msgpack.ExtType(_DEFLATED, zlib.compress(packed, level=1, wbits=-15)))
    packer = msgpack.Packer()
    return b"".join([packer.pack_array_header(2), packer.pack(name), packed])


def made(part: Part, deflate: bool) -> bytes:
    """The part, encoded. If making it raises, a mark stands for its content, and the page does without it."""
    try:
        with making(part.name):
            return encode(part.name, part.make(), deflate)
    except Broken:
        return encode(part.name, msgpack.ExtType(_FAILED, b""))


def _beats(screen: Screen, page: int) -> Part:
    key = (screen.shown.moment.serial, screen.notation, screen.view.digits, page)
    return Part(f"beats/{page}", key, partial(explanation.beat_page, screen, page))


def ahead(screen: Screen) -> list[Part]:
    """What is sent after the frame, while there is nothing newer to send."""
    return [] if screen.racing else [_beats(screen, page) for page in explanation.pages_near_cursor(screen)]


def needed(screen: Screen) -> Iterator[Part]:
    """All that the page shows at this instant, the scene first."""

    def part(name: str, key: Hashable, interval: float = 0.0, slow: bool = False) -> Part:
        return Part(name, key, partial(MAKERS[name], screen), interval, slow)

    shown, view, racing = screen.shown, screen.view, screen.racing
    network, notation = screen.network, screen.notation
    setup, now, edits = shown.setup, shown.moment.serial, _ByIdentity(shown.edits)
    wide = view.digits > numbers.SINGLE_DIGITS
    seconds_to_send = 4 * network.parameters / _WEIGHT_BYTES_A_SECOND if network.parameters > 200 else 0.0
    looks = (view.size, view.side, view.digits, view.folded, view.sketch)
    shows_neuron_maps = view.sketch and screen.has_plane and screen.is_drawn

    yield part("scene", (setup, notation), slow=True)
    yield part("figures", (setup, notation, looks), slow=True)
    yield part("settings", (_ByIdentity(shown.about), edits, shown.moment.training))
    yield part("weights", (now, notation, racing, wide), interval=min(seconds_to_send, 3.0))
    history = (setup, shown.head.updates, edits, racing)
    yield part("curve", history, interval=0.5)
    yield part("overfitted", len(setup.data.test_inputs) and history, interval=0.5)
    others = tuple((o.id, o.about.name, o.setup, o.head.updates, _ByIdentity(o.edits)) for o in screen.compared)
    yield part("comparison", others and (others, shown.id, setup, edits), interval=0.5, slow=bool(others))
    yield part("scores", now)  # in every frame, like the error that they stand beside
    yield part("insight", (now, shown.status == "diverged", shown.goal), interval=1.0)
    if racing:
        are_hidden = shows_neuron_maps and not network.recurrent  # but for a tooltip
        yield part("signals", (now, notation, wide), 0.25 if are_hidden else min(max(seconds_to_send, 0.05), 0.25))
    else:
        yield _beats(screen, explanation.cursor_page(screen))
    if scene.is_listed(setup.data):
        yield part("answers", now, interval=0.1)
        if setup.data.image:
            yield part("answered_classes", now, interval=0.1)
    if screen.has_plane and view.plots & {"map", "fit"}:
        yield part("output_map", (now, racing), interval=0.06)
    if shows_neuron_maps:
        yield part("neuron_maps", (now, racing), interval=0.25)
    if "map" in view.plots and has_borders(network, setup.data):
        yield part("borders", now, interval=0.06)
    if "epochs" in view.plots:
        yield part("epochs", (now, notation), interval=0.2, slow=True)
    if "forecast" in view.plots and setup.data.encoding.is_series:
        yield part("forecast", now, interval=0.1, slow=True)
    slot = screen.topic and shown.outline.spot(shown.beat).slot
    yield part("derivation", screen.topic and (now, notation, view.digits, screen.topic, slot))
    pointed = screen.selected
    if "surface" in view.plots and has_surface(network):
        way = (now, shown.head.updates, screen.compared, racing, view.surface, screen.probes.surface)
        yield part("surface", (way, notation, pointed), interval=0.4, slow=True)
        yield part("descent", way, interval=0.08, slow=True)
    if "try" in view.plots:
        yield part("input_form", setup, slow=True)
    if view.plots & {"try", "map", "fit"}:
        given = (view.tried, screen.probes.tried, "try" in view.plots)
        moment = (now, notation, view.digits, pointed) if any(given) else None
        yield part("tried", (given, moment), interval=0.1, slow=bool(setup.data.image))
    if selected := explanation.selection(screen):
        yield part("detail", (now, notation, view.digits, selected), interval=0.25, slow=network.recurrent)
