"""One match, told move by move."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, compress
from typing import get_args

from bgb_analyse.analysis.chunks import in_chunks
from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.result import featured_size
from bgb_analyse.analysis.story import MatchError, Pick, Story, Told, Which
from bgb_analyse.analysis.tally import tally_table
from bgb_analyse.api.options import DEFAULTS, Options, StrPath
from bgb_analyse.api.understand import analyst_for, explain
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.rules.settle import Rules


def replay(
    path: StrPath,
    options: Options = DEFAULTS,
    *,
    pick: Pick = "first",
    match: int | None = None,
    moves: Sequence[int] = (),
    choices: Sequence[int] = (),
    seat: int | None = None,
) -> Story:
    """Tell the seed's first match, or the longest or a typical one of those that a report plays.

    `match` names another, counting from 1. For a script, `moves` gives the first throws and choices
    as an error prints them, or `choices` the choices alone; after those, play is random. `seat`
    shows only what that seat saw.
    """
    rules = explain(path, options)
    analyst = analyst_for(rules, options)
    game = analyst.game(rules, featured_size(rules.sizes))
    if seat is not None and not 1 <= seat <= game.players:
        raise InputError(f"There is no seat {seat}. Give one from 1 to {game.players}.")
    if match is not None and not 1 <= match <= limits.MATCHES:
        raise InputError(f"The match must be a number from 1 to {limits.MATCHES:,}.")
    if pick != "first" and (match or moves or choices):
        raise InputError(
            f"--{pick} picks a match itself. Leave out --match, --moves and --choices."
        )
    if moves and choices:
        raise InputError("Give --moves or --choices, and not both.")
    style = "random" if moves or choices else game.style
    with analyst.pointing_to_a_replay(rules):
        seats = [game.player(style)] * game.players
        number = match - 1 if match else pick_match(game, pick)
    which = Which(options.seed, number, moves, choices)
    story = partial(_story, rules, game.players, style, which, seat)
    try:
        return story(game.recount(seats, which, seat and seat - 1))
    except MatchError as error:
        error.story = story(error.told)
        raise


def _story(
    rules: Rules, players: int, style: str, which: Which, seat: int | None, told: Told
) -> Story:
    outcome = told.moves, told.turns, told.winners
    return Story(rules, players, style, which.seed, which.number, *outcome, seat, told.side)


def pick_match(game: Game[Player], pick: Pick) -> int:
    """The number of the first match, or of the first to finish in the most or the median turns."""
    if pick not in get_args(Pick):
        raise InputError(unknown("kind of match", pick, get_args(Pick)))
    if pick == "first":
        return 0
    seats, seed = [game.player(game.style)] * game.players, game.budget.seed
    tally = tally_table(game, seats, seed, game.matches)
    if not (lengths := tally.histograms["length.turns"]):
        raise InputError(
            f"No match was seen to end, so there is no {pick} one. Leave out --{pick}."
        )
    median = tally.quantiles("length.turns")["length.turns.median"].value
    wanted = max(lengths)[0] if pick == "longest" else median

    def fitting(numbers: range) -> list[int]:
        played = game.play(seats, seed, numbers)
        return list(compress(numbers, (played.lengths["turns"] == wanted) & played.finished))

    found = in_chunks(fitting, [range(game.matches)], game.chunk_for(seats))
    return next(chain.from_iterable(found))
