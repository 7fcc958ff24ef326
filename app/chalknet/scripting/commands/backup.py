"""`chalknet backup`."""

from pathlib import Path

from chalknet import folders
from chalknet.messages import Language, say
from chalknet.scripting.console import Exit, remark
from chalknet.store import backup


def back_up(language: Language, folder: str) -> Exit:
    backup.back_up(folders.home(), Path(folder))
    remark(say(language, "cli.backed_up", folder=folder))
    return Exit.DONE
