"""Runs Chalknet from a checkout: `python3 app/start.py [options]`. Needs only Python and pip.

An old Python must be able to read this file, to say that it is too old.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PREVIOUS = ROOT / ".venv-previous"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Which packages fit a Python. The folder is missing if the system has swapped the Python beneath an environment.
DESCRIBE = """import os, sys, sysconfig
print(sys.implementation.cache_tag, sysconfig.get_platform(), os.path.isdir(sysconfig.get_path("purelib")))"""

# With wheels alone nothing is compiled: where a library's newest release has none, pip takes an older one.
WHEELS_ONLY = ["--only-binary", ":all:"]


class InstallError(Exception):
    pass


def _fingerprint() -> str:
    """A hash of all that an install depends on: the project's settings and the page's sources."""
    page = [path for path in (ROOT / "static").iterdir() if path.name not in ("dist", "node_modules")]
    files = [ROOT / "pyproject.toml", *page, *(file for path in page for file in path.rglob("*"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files) if file.is_file())).hexdigest()


def _stamp(extra: str) -> Path:
    return ENVIRONMENT / f"installed-{extra or 'app'}"


def _is_up_to_date(extra: str) -> bool:
    stamp = _stamp(extra)
    return stamp.exists() and stamp.read_text() == _fingerprint() and (ROOT / "static" / "dist").exists()


def _output(code: str) -> str:
    """What the environment's Python prints, which is nothing if it does not run."""
    try:
        return subprocess.run([str(PYTHON), "-I", "-c", code], capture_output=True).stdout.decode().strip()
    except OSError:
        return ""


def _can_import(module: str) -> bool:
    return _output(f"import {module}; print('yes')") == "yes"


def _misfit() -> str:
    """Why the environment has to be made again, if it does."""
    if not ENVIRONMENT.exists():
        return ""
    if _output(DESCRIBE) != f"{sys.implementation.cache_tag} {sysconfig.get_platform()} True":
        return ".venv was made by another Python"
    # Its commands, and its way to the checkout, hold the full path that it was made at.
    settings = (ENVIRONMENT / "pyvenv.cfg").read_text(encoding="utf-8").splitlines()
    if any(line.startswith("command") and not line.endswith(f" {ENVIRONMENT}") for line in settings):
        return "This folder has been moved or renamed"
    return ""


def _pip() -> "list[str]":
    """The command of a pip that installs into the environment."""
    if _can_import("pip"):
        return [str(PYTHON), "-m", "pip"]
    # Debian and Ubuntu ship Python without `ensurepip`, so there the system's pip fills the environment.
    outer = [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if subprocess.run([*outer, "--version"], capture_output=True).returncode:
        raise InstallError(
            "This Python has neither `ensurepip` nor pip 22.3 or newer. On Debian or Ubuntu, run\n"
            f"  sudo apt install python3.{sys.version_info[1]}-venv"
        )
    return outer


def _fill(extra: str) -> None:
    import tomllib

    print(f"[1/3] Preparing .venv for Python {sys.version.split()[0]}", flush=True)
    if not _can_import("pip"):
        venv.create(ENVIRONMENT, symlinks=os.name != "nt", with_pip=bool(importlib.util.find_spec("ensurepip")))
    pip = [*_pip(), "install", *WHEELS_ONLY, "--disable-pip-version-check"]

    print("[2/3] Downloading the libraries and building the page", flush=True)
    if subprocess.call([*pip, "--editable", f".[{extra}]" if extra else "."], cwd=ROOT):
        raise InstallError(
            "The install failed, and pip says why above.\n"
            "- If it could not connect: installing needs the internet, for PyPI and npm.\n"
            f"- If it connected but found no version of a library: there is none yet for Python "
            f"3.{sys.version_info[1]} on {sysconfig.get_platform()}, so start with an older Python."
        )

    print("[3/3] Looking for Numba, which makes training fast", flush=True)
    # pyproject.toml asks for it only where it is known to have wheels. It may have gained one for this Python since.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    numba = [*pip, *project["optional-dependencies"]["numba"]]
    if not _can_import("numba") and subprocess.run(numba, capture_output=True).returncode:
        print("None was found for this Python. Everything works without it, but long training is much slower.")
    for done in (extra, ""):
        _stamp(done).write_text(_fingerprint())


def _replace(extra: str) -> None:
    """Makes the environment again. The old one is put back unless the new one is complete."""
    shutil.rmtree(PREVIOUS, ignore_errors=True)
    ENVIRONMENT.rename(PREVIOUS)
    try:
        _fill(extra)
    except BaseException:
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        PREVIOUS.rename(ENVIRONMENT)
        raise


def install(extra: str = "") -> None:
    """Installs the checkout into .venv. Once that is up to date, this needs no network."""
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit(f"Chalknet needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    misfit = _misfit()
    if not misfit and _is_up_to_date(extra):
        return
    if sysconfig.get_platform() in ("win32", "win-arm64"):  # Deno, which builds the page, has no wheel for these
        sys.exit('Chalknet needs the Python that python.org calls "64-bit". It runs on ARM laptops too.')
    try:
        if misfit:
            print(f"{misfit}, so Chalknet is installed again. This needs the internet.", flush=True)
            _replace(extra)
        else:
            print("Installing Chalknet into .venv. This needs the internet, and takes a minute or two.", flush=True)
            _fill(extra)
    except KeyboardInterrupt:
        sys.exit("\nThe install was stopped. Start again to finish it.")
    except (InstallError, OSError, subprocess.CalledProcessError) as error:
        print(f"\n{error}", file=sys.stderr, flush=True)
        # A lecture in a room with no internet must not be lost to a renamed folder.
        if not (_is_up_to_date(extra) and _can_import("numpy")):
            sys.exit(1)
        print("\nThe previous install still runs, so it is used for now.", flush=True)
    else:
        shutil.rmtree(PREVIOUS, ignore_errors=True)
        print("Installed.", flush=True)


if __name__ == "__main__":
    install()
    command = [str(PYTHON), "-m", "chalknet", *sys.argv[1:]]
    os.environ["PYTHONPATH"] = str(ROOT / "app")  # this checkout, even if .venv was made for another place
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
