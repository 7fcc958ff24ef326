"""What the subcommands print, and the codes that they exit with."""

import codecs
import io
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import datetime
from enum import IntEnum
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from chalknet import folders
from chalknet.classroom.practice import owner_links
from chalknet.data.importing.options import ReadOptions
from chalknet.messages import Language, in_language, say
from chalknet.refusals import NotFound, Refusal
from chalknet.runs.branches import shape_of
from chalknet.scripting import api, results, tables
from chalknet.scripting.waiting import Interrupted
from chalknet.store import backup, listing
from chalknet.store.database import Database
from chalknet.store.runs import Store
from chalknet.teach.lessons import lessons

T = TypeVar("T")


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


def _print(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{tables.harmless(line)}\n" for line in lines)
    sys.stdout.flush()


def _remark(line: str) -> None:
    print(tables.harmless(line), file=sys.stderr)


def _with_table_read(options: dict[str, Any]) -> dict[str, Any]:
    """The options that say how to read the table are used up here."""
    reading = {name: options[name] for name in ReadOptions.model_fields if options[name] is not None}
    if reading and options["table"] is None:
        raise Refusal(next(iter(reading)), "needs_table")
    others = {name: value for name, value in options.items() if name not in ReadOptions.model_fields}
    table = None if options["table"] is None else api.read_table(options["table"], **reading)
    return others | {"table": table, "target": options["target"] or None}


def run(command: Callable[..., Exit], language: Language, **options: Any) -> Exit:
    codecs.register_error("chalknet", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="chalknet")
    try:
        return command(language, **(_with_table_read(options) if "table" in options else options))
    except Refusal as refusal:
        _remark(say(language, "cli.error", problem=refusal.with_field(language)))
        if refusal.status >= 500 or refusal.cause == "cannot_write_file":
            return Exit.FAILED
        return Exit.DIVERGED if refusal.cause == "diverged_before" else Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED


def _as_far_as_it_gets(call: Callable[[], T]) -> T:
    try:
        return call()
    except Interrupted as interrupted:
        return interrupted.reached  # type: ignore[no-any-return]


def _json(answer: BaseModel) -> Iterator[str]:
    """In ASCII, which every code page carries unharmed."""
    yield answer.model_dump_json(ensure_ascii=True)


def _export(result: results.Trained | results.Traced, files: Sequence[str], language: Language) -> None:
    for file in files:
        result.export(file)
        _remark(say(language, "cli.wrote", path=file))


def train(language: Language, as_json: bool, export: Sequence[str], **options: Any) -> Exit:
    for file in export:
        results.writer_of(file, results.SCRIPTS)
    trained = _as_far_as_it_gets(lambda: api.train(**options))
    _print(_json(trained.answer) if as_json else trained.lines(language))
    _export(trained, export, language)
    ends = {"diverged": Exit.DIVERGED, "timeout": Exit.INTERRUPTED}
    return ends.get(trained.status, Exit.MISSED if trained.missed else Exit.DONE)


def trace(language: Language, as_json: bool, export: Sequence[str], **options: Any) -> Exit:
    for file in export:
        results.writer_of(file, results.HANDOUTS)
    traced = api.trace(language=language, **options)
    if as_json or not export:
        _print(_json(traced.answer) if as_json else traced.lines())
    _export(traced, export, language)
    return Exit.DONE


def sweep(language: Language, as_json: bool, **options: Any) -> Exit:
    swept = _as_far_as_it_gets(lambda: api.sweep(**options))
    _print(_json(swept.answer) if as_json else swept.lines(language))
    return Exit.DONE if swept.status == "done" else Exit.INTERRUPTED


def list_lessons(language: Language) -> Exit:
    rows = (
        [name, shape_of(lesson.spec.network.shape()), in_language(lesson.title, language)]
        for name, lesson in lessons.gallery().items()
    )
    _print(tables.aligned([tables.heading(language, "name", "network", "title"), *rows]))
    return Exit.DONE


def list_runs(language: Language, port: int) -> Exit:
    with closing(Database(folders.home())) as database:
        listed, practice = listing.every_run(Store(database)), owner_links(database)
    rows = [
        [
            f"http://127.0.0.1:{port}/r/{each.id}#key={each.key}",
            f"{datetime.fromtimestamp(each.changed):%Y-%m-%d %H:%M}",
            each.shape,
            str(each.head),
            say(language, "cli.damaged_run") if each.damaged else each.name or each.lesson or "",
        ]
        for each in listed
    ]
    rows += [[f"http://127.0.0.1:{port}{path}", "", "", "", title] for title, path in practice]
    if rows:
        _print(tables.aligned([tables.heading(language, "link", "changed", "network", "updates", "name"), *rows]))
    else:
        _remark(say(language, "cli.no_runs", folder=str(folders.home())))
    return Exit.DONE


def delete(language: Language, ids: tuple[str, ...], tables: bool) -> Exit:
    with closing(Database(folders.home())) as database:
        store = Store(database)
        for run_id in ids:
            try:
                store.identity(run_id)
            except NotFound:
                raise Refusal(run_id, "no_such_run") from None
        for run_id in dict.fromkeys(ids):
            with suppress(NotFound):  # it went with the last listed run of its descent
                store.delete(run_id)
        if tables:
            store.delete_tables()
    _remark(say(language, "cli.deleted", count=len(set(ids))))
    return Exit.DONE


def back_up(language: Language, folder: str) -> Exit:
    backup.back_up(folders.home(), Path(folder))
    _remark(say(language, "cli.backed_up", folder=folder))
    return Exit.DONE
