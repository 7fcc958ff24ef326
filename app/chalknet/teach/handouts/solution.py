"""The worked solution of one update, in the order of a textbook's section, as blocks."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from chalknet.messages import say
from chalknet.teach.beats import Beat
from chalknet.teach.epochs import has_epochs
from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.handouts import given, tables
from chalknet.teach.handouts.abridging import abridged
from chalknet.teach.handouts.derivations import derivations
from chalknet.teach.handouts.document import Block, Facts, Grid, Heading, Paragraph, Picture, Table, Working, phrase
from chalknet.teach.handouts.drawing import draw, paper_figure
from chalknet.teach.handouts.subject import Subject, Which
from chalknet.teach.outline import Phase

_ILLUSTRATED_SAMPLES = 4
# Wider than this many of its own ems, a figure's numbers would print smaller than 5½ points.
_WIDEST_FIGURE = 90


def _solved_by(beat: Beat) -> object:
    """The same for all the beats that one matrix equation covers."""
    return beat.matrices and [equation.pieces[0].symbol for equation in beat.matrices.equations]


def _together(subject: Subject, beats: list[Beat]) -> list[Beat]:
    """The matrix equations, if there are any; and the beats that say more than they do."""
    form = beats[-1].matrices
    if form is None:
        return beats
    says_all = form.sentence != "matrix.update_steps" and all(equation.is_whole for equation in form.equations)
    kept = [replace(beat, matrices=None) for beat in beats if not says_all or subject.note(beat)]
    return [replace(beats[-1], sentence=form.sentence, lines=form.lines), *kept]


class _Writer:
    """Collects blocks, numbers the tables and figures, and says each kind of sentence once."""

    def __init__(self, subject: Subject, worked_samples: int) -> None:
        self.subject = subject
        self.listed_samples = min(subject.update.batch, max(worked_samples, tables.LISTED_SAMPLES))
        self.blocks: list[Block] = []
        self.counts: Counter[str] = Counter()
        self.said = {"beat.update_zero"}  # true of one line, it would read as true of all that follow

    def say(self, key: str, /, **values: str | int) -> str:
        return say(self.subject.language, f"handout.{key}", **values)

    def caption(self, kind: str, words: str) -> str:
        self.counts[kind] += 1
        return self.say(f"numbered.{kind}", number=self.counts[kind], words=words)

    def heading(self, key: str, minor: bool = False, **values: int) -> None:
        words = self.say(f"section.{key}", **values)
        self.blocks.append(Heading(words if minor else self.caption("section", words), minor))

    def table(self, key: str, grids: list[Grid], slot: int = 0) -> None:
        words = self.say(f"table.{key}", sample=self.subject.sample_number(slot), count=self.listed_samples)
        self.blocks.append(Table(self.caption("table", words), grids))

    def picture(self, which: Which, slot: int = 0) -> bool:
        """Adds the figure, if the network can be drawn legibly on a page."""
        if not is_drawn(self.subject.update.network):
            return False
        figure = paper_figure(self.subject, which == "folded")
        if figure.width > _WIDEST_FIGURE * figure.font:
            return False
        drawing = draw(self.subject, which, slot)
        words = [drawing.caption]
        if which == "backward" and not all(node.below for node in figure.nodes if node.role == "neuron"):
            words.append(self.say("figure.deltas_inside"))
        if not self.counts["figure"]:
            words.append(self.say("figure.key"))
            if self.subject.update.network.frozen:
                words.append(self.say("figure.padlock"))
        if not figure.all_labels:
            # The weights before the update are the second table; those after it are the latest.
            words.append(self.say("figure.see_table", number=self.counts["table"] if which == "after" else 2))
        self.blocks.append(Picture(self.caption("figure", " ".join(words)), drawing))
        return True

    def _column(self, beat: Beat) -> int | None:
        network = self.subject.update.network
        if beat.unit is not None:
            return network.locate(beat.unit)[0]
        return None if beat.parameter is None else network.tensor_at(beat.parameter)[0].layer

    def _sentence(self, beats: list[Beat]) -> str:
        """What these beats say that has not been said. A check's verdict is given for every sample."""
        words = []
        for beat in beats:
            if beat.sentence not in self.said or (beat.phase, beat.kind) == ("check", "error"):
                self.said.add(beat.sentence)
                words.append(say(self.subject.language, beat.sentence, **beat.values))
        return " ".join(words)

    def steps(self, beats: list[Beat]) -> None:
        subject = self.subject
        beats = [each for _, group in groupby(beats, _solved_by) for each in _together(subject, list(group))]
        for column, group in groupby(beats, self._column):
            for n, beat in enumerate(group):
                label = tables.column_name(subject, column) if n == 0 and column is not None else ""
                # The updates' sentences name no weight, so they stand together above all of them.
                sentence = self._sentence(beats if beat is beats[0] and beat.phase == "update" else [beat])
                paired = beat.unit is None and len(beat.lines) == 2 and not beat.matrices
                self._add(Working(label, sentence, beat.lines, "" if beat.matrices else subject.note(beat), paired))

    def _add(self, step: Working) -> None:
        """Bare results run on in the same rows."""
        last = self.blocks[-1]
        is_headed = step.label or step.sentence
        if isinstance(last, Working) and last.is_bare and step.is_bare and not is_headed and not last.note:
            self.blocks[-1] = replace(last, lines=[*last.lines, *step.lines], note=step.note)
        else:
            self.blocks.append(step)


