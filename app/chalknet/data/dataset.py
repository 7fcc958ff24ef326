"""Data ready for a network, and the form in which a run stores it."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from chalknet import limits
from chalknet.data.encoding import Array, Encoding, Variable
from chalknet.data.importing.cells import Cell
from chalknet.model import Model
from chalknet.refusals import Refusal, TooLarge

_Count = Annotated[int, Field(ge=0, le=limits.ROWS)]


class StoredDataset(Model):
    """`values` is base64 of zlib of little-endian float64, column after column: inputs, targets, then any points.

    A column holds its `rows` training values, then its `test_rows` test values.
    """

    version: Literal[1] = 1
    encoding: Encoding
    rows: Annotated[int, Field(ge=1, le=limits.ROWS)]
    test_rows: Annotated[int, Field(ge=0, le=limits.ROWS)]
    values: str
    image: tuple[PositiveInt, PositiveInt] | None = None
    left_out: NonNegativeInt = 0
    gaps: tuple[tuple[_Count, _Count], ...] = Field((), exclude_if=lambda gaps: not gaps)


class Omissions(NamedTuple):
    """What was done to a table to make data of it. It is reported to the caller, and not stored."""

    used: list[str]  # the titles of the inputs, then of the targets
    unused: dict[str, str]  # the reason, by title
    filled: dict[str, int]  # the gaps, by title
    skipped_lines: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Arrays are float64, (rows, columns), C-contiguous. `points` are the raw rows if those are one or two numbers."""

    encoding: Encoding
    inputs: Array
    targets: Array
    test_inputs: Array
    test_targets: Array
    points: Array | None = None
    test_points: Array | None = None
    image: tuple[int, int] | None = None
    left_out: int = 0
    gaps: tuple[tuple[int, int], ...] = ()  # in a series: a row, and how many windows are left out just before it
    omissions: Omissions | None = None

    @property
    def input_names(self) -> tuple[str, ...]:
        """A name for each network input, or none at all. A derived input is named by its formula."""
        return self.encoding.features or _names(self.encoding.inputs)

    @property
    def output_names(self) -> tuple[str, ...]:
        if self.classes and self.encoding.targets[0].one_hot:
            return self.classes
        return _names(self.encoding.targets)

    @property
    def classes(self) -> tuple[str, ...]:
        first, *others = self.encoding.targets
        return () if others else first.categories

    @property
    def levels(self) -> tuple[float, float] | None:
        """The low and the high target, if targets take just two values."""
        return self.encoding.levels

    def encode(self, rows: Array | Sequence[Sequence[Cell]], field: str = "inputs") -> Array:
        """New raw rows → network inputs, scaled as in training. A refusal's path starts with `field`."""
        return self.encoding.encode(rows, field)

    def decode(self, outputs: Array) -> list[list[float | str]]:
        return self.encoding.decode(outputs)

    def with_blank_targets(self, outputs: int) -> "Dataset":
        """Data that has no targets, for a network with so many outputs."""
        named = self.encoding.targets
        encoding = self.encoding.model_copy(
            update={"targets": named if len(named) == outputs else (Variable(),) * outputs}
        )
        blank, test_blank = np.zeros((len(self.inputs), outputs)), np.zeros((len(self.test_inputs), outputs))
        return replace(self, encoding=encoding, targets=blank, test_targets=test_blank)

    def stored(self) -> StoredDataset:
        train = [self.inputs, self.targets, self.points]
        test = [self.test_inputs, self.test_targets, self.test_points]
        values = np.vstack([np.hstack([part for part in parts if part is not None]) for parts in (train, test)])
        return StoredDataset(
            encoding=self.encoding,
            rows=len(self.inputs),
            test_rows=len(self.test_inputs),
            values=base64.b64encode(zlib.compress(values.astype("<f8").tobytes("F"), 1)).decode(),
            image=self.image,
            left_out=self.left_out,
            gaps=self.gaps,
        )

    @staticmethod
    def from_stored(stored: StoredDataset, field: str = "dataset") -> "Dataset":
        encoding, rows = stored.encoding, stored.rows
        inputs, outputs = encoding.input_width, encoding.output_width
        check_size(field, rows + stored.test_rows, inputs + outputs)
        shape = (rows + stored.test_rows, inputs + outputs + encoding.is_spatial * len(encoding.inputs))
        try:
            # One byte more than is due: a longer stream fails to fit the shape and is never unpacked in full.
            packed = zlib.decompressobj().decompress(base64.b64decode(stored.values), 8 * shape[0] * shape[1] + 1)
            values = np.frombuffer(packed, "<f8").reshape(shape, order="F")
        except (ValueError, zlib.error):
            raise Refusal(f"{field}.values", "stored_data_damaged") from None
        if not np.isfinite(values).all() or (stored.image and stored.image[0] * stored.image[1] != inputs):
            raise Refusal(field, "stored_data_damaged")
        parts = np.hsplit(values, [inputs, inputs + outputs])
        held_out = np.arange(len(values)) >= rows
        data = assemble(encoding, parts[0], parts[1], parts[2], held_out, image=stored.image, left_out=stored.left_out)
        return replace(data, gaps=stored.gaps)

    def to_json(self) -> str:
        return self.stored().model_dump_json()

    @staticmethod
    def from_json(text: str | bytes) -> "Dataset":
        return Dataset.from_stored(StoredDataset.model_validate_json(text))


def _names(variables: Sequence[Variable]) -> tuple[str, ...]:
    names = tuple(name for variable in variables for name in variable.names)
    return names if any(names) else ()


def check_size(field: str, rows: int, columns: int) -> None:
    if rows > limits.ROWS:
        raise TooLarge(field, "too_many_rows", limit=limits.ROWS)
    if columns > limits.COLUMNS:
        raise TooLarge(field, "too_many_columns", limit=limits.COLUMNS)
    if rows * columns > limits.CELLS:
        raise TooLarge(field, "too_many_cells", limit=limits.CELLS)


def assemble(
    encoding: Encoding,
    inputs: Array,
    targets: Array,
    raw: Array,
    held_out: np.ndarray[tuple[int, ...], np.dtype[np.bool_]],
    *,
    image: tuple[int, int] | None = None,
    left_out: int = 0,
) -> Dataset:
    """Parts encoded rows into training and test rows. `raw` is what `inputs` were made from."""

    def part(values: Array) -> tuple[Array, Array]:
        return np.array(values[~held_out], np.float64, order="C"), np.array(values[held_out], np.float64, order="C")

    (inputs, test_inputs), (targets, test_targets) = part(inputs), part(targets)
    points, test_points = part(raw) if encoding.is_spatial else (None, None)
    return Dataset(encoding, inputs, targets, test_inputs, test_targets, points, test_points, image, left_out)
