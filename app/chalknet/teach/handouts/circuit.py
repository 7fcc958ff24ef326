"""A neuron's gates as a drawing for paper."""

from chalknet.teach.figures.figure import Box, Point
from chalknet.teach.formulas.markup import row
from chalknet.teach.handouts.marks import Drawing, Label, Mark, Shape, Stroke
from chalknet.teach.why.gates import Circuit, Position

_WIDTH, _ROW, _FONT, _RADIUS, _BEND = 720, 58, 15, 17, 48


def draw_circuit(circuit: Circuit, caption: str) -> Drawing:
    def point(spot: Position) -> Point:
        return spot[0] * _WIDTH, (spot[1] + 0.5) * _ROW

    marks: list[Mark] = []
    for wire in circuit.wires:
        (x, y), end = point(wire.start), point(wire.end)
        turn = end[0] - _BEND
        marks.append(Stroke(((x, y), (turn, y), end), "faint", 1.3))
        left = x + _RADIUS if x else 0
        right = end[0] - _RADIUS if y == end[1] else turn
        middle = (left + right) / 2
        marks.append(Label((middle, y - 0.8 * _FONT), row(wire.symbol, " = ", wire.value.text), _FONT, "signal"))
        if wire.gradient:
            marks.append(Label((middle, y + 0.8 * _FONT), wire.gradient.text, _FONT, "delta"))
    for gate in circuit.gates:
        box = Box(*point(gate.at), _RADIUS, _RADIUS)
        marks += [Shape(box, round=True), Label(point(gate.at), gate.symbol, 1.2 * _FONT)]
    return Drawing(_WIDTH, circuit.rows * _ROW, _FONT, marks, caption)
