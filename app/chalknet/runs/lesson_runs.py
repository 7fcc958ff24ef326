"""A lesson as a new run."""

from chalknet.runs.calls import Tables, prepare_lesson
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.teach.lessons import lessons

FIRST_LESSON = "or"


def run_of_lesson(name: str, tables: Tables) -> Run:
    lesson = lessons.lesson(name)
    return Run(Timeline(prepare_lesson(lesson, tables)), About(lesson=name, notation=lesson.notation))
