"""Long work in threads, while the caller's own thread shows progress and listens for Ctrl+C."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from chalknet.runs.work import Work, finish

T = TypeVar("T")
# True is a bar on a terminal; a function gets (done, total) ten times a second, and stops the work by returning True.
Progress = bool | Callable[[int, int | None], object]
_TICK_SECONDS = 0.1
_BAR_AFTER_SECONDS = 0.5


class Interrupted(KeyboardInterrupt):
    """Ctrl+C, or a notebook's stop button. `reached` is what the call would have returned had it ended there."""

    def __init__(self, reached: Any) -> None:
        super().__init__()
        self.reached = reached


@contextmanager
def _reporter(progress: Progress, unit: str) -> Iterator[Callable[[int, int | None], object]]:
    if callable(progress):
        yield progress
        return
    from tqdm import tqdm

    # `disable=None` draws only on a terminal.
    with tqdm(
        unit=unit, unit_scale=True, leave=False, delay=_BAR_AFTER_SECONDS, disable=None if progress else True
    ) as bar:

        def report(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report


def _busy_after_a_tick(futures: Sequence[Future[T]]) -> bool:
    ended, going = wait(futures, _TICK_SECONDS, FIRST_EXCEPTION)
    return bool(going) and not any(future.exception() for future in ended)


class Waiter:
    """Work that is given `halted` as its Halt ends early, and in good order, on Ctrl+C or when `progress` says so."""

    def __init__(self, progress: Progress, unit: str) -> None:
        self._progress, self._unit = progress, unit
        self._halted = self.interrupted = False

    def halted(self) -> bool:
        return self._halted

    def wait_for(self, works: Sequence[Work[T]], done: Callable[[], int], total: int | None) -> list[T]:
        with ThreadPoolExecutor(min(len(works), os.cpu_count() or 1) or 1, "chalknet-training") as threads:
            futures = []
            try:
                futures += [threads.submit(finish, work) for work in works]
                if _busy_after_a_tick(futures):
                    with _reporter(self._progress, self._unit) as report:
                        while report(done(), total) is not True and _busy_after_a_tick(futures):
                            pass
            except KeyboardInterrupt:
                if not futures:
                    raise
                self.interrupted = True
            finally:
                self._halted = self.interrupted or not futures or not all(future.done() for future in futures)
        return [future.result() for future in futures]

    def hand_back(self, reached: T) -> T:
        """Ctrl+C must still end the caller's script, or a loop of calls would go on with half-trained networks."""
        if self.interrupted:
            raise Interrupted(reached)
        return reached
