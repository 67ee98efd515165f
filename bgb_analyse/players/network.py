"""A *mind*: two small networks over named inputs, and how any network climbs its gradient.

An input is known by a 64-bit key, and is given two rows of weights when it is first met. Each
network sums the rows of the inputs that are present, and has one more layer of 64 units.

- The *policy* takes what the seat sees. It scores an option by that option's own inputs.
- The *critic* takes the secrets too, and gives each seat's chance. Only training asks it.
"""

from math import sqrt

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record, Records
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.common.vectors import (
    Singles,
    Vector,
    aligned_zeros,
    bits,
    blank_row,
    larger,
    load,
    lowest_bit,
    store,
    total,
)

WIDTH = 64
POLICY, CRITIC = range(2)
"""An entry's row in a network is twice the entry, plus this."""
BIAS = WIDTH
"""The entries before this are the second layer, by unit of the first."""
OUTPUTS = BIAS + 1
NOBODY = limits.PLAYERS
"""The critic has an output for each place at the table, and then this one."""
FIRST_INPUT = OUTPUTS + NOBODY + 1
ENTRIES = 4096
"""Inputs beyond this many are ignored."""
ROWS = 2 * ENTRIES

MIND = np.dtype(
    [
        ("weights", "f4", (ROWS, WIDTH)),
        ("places", "i8", (4 * ENTRIES,)),  # a hash table: a key's top bits, and its entry
        ("largest", "f4", (ENTRIES,)),  # the size of a number, in random play
        ("tried", "f4", (ENTRIES, 2)),  # an answer to a claim: how often, and how often it showed
        ("entries", "i8"),
        ("padding", "i8", (7,)),  # to a whole line of the cache
    ]
)

SEEN, SECRET, OPTION = range(3)
ROOM = 1 << 17
INPUTS = np.dtype(
    [
        ("entry", "i4", (3, ROOM)),
        ("amount", "f4", (3, ROOM)),
        ("end", "i8", (3,)),
        ("grows", "i8"),  # whether the mind takes on inputs that are new to it
        ("surveys", "i8"),  # whether only the sizes of numbers are wanted
    ]
)
"""Three lists: what a seat sees, what it does not, and what describes its options."""

SCALE = 0.4
"""Of logits, so that a newborn mind plays almost evenly."""
_SPREAD = 0.08


def no_mind() -> Records:
    """One mind, with no weights and no inputs."""
    mind = aligned_zeros(1, MIND)
    mind["entries"] = FIRST_INPUT
    return mind


def copy_of(*minds: Records) -> Records:
    """Minds in one array."""
    copies = aligned_zeros(len(minds), MIND)
    for index, mind in enumerate(minds):
        copies[index : index + 1].view(np.uint8)[:] = mind.view(np.uint8)
    return copies


def newborn(surveyed: Records, seed: int) -> Records:
    """A mind that plays almost at random."""
    mind, chance = copy_of(surveyed), np.random.default_rng(seed)
    weights = mind["weights"][0]
    weights[:] = _SPREAD * chance.standard_normal(weights.shape, np.float32)
    weights[: 2 * BIAS] *= (2 / WIDTH) ** 0.5 / _SPREAD
    weights[2 * OUTPUTS + CRITIC : 2 * FIRST_INPUT : 2] *= 0.1
    return mind


@inlined
def entry_of(mind: Record, key: int, grows: bool) -> int:
    """An input's entry, or 0 if it has none."""
    place = key >> 32 & 4 * ENTRIES - 1
    while mind.places[place]:
        if not (mind.places[place] ^ key) >> 16:
            return int(mind.places[place] & 0xFFFF)
        place = place + 1 & 4 * ENTRIES - 1
    if not grows or mind.entries == ENTRIES:
        return 0
    mind.places[place] = key & ~0xFFFF | mind.entries
    mind.entries += 1
    return int(mind.entries - 1)


@inlined
def add_input(inputs: Record, kind: int, entry: int, amount: float) -> None:
    """Put an entry on one of the lists."""
    end = np.uint64(inputs.end[kind])
    inputs.entry[kind, end], inputs.amount[kind, end] = entry, amount
    inputs.end[kind] += (entry != 0) & (inputs.end[kind] < ROOM - 1)


@inlined
def summed(
    weights: Records, network: int, inputs: Record, kind: int, start: int, end: int
) -> Vector:
    """The rows of some inputs, added up."""
    sums = blank_row(weights)
    for at in range(np.uint64(start), np.uint64(end)):
        sums += inputs.amount[kind, at] * load(weights, 2 * inputs.entry[kind, at] + network)
    return sums


@compiled
def think(weights: Records, network: int, units: Records, at: int) -> None:
    """Given the sum of the inputs in row `at`, leave the two layers in it and in the next.

    Most units are 0, and are passed over.
    """
    store(units, at, larger(load(units, at), 0))
    sums = load(weights, 2 * BIAS + network)
    lit = bits(load(units, at) != 0)
    while lit:
        unit, lit = lowest_bit(lit), lit & lit - 1
        sums += units[np.uint64(at), np.uint64(unit)] * load(weights, 2 * unit + network)
    store(units, at + 1, larger(sums, 0))


@inlined
def score(layer: Vector, option: Vector) -> float:
    """An option's logit, from the policy's last layer and the sum of the option's rows."""
    return float(SCALE * total(layer * option))


def gradient_fields(rows: int, width: int) -> list[tuple[str, str, tuple[int, ...]]]:
    """What a record needs for `add_pull` and `climb` to train a table of weights."""
    return [
        ("gradient", "f4", (rows, width)),
        ("square", "f4", (rows,)),  # the running mean of a row's squared gradient
        ("uses", "f4", (rows,)),
        ("touched", "i1", (rows,)),
    ]


@inlined
def add_pull(notes: Record, row: int, pull: Vector) -> None:
    """Add to a row's gradient."""
    store(notes.gradient, row, load(notes.gradient, row) + pull)
    notes.touched[np.uint64(row)] = 1


@inlined
def climb(weights: Singles, notes: Record, row: int, rate: float) -> None:
    """A step of RMSprop, with one scale for the row. A row that was not used stays as it is."""
    if notes.touched[row]:
        pull = load(notes.gradient, row)
        notes.uses[row] += 1
        share = max(1 / notes.uses[row], 0.01)
        notes.square[row] += share * (total(pull * pull) / weights.shape[1] - notes.square[row])
        store(weights, row, load(weights, row) + rate / (sqrt(notes.square[row]) + 1e-9) * pull)
        store(notes.gradient, row, 0)
        notes.touched[row] = 0
