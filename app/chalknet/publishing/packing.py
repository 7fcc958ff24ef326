"""The Python side of a site: which files go into it, their bytecode, and the frames of the first lesson."""

import hashlib
import io
import re
import tempfile
import zipfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from chalknet import folders
from chalknet.messages import LANGUAGES
from chalknet.publishing.downloads import PINS, Runtime

Files = dict[str, bytes]  # by path

_PACKAGE = Path(__file__).parent.parent
_OURS_LEFT_OUT = re.compile(r"(scripting|static|templates|core/compiled|publishing/runtime)/|.*__pycache__")
_THEIRS_LEFT_OUT = re.compile(
    r"(bin|share|numpy/(f2py|testing|fft|polynomial|_core/include|_core/lib|random/(lib|_examples))|babel/messages)/"
    r"|pydantic/v1/|numpy/linalg/lapack_lite"
    r"|.*/tests/|.*\.(pyi|pxd|pyx|c|h|a|md)$|.*(_tests\..*|linux-gnu)\.so$"
    r"|.*\.dist-info/(?!METADATA|entry_points\.txt)"
)
_STANDARD_LEFT_OUT = re.compile(
    r"(_pyrepl|unittest|multiprocessing|xmlrpc|wsgiref|pydoc_data|curses|dbm|venv|ensurepip)/"
    r"|(pdb|bdb|doctest|pydoc|pickletools|mailbox|imaplib|smtplib|ftplib|poplib|optparse|_pydecimal|_pydatetime|_pyio)\.py"
)


class Packed(NamedTuple):
    packages: Files
    standard_library: Files
    recorded: Files  # the app's answers and frames, from inside/rehearsal.py


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], method)
    return content.getvalue()


def _unzipped(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _paths(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def _is_other_locale(name: str) -> bool:
    """Babel has a thousand of them, which would be most of the site."""
    # One with a region may inherit from any other of its language.
    kept = "|".join(re.sub("-.*", "(_.*)?", language) for language in ("root", *LANGUAGES))
    return name.startswith("babel/locale-data/") and not re.fullmatch(rf"babel/locale-data/({kept})\.dat", name)


def _sources(runtime: Runtime) -> Files:
    paths = {
        name: path
        for name, path in _paths(runtime.libraries).items()
        if not (_THEIRS_LEFT_OUT.match(name) or _is_other_locale(name))
    }
    paths |= {f"chalknet/{name}": path for name, path in _paths(_PACKAGE).items() if not _OURS_LEFT_OUT.match(name)}
    paths |= {f"chalknet/templates/{name}": path for name, path in _paths(folders.TEMPLATES).items()}
    fonts = ["fonts.css", *re.findall(r"[\w-]+\.woff2", (folders.STATIC / "fonts.css").read_text("utf-8"))]
    paths |= {f"chalknet/static/dist/{name}": folders.STATIC / name for name in fonts}  # handouts carry them
    metadata = f"Name: chalknet\nVersion: {version('chalknet')}\n".encode()
    return {name: path.read_bytes() for name, path in paths.items()} | {"chalknet-0.dist-info/METADATA": metadata}


def _rehearsed(runtime: Runtime, sources: Files) -> Files:
    """It takes some seconds, so the last result is kept for as long as its sources stay the same."""
    content = zipped(sources, zipfile.ZIP_STORED)
    script = (PINS / "rehearse.js").read_bytes()
    kept = runtime.folder / f"rehearsed-{hashlib.sha256(script + content).hexdigest()[:16]}.zip"
    if not kept.exists():
        with tempfile.TemporaryDirectory(dir=runtime.folder) as temporary:
            given, made = Path(temporary, "given.zip"), Path(temporary, "made.zip")
            given.write_bytes(content)
            Path(temporary, "rehearse.js").write_bytes(script)  # from where it finds Pyodide
            rights = ["--allow-read=.", "--allow-write=.", "--allow-env", "--cached-only"]
            runtime.deno("run", *rights, Path(temporary, "rehearse.js"), given, made, failure="site_does_not_start")
            made.replace(kept)
        for older in sorted(runtime.folder.glob("rehearsed-*.zip"), key=lambda path: path.stat().st_mtime)[:-3]:
            older.unlink(missing_ok=True)
    return _unzipped(kept)


def _under(files: Files, folder: str) -> Files:
    return {name.removeprefix(folder): content for name, content in files.items() if name.startswith(folder)}


def _with_bytecode(sources: Files, compiled: Files) -> Files:
    """Bytecode takes the place of its source, so that a visitor's browser compiles nothing to start."""
    return {name: content for name, content in sources.items() if f"{name}c" not in compiled} | compiled


def pack(runtime: Runtime, lessons: Files) -> Packed:
    """`lessons` join the built-in ones, by file name."""
    sources = _sources(runtime) | {f"chalknet/teach/lessons/gallery/{name}": each for name, each in lessons.items()}
    made = _rehearsed(runtime, sources)
    whole = _unzipped(runtime.npm("pyodide") / "python_stdlib.zip")
    standard = {name: content for name, content in whole.items() if not _STANDARD_LEFT_OUT.match(name)}
    return Packed(
        _with_bytecode(sources, _under(made, "packages/")),
        _with_bytecode(standard, _under(made, "standard/")),
        _under(made, "recorded/"),
    )
