"""What a page needs to know of a run that does not change as it trains: the network's shape and the data."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from chalknet.core.activations import ELEMENTWISE
from chalknet.core.corrections import RULES
from chalknet.core.losses import LOSSES
from chalknet.core.network import Floats, Network
from chalknet.core.optimisers import OPTIMISERS
from chalknet.core.remembering import while_alive
from chalknet.data.dataset import Dataset
from chalknet.data.encoding import unscaled
from chalknet.data.sources import BuiltinData, TableData
from chalknet.frames.numbers import packed
from chalknet.frames.view import Screen
from chalknet.runs.rows import TYPED_ROWS
from chalknet.runs.surface import has_surface
from chalknet.runs.timeline import FEW_ROWS
from chalknet.spec import weights
from chalknet.spec.model import LearningRule, Loss, Optimiser
from chalknet.spec.network import Elementwise, Layered, Recurrent
from chalknet.spec.setup import Setup
from chalknet.teach import scores
from chalknet.teach.epochs import has_epochs
from chalknet.teach.figures import maps
from chalknet.teach.figures.borders import has_borders
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.notation import Letters, Symbols
from chalknet.teach.outline import parameter_groups
from chalknet.teach.why.ways import Ways, ways_in

_DRAWN_POINTS = 1_500
_LISTED_COLUMNS = 70
plane_of = while_alive(maps.plane_of)  # a plane keeps its grids from frame to frame


@dataclass(frozen=True)
class Points:
    at: bytes  # x and y of each, as four-byte floats
    shades: bytes


@dataclass(frozen=True)
class Plane:
    """The region that maps cover, with the rows that lie on it."""

    bounds: list[tuple[float, float]]
    span: tuple[float, float]
    by_class: bool
    one_hot: bool
    train: Points
    test: Points


@dataclass(frozen=True)
class ListedRows:
    """In the table's own units."""

    inputs: list[list[float]]
    targets: list[list[float]]
    classes: list[str]


@dataclass(frozen=True)
class Data:
    builtin: BuiltinData | None  # as the spec asks for it
    imported: bool
    scaled: bool  # the network works on standard scores
    baseline: float | None
    features: list[str] | None
    rows: int
    few: bool
    test_rows: int
    left_out: int
    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    classes: tuple[str, ...]
    class_count: int  # the rows of the confusion matrix; 0 if there is none
    has_examples: bool  # of a number that a table's test rows should give
    levels: tuple[float, float] | None
    image: tuple[int, int] | None
    table: ListedRows | None
    plane: Plane | None
    has_targets: bool
    inputs_by_tick: bool
    targets_by_tick: bool
    is_series: bool


@dataclass(frozen=True)
class Units:
    first: int
    size: int


@dataclass(frozen=True)
class Tensor:
    name: Literal["weights", "lateral", "biases"]
    layer: int | None
    first: int
    shape: tuple[int, ...]
    path: str  # as `edit` takes it


@dataclass(frozen=True)
class Choices:
    """What the menus offer."""

    activations: list[Elementwise]  # for any layer; softmax is for the last alone
    losses: list[Loss]
    optimizers: list[Optimiser]
    with_momentum: list[Optimiser]
    rules: list[LearningRule]


def _choices(network: Network) -> Choices:
    """The recurrent network has no softmax, and so no loss that needs it."""
    return Choices(
        activations=ELEMENTWISE,
        losses=[name for name, loss in LOSSES.items() if not (network.recurrent and loss.output == "softmax")],
        optimizers=list(OPTIMISERS),
        with_momentum=[name for name, optimiser in OPTIMISERS.items() if optimiser.takes_momentum],
        rules=RULES,
    )


@dataclass(frozen=True)
class Scene:
    network: Layered | Recurrent  # without its weights
    inputs: int
    outputs: int
    output_numbers: tuple[int, ...]  # what formulas call the outputs; empty if they are counted from 1
    answer_units: list[int]  # in the order of a sample's targets
    learning: str  # the rule, or "none" for a network that can only be walked forward
    starts_at_random: bool
    has_epochs: bool
    has_borders: bool
    absent: list[int]
    frozen: list[int]
    weights: int
    per_epoch: int
    columns: list[Units]
    tensors: list[Tensor]
    letters: Letters
    bias_sign: int
    drawn: bool  # as a figure, and not as matrices; only then are there `ranks` and `symbols`
    has_surface: bool
    ways: Ways
    ranks: list[int]
    symbols: list[Markup]
    data: Data
    choices: Choices


