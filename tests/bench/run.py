"""Prints the tables of docs/performance.md: `python3 tests/bench/run.py [minutes of soak]`. It needs libfann2."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "app"))

from start import PYTHON, install  # noqa: E402

if __name__ == "__main__":
    install("test,bench")
    for script, *arguments in (
        ["training.py"],
        ["features.py"],
        ["interaction.py"],
        ["load.py", *sys.argv[1:]],
        ["crowd.py"],
        ["breadth.py"],
        ["handouts.py"],
        ["published.py"],
    ):
        subprocess.run([PYTHON, HERE / script, *arguments], check=True)
        print(flush=True)
