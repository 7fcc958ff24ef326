"""How Numba is called: its options, and the cache of machine code on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

if numba.config.DISABLE_JIT:
    raise ImportError("NUMBA_DISABLE_JIT is set")

OPTIONS = {
    "error_model": "numpy",
    "_nrt": False,  # the kernel allocates nothing, and counting references would cost more than a small update
    "no_cfunc_wrapper": True,
}
_SOURCES = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.parent.rglob("*.py"))))


def entry(function: Callable[..., Any]) -> Any:
    """A function that Python calls: compiled on first use, cached on disk, run without the GIL."""
    # Numba's cache misses a change to a callee in another file. It files code under this name, so the name tracks them.
    function.__qualname__ += "_" + _SOURCES.hexdigest()[:16]
    try:
        return numba.njit(cache=True, nogil=True, **OPTIONS)(function)
    except RuntimeError:  # Numba found no folder that it may write to
        return numba.njit(nogil=True, **OPTIONS)(function)
