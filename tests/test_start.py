"""What app/start.py does about an environment that is already there. pip is left out, as it takes a minute."""

import importlib.util
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest

START = Path(__file__).parent.parent / "app" / "start.py"


def start_in(folder, online=True):
    """Starts the checkout in `folder`, and tells whether that tried to install."""
    spec = importlib.util.spec_from_file_location("start", folder / "app" / "start.py")
    start, tries = importlib.util.module_from_spec(spec), []
    spec.loader.exec_module(start)

    def fill(extra):
        tries.append(extra)
        venv.create(start.ENVIRONMENT, symlinks=True)
        if not online:
            raise start.InstallError("no connection")
        libraries = Path(sysconfig.get_path("purelib", "venv", {"base": start.ENVIRONMENT}))
        (libraries / "numpy.pth").write_text(str(Path(np.__file__).parent.parent))
        start._stamp(extra).write_text(start._fingerprint())

    start._fill = fill
    start.install()
    return bool(tries)


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "Мой курс"
    (folder / "static" / "dist").mkdir(parents=True)
    (folder / "app").mkdir()
    (folder / "pyproject.toml").touch()
    shutil.copy(START, folder / "app")
    assert start_in(folder)
    (folder / ".venv" / "old").touch()
    return folder


def test_it_installs_again_only_when_the_dependencies_change(checkout):
    assert not start_in(checkout)
    (checkout / "pyproject.toml").write_text("changed")
    assert start_in(checkout)
    assert (checkout / ".venv" / "old").exists()


def test_a_moved_folder_gets_a_new_environment_and_keeps_the_old_one_while_offline(checkout, capsys):
    moved = checkout.rename(checkout.with_name("moved"))
    assert start_in(moved, online=False)
    assert "The previous install still runs" in capsys.readouterr().out
    assert (moved / ".venv" / "old").exists()
    assert start_in(moved)
    assert [path.name for path in moved.glob(".venv*")] == [".venv"] and not (moved / ".venv" / "old").exists()
    assert not start_in(moved)


def test_an_environment_whose_python_is_gone_is_made_again_or_the_start_fails_with_the_cause(checkout, capsys):
    (checkout / ".venv" / "bin" / "python").unlink()
    with pytest.raises(SystemExit):
        start_in(checkout, online=False)
    assert "no connection" in capsys.readouterr().err
    assert start_in(checkout)
    assert not start_in(checkout)


def test_another_version_of_python_does_not_reuse_the_environment(checkout, monkeypatch, capsys):
    monkeypatch.setattr(sys.implementation, "cache_tag", "cpython-399")
    assert start_in(checkout)
    assert "made by another Python" in capsys.readouterr().out
    assert not (checkout / ".venv" / "old").exists()
