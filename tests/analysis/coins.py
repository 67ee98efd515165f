"""A game small enough to work out by hand: seats toss in turn, and the first head wins."""

from pathlib import Path

import numpy as np

from bgb_analyse.analysis.interface import Game, Matches
from bgb_analyse.analysis.model import Model
from bgb_analyse.design.design import Design
from bgb_analyse.rules.overrides import Layer
from bgb_analyse.rules.setting import CHANCE, Setting
from bgb_analyse.rules.settle import settle
from bgb_analyse.rules.spec import ModelSpec, Reading

TOSSES = 256


class Coins(Game):
    """A player is their chance of a head. Lying adds `bonus` to it."""

    tables = ("typical",)
    usual_matches = 8000

    def __init__(self, values, players, budget):
        super().__init__(players, "typical", budget)
        heads, bonus = values["heads"], values["table.bonus"] - 0.5
        self.chances = {"typical": heads + bonus, "honest": heads, "random": 0.1, "strong": 0.9}
        self.styles = dict.fromkeys(self.chances, "")

    def player(self, style):
        return self.chances[style]

    def play(self, seats, seed, numbers):
        stream = np.random.PCG64(seed).advance(numbers.start * TOSSES)
        heads = np.random.Generator(stream).random((len(numbers), TOSSES)) < np.resize(
            seats, TOSSES
        )
        turns = heads.argmax(axis=1) + 1
        wins = np.eye(self.players)[(turns - 1) % self.players] * heads.any(axis=1)[:, None]
        return Matches(wins, {"turns": turns, "seconds": turns * 30})

    def tell(self, seats, seed, number):
        return []

    def simple_players(self):
        return {"use a loaded coin": 0.95, "use a bad coin": 0.05}


SPEC = ModelSpec(
    "coins",
    "Toss for it",
    [
        Setting("heads", CHANCE, 0.5, "The chance of a head", guesses=(0.45,)),
        Setting("table.bonus", CHANCE, 0.5, "0.5 more than what lying adds", guesses=(0.3,)),
    ],
    read=lambda design: Reading("as-written"),
    describe=lambda values: ["Toss."],
)
COINS = Model(SPEC, Coins)


def coin_rules(**settings):
    return settle(Design(Path("coins.md"), "plain", "Coins"), [SPEC], [Layer(settings, "a test")])
