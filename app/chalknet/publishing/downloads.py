"""Python for the browser and its libraries, at pinned versions. pip and Deno fetch them from the user's registries."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chalknet import folders
from chalknet.refusals import Unavailable

PINS = Path(__file__).parent / "runtime"
_PINNED = ("requirements.txt", "package.json", "deno.json", "deno.lock")
_DENO = "deno==2.9.10"
# It has no wheel for the browser. Any other holds its plain Python, which is all that is packed.
_MARKUPSAFE = ("markupsafe==3.0.4", "--platform", "manylinux2014_x86_64")
_BROWSER = ("--platform", "pyemscripten_2026_0_wasm32")
_BROWSERS_PYTHON = ("--python-version", "3.14", "--ignore-requires-python")


@dataclass(frozen=True)
class Runtime:
    folder: Path

    @property
    def libraries(self) -> Path:
        return self.folder / "libraries"

    def npm(self, package: str) -> Path:
        return self.folder / "node_modules" / package

    def deno(self, *arguments: str | Path, failure: str) -> None:
        program = next(
            path for path in (self.folder / "deno").glob("*/deno*") if path.stem == "deno" and path.is_file()
        )
        settings = {"DENO_DIR": str(self.folder / "deno-cache"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        _run([program, *arguments], failure, self.folder, settings)


def _run(command: list[str | Path], failure: str, folder: Path, settings: dict[str, str]) -> None:
    done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True)
    if done.returncode:
        said = [line.strip() for line in done.stderr.decode(errors="replace").splitlines()]
        last = [line for line in said if line and not line.startswith("at ")][-4:]  # without JavaScript's stack
        raise Unavailable("", failure, problem=" ".join(last)[-800:])


def _pip() -> list[str]:
    """An environment may have been made without pip, and then the Python that made it has one."""
    for python in (sys.executable, getattr(sys, "_base_executable", sys.executable)):
        if not subprocess.run([python, "-c", "import pip"], capture_output=True).returncode:
            return [python, "-m", "pip"]
    raise Unavailable("", "publish_needs_pip", python=sys.executable)


def _download(into: Runtime) -> None:
    pip = [*_pip(), "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:", "--no-deps"]

    def install(target: Path, *what: str | Path) -> None:
        _run([*pip, "--no-compile", "--target", target, *what], "cannot_download", into.folder, {"PIP_USER": "0"})

    install(into.libraries, "--requirement", PINS / "requirements.txt", *_BROWSER, *_BROWSERS_PYTHON)
    install(into.libraries, *_MARKUPSAFE, *_BROWSERS_PYTHON)
    install(into.folder / "deno", _DENO)
    for name in _PINNED:
        shutil.copyfile(PINS / name, into.folder / name)
    into.deno("install", "--frozen", "--quiet", failure="cannot_download")


def runtime(on_download: Callable[[], None]) -> Runtime:
    """From the cache, where it is put whole or not at all."""
    pins = [*((PINS / name).read_bytes() for name in _PINNED), repr((_DENO, _MARKUPSAFE, _BROWSER)).encode()]
    folder = folders.cache() / f"runtime-{hashlib.sha256(b''.join(pins)).hexdigest()[:16]}"
    if not (folder / "complete").exists():
        on_download()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            draft = Path(temporary, "runtime")
            draft.mkdir()
            _download(Runtime(draft))
            (draft / "complete").touch()
            if not (folder / "complete").exists():  # or another publishing has been quicker
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
    return Runtime(folder)
