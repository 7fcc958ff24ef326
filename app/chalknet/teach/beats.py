"""Beats: each small step of an update, with its lines of arithmetic, its sentence and what is known by then."""

from dataclasses import dataclass

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.optimisers import OPTIMISERS
from chalknet.core.problem import Problem
from chalknet.teach.formulas import backward, correction, descent, forward
from chalknet.teach.formulas.carried import FORMULA_NUMBERS, Carried
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.line import Line, Printed, print_line
from chalknet.teach.formulas.markup import letter, row
from chalknet.teach.formulas.quantities import Sample, Update, derived
from chalknet.teach.matrices.equations import matrix_form
from chalknet.teach.matrices.printing import PrintedForm, print_form
from chalknet.teach.outline import STRIDES, Kind, Phase, Spot, Stride, outline

_LISTED_VALUES = 10
_ABOUT_A_UNIT = ("neuron", "sum", "softmax", "miss", "delta", "own", "carry")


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


def _miss_sentence(update: Update, line: Line) -> str:
    if not update.network.learns:
        return "walked_wrong" if line.result.value else "walked_right"
    return "miss_low" if line.result.value > 0 else "miss_high" if line.result.value else "miss_none"


def _sentence(update: Update, spot: Spot, lines: list[Line]) -> tuple[str, dict[str, int]]:
    network, rule = update.network, update.rule
    name: str = spot.kind
    values = {"sample": update.trace.samples.item(spot.slot) + 1, "batch": update.batch}
    if spot.parameter is not None:
        column, place = network.locate(spot.subject)
        tensor, own, _ = network.tensor_at(spot.parameter)
        values |= {"column": column + 1, "neuron": place + 1, "formula": FORMULA_NUMBERS[tensor.name][0]}
        name = "carry_first" if column == 0 else "carry_own" if place == own else "carry"
    elif spot.kind == "sample":
        name += "_alone" if not network.has_targets else "_ticks" if network.inputs_by_tick else ""
    elif spot.kind in _ABOUT_A_UNIT:
        column, place = network.locate(spot.subject)
        values |= {"column": column + 1, "neuron": network.number(column, place)}
        activation = network.columns[column].activation
        if spot.kind == "delta" and column == len(network.columns) - 1:
            name = "output_delta" if place < network.outputs else "unused_delta"
            if name == "output_delta" and activation in ("linear", "softmax"):
                name = f"{activation}_delta"
            name = "plain_delta" if rule.cancels_derivative and place < network.outputs else name
        elif spot.phase == "check":
            name = "again"
        if (
            spot.kind == "delta"
            and ACTIVATIONS[activation].switches_off
            and name != "unused_delta"
            and not update.trace.y[spot.slot, spot.subject]
        ):
            name = "off_delta"
        if name == "miss":
            name = _miss_sentence(update, lines[0])
        if name == "delta" and network.target_of(spot.subject) is not None:
            name = "delta_with_target"
        if name == "delta" and not any(network.outgoing(spot.subject)):
            name = "delta_cut_off"
        if name == "neuron" and ACTIVATIONS[activation].threshold:
            name = "fires" if lines[-1].result.value > 0 else "stays_off"
        if name == "neuron" and not network.recurrent and network.columns[column].blocks[0].width > forward.LONG_SUM:
            name = "neuron_long"
        if network.recurrent and name in ("neuron", "delta", "again"):
            name += "_unfed" if name == "neuron" and place >= network.columns[0].blocks[0].rows else "_tick"
    elif spot.kind == "change" or (spot.kind == "error" and spot.phase == "check"):
        change = lines[-1].result.value
        name = ("batch_" if spot.kind == "change" else "") + ("fell" if change < 0 else "rose" if change else "same")
    elif spot.kind == "error":
        name = "error_ticks" if network.targets_by_tick else "error_" + rule.loss
    elif spot.kind == "arrival" and network.targets_by_tick:
        name = "arrival_ticks"
    elif spot.kind == "gradient" and network.recurrent:
        name = "gradient_ticks"
    elif spot.kind == "total":
        name = "total_mean" if rule.mean else "total_sum"
    elif spot.kind == "update":
        if not network.backpropagates:
            name = f"update_{network.learning}" if lines[-2].result.value else "update_zero"
        elif not rule.plain:
            name = "update_momentum" if rule.momentum else f"update_{rule.optimiser}"
        elif spot.subject >= network.weights:
            name = "update_threshold" if update.notation.bias == "threshold" else "update_bias"
        elif rule.penalised:
            name = "update_penalty"
        elif lines[-2].result.value == 0:
            name = "update_zero"
    return f"beat.{name}", values


def _known(update: Update, spot: Spot) -> Known:
    network, done = update.network, spot.done + 1
    units, first = network.units, network.columns[0].first
    sums, outputs = {
        "sample": (first, first),
        "neuron": (spot.subject + 1, spot.subject + 1),
        "sum": (spot.subject + 1, network.columns[-1].first),
        "softmax": (units, spot.subject + 1),
    }.get(spot.kind, (units, units))
    is_forward = outline(network, update.batch, update.notation.route).is_forward
    deltas = {"forward": 0, "error": 0, "backward": done}.get(spot.phase, network.outputs if is_forward else units)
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
    sentence, values = _sentence(update, spot, lines)
    return Beat(
        index,
        spot.phase,
        spot.kind,
        slot=None if update.batch > 1 and spot.kind in ("total", "update", "change") else spot.slot,
        unit=spot.subject if spot.kind in _ABOUT_A_UNIT else None,
        parameter=spot.subject if spot.kind in ("arrival", "gradient", "total", "update") else spot.parameter,
        sentence=sentence,
        values=values,
        lines=[print_line(line, digits) for line in lines],
        matrices=print_form(matrix_form(update, spot), digits) if update.notation.form == "matrices" else None,
        known=_known(update, spot),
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
