"""Lessons: a spec with a title, a few words and what it claims. Each is a JSON file, ours or the user's own."""

import logging
import re
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from chalknet import folders
from chalknet.data.dataset import Dataset, StoredDataset
from chalknet.model import Model
from chalknet.refusals import CannotStore, NotFound, Refusal
from chalknet.spec.faults import parse
from chalknet.spec.model import Spec, Stop
from chalknet.teach.formulas.notation import Notation

FIRST = "or"
_BUILT_IN = Path(__file__).parent / "gallery"
# Any language's code, so that a lesson opens where that language's catalogue is not installed.
_Code = Annotated[str, Field(pattern="^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$")]
Text = Annotated[dict[_Code, Annotated[str, Field(max_length=4000)]], Field(min_length=1)]


class Note(Model):
    """A remark on one beat of the lesson's first update."""

    beat: int
    text: Text


class Lesson(Model):
    format: Literal[1] = 1
    title: Text
    summary: Text | None = Field(None, description="What to do, and what will be seen.")
    credit: Text | None = None
    group: Literal["textbook", "learning", "recurrent", "data", "own"] = "own"
    rank: int = Field(0, description="The lesson's place in its group.")
    spec: Spec
    dataset: StoredDataset | None = Field(None, description="The rows themselves, when the spec names a table.")
    stop: Stop = Field(Stop(), description="What the page's Train button starts with.")
    notation: Notation = Notation()
    digits: int = Field(3, ge=1, le=9)
    notes: tuple[Note, ...] = ()


_LESSON = TypeAdapter(Lesson)


def _own_folder() -> Path:
    return folders.home() / "lessons"


def _files() -> dict[str, Path]:
    return {path.stem: path for folder in (_own_folder(), _BUILT_IN) for path in sorted(folder.glob("*.json"))}


@cache
def _read(path: Path, _modified: float) -> Lesson:
    try:
        return parse(_LESSON, path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except Refusal as refusal:
        raise Refusal("lesson", "lesson_damaged", file=path.name, problem=str(refusal)) from None


def lesson(name: str) -> Lesson:
    files = _files()
    if name not in files:
        raise NotFound("lesson", "no_such_lesson", name=name[:80], names=", ".join(files))
    return _read(files[name], files[name].stat().st_mtime)


def lesson_data(lesson: Lesson) -> Dataset | None:
    """The rows that the lesson carries with it, if it does."""
    return Dataset.from_stored(lesson.dataset) if lesson.dataset else None


def gallery() -> dict[str, Lesson]:
    """Every lesson by name, in the order of the menu. A damaged file is reported and does not hide the others."""
    found = {}
    for name, path in _files().items():
        try:
            found[name] = _read(path, path.stat().st_mtime)
        except Refusal as refusal:
            logging.getLogger("chalknet").warning("%s", refusal)
    groups = ("textbook", "recurrent", "learning", "data", "own")
    return dict(sorted(found.items(), key=lambda item: (groups.index(item[1].group), item[1].rank, item[0])))


def save(new: Lesson) -> str:
    """Writes a lesson into the user's folder, never over another, and returns its name."""
    stem, taken = "my-" + "-".join(re.findall(r"\w+", next(iter(new.title.values())).lower()))[:60], _files()
    name = next(name for n in range(len(taken) + 1) if (name := f"{stem}-{n + 1}" if n else stem) not in taken)
    try:
        _own_folder().mkdir(parents=True, exist_ok=True)
        draft = _own_folder() / f"{name}.part"
        draft.write_text(new.model_dump_json(indent=1, exclude_none=True), "utf-8")
        draft.replace(draft.with_suffix(".json"))
    except OSError as error:
        raise CannotStore("", "cannot_store", problem=error.strerror or "") from None
    return name
