"""One-off calls on a spec: trace, train and predict. REST, the CLI and `import chalknet` all use these."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, SerializationInfo, SerializerFunctionWrapHandler, field_serializer

from chalknet import limits
from chalknet.core.network import Floats
from chalknet.core.predict import predict
from chalknet.core.problem import State
from chalknet.core.trace import Trace, trace
from chalknet.data.dataset import Dataset
from chalknet.data.sequences import by_tick
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs.setups import prepare
from chalknet.runs.training import Status, train_to
from chalknet.runs.work import Halt, Work, finish, never
from chalknet.spec import weights
from chalknet.spec.learning import check_learns
from chalknet.spec.model import Spec, Stop, Training
from chalknet.spec.network import Layered, NetworkSpec, Recurrent
from chalknet.spec.setup import Setup, input_ticks
from chalknet.teach.scores import baseline, r_squared, score


def warm_up() -> None:
    """Compiles the kernel, or loads it from its cache."""
    layered = {"inputs": 1, "layers": [{"size": 1}]}
    setup = prepare(Spec.model_validate({"network": layered, "data": {"inputs": [[1]], "targets": [[1]]}}))
    trace(setup.problem, setup.start)
    finish(train(setup, Stop(updates=1)))


class HasNetwork(BaseModel):
    network: NetworkSpec

    @field_serializer("network", mode="wrap")
    def _without_absent_biases(  # type: ignore[no-untyped-def]
        self, network: Layered | Recurrent, dump: SerializerFunctionWrapHandler, info: SerializationInfo
    ):
        dumped = dump(network)
        for layer in dumped.get("layers", ()):
            if layer["biases"] is None:
                del layer["biases"]
            if info.mode_is_json() and layer["weights"]:  # so that other threads can run between the rows
                layer["weights"] = (row for row in layer["weights"])
        return dumped


class SampleTrace(BaseModel):
    """Lists of lists are [layer or tick][neuron], without the inputs. δ is +∂E/∂s.

    Under the perceptron's rule δ is y − d, and under Hebb's −d. With no targets, all but the forward pass is null.
    """

    index: int
    sums: list[list[float]]
    outputs: list[list[float]]
    deltas: list[list[float]] | None = None
    error: float | None = None
    input_gradient: list[float] | list[list[float]] | None = Field(None, description="∂E/∂x, shaped as the input.")
    outputs_after: list[list[float]] | None = None
    error_after: float | None = None


class TraceAnswer(HasNetwork):
    samples: list[SampleTrace]
    gradient: dict[str, Any] | None = Field(description="∂E/∂w of the batch, under the same weight keys as `network`.")


def sample_trace(found: Trace, slot: int) -> SampleTrace:
    network = found.problem.network

    def by_column(values: Floats) -> list[list[float]]:
        units = values[slot].tolist()
        return [units[column.units] for column in network.columns]

    sample = SampleTrace(index=found.samples.item(slot), sums=by_column(found.s), outputs=by_column(found.y))
    if network.learns:
        sample.deltas = by_column(found.delta)
        sample.error = found.errors.item(slot)
        sample.outputs_after = by_column(found.y_after)
        sample.error_after = found.errors_after.item(slot)
    if network.backpropagates:
        sample.input_gradient = by_tick(found.input_gradient[slot].tolist(), input_ticks(network))
    return sample


def finite(found: Trace) -> Trace:
    if not found.finite or not np.isfinite(found.input_gradient).all():
        raise Refusal("training.rate", "overflow")
    return found


def trace_answer(setup: Setup, found: Trace, slots: Sequence[int] | None = None) -> TraceAnswer:
    network = setup.problem.network
    if network.has_targets:
        check_learns(network)
    return TraceAnswer(
        network=setup.network_with(finite(found).after.weights),
        samples=[sample_trace(found, slot) for slot in (range(len(found.samples)) if slots is None else slots)],
        gradient=weights.nest(network, found.gradient) if network.learns else None,
    )


class Result(BaseModel):
    """`epochs` counts whole epochs. Accuracy is given when the targets are classes, and R² when they are numbers."""

    status: Status
    updates: int
    epochs: int
    error: float
    test_error: float | None = None
    accuracy: float | None = None
    test_accuracy: float | None = None
    r2: float | None = None
    test_r2: float | None = None


class DataUsed(BaseModel):
    """What was learnt from what. Columns go by name; those of a table that has none, as `column 1`."""

    rows: int = Field(description="The rows used, test rows included.")
    test_rows: int
    left_out: int = Field(description="Rows that have no target.")
    inputs: list[str]
    targets: list[str]
    unused: dict[str, str] = Field({}, description="Why the guess left out each other column of a table.")
    filled: dict[str, int] = Field({}, description="How many gaps were filled in each input.")
    skipped_lines: list[int] = Field([], description="The file's titles, remarks and totals.")


class TrainAnswer(HasNetwork, Result):
    """`training` and `stop` are those that were used, given or fitted."""

    baseline: float | None = Field(description="The test accuracy or R² of guessing the commonest class or the mean.")
    data: DataUsed
    training: Training
    stop: Stop


def data_used(data: Dataset) -> DataUsed:
    inputs, targets, omitted = data.encoding.inputs, data.encoding.targets, data.omissions
    inputs = inputs[: len(inputs) // (data.encoding.input_ticks or 1)]
    targets = targets[: len(targets) // (data.encoding.target_ticks or 1)]
    names = [
        v.name or f"{letter}{n}" for letter, side in (("x", inputs), ("y", targets)) for n, v in enumerate(side, 1)
    ]
    names = omitted.used if omitted else names
    return DataUsed(
        rows=len(data.inputs) + len(data.test_inputs),
        test_rows=len(data.test_inputs),
        left_out=data.left_out,
        inputs=names[: len(inputs)],
        targets=names[len(inputs) :],
        unused=omitted.unused if omitted else {},
        filled=omitted.filled if omitted else {},
        skipped_lines=list(omitted.skipped_lines) if omitted else [],
    )


def train(
    setup: Setup, stop: Stop, halt: Halt = never, progress: Callable[[int], object] | None = None
) -> Work[tuple[State, Status]]:
    """Trains from the start until `stop`, until the numbers diverge, or until told to halt."""
    check_learns(setup.problem.network)
    if stop == Stop():
        raise Refusal("stop", "no_stop")
    end = stop.last_update(setup.problem.per_epoch)
    return train_to(setup.problem, setup.start, end, stop.error or 0.0, halt, progress)


def result(setup: Setup, state: State, status: Status) -> Result:
    problem, w = setup.problem, state.weights
    fit, test = (score(problem.network, w, setup.data, test) for test in (False, True))
    test_error = setup.test_error(w)
    return Result(
        status=status,
        updates=state.updates,
        epochs=state.updates // problem.per_epoch,
        error=problem.error(w),
        test_error=test_error if test_error is not None and math.isfinite(test_error) else None,
        accuracy=fit.accuracy if fit else None,
        test_accuracy=test.accuracy if test else None,
        r2=r_squared(problem.network, w, setup.data, test=False),
        test_r2=r_squared(problem.network, w, setup.data, test=True),
    )


def train_answer(setup: Setup, stop: Stop, state: State, status: Status) -> TrainAnswer:
    return TrainAnswer(
        **vars(result(setup, state, status)),
        network=setup.network_with(state.weights),
        baseline=baseline(setup.data),
        data=data_used(setup.data),
        training=setup.spec.training,
        stop=stop,
    )


def outputs_for(setup: Setup, w: Floats, rows: Floats | Sequence[Sequence[Any]]) -> Floats:
    """[row, output] for new raw rows, which are scaled as the training rows were. A sequence's ticks lie end to end."""
    network = setup.problem.network
    if not isinstance(rows, np.ndarray):
        rows = setup.flat_rows(rows)
    if len(rows) * network.links > limits.EPOCH_WORK:
        raise TooLarge("inputs", "epoch_too_long", count=len(rows) * network.links, limit=limits.EPOCH_WORK)
    outputs = predict(network, w, setup.data.encode(rows))
    is_finite = np.isfinite(outputs).all(axis=1)
    if not is_finite.all():
        raise Refusal(f"inputs.{is_finite.argmin()}", "overflow")
    return outputs
