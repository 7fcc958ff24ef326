"""Backpropagation's gradient, held against one that is measured by nudging each parameter."""

import numpy as np
from pydantic import BaseModel, Field

from chalknet.core import differences
from chalknet.core.trace import Trace
from chalknet.runs.calls import finite
from chalknet.runs.work import Halt, Work, never
from chalknet.spec import weights
from chalknet.spec.learning import check_backpropagates

_MOST_CHECKED = 500


class CheckedParameter(BaseModel):
    path: str
    backpropagated: float
    measured: float
    disagreement: float
    on_corner: bool = Field(description="The nudge crosses a corner, such as ReLU's, so it does not count in `worst`.")


class GradientCheck(BaseModel):
    """Backpropagation against central differences. A large network has an evenly spaced sample of it checked."""

    agrees: bool
    tolerance: float
    worst: float
    parameters: list[CheckedParameter]


def _checked(found: Trace, parameter: int, error: float) -> CheckedParameter:
    computed = found.gradient.item(parameter)
    measured = differences.measured_slope(found, parameter)
    disagreement = differences.disagreement(computed, measured, error)
    return CheckedParameter(
        path=weights.path_to(found.problem.network, parameter),
        backpropagated=computed,
        measured=measured,
        disagreement=disagreement,
        on_corner=disagreement >= differences.TOLERANCE and differences.on_corner(found, parameter),
    )


def check_gradient(found: Trace, halt: Halt = never) -> Work[GradientCheck]:
    problem = found.problem
    check_backpropagates(problem.network)
    errors = finite(found).errors
    error = float(errors.mean() if problem.rule.mean else errors.sum())
    network = problem.network
    numbered = np.arange(network.weights if network.bias == "none" else network.parameters)
    existing = np.delete(numbered, [*network.absent])
    chosen = np.linspace(0, len(existing) - 1, min(len(existing), _MOST_CHECKED)).round().astype(int)
    checked = []
    for parameter in existing[chosen].tolist():
        yield 2 * problem.error_seconds(len(found.samples))
        checked.append(_checked(found, parameter, error))
        if halt():
            break
    worst = max((each.disagreement for each in checked if not each.on_corner), default=0.0)
    tolerance = differences.TOLERANCE
    return GradientCheck(agrees=worst < tolerance, tolerance=tolerance, worst=worst, parameters=checked)
