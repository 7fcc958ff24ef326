"""A lesson as a new run."""

from chalknet.budgets import current_caller
from chalknet.runs.identity import Identity
from chalknet.runs.run import Run
from chalknet.runs.setups import Tables, prepare_lesson
from chalknet.runs.snapshot import About, Snapshot
from chalknet.runs.timeline import Timeline
from chalknet.teach.lessons import lessons

_SHARED_LESSONS = 32
# Guests' runs of one lesson start from one snapshot. They share its data and its frames, and can train as a convoy.
_for_guests: dict[str, tuple[lessons.Lesson, Snapshot]] = {}


def _new_run(name: str, lesson: lessons.Lesson, tables: Tables) -> Run:
    return Run(Timeline(prepare_lesson(lesson, tables)), About(lesson=name, notation=lesson.notation))


def run_of_lesson(name: str, tables: Tables) -> Run:
    lesson = lessons.lesson(name)
    if current_caller.get().is_host:
        return _new_run(name, lesson, tables)
    shared = _for_guests.get(name)
    if shared is None or shared[0] is not lesson:  # a lesson is read anew when its file changes
        if len(_for_guests) >= _SHARED_LESSONS:
            _for_guests.clear()
        shared = _for_guests[name] = lesson, _new_run(name, lesson, tables).snapshot()
    return Run.of(shared[1], Identity.new())
