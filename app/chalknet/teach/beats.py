"""Beats: each small step of an update, with its lines of arithmetic, its sentence and what is known by then."""

from dataclasses import dataclass

from chalknet.core.optimisers import OPTIMISERS
from chalknet.core.problem import Problem
from chalknet.teach.formulas import backward, correction, descent, forward
from chalknet.teach.formulas.carried import Carried
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.line import Line, Printed, print_line
from chalknet.teach.formulas.markup import letter, row
from chalknet.teach.formulas.quantities import Sample, Update, derived
from chalknet.teach.matrices.equations import matrix_form
from chalknet.teach.matrices.printing import PrintedForm, print_form
from chalknet.teach.outline import ABOUT_A_UNIT, STRIDES, Kind, Outline, Phase, Spot, Stride, outline
from chalknet.teach.sentences import sentence_of

_LISTED_VALUES = 10


@dataclass(frozen=True)
class Known:
    """What the diagram may show at a beat. Units below `sums` have their sum, and so on; counts are in beat order."""

    sums: int
    outputs: int
    error: bool
    deltas: int
    updates: int


@dataclass(frozen=True)
class Beat:
    index: int
    phase: Phase
    kind: Kind
    slot: int | None  # the sample of the batch that is on the diagram; None while the batch is taken as a whole
    unit: int | None
    parameter: int | None
    sentence: str  # a key in the message catalogues, to be filled with `values`
    values: dict[str, int]
    lines: list[Printed]
    matrices: PrintedForm | None  # the same for the whole layer, if the notation asks for that
    known: Known  # in the check phase, `sums`, `outputs` and `error` speak of the values after the update
    carried: list[float]  # on the forward route, ∂s/∂p of the neurons that it has reached, from the first on
    steps: dict[Stride, tuple[int | None, int | None]]  # where a step back and forward lands; None leaves the update


def _carry_lines(carried: Carried, unit: int) -> list[Line]:
    """The first tick takes one beat: all but the parameter's own neuron have 0 there."""
    first = carried.sample.update.network.columns[0].units
    others = [other for other in range(first.start, first.stop) if other != unit] if unit < first.stop else []
    return [*map(carried.line, others), carried.line(unit)]


def _carried_by(update: Update, spot: Spot) -> list[float]:
    if spot.kind not in ("carry", "arrival"):
        return []
    network, first = update.network, update.network.columns[0].units
    p, end = (spot.subject, network.output_units.stop) if spot.parameter is None else (spot.parameter, spot.subject + 1)
    return Carried(update.sample(spot.slot), p).values[first.start : max(end, first.stop)]


def _given(sample: Sample) -> list[Leaf]:
    network = sample.update.network
    inputs = network.inputs if network.inputs <= _LISTED_VALUES else 0
    targets = min(len(network.answer_units), _LISTED_VALUES) if network.has_targets else 0
    return [*map(sample.output, range(inputs)), *map(sample.target, range(targets))]


def lines_at(update: Update, spot: Spot) -> list[Line]:
    """The formula trees of one beat."""
    network, subject = update.network, spot.subject
    sample = update.sample(spot.slot, after=spot.phase == "check")
    match spot.kind:
        case "sample":
            return [Line(leaf) for leaf in _given(sample)]
        case "neuron":
            column, place = network.locate(subject)
            decay = forward.decay_line(update, column) if place == 0 and not sample.after else None
            return [*filter(None, [decay]), forward.sum_line(sample, subject), forward.output_line(sample, subject)]
        case "sum":
            return [forward.sum_line(sample, subject)]
        case "softmax":
            return [forward.output_line(sample, subject)]
        case "error" if sample.after:
            line = forward.error_line(sample)
            return [line, derived(row("Δ", letter("E")), line.result - update.sample(spot.slot).error())]
        case "error":
            return [*forward.tick_error_lines(sample), forward.error_line(sample)]
        case "miss":
            return [correction.miss_line(sample, subject)]
        case "own":
            return [backward.own_delta_line(sample, subject)]
        case "delta":
            return [backward.delta_line(sample, subject)]
        case "carry":
            return _carry_lines(Carried(sample, spot.parameter or 0), subject)
        case "arrival":
            return [Carried(sample, subject).gradient_line()]
        case "gradient":
            return backward.gradient_lines(sample, subject)
        case "total":
            return [backward.total_line(update, subject)]
        case "update" if network.backpropagates:
            return descent.update_lines(update, subject)
        case "update":
            return correction.step_lines(update, subject)
    before, after = forward.batch_error_line(update, False), forward.batch_error_line(update, True)
    return [before, after, derived(row("Δ", letter("E")), after.result - before.result)]


