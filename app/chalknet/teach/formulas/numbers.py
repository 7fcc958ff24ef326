"""How a number is printed. static/page/format.ts prints the diagram's numbers by the same rules."""

import math

MINUS = "−"
# Lifts 0.22499999999999998, which is 0.225 but for binary rounding, over the half, as a calculator would.
_NUDGE = 1 + 1e-14
_SMALLEST_POWER = -323  # of ten, in a float. The momentum of a weight with no gradient fades as far as this.


def _typeset(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", MINUS)


def in_full(value: float) -> str:
    """Every digit that the number has."""
    return _typeset(repr(value + 0.0).removesuffix(".0"))


def in_binary(value: float) -> str:
    """20 digits of what the computer holds: 1 − 0.9999999999999998 is 2.2e−16 there, and 2e−16 on paper."""
    return _typeset(f"{value + 0.0:.20g}")


def show(value: float, digits: int, extra: int = 0) -> str:
    """`digits` + `extra` decimals; a value that is exact with fewer loses its trailing zeros.

    A value that would print as 0.000 keeps two significant digits instead, and very small or large ones take an
    exponent.
    """
    if value == 0:
        return "0"
    if not math.isfinite(value):
        return "—" if math.isnan(value) else "∞" if value > 0 else MINUS + "∞"
    size = min(abs(value) * _NUDGE, 1.7e308)
    tiny = size < 0.5 * 10.0**-digits
    if size >= 1e6 or (tiny and size < 1e-4):
        text = f"{size:.{(1 if tiny else 2) + extra}e}"
    else:
        text = f"{size:.{(1 - math.floor(math.log10(size)) if tiny else digits) + extra}f}"
    if abs(float(text) - abs(value)) <= 1e-14 * abs(value):
        mantissa, e, exponent = text.partition("e")
        text = mantissa.rstrip("0").rstrip(".") + e + exponent
    return (MINUS if value < 0 else "") + (_typeset(text) if "e" in text else text)


def read(printed: str) -> float:
    """The value that a reader would type into a calculator."""
    return float(printed.replace(MINUS, "-").replace("∞", "inf").replace("—", "nan"))


def last_place(printed: str, digits: int) -> float:
    """What a 1 in the last place of a printed number is worth."""
    mantissa, _, exponent = printed.partition("e")
    decimals = len(mantissa.partition(".")[2])
    power = read(exponent) - decimals if exponent else -max(decimals, digits)
    return 10.0 ** max(power, _SMALLEST_POWER)


def rounds_to(value: float, printed: str, digits: int) -> bool:
    """Whether `value`, rounded half up at the last place of `printed`, gives it."""
    return abs(value * _NUDGE - read(printed)) < last_place(printed, digits) / 2
