"""REST for the link that carries a run with it."""

from urllib.parse import urlencode

from pydantic import BaseModel, Field

from chalknet.messages import ENGLISH, Language, in_language
from chalknet.runs.snapshot import About, Snapshot
from chalknet.store import run_link
from chalknet.teach.lessons import lessons
from chalknet.web.api.lessons import unchanged_lesson
from chalknet.web.api.routing import AnyRun, api_router

router = api_router("reading a run")


class Link(BaseModel):
    link: str = Field(description="What follows the address of any server, or of a published site.")


def _by_name(shown: Snapshot) -> str | None:
    """Every copy of the app has the built-in lessons, so one that is only looked at needs just its name."""
    lesson, about = unchanged_lesson(shown), shown.about
    if not lesson or lesson.group == "own" or shown.kept or about.notation != lesson.notation:
        return None
    return "/?" + urlencode({"lesson": about.lesson, "at": f"{shown.cursor.updates}.{shown.beat}"})


def _about(shown: Snapshot, language: Language) -> About:
    """The lesson may not be there, so its title and its goal become the run's own."""
    about, whole = shown.about, unchanged_lesson(shown)
    begun_as = lessons.gallery().get(about.lesson or "")
    return About(
        name=about.name or (in_language(whole.title, language)[:80] if whole else ""),
        handmade=about.handmade,
        goal=about.goal or (begun_as.stop if begun_as else None),
        notation=about.notation,
        selected=about.selected,
    )


@router.get("/runs/{id}/link")
def link_to_run(live: AnyRun, language: Language = ENGLISH) -> Link:
    """A link that opens a copy of the run at its cursor. It holds the run itself, and no id or key."""
    shown = live.shown
    return Link(link=_by_name(shown) or f"/#setup={run_link.to_text(shown, _about(shown, language))}")
