"""How raw rows become what the network sees, and how its outputs are read back. All of it is plain data."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from chalknet import limits
from chalknet.data.importing.cells import Cell, is_gap, label, spelling_key, typed_number
from chalknet.model import Model
from chalknet.refusals import Refusal, TooLarge

Array = NDArray[np.float64]
Name = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
Feature = Literal["x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]
Features = Annotated[tuple[Feature, ...], Field(min_length=1, max_length=7)]
Ticks = Annotated[int, Field(ge=0, le=limits.TICKS, exclude_if=lambda ticks: not ticks)]  # 0 if it is no sequence

GAP = "?"  # the category of a missing cell
FEATURES: dict[Feature, Callable[[Array], Array]] = {
    "x1": lambda x: x[:, 0],
    "x2": lambda x: x[:, 1],
    "x1^2": lambda x: x[:, 0] * x[:, 0],
    "x2^2": lambda x: x[:, 1] * x[:, 1],
    "x1*x2": lambda x: x[:, 0] * x[:, 1],
    "sin(x1)": lambda x: np.sin(x[:, 0]),
    "sin(x2)": lambda x: np.sin(x[:, 1]),
}


class Variable(Model):
    """One raw column. A number x becomes (x − mean) / scale.

    With `categories` it becomes one value per category if `one_hot`, else one value that is high for the second.
    `fill` stands in for a missing number, in a column that had gaps.
    """

    name: Name = ""
    mean: float = 0.0
    scale: Annotated[float, Field(gt=0)] = 1.0
    categories: Annotated[tuple[Name, ...], Field(max_length=limits.CLASSES)] = ()
    one_hot: bool = False
    fill: float | None = Field(None, exclude_if=lambda fill: fill is None)

    @model_validator(mode="after")
    def _categories_fit(self) -> Self:
        if (self.one_hot and not self.categories) or (len(self.categories) > 2 and not self.one_hot):
            raise Refusal("", "stored_data_damaged")
        return self

    @property
    def width(self) -> int:
        return len(self.categories) if self.one_hot else 1

    @property
    def gap_category(self) -> int:
        """Its index, or −1."""
        return self.categories.index(GAP) if GAP in self.categories else -1

    @property
    def names(self) -> list[str]:
        """A name for each value that the column becomes."""
        shown = self.categories if self.one_hot else self.categories[-1:]
        return [f"{self.name}={category}" if self.name else category for category in shown] or [self.name]


def spread(variables: Sequence[Variable], raw: Array, levels: tuple[float, float] = (0.0, 1.0)) -> Array:
    """(rows, variables), with each category as its index → (rows, total width), scaled and coded."""
    scaled: Array = (raw - [v.mean for v in variables]) / [v.scale for v in variables]
    if not any(v.categories for v in variables):
        return scaled
    low, high = levels
    return np.hstack([
        np.where(raw[:, [j]] == (np.arange(v.width) if v.one_hot else 1), high, low) if v.categories else scaled[:, [j]]
        for j, v in enumerate(variables)
    ])  # fmt: skip


def unscaled(variables: Sequence[Variable], values: Array) -> Array:
    """(rows, total width), with numbers back in their own units. Categories stay as they are coded."""
    if all(v.mean == 0 and v.scale == 1 for v in variables):
        return values
    scales, means = np.repeat([(v.scale, v.mean) for v in variables], [v.width for v in variables], axis=0).T
    with np.errstate(over="ignore", invalid="ignore"):
        return values * scales + means  # type: ignore[no-any-return]


def check_features(features: Sequence[Feature] | None, numbers: int) -> None:
    for k, feature in enumerate(features or ()):
        if numbers > 2 or (numbers == 1 and "x2" in feature):
            raise Refusal(f"data.features.{k}", "feature_unfit", feature=feature, found=numbers)


class Encoding(Model):
    """Raw inputs are scaled or coded as 0/1, then replaced by `features` if there are any.

    Categories among the targets are coded as `levels`, low and high. A sequence has its columns once for each tick.
    """

    inputs: Annotated[tuple[Variable, ...], Field(min_length=1, max_length=limits.COLUMNS)]
    targets: Annotated[tuple[Variable, ...], Field(min_length=1, max_length=limits.COLUMNS)]
    features: Features | None = None
    levels: tuple[float, float] | None = None
    input_ticks: Ticks = 0
    target_ticks: Ticks = 0
    is_series: bool = Field(False, exclude_if=lambda is_series: not is_series)  # rows are windows of one, in order
    has_targets: bool = Field(True, exclude_if=bool)  # if not, they are zeros that nothing reads

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        uneven = len(self.inputs) % (self.input_ticks or 1) or len(self.targets) % (self.target_ticks or 1)
        if uneven or (self.is_series and self.output_width > 1) or (self.features and not self.is_spatial):
            raise Refusal("", "stored_data_damaged")
        check_features(self.features, len(self.inputs))
        return self

    @property
    def is_spatial(self) -> bool:
        """Whether a raw row is a point on a line or a plane."""
        is_in_time = self.input_ticks or self.target_ticks or self.is_series
        return len(self.inputs) <= 2 and not is_in_time and not any(v.categories for v in self.inputs)

    @property
    def input_width(self) -> int:
        return len(self.features) if self.features else sum(v.width for v in self.inputs)

    @property
    def output_width(self) -> int:
        return sum(v.width for v in self.targets)

    def apply(self, raw: Array, field: str) -> Array:
        """(rows, raw columns), with each category as its index → (rows, network inputs)."""
        with np.errstate(over="ignore", invalid="ignore"):
            inputs = spread(self.inputs, raw)
            if self.features:
                inputs = np.column_stack([FEATURES[feature](inputs) for feature in self.features])
        if not (finite := np.isfinite(inputs)).all():
            row = int(finite.all(axis=1).argmin())
            raise Refusal(f"{field}.{row}", "row_overflows", row=row + 1)
        return np.ascontiguousarray(inputs)

    def encode(self, rows: Array | Sequence[Sequence[Cell]], field: str = "inputs") -> Array:
        """New raw rows → network inputs. A float array of numeric columns is not looked at cell by cell."""
        count = len(self.inputs)
        if len(rows) * self.input_width > limits.CELLS:
            raise TooLarge(field, "too_many_cells", limit=limits.CELLS)
        if isinstance(rows, np.ndarray) and rows.shape[1:] == (count,) and not any(v.categories for v in self.inputs):
            fills = [np.nan if v.fill is None else v.fill for v in self.inputs]
            return self.apply(np.where(np.isnan(rows), fills, rows), field)
        raw = np.empty((len(rows), count))
        for i, row in enumerate(rows):
            if len(row) != count:
                raise Refusal(f"{field}.{i}", "row_width", row=i + 1, found=len(row), expected=count)
            raw[i] = [_raw(v, cell, field, i, j) for j, (v, cell) in enumerate(zip(self.inputs, row, strict=True))]
        return self.apply(raw, field)

    def decode(self, outputs: Array) -> list[list[float | str]]:
        """(rows, network outputs) → for each row, a class name or a number in its own units for each target."""
        middle = sum(self.levels or (0.0, 1.0)) / 2
        answers, start = [], 0
        for v in self.targets:
            part = outputs[:, start : start + v.width]
            start += v.width
            if v.categories:
                chosen = part.argmax(axis=1) if v.one_hot else np.where(part[:, 0] > middle, -1, 0)
                answers.append([v.categories[k] for k in chosen])
            else:
                answers.append((part[:, 0] * v.scale + v.mean).tolist())
        return [list(row) for row in zip(*answers, strict=True)]


def _raw(variable: Variable, cell: Cell, field: str, i: int, j: int) -> float:
    """One cell of a new row as a number, or as the index of its category."""
    number = typed_number(cell) if isinstance(cell, str) else cell
    missing = is_gap(cell.strip()) if isinstance(cell, str) else cell is None or cell != cell
    if not variable.categories and missing and variable.fill is not None:
        return variable.fill
    if not variable.categories and number is not None:
        return number
    for text in (label(cell), label(number)):
        if text in variable.categories:
            return variable.categories.index(text)
    # A program's true and false come here as 1 and 0.
    spellings = spelling_key(label(cell)), {"1": "true", "0": "false"}.get(label(cell))
    for k, category in enumerate(variable.categories):
        if spelling_key(category) in spellings:
            return k
    if missing and variable.gap_category >= 0:
        return variable.gap_category
    cause = "unknown_category" if variable.categories else "cell_not_a_number"
    known = ", ".join(variable.categories)
    raise Refusal(f"{field}.{i}.{j}", cause, row=i + 1, column=variable.name or j + 1, value=label(cell), known=known)
