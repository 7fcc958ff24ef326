"""From an imported table and a choice of columns to a dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chalknet import limits
from chalknet.data.dataset import Dataset, Omissions, assemble, check_size
from chalknet.data.encoding import GAP, Array, Encoding, Variable, spread
from chalknet.data.importing.cells import label, spelling_key
from chalknet.data.importing.dates import is_time
from chalknet.data.importing.roles import Choice, guess_roles
from chalknet.data.importing.table import Table
from chalknet.data.importing.times import in_time
from chalknet.data.sampling import hold_out, standardised
from chalknet.data.series import from_series
from chalknet.data.sources import LEVELS, SMALL_TABLE, Kind, TableData
from chalknet.refusals import Refusal

_LISTED_NAMES = 30


def from_table(spec: TableData, table: Table) -> Dataset:
    if spec.window:
        return _from_column(spec, spec.window, table)
    choice = choose(spec, table)
    roles = choice.guess
    _check_roles(choice, table)
    chosen, count = roles.inputs + roles.targets, len(roles.inputs)
    read = [_read(table, j, roles.kinds.get(j, table.columns[j].kind), j in roles.targets) for j in chosen]
    variables = [variable for variable, _ in read]
    raw = np.column_stack([values for _, values in read])
    raw = raw[~np.isnan(raw[:, count:]).any(axis=1)]
    if not len(raw):
        raise Refusal("data.targets", "no_target_values")
    _check_varied(raw[:, count:], title(table, roles.targets[0]))
    check_size("data.inputs", len(raw), sum(variable.width for variable in variables))

    rng = np.random.default_rng(spec.seed)
    if len(raw) > SMALL_TABLE:
        # Files are often sorted by class, and training in fixed order would forget each class during the next.
        raw = rng.permutation(raw)
    share = spec.test if spec.test is not None else 0.25 if len(raw) > SMALL_TABLE else 0.0
    held_out = hold_out(rng, raw[:, count] if variables[count].categories else np.zeros(len(raw)), share)

    gaps = _fill_and_scale(variables, raw, held_out, spec.standardize)
    filled = {title(table, j): found for j, found in zip(chosen, gaps, strict=True) if found}

    levels = LEVELS[spec.coding]
    with np.errstate(over="ignore"):
        values = np.hstack(
            [spread(variables[:count], raw[:, :count]), spread(variables[count:], raw[:, count:], levels)]
        )
    if not np.isfinite(values).all():
        raise Refusal("data.standardize", "cannot_standardise")
    coded = [bool(variable.categories) for variable in variables[count:]]
    encoding = Encoding(
        inputs=tuple(variables[:count]), targets=tuple(variables[count:]), levels=levels if all(coded) else None
    )
    inputs, targets = np.hsplit(values, [encoding.input_width])
    data = assemble(encoding, inputs, targets, raw[:, :count], held_out, left_out=table.rows - len(raw))
    unused = {title(table, j): reason for j, reason in sorted(choice.unused.items())}
    return replace(data, omissions=Omissions([title(table, j) for j in chosen], dict(unused), filled, table.notes))


def _check_roles(choice: Choice, table: Table) -> None:
    roles = choice.guess
    if not roles.targets:
        cause = "target_open" if roles.candidates else "no_target_column"
        raise Refusal("data.targets", cause, candidates=_titles(table, roles.candidates))
    if not roles.inputs and choice.unused:
        raise Refusal("data.inputs", "no_usable_input", columns=_titles(table, sorted(choice.unused)))
    if not roles.inputs:
        raise Refusal("data.inputs", "no_input_column")


def _fill_and_scale(variables: list[Variable], raw: Array, held_out: NDArray[np.bool_], standardize: bool) -> list[int]:
    """Gives each variable of numbers the scale of its training rows, and its gaps in `raw` their mean.

    Returns how many gaps each variable had.
    """
    counts = []
    for k, variable in enumerate(variables):
        gaps = raw[:, k] == variable.gap_category if variable.categories else np.isnan(raw[:, k])
        counts.append(int(gaps.sum()))
        if variable.categories:
            continue
        known = raw[~held_out & ~gaps, k]
        scaled = standardised(variable.name, known) if len(known) else variable
        fill = scaled.mean if gaps.any() else None
        variables[k] = (scaled if standardize else variable).model_copy(update={"fill": fill})
        raw[gaps, k] = scaled.mean
    return counts


def _from_column(spec: TableData, window: int, table: Table) -> Dataset:
    """The target's column as a series. Left out, it is the table's only column of numbers that are not its time."""
    numeric = [j for j, column in enumerate(table.columns) if column.kind == "number"]
    varying = [j for j in numeric if len(numeric) == 1 or not is_time(table.columns[j])]
    targets = _indices(table, spec.targets, "data.targets") or varying
    if len(targets) != 1 or set(_indices(table, spec.inputs, "data.inputs") or ()) - set(targets):
        raise Refusal("data.targets", "series_is_one_column", known=_titles(table, numeric))
    _, values = _read(table, targets[0], "number", is_target=True)
    others = [column for j, column in enumerate(table.columns) if j not in targets]
    values = in_time(values, others)
    name = title(table, targets[0])
    _check_varied(values[~np.isnan(values)], name)
    data = from_series(name, values, window, 0.25 if spec.test is None else spec.test, spec.standardize)
    return replace(data, omissions=Omissions([*data.input_names, name], {}, {}, table.notes))


def _check_varied(targets: Array, name: str) -> None:
    """A constant is learnt at once, with a perfect score that means nothing. One row alone is a worked example."""
    if len(targets) > 1 and (targets == targets[0]).all():
        raise Refusal("data.targets", "one_class", column=name)


def title(table: Table, index: int) -> str:
    """A column's name, or else its place, counted from 1. Either can be given to choose it."""
    return table.columns[index].name or f"column {index + 1}"


