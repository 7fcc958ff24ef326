"""The one handler of a run's commands."""

from chalknet import limits
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs import commands, convoys, editing
from chalknet.runs.run import Run
from chalknet.runs.setups import Tables, no_tables
from chalknet.runs.work import Halt, Work, never
from chalknet.spec.learning import check_learns
from chalknet.spec.model import Stop
from chalknet.teach.detail import is_place
from chalknet.teach.outline import Phase

_PHASES_OF_A_NEURON: tuple[Phase, ...] = ("forward", "backward", "check")
_PHASES_OF_A_LINK: tuple[Phase, ...] = ("update", "gradient", "total")


def _train(run: Run, command: commands.Train, halt: Halt) -> Work[None]:
    if command.updates is None and command.epochs is None and command.error is None:
        raise Refusal("updates", "no_stop")
    check_learns(run.timeline.setup.problem.network)
    more = Stop.last_update(command, run.timeline.setup.problem.per_epoch)
    yield from convoys.train(run, run.updates + more, command.error or 0.0, halt)


def _set_bookmarks(run: Run, bookmarks: list[commands.Bookmark], halt: Halt) -> Work[None]:
    """One to a place, in order. The cursor visits each new one, so that the weights there are kept."""
    by_place = {(mark.updates, mark.beat): mark for mark in bookmarks}
    if len(by_place) > limits.BOOKMARKS:
        raise TooLarge("bookmarks", "too_many_bookmarks", limit=limits.BOOKMARKS)
    new = {mark.updates for mark in bookmarks} - {mark.updates for mark in run.about.bookmarks}
    run.describe(bookmarks=[by_place[place] for place in sorted(by_place)])
    cursor, beat, status = run.timeline.cursor, run.beat, run.status
    for updates in sorted(new):
        yield from run.seek(updates, halt=halt)
    run.timeline.cursor, run.beat, run.status = cursor, beat, status


def _describe(run: Run, command: commands.Describe, halt: Halt) -> Work[None]:
    given = {name: value for name, value in command if name != "do" and value is not None}
    # Another notation or goal makes no run worth listing. With nothing given, the command just keeps the run.
    if not given or given.keys() - {"notation", "goal"}:
        run.kept = True
    if command.bookmarks is not None:
        for n, mark in enumerate(command.bookmarks):
            run.check_place(mark.updates, mark.beat, f"bookmarks.{n}.")
        yield from _set_bookmarks(run, given.pop("bookmarks"), halt)
    run.describe(**given)


def _bookmark(run: Run, command: commands.SetBookmark, halt: Halt) -> Work[None]:
    bookmarks = [mark for mark in run.about.bookmarks if (mark.updates, mark.beat) != (command.updates, command.beat)]
    if not command.remove:
        run.check_place(command.updates, command.beat)
        bookmarks.append(commands.Bookmark(updates=command.updates, beat=command.beat, label=command.label))
        run.kept = True
    yield from _set_bookmarks(run, bookmarks, halt)


def _select(run: Run, command: commands.Select) -> None:
    place = command.place
    if place and not is_place(run.timeline.setup.problem.network, place):
        raise Refusal("place", "no_such_place", place=place)
    run.describe(selected=place)
    if place and command.go:
        spot = run.outline.spot(run.beat)
        fitting = _PHASES_OF_A_NEURON if place[0] == "y" else _PHASES_OF_A_LINK
        phase = spot.phase if spot.phase in fitting else fitting[0]
        beat = run.outline.beat_of(phase, int(place[1:]), spot.slot)
        if beat is not None:
            run.beat = beat


def carry_out(
    run: Run, command: commands.Command, halt: Halt = never, tables: Tables = no_tables, at_desk: bool = False
) -> Work[Run]:
    """Returns the run that the command ended in: this one, or a branch. Playing is the server's part.

    A refusal may leave the run half moved, so the caller goes back to the snapshot that it took before.
    """
    match command:
        case commands.Train():
            yield from _train(run, command, halt)
        case commands.Play(by="update" | "epoch"):
            check_learns(run.timeline.setup.problem.network)
        case commands.Seek():
            yield from run.seek(command.updates, command.beat, halt, or_nearest=True)
        case commands.Step():
            yield from run.step(command, halt)
        case commands.EditRun():
            return (yield from editing.edit(run, command, halt))
        case commands.Undo():
            return (yield from editing.undo(run, halt))
        case commands.Change():
            return (yield from editing.change(run, command, tables, at_desk))
        case commands.Describe():
            yield from _describe(run, command, halt)
        case commands.SetBookmark():
            yield from _bookmark(run, command, halt)
        case commands.Select():
            _select(run, command)
    return run
