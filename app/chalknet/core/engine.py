"""Runs the kernel: as machine code where Numba is installed, and otherwise as it stands, on NumPy alone."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from types import ModuleType
from typing import ParamSpec, TypeVar

import numpy as np

from chalknet.core import kernel
from chalknet.core.network import Floats

P = ParamSpec("P")
T = TypeVar("T")
_is_brief = ContextVar("is_brief", default=False)


@cache
def compiled() -> ModuleType | None:
    """Numba takes a third of a second to load, so it is left until a kernel is called."""
    try:
        from chalknet.core import compiled
    except ImportError:
        return None
    return compiled


@contextmanager
def briefly() -> Iterator[None]:
    """For work that NumPy ends sooner than Numba loads. The kernel then uses Numba only if it is loaded already."""
    token = _is_brief.set(True)
    try:
        yield
    finally:
        _is_brief.reset(token)


def _fastest(function: Callable[P, T]) -> Callable[P, T]:
    # Machine code overflows in silence, and divergence is found afterwards. NumPy has to be told to do so.
    plain = np.errstate(all="ignore")(function)

    def call(*arguments: P.args, **options: P.kwargs) -> T:
        if _is_brief.get() and "numba" not in sys.modules:
            return plain(*arguments, **options)
        return getattr(compiled(), function.__name__, plain)(*arguments, **options)

    return call


evaluate, train = _fastest(kernel.evaluate), _fastest(kernel.train)


def read_only(array: Floats) -> Floats:
    """Data as the kernel takes it. Each other kind of array would have it compiled again."""
    view = np.ascontiguousarray(array, np.float64).view()
    view.flags.writeable = False
    return view
