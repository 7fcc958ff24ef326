from itertools import combinations

import pytest

from cases import random_layered, random_recurrent, random_sequence, random_wiring, set_up
from chalknet.teach.figures.grid import Room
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
