"""Finding the rows of totals and averages at a table's foot.

To lose a sample is worse than to keep a total, and small numbers often add up by chance. So a row must have the right
arithmetic, and also be called a summary or have numbers that no sample would hit upon.
"""

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column

NO_ACCIDENT = 1e-5
_FOOT_ROWS = 8
_FEWEST_SAMPLES = 3
_ROWS_FOR_STEP = 20
_SUM_OR_MEAN = r"(sub)?totals?|sum|overall|mean|average|avg|итог[ои]?|всего|разом|сумма|средн\w+|ср|целом|Σ"
_OTHER_STATISTIC = r"all|median|min(imum)?|max(imum)?|count|std?|sd|stdev|deviation|variance"
_OTHER_IN_RUSSIAN = r"все|медиана|мин(имум)?|макс(имум)?|количество|отклонение|дисперсия"
_SUMMARY = re.compile(rf"\b({_SUM_OR_MEAN})\b", re.I)
_STATISTIC = re.compile(rf"\b({_SUM_OR_MEAN}|{_OTHER_STATISTIC}|{_OTHER_IN_RUSSIAN})\b", re.I)


def total_rows(columns: Sequence[Column]) -> set[int]:
    """A sum or a mean of all the samples, with the statistics beside it; or else a minimum and a maximum."""
    rows, by_range = len(columns[0].cells), set[int]()
    for samples in reversed(range(max(_FEWEST_SAMPLES, rows - _FOOT_ROWS), rows)):
        foot = range(samples, rows)
        summaries = {row for row in foot if _is_summary(columns, row, samples)}
        called = {row for row in foot if _is_called(_STATISTIC, columns, row)}
        least, greatest = ({row for row in foot if _has(end, columns, row, samples)} for end in (np.min, np.max))
        found = summaries | called | least | greatest
        if summaries and samples in found:
            return found
        # Max alone may be a pupil.
        if (least - greatest) & called and (greatest - least) & called:
            by_range = by_range or called
    return by_range


def chance(value: float, others: Array) -> float:
    """Roughly how likely one more sample is to be just `value`: a Cauchy density, times the step of the numbers."""
    if value in others:
        return 1.0
    billionths = (int(Decimal(str(number)).scaleb(9)) for number in (value, *others[-_ROWS_FOR_STEP:]))
    step = max(math.gcd(*billionths) / 10**9, _last_digit(value))
    spread = np.maximum(others.std(), step)
    return float(step / (math.pi * spread * (1 + ((value - others.mean()) / spread) ** 2)))


def _is_called(words: re.Pattern[str], columns: Sequence[Column], row: int) -> bool:
    """A grade of “average” is told from a label by being in other rows too."""
    cells = ((column, column.cells[row]) for column in columns)
    return any(isinstance(cell, str) and words.search(cell) and column.counts[cell] == 1 for column, cell in cells)


def _numbers(columns: Sequence[Column], row: int, samples: int) -> list[tuple[float, Array]]:
    """Each number in the row, with those that the first `samples` have in its column."""
    pairs = [(c.numbers[row], c.numbers[:samples]) for c in columns if isinstance(c.cells[row], float)]
    return [(value, above[~np.isnan(above)]) for value, above in pairs]


def _has(extreme: Callable[[Array], float], columns: Sequence[Column], row: int, samples: int) -> bool:
    pairs = _numbers(columns, row, samples)
    return bool(pairs) and all(len(above) and value == extreme(above) for value, above in pairs)


@np.errstate(all="ignore")
def _is_summary(columns: Sequence[Column], row: int, samples: int) -> bool:
    """Whether each number in the row is the sum, the mean or the count of the first `samples`, and not by accident."""
    chances = []
    for value, above in _numbers(columns, row, samples):
        if len(above) and (_is_rounded(value, above.sum(), above) or _is_rounded(value, above.mean(), above)):
            chances.append(chance(value, above))
        elif value not in (samples, row + 1):
            return False
    return bool(chances) and (_is_called(_SUMMARY, columns, row) or math.prod(chances) < NO_ACCIDENT)


def _is_rounded(shown: float, exact: float, values: Array) -> bool:
    """Whether `shown` is `exact` to the digits that it has, and those are fine enough to tell."""
    tolerance = min(0.5001 * _last_digit(shown), 0.1 * float(values.std()))
    return math.isclose(shown, exact, rel_tol=1e-9, abs_tol=tolerance)


def _last_digit(value: float) -> float:
    """0.01 for 3.25, and 1 for a whole number."""
    return 10.0 ** -len(np.format_float_positional(value, trim="-").partition(".")[2])
