"""Settings of the server's process as a whole: its threads, its open files, and when memory is given back."""

import ctypes
import gc
import sys

from threadpoolctl import threadpool_limits

from chalknet import limits
from chalknet.runs.work import QUICK

# In ticks of a tenth of a second.
_BETWEEN_YOUNG_COLLECTIONS = 5
_BETWEEN_TRIMS = 20
_BETWEEN_FULL_COLLECTIONS = 300
_MANY_NEW_OBJECTS = 3_000
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
# glibc keeps what each thread has freed for that thread, so a burst in every lane would add up and stay.
_trim = getattr(_LIBC, "malloc_trim", None)
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def _allow_many_sockets() -> None:
    """macOS allows a process 256 open files by default, and Linux 1,024: fewer than a large class needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * limits.SOCKETS + 256
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


def tune() -> None:
    """From now on, `tick` must be called ten times a second."""
    _allow_many_sockets()
    # A step wins the GIL back several times, and each time waits this long for every thread that is busy.
    sys.setswitchinterval(0.0003)
    threadpool_limits(1)  # matrix products here are small and many: spread over busy cores, they take 50× longer
    if _LIBC and _trim:
        # Trimming spares the top of a thread's heap, and left to itself glibc lets each of those grow to 64 MB.
        _LIBC.mallopt(_M_TRIM_THRESHOLD, 4_000_000)
        _LIBC.mallopt(_M_MMAP_THRESHOLD, 2_000_000)
    gc.freeze()  # what has been imported stays, and need not be walked by every collection
    gc.disable()


async def tick(count: int) -> None:
    """Collects by the clock. A collection stops every thread, and is short only if few objects are new.

    Python's own trigger is objects made less objects freed, which on a busy server lets any number gather.
    """
    if count % _BETWEEN_FULL_COLLECTIONS == 0:
        gc.collect()
    elif count % _BETWEEN_YOUNG_COLLECTIONS == 0 or gc.get_count()[0] > _MANY_NEW_OBJECTS:
        gc.collect(1)
    if _trim and count % _BETWEEN_TRIMS == 0:
        await QUICK.run(_trim, 0)
