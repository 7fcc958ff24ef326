"""Loops for the kernel's steps that work along a row. Each does what the NumPy line of the same name does."""

import numpy as np

from chalknet.core import kernel
from chalknet.core.network import Floats, Rows


def largest(S: Floats, e: int) -> int:
    top = 0
    for m in range(S.shape[1]):
        top = m if S[e, m] > S[e, top] else top
    return top


def softmax(Y: Floats, slope: float, S: Floats) -> None:
    for e in range(len(S)):
        top, together = S[e, largest(S, e)], 0.0
        for m in range(S.shape[1]):
            Y[e, m] = np.exp(slope * (S[e, m] - top))
            together += Y[e, m]
        for m in range(S.shape[1]):
            Y[e, m] /= together


def times_softmax_derivative(Delta: Floats, slope: float, Y: Floats) -> None:
    for e in range(len(Y)):
        shared = 0.0
        for m in range(Y.shape[1]):
            shared += Y[e, m] * Delta[e, m]
        for m in range(Y.shape[1]):
            Delta[e, m] = slope * Y[e, m] * (Delta[e, m] - shared)


def scale_sums(Z: Floats, softmax: bool, slope: float, S: Floats, Y: Floats) -> None:
    for e in range(len(S)):
        top, log_top = 0.0, 0.0
        if softmax:
            m = largest(S, e)
            top, log_top = S[e, m], np.log(Y[e, m])
        for m in range(S.shape[1]):
            Z[e, m] = slope * (S[e, m] - top) + log_top


def total(E: Floats) -> float:
    together = 0.0
    for e in range(len(E)):
        for m in range(E.shape[1]):
            together += E[e, m]
    return together


def take_rows(into: Floats, data: Floats, order: Rows, position: int) -> None:
    for e in range(len(into)):
        kernel.copy(into[e], data[order[position + e]])
