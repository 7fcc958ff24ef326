"""The gallery's pictures. They are drawn at publishing, since a browser is too slow to finish their trainings."""

from collections.abc import Mapping

from pydantic import TypeAdapter

from chalknet.classroom.desks.lesson_plan import Plan
from chalknet.frames.thumbnail import Thumbnail, thumbnail
from chalknet.runs.calls import warm_up
from chalknet.runs.work import finish
from chalknet.teach.lessons import lessons

_THUMBNAIL = TypeAdapter(Thumbnail)


def thumbnails(own: Mapping[str, lessons.Lesson]) -> dict[str, bytes]:
    """The app's answers, by path, for the built-in lessons and for these."""
    warm_up()  # or compiling the kernel would use up the first training's time
    built_in = {name: lessons.lesson(name) for name in lessons.files_in(lessons.BUILT_IN)}
    return {
        f"/api/lessons/{name}/thumbnail": _THUMBNAIL.dump_json(finish(thumbnail(Plan(name, lesson))))
        for name, lesson in {**built_in, **own}.items()
    }
