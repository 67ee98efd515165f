"""One player against a table, sitting in each seat in turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from bgb_analyse.analysis.chunks import in_chunks
from bgb_analyse.analysis.figure import BATCHES, Figure
from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.tally import Tally, tally_table

Seating = Callable[[int], Sequence[Player]]
"""Who sits in each seat, given the seat that is on trial."""


@dataclass(frozen=True)
class Trial:
    """How the player did. The rates are shares of their claims, if they made any."""

    win: Figure
    lie_rate: Figure | None
    false_rate: Figure | None
    capped: Figure
    """The share of the matches that hit the cap on turns."""


def among(player: Player, others: Sequence[Player]) -> Seating[Player]:
    """A player who takes the place of each of the others in turn."""
    return lambda seat: [*others[:seat], player, *others[seat + 1 :]]


def trial(
    game: Game[Player],
    player: Player,
    table: Player,
    *,
    seed: int | None = None,
    matches: int | None = None,
) -> Trial:
    """By default on the game's own seed and matches, so that trials can be subtracted in pairs."""
    return trial_by_seat(game, among(player, [table] * game.players), seed=seed, matches=matches)


def share_among_equals(game: Game[Player], player: Player) -> Figure:
    """What a player wins, over all seats, at a table of their like: by symmetry, an equal share of
    the matches that anybody wins."""
    seats = [player] * game.players
    tally = tally_table(game, seats, game.budget.seed, game.trial_matches_for(seats))
    return tally.chance("won").scaled(1 / game.players)


def trial_by_seat(
    game: Game[Player],
    seating: Seating[Player],
    *,
    seed: int | None = None,
    matches: int | None = None,
) -> Trial:
    """As `trial`, where the table depends on the seat."""
    tables = [seating(seat) for seat in range(game.players)]
    # Whole batches in each seat, or batches would differ by the seats that they happen to hold.
    each = BATCHES * ceil((matches or game.trial_matches_for(tables[0])) / game.players / BATCHES)

    def play(numbers: range) -> Tally:
        seat = numbers.start // each
        played = game.play(tables[seat], game.budget.seed if seed is None else seed, numbers)
        tally = Tally(played.trainings)
        tally.add("win", numbers, played.wins[:, seat])
        tally.add("capped", numbers, 1.0 * played.capped)
        if played.claims is not None:
            tally.add_claims(numbers, played.claims[:, seat])
        return tally

    by_seat = [range(seat * each, (seat + 1) * each) for seat in range(game.players)]
    total = Tally()
    for part in in_chunks(play, by_seat, game.chunk_for(tables[0])):
        total.merge(part)
    lies, false = (total.chance(name) if total.count(name) else None for name in ("lies", "false"))
    return Trial(total.chance("win"), lies, false, total.chance("capped"))
