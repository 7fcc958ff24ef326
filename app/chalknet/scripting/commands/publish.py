"""`chalknet publish`."""

from collections.abc import Sequence
from pathlib import Path

from chalknet import folders
from chalknet.messages import Language, in_language, say
from chalknet.publishing import chosen, downloads, site
from chalknet.publishing.packing import Files
from chalknet.refusals import CannotStore, Refusal
from chalknet.scripting.console import Exit, print_lines, remark
from chalknet.web.site import BaseUrl


def _address(url: str | None, needed: bool) -> str:
    if url is None and needed:
        raise Refusal("--url", "sheets_need_url")
    try:
        return str(BaseUrl.parse(url.removesuffix("index.html"))) if url else ""
    except Refusal as refusal:
        raise Refusal("--url", refusal.cause, **refusal.values) from None


def publish(
    language: Language,
    folder: str,
    url: str | None,
    practice: Sequence[str],
    include: Sequence[str],
    exclude: Sequence[str],
) -> Exit:
    target, address = Path(folder).expanduser(), _address(url or None, bool(practice))
    lessons, new_sets = chosen.own_lessons(include, exclude), [chosen.homework(each) for each in practice]
    try:
        site.check_folder(target)
        sets = {each.id: each for each in (*site.earlier_homework(target), *new_sets)}
        runtime = downloads.runtime(
            lambda: remark(say(language, "cli.publish.downloading", cache=str(folders.cache())))
        )
        remark(say(language, "cli.publish.making"))
        sheets: Files = {}
        for each in new_sets:
            sheets |= site.homework_files(each, address, language)
        site.write(target, site.site_files(runtime, lessons.published, list(sets.values())), sheets)
    except OSError as error:
        raise CannotStore(
            "", "cannot_write_file", path=error.filename or folder, problem=error.strerror or ""
        ) from None

    lines = [say(language, "cli.publish.lesson", name=name) for name in lessons.published]
    lines += [say(language, "cli.publish.has_table", name=name) for name in lessons.with_tables]
    for name, refusal in lessons.damaged.items():
        lines.append(say(language, "cli.publish.damaged", name=name, problem=refusal.with_field(language)))
    for each in sets.values():
        title, path = in_language(each.content.title, language), target / "practice" / each.id / "sheets.html"
        lines.append(say(language, "cli.publish.practice", title=title, count=len(each.variants), path=str(path)))
    print_lines([*lines, say(language, "cli.publish.done", folder=folder)])
    return Exit.DONE
