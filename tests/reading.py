"""Reads printed formulas as a student with a calculator would."""

import math
from decimal import ROUND_HALF_UP, Decimal

from cases import set_up
from chalknet.core.trace import trace
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update

PLAIN, OTHER = Notation(), Notation(delta="minus", bias="threshold", indices="from_to", letters="z,a,t")
WEIGHT = Notation(bias="weight")
NOTATIONS = (PLAIN, OTHER, WEIGHT)


def update_of(spec, notation=PLAIN, after=0):
    setup = set_up(spec)
    state, _ = setup.problem.advance(setup.start, after)
    return Update(trace(setup.problem, state), notation, getattr(setup.spec.network, "decay", None))


def as_python(piece):
    """Printed numbers as a Python expression, read as a student reads them: from the markup, not from the tree."""
    if isinstance(piece, str):
        return piece.replace("−", "-").replace("·", "*").replace("½", "0.5").replace(";", ",")
    tag, *children = piece
    if tag == "row" and children[0] == "|":
        return f"abs({as_python(children[1])})"
    if tag == "row" and children[0] == ("i", "e"):
        return f"exp({as_python(children[1][1])})"
    parts = [as_python(child) for child in children]
    forms = {"at": "{1}", "sup": "**({0})", "frac": "(({0})/({1}))", "root": "sqrt({0})"}
    return forms[tag].format(*parts) if tag in forms else "".join(parts)


CALCULATOR = {
    "exp": lambda z: math.exp(min(z, 709)),
    "ln": math.log,
    "tanh": math.tanh,
    "sqrt": math.sqrt,
    "sign": lambda z: (z > 0) - (z < 0),
    "step": lambda z: int(z >= 0),
    "sgn": lambda z: 1 if z >= 0 else -1,
}


def assert_comes_out(printed, digits):
    if printed.numbers is None:
        return
    assert not printed.approximate, printed.text()
    got, shown = eval(as_python(printed.numbers), dict(CALCULATOR)), Decimal(as_python(printed.result))
    last = shown.as_tuple().exponent if "e" in as_python(printed.result) else min(shown.as_tuple().exponent, -digits)
    assert Decimal(f"{got:.13g}").quantize(Decimal(1).scaleb(last), ROUND_HALF_UP) == shown, printed.text()
