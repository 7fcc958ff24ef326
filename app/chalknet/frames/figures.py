"""The figures of a run's network, laid out for the room that a page has."""

from dataclasses import dataclass

from chalknet.frames.view import Screen
from chalknet.teach.figures.figure import Figure
from chalknet.teach.figures.labels import LABELLED_LINKS
from chalknet.teach.figures.layout import Room, is_drawn, lay_out

_NAME_LETTERS = 19
_LETTER_PIXELS = 8


@dataclass(frozen=True)
class Figures:
    main: Figure
    other: Figure | None  # a recurrent network's second figure: folded if the main one is not
    room: tuple[int, int]  # the view's size, which this answers
    names: tuple[int, int]  # the width left for the inputs' and the outputs' names
    digits: int


def _name_widths(screen: Screen, folded: bool) -> tuple[int, int]:
    data = screen.shown.setup.data
    inputs = () if data.encoding.features or folded else data.input_names
    # A few letters are added for inputs, since a built-in name may be longer in the reader's language.
    input_letters = max((len(name) + 5 for name in inputs), default=0)
    output_letters = max(map(len, data.classes or data.output_names), default=0)
    before = _LETTER_PIXELS * min(input_letters, _NAME_LETTERS)
    after = _LETTER_PIXELS * min(output_letters, _NAME_LETTERS)
    if screen.view.size[0] < 800:
        return min(before, 70), min(after, 60)
    return before, after


def _room(screen: Screen, folded: bool) -> Room:
    """A figure that can label every link gives up digits before it gives up labels. The board keeps them all."""
    view = screen.view
    room = Room(*view.size, view.digits, screen.has_neuron_maps, _name_widths(screen, folded))
    if screen.network.links <= LABELLED_LINKS:
        for digits in (view.digits, 6, 4):
            tried = room._replace(digits=min(digits, view.digits))
            if lay_out(screen.network, screen.notation, tried, folded).all_labels:
                return tried
    return room


def figures(screen: Screen) -> Figures | None:
    """None for a network that is shown as matrices."""
    network, view = screen.network, screen.view
    if not is_drawn(network):
        return None
    folded = view.folded and network.recurrent
    room = _room(screen, folded)
    main = lay_out(network, screen.notation, room, folded)
    other = None
    if network.recurrent:
        other = lay_out(network, screen.notation, Room(*view.side, room.digits), not folded)
    return Figures(main, other, view.size, room.names, room.digits)
