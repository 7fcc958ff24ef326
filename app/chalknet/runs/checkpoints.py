"""What a timeline keeps of its past: values at even spaces, and the states at its bookmarks and edits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from chalknet.core.problem import State
from chalknet.runs.edits import Edit

T = TypeVar("T")


@dataclass
class Spaced(Generic[T]):
    """Values kept at every `stride` updates. Past `most` of them the stride grows, so memory stays flat."""

    stride: int
    most: int
    by_update: dict[int, T] = field(default_factory=dict)

    def next_after(self, updates: int) -> int:
        return (updates // self.stride + 1) * self.stride

    def widen(self, stride: int) -> None:
        if stride > self.stride:
            self.stride = stride
            self.by_update = {n: kept for n, kept in self.by_update.items() if n % stride == 0}

    def put(self, updates: int, value: T, least_stride: int = 1) -> None:
        self.by_update[updates] = value
        while len(self.by_update) > self.most:
            self.widen(least_stride if self.stride < least_stride else 2 * self.stride)

    def copy(self) -> "Spaced[T]":
        return Spaced(self.stride, self.most, dict(self.by_update))

    def up_to(self, updates: int) -> "Spaced[T]":
        return Spaced(self.stride, self.most, {n: kept for n, kept in self.by_update.items() if n <= updates})


@dataclass(frozen=True)
class Pins:
    """States that thinning spares. Each is kept once the cursor has been there."""

    room: int  # for so many states
    bookmarks: Collection[int] = ()
    wanted: frozenset[int] = frozenset()
    states: dict[int, State] = field(default_factory=dict)

    def chosen(self, bookmarks: Collection[int], edits: Sequence[Edit], known: Mapping[int, State]) -> "Pins":
        """Bookmarks come first, and then the latest edits, for as long as there is room."""
        in_order = dict.fromkeys([*bookmarks, *(edit.updates for edit in reversed(edits))])
        wanted = frozenset(list(in_order)[: self.room])
        return Pins(self.room, bookmarks, wanted, {n: known[n] for n in wanted if n in known})

    def with_state(self, state: State) -> "Pins":
        if state.updates in self.wanted and state.updates not in self.states:
            return replace(self, states=self.states | {state.updates: state})
        return self
