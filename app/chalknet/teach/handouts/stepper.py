"""One HTML file that steps through an update with no server. Every beat is in it; its script shows and hides."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import markupsafe

from chalknet.teach.beats import Beat
from chalknet.teach.figures.figure import Edge, Figure
from chalknet.teach.figures.grid import Room
from chalknet.teach.figures.layout import is_drawn, lay_out
from chalknet.teach.handouts.drawing import Pen
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.fonts import with_fonts
from chalknet.teach.handouts.marks import Mark, Stroke
from chalknet.teach.handouts.subject import Subject, legible
from chalknet.teach.handouts.svg import element

_ROOMS = {"wide": (1180, 440), "narrow": (366, 400)}
# From the bottom up: the glow under active links, links, nodes, the active node, numbers, the active links' numbers.
_GLOW, _LINKS, _FRAME, _ACTIVE, _NUMBERS, _ON_TOP = range(6)
Layer = tuple[int, str]


class _Scenes:
    """What a figure shows at each beat, as pieces of SVG. A piece is drawn once, however many beats show it."""

    def __init__(self, subject: Subject, figure: Figure) -> None:
        self.subject, self.figure, self.pen = subject, figure, Pen(subject, figure)
        self.links, self.values, self.weights = cache(self._links), cache(self._values), cache(self._weights)
        self.focus = cache(self._focus)
        self.frame = self._svg(*self.pen.frame())

    def _svg(self, *marks: Mark) -> str:
        return "".join(element(mark, self.subject.language) for mark in marks)

    def _links(self, after: bool, backward: bool) -> str:
        return self._svg(*(self.pen.link(edge, after, backward) for edge in self.figure.edges))

    def _weights(self, n: int, after: bool) -> str:
        """The label of edge n; past the edges, of a node's bias."""
        edges, pen = self.figure.edges, self.pen
        if n < len(edges):
            return self._svg(pen.weight(edges[n], after))
        node = self.figure.nodes[n - len(edges)]
        return self._svg(*pen.bias_arrow(node, after), *pen.bias(node, after))

    def _values(self, n: int, slot: int | None, after: bool, has: tuple[bool, bool, bool]) -> list[str]:
        """Node n's name, and those of its sum, output and delta that it has by now."""
        node, pen = self.figure.nodes[n], self.pen
        marks: list[Mark] = [*pen.name(node, after)]
        if slot is not None:
            sample, (summed, output, delta) = self.subject.update.sample(slot, after), has
            # With less room, the delta takes the sum's spot, and then the output's.
            if summed and not (delta and len(node.below) < 2):
                marks += pen.sum(node, sample.sum(node.unit), after)
            if output and not (delta and not node.below):
                marks.append(pen.inside(node, sample.output(node.unit)))
            if delta:
                marks.append(pen.delta(node, sample.delta(node.unit), -1))
            marks += pen.target(node, slot)
        return [self._svg(mark) for mark in marks]

    def _focus(self, unit: int | None, parameter: int | None, backward: bool, after: bool) -> list[Layer]:
        """Lights a beat's neuron or parameter, and labels its links where the figure cannot label all."""
        figure, pen = self.figure, self.pen

        def is_active(edge: Edge) -> bool:
            return edge.parameter == parameter or figure.nodes[edge.source if backward else edge.target].unit == unit

        edges = [*filter(is_active, figure.edges)]
        nodes = [node for node in figure.nodes if node.unit == unit or (node.bias and node.bias.parameter == parameter)]
        labels: list[Mark] = [pen.weight(edge, after, backward, "mark") for edge in edges]
        labels += [label for node in nodes if not backward for label in pen.bias(node, after, "mark")]
        return [
            (_GLOW, self._svg(*(Stroke((edge.start, edge.end), "mark", 9) for edge in edges))),
            (_ACTIVE, self._svg(*(pen.shape(node, "mark") for node in nodes))),
            (_ON_TOP, self._svg(*labels)),
        ]

    def at(self, beat: Beat, deltas: set[int | None], moved: set[int | None]) -> Iterator[Layer]:
        """`deltas` are the units whose delta is on show, and `moved` the parameters that have been updated."""
        figure, known, after = self.figure, beat.known, beat.phase == "check"
        backward = beat.phase == "backward"
        yield _LINKS, self.links(after, backward)
        yield _FRAME, self.frame
        yield from self.focus(beat.unit, beat.parameter, backward, after or beat.phase == "update")
        for n, edge in enumerate(figure.edges if figure.all_labels else ()):
            yield _NUMBERS, self.weights(n, edge.parameter in moved)
        for n, node in enumerate(figure.nodes):
            if node.bias and node.bias.always:
                yield _NUMBERS, self.weights(len(figure.edges) + n, node.bias.parameter in moved)
            has = node.role == "neuron" and node.unit < known.sums, node.unit < known.outputs, node.unit in deltas
            yield from ((_NUMBERS, piece) for piece in self.values(n, beat.slot, after, has))
        if known.error and beat.slot is not None:
            yield _NUMBERS, self._svg(self.pen.error(beat.slot, after))


def _timed(subject: Subject, figure: Figure, beats: list[Beat]) -> list[tuple[str, bool, markupsafe.Markup]]:
    """The figure's pieces from the bottom up: the beats that show one, as "0-5 9-9"; whether it is lit; its SVG."""
    scenes = _Scenes(subject, figure)
    spans: dict[Layer, list[list[int]]] = {}
    deltas: set[int | None] = set()
    moved: set[int | None] = set()
    for n, beat in enumerate(beats):
        if beat.phase in ("forward", "check"):
            deltas.clear()
        elif beat.kind == "delta":
            deltas.add(beat.unit)
        elif beat.phase == "update":
            moved.add(beat.parameter)
        for layer in scenes.at(beat, deltas, moved):
            runs = spans.setdefault(layer, [])
            if runs and runs[-1][1] >= n - 1:
                runs[-1][1] = n
            else:
                runs.append([n, n])
    together: dict[tuple[int, str], list[str]] = {}
    for (depth, piece), runs in spans.items():
        if piece:
            together.setdefault((depth, " ".join(f"{first}-{last}" for first, last in runs)), []).append(piece)
    return [
        (when, depth in (_GLOW, _ACTIVE), markupsafe.Markup("".join(together[depth, when])))
        for depth, when in sorted(together)
    ]


def _as_shown(beat: Beat) -> Beat:
    form = beat.matrices
    return replace(beat, sentence=form.sentence, lines=form.lines) if form else beat


def stepper(subject: Subject) -> str:
    beats, update = [*map(_as_shown, subject.beats())], subject.update
    figures = {
        name: lay_out(update.network, update.notation, Room(*size, subject.digits))
        for name, size in _ROOMS.items()
        if is_drawn(update.network)
    }
    page = render(
        "handouts/stepper.html",
        subject=subject,
        beats=beats,
        figures=[(name, figure, _timed(subject, figure, beats)) for name, figure in figures.items()],
        title=subject.heading,
        credit=legible(subject.credit),
        language=subject.language,
    )
    return with_fonts(page)
