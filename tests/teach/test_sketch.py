from dataclasses import replace
from itertools import combinations

import pytest

from cases import random_layered, random_recurrent, random_sequence, random_wiring, set_up
from chalknet.teach.figures.grid import Room
from chalknet.teach.figures.layout import lay_out
from chalknet.teach.figures.sketch import sketch
from chalknet.teach.formulas.notation import Notation


@pytest.mark.parametrize("make", [random_layered, random_recurrent, random_sequence, random_wiring])
@pytest.mark.parametrize("room", [Room(370, 330, 2, True), Room(940, 470, 2, False, (120, 80))], ids=["phone", "wide"])
def test_a_sketch_has_every_neuron_and_link_inside_its_room_and_no_neuron_on_another(make, room):
    for seed in range(12):
        network = set_up(make(seed)).problem.network
        figure, first = sketch(network, Notation(), room), network.columns[0].first
        assert [node.unit for node in figure.nodes] == [*range(network.inputs), *range(first, network.units)]
        for x, y, dx, dy in (node.box for node in figure.nodes):
            assert dx <= x <= room.width - dx
            assert dy <= y <= room.height - dy
        assert not any(a.box.meets(b.box) for a, b in combinations(figure.nodes, 2))
        drawn = {(figure.nodes[edge.source].unit, figure.nodes[edge.target].unit) for edge in figure.edges}
        links = {(link.source, unit) for unit in range(first, network.units) for link in network.incoming(unit)}
        assert drawn == {link for link in links if link[0] is not None and not network.inputs <= link[0] < first}


@pytest.mark.parametrize("draw", [lay_out, sketch])
@pytest.mark.parametrize("size", [(380, 330), (380, 380), (400, 470), (940, 400)], ids=str)
def test_long_names_are_inside_the_figure_and_beyond_the_ends_of_its_links(draw, size):
    named = 0
    for seed in range(12):
        figure = draw(set_up(random_layered(seed)).problem.network, Notation(), Room(*size, names=(150, 150)))
        first, last = min(edge.start[0] for edge in figure.edges), max(edge.end[0] for edge in figure.edges)
        for name in (node.name for node in figure.nodes if node.name):
            left = name.at[0] - name.width * {"start": 0, "middle": 0.5, "end": 1}[name.anchor]
            assert -1 <= left <= figure.width - name.width + 1
            assert name.at[1] + 15 * name.lines - 8 <= figure.height
            # Links meet a circle a little inside its box.
            assert left + name.width <= first + 12 or left >= last - 12
            named += 1
    assert named > 20


@pytest.mark.parametrize("draw", [lay_out, sketch])
@pytest.mark.parametrize("make", [random_layered, random_recurrent, random_sequence])
def test_whatever_is_frozen_has_a_padlock_and_nothing_else_has(draw, make):
    for seed in range(6):
        network = set_up(make(seed)).problem.network
        network = replace(network, frozen=frozenset(range(0, network.parameters, 2)))
        figure = draw(network, Notation(), Room(380, 330))
        assert [bool(edge.lock) for edge in figure.edges] == [edge.parameter % 2 == 0 for edge in figure.edges]
        for node in (node for node in figure.nodes if node.role == "neuron"):
            column, i = network.locate(node.unit)
            assert bool(node.lock) == (network.bias != "none" and (network.columns[column].biases + i) % 2 == 0)
