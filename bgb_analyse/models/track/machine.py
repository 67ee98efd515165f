"""The records that the engine runs on.

Each class describes a numpy record. Kernels pass a record as one pointer, and the same functions
run as plain Python on the same records.
"""

from functools import cache
from typing import Annotated, Any, NamedTuple, get_type_hints

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.limits import PLAYERS
from bgb_analyse.models.track.codes import COUNTERS, LEVELS, NUMBERS, OUTCOMES


class Setup:
    """The rules that are not instructions. See `Rules` for those of the same name."""

    players: int
    length: int
    finish: int
    laps: int
    rounds: int
    target: int
    goal: int
    """The standing that wins, or 0."""
    can_be_won: int
    """Something other than outlasting the rest wins, so a lone player can lose."""
    ranked_by: int
    lives: int
    gate: int
    gate_can_shut: int
    """The match can end only through the gate, and its counter can run out for good."""
    watched: int
    """The counter that a strategy sees."""
    turn: int
    top: int
    lap: int
    landing: int
    """These four are the first instructions of their effects. The last three may be NONE."""
    patience: int
    """More landings than this with no question between them must be a loop."""
    most_turns: int
    levels: int
    starts: Annotated[Ints, LEVELS + 2]
    """The first square of each level; then the finish, as a level of one square."""
    outcomes: int
    even_chances: int
    faces: Annotated[Ints, OUTCOMES]
    chances: Annotated[Floats, OUTCOMES]
    patterns: Annotated[Ints, OUTCOMES]
    """A bit for each pattern of the dice, such as a double, that the outcome shows."""
    most: Annotated[Ints, COUNTERS]
    limited: Annotated[Ints, COUNTERS]
    returned: Annotated[Ints, COUNTERS]


class Square:
    """What happens to a piece that lands here."""

    entry: int
    jump: int
    holds: int
    shared: int


class Instruction:
    """One step of a go. `then` follows it, or `otherwise` after a "no" or a failed test."""

    op: int
    who: int
    what: int
    """A counter, number, measure or decision, as the operation needs."""
    amount: int
    source: int
    """The number that `amount` multiplies, or that a test or a decision looks at."""
    low: int
    high: int
    then: int
    otherwise: int
    chance: float
    seconds: float
    cards: int
    claims: int
    lies: int
    """These four are what a question adds to the account of a match."""


class Match:
    """All that there is to know of a match in play. Every field is a whole number."""

    at: int
    """The next instruction."""
    ending: int
    winners: int
    out: int
    """These two, and `nominated`, hold a bit for each seat."""
    mover: int
    other: int
    """The listener, the target, or the player who was landed on."""
    nominated: int
    moved: int
    """The mover has yet to land."""
    landed: int
    """The mover has met another piece, and has yet to play the square."""
    lapped: int
    again: int
    backwards: int
    hops: int
    """Landings since the last question."""
    refused: int
    """A bit for each counter whose supply has failed to meet an award."""
    rounds_begun: int
    numbers: Annotated[Ints, NUMBERS]
    supply: Annotated[Ints, COUNTERS]
    counters: Annotated[Ints, (PLAYERS, COUNTERS)]


class Board(NamedTuple):
    """A game for one size of table, as arrays."""

    setup: Setup
    code: Records
    squares: Records


class Plans(NamedTuple):
    """Every seat's strategy: for each decision, a table of its chance to say yes."""

    layout: Ints
    """By seat and decision: the table's start in `chances`, its four dimensions, and its size."""
    chances: Floats


def records(kind: type, count: int) -> Records:
    """Make `count` zeroed records with the fields of `kind`."""
    return np.zeros(count, _dtype(kind))


@cache
def _dtype(kind: type) -> np.dtype[Any]:
    fields = [
        (name, np.float64 if base in (float, Floats) else np.int64, *shape)
        for name, hint in get_type_hints(kind, include_extras=True).items()
        for shape in [getattr(hint, "__metadata__", ())]
        for base in [hint.__origin__ if shape else hint]
    ]
    return np.dtype((np.record, np.dtype(fields, align=True)))