def is_listed(data: Dataset) -> bool:
    """Whether the page lists every row with the network's answer."""
    return len(data.inputs) <= TYPED_ROWS and data.inputs.shape[1] + data.targets.shape[1] <= _LISTED_COLUMNS


def _points(plane: maps.Plane, points: Floats | None, targets: Floats) -> Points:
    if points is None or not len(targets):
        return Points(b"", b"")
    every = math.ceil(len(targets) / _DRAWN_POINTS)
    points, targets = points[::every], targets[::every]
    if len(plane.bounds) == 1:
        points = np.hstack([points[:, :1], unscaled(plane.data.encoding.targets, targets)[:, :1]])
    return Points(packed(points, wide=False), plane.shade(targets).tobytes())


def _plane(data: Dataset) -> Plane | None:
    plane = plane_of(data)
    if plane is None:
        return None
    train = _points(plane, data.points, data.targets)
    test = _points(plane, data.test_points, data.test_targets)
    first = data.encoding.targets[0]
    low, high = (end * first.scale + first.mean for end in plane.span)
    return Plane(plane.bounds, (low, high), plane.by_class, scores.is_one_hot(data), train, test)


def _listed(data: Dataset) -> ListedRows:
    inputs, targets = unscaled(data.encoding.inputs, data.inputs), unscaled(data.encoding.targets, data.targets)
    return ListedRows(inputs.tolist(), targets.tolist(), scores.class_names(data, data.targets))


def _class_count(data: Dataset) -> int:
    outputs = data.targets.shape[1]
    if data.levels is None:
        return 0
    if outputs == 1:
        return 2
    return outputs if scores.is_one_hot(data) else 0


def has_examples(data: Dataset) -> bool:
    target = data.encoding.targets[0]
    return data.levels is None and bool(target.name) and not target.categories and len(data.test_targets) > 0


def _data(setup: Setup) -> Data:
    data, source = setup.data, setup.spec.data
    features = None if isinstance(source, TableData) else source.features
    return Data(
        builtin=source if isinstance(source, BuiltinData) else None,
        imported=isinstance(source, TableData),
        scaled=any(v.mean != 0 or v.scale != 1 for v in (*data.encoding.inputs, *data.encoding.targets)),
        baseline=scores.baseline(data),
        features=list(features) if features else None,
        rows=len(data.inputs),
        few=len(data.inputs) <= FEW_ROWS,
        test_rows=len(data.test_inputs),
        left_out=data.left_out,
        input_names=data.input_names,
        output_names=data.output_names,
        classes=data.classes,
        class_count=_class_count(data),
        has_examples=has_examples(data),
        levels=data.levels,
        image=data.image,
        table=_listed(data) if is_listed(data) else None,
        plane=_plane(data),
        has_targets=data.encoding.has_targets,
        inputs_by_tick=data.encoding.input_ticks > 0,
        targets_by_tick=data.encoding.target_ticks > 0,
        is_series=data.encoding.is_series,
    )


def _ranks(network: Network) -> list[int]:
    """Each parameter's place in the order of updates; frozen ones come after all."""
    ranks = [network.parameters] * network.parameters
    for rank, p in enumerate(p for group in parameter_groups(network) for p in group):
        ranks[p] = rank
    return ranks


def scene(screen: Screen) -> Scene:
    setup, network = screen.shown.setup, screen.network
    symbols = Symbols(network, screen.notation)
    drawn = screen.is_drawn
    return Scene(
        network=setup.network_with(None),
        inputs=network.inputs,
        outputs=network.outputs,
        output_numbers=network.output_numbers,
        answer_units=network.answer_units,
        learning=network.learning,
        starts_at_random=setup.starts_at_random,
        has_epochs=has_epochs(setup.problem),
        has_borders=has_borders(network, setup.data),
        absent=sorted(network.absent),
        frozen=sorted(network.frozen),
        weights=network.weights,
        per_epoch=setup.problem.per_epoch,
        columns=[Units(column.first, column.size) for column in network.columns],
        tensors=[Tensor(*tensor, path=weights.path_of(tensor)) for tensor in network.tensors],
        letters=symbols.letters,
        bias_sign=screen.notation.bias_sign,
        drawn=drawn,
        has_surface=has_surface(network),
        ways=ways_in(network),
        ranks=_ranks(network) if drawn else [],
        symbols=[symbols.parameter(p) for p in range(network.parameters)] if drawn else [],
        data=_data(setup),
        choices=_choices(network),
    )
