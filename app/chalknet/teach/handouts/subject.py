"""What a handout is about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, get_args

from chalknet import limits
from chalknet.data.dataset import Dataset
from chalknet.messages import LANGUAGES, Language, in_language, say
from chalknet.refusals import Refusal, TooLarge
from chalknet.teach.beats import Beat, beat_at
from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.lessons.lessons import Lesson
from chalknet.teach.outline import Outline, outline

Which = Literal["forward", "backward", "after", "folded"]
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def legible(text: str) -> str:
    """A user's text on one line, without the codes that XML or UTF-8 cannot hold."""
    return " ".join(_UNWRITABLE.sub(" ", text).split())


@dataclass(frozen=True, eq=False)
class Subject:
    update: Update
    data: Dataset
    digits: int = 3
    language: Language = "en"
    title: str = ""
    notes: Mapping[int, str] = field(default_factory=dict)  # a lesson's remarks, by beat
    credit: str = ""
    why: tuple[str, int] | None = None  # a place to derive at the end, and the sample of the batch to do it for

    def __post_init__(self) -> None:
        if not 1 <= self.digits <= 9:
            raise Refusal("digits", "handout_digits", digits=self.digits)
        if self.language not in LANGUAGES:
            raise Refusal("language", "handout_language", known=", ".join(LANGUAGES))

    @property
    def heading(self) -> str:
        return legible(self.title) or say(self.language, "handout.title")

    @property
    def outline(self) -> Outline:
        return outline(self.update.network, self.update.batch, self.update.notation.route)

    def note(self, beat: Beat) -> str:
        return legible(self.notes.get(beat.index, ""))

    def sample_number(self, slot: int) -> int:
        """The row of the data, counted from 1."""
        return int(self.update.trace.samples[slot]) + 1

    def _too_long(self, samples: int) -> TooLarge | None:
        """Why a handout cannot work out so many of the batch's samples. The others still take time in its sums."""
        network = self.update.network
        count = sum(map(len, self.outline.beats_for(samples)))
        count += (self.update.batch - samples) * len(network.answer_units)
        if count > limits.HANDOUT_BEATS:
            return TooLarge("network", "handout_too_long", count=count, limit=limits.HANDOUT_BEATS)
        # A recurrent gradient takes a line for each tick, so beats alone do not bound a handout's length.
        lines = samples * network.parameters * len(network.columns)
        if network.recurrent and lines > limits.HANDOUT_TICK_LINES:
            return TooLarge("network.ticks", "handout_too_many_ticks", count=lines, limit=limits.HANDOUT_TICK_LINES)
        return None

    @property
    def worked_samples(self) -> int:
        """Of a batch that is past the limits, the first sample stands for all."""
        return 1 if self._too_long(self.update.batch) else self.update.batch

    def check_length(self) -> None:
        """Refuses an update with more beats or lines than a handout holds, even for one sample."""
        if refusal := self._too_long(self.worked_samples):
            raise refusal

    def check_figure(self, which: str, slot: int = 0) -> None:
        """Refuses a figure that cannot be drawn of the batch's sample number `slot`."""
        network = self.update.network
        if which not in get_args(Which):
            raise Refusal("which", "no_such_figure", known=", ".join(get_args(Which)))
        if which == "folded" and not network.recurrent:
            raise Refusal("which", "not_folded")
        if (which == "backward" and not network.backpropagates) or (which == "after" and not network.learns):
            raise Refusal("which", "no_such_pass")
        if not 0 <= slot < self.update.batch:
            raise Refusal("slot", "figure_slot", slot=slot, last=self.update.batch - 1)
        if not is_drawn(network):
            raise TooLarge("network", "figure_too_large")

    def beats(self, samples: int | None = None) -> list[Beat]:
        """Those of the batch's first so many samples, and of the batch as a whole."""
        self.check_length()
        spans = self.outline.beats_for(samples or self.worked_samples)
        return [beat_at(self.update, index, self.digits) for span in spans for index in span]


def of_lesson(subject: Subject, lesson: Lesson, as_printed: bool) -> Subject:
    """With the lesson's title and credit; and with its notes, if this is the very update that they are about."""
    said = partial(in_language, language=subject.language)
    notes = {note.beat: said(note.text) for note in lesson.notes if as_printed}
    return replace(subject, title=subject.title or said(lesson.title), notes=notes, credit=said(lesson.credit))
