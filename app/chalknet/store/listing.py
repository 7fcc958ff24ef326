"""The list of kept runs. A damaged run is listed as such, and hides no other."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import BaseModel, Field
from pydantic_core import to_json

from chalknet.data.dataset import StoredDataset
from chalknet.data.sources import InlineData, TableData
from chalknet.refusals import Damaged
from chalknet.runs import branches
from chalknet.runs.branches import Branch, Difference, Traits
from chalknet.runs.identity import Identity
from chalknet.spec.learning import learning_of
from chalknet.spec.model import Spec
from chalknet.store.runs import IDENTITY_COLUMNS, Store, identity_of

_OWN_COLUMNS = 6  # those of the query that follow the identity
_QUERY = f"""
    SELECT {IDENTITY_COLUMNS}, made, changed, progress,
        (SELECT content FROM run_parts WHERE run = runs.id AND part = 'spec'),
        (SELECT content FROM run_parts WHERE run = runs.id AND part = 'dataset'),
        (SELECT code FROM desks WHERE run = runs.id AND code IS NOT NULL ORDER BY changed DESC)
    FROM runs WHERE kept AND ({{which}}) ORDER BY made, rowid
"""


class Listed(BaseModel):
    id: str
    key: str
    family: str = Field(description="The same for all the runs of one descent.")
    parent: str | None
    made: float
    changed: float
    code: str | None = Field(description="The short link of a shared desk that shows it.")
    name: str = ""
    shape: str = ""
    lesson: str | None = Field(None, description="The lesson whose set-up it still has.")
    began_as: str | None = Field(None, description="The lesson that it began as.")
    predicts: list[str] | None = Field(None, description="The target columns, if its data is an imported table.")
    head: int = Field(0, description="The updates that it has been trained for.")
    differences: list[Difference] = Field([], description="What tells it from the other listed runs of its family.")
    damaged: bool = False


class _Summary(NamedTuple):
    traits: Traits
    predicts: list[str] | None
    learns: bool


@lru_cache(maxsize=4096)
def _summary(store: Store, spec_id: str, dataset_id: str) -> _Summary:
    spec = Spec.model_validate_json(store.content(spec_id))
    predicts = None
    if isinstance(spec.data, TableData):
        encoding = StoredDataset.model_validate_json(store.content(dataset_id)).encoding
        predicts = [target.name for target in encoding.targets]
    has_targets = not isinstance(spec.data, InlineData) or bool(spec.data.targets)
    learns = has_targets and learning_of(spec.network.shape(), spec.training.rule) != "none"
    return _Summary(branches.traits(spec), predicts, learns)


def _read(store: Store, who: Identity, row: list[Any]) -> tuple[Listed, Branch | None]:
    made, changed, progress_text, spec_id, dataset_id, code = row
    entry = Listed(id=who.id, key=who.key, family=who.family, parent=who.parent, made=made, changed=changed, code=code)
    try:
        with store.naming_damage(who.id):
            progress, _ = store.progress(who.id, progress_text)
            entry.name = progress.about.name
            traits, entry.predicts, learns = _summary(store, spec_id, dataset_id)
    except Damaged:
        entry.damaged = True
        return entry, None
    entry.damaged = who.id in store.found_damaged
    entry.shape = str(traits["shape"])
    entry.began_as = progress.about.lesson
    entry.lesson = None if progress.about.altered else progress.about.lesson
    entry.head = progress.head if learns else 0
    # A run on a table has nothing in common with the lesson or the other table that happened to be on screen before.
    return entry, Branch(replace(who, family=f"{who.family} {entry.predicts}"), traits, progress.edits)


def _listed(store: Store, rows: list[Any]) -> list[Listed]:
    """Takes rows oldest first, and gives the last changed first."""
    read = [_read(store, identity_of(row[:-_OWN_COLUMNS]), row[-_OWN_COLUMNS:]) for row in rows]
    sound = [(entry, branch) for entry, branch in read if branch]
    for (entry, _), label in zip(sound, branches.labels([branch for _, branch in sound]), strict=True):
        entry.differences = label
    return sorted((entry for entry, _ in read), key=lambda entry: -entry.changed)


def every_run(store: Store) -> list[Listed]:
    return _listed(store, store.database.read(_QUERY.format(which="1")))


def runs_of(store: Store, held: Mapping[str, str], owner_key: str | None, host: bool = False) -> list[Listed]:
    """The runs that the `held` keys open, those made at desks with `owner_key`, and with `host` all the host's."""
    which = "id IN (SELECT value FROM json_each(?)) OR owner_key = ? OR (? AND by_host)"
    rows = store.database.read(_QUERY.format(which=which), to_json(list(held)).decode(), owner_key or None, host)

    def is_mine(who: Identity) -> bool:
        return (host and who.owner.is_host) or who.is_opened_by(owner_key) or who.is_opened_by(held.get(who.id))

    return _listed(store, [row for row in rows if is_mine(identity_of(row[:-_OWN_COLUMNS]))])
