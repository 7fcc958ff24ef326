"""How the subcommands print, and the codes that they exit with."""

import codecs
import io
import sys
import unicodedata
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

from chalknet.messages import Language, say
from chalknet.refusals import Refusal
from chalknet.scripting.text import harmless


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    MISSED = 3
    DIVERGED = 4
    INTERRUPTED = 130


_STAND_INS = {
    "−": "-", "–": "-", "—": "-", "·": "*", "×": "x", "′": "'", "’": "'", "‘": "'", "“": '"', "”": '"', "«": '"',
    "»": '"', "≈": "~", "∂": "d", "√": "sqrt", "Σ": "Sum", "½": "(1/2)", "←": "<-", "→": "->", "≤": "<=", "≥": ">=",
    "²": "^2", "±": "+-", "…": "...", "\u0302": "^",
}  # fmt: skip


def _stand_in(character: str) -> str:
    match unicodedata.name(character, "").split():
        case ["GREEK", case, "LETTER", name] if character not in _STAND_INS:
            return name.lower() if case == "SMALL" else name.title()
    return _STAND_INS.get(character, "?")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """For a console or a pipe in a code page such as cp866, where −δ becomes -delta and keeps its meaning."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_stand_in, error.object[error.start : error.end])), error.end


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{harmless(line)}\n" for line in lines)
    sys.stdout.flush()


def remark(line: str) -> None:
    print(harmless(line), file=sys.stderr)


def run(command: Callable[..., Exit], language: Language, **options: Any) -> Exit:
    codecs.register_error("chalknet", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="chalknet")
    try:
        return command(language, **options)
    except Refusal as refusal:
        remark(say(language, "cli.error", problem=refusal.with_field(language)))
        if refusal.status >= 500 or refusal.cause == "cannot_write_file":
            return Exit.FAILED
        return Exit.DIVERGED if refusal.cause == "diverged_before" else Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
