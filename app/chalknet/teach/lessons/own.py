"""The teacher's own lessons: the files in her `lessons` folder, and saving, renaming and removing them."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from chalknet.refusals import CannotStore, Forbidden, NotFound, Refusal
from chalknet.teach.lessons import lessons
from chalknet.teach.lessons.lessons import BUILT_IN, Lesson, files_in, own_folder

# Choosing a free name and taking it are one step.
_WRITING = threading.Lock()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        with _WRITING:
            yield
    except OSError as error:
        raise CannotStore("", "lesson_not_changed", problem=error.strerror or "") from None


def _write(path: Path, lesson: Lesson) -> None:
    """A crash leaves the old file or the new one, and never half of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(lesson.model_dump_json(indent=1, exclude_none=True), "utf-8")
    draft.replace(path)


def _path(name: str) -> Path:
    if path := files_in(own_folder()).get(name):
        return path
    if name in files_in(BUILT_IN):
        raise Forbidden("name", "lesson_built_in", name=name)
    raise NotFound("name", "no_such_own_lesson", name=name[:80])


def _read(name: str, path: Path) -> Lesson:
    if name in files_in(BUILT_IN):
        raise Refusal("", "lesson_name_taken", name=name)
    return lessons.read(path)


def listed() -> dict[str, Lesson | Refusal]:
    """Each file's lesson, or why it is not in the menu."""
    found: dict[str, Lesson | Refusal] = {}
    for name, path in files_in(own_folder()).items():
        try:
            found[name] = _read(name, path)
        except Refusal as refusal:
            found[name] = refusal
    return found


def save(new: Lesson) -> str:
    """Writes a lesson under a name made of its title, never over another, and returns that name."""
    stem = "-".join(["my", *re.findall(r"\w+", next(iter(new.title.values())).lower())])[:60]
    with _writing():
        # Most desktops' folders ignore case. On a published site, the teacher's lessons are among the built-in ones.
        taken = {name.lower() for name in files_in(own_folder()) | files_in(BUILT_IN)}
        name, numbers = stem, count(2)
        while name in taken:
            name = f"{stem}-{next(numbers)}"
        _write(own_folder() / f"{name}.json", new)
    return name


def rewrite(name: str, changed: Callable[[Lesson], Lesson]) -> Lesson:
    with _writing():
        path = _path(name)
        new = changed(_read(name, path)).model_copy(update={"format": 2})
        _write(path, new)
    return new


def rename(name: str, title: str, language: str) -> Lesson:
    """Changes the title, and not the name, which links and runs hold. Its translations, if it has any, stay."""

    def retitled(old: Lesson) -> Lesson:
        titles = {**old.title, language: title} if len(old.title) > 1 else dict.fromkeys(old.title, title)
        return old.model_copy(update={"title": titles})

    return rewrite(name, retitled)


def remove(name: str) -> None:
    """Runs that began as the lesson hold their own copy of it. A folder goes only if it is empty."""
    with _writing():
        path = _path(name)
        if path.is_dir() and not path.is_symlink():
            path.rmdir()
        else:
            path.unlink()
