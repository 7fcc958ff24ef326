"""Every other feature through each interface that has it, on a usual input and on one ten times its size."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))

import chalknet
from chromium import find_chromium
from driving import Visitor
from servers import Server

INTERFACES = ("Page", "REST", "CLI", "Python")


def layered(*hidden):
    return {
        "network": {"inputs": 2, "layers": [*({"size": size} for size in hidden), {"size": 1}]},
        "data": {"set": "xor"},
    }


def table(rows):
    cells = np.random.default_rng(rows).normal(size=(rows, 9)).round(3)
    lines = [";".join([*(str(v).replace(".", ",") for v in row), "да" if row[0] > 0 else "нет"]) for row in cells]
    return "\r\n".join([";".join("абвгдежзик"), *lines]).encode("cp1251")


def milliseconds(interface, action):
    times = []
    for again in (False, True):
        if again and interface == "Page":
            time.sleep(0.6)  # any sooner, and the page takes it for a double click
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return f"{1000 * min(times):,.0f}"


class Features:
    """Each method takes 0 for the usual input or 1 for the large one, and gives an action for each interface."""

    def __init__(self, server, browser, folder):
        self.server, self.http, self.folder = server, server.http, folder
        self.you = Visitor(browser, server)

    def _cli(self, *arguments):
        command = [sys.executable, "-m", "chalknet", *map(str, arguments)]
        return lambda: subprocess.run(command, check=True, capture_output=True, cwd=self.folder)

    def _file(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return self.folder / name

    def _shown(self, spec):
        run = self.server.run(spec)
        self.you.open(f"/r/{run.id}#key={run.key}")
        return run

    def importing(self, large):
        """Import a table: 1,500 and 15,000 rows × 10"""
        file, you = self._file("table.csv", table(15_000 if large else 1_500)), self.you.open()
        spec = self._file("spec.json", {"network": {"inputs": 9, "layers": [{"size": 1}]}})

        def page():
            you.page.reload()
            you.menu("import")
            you("#table-file").set_input_files(file)
            you("#preview").wait_for()

        return {
            "Page": page,
            "REST": lambda: self.http.post("/api/tables", content=file.read_bytes()).raise_for_status(),
            "CLI": self._cli("train", spec, "--table", file, "--updates", 1),
            "Python": lambda: chalknet.read_table(file),
        }

    def explaining(self, large):
        """Explain a whole update: 40 and 396 beats"""
        spec = layered(16, 14) if large else layered(3, 2)
        run, file = self.server.run(spec), self._file("spec.json", spec)
        return {
            "Page": lambda: self.you.open(f"/r/{run.id}"),
            "REST": lambda: run.get("/explanation").raise_for_status(),
            "CLI": self._cli("trace", file),
            "Python": lambda: str(chalknet.trace(spec)),
        }

    def _exporting(self, large, name):
        spec = layered(10, 10) if large else layered(2, 2)
        run, file, you = self._shown(spec), self._file("spec.json", spec), self.you
        you.menu("export")

        def page():
            with you.page.expect_download():
                you(f'[data-file="{name}"]').click()

        return {
            "Page": page,
            "REST": lambda: run.get(f"/{name}").raise_for_status(),
            "CLI": self._cli("trace", file, "--export", Path(name).name),
            "Python": lambda: chalknet.trace(spec).export(self.folder / Path(name).name),
        }

    def worksheet(self, large):
        """Worksheet: 15 and 151 parameters"""
        return self._exporting(large, "worksheet.html")

    def latex(self, large):
        """LaTeX, the same"""
        return self._exporting(large, "worksheet.tex")

    def stepper(self, large):
        """Self-contained stepper, the same"""
        return self._exporting(large, "steps.html")

    def figure(self, large):
        """SVG figure, the same"""
        return self._exporting(large, "figures/backward.svg")

    def script(self, large):
        """NumPy script, the same"""
        return self._exporting(large, "network.py")

    def practice(self, large):
        """Make a practice set: 30 and 300 variants"""
        run, count, you = self._shown("or"), 300 if large else 30, self.you
        you("#open-practice").click()
        you.type("#variants", str(count))

        def page():
            made = you(".practice-link").count()
            you("#make-practice").click()
            you(".practice-link").nth(made).wait_for()

        return {
            "Page": page,
            "REST": lambda: self.http.post(
                f"{run.path}/practice", json={"count": count}, headers=run.auth
            ).raise_for_status(),
        }

    def opening(self, large):
        """Open a run file: `iris` and `digits`, 100 epochs"""
        run, you = self.server.run("digits" if large else "iris"), self.you.open()
        updates = run.do("train", epochs=100)["updates"]
        file = self._file("run.json", run.get("/file").content)

        def page():
            you.open().menu("runs")
            you("#run-file").set_input_files(file)
            you(f'#board[data-updates="{updates}"]').wait_for()

        return {
            "Page": page,
            "REST": lambda: self.http.post("/api/runs/open", content=file.read_bytes()).raise_for_status(),
        }

    def predicting(self, large):
        """Predict: 1,000 and 10,000 rows of `iris`"""
        rows = np.random.default_rng(0).uniform(0, 7, (10_000 if large else 1_000, 4)).round(1)
        run, trained, body = self.server.run("iris"), chalknet.train("iris", epochs=1), {"inputs": rows.tolist()}
        return {
            "REST": lambda: self.http.post(f"{run.path}/predictions", json=body).raise_for_status(),
            "Python": lambda: trained.predict(rows),
        }


def report():
    lines = [f"| ms, usual / large | {' | '.join(INTERFACES)} |", "|---|--:|--:|--:|--:|"]
    with tempfile.TemporaryDirectory() as home, Server(home) as server, sync_playwright() as playwright:
        os.environ["CHALKNET_HOME"] = home
        features = Features(server, playwright.chromium.launch(executable_path=find_chromium()), Path(home))
        for feature in (method for name, method in vars(Features).items() if name[0] != "_"):
            times = [
                {name: milliseconds(name, action) for name, action in feature(features, large).items()}
                for large in (0, 1)
            ]
            cells = [f"{times[0][name]} / {times[1][name]}" if name in times[0] else "–" for name in INTERFACES]
            lines.append(f"| {feature.__doc__} | {' | '.join(cells)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(report())
