"""The figures of a run's network, laid out for the room that a page has."""

from collections.abc import Sequence
from dataclasses import dataclass

from chalknet.data.sources import BuiltinData
from chalknet.frames.view import Screen
from chalknet.teach.figures.figure import Figure
from chalknet.teach.figures.grid import Room
from chalknet.teach.figures.layout import lay_out
from chalknet.teach.figures.sketch import sketch

_LETTER_PIXELS = 7
_NAME_MARGIN = 12
_SKETCH_DIGITS = 2
_SIDE_ROW, _MARGINS = 36, 90


@dataclass(frozen=True)
class Figures:
    main: Figure
    other: Figure | None  # a recurrent network's second figure: folded if the main one is not
    room: tuple[int, int]  # the view's size, which this answers
    digits: int


def _name_width(names: Sequence[str], more_letters: int, most: int) -> int:
    letters = max((len(name) + more_letters for name in names), default=0)
    return min(_NAME_MARGIN + _LETTER_PIXELS * letters, most) if letters else 0


def _name_widths(screen: Screen, folded: bool) -> tuple[int, int]:
    data, most = screen.shown.setup.data, min(150, max(100, screen.view.size[0] // 6))
    inputs = () if folded or screen.network.inputs_by_tick else data.input_names
    # A built-in name may be longer in the reader's language.
    is_translated = isinstance(screen.shown.setup.spec.data, BuiltinData) and not data.encoding.features
    before = _name_width(inputs, 8 * is_translated, most)
    return before, _name_width(data.classes or data.output_names, 0, most)


def _room(screen: Screen, folded: bool) -> Room:
    """A figure gives up digits before it gives up labels, or outgrows its room. The board keeps them all."""
    view = screen.view
    room = Room(*view.size, view.digits, names=_name_widths(screen, folded))
    rooms = [room._replace(digits=min(digits, view.digits)) for digits in (view.digits, 6, 4)]

    def merit(tried: Room) -> tuple[bool, bool]:
        figure = lay_out(screen.network, screen.notation, tried, folded)
        return figure.width <= tried.width + 1, figure.all_labels

    best = max(rooms, key=merit)
    return best if merit(best)[0] else rooms[-1]


def figures(screen: Screen) -> Figures | None:
    """None for a network that is shown as matrices."""
    network, view = screen.network, screen.view
    if not screen.is_drawn:
        return None
    if view.sketch:
        digits = min(view.digits, _SKETCH_DIGITS)
        room = Room(*view.size, digits, screen.has_plane, _name_widths(screen, False))
        return Figures(sketch(network, screen.notation, room), None, view.size, digits)
    folded = view.folded and network.recurrent
    room = _room(screen, folded)
    main = lay_out(network, screen.notation, room, folded)
    other = None
    if network.recurrent:
        height = max(view.side[1], _MARGINS + _SIDE_ROW * (network.input_width + network.columns[0].size))
        other = lay_out(network, screen.notation, Room(view.side[0], height, room.digits), not folded)
    return Figures(main, other, view.size, room.digits)
