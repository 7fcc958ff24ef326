"""A desk as a value. Each method gives the desk that follows, and changes nothing."""

from typing import Any, Self

from chalknet import limits
from chalknet.classroom.desks.probes import Probes
from chalknet.model import Model
from chalknet.runs import keys
from chalknet.runs.snapshot import Snapshot
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.plots import PlotName, ViewName
from chalknet.teach.why.derivation import Unfolding


class Extent(Model):
    """How far a run has got. While that stays the same, nobody has trained or edited it."""

    run: str
    head: int
    edits: int

    @staticmethod
    def of(run: Snapshot) -> "Extent":
        return Extent(run=run.id, head=run.timeline.trained, edits=len(run.edits))


class Visit(Model):
    """An entry of the trail: what the screen showed before a change.

    A change that left the run behind names that run. One made in place names an unlisted copy of the run as it was,
    and `replaced_in` is the run just after the change.
    """

    run: str
    updates: int
    beat: int
    compared: tuple[str, ...] = ()
    replaced_in: Extent | None = None
    step: int | None = 0

    def names(self, run: str) -> bool:
        return run == self.run or (self.replaced_in is not None and run == self.replaced_in.run)

    def renamed(self, old: str, new: str) -> "Visit":
        if self.replaced_in and self.replaced_in.run == old:
            return self.model_copy(update={"replaced_in": self.replaced_in.model_copy(update={"run": new})})
        return self.model_copy(update={"run": new}) if self.run == old else self


class Subject(Model):
    """All that a question's value depends on."""

    run: str
    updates: int
    beat: int
    edits: int
    notation: Notation

    @staticmethod
    def of(run: Snapshot) -> "Subject":
        notation = run.about.notation
        return Subject(run=run.id, updates=run.cursor.updates, beat=run.beat, edits=len(run.edits), notation=notation)


class Asked(Model):
    """A question. It is open for as long as the desk shows its subject."""

    id: str
    digits: int
    subject: Subject
    revealed: bool = False


class Left(Model):
    """What a follower was watching before going their own way: a desk, or else a run."""

    desk: str | None = None
    run: str | None = None
    recalls: int = 0  # that desk's count at the time


class Desk(Model):
    """All that followers share with the owner, apart from the run. A new field needs only a default to be stored."""

    id: str
    key: str
    by_host: bool = True
    run: str
    code: str | None = None  # the short link, once it is shared
    more_keys: tuple[str, ...] = ()  # of other browsers that its owner has taken it up in
    undos: tuple[Visit, ...] = ()
    redos: tuple[Visit, ...] = ()
    compared: tuple[str, ...] = ()
    recalls: int = 0
    asked: Asked | None = None
    left: Left | None = None
    step: int | None = 0  # of the run's lesson; None once the steps are put away
    view: ViewName | None = None  # None leaves it to the page, which goes by the lesson, the cursor and the data
    large: PlotName | None = None  # likewise
    unfolded: Unfolding | None = None  # the derivation on the board
    probes: Probes = Probes()

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def is_opened_by(self, key: str | None) -> bool:
        return any(keys.opens(key, own) for own in (self.key, *self.more_keys))

    def with_key(self, key: str) -> Self:
        return self.but(more_keys=(*self.more_keys, key))

    def check_key(self, key: str | None) -> None:
        if not self.is_opened_by(key):
            keys.check(key, self.key, "desk_no_key", "desk_wrong_key")

    def visit(self, run: Snapshot, replaced_in: Snapshot | None = None) -> Visit:
        extent = Extent.of(replaced_in) if replaced_in else None
        updates, beat = run.cursor.updates, run.beat
        return Visit(run=run.id, updates=updates, beat=beat, compared=self.compared, replaced_in=extent, step=self.step)

    def changed(self, before: Visit, run: str) -> Self:
        """After a change that can be undone, which has brought the desk to `run`."""
        return self.but(run=run, undos=(*self.undos, before)[-limits.UNDOS :], redos=(), asked=None)

    def trail(self, redo: bool) -> tuple[Visit, ...]:
        return self.redos if redo else self.undos

    def retraced(self, redo: bool, before: Visit, run: str) -> Self:
        """After an undo or a redo, which has used up its trail's last entry and brought the desk to `run`."""
        *rest, used = self.trail(redo)
        if used.replaced_in and run == used.run:
            # The run has been trained since, so it stays as it is. Its copy takes its part in the rest of the trail.
            rest = [visit.renamed(used.replaced_in.run, run) for visit in rest]
        opposite = (*self.trail(not redo), before)
        undos, redos = (opposite, tuple(rest)) if redo else (tuple(rest), opposite)
        desk = self if run == self.run else self.but(view=None, large=None)
        return desk.but(run=run, undos=undos, redos=redos, compared=used.compared, asked=None, step=used.step)

    def without(self, run: str) -> Self:
        """With no more mention of a run that is gone, except as the one on the desk."""

        def cleared(trail: tuple[Visit, ...]) -> tuple[Visit, ...]:
            return tuple(visit for visit in trail if not visit.names(run))

        compared = tuple(other for other in self.compared if other != run)
        return self.but(undos=cleared(self.undos), redos=cleared(self.redos), compared=compared)
