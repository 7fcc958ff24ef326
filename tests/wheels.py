"""Checks that Chalknet installs with no compiler on lecturers' laptops: `python3 tests/wheels.py`.

It needs uv (`pip install uv`) and the internet. Run it after changing a dependency, and when a Python is released.

For each platform and Python, uv resolves pyproject.toml twice: as a plain `pip install` does, taking the newest release
whether or not it has a wheel, and from wheels alone. The two must agree, and hold Numba if it has a wheel there. With
`--download`, pip then fetches those very wheels, about 3 GB in all. pip cannot do the resolving, because it reads
markers for the Python that runs it.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "app"))

from start import ROOT, WHEELS_ONLY

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
MACOS = "12.0"
GLIBC = [f"manylinux_2_{minor}" for minor in range(17, 29)] + ["manylinux2014"]
# The platform as uv names it, and as pip does.
PLATFORMS = {
    "Windows": ("x86_64-pc-windows-msvc", ["win_amd64"]),
    "Intel Mac": ("x86_64-apple-darwin", ["macosx_12_0_x86_64"]),
    "Apple silicon": ("aarch64-apple-darwin", ["macosx_12_0_arm64"]),
    "Linux": ("x86_64-manylinux_2_28", [f"{glibc}_x86_64" for glibc in GLIBC]),
    "Linux on ARM": ("aarch64-manylinux_2_28", [f"{glibc}_aarch64" for glibc in GLIBC]),
}


class NoWheelError(Exception):
    pass


def run(*command, **options):
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True, **options)
    if done.returncode:
        raise NoWheelError(done.stderr.strip())
    return done.stdout


def resolve(requirements, platform, python, *options):
    target = ["--python-platform", PLATFORMS[platform][0], "--python-version", python]
    command = ["uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate", *target, *options]
    return set(
        run(*command, input="\n".join(requirements), env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS}).split()
    )


def wheels(requirements, platform, python):
    """The releases that a plain install takes, once they are known to be wheels."""
    plain = resolve(requirements, platform, python)
    if sources := plain - resolve(requirements, platform, python, *WHEELS_ONLY):
        raise NoWheelError(f"a plain install would build {', '.join(sorted(sources))}")
    return plain


def numba_has_wheel(platform, python):
    try:
        resolve(PYPROJECT["project"]["optional-dependencies"]["numba"], platform, python, *WHEELS_ONLY)
    except NoWheelError:
        return False
    return True


def download(releases, platform, python, folder):
    target = [f"--platform={tag}" for tag in PLATFORMS[platform][1]] + [f"--python-version={python}"]
    run("pip", "download", *WHEELS_ONLY, "--no-deps", "--dest", folder, *target, *releases)


def check(platform, python, folder):
    building = wheels(PYPROJECT["build-system"]["requires"], platform, python)
    running = wheels(PYPROJECT["project"]["dependencies"], platform, python)
    numba = next((release for release in running if release.startswith("numba==")), None)
    if not numba and numba_has_wheel(platform, python):
        raise NoWheelError("Numba has a wheel, and pyproject.toml leaves it out")
    if "--download" in sys.argv:
        for releases in (building, running):
            download(releases, platform, python, folder)
    return numba or "without Numba"


if __name__ == "__main__":
    failed = False
    for platform in PLATFORMS:
        with tempfile.TemporaryDirectory() as folder:
            for python in PYTHONS:
                try:
                    outcome = check(platform, python, folder)
                except NoWheelError as error:
                    outcome, failed = f"FAILED: {error}", True
                print(f"{platform:14}{python:6}{outcome}", flush=True)
    sys.exit(failed)
