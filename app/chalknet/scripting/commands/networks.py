"""`chalknet train`, `trace` and `sweep`."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, TypeVar

from pydantic import BaseModel

from chalknet.core import engine
from chalknet.data.importing.options import ReadOptions
from chalknet.messages import Language, say
from chalknet.refusals import Refusal
from chalknet.scripting import api, files
from chalknet.scripting.console import Exit, print_lines, remark
from chalknet.scripting.results import Traced, Trained
from chalknet.scripting.sources import is_table
from chalknet.scripting.swept import Swept
from chalknet.scripting.waiting import Interrupted

T = TypeVar("T")


def _with_table_read(options: dict[str, Any]) -> dict[str, Any]:
    """The options that say how to read the table are used up here."""
    if options["table"] is None and is_table(options["spec"]):
        options = options | {"spec": None, "table": options["spec"]}
    reading = {name: options[name] for name in ReadOptions.model_fields if options[name] is not None}
    if reading and options["table"] is None:
        raise Refusal(next(iter(reading)), "needs_table")
    others = {name: value for name, value in options.items() if name not in ReadOptions.model_fields}
    table = None if options["table"] is None else api.read_table(options["table"], **reading)
    return others | {"table": table, "target": options["target"] or None}


def _call(function: Callable[..., T], export: Sequence[str], endings: Sequence[str], **options: Any) -> T:
    """The result, as far as it got. A name that cannot be exported is refused before the work."""
    options = _with_table_read(options)
    for file in export:
        files.ending_of(file, endings)
    try:
        return function(**options)
    except Interrupted as interrupted:
        return interrupted.reached  # type: ignore[no-any-return]


def _json(answer: BaseModel) -> list[str]:
    """In ASCII, which every code page carries unharmed."""
    return [answer.model_dump_json(ensure_ascii=True)]


def _export(result: Trained | Traced | Swept, export: Sequence[str], language: Language) -> None:
    """One file that cannot be written does not cost the others, which may have taken long to train."""
    refusals = []
    for file in export:
        try:
            result.export(file)
            remark(say(language, "cli.wrote", path=file))
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]


def train(language: Language, as_json: bool, export: Sequence[str], **options: Any) -> Exit:
    trained = _call(api.train, export, Trained.EXPORTS, language=language, **options)
    print_lines(_json(trained.answer) if as_json else trained.lines())
    _export(trained, export, language)
    ends = {"diverged": Exit.DIVERGED, "timeout": Exit.INTERRUPTED}
    return ends.get(trained.status, Exit.MISSED if trained.missed else Exit.DONE)


def trace(language: Language, as_json: bool, export: Sequence[str], **options: Any) -> Exit:
    # NumPy's last bit may differ from Numba's. JSON would show that, and training up to a later update magnify it.
    with engine.briefly() if options["update"] == 1 and not as_json else nullcontext():
        traced = _call(api.trace, export, Traced.EXPORTS, language=language, **options)
        if as_json or not export:
            print_lines(_json(traced.answer) if as_json else traced.lines())
        _export(traced, export, language)
    return Exit.DONE


def sweep(language: Language, as_json: bool, export: Sequence[str], **options: Any) -> Exit:
    swept = _call(api.sweep, export, Swept.EXPORTS, language=language, **options)
    print_lines(_json(swept.answer) if as_json else swept.lines())
    _export(swept, export, language)
    return Exit.DONE if swept.status == "done" else Exit.INTERRUPTED
