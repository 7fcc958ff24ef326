"""The tables of a worked solution: the data, the weights, the outputs, and the answers before and after."""

import re
from collections.abc import Callable

from chalknet.messages import say
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.markup import Markup, letter, plain
from chalknet.teach.formulas.numbers import in_full, show
from chalknet.teach.handouts.document import Grid, Maths, Text, phrase
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.handouts.typeset import equation

_WHOLE_DATA_ROWS = 16
_LINE_CHARACTERS = 98
_UPPER_INDEX = re.compile(r"\^\(\d+\)|′")  # it stands over the lower one, and takes no width


def _cell(markup: Markup) -> Text:
    return [Maths(markup)]


def _as_given(value: float, digits: int) -> str:
    """A number that someone typed keeps all its digits."""
    return in_full(value) if abs(value) < 1e6 and round(value, 6) == value else show(value, digits)


def column_name(subject: Subject, column: int) -> str:
    key = "figure.tick" if subject.update.network.recurrent else "figure.layer"
    return say(subject.language, key, column=column + 1)


def data_table(subject: Subject) -> tuple[str, list[Grid]]:
    """Which rows are shown (all, marked or chosen) and the table, cut to the page's width."""
    update, data = subject.update, subject.data
    batch = set(update.trace.samples.tolist())
    shown = range(len(data.inputs)) if len(data.inputs) <= _WHOLE_DATA_ROWS else sorted(batch)
    marked = frozenset(batch if len(batch) < len(shown) else ())
    head = [*map(update.symbols.output, range(update.network.inputs))]
    head += map(update.symbols.target, range(update.network.outputs))
    rows = [[_as_given(v, subject.digits) for v in data.inputs[e].tolist() + data.targets[e].tolist()] for e in shown]
    most = (_LINE_CHARACTERS - 14) // (3 + max(4, *(len(cell) for cells in rows for cell in cells)))
    across = -(-len(head) // -(-len(head) // most))  # the parts come out equally wide
    grids = [
        Grid(
            [phrase(subject.language, "head.sample"), *map(_cell, head[at : at + across])],
            [[[str(e + 1)], *map(_cell, cells[at : at + across])] for e, cells in zip(shown, rows, strict=True)],
            marked,
        )
        for at in range(0, len(head), across)
    ]
    return "marked" if marked else "all" if len(shown) == len(data.inputs) else "chosen", grids


def _listing(groups: list[tuple[str, list[Leaf]]], write: Callable[[float], str], right: bool = False) -> list[Grid]:
    """Each group's name, then its values as symbol = value, in as many rows as they need.

    With `right`, a group that falls short of one row keeps to the last columns.
    """
    cells = [[equation(leaf.symbol or "", write(leaf.value)) for leaf in leaves] for _, leaves in groups]
    widest = max(len(_UPPER_INDEX.sub("", plain(cell))) for group in cells for cell in group)
    across = min(max(map(len, cells)), max(1, (_LINE_CHARACTERS - len(groups[-1][0])) // (widest + 2)))
    rows: list[list[Text]] = []
    for (name, _), group in zip(groups, cells, strict=True):
        for at in range(0, len(group), across):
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


def outcome_table(subject: Subject) -> list[Grid]:
    """Each sample's targets, then its answers and its error, before and after."""
    update, network, language = subject.update, subject.update.network, subject.language
    several = network.outputs > 1
    y, d, e = letter(update.symbols.letters["output"]), letter(update.symbols.letters["target"]), letter("E")
    head = [phrase(language, "head.sample"), *[phrase(language, "head.output")] * several, _cell(d)]
    head += [phrase(language, f"head.{when}", symbol=Maths(each)) for each in (y, e) for when in ("before", "after")]
    rows: list[list[Text]] = []
    for slot in range(update.batch):
        both = update.sample(slot), update.sample(slot, after=True)
        for m in range(network.outputs):
            leaves = [both[0].target(m), *(sample.output(network.output_units.start + m) for sample in both)]
            leaves += [sample.error() for sample in both if m == 0]
            cells = [_cell(show(leaf.value, subject.digits)) for leaf in leaves]
            name = "" if m else str(subject.sample_number(slot))
            rows.append(
                [
                    [name],
                    *[_cell(str(update.network.number(len(update.network.columns) - 1, m)))] * several,
                    *cells,
                    *[[]] * (5 - len(cells)),
                ]
            )
    return [Grid(head, rows)]
