"""What of the teacher's own goes on a site: her lessons, and the practice sets that she names. Nothing else does."""

import hashlib
import re
from collections.abc import Collection
from contextlib import closing
from typing import NamedTuple

from chalknet import folders
from chalknet.classroom import practice
from chalknet.classroom.desks.lesson_plan import Plan
from chalknet.data.sources import TableData
from chalknet.publishing.inside.homework import Homework
from chalknet.refusals import NotFound, Refusal
from chalknet.runs.setups import prepare_lesson, without_table_id
from chalknet.store.database import Database
from chalknet.store.runs import Store
from chalknet.teach.lessons import own
from chalknet.teach.lessons.lessons import Lesson


class OwnLessons(NamedTuple):
    published: dict[str, Lesson]
    with_tables: list[str]  # left out, since she has not said that their rows may be public
    damaged: dict[str, Refusal]


def _with_its_rows(lesson: Lesson) -> Lesson:
    """A lesson may name a table of the store. The site gets the rows that it uses, and not that table's id."""
    if not isinstance(lesson.spec.data, TableData):
        return lesson
    with closing(Database(folders.home())) as database:
        rows = prepare_lesson(lesson, Store(database).table).data.stored()
    spec = lesson.spec.model_copy(update={"data": without_table_id(lesson.spec.data)})
    return lesson.model_copy(update={"spec": spec, "dataset": rows})


def own_lessons(include: Collection[str], exclude: Collection[str]) -> OwnLessons:
    listed, chosen = own.listed(), OwnLessons({}, [], {})
    for name in (*include, *exclude):
        if name not in listed:
            raise NotFound(name, "no_such_own_lesson", name=name[:80])
    for name, lesson in listed.items():
        if name in exclude:
            continue
        if isinstance(lesson, Refusal):
            chosen.damaged[name] = lesson
        elif (lesson.dataset or isinstance(lesson.spec.data, TableData)) and name not in include:
            chosen.with_tables.append(name)
        else:
            try:
                whole = _with_its_rows(lesson)
                Plan(name, whole).check()
                chosen.published[name] = whole
            except Refusal as refusal:
                chosen.damaged[name] = refusal
    return chosen


def homework(given: str) -> Homework:
    """`given` is a set's id, or the link of its teacher's page.

    The set's id and its seats' tokens give access on the server, so the site has other ones.
    """
    set_id = found[1] if (found := re.search(r"/(?:practice|p)/(\w+)", given)) else given
    with closing(Database(folders.home())) as database:
        try:
            content, variants = practice.open_set(database, set_id).content, practice.variants_of(database, set_id)
        except NotFound:
            raise Refusal("--practice", "no_set_to_publish", id=set_id[:40]) from None
    public_id = hashlib.sha256(set_id.encode(errors="replace")).hexdigest()[:6]
    return Homework(id=public_id, content=content, variants=[variant for variant, _ in variants.values()])
