"""What a result draws: its error curve, its map and its confusion matrix; and a sweep's curves."""

import base64
import math
import struct
import zlib
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from chalknet.core.network import Floats
from chalknet.data.dataset import Dataset
from chalknet.data.encoding import unscaled
from chalknet.messages import Language, localise, say
from chalknet.refusals import Refusal
from chalknet.scripting.chart import LETTER, Axis, Chart, Key, Plot, Point, colour, shortened
from chalknet.scripting.history import Row
from chalknet.spec.setup import Setup
from chalknet.teach.figures import maps
from chalknet.teach.figures.style import COLOURS
from chalknet.teach.scores import is_one_hot, score

INKS = 8
_WIDE, _SQUARE = (400, 260), (260, 260)
_DECADES = 12
_DRAWN_POINTS = 1_500
_CLASSES = 30


def _class_ink(n: int) -> str:
    return colour(f"class-{n % INKS}")


def _points(rows: Sequence[Row], of: Literal["error", "test_error"]) -> list[Point]:
    return [(row["epochs"], error) for row in rows if (error := row[of]) is not None and math.isfinite(error)]


def _error_chart(lines: Sequence[Sequence[Point]], language: Language) -> Chart:
    """Logarithmic where the errors lie more than a hundredfold apart."""
    points = [point for line in lines for point in line]
    errors, label = [error for _, error in points if error > 0] or [1.0], say(language, "plot.error")
    y = Axis(label, 0, 1.05 * max(errors))
    if max(errors) > 100 * min(errors):
        # A run that diverges must not flatten all the others.
        middle = math.log10(max((line[0][1] for line in lines if line), default=0) or 1)
        low, high = max(math.log10(min(errors)), middle - _DECADES), min(math.log10(max(errors)), middle + _DECADES)
        y = Axis(label, math.floor(low), math.ceil(high), log=True)
    x = Axis(say(language, "plot.epochs"), 0, max((epochs for epochs, _ in points), default=0) or 1)
    return Chart(say(language, "plot.curve"), x, y, _WIDE, language)


def curve(rows: Sequence[Row], language: Language) -> Plot:
    train, test = _points(rows, "error"), _points(rows, "test_error")
    chart = _error_chart([train, test], language)
    chart.line(train, colour("plus"))
    if test:
        chart.line(test, colour("minus"), dashed=True)
        names = say(language, "plot.train"), say(language, "plot.test")
        chart.legend([Key(names[0], colour("plus")), Key(names[1], colour("minus"), "dashes")])
    return chart


def curves(groups: Mapping[str, Sequence[Sequence[Row]]], language: Language) -> Plot:
    """A colour for each group of runs, which is named in the legend. Test errors are dashed."""
    runs = [(n, rows) for n, group in enumerate(groups.values()) for rows in group]
    lines = [(n, _points(rows, of), of == "test_error") for n, rows in runs for of in ("error", "test_error")]
    chart = _error_chart([line for _, line, _ in lines], language)
    inks = [_class_ink(n) for n in (1, 0, *range(2, INKS))]
    for n, line, dashed in lines:
        chart.line(line, inks[n], 1.8 if len(runs) == len(groups) else 1.1, dashed)
    keys = [Key(name, ink) for name, ink in zip(groups, inks, strict=False) if name]
    if any(line and dashed for _, line, dashed in lines):
        keys.append(Key(say(language, "plot.test"), colour("soft"), "dashes"))
    chart.legend(keys)
    return chart


def _class_names(data: Dataset, count: int, language: Language) -> list[str]:
    """Where each output is a yes or no of its own, a class is named by the outputs that it stands for."""
    if data.classes:
        return list(data.classes)
    if is_one_hot(data):
        return list(data.output_names) or [str(n + 1) for n in range(count)]
    levels = [localise(f"{level:g}", language).replace("-", "−") for level in data.levels or (0, 1)]
    return ["; ".join(levels[n >> bit & 1] for bit in range(data.targets.shape[1])) for n in range(count)]


def confusion(setup: Setup, weights: Floats, language: Language) -> Plot:
    """Of the test rows, if there are any."""
    tested = bool(len(setup.data.test_inputs))
    found = score(setup.problem.network, weights, setup.data, tested)
    if not found or not found.confusion or len(found.confusion) > _CLASSES:
        raise Refusal("export", "no_confusion", limit=_CLASSES)
    counts, most = found.confusion, max(map(max, found.confusion))
    names = [shortened(name, 20) for name in _class_names(setup.data, len(counts), language)]
    cell = max(26.0, min(60.0, 260 / len(counts)), LETTER * len(str(most)) + 8)
    longest = LETTER * max(map(len, names))
    left, top, side = 36 + longest, 34, cell * len(counts)
    is_upright = longest < cell
    below = 22 if is_upright else longest + 14
    title = say(language, "plot.confusion_test" if tested else "plot.confusion")
    plot = Plot(title, left + side + 12, top + side + below + 24)
    for wanted, (name, row) in enumerate(zip(names, counts, strict=True)):
        middle = (wanted + 0.5) * cell
        plot.text((left - 6, top + middle + 4), name, "end")
        if is_upright:
            plot.text((left + middle, top + side + 17), name)
        else:
            plot.text((left + middle + 4, top + side + 6), name, "end", turn=-90)
        for got, count in enumerate(row):
            x, y, ink = left + got * cell, top + wanted * cell, colour("map-plus" if got == wanted else "map-minus")
            strength = 0.12 + 0.35 * count / most if count else 0
            plot.add("rect", x=x, y=y, width=cell, height=cell, fill=ink, fill_opacity=strength, stroke=colour("rule"))
            plot.text((x + cell / 2, y + cell / 2 + 4), str(count), fill=colour("ink" if count else "faint"))
    plot.text((left + side / 2, top + side + below + 15), say(language, "plot.answered"))
    plot.text((18, top + side / 2), say(language, "plot.wanted"), turn=-90)
    return plot


