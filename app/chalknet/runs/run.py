"""A run, and the one handler of its commands."""

from collections import deque
from typing import Any

import numpy as np

from chalknet import limits
from chalknet.core.optimisers import OPTIMISERS
from chalknet.data.sources import BuiltinData
from chalknet.refusals import Refusal, TooLarge, Unavailable
from chalknet.runs import commands, keys
from chalknet.runs.calls import Tables, finite, no_tables
from chalknet.runs.changes import changed
from chalknet.runs.snapshot import About, Asked, Moment, RunStatus, Sharing, Snapshot
from chalknet.runs.timeline import Edit, Timeline, Tuning
from chalknet.runs.work import PIECE, Halt, Work, never
from chalknet.spec import weights
from chalknet.spec.model import Stop
from chalknet.teach.beats import works_out
from chalknet.teach.detail import is_place
from chalknet.teach.outline import Outline, Phase, outline

_UNDONE_CHANGES = 30


class Run:
    """It lives in memory alone until it is `kept`: edited, named, shared or made through REST."""

    def __init__(self, timeline: Timeline, about: About, kept: bool = False) -> None:
        self.id, self.key = keys.new_id(), keys.new_key()
        self.timeline, self.about, self.sharing, self.kept = timeline, about, Sharing(), kept
        self.beat = 0
        self.status: RunStatus = "ready"
        self.goal: float | None = None
        self.earlier: deque[Snapshot] = deque(maxlen=_UNDONE_CHANGES)  # before each change in place; not stored
        self._moment: tuple[object, object, Moment] | None = None

    @property
    def updates(self) -> int:
        return self.timeline.cursor.updates

    @property
    def outline(self) -> Outline:
        problem = self.timeline.setup.problem
        return outline(problem.network, problem.batch_size(self.updates))

    @property
    def moment(self) -> Moment:
        """The same object for as long as the cursor and the edits stay, so that its trace is made once."""
        line = self.timeline
        if not (self._moment and self._moment[0] is line.cursor and self._moment[1] is line.edits):
            state = line.current
            measured = line.history.by_update.get(state.updates) if state is line.cursor else None
            self._moment = (
                line.cursor,
                line.edits,
                Moment(line.setup, *line.settings_at(state.updates), state, measured),
            )
        return self._moment[2]

    def snapshot(self) -> Snapshot:
        line = self.timeline
        status = "diverged" if line.diverged and self.updates == line.head.updates else self.status
        return Snapshot(
            self.id, self.key, self.about, self.sharing, status, self.goal, self.moment, self.beat,
            line.cursor, line.head, line.diverged, line.edits,
            dict(line.checkpoints.by_update), dict(line.history.by_update),
            (line.checkpoints.stride, line.history.stride),
        )  # fmt: skip

    @staticmethod
    def of(snapshot: Snapshot) -> "Run":
        """A fork: a run of its own, with the snapshot's past and future."""
        line = Timeline(snapshot.setup, snapshot.history[0])
        line.restore(snapshot.states, snapshot.strides, snapshot.cursor.updates, snapshot.head.updates)
        line.history.by_update, line.edits, line.diverged = dict(snapshot.history), snapshot.edits, snapshot.diverged
        fork = Run(line, snapshot.about)
        fork.beat = snapshot.beat
        return fork

    @property
    def _has_a_past(self) -> bool:
        """Whether starting afresh in place would lose training, a name or bookmarks."""
        return bool(self.timeline.head.updates or self.about.name or self.about.bookmarks)

    def _set_asked(self, asked: Asked | None) -> None:
        self.sharing = self.sharing.model_copy(update={"asked": asked})

    def go(self, end: int, goal: float = 0.0, halt: Halt = never) -> Work[None]:
        """Trains, or replays, up to update `end`."""
        self.beat, self.goal = 0, goal or self.goal
        if self.sharing.asked:
            self._set_asked(None)
        self.status = yield from self.timeline.travel(min(end, limits.UPDATES), goal, halt)

    def _check_place(self, updates: int, beat: int, within: str = "") -> None:
        problem, head = self.timeline.setup.problem, self.timeline.head.updates
        if updates > head:
            raise Refusal(f"{within}updates", "past_head", updates=updates, head=head)
        if beat >= (beats := outline(problem.network, problem.batch_size(updates)).beats):
            raise Refusal(f"{within}beat", "no_such_beat", beat=beat, beats=beats)

    def seek(self, updates: int, beat: int = 0, halt: Halt = never) -> Work[None]:
        """If it is halted on the way, the cursor stays where it was."""
        self._check_place(updates, beat)
        cursor = self.timeline.cursor
        if (yield from self.timeline.travel(updates, halt=halt)) == "timeout":
            self.timeline.cursor = cursor
            raise Unavailable("updates", "seek_halted", updates=updates)
        self.beat, self.status = beat, "ready"

    def share(self, **change: Any) -> None:
        self.sharing, self.kept = self.sharing.model_copy(update=change), True

    def step(self, step: commands.Step, halt: Halt = never) -> Work[None]:
        if step.by in ("update", "epoch"):
            size = self.timeline.setup.problem.per_epoch if step.by == "epoch" else 1
            back_from = self.updates if self.beat else self.updates - 1
            yield from self.go(max(0, back_from // size if step.back else self.updates // size + 1) * size, halt=halt)
        elif (beat := (self.outline.before if step.back else self.outline.after)(self.beat, step.by)) is not None:
            self.beat = beat
        elif not step.back:
            yield from self.go(self.updates + 1)
        elif self.updates:
            yield from self.seek(self.updates - 1, halt=halt)
            self.beat = self.outline.before(self.outline.beats, step.by) or 0
        self.status = "ready"

    def _train(self, train: commands.Train, halt: Halt) -> Work[None]:
        if train.updates is train.epochs is train.error is None:
            raise Refusal("updates", "no_stop")
        more = Stop.last_update(train, self.timeline.setup.problem.per_epoch)
        yield from self.go(self.updates + more, train.error or 0.0, halt)

    def _with_edits(self, updates: int, edits: list[Edit], halt: Halt) -> Work["Run"]:
        """The run in which `edits` are all the edits, the last made at `updates`: this one, if that is its head."""
        fork = Run.of(self.snapshot())
        yield from fork.seek(updates, self.beat if updates == self.updates else 0, halt)
        yield self.moment.cost
        fork.timeline.rewrite(edits)
        marks = [mark for mark in self.about.bookmarks if mark.updates <= updates]
        fork.about = self.about.model_copy(update={"bookmarks": marks})
        run = self if updates == self.timeline.head.updates else fork
        run.timeline, run.beat, run.status = fork.timeline, fork.beat, "ready"
        run.about = run.about.model_copy(
            update={"handmade": self.about.handmade or any(edit.weights for edit in edits)}
        )
        self.kept = run.kept = True
        return run

    def _edit(self, command: commands.EditRun, halt: Halt) -> Work["Run"]:
        network, updates = (
            self.timeline.setup.problem.network,
            self.updates if command.updates is None else command.updates,
        )
        values: dict[int, float] = {}
        for path, value in command.weights.items():
            values |= weights.assignments(network, path, value, f"weights.{path}")
        if not values and command.training == Tuning():
            raise Refusal("weights", "empty_edit")
        if command.training.momentum and not OPTIMISERS[self.timeline.setup.problem.rule.optimiser].takes_momentum:
            raise Refusal("training.momentum", "adam_momentum")
        earlier = [edit for edit in self.timeline.edits if edit.updates <= updates]
        if (
            len(earlier) >= limits.EDITS
            or len(values) + sum(len(edit.weights) for edit in earlier) > limits.EDITED_WEIGHTS
        ):
            raise TooLarge("weights", "too_many_edits", limit=limits.EDITS, weights=limits.EDITED_WEIGHTS)
        edit = Edit(updates=updates, weights=values, training=command.training)
        return (yield from self._with_edits(updates, [*earlier, edit], halt))

    def _change(self, command: commands.Change, tables: Tables) -> Work["Run"]:
        yield PIECE
        moment = self.moment
        timeline = Timeline(
            changed(
                moment.setup,
                moment.state.weights,
                moment.training,
                command,
                tables,
                bool(self.about.lesson) and not self.about.altered,
            )
        )
        own_rows = bool(command.rows) or (command.data is not None and not isinstance(command.data, BuiltinData))
        old, new = moment.state.weights, timeline.cursor.weights
        loses = self.about.handmade and (command.data is not None or not np.isin(old[old != 0], new).all())
        fresh = {
            "altered": True,
            "handmade": self.about.handmade or own_rows,
            "bookmarks": [],
            "selected": None,
            "name": "",
        }
        about, self.kept = self.about.model_copy(update=fresh), True
        if self._has_a_past or loses:
            return Run(timeline, about, kept=True)
        self.earlier.append(self.snapshot())
        self.timeline, self.about, self.beat, self.status = timeline, about, 0, "ready"
        return self

    def _undo(self, halt: Halt) -> Work["Run"]:
        if self.timeline.edits:
            *earlier, last = self.timeline.edits
            return (yield from self._with_edits(last.updates, earlier, halt))
        if not self.earlier:
            raise Refusal("do", "nothing_to_undo")
        before = Run.of(self.earlier[-1])
        if self._has_a_past:
            before.kept = True
            return before
        self.earlier.pop()
        self.timeline, self.about, self.beat, self.status = before.timeline, before.about, 0, "ready"
        return self

    def _describe(self, command: commands.Describe) -> None:
        for n, mark in enumerate(command.bookmarks or ()):
            self._check_place(mark.updates, mark.beat, f"bookmarks.{n}.")
        given = {name: value for name, value in command if name != "do" and value is not None}
        if command.bookmarks:
            given["bookmarks"] = sorted(command.bookmarks, key=lambda mark: (mark.updates, mark.beat))
        self.about, self.kept = self.about.model_copy(update=given), True

    def _ask(self, command: commands.Ask) -> Work[None]:
        found = False
        while not found:
            finite(self.moment.trace)
            yield from self.step(commands.Step(do="step"))
            yield self.moment.cost
            found = works_out(self.moment.update(self.about.notation), self.outline.spot(self.beat))
        self._set_asked(Asked(id=keys.new_id(), digits=command.digits))

    def _select(self, command: commands.Select) -> None:
        network = self.timeline.setup.problem.network
        if command.place and not is_place(network, command.place):
            raise Refusal("place", "no_such_place", place=command.place)
        self.about = self.about.model_copy(update={"selected": command.place})
        if command.place and command.go:
            spot, neuron = self.outline.spot(self.beat), command.place[0] == "y"
            fitting: tuple[Phase, ...] = ("forward", "backward", "check") if neuron else ("update", "gradient", "total")
            beat = self.outline.beat_of(
                spot.phase if spot.phase in fitting else fitting[0], int(command.place[1:]), spot.slot
            )
            self.beat = self.beat if beat is None else beat

    def do(self, command: commands.Command, halt: Halt = never, tables: Tables = no_tables) -> Work["Run"]:
        """Carries a command out, and returns the run that it ended in: this one, or a fork. A refusal changes nothing.

        Playing and sharing involve other things than the run, and are the server's part.
        """
        before = self.moment, self.beat, self.about.notation
        run = yield from self._carry_out(command, halt, tables)
        moved = isinstance(command, commands.Play) or before != (self.moment, self.beat, self.about.notation)
        if self.sharing.asked and moved and not isinstance(command, commands.Ask):
            self._set_asked(None)
        return run

    def _carry_out(self, command: commands.Command, halt: Halt, tables: Tables) -> Work["Run"]:
        match command:
            case commands.Train():
                yield from self._train(command, halt)
            case commands.Seek():
                yield from self.seek(command.updates, command.beat, halt)
            case commands.Step():
                yield from self.step(command, halt)
            case commands.EditRun():
                return (yield from self._edit(command, halt))
            case commands.Undo():
                return (yield from self._undo(halt))
            case commands.Change():
                return (yield from self._change(command, tables))
            case commands.Describe():
                self._describe(command)
            case commands.Select():
                self._select(command)
            case commands.Play():
                self.about = self.about.model_copy(update={"goal": command.until})
            case commands.Ask():
                yield from self._ask(command)
            case commands.Reveal():
                if not self.sharing.asked:
                    raise Refusal("do", "no_question")
                self._set_asked(self.sharing.asked.model_copy(update={"revealed": True}))
        return self
