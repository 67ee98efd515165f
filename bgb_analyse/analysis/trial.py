"""One player against a table, sitting in each seat in turn."""

from dataclasses import dataclass
from math import ceil

from bgb_analyse.analysis.figure import BATCHES, Figure
from bgb_analyse.analysis.game import Game, Player
from bgb_analyse.analysis.tally import Tally, chunks
from bgb_analyse.common.threads import in_parallel


@dataclass(frozen=True)
class Trial:
    """How the player did. The rates are shares of their claims, if they made any."""

    win: Figure
    lie_rate: Figure | None
    false_rate: Figure | None


def trial(
    game: Game[Player],
    player: Player,
    table: Player,
    *,
    seed: int | None = None,
    matches: int | None = None,
) -> Trial:
    """By default on the game's own seed and matches, so that trials can be subtracted in pairs."""
    # Whole batches in each seat, or batches would differ by the seats that they happen to hold.
    each = BATCHES * ceil((matches or game.trial_matches) / game.players / BATCHES)

    def play(numbers: range) -> Tally:
        seat = numbers.start // each
        seats = [player if other == seat else table for other in range(game.players)]
        played = game.play(seats, game.budget.seed if seed is None else seed, numbers)
        tally = Tally(played.trainings)
        tally.add("win", numbers, played.wins[:, seat])
        if played.claims is not None:
            claims, *kinds = played.claims[:, seat].T
            for name, counts in zip(("lies", "false"), kinds, strict=False):
                tally.add(name, numbers, counts, claims)
        return tally

    by_seat = (range(seat * each, (seat + 1) * each) for seat in range(game.players))
    total = Tally()
    for part in in_parallel(play, (c for numbers in by_seat for c in chunks(numbers, game.chunk))):
        total.merge(part)
    lies, false = (total.chance(name) if total.count(name) else None for name in ("lies", "false"))
    return Trial(total.chance("win"), lies, false)
