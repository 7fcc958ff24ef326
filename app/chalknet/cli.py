"""The `chalknet` command. By itself it serves the page; its subcommands work with no server."""

import atexit
import contextlib
import gc
import json
import threading
import webbrowser
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, TypeVar
from urllib.parse import quote

import click

from chalknet.messages import LANGUAGES
from chalknet.refusals import Refusal
from chalknet.scripting import console

F = TypeVar("F", bound=Callable[..., Any])


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--lan", is_flag=True, help="Let other devices on this network connect.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Also answer to this host name.")
@click.option("--base-url", metavar="URL", help="The public address behind a proxy, sub-path included.")
@click.option("--proxy", multiple=True, metavar="ADDRESS", help="Believe X-Forwarded-For from this address.")
@click.version_option(package_name="chalknet")
@click.pass_context
def main(
    context: click.Context,
    port: int,
    no_browser: bool,
    lan: bool,
    allow_host: tuple[str, ...],
    base_url: str | None,
    proxy: tuple[str, ...],
) -> None:
    """Watch a neural network learn, one line of arithmetic at a time.

    With no command, this serves the page. The commands need no server.
    """
    if context.invoked_subcommand:
        return
    from chalknet.web.server import serve
    from chalknet.web.site import Site

    def announce(url: str, site: Site) -> None:
        click.echo(f"Chalknet is at {url} (Ctrl+C stops it)")
        for address in site.addresses():
            click.echo(f"Students{'' if base_url else ' on this network'}: {address}")
        if lan and not site.addresses():
            click.echo("This computer is on no network, so students cannot reach it. Connect it, then press Share.")
        own_link = f"{str(site.base) or url}/#host={quote(site.host_key, safe='')}"
        click.echo(f"Your own link, with the host key (do not share it): {own_link}")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(own_link,), daemon=True).start()

    try:
        with contextlib.suppress(KeyboardInterrupt):
            serve(port, lan, allow_host, base_url, proxy, announce)
    except Refusal as refusal:
        raise click.ClickException(str(refusal)) from None


def _run(command: str, **options: Any) -> None:
    """`command` is module:function in scripting/commands/. Each loads only what it needs, and --help none of it."""
    # Looking for garbage among what is imported, as it loads and again at exit, would take a quarter of a command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    function = resolve_name(f"chalknet.scripting.commands.{command}")
    click.get_current_context().exit(console.run(function, **options))


_language = click.option("--language", type=click.Choice(LANGUAGES), default="en", show_default=True)


_TABLE_OPTIONS = (
    click.option("--table", metavar="FILE", help="Take the data from a CSV, text, ARFF, xlsx, xls or ods file."),
    click.option("--target", multiple=True, metavar="NAME", help="The column to predict: its name, or its number."),
    click.option("--sheet", metavar="NAME", help="The table's sheet."),
    click.option("--encoding", metavar="NAME", help="The table's encoding, such as cp866."),
    click.option("--separator", type=click.Choice(["comma", "semicolon", "tab", "bar", "space"])),
    click.option("--decimal", type=click.Choice(["point", "comma"])),
    click.option("--skip", type=int, metavar="N", help="The lines above the table."),
    click.option("--header/--no-header", default=None, help="Whether the table's first row has the names."),
)


def _takes_spec(command: F) -> F:
    command = _language(command)
    command = click.option("--json", "as_json", is_flag=True, help="Print the REST API's answer.")(command)
    for option in reversed(_TABLE_OPTIONS):
        command = option(command)
    return click.argument("spec", required=False)(command)


def _takes_stop(command: F) -> F:
    command = click.option("--error", type=float, help="Stop after an epoch that leaves the error below this.")(command)
    command = click.option("--epochs", type=int, help="Stop after this many epochs.")(command)
    return click.option("--updates", type=int, help="Stop after this many updates.")(command)


@main.command(epilog="Exit codes: 0 done as asked, 2 bad input, 3 error not reached, 4 diverged, 130 interrupted.")
@_takes_stop
@click.option(
    "--export",
    multiple=True,
    metavar="FILE",
    help="Also write history.csv, curve.svg, map.svg, confusion.svg, or network.py: a standalone NumPy script.",
)
@_takes_spec
def train(**options: Any) -> None:
    """Train a network and print how it ended.

    SPEC is a JSON file, a lesson's name, or - for standard input. With no option that says when to stop, its own
    `stop` holds. A table given in its place gets a network fitted to it. Ctrl+C prints the state reached.
    """
    _run("networks:train", **options)


