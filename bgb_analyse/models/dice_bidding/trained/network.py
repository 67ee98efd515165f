"""The small network that scores a move from its features, and its gradient.

score = direct · x + output · max(0, hiddenᵀ x). Sums run in a fixed order, so training repeats.
"""

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.arrays import Record
from bgb_analyse.common.kernels import inlined

Singles = NDArray[np.float32]

FEATURES, UNITS = 28, 32

NETWORK = np.dtype(
    [("hidden", "f4", (FEATURES, UNITS)), ("output", "f4", (UNITS,)), ("direct", "f4", (FEATURES,))]
)


@inlined
def score(network: Record, features: Singles, units: Singles) -> float:
    """Score a move, and keep the hidden units for `add_gradient`."""
    for unit in range(UNITS):
        total = np.float32(0)
        for feature in range(FEATURES):
            total += network.hidden[feature, unit] * features[feature]
        units[unit] = max(total, np.float32(0))
    total = np.float32(0)
    for unit in range(UNITS):
        total += network.output[unit] * units[unit]
    for feature in range(FEATURES):
        total += network.direct[feature] * features[feature]
    return float(total)


@inlined
def add_gradient(
    network: Record, features: Singles, units: Singles, by: float, sums: Record
) -> None:
    """Add the gradient of `by` times a move's score. This uses `units` up."""
    scale = np.float32(by)
    for unit in range(UNITS):
        sums.output[unit] += scale * units[unit]
        units[unit] = scale * network.output[unit] * np.float32(units[unit] > 0)
    for feature in range(FEATURES):
        sums.direct[feature] += scale * features[feature]
    for unit in range(UNITS):
        pull = units[unit]
        for feature in range(FEATURES):
            sums.hidden[feature, unit] += pull * features[feature]
