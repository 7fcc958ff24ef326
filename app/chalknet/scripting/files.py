"""Writing what a result exports. The end of a file's name says what goes into it."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from chalknet.messages import Language, csv_separator, localise
from chalknet.refusals import Refusal
from chalknet.scripting.sources import File, was_read
from chalknet.scripting.tables import setting


def ending_of(file: File, endings: Sequence[str]) -> str:
    """The first that fits. A file that was read is refused, so that nobody's table is written over."""
    if was_read(file):
        raise Refusal("export", "export_over_input", path=os.fspath(file))
    for ending in endings:
        if os.fspath(file).lower().endswith(ending):
            return ending
    raise Refusal("export", "unknown_export", known=", ".join(endings))


def write(file: File, content: str) -> None:
    try:
        path = Path(file).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8", newline="\n")
    except OSError as error:
        raise Refusal("export", "cannot_write_file", path=os.fspath(file), problem=error.strerror or "") from None


def _cell(value: object, language: Language) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return localise(repr(value), language)
    text = "" if value is None else setting(value)
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text  # or Excel takes it for a formula


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]], language: Language) -> str:
    """With the separator and the decimal mark that the language's spreadsheets expect."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=csv_separator(language), lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column], language) for column in columns] for row in rows)
    written = text.getvalue()
    return written if written.isascii() else f"\ufeff{written}"  # without the mark, Excel does not read UTF-8
