"""Finds each link's label a spot on that link where it covers no other number, no neuron and no crossing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, groupby
from operator import attrgetter

from chalknet.teach.figures.figure import NAME_LINE, Anchor, Box, Edge, Figure, Point, value_width
from chalknet.teach.figures.grid import Room

_LABELLED_LINKS = 40
# Between two columns: the most links that can all be labelled, and the most whose labels need no frames.
_LABELLED_IN_GAP, _BARE_IN_GAP = 12, 6
_NEAR_SOURCE = sorted((n / 40 for n in range(4, 37)), key=lambda t: abs(t - 0.3))
_NEAR_TARGET = [1 - t for t in _NEAR_SOURCE]
_FROM_SOURCE = sorted(_NEAR_SOURCE)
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


def _half_height(figure: Figure, room: Room) -> float:
    return max(0.58 * figure.font, 15.5 * room.boxes)


def _obstacles(figure: Figure, room: Room, pairs: bool) -> list[Box]:
    font, value = figure.font, value_width(figure.font, room.digits)
    boxes = [node.box._replace(dx=node.box.dx + 1) for node in figure.nodes]
    boxes += [Box((x0 + x1) / 2, y, (x1 - x0) / 2, 4) for (x0, y), (x1, _) in figure.rails]
    boxes += [Box(*edge.lock, 6, 6) for edge in figure.edges if edge.lock]
    for node in figure.nodes:
        boxes += [Box(*spot, value / 2 + (0 if node.terse else 0.9 * font), 0.6 * font) for spot in node.below]
        if node.symbol_at:
            boxes.append(Box(*node.symbol_at, 1.2 * font, 0.5 * font))
        if name := node.name:
            box = _anchored(name.at, name.anchor, name.width / 2, name.lines * NAME_LINE / 2)
            boxes.append(box._replace(y=box.y + (name.lines - 1) * NAME_LINE / 2))
        if (bias := node.bias) and bias.always:
            half = (value + 0.5 * font if pairs else value / 2) + (0.9 * font if bias.symbol else 0)
            boxes.append(_anchored(bias.at, bias.anchor, half, _half_height(figure, room) + 4 * room.boxes))
            boxes += [bias.constant.box] if bias.constant else []
    return boxes


def _anchored(at: Point, anchor: Anchor, dx: float, dy: float) -> Box:
    return Box(at[0] + {"start": dx, "middle": 0, "end": -dx}[anchor], at[1], dx, dy)


def _gaps(figure: Figure) -> list[list[Edge]]:
    """The links between each two columns."""
    return [list(edges) for _, edges in groupby(figure.edges, lambda edge: figure.nodes[edge.target].column)]


def _near(boxes: list[Box], edges: list[Edge], margin: float) -> list[Box]:
    left, right = min(edge.start[0] for edge in edges), max(edge.end[0] for edge in edges)
    return [box for box in boxes if left - margin < box.x + box.dx and box.x - box.dx < right + margin]


def label_all(figure: Figure, room: Room, pairs: bool) -> bool:
    font, value = figure.font, value_width(figure.font, room.digits)
    middle = sum(node.box.y for node in figure.nodes) / len(figure.nodes)
    margin = -3 if figure.narrow and not room.boxes else 3  # few weights have two digits before the point

    def spots(edge: Edge) -> Iterator[Box]:
        level = abs(edge.end[1] - edge.start[1]) < font
        edge.stacked = not (pairs and level)
        dx = value / 2 + (0.5 * font if pairs else margin) if edge.stacked else value + 0.6 * font
        dy = 1.15 * font if pairs and edge.stacked else _half_height(figure, room)
        # Clear of a link from a rail, the number would stand over the rail and seem to be the rail's.
        if figure.framed or edge.tapped or not _is_flat(edge):
            yield from (Box(*_along(edge, t), dx, dy) for t in _NEAR_SOURCE)
            return
        # On a flat link the line would run into the number and read as a minus sign, so the number stands clear.
        clear = dy + 3 + dx * abs(edge.end[1] - edge.start[1]) / (edge.end[0] - edge.start[0])
        outward = 1 if edge.start[1] + edge.end[1] > 2 * middle + font else -1
        for t in _FROM_MIDDLE if level else _NEAR_SOURCE:
            x, y = _along(edge, t)
            yield Box(x, y + outward * clear, dx, dy)

    obstacles, crossed = _obstacles(figure, room, pairs), 0
    for edges in _gaps(figure):
        crossings = [box for a, b in combinations(edges, 2) if (box := _crossing(a, b))]
        chosen = _place(edges, spots, _near(obstacles, edges, 2 * value) + crossings)
        if chosen is None:
            return False
        for edge, spot in zip(edges, chosen, strict=True):
            edge.label = edge.back_label = spot
            box = Box(*spot, value / 2 - 4, 0.45 * font)
            crossed += any(box.is_cut_by(other.start, other.end) for other in edges if other is not edge)
    # A label that other links run under could be taken for theirs. A few may be so; not a third of them.
    return not figure.framed or 3 * crossed < len(figure.edges)


def _label_fans(figure: Figure, room: Room) -> None:
    """Labels each neuron's incoming links as one set, and its outgoing links as another."""
    dx, dy = value_width(figure.font, room.digits) / 2 - 2, _half_height(figure, room)
    obstacles = _obstacles(figure, room, False)
    # Plates may leave a gap just one label wide. Links from the rails then have theirs high up, out of the way.
    is_tight = not figure.round and figure.edges[-1].end[0] - figure.edges[-1].start[0] < 4 * dx

    def spots(order: list[float], edge: Edge) -> Iterator[Box]:
        shares = order[::2] if not is_tight else _FROM_SOURCE if edge.tapped else _FROM_MIDDLE
        return (Box(*_along(edge, t), dx, dy) for t in shares)

    for edges in _gaps(figure):
        near = _near(obstacles, edges, dx)
        for end, attribute, order in (("target", "label", _NEAR_SOURCE), ("source", "back_label", _NEAR_TARGET)):
            for _, group in groupby(sorted(edges, key=attrgetter(end)), attrgetter(end)):
                fan = sorted(group, key=attrgetter("tapped"))
                chosen = None if is_tight and not figure.unrolled else _place(fan, partial(spots, order), near)
                for edge, spot in zip(fan, chosen or [_along(edge, 0.5) for edge in fan], strict=True):
                    setattr(edge, attribute, spot)


