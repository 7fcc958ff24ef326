"""A student with a calculator, who sees only a question's printed text. It shares no code with the judge."""

import math
import re
from functools import cache

_WORDS = {"−": "-", "·": "*", "^": "**", ";": ",", "½": "half", "√": "sqrt", "e^": "e**", "sign(": "sign("}
_WORDS |= {name: name for name in ("tanh(", "max(", "ln(", "sgn(", "step(")}
_KEYS = {
    "e": math.e, "half": 0.5, "sqrt": math.sqrt, "tanh": math.tanh, "ln": math.log, "max": max, "abs": abs,
    "sign": lambda z: (z > 0) - (z < 0), "sgn": lambda z: 1 if z >= 0 else -1, "step": lambda z: int(z >= 0),
    "__builtins__": {},
}  # fmt: skip


@cache
def _compiled(code):
    assert re.fullmatch(r"[\w .,()\[\]*/+-]+", code, re.ASCII), f"not everything is given in {code}"
    return compile(code, "question", "eval")


def _as_python(formula, symbols):
    words = _WORDS | {symbol: f"known[{n}]" for n, symbol in enumerate(symbols)}
    longest_first, code = sorted(words, key=len, reverse=True), ""
    while formula:
        word = next((word for word in longest_first if formula.startswith(word)), formula[0])
        code, formula = code + words.get(word, word), formula[len(word) :]
    return _compiled(re.sub(r"\|([^|]+)\|", r"abs(\1)", code))


class Paper:
    """`formulas` read "y = 2·x = ?", and `givens` read "x = 0.5"."""

    def __init__(self, formulas, givens):
        pairs = [line.split(" = ") for line in givens]
        self.givens = {symbol: float(number.replace("−", "-")) for symbol, number in pairs}
        assert len(self.givens) == len(givens), "a symbol is given twice"
        self.formulas = dict(line.split(" = ")[:2] for line in formulas)
        self.symbols = [*self.givens, *self.formulas]
        self.asked = self.symbols[-1]
        self._code = {symbol: _as_python(formula, self.symbols) for symbol, formula in self.formulas.items()}

    def work(self, instead=None, **keys):
        """Every value by its symbol, with those in `instead` taken wrongly."""
        known = []
        for symbol in self.symbols:
            if instead and symbol in instead:
                known.append(instead[symbol])
            elif symbol in self.givens:
                known.append(self.givens[symbol])
            else:
                known.append(eval(self._code[symbol], {**_KEYS, **keys, "known": known}))
        return dict(zip(self.symbols, known, strict=True))

    def slips(self):
        """(name, what it gives) for each usual slip that these lines leave room for."""
        right, asked = self.work(), self.asked

        def taking(pattern, value):
            return self.work({symbol: value for symbol in self.symbols if re.fullmatch(pattern, symbol)})[asked]

        steps = [symbol for symbol in self.formulas if symbol.startswith("Δ")]
        if steps:
            yield "direction", self.work({steps[0]: -right[steps[0]]})[asked]
            yield "no_rate", taking("η", 1)
            if asked != steps[0]:
                yield "unchanged", self.work({steps[0]: 0})[asked]
        elif asked.startswith(("δ", "∂")):
            yield "sign", -right[asked]
            for part in self.formulas:
                if part.startswith("g("):
                    yield "missing_tick", self.work({part: 0})[asked]
            if factored := re.fullmatch(r"(?:(\S+)·\(1 − \1\)|\(1 − \S+\^2\))·(.+)", self.formulas[asked]):
                code = _as_python(factored[2], self.symbols)
                yield "no_derivative", eval(code, {**_KEYS, "known": list(right.values())})
        elif asked.startswith("E"):
            yield "no_half", self.work(half=1)[asked]
        else:
            yield "no_bias", taking("[bθ]′?_.*", 0)
            yield "no_decay", taking(r"α\(\d+\)", 1)
            if len(self.formulas) > 1:
                yield "no_activation", right[self.symbols[-2]]
