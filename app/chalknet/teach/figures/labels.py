"""Finds each link's label a spot on that link where it covers no other number, no neuron and no crossing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, groupby
from operator import attrgetter

from chalknet.teach.figures.figure import Box, Edge, Figure, Point, value_width

LABELLED_LINKS = 20
_BARE_LINKS = 6  # between two columns
_NEAR_SOURCE = sorted((n / 40 for n in range(4, 37)), key=lambda t: abs(t - 0.3))
_NEAR_TARGET = [1 - t for t in _NEAR_SOURCE]
_FROM_MIDDLE = sorted(_NEAR_SOURCE, key=lambda t: abs(t - 0.49))


def _along(edge: Edge, t: float) -> Point:
    (x0, y0), (x1, y1) = edge.start, edge.end
    return round(x0 + t * (x1 - x0), 1), round(y0 + t * (y1 - y0), 1)


def _crossing(a: Edge, b: Edge) -> Box | None:
    (ax, ay), (bx, by) = a.start, b.start
    adx, ady, bdx, bdy = a.end[0] - ax, a.end[1] - ay, b.end[0] - bx, b.end[1] - by
    turn = adx * bdy - ady * bdx
    if a.source == b.source or a.target == b.target or not turn:
        return None
    t = ((bx - ax) * bdy - (by - ay) * bdx) / turn
    return Box(*_along(a, t), 4, 4) if 0 < t < 1 and bx < ax + t * adx < bx + bdx else None


def _is_flat(edge: Edge) -> bool:
    return abs(edge.end[1] - edge.start[1]) < 0.35 * (edge.end[0] - edge.start[0])


def _place(edges: Sequence[Edge], spots: Callable[[Edge], Iterable[Box]], taken: list[Box]) -> list[Point] | None:
    """One of its `spots` for each edge, free and with the fewest other edges under it; None if some edge has none."""
    taken, chosen = list(taken), []
    for edge in edges:
        best: tuple[int, Box] | None = None
        for box in spots(edge):
            if not any(box.meets(other) for other in taken):
                cuts = sum(box.is_cut_by(other.start, other.end) for other in edges if other is not edge)
                best = min(best or (cuts, box), (cuts, box), key=lambda found: found[0])
                if not cuts:
                    break
        if best is None:
            return None
        taken.append(best[1])
        chosen.append(best[1][:2])
    return chosen


def _obstacles(figure: Figure, digits: int, pairs: bool) -> list[Box]:
    font, value = figure.font, value_width(figure.font, digits)
    boxes = [node.box._replace(dx=node.box.dx + 1) for node in figure.nodes]
    for node in figure.nodes:
        boxes += [Box(*spot, value / 2 + (0 if figure.terse else 0.9 * font), 0.6 * font) for spot in node.below]
        boxes += [Box(node.box.x, node.name_at[1], node.box.dx, 0.5 * font)] if node.name_at else []
        if node.bias_at and node.bias_always:
            boxes.append(Box(*node.bias_at, value + 1.4 * font if pairs else value / 2 + 0.9 * font, 0.6 * font))
    return boxes


def _label_all(figure: Figure, digits: int, pairs: bool) -> bool:
    font, value = figure.font, value_width(figure.font, digits)
    middle = sum(node.box.y for node in figure.nodes) / len(figure.nodes)

    def spots(edge: Edge) -> Iterator[Box]:
        level = abs(edge.end[1] - edge.start[1]) < font
        edge.stacked = not (pairs and level)
        dx = value / 2 + (0.5 * font if pairs else 3) if edge.stacked else value + 0.6 * font
        dy = font * (1.15 if pairs and edge.stacked else 0.6)
        if figure.framed or not _is_flat(edge):
            yield from (Box(*_along(edge, t), dx, dy) for t in _NEAR_SOURCE)
            return
        # On a flat link the line would run into the number and read as a minus sign, so the number stands clear.
        clear = dy + 3 + dx * abs(edge.end[1] - edge.start[1]) / (edge.end[0] - edge.start[0])
        outward = 1 if edge.start[1] + edge.end[1] > 2 * middle + font else -1
        for t in _FROM_MIDDLE if level else _NEAR_SOURCE:
            x, y = _along(edge, t)
            yield Box(x, y + outward * clear, dx, dy)

    crossings = [box for a, b in combinations(figure.edges, 2) if (box := _crossing(a, b))]
    chosen = _place(figure.edges, spots, _obstacles(figure, digits, pairs) + crossings)
    for edge, spot in zip(figure.edges, chosen or (), strict=False):
        edge.label = edge.back_label = spot
    if chosen is None:
        return False
    # A label that other links run under could be taken for theirs. A few may be so; not a third of them.
    boxes = [Box(*spot, value / 2 - 4, 0.45 * font) for spot in chosen]
    crossed = sum(
        any(box.is_cut_by(other.start, other.end) for other in figure.edges if other is not edge)
        for edge, box in zip(figure.edges, boxes, strict=True)
    )
    return not figure.framed or 3 * crossed < len(boxes)


def _label_fans(figure: Figure, digits: int) -> None:
    """Labels each neuron's incoming links as one set, and its outgoing links as another."""
    dx, dy = value_width(figure.font, digits) / 2 - 2, 0.58 * figure.font
    obstacles = _obstacles(figure, digits, False)

    def spots(order: list[float], edge: Edge) -> Iterator[Box]:
        return (Box(*_along(edge, t), dx, dy) for t in order[::2])

    for end, attribute, order in (("target", "label", _NEAR_SOURCE), ("source", "back_label", _NEAR_TARGET)):
        for _, group in groupby(sorted(figure.edges, key=attrgetter(end)), attrgetter(end)):
            fan = list(group)
            gap = Box(_along(fan[0], 0.5)[0], 0, (fan[0].end[0] - fan[0].start[0]) / 2 + dx, 1e9)
            # Plates may leave a gap just one label wide, and its middle is then the one spot there is.
            chosen = None
            if figure.round or gap.dx > 3 * dx:
                near = [box for box in obstacles if box.meets(gap)]
                chosen = _place(fan, partial(spots, order), near)
            for edge, spot in zip(fan, chosen or [_along(edge, 0.5) for edge in fan], strict=True):
                setattr(edge, attribute, spot)


def place_labels(figure: Figure, digits: int) -> None:
    if len(figure.edges) <= LABELLED_LINKS and not figure.narrow:
        figure.framed = max(Counter(figure.nodes[edge.target].box.x for edge in figure.edges).values()) > _BARE_LINKS
        figure.pairs = _label_all(figure, digits, True)
        figure.all_labels = figure.pairs or _label_all(figure, digits, False)
    if not figure.all_labels:
        figure.framed = True
        _label_fans(figure, digits)
        boxes = [
            Box(*edge.label, value_width(figure.font, digits) / 2 - 2, 0.58 * figure.font) for edge in figure.edges
        ]
        figure.all_at_rest = len(boxes) <= LABELLED_LINKS // 2 and not any(
            a.meets(b) for a, b in combinations(boxes, 2)
        )
