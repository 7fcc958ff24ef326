"""The weights from a picture to each neuron, laid out as that picture, as an SVG file."""

import math

import numpy as np

from chalknet import limits
from chalknet.core.network import Network
from chalknet.messages import say
from chalknet.refusals import Refusal, TooLarge
from chalknet.teach.handouts.environment import render
from chalknet.teach.handouts.marks import Drawing, Label, Mark
from chalknet.teach.handouts.subject import Subject, legible
from chalknet.teach.handouts.svg import svg_file

_WIDTH, _GAP, _NAME = 720, 12, 22
_NAME_LETTERS = 12


def check_images(network: Network, image: tuple[int, int] | None) -> tuple[int, int]:
    if image is None:
        raise Refusal("data.image", "not_pictures")
    if math.prod(network.tensors[0].shape) > limits.PICTURED_WEIGHTS:
        raise TooLarge("network", "too_many_pictured", limit=limits.PICTURED_WEIGHTS)
    return image


def weight_images_svg(subject: Subject) -> str:
    network, language = subject.update.network, subject.language
    height, width = check_images(network, subject.data.image)
    images = network.tensors[0].of(subject.update.trace.before.weights).reshape(-1, height, width)
    columns = max(4, math.ceil(math.sqrt(2 * len(images))))
    pixel = (_WIDTH / columns - _GAP) / max(width, height)
    pitch = pixel * width + _GAP, pixel * height + _GAP + _NAME
    names = subject.data.output_names if len(network.columns) == 1 else ()
    tiles = []
    marks: list[Mark] = []
    for n, image in enumerate(images):
        x, y = n % columns * pitch[0], n // columns * pitch[1] + _NAME
        tiles.append((round(x, 1), round(y, 1), (image / (np.abs(image).max() or 1)).round(2).tolist()))
        name = legible(names[n])[:_NAME_LETTERS] if names else str(network.number(0, n))
        marks.append(Label((x + pixel * width / 2, y - _NAME / 2), name, 15, words=True))
    bottom, caption = math.ceil(len(images) / columns) * pitch[1], say(language, "handout.images.key")
    marks.append(Label((0, bottom + 6), caption, 15, "soft", "start", words=True))
    ground = render("handouts/weight_images.svg", tiles=tiles, pixel=round(pixel, 3), width=width, height=height)
    drawing = Drawing(_WIDTH, bottom + _NAME, 15, marks, caption)
    return svg_file(drawing, language, ground)
