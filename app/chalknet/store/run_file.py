"""A run, with its data, as one JSON file that opens on any machine."""

import base64
import binascii
from typing import Any, Final, Literal

from pydantic import Field, NonNegativeInt, model_validator

from chalknet.data.dataset import Dataset, StoredDataset
from chalknet.model import Many, Model
from chalknet.refusals import Refusal
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Point, Snapshot, finite_points
from chalknet.spec.model import Count, Spec
from chalknet.store import record

VERSION: Final = 2


class RunFile(Model):
    format: Literal["chalknet-run"]
    version: Literal[1, 2] = Field(description="Format 2 only added keys and values to format 1.")
    spec: Spec
    dataset: StoredDataset
    progress: record.Progress
    history: Many[Point] = Field(description="[updates, error, test error]")
    checkpoints: dict[NonNegativeInt, str] = Field(
        description="By update: base64 of 3 × parameters little-endian float64."
    )
    started_from: Count = Field(0, description="If a change kept trained weights: the update that they came from.")

    @model_validator(mode="before")
    @classmethod
    def _is_ours_and_not_newer(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        if not isinstance(given, dict) or given.get("format") != "chalknet-run":
            raise Refusal("format", "not_a_run_file")
        if isinstance(given.get("version"), int) and given["version"] > VERSION:
            raise Refusal("version", "file_too_new", found=given["version"], known=VERSION)
        return given


def to_file(snapshot: Snapshot) -> RunFile:
    states = snapshot.timeline.states
    return RunFile(
        format="chalknet-run",
        version=VERSION,
        spec=record.pinned_spec(snapshot.setup),
        dataset=snapshot.setup.data.stored(),
        progress=record.progress_of(snapshot),
        history=finite_points(snapshot.history),
        checkpoints={n: base64.b64encode(record.state_bytes(state)).decode() for n, state in states.items()},
        started_from=snapshot.identity.started_from,
    )


def from_file(file: RunFile) -> Run:
    try:
        states = {n: base64.b64decode(numbers.encode(), validate=True) for n, numbers in file.checkpoints.items()}
    except binascii.Error:
        raise Refusal("checkpoints", "run_damaged") from None
    data = Dataset.from_stored(file.dataset)
    return record.revive(file.spec, data, file.progress, states, file.history, file.started_from)
