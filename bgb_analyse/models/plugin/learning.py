"""A good reply where the best cannot be worked out: Monte Carlo policy iteration over views.

The learner sits in each seat in turn and sometimes tries a move at random. After each stint it
adopts, at each view, the move that won most often, if that is clearly better than its own.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import sqrt

from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.plugin.matches import Match
from bgb_analyse.models.plugin.players import Player
from bgb_analyse.models.plugin.referee import Odds, View

_STINTS = 4
_CURIOSITY = 0.3
_CAUTION = 1.0
"""How many standard errors are taken off a move's record."""

Key = tuple[int, Hashable]


def learn(
    play: Callable[[Sequence[Player], int], Match],
    table: Sequence[Player],
    learner: Player,
    matches: int,
    *,
    honest: bool,
) -> Player:
    """Better the learner against a table, over this many matches."""
    stint = matches // _STINTS
    for first in range(0, stint * _STINTS, stint):
        curious = _curious(learner, honest)
        records: dict[Key, dict[Hashable, list[float]]] = defaultdict(lambda: defaultdict(list))
        for number in range(first, first + stint):
            stop_if_abandoned()
            seat = number % len(table)
            match = play([*table[:seat], curious, *table[seat + 1 :]], number)
            made = {
                (node.view.seen, node.moves[move]): None
                for node, move in match.choices
                if node.view and node.seat == seat
            }
            for seen, move in made:
                records[seat, seen][move].append(match.shares[seat])
        learner = _preferring(learner, {key: _best(moves) for key, moves in records.items()})
    return learner


def _best(record: dict[Hashable, list[float]]) -> list[Hashable]:
    """The move that clearly beats the view's average, or none."""
    usual = sum(map(sum, record.values())) / sum(map(len, record.values()))
    at_least = {
        move: sum(wins) / len(wins) - _CAUTION * 0.5 / sqrt(len(wins))
        for move, wins in record.items()
    }
    best = max(at_least, key=at_least.__getitem__)
    return [best] if at_least[best] > usual else []


def _preferring(player: Player, best: dict[Key, list[Hashable]]) -> Player:
    def odds(view: View) -> Odds:
        if moves := best.get((view.seat, view.seen)):
            return tuple(float(move in moves) for move in view.moves)
        return player.odds(view)

    return Player(odds)


def _curious(player: Player, honest: bool) -> Player:
    def odds(view: View) -> Odds:
        allowed = view.allowed(honest=honest)
        return tuple(
            (1 - _CURIOSITY) * chance + _CURIOSITY * (move in allowed) / len(allowed)
            for move, chance in enumerate(player.odds(view))
        )

    return Player(odds)
