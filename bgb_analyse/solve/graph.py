"""Every state of a game and every move between them, as arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bgb_analyse.common.arrays import Flags, Floats, Ints
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.linear import forward_order

CHANCE, END = -1, -2
"""The movers that are no seat."""


@dataclass(frozen=True)
class StateGraph:
    """States are numbered breadth first. State 0 is the start: a throw with one outcome."""

    players: int
    mover: NDArray[np.int8]
    """By state: the seat that chooses, `CHANCE` or `END`."""
    winners: NDArray[np.int16]
    """By state: at an end, a bit for each seat that shares the win. With none, all have lost."""
    public: NDArray[np.bool_]
    """By state: whether no secret is still needed, so that everyone knows the whole state."""
    first: NDArray[np.int64]
    """The moves from state s are `first[s]` up to `first[s + 1]`. An end has none."""
    target: NDArray[np.int32]
    chance: Floats
    """By move: at a throw its chance, and at a choice that for a random player, or by habit."""
    label: NDArray[np.int32]
    """By move: its index in each of `counts`."""
    counts: Mapping[str, NDArray[np.int64]]
    """By label: how many of each thing a move adds to the match. A choice is a claim if it adds to
    `claims`, and a lie if it adds to `lies`."""
    seen: NDArray[np.uint64]
    """`[move, seat]`: a hash of all that the seat sees happen on this move, its own choice among
    it. Everyone always knows whose move it is. Only a game for two with secrets has any rows."""
    view: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """By state, in a game that says outright what a seat knows as it chooses: the first state that
    looks the same to it. The seat then knows nothing else, whatever it has `seen`."""

    @property
    def sources(self) -> Ints:
        """By move: the state that it leaves."""
        return np.repeat(np.arange(len(self.mover), dtype=np.int32), np.diff(self.first))

    @property
    def ends(self) -> Ints:
        """The states at which a match is over."""
        return np.flatnonzero(self.mover == END).astype(np.int32)

    @property
    def shares(self) -> Floats:
        """`[end, seat]`: the seat's share of the win."""
        won = self.winners[self.ends, None] >> np.arange(self.players) & 1
        return np.asarray(won / won.sum(axis=1, keepdims=True).clip(1))

    @property
    def can_be_lost(self) -> bool:
        """Whether a match can end with no winner."""
        return not self.winners[self.ends].all()

    def adds_to(self, count: str) -> Flags:
        """By move: whether it adds to one of `counts`."""
        return (self.counts[count] > 0)[self.label]

    def chain(self, chances: Floats, *, losses_finish: bool = True) -> Chain:
        """The chain of these chances by move. Its steps are the moves, and then those that leave
        the ends. Its outcomes are the seats, and then a loss for all if there can be one.
        Unless `losses_finish`, such a loss is a trap."""
        can_be_lost = self.can_be_lost and losses_finish
        shares = np.column_stack([self.shares, (self.winners[self.ends] == 0) * can_be_lost])
        end, outcome = shares.nonzero()
        return Chain(
            np.concatenate([self.sources, self.ends[end]]),
            np.concatenate([self.target, ~outcome], dtype=np.int32),
            np.concatenate([chances, shares[end, outcome]]),
            self.players + can_be_lost,
            can_be_lost=can_be_lost,
            losses_finish=True,
        )


def last_first(sources: Ints, targets: Ints, states: int) -> tuple[Ints, Ints]:
    """`forward_order` for these moves, but backwards: each loop after all that it leads to."""
    moves = sparse.csr_array((np.ones(len(sources), bool), (sources, targets)), (states, states))
    order, loops = forward_order(moves)
    return order[::-1].astype(np.int32), states - loops[::-1]


def barred_moves(mover: Ints, first: Ints, lie: Flags, honest_seat: int | None) -> Flags:
    """By move: the lies of the honest seat, except where every move is a lie."""
    barred = np.zeros(len(lie), bool)
    if honest_seat is not None:
        truths = np.diff(np.append(0, np.cumsum(~lie))[first])
        barred[first[0] :] = np.repeat((mover == honest_seat) & (truths > 0), np.diff(first))
    return barred & lie
