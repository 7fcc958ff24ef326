"""Keeps a worked solution to a length that anyone would print, by leaving out working that repeats itself."""

from dataclasses import replace
from typing import NamedTuple

from chalknet.teach.beats import Beat, lines_at
from chalknet.teach.formulas.expression import leaves
from chalknet.teach.handouts.subject import Subject

_MOST_ROWS = 850  # about 24 pages of A4
_NUMBERS_IN_A_ROW = 5


class Abridged(NamedTuple):
    beats: list[Beat]
    samples: int  # of the batch that are worked out
    by_example: bool  # whether one beat of each kind is worked out, and the others give only their results


def _fits(subject: Subject, samples: int) -> bool:
    rows = 0.0
    for span in subject.outline.beats_for(samples):
        for index in span:
            for line in lines_at(subject.update, subject.outline.spot(index)):
                rows += 1 + sum(1 for _ in leaves(line.formula or line.result)) / _NUMBERS_IN_A_ROW
            if rows > _MOST_ROWS:
                return False
    return True


def _kind(subject: Subject, beat: Beat) -> object:
    """The same for beats that do the same arithmetic in one layer, or on one matrix."""
    network = subject.update.network
    tensor = None if beat.parameter is None else network.tensor_at(beat.parameter)[0]
    column = None if beat.unit is None or tensor else network.locate(beat.unit)[0]
    return beat.phase, beat.sentence, tensor, column


def _by_example(subject: Subject, beats: list[Beat]) -> list[Beat]:
    """A neuron keeps its sum and its output, and anything else its last result."""
    seen, shortened = set(), []
    for beat in beats:
        kind = _kind(subject, beat)
        if kind in seen and not subject.note(beat):
            kept = beat.lines if beat.kind in ("neuron", "error") else beat.lines[-1:]
            beat = replace(beat, lines=[replace(line, formula=None, numbers=None, approximate=False) for line in kept])
        seen.add(kind)
        shortened.append(beat)
    return shortened


def abridged(subject: Subject) -> Abridged:
    """All the beats, if they fit. Failing that, the first sample's; and failing that, one of each kind of those."""
    subject.check_length()
    for samples in dict.fromkeys((subject.worked_samples, 1)):
        if _fits(subject, samples):
            return Abridged(subject.beats(samples), samples, False)
    return Abridged(_by_example(subject, subject.beats(1)), 1, True)
