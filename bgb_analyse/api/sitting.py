"""A table of the analysis's own players, with one seat left for a person."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bgb_analyse.analysis.story import Position
from bgb_analyse.analysis.wording import sizes_of
from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.rules.settle import Rules

STYLES = "strong", "typical"

Opponents = Callable[[int, int, Sequence[int]], Position]
"""Given the person's seat, counting from 0, the seed of the match, and their choices so far."""


def opponents(rules: Rules, options: Options, players: int, style: str) -> Opponents:
    """Train or solve now, so that each position then comes at once."""
    if style not in STYLES:
        raise InputError(unknown("kind of player", style, STYLES))
    if players not in rules.sizes:
        raise InputError(f"These rules are for {sizes_of(rules.sizes)}, not {players}.")
    analyst = analyst_for(rules, options)
    game = analyst.game(rules, players)
    if style not in game.styles and game.tables:
        raise InputError("This game is too large for strong players. Play the typical ones.")
    # With nothing to decide or to win, a game has no strong players.
    with analyst.pointing_to_a_replay(rules):
        seats = [game.player(style if style in game.styles else "typical")] * players

    def position(seat: int, seed: int, choices: Sequence[int]) -> Position:
        if not 0 <= seat < players:
            raise InputError(f"There is no seat {seat + 1}. Give one from 1 to {players}.")
        replace(options.budget, seed=seed)  # which checks it
        return game.sit(seats, seat, seed, choices)

    return position
