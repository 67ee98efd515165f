"""What a script says that players usually do, as weights on the menu."""

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import compiled
from bgb_analyse.language.instructions import EQUAL, WIDTH, G
from bgb_analyse.machine.memory import (
    KIND,
    LIST,
    MENU,
    NONE,
    OPTIONS,
    PC,
    Memory,
    Rows,
    data,
    length,
)
from bgb_analyse.machine.values import order

Weights = NDArray[np.float32]


@compiled
def usual_weights(mem: Memory, code: Rows, weights: Weights) -> float:
    """At a choice, write how often the habit names each option, and give the total."""
    habit, total = mem[code[mem[PC] * WIDTH + G]], 0.0
    for option in range(mem[OPTIONS]):
        weights[option] = 0
    if habit & KIND != NONE:
        total = _weigh(mem, habit, weights)
    # A list that is itself an option, such as a pair of squares, is one move.
    if not total and habit & KIND >= LIST:
        for at in range(data(mem, habit), data(mem, habit) + length(mem, habit)):
            total += _weigh(mem, mem[at], weights)
    return total


@compiled
def _weigh(mem: Memory, move: int, weights: Weights) -> float:
    for option in range(mem[OPTIONS]):
        if order(mem, mem[MENU + option], move, False)[0] == EQUAL:
            weights[option] += 1
            return 1.0
    return 0.0
