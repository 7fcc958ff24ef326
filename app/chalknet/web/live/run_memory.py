"""The account of the runs in memory. Data and states that several runs share are counted once."""

from dataclasses import dataclass

from chalknet import limits
from chalknet.budgets import Budget, Caller
from chalknet.refusals import Refusal
from chalknet.runs.snapshot import Snapshot
from chalknet.web.live.live_run import LiveRun

_RUN_BYTES = 150_000  # its history, its frames, and a desk
_BYTES_A_PARAMETER = 80  # in a trace and in frames
_BYTES_A_BATCH_VALUE = 48  # in a trace
_Parts = dict[int, tuple[object, int]]  # each with its bytes, by id


def _parts(run: Snapshot) -> _Parts:
    parts: _Parts = {}
    for each in (run, *run.before_changes):
        setup = each.setup
        parts[id(setup.data)] = setup.data, setup.data_bytes
        parts[id(setup.spec)] = setup.spec, setup.spec_bytes
        parts |= {id(state): (state, state.numbers.nbytes) for state in each.timeline.states.values()}
    return parts


def _own_bytes(run: Snapshot) -> int:
    problem = run.setup.problem
    traced = problem.rule.batch * problem.network.units * _BYTES_A_BATCH_VALUE
    return _RUN_BYTES + problem.network.parameters * _BYTES_A_PARAMETER + traced


@dataclass
class _Shared:
    part: object  # held, so that its id is not used again
    size: int
    payer: Caller
    runs: int = 0


@dataclass
class _Entry:
    counted: Snapshot
    own_bytes: int
    part_ids: list[int]


class RunMemory:
    def __init__(self) -> None:
        self._runs = Budget("runs", limits.LIVE_RUNS, limits.GUEST_RUNS)
        self._bytes = Budget("memory", limits.RUN_BYTES, limits.GUEST_RUN_BYTES)
        self._entries: dict[LiveRun, _Entry] = {}
        self._shared: dict[int, _Shared] = {}

    def refusal(self, live: LiveRun, run: Snapshot) -> Refusal | None:
        """Why `live` cannot come into memory as `run`, or grow into that, if so. What could never fit is raised."""
        entry, parts = self._entries.get(live), _parts(run)
        growth = _own_bytes(run) + sum(size for part_id, (_, size) in parts.items() if part_id not in self._shared)
        if entry is None:
            self._bytes.check_size(live.payer, growth)
            return self._runs.refusal(live.payer, 1) or self._bytes.refusal(live.payer, growth)
        left = (self._shared[part_id] for part_id in entry.part_ids if part_id not in parts)
        growth -= entry.own_bytes + sum(shared.size for shared in left if shared.runs == 1)
        return self._bytes.refusal(live.payer, growth) if growth > 0 else None

    def is_up_to_date(self, live: LiveRun) -> bool:
        return live in self._entries and self._entries[live].counted is live.shown

    def count(self, live: LiveRun, run: Snapshot) -> None:
        parts = _parts(run)
        for part_id, (part, size) in parts.items():
            if part_id not in self._shared:
                self._shared[part_id] = _Shared(part, size, live.payer)
                self._bytes.add(live.payer, size)
            self._shared[part_id].runs += 1
        self.drop(live)
        self._entries[live] = _Entry(run, _own_bytes(run), list(parts))
        self._runs.add(live.payer, 1)
        self._bytes.add(live.payer, _own_bytes(run))

    def drop(self, live: LiveRun) -> None:
        if entry := self._entries.pop(live, None):
            self._runs.add(live.payer, -1)
            self._bytes.add(live.payer, -entry.own_bytes)
            for part_id in entry.part_ids:
                shared = self._shared[part_id]
                shared.runs -= 1
                if not shared.runs:
                    self._bytes.add(shared.payer, -self._shared.pop(part_id).size)
