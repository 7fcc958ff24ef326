import itertools
import re

import numpy as np
import pytest

from cases import (
    EXAMPLES,
    OPTIMISERS,
    OUTPUTS_AND_LOSSES,
    random_layered,
    random_recurrent,
    random_rule,
    random_sequence,
    random_wiring,
)
from chalknet.core.activations import ACTIVATIONS
from chalknet.messages import catalogue
from chalknet.teach.beats import beat_at
from chalknet.teach.formulas.expression import evaluate
from chalknet.teach.formulas.markup import plain
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.numbers import read, rounds_to
from chalknet.teach.lessons import lessons
from chalknet.teach.matrices.equations import matrix_form
from chalknet.teach.matrices.printing import Brackets, print_equation
from chalknet.teach.outline import outline
from reading import NOTATIONS, update_of

MATRICES = Notation(form="matrices")


def on_paper(printed, f):
    """The right-hand side, worked by NumPy from the printed text alone. Python's precedence is the book's."""
    code, known = "", {"f": f, "softmax": f}
    for n, piece in enumerate(printed.pieces[2:]):
        if isinstance(piece, Brackets):
            known[f"m{n}"] = np.array([[read(plain(cell)) for cell in cells] for cells in piece.cells])
        code += f"m{n}" if isinstance(piece, Brackets) else plain(piece.number)
    code = re.sub(r"(m\d+)·", r"\1@", code).replace("·", "*").replace("⊙", "*").replace("−", "-")
    return eval(code, known)


def activation_at(update, spot):
    column = update.network.columns[update.network.locate(spot.subject)[0]]

    def f(s):
        y = ACTIVATIONS[column.activation].f(column.slope * s)
        return y / y.sum() if column.softmax else y

    return f


def assert_right(update, digits=3):
    order = outline(update.network, update.batch)
    for beat in {order.after(n, "layer") or 0 for n in range(order.beats)}:
        spot = order.spot(beat)
        form = matrix_form(update, spot)
        assert form or spot.kind in ("sample", "error", "miss", "change")
        for equation in form.equations if form and spot.kind != "sample" else ():
            assert form.sentence in catalogue("en")
            cells = list(itertools.product(*map(range, equation.result.shape)))
            assert equation.formula.shape == equation.result.shape
            for i, j in cells:
                assert equation.result.is_found(i, j)
                kernel = equation.result.entry(i, j).value
                assert evaluate(equation.formula.entry(i, j)) == pytest.approx(kernel, rel=1e-9, abs=1e-12)
            printed = print_equation(equation, digits)
            if printed.is_whole:
                got = on_paper(printed, lambda s, spot=spot: activation_at(update, spot)(s))
                for i, j in cells:
                    assert rounds_to(got[i, j], plain(printed.pieces[0].cells[i][j]), digits), printed.as_line().text()


@pytest.mark.parametrize(("activation", "loss"), OUTPUTS_AND_LOSSES)
def test_every_equation_gives_the_kernels_values_and_comes_out_on_paper(activation, loss):
    first = 10 * OUTPUTS_AND_LOSSES.index((activation, loss))
    for seed, notation in enumerate(NOTATIONS, first):
        optimiser = [{}, {}, *OPTIMISERS.values()][seed % 7]
        assert_right(update_of(random_layered(seed, activation, loss, **optimiser), notation, after=2), 2 + seed % 4)


@pytest.mark.parametrize("make", [random_recurrent, random_sequence, random_wiring, random_rule])
def test_so_do_those_of_other_networks(make):
    for seed in range(12):
        assert_right(update_of(make(seed), NOTATIONS[seed // 3 % 3], after=1))


def texts(update, beat):
    return [line.text() for line in beat_at(update, beat, 3).matrices.lines]


def test_the_textbooks_step_reads_as_a_book_has_it():
    update = update_of(EXAMPLES["or"]["spec"], MATRICES)
    assert texts(update, 2) == [
        "s^(1) = W^(1)·x + b^(1) = [0.12 0.35; −0.5 0.24]·[0; 1] + [0.02; −0.015] = [0.37; 0.225]",
        "y^(1) = f(s^(1)) = f([0.37; 0.225]) = [0.591; 0.556]",
    ]
    assert texts(update, 1)[1].endswith("= f([0.37; ?]) = [0.591; ?]")
    assert texts(update, 11)[0].startswith("δ^(1) = ((W^(2))^T·δ^(2)) ⊙ f′(s^(1)) = ([−0.33 −0.08; 0.27 0.79]·[")
    assert texts(update, 14)[0].startswith("W′^(3) = W^(3) − η·δ^(3)·(y^(2))^T = [0.062 0.64] − 0.8·[−0.092]·[")


def test_a_book_that_indexes_from_to_has_the_transposes():
    update = update_of(EXAMPLES["or"]["spec"], MATRICES.model_copy(update={"indices": "from_to"}))
    assert texts(update, 2)[0].startswith("s^(1) = (W^(1))^T·x + b^(1) = [0.12 0.35; −0.5 0.24]·")
    assert texts(update, 11)[0].startswith("δ^(1) = (W^(2)·δ^(2)) ⊙ f′(s^(1)) = ([−0.33 −0.08; 0.27 0.79]·[")
    assert texts(update, 14)[0].startswith("W′^(3) = W^(3) − η·y^(2)·(δ^(3))^T = [0.062; 0.64] − ")


def test_the_perceptrons_rule_is_one_product_and_a_mask_is_explained():
    update = update_of(lessons.lesson("perceptron").spec, MATRICES, after=2)
    assert texts(update, 4) == ["W′ = W + η·e·x^T = [0.3 −0.1] + 0.1·[−1]·[1 0] = [0.2 −0.1]"]
    update = update_of(EXAMPLES["sparse"]["spec"], MATRICES)
    assert texts(update, 9)[0].startswith("W′^(2) = W^(2) − η·((δ^(2)·(y^(1))^T) ⊙ M) = [0.66 −0.05] − ")
    assert beat_at(update, 9, 3).matrices.sentence == "matrix.update_masked"


def test_a_large_matrix_keeps_its_corners_and_the_row_being_worked():
    update = update_of(lessons.lesson("digits").spec, MATRICES)
    sums = beat_at(update, 18, 3).matrices.equations[0]
    result, _, weights, *_ = sums.pieces
    assert (weights.shape, sums.focus) == ((32, 64), (17, 0))
    assert [sums.axes[axis] for axis in weights.axes] == [[0, None, 17, None, 31], [0, 1, None, 63]]
    assert weights.cells[2][3][1] == f"p{17 * 64 + 63}"
    assert [bool(cell) for (cell,) in result.cells] == [True, False, True, False, False]
