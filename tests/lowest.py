"""Runs the tests on the oldest release of each library that pyproject.toml allows: `python3 tests/lowest.py`.

It takes pytest's options. It needs Python 3.11, uv (`pip install uv`), the internet, and one earlier run of
tests/run.py, which installs the browsers and other programs. Run it after using anything new from a library.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "app"))

from start import PYTHON, ROOT, WHEELS_ONLY

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def uv(*command, requirements=()):
    command = [sys.executable, "-m", "uv", "--quiet", *command]
    return subprocess.check_output(command, input="\n".join(requirements), text=True)


if __name__ == "__main__":
    options = ["--resolution", "lowest-direct", "--no-header", "--no-annotate", *WHEELS_ONLY]
    oldest = uv("pip", "compile", "-", *options, requirements=PROJECT["dependencies"]).split()
    print(*oldest, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder, PYTHON.parent.name, PYTHON.name)
        uv("venv", "--python", sys.executable, folder)
        tools = PROJECT["optional-dependencies"]["test"]
        uv("pip", "install", "--python", python, "-r", "-", requirements=[*oldest, *tools])
        uv("pip", "install", "--python", python, "--no-deps", "--editable", ROOT)
        # An older Starlette brings an older AnyIO, whose plugin no test needs and a new pytest refuses.
        pytest = [python, "-m", "pytest", "-q", "-p", "no:anyio", *(sys.argv[1:] or ["-n", "auto"])]
        sys.exit(subprocess.call(pytest, cwd=ROOT))