@main.command(epilog="Exit codes: 0 done, 2 bad input, 4 diverged on the way, 130 interrupted.")
@click.option("--update", type=int, default=1, show_default=True, help="Which update, counted from 1.")
@click.option("--digits", type=int, help="From 1 to 9.  [default: the lesson's, or 3]")
@click.option(
    "--export",
    multiple=True,
    metavar="FILE",
    help="Write a handout instead: worksheet.html, worksheet.tex, steps.html, network.py, forward.svg, backward.svg, "
    "after.svg or folded.svg.",
)
@_takes_spec
def trace(**options: Any) -> None:
    """Print every line of one update's arithmetic.

    SPEC is a JSON file, a lesson's name, or - for standard input.
    """
    _run("networks:trace", **options)


def _values(text: str) -> list[Any]:
    """The items of a JSON list without its brackets. Plain words need no quotes."""
    with contextlib.suppress(ValueError, RecursionError):
        return list(json.loads(f"[{text}]"))
    return [value for item in text.split(",") for value in _values(item)] if "," in text else [text.strip()]


def _grid(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[Any]] | None:
    grid = {}
    for path, sign, values in (each.partition("=") for each in given):
        if not sign or path in grid:
            raise click.BadParameter(f"give each path once, as in training.rate=0.1,0.5; got {path!a}")
        grid[path] = _values(values)
    return grid or None


def _seeds(_context: click.Context, _option: click.Parameter, given: str | None) -> Any:
    if given is None:
        return None
    values = _values(given.removesuffix(","))
    return values[0] if len(values) == 1 and "," not in given else values


@main.command(epilog="Exit codes: 0 every run ended, however it did; 2 bad input; 130 interrupted.")
@click.option(
    "--vary", "grid", multiple=True, metavar="PATH=A,B,...", callback=_grid, help="Such as training.rate=0.1,0.5."
)
@click.option("--seeds", metavar="N|A,B,...", callback=_seeds, help="Seeds 0 to N-1, or these. Each draws a new start.")
@click.option(
    "--keep-weights/--draw-weights",
    default=None,
    help="Start from the spec's written-out weights, or not.  [default: keep, unless seeds or the shape vary]",
)
@_takes_stop
@click.option("--export", multiple=True, metavar="FILE", help="Also write runs.csv, history.csv or curves.svg.")
@_takes_spec
def sweep(**options: Any) -> None:
    """Train a grid of settings and seeds on all cores.

    SPEC is a JSON file, a lesson's name, or - for standard input. Ctrl+C prints the rows so far.
    """
    _run("networks:sweep", **options)


@main.command()
@click.argument("folder")
@click.option("--practice", multiple=True, metavar="ID", help="Publish this practice set: its id, or its page's link.")
@click.option("--url", metavar="URL", help="The address that the site will have, for the sheets' QR codes.")
@click.option("--include", multiple=True, metavar="LESSON", help="Publish this lesson, though it holds your table.")
@click.option("--exclude", multiple=True, metavar="LESSON", help="Leave this lesson of yours out.")
@_language
def publish(**options: Any) -> None:
    """Write a site that works with no server, from any web host.

    It has the built-in lessons and yours, and none of your runs, tables or keys. The first publishing needs the
    internet, to download Python for the browser.
    """
    _run("publish:publish", **options)


@main.command()
@_language
def lessons(**options: Any) -> None:
    """List the lessons."""
    _run("lessons:list_lessons", **options)


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), help="The port to put in the links.  [default: 8000]")
@_language
@click.pass_context
def runs(context: click.Context, /, port: int | None, **options: Any) -> None:
    """Print the owner's link of each stored run."""
    _run("runs:list_runs", port=port or context.find_root().params["port"], **options)


@main.command()
@click.argument("ids", nargs=-1)
@click.option("--tables", is_flag=True, help="Delete every imported table. Runs keep their own copy of their rows.")
@_language
def delete(**options: Any) -> None:
    """Delete stored runs and practice sets, by the ids in their links."""
    _run("runs:delete", **options)


@main.command()
@click.argument("folder")
@_language
def backup(**options: Any) -> None:
    """Copy all that is stored into a new folder.

    It is safe while the server runs. To use the copy, set CHALKNET_HOME to it.
    """
    _run("backup:back_up", **options)
