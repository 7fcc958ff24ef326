import random
from decimal import ROUND_HALF_UP, Decimal

import pytest

from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.line import Line, print_line
from chalknet.teach.formulas.markup import derivative, letter, plain, row
from chalknet.teach.formulas.numbers import show


@pytest.mark.parametrize(
    ("value", "digits", "printed"),
    [
        (0.6122069, 3, "0.612"),
        (0.640292, 3, "0.640"),
        (0.12, 3, "0.12"),
        (100.0, 3, "100"),
        (-0.0, 3, "0"),
        (0.000385, 3, "0.00039"),
        (-0.0004, 3, "−0.0004"),
        (-3.94e-7, 3, "−3.9e−7"),
        (0.22499999999999998, 2, "0.23"),
        (0.125, 2, "0.13"),
        (1234567.0, 3, "1.23e6"),
        (float("nan"), 3, "—"),
    ],
)
def test_a_number_is_printed_as_a_reader_would_write_it(value, digits, printed):
    assert show(value, digits) == printed


def test_a_difference_in_the_last_binary_digit_is_true_on_paper():
    almost = 1 - 2**-52
    printed = print_line(Line(Leaf(almost - 1, "e"), Leaf(almost, "y") - Leaf(1.0, "d")), 3)
    assert printed.text() == "e = y − d = 0.99999999999999977796 − 1 = −2.2e−16"


def test_a_difference_of_near_numbers_comes_out_in_decimals():
    draw = random.Random(0).uniform
    for _ in range(2000):
        before = draw(0.1, 3)
        after = before + draw(-1e-8, 1e-8)
        printed = print_line(Line(Leaf(after - before), Leaf(after) - Leaf(before)), 9)
        first, second = map(Decimal, plain(printed.numbers).split(" − "))
        result = Decimal(plain(printed.result).replace("−", "-"))
        place = Decimal(1).scaleb(min(result.as_tuple().exponent, -9))
        assert (first - second).quantize(place, ROUND_HALF_UP) == result, printed.text()


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (derivative(letter("E"), letter("w", 12, "(3)"), stacked=True), "∂E/∂w_12^(3)"),
        (("frac", "1", row("1 + ", letter("e"), ("sup", "−(a + b)"))), "1/(1 + e^(−(a + b)))"),
        (("frac", "(a + b)·c", "2·h"), "(a + b)·c/(2·h)"),
        (("frac", "(a) − (b)", ("frac", "1", "2")), "((a) − (b))/(1/2)"),
        (("frac", "a", ("root", "v + 1")), "a/√(v + 1)"),
    ],
)
def test_plain_text_has_only_the_brackets_that_it_needs(markup, text):
    assert plain(markup) == text
