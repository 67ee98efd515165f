"""One match, told move by move."""

from bgb_analyse.analysis.picking import pick_match
from bgb_analyse.analysis.result import featured_size
from bgb_analyse.analysis.story import Pick, Story
from bgb_analyse.api.options import DEFAULTS, Options, StrPath
from bgb_analyse.api.understand import analyst_for, explain


def replay(path: StrPath, options: Options = DEFAULTS, *, pick: Pick = "first") -> Story:
    """Tell the seed's first match, or the longest or a typical one of those that a report plays."""
    rules = explain(path, options)
    game = analyst_for(rules, options).game(rules, featured_size(rules.sizes))
    seats, seed = [game.player(game.style)] * game.players, options.seed
    number = pick_match(game, pick)
    played = game.play(seats, seed, range(number, number + 1))
    winners = tuple(seat for seat, share in enumerate(played.wins[0], 1) if share)
    turns = int(played.lengths["turns"][0])
    moves = tuple(game.tell(seats, seed, number))
    return Story(rules, game.players, game.style, seed, number, moves, turns, winners)
