"""Make track games from settings, as a rules file would."""

from pathlib import Path

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.design.design import Design
from bgb_analyse.models.track.spec import SPEC
from bgb_analyse.models.track.track_game import TrackGame
from bgb_analyse.rules.overrides import Layer
from bgb_analyse.rules.settle import settle


def rules_of(settings):
    layer = Layer({"model": "track", **settings}, "the test")
    return settle(Design(Path("game.md"), "plain", "Game"), [SPEC], [layer])


def game_of(settings, players=2, **budget):
    return TrackGame(rules_of(settings).values, players, Budget(**budget))
