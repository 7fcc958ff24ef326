"""Lessons: a spec with a title, a few words and what it claims. Each is a JSON file, ours or the user's own."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from stat import S_ISREG
from typing import Any, Literal, get_args

from pydantic import Field, TypeAdapter, model_validator

from chalknet import folders, limits
from chalknet.data.dataset import Dataset, StoredDataset
from chalknet.model import Model
from chalknet.refusals import NotFound, Refusal, TooLarge
from chalknet.spec.faults import not_json, parse
from chalknet.spec.model import Spec, Stop
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.lessons.steps import LessonStep, Text
from chalknet.teach.lessons.words import with_words
from chalknet.teach.probes import SurfaceChoice

FIRST = "or"
MOST_STEPS = 30
BUILT_IN = Path(__file__).parent / "gallery"
# The course, in order.
Group = Literal["neuron", "textbook", "learning", "descent", "data", "recurrent", "sequences", "own"]


class Note(Model):
    """A remark on one beat of the lesson's first update."""

    beat: int
    text: Text


class Lesson(Model):
    format: Literal[1, 2] = Field(2, description="Format 2 added `steps`.")
    title: Text
    summary: Text | None = Field(None, description="What it shows, for its card in the gallery.")
    credit: Text | None = None
    group: Group = "own"
    rank: int = Field(0, description="The lesson's place in its group.")
    spec: Spec
    dataset: StoredDataset | None = Field(None, description="The rows themselves, when the spec names a table.")
    stop: Stop = Field(Stop(), description="What the page's Train button starts with.")
    notation: Notation = Notation()
    digits: int = Field(3, ge=1, le=9)
    surface: SurfaceChoice | None = Field(None, description="The weights and bounds that its error surface opens on.")
    notes: tuple[Note, ...] = ()
    steps: tuple[LessonStep, ...] = Field((), max_length=MOST_STEPS)

    @model_validator(mode="before")
    @classmethod
    def _is_not_newer(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("format"), int) and given["format"] > 2:
            raise Refusal("", "file_too_new", found=given["format"], known=2)
        return given


_LESSON = TypeAdapter(Lesson)


def own_folder() -> Path:
    return folders.home() / "lessons"


def files_in(folder: Path) -> dict[str, Path]:
    """By the lesson's name. A file's name may hold bytes that are no text, and an answer may not."""
    return {path.stem.encode(errors="replace").decode(): path for path in sorted(folder.glob("*.json"))}


_BUILT_IN_FILES = files_in(BUILT_IN)


def _files() -> dict[str, Path]:
    return files_in(own_folder()) | _BUILT_IN_FILES


@lru_cache(maxsize=256)
def _parsed(path: Path, _modified: int, size: int) -> Lesson:
    if size > limits.RUN_FILE_BYTES:
        raise TooLarge("", "file_too_large", limit=limits.RUN_FILE_BYTES // 10**6)
    if len(path.stem) > limits.NAME_LENGTH:
        raise Refusal("", "lesson_name_too_long", limit=limits.NAME_LENGTH)
    try:
        written = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise not_json(error) from None
    return parse(_LESSON, with_words(path.stem, written) if path.parent == BUILT_IN else written)


def read(path: Path) -> Lesson:
    """Whatever is wrong with the file is a refusal that says what."""
    try:
        found = path.stat()
        if not S_ISREG(found.st_mode):
            raise Refusal("", "lesson_not_a_file")
        return _parsed(path, found.st_mtime_ns, found.st_size)
    except OSError as error:
        raise Refusal("", "lesson_unreadable", problem=error.strerror or "") from None


def lesson(name: str) -> Lesson:
    files = _BUILT_IN_FILES if name in _BUILT_IN_FILES else _files()
    if name not in files:
        raise NotFound("lesson", "no_such_lesson", name=name[:80], names=", ".join(files))
    try:
        return read(files[name])
    except Refusal as refusal:
        damaged = Refusal("lesson", "lesson_damaged", file=f"{name}.json")
        damaged.because = refusal
        raise damaged from None


def lesson_data(lesson: Lesson) -> Dataset | None:
    """The rows that the lesson carries with it, if it does."""
    return Dataset.from_stored(lesson.dataset) if lesson.dataset else None


def gallery() -> dict[str, Lesson]:
    """Every lesson that can be read, by name, in the order of the menu. `own.listed` tells of the other files."""
    found = {}
    for name, path in _files().items():
        with suppress(Refusal):
            found[name] = read(path)
    groups = get_args(Group)
    return dict(sorted(found.items(), key=lambda item: (groups.index(item[1].group), item[1].rank, item[0])))
