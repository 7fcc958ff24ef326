"""CPU seconds for a practice set and its files, and for each handout, on a small input and a large one."""

import time

from chalknet.core.trace import trace
from chalknet.data.resolve import resolve
from chalknet.runs.work import finish
from chalknet.spec.model import Spec
from chalknet.spec.setup import build
from chalknet.teach.exercises import moodle, sheets
from chalknet.teach.exercises.exercise import exercise_from
from chalknet.teach.exercises.variants import draw_variants
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.handouts.latex import latex
from chalknet.teach.handouts.stepper import stepper
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.handouts.worksheet import worksheet


def layered(inputs, *sizes):
    network = {"inputs": inputs, "layers": [{"size": size} for size in sizes]}
    data = {"inputs": [[0.5] * inputs], "targets": [[1] * sizes[-1]]}
    spec = Spec.model_validate({"network": network, "data": data})
    return build(spec, resolve(spec.data, {}.__getitem__))


def seconds(make, *arguments):
    began = time.process_time()
    make(*arguments)
    return f"{time.process_time() - began:.2f}"


def practice(count):
    setup = layered(2, 2, 2, 1)
    exercise = exercise_from(setup, setup.spec.training, Notation(), 3)
    variants = dict(enumerate(finish(draw_variants(exercise, count, 0)).variants, 1))
    linked = {number: (variant, f"http://192.0.2.1:8000/v/{number:014}") for number, variant in variants.items()}
    return [
        seconds(finish, draw_variants(exercise, count, 0)),
        seconds(sheets.sheets, exercise, linked, "", "en"),
        seconds(sheets.answer_key, exercise, variants, "", "en"),
        seconds(moodle.moodle_xml, exercise, variants, "", "id", "en"),
    ]


def handouts(sizes, form):
    setup = layered(*sizes)
    subject = Subject(Update(trace(setup.problem, setup.start), Notation(form=form)), setup.data)
    return [seconds(make, subject) for make in (worksheet, latex, stepper)]


def show(*cells):
    print("|", " | ".join(map(str, cells)), "|")


def show_header(*names):
    show(*names)
    print("|---|" + "--:|" * (len(names) - 1))


if __name__ == "__main__":
    practice(1), handouts((1, 1), "numbers")  # loads the kernel and the templates
    show_header("Variants of 2-2-2-1", "Drawing", "Sheets", "Key", "Moodle")
    for count in (30, 300):
        show(count, *practice(count))
    print()
    show_header("Network", "Worksheet", "LaTeX", "Stepper")
    for sizes in ((2, 3, 1), (7, 9, 6, 2), (30, 30, 10)):
        for form in ("numbers", "matrices"):
            show(f"{'-'.join(map(str, sizes))}, {form}", *handouts(sizes, form))
