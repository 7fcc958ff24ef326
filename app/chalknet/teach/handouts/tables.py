"""The tables of a worked solution: the data, the weights, the outputs, and the answers before and after."""

import math
import re
from collections.abc import Callable

from chalknet.messages import say
from chalknet.teach.epochs import table_of, traces_from
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.markup import Markup, letter, plain
from chalknet.teach.formulas.numbers import in_full, show
from chalknet.teach.handouts.document import Grid, Maths, Text, phrase
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.handouts.typeset import equation

LISTED_SAMPLES = 16
_LINE_CHARACTERS = 98
_STACKED_INDICES = re.compile(r"′?_([^ ^]+)\^\(\d+\)|′")


def _cell(markup: Markup) -> Text:
    return [Maths(markup)]


def _as_given(value: float, digits: int) -> str:
    """A number that someone typed keeps all its digits."""
    return in_full(value) if abs(value) < 1e6 and round(value, 6) == value else show(value, digits)


def column_name(subject: Subject, column: int) -> str:
    key = "figure.tick" if subject.update.network.recurrent else "figure.layer"
    return say(subject.language, key, column=column + 1)


def _cut_to_width(
    corner: Text, head: list[Markup], names: list[str], rows: list[list[str]], marked: frozenset[int]
) -> list[Grid]:
    most = (_LINE_CHARACTERS - 14) // (3 + max(4, *(len(cell) for cells in rows for cell in cells)))
    across = math.ceil(len(head) / math.ceil(len(head) / most))  # the parts come out equally wide
    return [
        Grid(
            [corner, *map(_cell, head[at : at + across])],
            [
                [[name], *(_cell(cell) if cell else [] for cell in cells[at : at + across])]
                for name, cells in zip(names, rows, strict=True)
            ],
            marked,
        )
        for at in range(0, len(head), across)
    ]


def data_table(subject: Subject, samples: int) -> tuple[str, list[Grid]]:
    """Small data whole, or else the batch's first so many samples; and which it is: all, marked, chosen or first."""
    update, data = subject.update, subject.data
    batch = set(update.trace.samples[:samples].tolist())
    shown = range(len(data.inputs)) if len(data.inputs) <= LISTED_SAMPLES else sorted(batch)
    marked = frozenset(batch if len(batch) < len(shown) else ())
    head = [*map(update.symbols.output, range(update.network.inputs))]
    targets = data.targets if update.network.has_targets else data.targets[:, :0]
    head += map(update.symbols.target, range(targets.shape[1]))
    rows = [[_as_given(v, subject.digits) for v in data.inputs[e].tolist() + targets[e].tolist()] for e in shown]
    grids = _cut_to_width(phrase(subject.language, "head.sample"), head, [str(e + 1) for e in shown], rows, marked)
    if marked:
        return "marked", grids
    if samples < update.batch:
        return "first", grids
    return "all" if len(shown) == len(data.inputs) else "chosen", grids


def _characters(cell: Markup) -> int:
    """An upper index stands over the lower one, and is as wide as two of its digits."""
    return len(_STACKED_INDICES.sub(lambda found: f"_{found[1]:2}" if found[1] else "", plain(cell)))


def _listing(groups: list[tuple[str, list[Leaf]]], write: Callable[[float], str], right: bool = False) -> list[Grid]:
    """Each group's name, then its values as symbol = value, in as many rows as they need.

    With `right`, a group that falls short of one row keeps to the last columns.
    """
    cells = [[equation(leaf.symbol or "", write(leaf.value)) for leaf in leaves] for _, leaves in groups]
    widest = max((_characters(cell) for group in cells for cell in group), default=0)
    across = min(max(1, *map(len, cells)), max(1, (_LINE_CHARACTERS - len(groups[-1][0])) // (widest + 2)))
    rows: list[list[Text]] = []
    for (name, _), group in zip(groups, cells, strict=True):
        for at in range(0, len(group) or 1, across):
            part = [*map(_cell, group[at : at + across])]
            gap: list[Text] = [[]] * (across - len(part))
            rows.append([[name if at == 0 else ""], *(gap + part if right and at == 0 else part + gap)])
    return [Grid([], rows)]


def weights_table(subject: Subject, after: bool) -> list[Grid]:
    """A row for each neuron, with its bias last."""
    update, network, groups = subject.update, subject.update.network, []
    for c, column in enumerate(network.columns[:1] if network.recurrent else network.columns):
        for i in range(column.size):
            key = "neuron" if network.recurrent or len(network.columns) == 1 else "layer_neuron"
            name = say(subject.language, f"handout.head.{key}", column=c + 1, neuron=network.number(c, i))
            groups.append((name, [update.weight(link.parameter, after) for link in network.incoming(column.first + i)]))
    return _listing(groups, lambda value: _as_given(value, subject.digits), right=network.recurrent)


def units_table(subject: Subject, value: Callable[[int], Leaf]) -> list[Grid]:
    """One value of each neuron, in a row for each layer or tick."""
    groups = [
        (column_name(subject, c), [value(column.first + i) for i in range(column.size)])
        for c, column in enumerate(subject.update.network.columns)
    ]
    return _listing(groups, lambda number: show(number, subject.digits))


def epochs_table(subject: Subject) -> list[Grid]:
    """From this update on. The lines that change a weight are marked."""
    update = subject.update
    table = table_of(traces_from(update.trace.problem, update.trace.before), update.notation)
    lines = [("", table.start), *((str(line.epoch), line.values) for line in table.lines)]
    names = [name if n == 0 or name != lines[n - 1][0] else "" for n, (name, _) in enumerate(lines)]
    rows = [["" if value is None else show(value, subject.digits) for value in values] for _, values in lines]
    marked = frozenset(n for n, line in enumerate(table.lines, 1) if line.moved)
    return _cut_to_width(
        phrase(subject.language, "head.epoch"), [head.symbol for head in table.heads], names, rows, marked
    )


def outcome_table(subject: Subject, samples: int) -> list[Grid]:
    """Of the batch's first so many samples: the targets, then the answers and the error, before and after."""
    update, network, language = subject.update, subject.update.network, subject.language
    several = len(network.answer_units) > 1
    y, d, e = letter(update.symbols.letters["output"]), letter(update.symbols.letters["target"]), letter("E")
    head = [phrase(language, "head.sample")]
    if several:
        head.append(phrase(language, "head.output"))
    head.append(_cell(d))
    head += [phrase(language, f"head.{when}", symbol=Maths(each)) for each in (y, e) for when in ("before", "after")]
    rows: list[list[Text]] = []
    for slot in range(samples):
        both = update.sample(slot), update.sample(slot, after=True)
        for m, unit in enumerate(network.answer_units):
            leaves = [both[0].target(m), *(sample.output(unit) for sample in both)]
            row: list[Text] = [[""]]
            if m == 0:  # a sample's number and errors stand beside its first output
                row = [[str(subject.sample_number(slot))]]
                leaves += [sample.error() for sample in both]
            if several:
                row.append(_cell(update.symbols.output(unit)))
            row += [_cell(show(leaf.value, subject.digits)) for leaf in leaves]
            rows.append(row + [[] for _ in head[len(row) :]])
    return [Grid(head, rows)]
