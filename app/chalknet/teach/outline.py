"""The order of an update's beats, and where each kind of step lands. It needs no numbers, only the shape."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from chalknet.core.network import Network
from chalknet.core.remembering import while_alive
from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.formulas.notation import Route

Phase = Literal["forward", "error", "backward", "gradient", "total", "update", "check"]
# On the forward route, "carry" finds one ∂s/∂p, and "arrival" the ∂E/∂p that the last tick's give.
# There "own" is an earlier tick's own part of δ. Without backpropagation, a "miss" d − y stands for the error.
Kind = Literal[
    "sample", "neuron", "sum", "softmax", "error", "miss", "delta", "own", "carry", "arrival", "gradient", "total",
    "update", "change",
]  # fmt: skip
ABOUT_A_UNIT = ("neuron", "sum", "softmax", "miss", "delta", "own", "carry")
Stride = Literal["beat", "layer", "phase", "sample"]
STRIDES: tuple[Stride, ...] = ("beat", "layer", "phase", "sample")


class Group(NamedTuple):
    """Beats that one step "by layer" covers: one for each of `subjects`, which are units or parameters."""

    phase: Phase
    kind: Kind
    subjects: Sequence[int] = (0,)
    parameter: int | None = None  # that is being carried through these units


class Spot(NamedTuple):
    """What one beat is about. `done` counts the earlier beats of its phase and kind, for the same sample."""

    phase: Phase
    kind: Kind
    subject: int
    slot: int
    done: int
    parameter: int | None = None


@dataclass(frozen=True)
class Section:
    """Groups that are walked once, or once for each sample of the batch."""

    groups: tuple[Group, ...]
    repeats: int = 1

    @cached_property
    def ends(self) -> list[int]:
        return list(accumulate(len(group.subjects) for group in self.groups))

    @cached_property
    def stops(self) -> dict[Stride, Sequence[int]]:
        """A layer or a phase is shown when it is complete, so a step lands on its last beat."""
        last = {group.phase: end - 1 for group, end in zip(self.groups, self.ends, strict=True)}
        opening = [0] if self.groups[0].kind == "sample" else []
        return {
            "beat": range(self.ends[-1]),
            "layer": [end - 1 for group, end in zip(self.groups, self.ends, strict=True) if group.kind != "carry"],
            "phase": sorted({*opening, *last.values()}),
            "sample": [0] if self.groups[0].kind in ("sample", "total") else [],
        }


def parameter_groups(network: Network) -> list[Sequence[int]]:
    """The trained parameters as the textbook updates them: from the output layer back, each neuron's bias last."""
    if network.learns and not network.held:
        return _in_update_order(network)
    return [moving for group in _in_update_order(network) if (moving := list(filter(network.moves, group)))]


def _in_update_order(network: Network) -> list[Sequence[int]]:
    if network.recurrent:
        firsts = [*(tensor.first for tensor in network.tensors), network.parameters]
        return [range(first, end) for first, end in pairwise(firsts)]
    groups: list[Sequence[int]] = []
    for column in reversed(network.columns):
        (block,) = column.blocks
        order: list[int] = []
        for i in range(column.size):
            order += range(block.weights + i * block.width, block.weights + (i + 1) * block.width)
            order += [column.biases + i] if network.bias == "trained" else []
        groups.append(order)
    return groups


def _forward_groups(network: Network, phase: Phase) -> list[Group]:
    groups = []
    for column in network.columns:
        kinds: tuple[Kind, ...] = ("sum", "softmax") if column.activation == "softmax" else ("neuron",)
        groups += [Group(phase, kind, range(column.first, column.first + column.size)) for kind in kinds]
    return groups


def _backward_route(network: Network, batch: int) -> list[Group]:
    groups = [Group("backward", "delta", range(c.first, c.first + c.size)) for c in reversed(network.columns)]
    if batch > 1 or network.recurrent:
        groups += [Group("gradient", "gradient", group) for group in parameter_groups(network)]
    return groups


def _forward_route(network: Network) -> list[Group]:
    """The outputs' deltas; then, for each parameter, its own neuron on the first tick and all that lead on from it."""
    outputs = range(network.units)[network.output_units]
    later = range(network.columns[0].units.stop, outputs.stop)
    earlier = network.answer_units[: -network.outputs]
    groups = [Group("backward", "own", earlier)] if earlier else []
    groups.append(Group("backward", "delta", outputs))
    for p in (p for group in parameter_groups(network) for p in group):
        first = next(network.copies(p)).target
        groups += [Group("gradient", "carry", [first, *later], p), Group("gradient", "arrival", [p])]
    return groups


def _backpropagation(network: Network, batch: int, is_forward: bool) -> list[Section]:
    parameters = parameter_groups(network)
    each = [Group("forward", "sample"), *_forward_groups(network, "forward"), Group("error", "error")]
    each += _forward_route(network) if is_forward else _backward_route(network, batch)
    once = [Group("total", "total", group) for group in parameters if batch > 1]
    once += [Group("update", "update", group) for group in parameters]
    sections = [Section(tuple(each), batch), Section(tuple(once))]
    if batch == 1:
        return [*sections, Section((*_forward_groups(network, "check"), Group("check", "error")))]
    return [*sections, Section((Group("check", "error"),), batch), Section((Group("check", "change"),))]


