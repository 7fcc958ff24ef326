"""Runs the examples of the docs in order, as a reader would, and compares what each prints with the text below it."""

import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import click
import pytest

import chalknet
from chalknet.cli import main

DOCS = Path(__file__).parent.parent / "docs"
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
MARK = "-- next example --"
RUNNERS = {
    "sh": (["bash", "-euo", "pipefail", "-c"], f"echo '{MARK}'\n"),
    "python": ([sys.executable, "-W", "error", "-c"], f"print('{MARK}')\n"),
}


def text_of(page):
    return (DOCS / page).read_text("utf-8")


def tidy(printed):
    """Some versions of jq print 1.0 as it was sent, and some as 1."""
    return re.sub(r"(?<=\d)\.0\b", "", printed)


@pytest.mark.parametrize(("page", "language"), [*product(["api.md", "scripts.md"], RUNNERS), ("exploring.md", "sh")])
def test_every_example_runs_and_prints_what_the_docs_say(server, tmp_path, page, language):
    examples = [(code, printed) for kind, code, printed in EXAMPLE.findall(text_of(page)) if kind == language]
    command, mark = RUNNERS[language]
    program = mark.join(code for code, _ in examples).replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "no_proxy": "127.0.0.1", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [*command, program], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert tidy(done.stdout).split(f"{MARK}\n") == [tidy(printed) for _, printed in examples]


@pytest.mark.parametrize("page", ["api.md", "scripts.md"])
def test_no_block_of_code_is_left_unrun(page):
    assert "```" not in EXAMPLE.sub("", text_of(page))


def test_every_call_and_command_is_documented(server):
    api, text = server.http.get("/openapi.json").json(), text_of("api.md")
    calls = [
        f"`{method.upper()} {path}`"
        for path, methods in api["paths"].items()
        for method, call in methods.items()
        if not {"questions", "practice"} & set(call["tags"])
    ]
    shapes = api["components"]["schemas"].values()
    verbs = [f"| `{shape['properties']['do']['const']}` |" for shape in shapes if "do" in shape.get("properties", ())]
    assert calls
    assert verbs
    assert [name for name in (*calls, *verbs) if name not in text] == []


def test_every_option_and_function_is_documented():
    commands = [main, *main.commands.values()]
    options = [
        name for each in commands for param in each.params if isinstance(param, click.Option) for name in param.opts
    ]
    names = [*(f"chalknet {name}" for name in main.commands), *options, *chalknet.__all__]
    assert [name for name in names if name not in text_of("scripts.md")] == []
