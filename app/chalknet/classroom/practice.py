"""Practice sets in the database: making, opening, listing and deleting them."""

import secrets
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from chalknet import limits
from chalknet.budgets import current_caller
from chalknet.messages import LANGUAGES, Language, in_language, say
from chalknet.model import Model
from chalknet.refusals import Damaged, NotFound
from chalknet.runs import keys
from chalknet.runs.branches import shape_of
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import Halt, Work
from chalknet.spec.model import Seed
from chalknet.store.database import Database
from chalknet.teach.exercises.exercise import Exercise, Part, Variant, exercise_from
from chalknet.teach.exercises.own import own_variants
from chalknet.teach.exercises.variants import draw_variants

# Links get typed from a screen or a sheet, so they have no two characters that look alike.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
Stored = TypeVar("Stored", bound=BaseModel)


class NewSet(Model):
    count: int = Field(ge=1, le=limits.VARIANTS, strict=True)
    asks: Part = Field("step", description="The forward pass, the deltas from given outputs, or the whole step.")
    numbers: Literal["drawn", "own"] = Field(
        "drawn", description="`own` takes the run's weights and rate at the cursor, and a sample for each variant."
    )
    digits: int = Field(3, ge=1, le=9, strict=True)
    seed: Seed | None = Field(None, description="The same seed draws the same variants. Random, if left out.")


class Content(Model):
    title: dict[str, str]
    exercise: Exercise
    count: int
    seed: int | None  # none, if the numbers are the teacher's own
    blurred: list[str]


def read_stored(model: type[Stored], text: str) -> Stored:
    try:
        return model.model_validate_json(text)
    except ValueError:
        raise Damaged("id", "practice_damaged") from None


@dataclass(frozen=True)
class PracticeSet:
    id: str
    key: str
    stored: str
    by_host: bool

    @cached_property
    def content(self) -> Content:
        """Read on demand, so that a damaged set can still be deleted."""
        return read_stored(Content, self.stored)

    def title(self, language: Language) -> str:
        return in_language(self.content.title, language)

    def check_key(self, key: str | None) -> None:
        keys.check(key, self.key, "practice_no_key", "practice_wrong_key")


class OwnedSet(BaseModel):
    id: str
    key: str
    count: int


def new_token(length: int = 14) -> str:
    """Nearly 5 random bits a character."""
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def _title(run: Snapshot, asks: Part) -> dict[Language, str]:
    """The run's name, or else the network's shape. A lesson's title speaks of data that the variants do not use."""
    if run.about.name:
        return {"en": run.about.name}
    network = run.setup.problem.network
    key, shape = f"practice.title_{'recurrent' if network.recurrent else 'layered'}", shape_of(network)
    return {
        language: say(language, key, part=say(language, f"practice.part.{asks}"), shape=shape) for language in LANGUAGES
    }


def compose(run: Snapshot, new: NewSet, halt: Halt) -> Work[tuple[Content, list[Variant]]]:
    moment, is_own, seed = run.moment, new.numbers == "own", None
    exercise = exercise_from(run.setup, moment.training, run.about.notation, new.digits, new.asks, own_rate=is_own)
    if is_own:
        yield moment.problem.update_seconds
        first = int(moment.trace.samples[run.outline.spot(run.beat).slot])
        exercise, drawn = yield from own_variants(exercise, moment.problem, moment.state.weights, first, new.count)
    else:
        seed = secrets.randbelow(1_000_000) if new.seed is None else new.seed
        drawn = yield from draw_variants(exercise, new.count, seed, halt)
    content = Content(title=_title(run, new.asks), exercise=exercise, count=new.count, seed=seed, blurred=drawn.blurred)
    return content, drawn.variants


def save(database: Database, run_id: str, content: Content, variants: list[Variant], public_id: str = "") -> OwnedSet:
    """On a published site a set has a `public_id`, and its seats' tokens, which are no secret, are made of that."""
    made = OwnedSet(id=public_id or new_token(9), key=keys.new_key(), count=content.count)
    numbered = list(enumerate(variants, 1))
    with database.write() as db:
        row = (made.id, made.key, run_id, time.time(), content.model_dump_json())
        db.execute("INSERT INTO practice_sets VALUES (?, ?, ?, ?, ?, ?)", (*row, current_caller.get().is_host))
        db.executemany(
            "INSERT INTO practice_variants VALUES (?, ?, ?)",
            [(made.id, number, variant.model_dump_json()) for number, variant in numbered],
        )
        db.executemany(
            "INSERT INTO practice_seats (token, practice, variant) VALUES (?, ?, ?)",
            [(f"{public_id}-{number}" if public_id else new_token(), made.id, number) for number, _ in numbered],
        )
    return made


def open_set(database: Database, set_id: str) -> PracticeSet:
    for row in database.read("SELECT id, key, content, by_host FROM practice_sets WHERE id = ?", set_id):
        return PracticeSet(*row)
    raise NotFound("id", "no_such_practice")


def exists(database: Database, set_id: str) -> bool:
    return bool(database.read("SELECT 1 FROM practice_sets WHERE id = ?", set_id))


def variants_of(database: Database, set_id: str) -> dict[int, tuple[Variant, str]]:
    """Each variant and the path of its own link, by number."""
    query = (
        "SELECT number, content, token FROM practice_variants AS variants JOIN practice_seats AS seats"
        " ON seats.practice = variants.practice AND variant = number AND browser IS NULL"
        " WHERE seats.practice = ? ORDER BY number"
    )
    rows = database.read(query, set_id)
    if not rows:
        raise NotFound("id", "no_such_practice")
    return {number: (read_stored(Variant, content), f"/v/{token}") for number, content, token in rows}


def sets_of(database: Database, run_id: str) -> list[OwnedSet]:
    query = """SELECT id, key, (SELECT count(*) FROM practice_variants WHERE practice = practice_sets.id)
        FROM practice_sets WHERE run = ? ORDER BY made"""
    return [OwnedSet(id=set_id, key=key, count=count) for set_id, key, count in database.read(query, run_id)]


def _listed(found: PracticeSet, language: Language) -> str:
    try:
        return say(language, "practice.listed", title=found.title(language), count=found.content.count)
    except Damaged:
        return say(language, "cli.damaged_run")


def owner_links(database: Database, language: Language = "en") -> list[tuple[str, str]]:
    """(title, the path of the teacher's page with its key) for every set, the newest first."""
    rows = database.read("SELECT id, key, content, by_host FROM practice_sets ORDER BY made DESC")
    sets = [PracticeSet(*row) for row in rows]
    return [(_listed(each, language), f"/practice/{each.id}#key={each.key}") for each in sets]


def delete(database: Database, set_id: str) -> None:
    with database.write() as db:
        db.execute("DELETE FROM practice_sets WHERE id = ?", (set_id,))