def _given(writer: _Writer) -> None:
    subject = writer.subject
    writer.heading("given")
    writer.blocks.append(Facts(given.named(given.facts(subject), subject.language)))
    shown, grids = tables.data_table(subject, writer.listed_samples)
    writer.table(f"data_{shown}", grids)
    writer.blocks += given.legend(subject)
    writer.table("weights", tables.weights_table(subject, after=False))
    if subject.update.network.recurrent:
        writer.picture("folded")


def _close(writer: _Writer, phase: Phase, slot: int) -> None:
    """The figure and the table that sum a phase up."""
    subject, update = writer.subject, writer.subject.update
    if phase == "update":
        writer.table("weights_after", tables.weights_table(subject, after=True))
    elif phase == "check":
        writer.picture("after")
        writer.table("outputs_after", tables.units_table(subject, update.sample(0, after=True).output))
        if update.network.backpropagates:
            key = "outcome" if writer.listed_samples == update.batch else "outcome_first"
            writer.table(key, tables.outcome_table(subject, writer.listed_samples))
    elif slot == 0 or update.batch <= _ILLUSTRATED_SAMPLES:
        if phase == "forward":
            drawn = writer.picture("forward", slot)
            if not drawn and slot == 0:
                writer.blocks.append(Paragraph(phrase(subject.language, "figure.none")))
            writer.table("outputs", tables.units_table(subject, update.sample(slot).output), slot)
        elif phase == "backward" and not writer.picture("backward", slot):
            writer.table("deltas", tables.units_table(subject, update.sample(slot).delta), slot)


def solution(subject: Subject) -> list[Block]:
    beats, samples, by_example = abridged(subject)
    writer = _Writer(subject, samples)
    _given(writer)
    if samples < subject.update.batch:
        writer.blocks.append(Paragraph([writer.say("abridged", batch=subject.update.batch)]))
    if by_example:
        writer.blocks.append(Paragraph([writer.say("by_example")]))
    for phase, group in groupby(beats, lambda beat: beat.phase):
        run = list(group)
        slot = run[0].slot or 0
        within_sample = subject.update.batch > 1 and phase in ("forward", "error", "backward", "gradient")
        if within_sample and phase == "forward":
            writer.heading("sample", sample=subject.sample_number(slot))
        writer.heading(phase, minor=within_sample)
        writer.steps(run)
        _close(writer, phase, slot)
    if has_epochs(subject.update.trace.problem):
        writer.heading("epochs")
        writer.table("epochs", tables.epochs_table(subject))
    if subject.why:
        writer.blocks.append(Heading(writer.caption("section", writer.say("why.section"))))
        writer.blocks += derivations(subject, *subject.why, writer.caption)
    return writer.blocks
