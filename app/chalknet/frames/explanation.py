"""The update that comes next, explained: its beats a page at a time, what is selected, and a derivation."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from chalknet.frames.view import Screen
from chalknet.teach import beats, scores
from chalknet.teach.detail import Detail, detail_of, is_place
from chalknet.teach.outline import Phase
from chalknet.teach.why.ways import Derivation, derive

# A whole update of up to this many beats is sent ahead, so that moving among them needs no round trip.
_SENT_AHEAD = 400


@dataclass(frozen=True)
class ExplainedSample:
    slot: int
    numbers: beats.Numbers
    delta_sizes: list[float]


@dataclass(frozen=True)
class BeatPage:
    beats: list[beats.Beat]
    phases: list[tuple[Phase, int, int]]  # as Outline.phases gives them
    samples: list[ExplainedSample]  # those that these beats show


def beat_page(screen: Screen, page: int) -> BeatPage:
    moment = screen.shown.moment
    update, size = moment.update(screen.notation), beats.page_size(moment.problem)
    indices = range(page * size, min(screen.shown.outline.beats, (page + 1) * size))
    listed = [beats.beat_at(update, index, screen.view.digits) for index in indices]
    slots = sorted({beat.slot for beat in listed if beat.slot is not None})
    samples = [
        ExplainedSample(slot, beats.numbers_of(update, slot), scores.delta_sizes(update.trace, slot)) for slot in slots
    ]
    return BeatPage(listed, screen.shown.outline.phases(), samples)


def cursor_page(screen: Screen) -> int:
    return screen.shown.beat // beats.page_size(screen.shown.moment.problem)


def pages_near_cursor(screen: Screen) -> list[int]:
    """The pages that the cursor may soon reach, the nearest first."""
    moment, here = screen.shown.moment, cursor_page(screen)
    count = math.ceil(screen.shown.outline.beats / beats.page_size(moment.problem))
    reach = count if screen.shown.outline.beats <= _SENT_AHEAD else 1
    pages = range(max(0, here - reach), min(count, here + reach + 1))
    return sorted(pages, key=lambda page: abs(page - here))


class Selection(NamedTuple):
    place: str
    slot: int
    after: bool  # a neuron is shown as it is after the update


def selection(screen: Screen) -> Selection | None:
    shown = screen.shown
    place = screen.topic.place if screen.topic else screen.selected
    if not place or not is_place(screen.network, place):
        return None
    spot = shown.outline.spot(shown.beat)
    return Selection(place, spot.slot, after=spot.phase == "check" and place[0] == "y" and not screen.topic)


def detail(screen: Screen) -> Detail | None:
    selected = selection(screen)
    if selected is None:
        return None
    sample = screen.shown.moment.update(screen.notation).sample(selected.slot, selected.after)
    return detail_of(sample, selected.place, screen.view.digits)


def derivation(screen: Screen) -> Derivation | None:
    """All its steps are sent at once, so that unfolding needs no round trip."""
    shown, topic = screen.shown, screen.topic
    if topic is None:
        return None
    sample = shown.moment.update(screen.notation).sample(shown.outline.spot(shown.beat).slot)
    return derive(sample, topic, screen.view.digits) if sample.update.trace.finite else None
