"""The palette, and the law for a link's width, that the page and the exports share."""

import re

import numpy as np
from numpy.typing import ArrayLike

from chalknet import folders
from chalknet.core.network import Floats

COLOURS: dict[str, str] = dict(
    re.findall(r"--([\w-]+): #(\w{6});", (folders.TEMPLATES / "palette.css").read_text("utf-8"))
)


def link_widths(weights: ArrayLike) -> Floats:
    """In a figure's pens: 1 for a weight of 0, and never more than 4.5, so that no one weight thins the others."""
    widths: Floats = 1 + 3.5 * np.tanh(np.fmax(np.abs(weights), 0) / 1.5)  # fmax takes NaN for 0
    return widths
