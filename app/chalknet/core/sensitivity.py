"""The forward route to a gradient: how every sum depends on one parameter, carried from the first column on."""

import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats, Network


def sensitivities(network: Network, w: Floats, s: Floats, y: Floats, parameter: int) -> Floats:
    """∂s/∂p of every unit, for one sample whose sums and outputs are s and y [unit]:

    ∂s_m/∂p = direct term + Σ_i gain·w_mi·f′(s_i)·∂s_i/∂p, over the links into m.

    The direct term is the input of p's own link, times its gain, or 1 for a bias. Then ∂E/∂p = Σ_m δ_m·∂s_m/∂p over
    the output neurons; in a sequence, with each tick's own part of δ.
    """
    ds, dy = np.zeros((2, network.units))
    for link in network.copies(parameter):
        ds[link.target] = 1.0 if link.block is None else link.block.gain * y[link.source]
    with np.errstate(all="ignore"):
        for column in network.columns:
            for block in column.blocks:
                carried = block.matrix(w) @ dy[block.source : block.source + block.width]
                ds[column.first : column.first + block.rows] += block.gain * carried
            derivative = ACTIVATIONS[column.activation].derivative(column.slope * s[column.units], y[column.units])
            dy[column.units] = column.slope * derivative * ds[column.units]
    return ds
