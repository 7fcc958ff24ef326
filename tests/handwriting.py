"""Digits as a hand draws them: strokes in a unit square. They were made up by a model, and are no data set."""

import numpy as np


def arc(x, y, across, down, start, end):
    """Degrees run clockwise from three o'clock."""
    angles = np.radians(np.linspace(start, end, 14))
    return list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True))


DIGITS = [
    (0, [arc(0.5, 0.5, 0.22, 0.36, -90, -460)]),
    (1, [[(0.5, 0.15), (0.5, 0.85)]]),
    (1, [[(0.36, 0.36), (0.55, 0.15), (0.55, 0.85)]]),
    (2, [[*arc(0.5, 0.32, 0.19, 0.17, -170, 30), (0.3, 0.84), (0.75, 0.84)]]),
    (3, [[*arc(0.48, 0.32, 0.18, 0.16, -150, 90), *arc(0.48, 0.66, 0.21, 0.18, -90, 150)]]),
    (4, [[(0.36, 0.15), (0.28, 0.58), (0.74, 0.58)], [(0.63, 0.2), (0.62, 0.86)]]),
    (4, [[(0.6, 0.86), (0.6, 0.15), (0.26, 0.62), (0.76, 0.62)]]),
    (5, [[(0.36, 0.16), *arc(0.48, 0.63, 0.21, 0.21, -130, 150)], [(0.36, 0.16), (0.7, 0.16)]]),
    (6, [[(0.62, 0.15), (0.46, 0.23), (0.34, 0.42), *arc(0.5, 0.66, 0.19, 0.19, 180, -170)]]),
    (7, [[(0.28, 0.16), (0.72, 0.16), (0.44, 0.86)]]),
    (7, [[(0.28, 0.16), (0.72, 0.16), (0.44, 0.86)], [(0.38, 0.52), (0.74, 0.52)]]),
    (8, [[*arc(0.5, 0.31, 0.16, 0.16, 90, 450), *arc(0.5, 0.66, 0.19, 0.19, -90, 270)]]),
    (9, [[*arc(0.5, 0.34, 0.19, 0.19, 0, -360), *arc(0.49, 0.66, 0.2, 0.19, 0, 150)]]),
    (9, [[*arc(0.5, 0.33, 0.18, 0.18, -20, -380), (0.64, 0.86)]]),
]


def carelessly(strokes, random):
    """Smaller, off centre, slanted, of another width, and with a shaking hand."""
    size, slant = random.uniform(0.4, 0.9), random.uniform(-0.3, 0.1)
    turn = size * np.array([[random.uniform(0.8, 1.2), 0], [slant, 1]])
    centre = 0.5 + random.uniform(-0.4, 0.4, 2) * (1 - size)
    shaken = [np.array(stroke) + random.normal(0, 0.01, (len(stroke), 2)) for stroke in strokes]
    return [np.clip((stroke - 0.5) @ turn + centre, 0, 1).tolist() for stroke in shaken]
