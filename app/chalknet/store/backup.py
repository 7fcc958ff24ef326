"""A copy of the data folder that can be made while the server runs."""

import shutil
from pathlib import Path

from chalknet.refusals import CannotStore, Refusal
from chalknet.store.database import Database


def back_up(home: Path, folder: Path) -> None:
    """The copy is itself a data folder. Nothing is ever written over."""
    database, lessons = Database(home), home / "lessons"
    try:
        if not database.path.exists() and not lessons.is_dir():
            raise Refusal("", "nothing_to_back_up", folder=str(home))
        if folder.resolve().is_relative_to(lessons.resolve()):
            raise Refusal("", "backup_in_lessons", folder=str(folder))
        if folder.exists() and any(folder.iterdir()):
            raise Refusal("", "backup_in_the_way", folder=str(folder))
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if database.path.exists():
            database.copy_to(folder)
        if lessons.is_dir():
            shutil.copytree(lessons, folder / "lessons")
    except OSError as error:
        raise CannotStore("", "cannot_back_up", folder=str(folder), problem=error.strerror or str(error)) from None
