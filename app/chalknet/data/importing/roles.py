"""What a table's columns are for: which to predict, which to learn from, and why the rest are unused."""

from collections.abc import Mapping, Sequence

from chalknet import limits
from chalknet.data.importing.columns import Column
from chalknet.data.importing.contents import Reason, has_class_codes, kind_of, why_unusable
from chalknet.data.importing.relations import explained, is_banding, restates
from chalknet.data.importing.target import guess_target
from chalknet.data.sources import Kind
from chalknet.model import Model

_EXACT = 1 - 1e-6


class Roles(Model):
    """Column indices, as `TableData` takes them. `kinds` lists the columns not used as the kind they were read as.

    `targets` is empty when the file leaves the target open. `candidates` are the likely ones, likeliest first.
    """

    inputs: list[int]
    targets: list[int]
    kinds: dict[int, Kind]
    candidates: list[int]


class Words(Model):
    """The cells in a column of numbers that are not numbers. They count as gaps."""

    count: int
    first: str


class Choice(Model):
    """`unused` gives the reason for each column that the guess leaves out. `left_out` counts rows with no target."""

    guess: Roles
    unused: dict[int, Reason]
    words: dict[int, Words]
    left_out: int


def guess_roles(
    columns: Sequence[Column],
    inputs: list[int] | None = None,
    targets: list[int] | None = None,
    kinds: Mapping[int, Kind] = {},
) -> Choice:
    """Keeps what the user chose and guesses the rest around it."""
    reasons = {j: why_unusable(columns, j) for j in range(len(columns))}
    free = [j for j, reason in reasons.items() if not reason and j not in (inputs or ())]
    if targets:
        candidates = targets
    else:
        guessed, candidates = guess_target(columns, free)
        targets = guessed if targets is None else targets

    used_as = {j: kind_of(column) for j, column in enumerate(columns)}
    used_as |= {j: "text" for j in targets if has_class_codes(columns[j])}
    used_as |= {j: "number" for j in range(len(columns)) if _too_many_codes(columns[j])}
    used_as |= kinds
    unused: dict[int, Reason] = {}
    if inputs is None:
        unused = {j: reason for j, reason in reasons.items() if reason and j not in targets}
        inputs = _inputs(columns, targets, used_as, unused)

    changed = {j: kind for j, kind in used_as.items() if kind != columns[j].kind or j in kinds}
    missing = {row for j in targets for row in _rows_without(columns[j], used_as[j])}
    words = {j: _words(column) for j, column in enumerate(columns) if column.kind == "text" and used_as[j] == "number"}
    roles = Roles(inputs=inputs, targets=targets, kinds=changed, candidates=candidates)
    return Choice(guess=roles, unused=unused, words=words, left_out=len(missing))


def _too_many_codes(column: Column) -> bool:
    return column.kind == "number" and len(column.values) > limits.CLASSES


def _words(column: Column) -> Words:
    found = [cell for cell in column.cells if isinstance(cell, str)]
    return Words(count=len(found), first=found[0])


def _rows_without(column: Column, kind: Kind) -> list[int]:
    usable = float if kind == "number" else float | str
    return [row for row, cell in enumerate(column.cells) if not isinstance(cell, usable)]


def _inputs(
    columns: Sequence[Column], targets: list[int], kinds: Mapping[int, Kind], unused: dict[int, Reason]
) -> list[int]:
    """Every column that can be learnt from. The others are added to `unused`."""
    others = [j for j in range(len(columns)) if j not in targets]
    inputs = [j for j in others if j not in unused]
    copies = {j for t in targets for j in _copies(columns, inputs, columns[t])}
    if len(copies) < len(inputs):
        unused |= dict.fromkeys(sorted(copies), "restates_target")
        inputs = [j for j in inputs if j not in copies]
    if not inputs:  # then what looked like row numbers, or counts days, is the argument of a function
        inputs = [j for j in others if unused[j] in ("row_number", "date") and kinds[j] == "number"][-1:]
        for j in inputs:
            del unused[j]

    widths = {j: _width(columns[j], kinds[j]) for j in (*inputs, *targets)}
    room, total = min(limits.COLUMNS, limits.CELLS // len(columns[0].cells)), sum(widths.values())
    for j in sorted(inputs, key=widths.__getitem__, reverse=True):
        if total > room:
            unused[j], total = "too_wide", total - widths[j]
    return [j for j in inputs if j not in unused]


def _copies(columns: Sequence[Column], inputs: list[int], target: Column) -> list[int]:
    """The inputs that were made from the target. Where a file declares its inputs, they are what its author meant."""
    undeclared = [j for j in inputs if "attribute" not in columns[j].marks]
    bands = [j for j in undeclared if is_banding(columns[j], target)]
    # A number's highest digit also cuts it into ranges, and is then a term of an exact law.
    if bands and (shares := explained([target, *(columns[j] for j in inputs)])) and shares[0] > _EXACT:
        bands = []
    return [j for j in undeclared if j in bands or restates(columns[j], target)]


def _width(column: Column, kind: Kind) -> int:
    return len(column.counts) if kind == "text" and len(column.counts) > 2 else 1
