"""What was made of a table, in words: its target, its inputs, its rows, and the network that learnt it."""

from collections.abc import Iterator, Sequence

from chalknet.data.dataset import Dataset
from chalknet.messages import Language, localise, say
from chalknet.runs.calls import data_used
from chalknet.spec.setup import Setup

_LISTED = 12


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items if len(items) <= _LISTED else [*items[: _LISTED - 2], "…", items[-1]])


def data_lines(data: Dataset, language: Language) -> Iterator[str]:
    used, classes = data_used(data), data.classes
    if classes:
        yield say(language, "report.classes", target=used.targets[0], count=len(classes), classes=_listed(classes))
    else:
        yield say(language, "report.target", target=_listed(used.targets))
    yield say(language, "report.inputs", count=len(used.inputs), inputs=_listed(used.inputs))
    if used.unused:
        reasons = [f"{name} ({say(language, f'unused.{reason}')})" for name, reason in used.unused.items()]
        yield say(language, "report.unused", columns=_listed(reasons))
    rows = "report.windows" if data.encoding.is_series else "report.rows"
    yield say(language, rows, rows=used.rows, test=used.test_rows, left_out=used.left_out)
    if used.filled:
        yield say(language, "report.filled", columns=_listed([f"{name} ({n})" for name, n in used.filled.items()]))
    if used.skipped_lines:
        yield say(language, "import.notes", lines=_listed([str(line) for line in used.skipped_lines]))


def network_line(setup: Setup, language: Language) -> str:
    network, training = setup.problem.network, setup.spec.training
    layers = network.columns[-1:] if network.recurrent else network.columns
    shape = " → ".join([str(network.inputs), *(f"{layer.size} {layer.activation}" for layer in layers)])
    settings = training.model_dump(include={"loss", "optimizer", "rate", "batch", "l2"})
    return say(language, "report.network", shape=shape, **settings)


def baseline_line(data: Dataset, baseline: float, language: Language) -> str:
    if data.levels is None:
        return say(language, "report.baseline_mean", score=localise(f"{baseline:z.3f}", language))
    return say(language, "report.baseline_class", score=localise(f"{baseline:.1%}", language))
