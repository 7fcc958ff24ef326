"""What a click explains: a parameter's gradient and the error along it, or a neuron's activation curve."""

from dataclasses import dataclass

import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.differences import error_along
from chalknet.core.network import Network
from chalknet.spec.wiring import LinkState, state_of
from chalknet.teach.formulas import backward, correction, forward
from chalknet.teach.formulas.carried import FORMULA_NUMBERS, Carried
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.line import Line, Printed, print_line, print_steps
from chalknet.teach.formulas.markup import Markup, derivative, letter
from chalknet.teach.formulas.quantities import Sample, Update, derived

_CURVE_POINTS = 61
_CURVE_PRODUCTS = 20_000_000  # a curve that would take more multiplications has fewer points
# Past this many terms, the forward route gives its values and leaves out the arithmetic of each.
_ROUTE_TERMS = 1_500
_ROUTE_NEURONS = 12


@dataclass(frozen=True)
class Curve:
    """A function's graph, a point on it with the tangent's slope there, and where the update moves that point."""

    x_symbol: Markup
    y_symbol: Markup
    x: list[float]
    y: list[float]
    point: tuple[float, float]
    slope: float
    moved: tuple[float, float] | None = None


@dataclass(frozen=True)
class Routes:
    """A shared parameter's gradient both ways. Each list of ticks ends in the line that gives ∂E/∂p."""

    formulas: tuple[int, int]  # the source's numbers for the forward and the backward formula
    forward: list[list[Printed]]  # [tick][neuron]: ∂s/∂p
    forward_total: Printed
    backward: list[Printed]  # [tick]
    backward_total: Printed


@dataclass(frozen=True)
class Detail:
    place: str
    symbol: Markup
    sample: int
    lines: list[Printed]
    value: float  # the weight, or the neuron's output
    curve: Curve | None  # None for a link that has no gradient
    routes: Routes | None = None
    state: LinkState | None = None  # of a parameter that can be frozen by itself


def _routes(sample: Sample, p: int, digits: int) -> Routes:
    network, carried = sample.update.network, Carried(sample, p)
    arrival, (*parts, gathered) = carried.gradient_line(), backward.gradient_lines(sample, p)
    worked = network.links <= _ROUTE_TERMS
    ticks = []
    for column in network.columns:
        units = range(network.units)[column.units][:_ROUTE_NEURONS]
        lines = [carried.line(unit) if worked else Line(carried.leaf(unit)) for unit in units]
        ticks.append(print_steps(lines, arrival, digits))
    return Routes(
        formulas=FORMULA_NUMBERS[network.tensor_at(p)[0].name],
        forward=ticks,
        forward_total=print_line(arrival, digits),
        backward=print_steps(parts or [gathered], gathered, digits),
        backward_total=print_line(gathered, digits),
    )


def _error_curve(update: Update, p: int) -> Curve:
    """The batch's error along one parameter, with the others held at their values before the update."""
    trace, sign = update.trace, update.sign(p)
    old, new = trace.before.weights.item(p), trace.after.weights.item(p)
    new = new if abs(new) < 1e100 else old
    reach = max(1.5, 1.5 * abs(new - old))
    points = max(5, min(_CURVE_POINTS, _CURVE_PRODUCTS // (update.batch * update.network.links)))
    x = np.linspace(old - reach, old + reach, points | 1)
    here, there = error_along(trace, p, (old, new)).tolist()
    return Curve(
        update.symbols.parameter(p), letter("E"), (sign * x).tolist(), error_along(trace, p, x).tolist(),
        (sign * old, here), update.gradient(p).value, (sign * new, there),
    )  # fmt: skip


def parameter_detail(sample: Sample, p: int, digits: int) -> Detail:
    update, network, weight = sample.update, sample.update.network, sample.update.weight(p)
    curve = routes = None
    if not network.backpropagates or p in network.absent:
        lines = correction.step_lines(update, p) if network.moves(p) else []
    else:
        curve, routes = _error_curve(update, p), _routes(sample, p, digits) if network.recurrent else None
        lines = [] if routes else backward.gradient_lines(sample, p)
        lines += [backward.total_line(update, p)] if update.batch > 1 else []
    index, printed = update.trace.samples.item(sample.slot), [print_line(line, digits) for line in lines]
    symbol = update.symbols.parameter(p)
    return Detail(f"p{p}", symbol, index, printed, weight.value, curve, routes, state_of(network, p))


def neuron_detail(sample: Sample, unit: int, digits: int) -> Detail:
    update = sample.update
    column = update.network.columns[update.network.locate(unit)[0]]
    s, y = sample.sum(unit), sample.output(unit)
    s_symbol, y_symbol = update.symbols.sum(unit), update.symbols.output(unit)
    reach = max(5 / column.slope, 1.2 * abs(s.value)) if abs(s.value) < 1e100 else 5.0
    x = np.linspace(-reach, reach, 2 * _CURVE_POINTS - 1)
    with np.errstate(all="ignore"):
        if column.softmax:  # with the other sums held, it is a sigmoid moved along s
            others = np.delete(np.array(sample.values[0][column.units]), unit - column.first)
            curve = ACTIVATIONS["sigmoid"].f(column.slope * x - np.logaddexp.reduce(column.slope * others))
        else:
            curve = ACTIVATIONS[column.activation].f(column.slope * x)
    slope = derived(derivative(y_symbol, s_symbol, True), backward.activation_slope(sample, unit) or Leaf(1.0))
    lines = [forward.sum_line(sample, unit), forward.output_line(sample, unit)]
    lines += [] if ACTIVATIONS[column.activation].threshold else [slope]
    graph = Curve(s_symbol, y_symbol, x.tolist(), curve.tolist(), (s.value, y.value), slope.result.value)
    index = update.trace.samples.item(sample.slot)
    return Detail(f"y{unit}", y_symbol, index, [print_line(line, digits) for line in lines], y.value, graph)


def is_place(network: Network, place: str) -> bool:
    """Whether `place`, y and a unit or p and a parameter, names a neuron or a link of this network."""
    parameters = network.weights if network.bias == "none" else network.parameters
    return int(place[1:]) in (range(network.columns[0].first, network.units) if place[0] == "y" else range(parameters))


def detail_of(sample: Sample, place: str, digits: int) -> Detail:
    if place[0] == "y":
        return neuron_detail(sample, int(place[1:]), digits)
    return parameter_detail(sample.update.sample(sample.slot), int(place[1:]), digits)
