"""Ways of playing. Each is given a view and nothing else."""

from collections.abc import Callable
from functools import lru_cache

from bgb_analyse.common import limits
from bgb_analyse.models.plugin.referee import Odds, View, cuts


class Player:
    """The chance of each move at each view, in any seat."""

    def __init__(self, odds: Callable[[View], Odds]) -> None:
        self.odds = odds
        self.cuts = lru_cache(limits.PLUGIN_MOVES // 2)(lambda view: cuts(odds(view)))


def at_random() -> Player:
    """Any legal move is as likely as any other."""
    return Player(lambda view: (1 / len(view.moves),) * len(view.moves))


def never_lying(player: Player) -> Player:
    """The same player, picking only among honest moves where there are any."""
    return Player(lambda view: _among(player.odds(view), view.allowed(honest=True)))


def lying_at(player: Player, rate: float) -> Player:
    """The same player, lying at this rate in the places where they would ever lie."""

    def odds(view: View) -> Odds:
        usual = player.odds(view)
        lies = [move for move, lie in enumerate(view.lies) if lie]
        if not any(usual[move] for move in lies):
            return usual
        pairs = zip(_among(usual, lies), _among(usual, view.allowed(honest=True)), strict=True)
        return tuple(rate * lie + (1 - rate) * truth for lie, truth in pairs)

    return Player(odds)


def _among(odds: Odds, moves: list[int]) -> Odds:
    """The odds given that one of these moves is made; even, if none of them ever was."""
    total, kept = sum(odds[move] for move in moves), set(moves)
    return tuple(
        (chance / total if total else 1 / len(kept)) if move in kept else 0
        for move, chance in enumerate(odds)
    )
