"""Chalknet: watch a neural network learn, one line of arithmetic at a time.

`train`, `trace`, `sweep`, `show` and `check_gradient` take a spec as a dict, a file's path or a lesson's name.
They load on first use, so that importing the package, and `chalknet --help`, cost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chalknet.refusals import Refusal
    from chalknet.scripting.api import check_gradient, lesson, read_table, sweep, trace, train
    from chalknet.scripting.showing import show
    from chalknet.scripting.waiting import Interrupted

__all__ = ["Interrupted", "Refusal", "check_gradient", "lesson", "read_table", "show", "sweep", "trace", "train"]
_OUTSIDE_API = {"Refusal": "refusals", "Interrupted": "scripting.waiting", "show": "scripting.showing"}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or every misspelt name would pass the type checker

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'chalknet' has no attribute {name!r}")
        return getattr(import_module(f"chalknet.{_OUTSIDE_API.get(name, 'scripting.api')}"), name)
