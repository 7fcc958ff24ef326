"""The three forms that a spec's `data` takes: rows written out, a built-in set, or an imported table."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, NonNegativeInt, Tag

from chalknet import limits
from chalknet.data.encoding import Features, Name
from chalknet.data.sequences import ticks_in
from chalknet.model import Many, Model, Row

Coding = Literal["0/1", "-1/1"]
Kind = Literal["number", "text"]
Share = Annotated[float, Field(ge=0, le=0.9)]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
Window = Annotated[int, Field(ge=1, le=limits.TICKS, strict=True, description="Values that a forecast is made from.")]
_Pixels = Annotated[int, Field(ge=1, le=limits.COLUMNS)]
Image = Annotated[
    tuple[_Pixels, _Pixels] | None,
    Field(description="[height, width], if each row of inputs is a picture, from its top left corner."),
]
ColumnKey = Annotated[
    Annotated[NonNegativeInt, Tag("<index>")] | Annotated[Name, Tag("<name>")],
    Discriminator(lambda key: "<name>" if isinstance(key, str) else "<index>"),
]
SetName = Literal[
    "and", "or", "xor", "nand", "nor", "xnor", "parity", "half_adder",
    "clusters", "xor_plane", "circle", "spiral", "plane", "bumps",
    "curve", "seasons", "iris", "digits",
]  # fmt: skip

# In a table this small, such as a truth table, every row is needed: by default none is held out.
SMALL_TABLE = 16
LEVELS: dict[Coding, tuple[float, float]] = {"0/1": (0.0, 1.0), "-1/1": (-1.0, 1.0)}


def _depth(rows: Any) -> str:
    is_nested = isinstance(rows, list) and all(isinstance(row, list) for row in rows[:1])
    return "<sequences>" if is_nested and ticks_in(rows) else "<rows>"


def _either(schema: dict[str, Any]) -> None:
    """An empty list fits both forms, which `oneOf` would forbid."""
    schema["anyOf"] = schema.pop("oneOf")


Rows = Annotated[
    Annotated[Many[Row[float]], Tag("<rows>")] | Annotated[Many[Row[Many[float]]], Tag("<sequences>")],
    Discriminator(_depth),
    Field(json_schema_extra=_either),
]


class InlineData(Model):
    """Rows written out, used as given. `input_names` name the columns of `inputs`, before any `features`.

    Rows are [sample][value], or [sample][tick][value] for a sequence. With no `targets`, nothing is learnt.
    """

    inputs: Rows
    targets: Rows | None = None
    test_inputs: Rows = Field(default_factory=list)
    test_targets: Rows = Field(default_factory=list)
    features: Features | None = None
    input_names: Many[Name] | None = None
    output_names: Many[Name] | None = None
    classes: Annotated[list[Name], Field(max_length=limits.CLASSES)] | None = None
    image: Image = None


class BuiltinData(Model):
    """A built-in set. An option left out takes the set's default."""

    set: SetName
    samples: Annotated[int, Field(ge=2, le=limits.ROWS)] | None = None
    noise: Annotated[float, Field(ge=0, le=1)] | None = None
    test: Share | None = None
    seed: Seed | None = None
    features: Features | None = None
    bits: Annotated[int, Field(ge=1, le=12)] | None = None
    coding: Coding | None = None
    window: Window | None = Field(None, exclude_if=lambda window: window is None)


class TableData(Model):
    """An imported table. Columns are named, or counted from 0; `inputs` or `targets` left out are guessed.

    `test` left out is a quarter of the rows, or none in a table as small as a truth table.
    With `window`, the one target is a series, which is forecast from so many of its own last values.
    """

    table: Name
    inputs: Many[ColumnKey] | None = None
    targets: Many[ColumnKey] | None = None
    candidates: Many[int] = Field([], exclude=True, description="Ignored, so that a `guess` can be passed on whole.")
    kinds: dict[NonNegativeInt, Kind] = Field(default_factory=dict)
    test: Share | None = None
    seed: Seed = 0
    standardize: bool = True
    coding: Coding = "0/1"
    window: Window | None = Field(None, exclude_if=lambda window: window is None)
    image: Image = None


def _form(value: Any) -> str | None:
    keys = type(value).model_fields if isinstance(value, Model) else value if isinstance(value, dict) else ()
    marks = {"set": "<set>", "table": "<table>", "inputs": "<inline>", "targets": "<inline>"}
    return next((tag for key, tag in marks.items() if key in keys), None)


DataSpec = Annotated[
    Annotated[InlineData, Tag("<inline>")]
    | Annotated[BuiltinData, Tag("<set>")]
    | Annotated[TableData, Tag("<table>")],
    Discriminator(
        _form,
        custom_error_type="data_form",
        custom_error_message="Data needs `inputs` and `targets`, or a built-in `set`, or an imported `table`",
    ),
]
