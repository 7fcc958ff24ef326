"""A run: a timeline with an identity, what it says of itself, and a cursor that moves."""

from typing import Any

from chalknet import limits
from chalknet.refusals import Refusal, Unavailable
from chalknet.runs import commands
from chalknet.runs.identity import Identity
from chalknet.runs.snapshot import About, Moment, RunStatus, Snapshot
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import Halt, Work, never
from chalknet.teach.formulas.notation import Route
from chalknet.teach.outline import Outline, outline


class Run:
    def __init__(self, timeline: Timeline, about: About, identity: Identity | None = None) -> None:
        self.identity = identity or Identity.new()
        self.timeline = timeline
        self.about = about
        self.kept = False  # listed among its owner's runs; one that was only looked at is not
        self.beat = 0
        self.status: RunStatus = "ready"
        self.goal: float | None = None  # the error that training was last asked to get below
        self.before_changes: tuple[Snapshot, ...] = ()  # for the run's own `undo`; not stored
        self._latest: Snapshot | None = None  # its moment is used again for as long as it holds

    @staticmethod
    def of(snapshot: Snapshot, identity: Identity | None = None) -> "Run":
        """A run of its own, with the snapshot's past and future. Unless told otherwise, it is a branch."""
        identity = identity or snapshot.identity.branch(snapshot.identity.started_from)
        run = Run(snapshot.timeline, snapshot.about, identity)
        run.take_content(snapshot)
        return run

    @staticmethod
    def restored(snapshot: Snapshot) -> "Run":
        """The very run that the snapshot was taken of, as it was then."""
        run = Run.of(snapshot, snapshot.identity)
        run.kept = snapshot.kept
        run.status = snapshot.status
        run.goal = snapshot.goal
        run.before_changes = snapshot.before_changes
        return run

    def take_content(self, snapshot: Snapshot) -> None:
        """Takes the snapshot's timeline, cursor and description, and stays the same run."""
        self.timeline = snapshot.timeline.copy()
        self.about = snapshot.about
        self.beat = snapshot.beat
        self.status = "ready"
        self._latest = snapshot

    @property
    def id(self) -> str:
        return self.identity.id

    @property
    def updates(self) -> int:
        return self.timeline.cursor.updates

    def outline_at(self, updates: int, route: Route | None = None) -> Outline:
        problem = self.timeline.setup.problem
        return outline(problem.network, problem.batch_size(updates), route or self.about.notation.route)

    @property
    def outline(self) -> Outline:
        return self.outline_at(self.updates)

    @property
    def moment(self) -> Moment:
        return self.snapshot().moment

    def _moment(self) -> Moment:
        """The same object for as long as the cursor and the edits stay, so that its trace is made once."""
        line = self.timeline
        latest = self._latest
        if latest and latest.cursor is line.cursor and latest.edits is line.edits:
            return latest.moment
        state = line.current
        training, problem = line.schedule.settings_at(state.updates)
        measured = line.history.by_update.get(state.updates) if state is line.cursor else None
        return Moment(line.setup, training, problem, state, measured)

    def snapshot(self) -> Snapshot:
        self._latest = Snapshot(
            identity=self.identity,
            kept=self.kept,
            about=self.about,
            moment=self._moment(),
            timeline=self.timeline.copy(),
            beat=self.beat,
            status="diverged" if self.timeline.is_stuck else self.status,
            goal=self.goal,
            before_changes=self.before_changes,
        )
        return self._latest

    def describe(self, **fields: Any) -> None:
        """Sets fields of `about`."""
        before = self.about.notation.route
        self.about = self.about.model_copy(update=fields)
        if "bookmarks" in fields:
            self.timeline.bookmark({mark.updates for mark in self.about.bookmarks})
        if self.about.notation.route != before:
            self._renumber_beats(before, bookmarks="bookmarks" not in fields)

    def _renumber_beats(self, before: Route, bookmarks: bool) -> None:
        """The two routes take different numbers of beats, and the cursor and the bookmarks keep to their values."""

        def renumbered(updates: int, beat: int) -> int:
            old = self.outline_at(updates, before)
            return self.outline_at(updates).beat_like(old.spot(min(beat, old.beats - 1)))

        self.beat = renumbered(self.updates, self.beat)
        if bookmarks:
            marks = {(mark.updates, renumbered(mark.updates, mark.beat)): mark for mark in self.about.bookmarks}
            self.describe(bookmarks=[mark.model_copy(update={"beat": beat}) for (_, beat), mark in marks.items()])

    def check_reached(self, updates: int, within: str = "") -> None:
        head = self.timeline.head.updates
        if updates > head:
            raise Refusal(f"{within}updates", "past_head", updates=updates, head=head)

    def check_place(self, updates: int, beat: int, within: str = "") -> None:
        """A bookmark that came from another branch may lie past the head, or past the update's last beat."""
        if any((mark.updates, mark.beat) == (updates, beat) for mark in self.about.bookmarks):
            return
        self.check_reached(updates, within)
        beats = self.outline_at(updates).beats
        if beat >= beats:
            raise Refusal(f"{within}beat", "no_such_beat", beat=beat, beats=beats)

    def go(self, end: int, goal: float = 0.0, halt: Halt = never, walking: bool = False) -> Work[None]:
        """Trains, or replays, up to update `end`. `walking` on from an update's last beat is only looking."""
        self.beat = 0
        self.goal = goal or self.goal
        end = min(end, limits.UPDATES)
        trained = self.timeline.trained
        self.status = yield from self.timeline.travel(end, goal, halt)
        if self.timeline.trained > trained and not walking:
            self.kept = True

    def _replay_to(self, updates: int, halt: Halt) -> Work[None]:
        yield from self.go(updates, halt=halt)
        if self.status == "timeout":
            raise Unavailable("updates", "seek_halted", updates=updates)

    def seek(self, updates: int, beat: int = 0, halt: Halt = never, or_nearest: bool = False) -> Work[None]:
        """Where the stored past cannot be retraced, it is refused, unless the nearest stored state will do."""
        self.check_place(updates, beat)
        yield from self._replay_to(updates, halt)
        if self.timeline.unretraced is not None:
            self.timeline.go_to_stored_near(updates)
            if not or_nearest:
                raise Refusal("updates", "cannot_retrace", updates=updates, nearest=self.updates)
        self._stop_at(updates, beat)

    def walk_to(self, updates: int, beat: int, halt: Halt = never) -> Work[None]:
        """To a place that an address or a trail names, or as near to it as can be."""
        yield from self.go(updates, halt=halt, walking=True)
        self._stop_at(updates, beat)

    def _stop_at(self, updates: int, beat: int) -> None:
        if self.updates == updates:
            self.beat = min(beat, self.outline.beats - 1)
        self.status = "ready"

    def step(self, step: commands.Step, halt: Halt = never) -> Work[None]:
        self.timeline.unretraced = None
        if step.by in ("update", "epoch"):
            size = self.timeline.setup.problem.per_epoch if step.by == "epoch" else 1
            yield from self.go(self._next_multiple(size, step.back), halt=halt)
        elif not step.back:
            beat = self.outline.after(self.beat, step.by)
            if beat is None:
                yield from self.go(self.updates + 1, walking=True)
            else:
                self.beat = beat
        else:
            beat = self.outline.before(self.beat, step.by)
            if beat is not None:
                self.beat = beat
            elif self.updates:
                yield from self._replay_to(self.updates - 1, halt)
                self.beat = self.outline.before(self.outline.beats, step.by) or 0
        self.status = "ready"

    def _next_multiple(self, size: int, back: bool) -> int:
        """The next update that way at which a whole number of `size` updates is done."""
        if not back:
            return (self.updates // size + 1) * size
        last = self.updates if self.beat else self.updates - 1
        return max(0, last // size) * size
