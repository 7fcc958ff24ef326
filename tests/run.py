"""Runs every test: `python3 tests/run.py [pytest's options]`. It installs what they need, a browser included."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "app"))

from chromium import find_chromium
from start import PYTHON, ROOT, install

# All but the first run the docs' examples.
PROGRAMS = {"pdftotext": "poppler-utils", "curl": "curl", "jq": "jq", "nginx": "nginx", "openssl": "openssl"}
PROGRAMS |= {"ip": "iproute2"}  # for a second host
# tests/engines.py drives the other browsers.
PROGRAMS |= {"WebKitWebDriver": "webkit2gtk-driver", "Xvfb": "xvfb"}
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


def has_tex(file):
    return shutil.which("kpsewhich") and not subprocess.run(["kpsewhich", file], capture_output=True).returncode


def install_programs():
    """Where apt cannot bring a program, the test that lacks it fails, and names it."""
    missing = [package for package, file in TEX.items() if not has_tex(file)]
    missing += [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    missing += [] if any(map(shutil.which, ("firefox-esr", "firefox"))) else ["firefox-esr"]
    missing += [] if find_chromium() else ["chromium-headless-shell", "fonts-dejavu-core"]
    if missing and shutil.which("apt-get") and (os.geteuid() == 0 or shutil.which("sudo")):
        print("Installing", *missing, flush=True)
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.call([*apt, "update"])
        # One name that this system lacks, as Ubuntu lacks firefox-esr, would stop them all.
        known = subprocess.run(["apt-cache", "pkgnames"], capture_output=True, text=True).stdout.split()
        wanted = [package for package in missing if package in known]
        subprocess.call([*apt, "install", "--yes", "--no-install-recommends", *wanted], stdout=subprocess.DEVNULL)


def install_everything():
    with ThreadPoolExecutor() as beside:
        programs = beside.submit(install_programs)
        install("test")
        programs.result()
    if not find_chromium() and subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"]):
        sys.exit("The tests need Chromium, and none could be installed. Install one, or set CHALKNET_BROWSER to it.")


def pytest(*options, **environment):
    # The tests start the product many times, so its bytecode is kept even where the machine says not to.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **environment}
    return subprocess.call([PYTHON, "-m", "pytest", "-q", *options], cwd=ROOT, env=environment)


if __name__ == "__main__":
    install_everything()
    if sys.argv[1:]:
        sys.exit(pytest(*sys.argv[1:]))
    sys.exit(pytest("-n", "auto", "--dist", "worksteal") or pytest("-n", "auto", *WITHOUT_NUMBA, PYTHONPATH=NO_NUMBA))
