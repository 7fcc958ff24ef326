"""From an imported table and a choice of columns to a dataset."""

import numpy as np

from chalknet import limits
from chalknet.data.dataset import Dataset, assemble, check_size
from chalknet.data.encoding import Array, Encoding, Variable, spread
from chalknet.data.importing.cells import label
from chalknet.data.importing.roles import Roles, guess_roles
from chalknet.data.importing.table import Table
from chalknet.data.sampling import hold_out, standardised
from chalknet.data.sources import LEVELS, TableData
from chalknet.refusals import Refusal

# In a table this small, such as a truth table, every row is needed: by default none is held out.
SMALL_TABLE = 16


def from_table(spec: TableData, table: Table) -> Dataset:
    roles = _roles(spec, table)
    chosen, count = roles.inputs + roles.targets, len(roles.inputs)
    read = [_read(table, j, roles, "data.inputs" if j in roles.inputs else "data.targets") for j in chosen]
    variables = [variable for variable, _ in read]
    raw = np.column_stack([values for _, values in read])
    raw = raw[~np.isnan(raw).any(axis=1)]
    if not len(raw):
        emptiest = max(chosen, key=lambda j: table.columns[j].cells.count(None))
        raise Refusal("data.inputs", "no_complete_rows", column=table.columns[emptiest].name or emptiest + 1)
    check_size("data.inputs", len(raw), sum(variable.width for variable in variables))

    rng = np.random.default_rng(spec.seed)
    if len(raw) > SMALL_TABLE:
        # Files are often sorted by class, and training in fixed order would forget each class during the next.
        raw = rng.permutation(raw)
    share = spec.test if spec.test is not None else 0.25 if len(raw) > SMALL_TABLE else 0.0
    held_out = hold_out(rng, raw[:, count] if variables[count].categories else np.zeros(len(raw)), share)
    if spec.standardize:
        variables = [v if v.categories else standardised(v.name, raw[~held_out, k]) for k, v in enumerate(variables)]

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
    return assemble(encoding, inputs, targets, raw[:, :count], held_out, left_out=table.rows - len(raw))


def _roles(spec: TableData, table: Table) -> Roles:
    for key, indices in (("inputs", spec.inputs), ("targets", spec.targets), ("kinds", spec.kinds)):
        for index in indices or ():
            if index >= len(table.columns):
                raise Refusal(f"data.{key}", "no_such_column", index=index, last=len(table.columns) - 1)
    seen: set[int] = set()
    for key, indices in (("inputs", spec.inputs), ("targets", spec.targets)):
        for k, index in enumerate(indices or ()):
            if index in seen:
                raise Refusal(f"data.{key}.{k}", "column_twice", column=table.columns[index].name or index + 1)
            seen.add(index)
    roles = guess_roles(table.columns, spec.inputs, spec.targets, spec.kinds)
    if not roles.targets:
        raise Refusal("data.targets", "no_target_column")
    if not roles.inputs:
        raise Refusal("data.inputs", "no_input_column")
    return roles


def _read(table: Table, index: int, roles: Roles, field: str) -> tuple[Variable, Array]:
    """A column as numbers or as indices of categories, with NaN for its missing cells."""
    column = table.columns[index]
    shown = column.name or index + 1
    if roles.kinds.get(index, column.kind) == "number":
        if column.kind == "text":
            line, word = next(pair for pair in zip(table.lines, column.cells, strict=True) if isinstance(pair[1], str))
            raise Refusal(field, "text_among_numbers", row=line, column=shown, value=label(word))
        return Variable(name=column.name), np.array(column.cells, np.float64)
    values = sorted(column.distinct(), key=lambda value: (isinstance(value, str), value))
    if len(values) > limits.CLASSES:
        raise Refusal(field, "too_many_classes", column=shown, found=len(values), limit=limits.CLASSES)
    if len(values) == 1 and index in roles.targets:
        raise Refusal(field, "one_class", column=shown)
    categories = tuple(dict.fromkeys(map(label, values)))
    codes = {value: categories.index(label(value)) for value in values}
    variable = Variable(name=column.name, categories=categories, one_hot=len(categories) > 2)
    return variable, np.array([None if cell is None else codes[cell] for cell in column.cells], np.float64)
