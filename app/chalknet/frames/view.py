"""What a page asks to be shown, and so what its frames are made from."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from chalknet.classroom.desks.probes import Probes
from chalknet.core.network import Network
from chalknet.model import Model
from chalknet.runs.commands import Place
from chalknet.runs.snapshot import Snapshot
from chalknet.teach.detail import is_place
from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.plots import PlotName
from chalknet.teach.probes import OwnInput, SurfaceChoice
from chalknet.teach.why.derivation import Topic
from chalknet.teach.why.ways import ways_of

Pixels = Annotated[int, Field(ge=120, le=4000)]


class View(Model):
    """How one page shows the run."""

    digits: int = Field(3, ge=1, le=9)
    size: tuple[Pixels, Pixels] = (940, 420)
    side: tuple[Pixels, Pixels] = (290, 240)  # of the recurrent network's second figure
    folded: bool = False
    sketch: bool = Field(False, description="The network is drawn without its numbers, as it is watched learning.")
    plots: frozenset[PlotName] = Field(frozenset(), description="Those on the screen, whose parts must be sent.")
    selected: Place | None = Field(None, description="A follower's own selection, which overrules the owner's.")
    topic: Topic | None = Field(None, description="Likewise, a derivation that the follower has unfolded.")
    surface: SurfaceChoice | None = Field(None, description="A follower's own, likewise.")
    tried: OwnInput | None = Field(None, description="A follower's own, likewise.")
    away: bool = Field(False, description="The page is at a desk of its own, and only listens for a recall.")


@dataclass(frozen=True)
class Screen:
    """A run at one instant, as pages with one view show it."""

    shown: Snapshot
    view: View
    racing: bool  # the run moves too fast for beats
    compared: tuple[Snapshot, ...] = ()
    unfolded: Topic | None = None  # at the desk
    probes: Probes = field(default_factory=Probes)

    @property
    def topic(self) -> Topic | None:
        """What is derived on the board, unless a change of the network has taken it away."""
        topic = self.view.topic or self.unfolded
        is_there = topic and not self.racing and topic.way in ways_of(self.network, topic.place)
        return Topic(place=topic.place, way=topic.way) if topic and is_there else None

    @property
    def selected(self) -> str | None:
        """The follower's own selection, or else the owner's, if the network has such a neuron or link."""
        place = self.view.selected or self.shown.about.selected
        return place if place and is_place(self.network, place) else None

    @property
    def network(self) -> Network:
        return self.shown.setup.problem.network

    @property
    def notation(self) -> Notation:
        return self.shown.about.notation

    @property
    def is_drawn(self) -> bool:
        """Whether the page has a figure. A picture's pixels would make a strip of one, so it has matrices instead."""
        return is_drawn(self.network) and not self.shown.setup.data.image

    @property
    def has_plane(self) -> bool:
        points = self.shown.setup.data.points
        return points is not None and len(points) > 1
