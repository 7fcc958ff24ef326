"""A lesson as a new run."""

from chalknet.budgets import current_caller
from chalknet.runs.calls import Tables, prepare_lesson
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.teach.lessons import lessons

FIRST_LESSON = "or"
_SHARED_LESSONS = 32
# Guests' runs of one lesson share its data, and can train as a convoy.
_for_guests: dict[str, tuple[lessons.Lesson, Timeline]] = {}


def run_of_lesson(name: str, tables: Tables) -> Run:
    lesson = lessons.lesson(name)
    about = About(lesson=name, notation=lesson.notation)
    if current_caller.get().is_host:
        return Run(Timeline(prepare_lesson(lesson, tables)), about)
    shared = _for_guests.get(name)
    if shared is None or shared[0] is not lesson:  # a lesson is read anew when its file changes
        if len(_for_guests) >= _SHARED_LESSONS:
            _for_guests.clear()
        shared = _for_guests[name] = lesson, Timeline(prepare_lesson(lesson, tables))
    return Run(shared[1].copy(), about)