def _shades(by_class: bool, strength: float) -> NDArray[np.uint8]:
    """[byte of a map, channel]"""

    def rgb(name: str) -> Floats:
        return np.array(list(bytes.fromhex(COLOURS[name])), float)

    if by_class:
        ends, shares = np.array([rgb(f"class-{n % INKS}") for n in range(256)]), np.ones(256)
    else:
        ends, shares = np.repeat([rgb("map-minus"), rgb("map-plus")], 128, axis=0), np.abs(np.linspace(-1, 1, 256))
    return (rgb("map-zero") + strength * shares[:, None] * (ends - rgb("map-zero"))).round().astype(np.uint8)


def _png(pixels: NDArray[np.uint8]) -> str:
    """[row, column, channel] as a data URL."""

    def chunk(kind: bytes, content: bytes) -> bytes:
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    file = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    return f"data:image/png;base64,{base64.b64encode(file).decode()}"


def _clouds(data: Dataset) -> list[tuple[Floats, Floats, bool]]:
    """(raw points, their targets, whether they are test rows), thinned to what can be seen."""
    parts = (data.test_points, data.test_targets, True), (data.points, data.targets, False)
    every = math.ceil((len(data.targets) + len(data.test_targets)) / _DRAWN_POINTS)
    return [(points[::every], d[::every], test) for points, d, test in parts if points is not None and len(d)]


def _input_axis(plane: maps.Plane, n: int) -> Axis:
    return Axis(plane.data.encoding.inputs[n].name or f"x{'₁₂'[n]}", *plane.bounds[n])


def _test_key(data: Dataset, language: Language) -> list[Key]:
    return [Key(say(language, "plot.test"), colour("soft"), "hollow")] if len(data.test_targets) else []


def _rough(value: float, language: Language) -> str:
    """To four significant digits, and with no exponent for a price."""
    rounded = float(f"{value:.4g}")
    return localise(f"{rounded:.10g}", language).replace("-", "−")


def _surface(plane: maps.Plane, answers: Floats, language: Language) -> Plot:
    data, by_class = plane.data, plane.by_class
    chart = Chart(say(language, "plot.map"), _input_axis(plane, 0), _input_axis(plane, 1), _SQUARE, language)
    grid = plane.shade(answers).reshape(math.isqrt(len(answers)), -1)
    picture = _png(_shades(by_class, 0.4 if by_class else 0.62)[grid])
    chart.add("image", **chart.frame, href=picture, preserveAspectRatio="none")
    inks = [f"#{bytes(shade).hex()}" for shade in _shades(by_class, 1)]

    def is_square(shade: int) -> bool:
        """So that colour is not the only sign of a class."""
        return shade % 2 == 0 if by_class else shade < 128

    for points, targets, test in _clouds(data):
        for point, shade in zip(points.tolist(), plane.shade(targets).tolist(), strict=True):
            chart.mark(chart.place(point), inks[shade], 3 if len(data.targets) > 16 else 7, is_square(shade), test)
    if by_class:
        present = sorted(set(plane.shade(data.targets).tolist()))[:INKS]
        names = _class_names(data, present[-1] + 1, language)
        named = {shade: names[shade] for shade in present}
    else:
        target = data.encoding.targets[0]
        ends = [_rough(end * target.scale + target.mean, language) for end in plane.span]
        named = dict(zip((0, 255), target.categories or ends, strict=False))
    keys = [Key(name, inks[shade], "square" if is_square(shade) else "circle") for shade, name in named.items()]
    chart.legend([*keys, *_test_key(data, language)])
    return chart


def _fit(plane: maps.Plane, answers: Floats, language: Language) -> Plot:
    data, x = plane.data, _input_axis(plane, 0)
    clouds = [(points[:, 0], unscaled(data.encoding.targets, d)[:, 0], test) for points, d, test in _clouds(data)]
    low, high = min(heights.min() for _, heights, _ in clouds), max(heights.max() for _, heights, _ in clouds)
    margin = (high - low or abs(high) or 1) / 5
    y = Axis(next(iter(data.output_names), "y"), low - margin, high + margin)
    chart = Chart(say(language, "plot.fit"), x, y, _WIDE, language)
    for across, heights, test in clouds:
        for point in zip(across.tolist(), heights.tolist(), strict=True):
            chart.mark(chart.place(point), colour("soft"), 3, hollow=test)
    across = x.low + (np.arange(len(answers)) + 0.5) * (x.high - x.low) / len(answers)
    heights = unscaled(data.encoding.targets, answers)[:, 0]
    chart.line(list(zip(across.tolist(), heights.tolist(), strict=True)), colour("plus"))
    keys = [
        Key(say(language, "plot.answered"), colour("plus")),
        Key(say(language, "plot.train"), colour("soft"), "circle"),
    ]
    chart.legend([*keys, *_test_key(data, language)])
    return chart


def output_map(setup: Setup, weights: Floats, language: Language) -> Plot:
    """What the network answers over the plane of its two raw inputs, or along its one, with the data on top."""
    plane = maps.plane_of(setup.data)
    if plane is None:
        raise Refusal("export", "no_map")
    draw = _surface if len(plane.bounds) == 2 else _fit
    return draw(plane, plane.answers(setup.problem.network, weights), language)
