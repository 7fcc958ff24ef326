"""Puts a site together, and writes it to its folder."""

import gzip
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_STORED

from pydantic import TypeAdapter

from chalknet import folders
from chalknet.messages import LANGUAGES, Language, catalogue, in_language
from chalknet.publishing.downloads import Runtime
from chalknet.publishing.inside.homework import Homework
from chalknet.publishing.licences import licences
from chalknet.publishing.manifest import BrowserPython, Download, FirstFrame, Manifest
from chalknet.publishing.packing import Files, pack, zipped
from chalknet.publishing.thumbnails import thumbnails
from chalknet.refusals import Refusal
from chalknet.spec.faults import parse
from chalknet.teach.exercises.sheets import sheets
from chalknet.teach.handouts.environment import render
from chalknet.teach.lessons.lessons import Lesson
from chalknet.web.pages import shell_values

# It marks the folder as a site, and lists the files that the next publishing may replace or remove.
_LIST = "chalknet-files.json"
_SERVERS_ONLY = ("swagger-ui", "docs.", "LICENSES")
_HOMEWORK, _NAMES = TypeAdapter(Homework), TypeAdapter(list[str])


class _Parts:
    """Files named by their content, so that no browser's cache can mix two publishings."""

    def __init__(self) -> None:
        self.files: Files = {}

    def add(self, content: bytes, ending: str = "bin") -> str:
        name = f"parts/{hashlib.sha256(content).hexdigest()[:16]}.{ending}"
        self.files[name] = content
        return name

    def add_large(self, content: bytes) -> Download:
        """Compressed here, since a plain host may not do it."""
        packed = gzip.compress(content, 6, mtime=0)
        return Download(self.add(packed), len(packed))


def check_folder(folder: Path) -> None:
    """A new clone of a repository, with its README, is no obstacle."""
    in_the_way = ("index.html", "practice.html", "LICENSES.txt", "static", "parts", "practice")
    if not (folder / _LIST).exists() and (taken := [name for name in in_the_way if (folder / name).exists()]):
        raise Refusal("", "site_in_the_way", folder=str(folder), name=taken[0])


def earlier_homework(folder: Path) -> list[Homework]:
    """Sheets that have been handed out must keep working, so a set stays until its folder is deleted."""
    return [parse(_HOMEWORK, path.read_bytes()) for path in sorted(folder.glob("practice/*/set.json"))]


def homework_files(homework: Homework, url: str, language: Language) -> Files:
    links = {n: (each, f"{url}/practice.html?v={homework.id}-{n}") for n, each in enumerate(homework.variants, 1)}
    printed = sheets(homework.content.exercise, links, in_language(homework.content.title, language), language)
    return {
        f"practice/{homework.id}/set.json": homework.model_dump_json().encode(),
        f"practice/{homework.id}/sheets.html": printed.encode(),
    }


def _manifest(runtime: Runtime, lessons: Mapping[str, Lesson], sets: Sequence[Homework], parts: _Parts) -> Manifest:
    written = {f"{name}.json": each.model_dump_json(exclude_none=True).encode() for name, each in lessons.items()}
    packages, standard_library, recorded = pack(runtime, written)
    own = {name: content for name, content in packages.items() if name.startswith("chalknet")}
    own |= {f"chalknet/publishing/inside/sets/{each.id}.json": each.model_dump_json().encode() for each in sets}
    libraries = {name: content for name, content in packages.items() if name not in own}

    def pyodide(name: str) -> bytes:
        return (runtime.npm("pyodide") / name).read_bytes()

    def named(folder: str) -> dict[str, str]:
        return {
            name.removeprefix(folder): parts.add(each) for name, each in recorded.items() if name.startswith(folder)
        }

    python = BrowserPython(
        loader=parts.add(pyodide("pyodide.mjs"), "js"),
        module=parts.add(pyodide("pyodide.asm.mjs"), "js"),
        info=json.loads(pyodide("pyodide-lock.json"))["info"],
        wasm=parts.add_large(pyodide("pyodide.asm.wasm")),
        standard=parts.add_large(zipped(standard_library, ZIP_STORED)),
        packages=[parts.add_large(zipped(files, ZIP_STORED)) for files in (libraries, own)],
    )
    first = FirstFrame(
        **json.loads(recorded["first.json"]), parts=parts.add(recorded["parts"]), figures=named("figures/")
    )
    words = {
        language: {key: text for key, text in catalogue(language).items() if key.startswith("site.")}
        for language in LANGUAGES
    }
    fixed = named("fixed") | {path: parts.add(each) for path, each in thumbnails(lessons).items()}
    return Manifest(python, fixed, named("early"), first, words)


def site_files(runtime: Runtime, lessons: Mapping[str, Lesson], sets: Sequence[Homework]) -> Files:
    parts = _Parts()
    manifest = asdict(_manifest(runtime, lessons, sets, parts))
    page = [path for path in sorted(folders.STATIC.iterdir()) if not path.name.startswith(_SERVERS_ONLY)]
    static = {f"static/{path.name}": path.read_bytes() for path in page}
    stamp = hashlib.sha256(b"".join([*static.values(), json.dumps(manifest).encode()])).hexdigest()[:12]

    def shell(entry: str) -> bytes:
        return render("published.html", root=".", manifest=manifest, stamp=f"?{stamp}", **shell_values(entry)).encode()

    return {
        **parts.files,
        **static,
        "LICENSES.txt": licences(runtime).encode(),
        ".nojekyll": b"",  # GitHub Pages then serves the files as they are
        "practice.html": shell("practice"),
        "index.html": shell("app"),
    }


def write(folder: Path, files: Files, lasting: Files) -> None:
    """Files of the last publishing that this one lacks are removed. `lasting` ones, and the user's own, never are."""
    listed = folder / _LIST
    earlier = parse(_NAMES, listed.read_bytes()) if listed.exists() else []
    folder.mkdir(parents=True, exist_ok=True)
    listed.write_text(json.dumps(sorted({*earlier, *files}), indent=0))
    for name, content in (lasting | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for path in (*folder.glob("parts/*"), *folder.glob("static/*")):
        if (name := path.relative_to(folder).as_posix()) in earlier and name not in files:
            path.unlink()
    listed.write_text(json.dumps(sorted(files), indent=0))
