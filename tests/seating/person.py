"""People to put in a seat, and the games that they sit at."""

from functools import partial
from random import Random

from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import analyst_for, explain


def game_at(path, players, **settings):
    options = Options(effort="quick", players=players, settings=settings)
    rules = explain(path, options)
    return analyst_for(rules, options).game(rules, players)


def seated(game, player, seat=0, seed=1):
    """From choices to a position. `player` is a style, or a player."""
    player = game.player(player) if isinstance(player, str) else player
    return partial(game.sit, [player] * game.players, seat, seed)


def play(sit, pick, most=10_000):
    """Every position of a match, where `pick` gives the index or the words of an option."""
    choices, positions = [], [sit([])]
    while (position := positions[-1]).options and len(choices) < most:
        assert position.question and len(set(position.options)) == len(position.options) > 1
        assert not (position.ending or position.revealed or position.liars)
        assert len(position.lies) in (0, len(position.options))
        assert not any(move.lie for move in position.moves)
        choice = pick(position)
        choices.append(position.options.index(choice) if isinstance(choice, str) else choice)
        positions.append(sit(choices))
    return positions


def at_random(seed=0):
    rng = Random(seed)
    return lambda position: rng.randrange(len(position.options))


def texts(moves):
    return [move.text for move in moves]
