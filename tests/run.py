"""Runs every test: `python3 tests/run.py [pytest's options]`. It installs what they need, a browser included."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "app"))

from start import PYTHON, ROOT, install

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# All but the first run the docs' examples.
PROGRAMS = {"pdftotext": "poppler-utils", "curl": "curl", "jq": "jq", "nginx": "nginx", "openssl": "openssl"}
# A file that each Debian package brings, as TeX finds it.
TEX = {
    "texlive-latex-recommended": "booktabs.sty",
    "texlive-pictures": "tikz.sty",
    "texlive-lang-cyrillic": "russianb.ldf",
    "cm-super-minimal": "sfrm1000.pfb",
}
# Run a second time where Numba cannot be imported: the core, the API and the first lesson.
WITHOUT_NUMBA = (
    "tests/core",
    "tests/web/test_calls.py",
    "tests/browser/test_textbook.py::test_the_keyboard_walks_the_three_figures[en]",
    "tests/browser/test_textbook.py::test_training_stops_at_the_goal_and_resets",
)
NO_NUMBA = str(ROOT / "tests" / "without_numba")


def has_browser():
    return bool(os.environ.get("CHALKNET_BROWSER")) or any(map(shutil.which, BROWSERS))


def has_tex(file):
    return shutil.which("kpsewhich") and not subprocess.run(["kpsewhich", file], capture_output=True).returncode


def install_programs():
    """Where there is no apt, Playwright brings a Chromium; a test that lacks another program fails, and names it."""
    missing = [package for package, file in TEX.items() if not has_tex(file)]
    missing += [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    missing += [] if has_browser() else ["chromium", "fonts-dejavu-core"]
    if missing and shutil.which("apt-get") and (os.geteuid() == 0 or shutil.which("sudo")):
        print("Installing", *missing, flush=True)
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.call([*apt, "update"])
        subprocess.call([*apt, "install", "--yes", "--no-install-recommends", *missing], stdout=subprocess.DEVNULL)
    if not has_browser() and subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"]):
        sys.exit("The tests need Chromium, and none could be installed. Install one, or set CHALKNET_BROWSER to it.")


def pytest(*options, **environment):
    return subprocess.call([PYTHON, "-m", "pytest", "-q", *options], cwd=ROOT, env={**os.environ, **environment})


if __name__ == "__main__":
    install("test")
    install_programs()
    if sys.argv[1:]:
        sys.exit(pytest(*sys.argv[1:]))
    sys.exit(pytest("-n", "auto", "--dist", "worksteal") or pytest("-n", "auto", *WITHOUT_NUMBA, PYTHONPATH=NO_NUMBA))
