"""The plots of a course's first week and its last: the table of epochs, thresholds' borders, and a forecast."""

from dataclasses import dataclass

from chalknet.frames.scene import plane_of
from chalknet.frames.view import Screen
from chalknet.runs.epochs import epochs_of
from chalknet.teach import forecast as forecasts
from chalknet.teach.epochs import Epochs
from chalknet.teach.figures import borders as lines


@dataclass(frozen=True)
class Borders:
    old: list[lines.Border | None]
    new: list[lines.Border | None]  # after the update that comes next


def epochs(screen: Screen) -> Epochs | None:
    return epochs_of(screen.shown, with_next=True)


def borders(screen: Screen) -> Borders | None:
    data, found = screen.shown.setup.data, screen.shown.moment.trace
    if (plane := plane_of(data)) is None:
        return None
    return Borders(
        *(lines.borders(screen.network, at.weights, data, plane.bounds) for at in (found.before, found.after))
    )


def forecast(screen: Screen) -> forecasts.Forecast:
    return forecasts.forecast(screen.network, screen.shown.moment.state.weights, screen.shown.setup.data)
