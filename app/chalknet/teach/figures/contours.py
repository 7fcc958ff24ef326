"""Contour lines of a grid of heights, by marching squares."""

import numpy as np

from chalknet.core.network import Floats


def _without_straights(loop: Floats) -> Floats:
    """Most points of a loop that runs along the border add nothing to it."""
    distinct: Floats = loop[(loop != np.roll(loop, 1, axis=0)).any(axis=1)]
    before, after = np.roll(distinct, 1, axis=0), np.roll(distinct, -1, axis=0)
    return distinct[~((distinct == before) & (distinct == after)).any(axis=1)]  # type: ignore[no-any-return]


def loops_above(heights: Floats, level: float) -> list[Floats]:
    """The closed outlines of where finite `heights` pass `level`, as (column, row) in shares of the grid's sides."""
    rows, columns = heights.shape
    # A rim that is below the level, and has no width, closes every outline along the border.
    z = np.pad(heights, 1, constant_values=min(heights.min(), level) - 1).ravel()
    x, y = (np.pad(np.linspace(0, 1, count), 1, "edge") for count in (columns, rows))
    places = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    nodes = np.arange(len(z)).reshape(rows + 2, columns + 2)
    corners = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=-1).reshape(-1, 4)
    is_high = z[corners] > level

    # Going round a cell, a line comes in on a side that rises, and leaves by the next that falls.
    cell, side = np.nonzero(~is_high & np.roll(is_high, -1, axis=1))
    onward = (side[:, None] + np.arange(2, 5)) % 4
    falls_to = onward[np.arange(len(cell)), is_high[cell[:, None], onward].argmin(axis=1)]
    low, high = corners[cell, side], corners[cell, (side + 1) % 4]
    leaves_by = corners[cell, falls_to] * len(z) + corners[cell, falls_to - 1]
    entries = {edge: n for n, edge in enumerate((low * len(z) + high).tolist())}
    following = {n: entries[edge] for n, edge in enumerate(leaves_by.tolist())}
    share = (level - z[low]) / (z[high] - z[low])
    crossings = places[low] + share[:, None] * (places[high] - places[low])

    loops = []
    while following:
        loop = [next(iter(following))]
        while (n := following.pop(loop[-1])) != loop[0]:
            loop.append(n)
        loops.append(_without_straights(crossings[loop]))
    return [loop for loop in loops if len(loop) > 2]