def _without_deltas(network: Network, batch: int) -> list[Section]:
    """The perceptron's rule, Hebb's, or a walk forward and no more. Hebb's rule takes no notice of a miss."""
    each = [Group("forward", "sample"), *_forward_groups(network, "forward")]
    if network.has_targets and network.learning != "hebb":
        each.append(Group("error", "miss", network.answer_units))
    once = [Group("update", "update", group) for group in parameter_groups(network)]
    again = _forward_groups(network, "check") if once and batch == 1 else []
    return [Section(tuple(each), batch), Section(tuple(once)), Section(tuple(again))]


class Outline:
    def __init__(self, network: Network, batch: int, route: Route) -> None:
        # The forward route takes a beat for each parameter at each unit: only a small network can be walked so.
        self.is_forward = route == "forward" and network.recurrent and is_drawn(network)
        if network.backpropagates:
            sections = _backpropagation(network, batch, self.is_forward)
        else:
            sections = _without_deltas(network, batch)
        self.sections = [section for section in sections if section.groups]
        self.starts = [0, *accumulate(section.ends[-1] * section.repeats for section in self.sections)]
        self.beats = self.starts[-1]

    def beats_for(self, samples: int) -> list[range]:
        """The beats of the batch's first so many samples, and those of the batch as a whole."""
        return [
            range(start, start + section.ends[-1] * min(samples, section.repeats))
            for start, section in zip(self.starts, self.sections, strict=False)
        ]

    def _find(self, beat: int) -> tuple[int, int, int]:
        """(section, repeat, offset in it)."""
        n = bisect_right(self.starts, beat) - 1
        return n, *divmod(beat - self.starts[n], self.sections[n].ends[-1])

    def spot(self, beat: int) -> Spot:
        n, slot, offset = self._find(beat)
        section = self.sections[n]
        g = bisect_right(section.ends, offset)
        phase, kind, subjects, parameter = section.groups[g]
        within = offset - (section.ends[g] - len(subjects))
        earlier = sum(len(group.subjects) for group in section.groups[:g] if group[:2] == (phase, kind))
        return Spot(phase, kind, subjects[within], slot, earlier + within, parameter)

    def after(self, beat: int, stride: Stride) -> int | None:
        """Where a step forward lands; None when that is the next update's first beat."""
        while beat + 1 < self.beats:
            n, _, offset = self._find(beat + 1)
            stops = self.sections[n].stops[stride]
            if (found := bisect_left(stops, offset)) < len(stops):
                return beat + 1 + stops[found] - offset
            beat = beat + self.sections[n].ends[-1] - offset if stops else self.starts[n + 1] - 1
        return None

    def before(self, beat: int, stride: Stride) -> int | None:
        """Where a step back lands; None when that is in the previous update."""
        while beat > 0:
            n, _, offset = self._find(beat - 1)
            stops = self.sections[n].stops[stride]
            if found := bisect_right(stops, offset):
                return beat - 1 + stops[found - 1] - offset
            beat = beat - 1 - offset if stops else self.starts[n]
        return None

    def phases(self) -> list[tuple[Phase, int, int]]:
        """(phase, its first beat, the beats to add for each sample before the current one)."""
        found: dict[Phase, tuple[Phase, int, int]] = {}
        for start, section in zip(self.starts, self.sections, strict=False):
            for group, end in zip(section.groups, section.ends, strict=True):
                each = section.ends[-1] if start == 0 else 0
                found.setdefault(group.phase, (group.phase, start + end - len(group.subjects), each))
        return list(found.values())

    def _groups_of(self, phase: Phase, slot: int) -> Iterator[tuple[int, Group]]:
        """A phase's groups for one sample, each with its first beat."""
        for start, section in zip(self.starts, self.sections, strict=False):
            repeat = min(slot, section.repeats - 1) * section.ends[-1]
            for group, end in zip(section.groups, section.ends, strict=True):
                if group.phase == phase:
                    yield start + repeat + end - len(group.subjects), group

    def beat_of(self, phase: Phase, subject: int, slot: int) -> int | None:
        """The first beat of `phase` that is about this unit or parameter."""
        for first, group in self._groups_of(phase, slot):
            if group.parameter == subject:
                return first
            if group.kind not in ("sample", "error", "carry", "change") and subject in group.subjects:
                return first + group.subjects.index(subject)
        return None

    def beat_like(self, spot: Spot) -> int:
        """Where a beat of the other route lies on this one: at the same value, or else where its phase begins."""
        groups = list(self._groups_of(spot.phase, spot.slot))
        for first, group in groups:
            if group.kind == spot.kind and spot.subject in group.subjects:
                return first + group.subjects.index(spot.subject)
        subject = spot.subject if spot.parameter is None else spot.parameter
        return self.beat_of(spot.phase, subject, spot.slot) or groups[0][0]


@while_alive
def outline(network: Network, batch: int, route: Route = "backward") -> Outline:
    return Outline(network, batch, route)
