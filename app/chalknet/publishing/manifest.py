"""What each page of a site is told of it. Files are named from the site's root."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Download:
    file: str  # compressed with gzip
    size: int


@dataclass(frozen=True)
class BrowserPython:
    loader: str
    module: str
    info: dict[str, Any]  # of Pyodide's lock file
    wasm: Download
    standard: Download
    packages: list[Download]


@dataclass(frozen=True)
class FirstFrame:
    lesson: str
    ids: list[str]  # the desk's and the run's, in whose place each visit puts its own
    desk: str
    state: dict[str, Any]
    parts: str
    figures: dict[str, str]  # by their room, as "WIDTH HEIGHT"


@dataclass(frozen=True)
class Manifest:
    python: BrowserPython
    fixed_answers: dict[str, str]  # the app's, by path
    early_answers: dict[str, str]  # the same, for those that may change once Python has started
    first: FirstFrame
    words: dict[str, dict[str, str]]  # by language