def _titles(table: Table, indices: Sequence[int]) -> str:
    listed = ", ".join(title(table, j) for j in indices[:_LISTED_NAMES])
    return listed if len(indices) <= _LISTED_NAMES else f"{listed}…"


def choose(spec: TableData, table: Table) -> Choice:
    """The spec's choice of columns, checked, with the rest guessed."""
    inputs, targets = _indices(table, spec.inputs, "data.inputs"), _indices(table, spec.targets, "data.targets")
    _indices(table, list(spec.kinds), "data.kinds")
    seen: set[int] = set()
    for key, indices in (("inputs", inputs), ("targets", targets)):
        for k, index in enumerate(indices or ()):
            if index in seen:
                raise Refusal(f"data.{key}.{k}", "column_twice", column=table.columns[index].name or index + 1)
            seen.add(index)
    return guess_roles(table.columns, inputs, targets, spec.kinds)


def _indices(table: Table, given: Sequence[int | str] | None, field: str) -> list[int] | None:
    if given is None:
        return None
    titles = [title(table, j) for j in range(len(table.columns))]
    # Of columns that answer to the same name, the first is meant; and an exact name comes before a near one.
    named = {str(j + 1): j for j in range(len(titles))}
    named |= {spelling_key(name): j for j, name in reversed(list(enumerate(titles)))}
    exact = {name: j for j, name in reversed(list(enumerate(titles)))}
    indices = []
    for each in given:
        index = each if isinstance(each, int) else exact.get(each, named.get(spelling_key(each)))
        if index is None:
            raise Refusal(field, "no_column_named", name=each, known=_titles(table, range(len(titles))))
        if index >= len(titles):
            raise Refusal(field, "no_such_column", index=index, last=len(titles) - 1)
        indices.append(index)
    return indices


def _read(table: Table, index: int, kind: Kind, is_target: bool) -> tuple[Variable, Array]:
    """A column as numbers or as indices of categories. A gap is NaN, or among an input's categories one of them."""
    column, field = table.columns[index], "data.targets" if is_target else "data.inputs"
    shown = column.name or index + 1
    if kind == "number":
        if 2 * np.isnan(column.numbers).sum() - column.missing > len(column.cells):
            line, word = next(pair for pair in zip(table.lines, column.cells, strict=True) if isinstance(pair[1], str))
            raise Refusal(field, "text_among_numbers", row=line, column=shown, value=label(word))
        return Variable(name=column.name), column.numbers
    names: dict[float | str | None, str] = {value: label(value) for value in column.values}
    if column.missing and not is_target:
        names[None] = GAP
    if len(names) > limits.CLASSES:
        raise Refusal(field, "too_many_classes", column=shown, found=len(names), limit=limits.CLASSES)
    if len(names) == 1 and is_target:
        raise Refusal(field, "one_class", column=shown)
    categories = tuple(dict.fromkeys(names.values()))
    codes = {value: categories.index(name) for value, name in names.items()}
    variable = Variable(name=column.name, categories=categories, one_hot=len(categories) > 2)
    return variable, np.array(list(map(codes.get, column.cells)), np.float64)
