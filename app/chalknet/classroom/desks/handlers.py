"""What a desk's commands do to the desk and to its run. Finding other runs, and storing, are the server's part."""

from chalknet import limits
from chalknet.classroom.desks import commands, lesson_moves
from chalknet.classroom.desks.desk import Asked, Desk, Subject, Visit
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs import commands as run_commands
from chalknet.runs import editing, handlers, keys
from chalknet.runs.calls import finite
from chalknet.runs.run import Run
from chalknet.runs.setups import Tables
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import Halt, Work
from chalknet.teach.beats import works_out
from chalknet.teach.plots import ViewName
from chalknet.teach.probes import SurfaceChoice
from chalknet.teach.why.ways import check_topic

# These go on the trail even when they leave the desk on the same run.
UNDOABLE = (run_commands.EditRun, run_commands.Change, commands.RemoveEdit)
# These take a derivation off the board.
_MOVES = (run_commands.Seek, run_commands.Step, run_commands.Play, run_commands.Train, run_commands.Select)
_FOLDING = (*_MOVES, commands.Ask, commands.Show, commands.GoToStep)


def _ask(run: Run, digits: int) -> Work[Asked]:
    found = False
    while not found:
        finite(run.moment.trace)
        yield from run.step(run_commands.Step(do="step"))
        yield run.moment.cost
        found = works_out(run.moment.update(run.about.notation), run.outline.spot(run.beat))
    return Asked(id=keys.new_id(), digits=digits, subject=Subject.of(run.snapshot()))


def _compare(desk: Desk, command: commands.Compare) -> Desk:
    others = tuple(run for run in desk.compared if run != command.run)
    if command.remove:
        return desk.but(compared=others)
    if len(others) >= limits.COMPARED:
        raise TooLarge("run", "too_many_compared", limit=limits.COMPARED)
    return desk if command.run in desk.compared else desk.but(compared=(*others, command.run))


def _fork(desk: Desk, run: Run) -> tuple[Desk, Run]:
    branch = Run.of(run.snapshot())
    run.kept = True
    branch.kept = True
    others = [other for other in desk.compared if other != run.id]
    return desk.but(compared=(*others, run.id)[-limits.COMPARED :]), branch


def is_mere_copy(copy: Snapshot, original: Snapshot) -> bool:
    """Whether it holds nothing that its owner does not have listed already."""

    def content(run: Snapshot) -> tuple[object, ...]:
        return run.identity.owner, run.about, run.edits, run.timeline.trained

    return original.kept and copy.setup is original.setup and content(copy) == content(original)


def _view_after(desk: Desk, command: commands.DeskCommand, has_moved: bool, run: Run) -> ViewName | None:
    """Small steps are worked, and training is watched. Back at the start, the desk looks as it did when it opened."""
    match command:
        case commands.Show():
            return command.view
        case commands.Unfold() if command.derivation:
            return "work"
        case run_commands.Step(by="epoch") | run_commands.Play(by="update" | "epoch") | run_commands.Train():
            return "learn"
        case run_commands.Step() | run_commands.Play() | run_commands.Select(go=True) | commands.Ask():
            return "work"
        case run_commands.Seek() if run.beat:
            return "work"
        case run_commands.Seek() if has_moved:
            return "learn" if run.updates else None
    return desk.view


def carry_out(
    desk: Desk, run: Run, command: commands.DeskCommand, halt: Halt, tables: Tables
) -> Work[tuple[Desk, Run]]:
    """Returns the desk, with its trail as it was, and the run that the command ended in: this one, or a branch."""
    updates = run.updates
    desk = desk.but(unfolded=None) if isinstance(command, _FOLDING) else desk
    match command:
        case commands.Unfold():
            if command.derivation:
                check_topic(run.moment.problem.network, command.derivation)
            desk = desk.but(unfolded=command.derivation)
        case commands.Show():
            desk = desk.but(large=command.large or desk.large)
        case commands.ChooseSurface():
            choice = SurfaceChoice(**command.model_dump(exclude={"do"}))
            desk = desk.but(probes=desk.probes.with_surface(run.snapshot(), choice))
        case commands.Try():
            yield run.moment.cost
            desk = desk.but(probes=desk.probes.with_input(run.snapshot(), command.input))
        case commands.Ask():
            desk = desk.but(asked=(yield from _ask(run, command.digits)))
        case commands.Reveal():
            if desk.asked is None or desk.asked.subject != Subject.of(run.snapshot()):
                raise Refusal("do", "no_question")
            desk = desk.but(asked=desk.asked.model_copy(update={"revealed": True}))
        case commands.Share():
            run.kept = True
        case commands.Recall():
            desk = desk.but(recalls=desk.recalls + 1)
        case commands.Compare():
            desk = _compare(desk, command)
            run.kept = run.kept or not command.remove
        case commands.Fork():
            desk, run = _fork(desk, run)
        case commands.GoToStep():
            desk, run = yield from lesson_moves.go_to_step(desk, run, command, halt)
            desk = desk.but(view=None, large=None)  # the step says what to watch
        case commands.RemoveEdit():
            run = yield from editing.remove_last_edit(run, halt)
        case commands.Open() | commands.Redo():
            raise ValueError(f"{command.do} involves other runs")
        case _:
            run = yield from handlers.carry_out(run, command, halt, tables, at_desk=True)
    if desk.asked and (isinstance(command, run_commands.Play) or desk.asked.subject != Subject.of(run.snapshot())):
        desk = desk.but(asked=None)
    return desk.but(view=_view_after(desk, command, run.updates != updates, run)), run


def put_back(run: Run, earlier: Snapshot) -> None:
    """An undo or a redo in place. It leaves the name, the notation and the bookmarks as they now are.

    The goal stays too, unless the data changes, since a goal is fitted to its data.
    """
    about = run.about
    goal = about.goal if earlier.setup.spec.data == run.timeline.setup.spec.data else earlier.about.goal
    run.take_content(earlier)
    run.describe(name=about.name, goal=goal, notation=about.notation, bookmarks=about.bookmarks)


def revisit(run: Run, visit: Visit, coming_from: Snapshot, halt: Halt) -> Work[None]:
    """An undo or a redo that leads to another run. Within one descent, the notation comes along,
    and so do the name and the goal where it has none.
    """
    yield from run.walk_to(min(visit.updates, run.timeline.head.updates), visit.beat, halt)
    if run.identity.family == coming_from.identity.family:
        run.describe(notation=coming_from.about.notation, name=run.about.name or coming_from.about.name)
        if run.timeline.setup.spec.data == coming_from.setup.spec.data:
            run.describe(goal=run.about.goal or coming_from.about.goal)
