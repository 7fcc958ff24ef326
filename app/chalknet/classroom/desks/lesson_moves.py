"""Takes a desk to a step of its lesson."""

from chalknet import limits
from chalknet.classroom.desks.commands import GoToStep
from chalknet.classroom.desks.desk import Desk
from chalknet.classroom.desks.lesson_plan import Plan, Station, place_of, plan_of
from chalknet.refusals import Refusal
from chalknet.runs.commands import Play
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About, Snapshot
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import PIECE, Halt, Work


def caught_up(desk: Desk, run: Snapshot) -> Desk:
    """With the step that the run has been brought to by hand, which a change of the run would lose."""
    place = place_of(desk.step, run)
    return desk.but(step=place.step) if place else desk


def _plan(run: Snapshot, step: int) -> Plan:
    if not run.about.lesson:
        raise Refusal("do", "not_a_lesson")
    plan = plan_of(run.about.lesson)
    if step >= len(plan.steps):
        raise Refusal("step", "no_such_step", step=step, steps=len(plan.steps))
    return plan


def _run_for(plan: Plan, station: Station, run: Run) -> Run:
    """The run on the desk if it has the station's set-up. Else a branch, so that nothing in that run is lost."""
    if not station.fits(run.snapshot()):
        about = About(lesson=plan.name, altered=station.setup is not plan.start.setup, notation=run.about.notation)
        run = Run(Timeline(station.setup), about, run.identity.branch(started_from=0))
    run.describe(notation=run.about.notation.model_copy(update={"route": station.route}), selected=None)
    return run


def _arrive(run: Run, station: Station, halt: Halt) -> Work[None]:
    if station.stop is None:
        yield from run.walk_to(0, station.beat, halt)
        return
    if station.is_reached_by(run.snapshot()):
        yield from run.walk_to(0, 0, halt)
    yield from run.go(station.stop.last_update(station.setup.problem.per_epoch), station.stop.error or 0.0, halt)


def go_to_step(desk: Desk, run: Run, command: GoToStep, halt: Halt) -> Work[tuple[Desk, Run]]:
    if command.step is None:
        return desk.but(step=None), run
    yield PIECE
    plan = _plan(run.snapshot(), command.step)
    desk = desk.but(step=command.step)
    if command.move == "stay":
        return desk, run
    station = plan.beginning(command.step) if command.move == "begin" else plan.stations[command.step]
    left, run = run, _run_for(plan, station, run)
    if run is not left:
        compare = plan.steps[command.step].compare
        earlier = desk.compared if compare == "all" else ()
        latest = (left.id,) if compare and left.timeline.trained and left.id not in earlier else ()
        desk = desk.but(compared=(*earlier, *latest)[-limits.COMPARED :])
    if play_for(run.snapshot(), command) is None:
        yield from _arrive(run, station, halt)
    elif station.is_reached_by(run.snapshot()):  # it is played again
        yield from _arrive(run, plan.beginning(command.step), halt)
    if command.move != "begin":
        desk = desk.but(unfolded=plan.steps[command.step].unfold)
    return desk, run


def play_for(run: Snapshot, command: GoToStep) -> Play | None:
    """The training that a step's button starts, at a pace that can be watched."""
    if command.step is None or command.move != "play":
        return None
    plan = _plan(run, command.step)
    train, stop = plan.steps[command.step].train, plan.stations[command.step].stop
    return Play(do="play", by=train.by, per_second=train.per_second, until=stop) if train and stop else None
