"""Data whose rows are pictures: their shape, their ink, and a drawing made into one of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from chalknet.data.dataset import Dataset
from chalknet.data.encoding import Array, unscaled
from chalknet.refusals import Refusal

Strokes = Sequence[Sequence[tuple[float, float]]]
_MEASURED_ROWS = 500
_FINE_SIDE = 32  # a drawing is inked on a grid at least this fine, and then counted in blocks
# These suit the lesson `digits`. They were chosen on Pen-Based Recognition of Handwritten Digits (Alpaydin, Alimoglu).
_STRAIGHTENING = 0.8  # the share of a drawing's slant that is taken out
_MOST_SLANT = 0.6
_WIDTH = 1.1  # of a drawing, against the usual
_MOST_WIDENING = 1.3  # so that a narrow digit stays narrow
_PEN_TRAVEL = 1.5  # a usual stroke's length, in the width plus the height
_PEN_RANGE = (0.8, 1.6)


def with_image(data: Dataset, image: tuple[int, int] | None) -> Dataset:
    """The data, declared to be pictures of (height, width) pixels, row by row from the top."""
    if image is None:
        return replace(data, image=None)
    encoding = data.encoding
    if encoding.features or encoding.input_ticks or any(variable.categories for variable in encoding.inputs):
        raise Refusal("data.image", "image_not_numbers")
    if image[0] * image[1] != len(encoding.inputs):
        raise Refusal("data.image", "image_size", height=image[0], width=image[1], inputs=len(encoding.inputs))
    return replace(data, image=image)


@dataclass(frozen=True)
class Handwriting:
    """How a set's pictures are usually drawn. Lengths are in pixels, and places are (x, y) from the top left."""

    blank: float
    ink: float
    size: Array  # of the box around the ink
    centre: Array  # of that box
    area: float  # of the ink


_measured: WeakKeyDictionary[Dataset, Handwriting] = WeakKeyDictionary()


def _ends(profiles: Array) -> Array:
    """[picture, 2]: where the ink begins and ends along one side. A faint outer pixel is only partly within."""
    inked = profiles > 0.05
    first, last = inked.argmax(axis=1), profiles.shape[1] - 1 - inked[:, ::-1].argmax(axis=1)
    pictures = np.arange(len(profiles))
    return np.column_stack([first + 1 - profiles[pictures, first], last + profiles[pictures, last]])


def handwriting(data: Dataset) -> Handwriting:
    if data not in _measured:
        raw = unscaled(data.encoding.inputs, data.inputs[:: 1 + len(data.inputs) // _MEASURED_ROWS])
        blank, ink = (float(f"{end:.12g}") if abs(end) > 1e-9 else 0.0 for end in (raw.min(), raw.max()))
        blank, ink = (blank, ink) if ink > blank else (min(blank, 0.0), max(ink, 1.0))
        shares = (raw.reshape(len(raw), *data.image or ()) / 2 - blank / 2) / (ink / 2 - blank / 2)
        ends = np.array([np.median(_ends(shares.max(axis=axis)), axis=0) for axis in (1, 2)])
        size = np.maximum(1, ends[:, 1] - ends[:, 0])
        _measured[data] = Handwriting(blank, ink, size, ends.mean(axis=1), float(np.median(shares.sum(axis=(1, 2)))))
    return _measured[data]


def _distances(strokes: list[Array], places: Array) -> Array:
    """From each place to the nearest stroke."""
    starts = np.vstack(strokes)
    steps = np.vstack([np.diff(stroke, axis=0, append=stroke[-1:]) for stroke in strokes])
    x, y = (places[:, [n]] - starts[:, n] for n in (0, 1))
    along = np.clip((x * steps[:, 0] + y * steps[:, 1]) / np.maximum((steps**2).sum(axis=1), 1e-12), 0, 1)
    return np.sqrt(((x - along * steps[:, 0]) ** 2 + (y - along * steps[:, 1]) ** 2).min(axis=1))  # type: ignore[no-any-return]


def _upright(lines: list[Array]) -> list[Array]:
    """Sheared against the slant: the slope of x on y along the strokes."""
    middles = np.vstack([(line[1:] + line[:-1]) / 2 for line in lines])
    lengths = np.hypot(*np.vstack([np.diff(line, axis=0) for line in lines]).T)
    if lengths.sum() < 1e-6:
        return lines
    x, y = (middles - np.average(middles, axis=0, weights=lengths)).T
    slant = np.clip((lengths * x * y).sum() / max((lengths * y * y).sum(), 1e-12), -_MOST_SLANT, _MOST_SLANT)
    return [line @ [[1, 0], [-_STRAIGHTENING * slant, 1]] for line in lines]


def _fitted(lines: list[Array], size: Array, centre: Array) -> list[Array]:
    """Stretched to a box of this size, as far as that leaves a stem a stem and a dash a dash."""
    low, high = np.vstack(lines).min(axis=0), np.vstack(lines).max(axis=0)
    across, down = size / np.maximum(high - low, 1e-3)
    scale = min(across, _MOST_WIDENING * down), min(down, 4 * across)
    return [(line - (low + high) / 2) * scale + centre for line in lines]


def drawn(data: Dataset, strokes: Strokes) -> Array:
    """A raw row. The drawing is set upright, and given the place, the size and the ink of the set's own pictures."""
    if data.image is None:
        raise Refusal("strokes", "not_pictures")
    (height, width), usual = data.image, handwriting(data)
    if not strokes:
        return np.full(height * width, usual.blank)
    pen = np.clip(usual.area / (_PEN_TRAVEL * usual.size.sum()), 0.3, usual.size.min() / 2)
    lines = _fitted(_upright([np.array(stroke) for stroke in strokes]), usual.size * (_WIDTH, 1) - pen, usual.centre)

    fine = math.ceil(_FINE_SIDE / max(height, width))
    centres = [(np.arange(side * fine) + 0.5) / fine for side in (width, height)]
    distances = _distances(lines, np.stack(np.meshgrid(*centres), axis=-1).reshape(-1, 2))
    with_usual_ink = np.quantile(distances, min(1, usual.area / (height * width)))
    inked = distances <= np.clip(with_usual_ink, *np.multiply(_PEN_RANGE, pen / 2))
    shares: Array = inked.reshape(height, fine, width, fine).mean(axis=(1, 3)).ravel()
    return usual.blank * (1 - shares) + usual.ink * shares
