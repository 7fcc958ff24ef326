"""A copy of the data folder that can be made while the server runs."""

import shutil
from contextlib import closing
from pathlib import Path

from chalknet.refusals import CannotStore, Refusal
from chalknet.store.database import Database


def back_up(home: Path, folder: Path) -> None:
    """The copy is itself a data folder. Nothing is ever written over."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Refusal("", "backup_in_the_way", folder=str(folder))
        with closing(Database(home)) as database:
            database.copy_to(folder)
        if (home / "lessons").is_dir():
            shutil.copytree(home / "lessons", folder / "lessons")
    except OSError as error:
        raise CannotStore("", "cannot_back_up", folder=str(folder), problem=error.strerror or str(error)) from None
