"""Short names for the array types that every layer passes round."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Records = NDArray[Any]
Record: TypeAlias = Any
"""One element of a structured array. Kernels pass it as a pointer and read fields by name."""
