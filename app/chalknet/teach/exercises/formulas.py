"""The beats' formula trees by the name of their result, and written out down to the numbers on the diagram."""

from collections.abc import Callable, Iterable

from chalknet.teach.beats import lines_at
from chalknet.teach.formulas.expression import Expression, Leaf, Operation
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.outline import Phase, Spot

Swap = Callable[[Leaf], Expression | None]
# What is worked out on the way to an output or a new weight, and is not written on the diagram.
_WORKING = {"sum", "sum_after", "decay", "tick_error", "part", "gradient", "penalised", "step"}


def kind_of(name: str) -> str:
    return name.partition(":")[0]


def subject_of(name: str) -> int:
    """The unit, parameter or tick that a name such as "delta:5" speaks of."""
    return int(name.split(":")[1]) if ":" in name else 0


class Formulas:
    """The lines of one sample of an update, each built when it is first asked for, unless it is among `stated`."""

    def __init__(self, update: Update, slot: int = 0, stated: Iterable[Line] = ()) -> None:
        self.update, self.slot = update, slot
        self._lines = {line.result.name: line for line in stated}

    def _spot(self, name: str) -> Spot | None:
        network, kind, subject = self.update.network, kind_of(name), subject_of(name)
        phase: Phase = "check" if kind.endswith("_after") else "forward"
        match kind.removesuffix("_after"):
            case "sum" | "output" if subject >= network.columns[0].first:
                return Spot(phase, "neuron", subject, self.slot, 0)
            case "decay":
                return Spot(phase, "neuron", network.columns[subject].first, self.slot, 0)
            case "error":
                return Spot(phase, "error", 0, self.slot, 0)
            case "delta":
                return Spot("backward", "delta", subject, self.slot, 0)
            case "gradient" if self.update.batch > 1 and name.count(":") == 1:
                return Spot("total", "total", subject, self.slot, 0)
            case "gradient" | "part":
                return Spot("gradient", "gradient", subject, self.slot, 0)
            case "penalised" | "step" | "new":
                return Spot("update", "update", subject, self.slot, 0)
        return None

    def line(self, name: str) -> Line | None:
        if name not in self._lines and (spot := self._spot(name)):
            for line in lines_at(self.update, spot):
                self._lines.setdefault(line.result.name, line)
        return self._lines.get(name)

    def tree(self, name: str, swap: Swap = lambda _: None) -> Expression | None:
        """The quantity's formula with its working put in. `swap` may give something else for any leaf on the way."""
        line = self.line(name)
        return None if line is None or line.formula is None else self.expand(line.formula, swap)

    def expand(self, expression: Expression, swap: Swap) -> Expression:
        if isinstance(expression, Operation):
            return Operation(expression.kind, tuple(self.expand(operand, swap) for operand in expression.operands))
        assert isinstance(expression, Leaf)
        name = expression.name
        # A batch's total keeps its samples' shares as numbers: their leaves would not say which sample they are of.
        working = kind_of(name) in _WORKING and not (kind_of(name) == "gradient" and name.count(":") == 2)
        return swap(expression) or (self.tree(name, swap) if working else None) or expression
