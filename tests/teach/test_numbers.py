import pytest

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
