"""The licences of all that a site carries, as one text."""

import json
import re

from chalknet import folders
from chalknet.publishing.downloads import Runtime

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
# Pyodide's package has no licence files. These are the works compiled into it: (holder and source, licence).
_IN_PYODIDE = {
    "Pyodide {version}, whose source is at https://github.com/pyodide/pyodide": "MPL-2.0",
    "CPython, © Python Software Foundation, with Pyodide's patches for the browser": "Python-2.0.1",
    "Emscripten, © Emscripten authors; musl, © Rich Felker and others; libffi, © Anthony Green, Red Hat and others; "
    "Expat, © Thai Open Source Software Center, Clark Cooper and Expat maintainers; HACL*, © its authors": "MIT",
    "libmpdec, © Stefan Krah": "BSD-2-Clause",
    "Zstandard, © Meta Platforms": "BSD-3-Clause",
    "zlib, © Jean-loup Gailly and Mark Adler": "Zlib",
    "bzip2, © Julian Seward": "bzip2-1.0.6",
    "SQLite": "blessing",
}


def licences(runtime: Runtime) -> str:
    version = json.loads((runtime.npm("pyodide") / "package.json").read_bytes())["version"]
    notices = []
    for works, licence in _IN_PYODIDE.items():
        listed = json.loads((runtime.npm("spdx-license-list") / "licenses" / f"{licence}.json").read_bytes())
        notices.append(f"{works.format(version=version)}: {licence}\n\n{listed['licenseText']}")
    for folder in sorted(runtime.libraries.glob("*.dist-info")):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.is_file() and _LICENCE_FILE.search(name):
                notices.append(f"{folder.stem}: {name}\n\n{path.read_text('utf-8', 'replace')}")
    notices.append((folders.STATIC / "LICENSES.txt").read_text("utf-8"))
    return f"\n{'=' * 80}\n".join(notices)