def works_out(update: Update, spot: Spot) -> bool:
    """Whether the beat finds one value that a class could be asked for."""
    return spot.kind != "change" and any(line.formula for line in lines_at(update, spot))


def _known(update: Update, order: Outline, spot: Spot) -> Known:
    network, done = update.network, spot.done + 1
    units, first = network.units, network.columns[0].first
    sums, outputs = {
        "sample": (first, first),
        "neuron": (spot.subject + 1, spot.subject + 1),
        "sum": (spot.subject + 1, network.columns[-1].first),
        "softmax": (units, spot.subject + 1),
    }.get(spot.kind, (units, units))
    all_deltas = network.outputs if order.is_forward else units
    deltas = {"forward": 0, "error": 0, "backward": done}.get(spot.phase, all_deltas)
    return Known(
        sums,
        outputs,
        error=network.backpropagates and spot.kind not in ("sample", "neuron", "sum", "softmax"),
        deltas=deltas if network.backpropagates and spot.kind != "own" else 0,
        updates={"update": done, "check": network.parameters}.get(spot.phase, 0),
    )


def beat_at(update: Update, index: int, digits: int) -> Beat:
    order = outline(update.network, update.batch, update.notation.route)
    spot = order.spot(index)
    lines = lines_at(update, spot)
    sentence, values = sentence_of(update, spot, lines)
    return Beat(
        index,
        spot.phase,
        spot.kind,
        slot=None if update.batch > 1 and spot.kind in ("total", "update", "change") else spot.slot,
        unit=spot.subject if spot.kind in ABOUT_A_UNIT else None,
        parameter=spot.subject if spot.kind in ("arrival", "gradient", "total", "update") else spot.parameter,
        sentence=sentence,
        values=values,
        lines=[print_line(line, digits) for line in lines],
        matrices=print_form(matrix_form(update, spot), digits) if update.notation.form == "matrices" else None,
        known=_known(update, order, spot),
        carried=_carried_by(update, spot),
        steps={stride: (order.before(index, stride), order.after(index, stride)) for stride in STRIDES},
    )


@dataclass(frozen=True)
class Numbers:
    """One sample's values for the diagram, by unit, in the reader's notation."""

    index: int
    sums: list[float]
    outputs: list[float]
    deltas: list[float]
    targets: list[float]
    error: float
    sums_after: list[float]
    outputs_after: list[float]
    error_after: float


def numbers_of(update: Update, slot: int) -> Numbers:
    trace, index = update.trace, update.trace.samples.item(slot)
    return Numbers(
        index,
        *update.sample(slot).values,
        (update.notation.delta_sign * trace.delta[slot]).tolist(),
        trace.problem.d[index].tolist(),
        trace.errors.item(slot),
        *update.sample(slot, after=True).values,
        trace.errors_after.item(slot),
    )


def page_size(problem: Problem) -> int:
    """How many beats to explain at a time, so that one page of them takes a few milliseconds."""
    columns = problem.network.columns
    fan_in = max(sum(block.width for block in column.blocks) for column in columns)
    step_terms = 3 * len(OPTIMISERS[problem.rule.optimiser].memories)
    terms = max(fan_in, *(column.size for column in columns), problem.rule.batch, len(columns), step_terms)
    return max(1, 120 // terms)
