import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cases import EXAMPLES
from chalknet.cli import main
from chalknet.teach.lessons.lessons import gallery

COMMAND = [sys.executable, "-m", "chalknet"]
OR = EXAMPLES["or"]["spec"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def chalknet(line, given=None, charset="utf-8"):
    return CliRunner(charset).invoke(main, line.split(" "), given and json.dumps(given), catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "path", "more"),
    [
        ("trace -", "trace", {}),
        ("train - --error 0.01", "train", {"stop": {"error": 0.01}}),
        (
            "sweep - --epochs 9 --vary training.batch=1,all --vary network.layers.0.size=2,3 --seeds 4,9",
            "sweep",
            {
                "stop": {"epochs": 9},
                "grid": {"training.batch": [1, "all"], "network.layers.0.size": [2, 3]},
                "seeds": [4, 9],
            },
        ),
    ],
)
def test_json_is_what_rest_answers(server, line, path, more):
    assert json.loads(chalknet(f"{line} --json", OR).stdout) == server.http.post(f"/api/{path}", json=OR | more).json()


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("train or", 0, "fell below 0.01"),
        ("train or --epochs 2", 0, "reached its limit."),
        ("train xor-stall", 3, "before the error fell below 0.01"),
        ("train large-rate", 4, "diverged"),
        ("trace large-rate --update 99999", 4, "never reached"),
        ("sweep large-rate --vary training.rate=0.05,1", 0, "diverged"),
        ("train nor", 2, "no lesson"),
        ("train gone.json", 2, "Cannot read gone.json"),
        ("train or --error nan", 2, "stop.error"),
        ("train or --epochs -1 --language ru", 2, "Ошибка: stop.epochs: Нужно число"),
        ("train or --export net.txt", 2, ".py"),
        ("trace or --digits 12", 2, "digits"),
        ("trace digits --export big.tex", 2, "network"),
        (f"trace or --export {os.devnull}/worksheet.html", 1, "Cannot write"),
        ("sweep or --vary training.rate", 2, "--vary"),
        ("sweep or --vary training.rate=", 2, "at least one value"),
        ("sweep or --vary training.rate=1,fast", 2, "grid.training.rate: Must be a number"),
        ("sweep or --seeds many", 2, "seeds"),
    ],
)
def test_the_exit_code_says_how_it_ended(line, code, words):
    result = chalknet(line)
    assert result.exit_code == code
    assert words in result.output
    assert (result.stdout == "") == (code in (1, 2) or "trace" in line)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_trace_prints_every_line_that_rest_explains(server, language):
    run = server.run("recurrent-xor")
    run.do("train", updates=2)
    beats = run.get("/explanation", language=language, digits=5).json()["beats"]
    printed = chalknet(f"trace recurrent-xor --update 3 --digits 5 --language {language}").stdout.splitlines()
    assert [line[4:] for line in printed if line.startswith(" ")] == [line for beat in beats for line in beat["lines"]]


@pytest.mark.parametrize(
    "name", ["worksheet.html", "worksheet.tex", "steps.html", "figures/backward.svg", "network.py"]
)
def test_an_export_is_the_servers_handout(server, tmp_path, name):
    file = name.split("/")[-1]
    result = chalknet(f"trace or --language ru --export {file}")
    assert (result.exit_code, result.stdout) == (0, "")
    assert (tmp_path / file).read_text("utf-8") == server.run("or").get(f"/{name}", language="ru").text


def test_a_sweep_prints_a_row_a_run_and_a_summary_a_point():
    runs, summary, remark = chalknet("sweep or --vary training.rate=0,2 --seeds 3").stdout.split("\n\n")
    assert [line.split()[:3] for line in runs.splitlines()[1:]] == [
        [rate, seed, status] for rate, status in (("0", "limit"), ("2", "converged")) for seed in "012"
    ]
    assert [line.split()[:3] for line in summary.splitlines()[1:]] == [["0", "3", "0"], ["2", "3", "3"]]
    assert "set aside" in remark


def test_a_table_comes_from_a_file(tmp_path):
    rows = "".join(f"{n},5;{'да' if n > 20 else 'нет'}\r\n" for n in range(40))
    (tmp_path / "data.csv").write_bytes(f"x;ответ\r\n{rows}".encode("cp1251"))
    spec = {"network": {"inputs": 1, "layers": [{"size": 1}]}, "training": {"rate": 1}}
    assert json.loads(chalknet("train - --table data.csv --epochs 300 --json", spec).stdout)["accuracy"] > 0.9


