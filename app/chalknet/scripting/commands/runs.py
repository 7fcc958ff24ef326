"""`chalknet runs` and `delete`."""

from contextlib import closing, suppress
from datetime import datetime

from chalknet import folders
from chalknet.classroom import practice
from chalknet.messages import Language, say
from chalknet.refusals import NotFound, Refusal
from chalknet.scripting.console import Exit, print_lines, remark
from chalknet.scripting.text import aligned, heading
from chalknet.store import listing
from chalknet.store.database import Database
from chalknet.store.runs import Store


def list_runs(language: Language, port: int) -> Exit:
    with closing(Database(folders.home())) as database:
        listed, sets = listing.every_run(Store(database)), practice.owner_links(database, language)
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
    rows += [[f"http://127.0.0.1:{port}{path}", "", "", "", title] for title, path in sets]
    if rows:
        print_lines(aligned([heading(language, "link", "changed", "network", "updates", "name"), *rows]))
    else:
        remark(say(language, "cli.no_runs", folder=str(folders.home())))
    return Exit.DONE


def delete(language: Language, ids: tuple[str, ...], tables: bool) -> Exit:
    with closing(Database(folders.home())) as database:
        store = Store(database)
        set_ids = {each for each in ids if practice.exists(database, each)}
        run_ids = [each for each in dict.fromkeys(ids) if each not in set_ids]
        for run_id in run_ids:
            try:
                store.identity(run_id)
            except NotFound:
                raise Refusal(run_id, "no_such_run") from None
        for set_id in set_ids:
            practice.delete(database, set_id)
        for run_id in run_ids:
            with suppress(NotFound):  # it went with the last listed run of its descent
                store.delete(run_id)
        if tables:
            store.delete_tables()
    if set_ids:
        remark(say(language, "cli.deleted_sets", count=len(set_ids)))
    if run_ids or not (set_ids or tables):
        remark(say(language, "cli.deleted", count=len(run_ids)))
    if tables:
        remark(say(language, "cli.deleted_tables"))
    return Exit.DONE
