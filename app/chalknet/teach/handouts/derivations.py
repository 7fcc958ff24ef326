"""The worksheet's last section: one neuron's or one parameter's derivations, unfolded to the end."""

from collections.abc import Callable
from dataclasses import replace

from chalknet.messages import say
from chalknet.teach.formulas.markup import letter
from chalknet.teach.handouts.circuit import draw_circuit
from chalknet.teach.handouts.document import Block, Grid, Heading, Maths, Picture, Table, Text, Working
from chalknet.teach.handouts.subject import Subject
from chalknet.teach.why.derivation import Topic
from chalknet.teach.why.nudge import Nudge
from chalknet.teach.why.ways import Derivation, check_topic, derive, ways_of

Caption = Callable[[str, str], str]


def _nudges(subject: Subject, nudges: list[Nudge]) -> Grid:
    head: list[Text] = [[Maths(letter("h"))]]
    head += [[say(subject.language, f"why.{word}")] for word in ("predicted", "measured", "ratio")]
    rows = [(nudge.size, nudge.predicted, nudge.measured, nudge.ratio) for nudge in nudges]
    return Grid(head, [[[Maths(cell)] for cell in cells] for cells in rows])


def _workings(subject: Subject, derivation: Derivation) -> list[Working]:
    workings, said = [], ""
    for step in derivation.steps:
        sentence = "" if step.sentence == said else say(subject.language, step.sentence, **step.values)
        said = step.sentence
        workings.append(Working("", sentence, step.lines, "", paired=False))
    if derivation.chain:
        # The factors' own lines stand between the chain in symbols and the chain in numbers.
        total = derivation.chain.total
        workings[0] = replace(workings[0], lines=[replace(total, numbers=None)])
        if derivation.chain.rows:
            words = say(subject.language, "handout.why.together")
            workings.insert(-1, Working("", words, [replace(total, formula=None)], "", paired=False))
    return workings


def derivations(subject: Subject, place: str, slot: int, caption: Caption) -> list[Block]:
    """`caption` numbers a figure or a table."""
    language, network = subject.language, subject.update.network
    ways = ways_of(network, place)
    if not ways:
        check_topic(network, Topic(place=place))
    blocks: list[Block] = []
    for way in ways:
        derivation = derive(subject.update.sample(slot), Topic(place=place, way=way), subject.digits)
        blocks.append(Heading(say(language, f"handout.why.{way}"), minor=True))
        if derivation.circuit:
            words = say(language, "handout.why.circuit")
            blocks.append(Picture(caption("figure", words), draw_circuit(derivation.circuit, words)))
        blocks += _workings(subject, derivation)
        if derivation.nudges:
            words = say(language, "handout.why.table")
            blocks.append(Table(caption("table", words), [_nudges(subject, derivation.nudges)]))
    return blocks