def test_a_table_may_stand_for_the_spec_and_is_never_exported_over(tmp_path):
    (tmp_path / "exam.csv").write_text(text := "hours,result\n1,fail\n2,fail\n6,pass\n8,pass\n")
    trained = chalknet("train exam.csv --header --export new/history.csv")
    assert (trained.exit_code, trained.stdout) == (0, chalknet("train --table exam.csv").stdout)
    assert (tmp_path / "new" / "history.csv").read_text().startswith("updates,")
    for line in ("train exam.csv", "train --table exam.csv", "sweep exam.csv --seeds 2"):
        refused = chalknet(f"{line} --export ./exam.csv")
        assert (refused.exit_code, "overwritten" in refused.stderr) == (2, True)
    assert (tmp_path / "exam.csv").read_text() == text


def test_lessons_are_listed():
    assert [line.split()[0] for line in chalknet("lessons").stdout.splitlines()[1:]] == list(gallery())


def test_runs_prints_owner_links_with_names_as_plain_text(own_server):
    run = own_server.run()
    run.do("describe", name="\x1b[2J\x9b31m\u202eЛекция\r\nfake")
    (_, line) = chalknet("runs --port 8123").stdout.splitlines()
    assert line.startswith(f"http://127.0.0.1:8123/r/{run.id}#key={run.key} ")
    assert line.isprintable()
    assert "Лекция" in line
    assert ":8000/" in chalknet("runs").stdout


def test_an_error_repeats_no_escape_code():
    result = chalknet("trace -", {**OR, "\x1b]0;title\x07": 1})
    assert (result.exit_code, result.stderr.strip().isprintable()) == (2, True)


@pytest.mark.parametrize("line", ["runs", "lessons", "train or", "trace or", "sweep or --seeds 2"])
def test_nothing_is_stored(home, line):
    assert chalknet(line).exit_code == 0
    assert not home.exists()


@pytest.mark.parametrize("encoding", ["cp1251", "cp866"])
def test_a_windows_code_page_gets_readable_arithmetic(encoding):
    environment = {**os.environ, "PYTHONIOENCODING": encoding}
    printed = subprocess.check_output([*COMMAND, "trace", "or", "--language", "ru"], env=environment).decode(encoding)
    assert "delta_1^(3) = " in printed
    assert "(0,612 - 1) = -0,092" in printed
    assert "ОБРАТНЫЙ ПРОХОД" in printed


@pytest.mark.parametrize("name", ["mazur", "negnevitsky", "recurrent-xor", "spiral", "iris"])
def test_every_sign_has_a_stand_in(name):
    assert "?" not in chalknet(f"trace {name} --update 2", charset="cp866").stdout


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("line", "status"),
    [("train or --updates 99999999999", "timeout"), ("sweep or --seeds 9999 --epochs 99999", "cancelled")],
)
def test_a_terminal_shows_progress_and_ctrl_c_gives_the_state_reached(line, status):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with subprocess.Popen(
        [*COMMAND, *line.split(), "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        os.close(terminal)
        shown = b""
        while b"%|" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.stdout.read())
    os.close(screen)
    assert (process.returncode, answer["status"]) == (130, status)
    assert answer.get("rows", [answer])[0]["updates"] > 0


def test_a_pipe_gets_no_progress_bar_and_may_close_early():
    done = subprocess.run([*COMMAND, "train", "or", "--updates", "6000000"], capture_output=True, check=True)
    assert done.stderr == b""
    with subprocess.Popen([*COMMAND, "trace", "digits"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_stored_runs_are_deleted_by_id_and_an_unknown_id_deletes_nothing(own_server):
    kept, gone = own_server.run(), own_server.run()
    command = [sys.executable, "-m", "chalknet"]
    assert subprocess.run([*command, "delete", kept.id, "unknown"], capture_output=True).returncode == 2
    subprocess.run([*command, "delete", gone.id, "--tables"], capture_output=True, check=True)
    listed = subprocess.check_output([*command, "runs"], text=True)
    assert (kept.key in listed, gone.key in listed) == (True, False)
