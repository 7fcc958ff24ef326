"""A practice set as a site carries it: its variants, with no key and no student's answers."""

from pathlib import Path

from chalknet.classroom import practice
from chalknet.model import Model
from chalknet.refusals import NotFound
from chalknet.store.database import Database
from chalknet.teach.exercises.exercise import Variant

FOLDER = Path(__file__).parent / "sets"


class Homework(Model):
    """Variant n is the seat `{id}-{n}`."""

    id: str
    content: practice.Content
    variants: list[Variant]


def put_in_store(database: Database) -> None:
    """Each set that the site has, unless this browser has it already, with its student's answers."""
    for path in FOLDER.glob("*.json"):
        try:
            practice.open_set(database, path.stem)
        except NotFound:
            homework = Homework.model_validate_json(path.read_bytes())
            practice.save(database, "", homework.content, homework.variants, public_id=homework.id)
