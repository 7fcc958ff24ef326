"""A small run as text for a link: its set-up, its edits, and the weights at its cursor."""

import base64
import binascii
import zlib
from typing import Any, Literal

from pydantic import TypeAdapter, model_validator

from chalknet import limits
from chalknet.data.dataset import Dataset, StoredDataset
from chalknet.data.resolve import resolve
from chalknet.data.sources import TableData
from chalknet.model import Many, Model
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs.run import Run
from chalknet.runs.setups import no_tables
from chalknet.runs.snapshot import About, Point, Snapshot, finite_points
from chalknet.spec.faults import parse
from chalknet.spec.model import Count, Spec
from chalknet.store import record

VERSION = 1
_CURVE_POINTS = 24
_UNPACKED_BYTES = 300_000
_MOST_PARAMETERS = 20_000  # past this, a run is not even packed to see whether it fits


class _Carried(Model):
    version: Literal[1]
    spec: Spec
    dataset: StoredDataset | None = None  # the rows of an imported table
    progress: record.Progress
    history: Many[Point]
    state: str = ""  # at the cursor, as in a run file
    started_from: Count = 0

    @model_validator(mode="before")
    @classmethod
    def _is_not_newer(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("version"), int) and given["version"] > VERSION:
            raise Refusal("version", "link_too_new")
        return given


_CARRIED = TypeAdapter(_Carried)


def _carried(shown: Snapshot, about: About) -> _Carried:
    """The run up to its cursor."""
    run, setup, now = Run.of(shown), shown.setup, shown.cursor.updates
    run.about = about
    run.timeline.rewrite([edit for edit in shown.edits if edit.updates <= now])
    points = finite_points(run.timeline.history.by_update)
    return _Carried(
        version=1,
        spec=record.pinned_spec(setup),
        dataset=setup.data.stored() if isinstance(setup.spec.data, TableData) else None,
        progress=record.progress_of(run.snapshot()),
        history=points[:: len(points) // _CURVE_POINTS + 1],
        state=base64.b64encode(record.state_bytes(shown.cursor)).decode() if now else "",
        started_from=shown.identity.started_from,
    )


def to_text(shown: Snapshot, about: About) -> str:
    """`about` is what the run is to say of itself where it is opened."""
    too_large = TooLarge("", "link_too_long", limit=limits.LINK_LENGTH)
    table_values = shown.setup.data.inputs.size if isinstance(shown.setup.spec.data, TableData) else 0
    if shown.setup.problem.network.parameters + table_values > _MOST_PARAMETERS:
        raise too_large
    written = _carried(shown, about).model_dump_json().encode()
    text = base64.urlsafe_b64encode(zlib.compress(written, 9)).decode().rstrip("=")
    if len(text) > limits.LINK_LENGTH or len(written) > _UNPACKED_BYTES:
        raise too_large
    return text


def from_text(text: str) -> Run:
    """A new run, which is not listed until it is worked on."""
    unpacker = zlib.decompressobj()
    try:
        written = unpacker.decompress(base64.urlsafe_b64decode(f"{text}==".encode()), _UNPACKED_BYTES + 1)
        if not unpacker.eof:
            raise Refusal("setup", "link_damaged")
        carried = parse(_CARRIED, written)
        states = {carried.progress.updates: base64.b64decode(carried.state.encode())} if carried.state else {}
    except (binascii.Error, zlib.error, UnicodeError):
        raise Refusal("setup", "link_damaged") from None
    data = Dataset.from_stored(carried.dataset) if carried.dataset else resolve(carried.spec.data, no_tables)
    return record.revive(carried.spec, data, carried.progress, states, carried.history, carried.started_from)
