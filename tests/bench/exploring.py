"""Times the error surface and a tried input, as the page is sent them: `python3 tests/bench/exploring.py`."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from chalknet.frames import own_input, parts, surface
from chalknet.frames.view import Screen, View
from chalknet.runs.calls import warm_up
from chalknet.runs.run import Run
from chalknet.runs.setups import prepare_lesson
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import finish
from chalknet.teach.lessons import lessons
from chalknet.teach.probes import OwnInput
from handwriting import DIGITS


def timed(make, screen):
    began = time.process_time()
    size = len(parts.encode("", make(screen)))
    return f"{1000 * (time.process_time() - began):.1f} ms, {size / 1000:.1f} kB"


if __name__ == "__main__":
    warm_up()
    print("| Lesson, trained | First path | Surface | Surface while playing | Path again | Tried input |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in ("valley", "or", "spiral", "digits"):
        lesson = lessons.lesson(name)
        run = Run(Timeline(prepare_lesson(lesson)), About(lesson=name))
        finish(run.go(lesson.stop.last_update(run.timeline.setup.problem.per_epoch), lesson.stop.error or 0))
        view = View(plots={"surface", "try"}, tried=OwnInput(strokes=dict(DIGITS)[8]) if name == "digits" else None)
        still, playing = (Screen(run.snapshot(), view, racing) for racing in (False, True))
        makers = [(surface.descent, still), (surface.error_surface, still), (surface.error_surface, playing)]
        makers += [(surface.descent, still), (own_input.tried, still)]
        print(f"| `{name}` | {' | '.join(timed(*each) for each in makers)} |")
