"""Find the match worth replaying among those that a report plays."""

from typing import get_args

from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.story import Pick
from bgb_analyse.analysis.tally import chunks, tally_table
from bgb_analyse.common.errors import InputError, unknown


def pick_match(game: Game[Player], pick: Pick) -> int:
    """The number of the first match, or of the first to finish in the most or the median turns."""
    if pick not in get_args(Pick):
        raise InputError(unknown("kind of match", pick, get_args(Pick)))
    if pick == "first":
        return 0
    seats, seed = [game.player(game.style)] * game.players, game.budget.seed
    tally = tally_table(game, seats, seed, game.matches)
    if not (lengths := tally.histograms["length.turns"]):
        raise InputError(f"No match finishes, so there is no {pick} one. Leave out --{pick}.")
    median = tally.quantiles("length.turns")["length.turns.median"].value
    wanted = max(lengths)[0] if pick == "longest" else median
    return next(
        numbers[int(index)]
        for numbers in chunks(range(game.matches), game.chunk_for(seats))
        for played in [game.play(seats, seed, numbers)]
        for index in ((played.lengths["turns"] == wanted) & played.finished).nonzero()[0]
    )