def _choose_at_rest(figure: Figure, room: Room) -> None:
    """Labels whole gaps where they have few links. Ticks share their weights, so each labels one neuron's."""
    dx, dy = value_width(figure.font, room.digits) / 2 - 2, _half_height(figure, room)
    gaps = _gaps(figure)
    if figure.unrolled:
        neurons = len({edge.target for edge in gaps[0]})
        spread = gaps[:: len(gaps) // neurons][:neurons] if neurons <= len(gaps) else []
        gaps = [[edge for edge in edges if edge.target == edges[0].target + i] for i, edges in enumerate(spread)]
    for edges in gaps:
        boxes = [Box(*edge.label, dx, dy) for edge in edges]
        if len(edges) <= _BARE_IN_GAP and not any(a.meets(b) for a, b in combinations(boxes, 2)):
            for edge in edges:
                edge.at_rest = True


def place_labels(figure: Figure, room: Room) -> None:
    if not figure.edges:
        return
    most_in_gap = max(map(len, _gaps(figure)))
    if len(figure.edges) <= _LABELLED_LINKS and most_in_gap <= _LABELLED_IN_GAP:
        figure.framed = most_in_gap > _BARE_IN_GAP or figure.narrow
        figure.pairs = label_all(figure, room, True)
        figure.all_labels = figure.pairs or label_all(figure, room, False)
    if not figure.all_labels:
        figure.framed = True
        _label_fans(figure, room)
        _choose_at_rest(figure, room)
