"""On random games, whatever the solver claims is the value of the whole normal form."""

from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from pytest import approx
from scipy.optimize import linprog

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.models.plugin.adaptor import PluginGame
from bgb_analyse.models.plugin.source import Source
from bgb_analyse.plugin import Chance, Choice, End
from tests.plugins.games import History

DEPTH, WIDTH = 6, 4
VALUES = {"table.style": "typical", "pace.throw": 5, "pace.decision": 8}


def random_game(seed, players=2):
    """Layers of states with two ways on. Some in a layer look alike, and paths often merge."""
    dice = Random(seed)
    movers = [None, *dice.choices([*range(players), *range(players), None], k=DEPTH - 2), None]
    states = list(product(range(DEPTH), range(WIDTH)))
    ways = {state: dice.sample(range(WIDTH), 2) for state in states}
    chances = {state: dice.random() for state in states}
    views = {state: (state[0], dice.randrange(3)) for state in states}

    class Layers(History):
        def start(self):
            return 0, 0

        def at(self, state):
            if state[0] == DEPTH:
                return End([state[1] % players])
            if movers[state[0]] is None:
                return Chance(0, {0: chances[state], 1: 1 - chances[state]}, new_turn=True)
            return Choice(movers[state[0]], [0, 1], new_turn=True)

        def after(self, state, move):
            return state[0] + 1, ways[state][move]

        def view(self, state, seat):
            return views[state]

    return Layers


def normal_form_value(game):
    seen, states = [set(), set()], {game.start()}
    for _ in range(DEPTH):
        for state in states:
            if isinstance(step := game.at(state), Choice):
                seen[step.seat].add(game.view(state, step.seat))
        states = {game.after(state, move) for state in states for move in (0, 1)}
    strategies = [np.array(list(product((0, 1), repeat=len(views)))) for views in seen]

    @cache
    def wins(state):
        """For every pair of pure strategies at once."""
        step = game.at(state)
        if isinstance(step, End):
            return np.full([len(each) for each in strategies], float(step.winners == [0]))
        if isinstance(step, Chance):
            second = step.outcomes[1]
        else:
            column = sorted(seen[step.seat]).index(game.view(state, step.seat))
            second = np.expand_dims(strategies[step.seat][:, column], 1 - step.seat)
        return (1 - second) * wins(game.after(state, 0)) + second * wins(game.after(state, 1))

    payoffs = wins(game.start()) + 1
    rows, columns = payoffs.shape
    return 1 / linprog(np.ones(rows), A_ub=-payoffs.T, b_ub=-np.ones(columns)).fun - 1


def test_solved_games_have_the_value_of_their_normal_form():
    solved = 0
    for seed in range(400):
        plugin = random_game(seed)
        evidence = PluginGame(Source(plugin, Path(__file__)), VALUES, 2, Budget()).perfect()
        if figure := evidence.figures.get("seat.1.win.perfect"):
            solved += 1
            assert figure.method == "exact", seed
            assert figure.value == approx(normal_form_value(plugin(2)), abs=1e-7), seed
        else:
            assert "perfect recall" in evidence.notes[0], seed
    assert 30 < solved < 400


def win_chance(game, seat, odds, state):
    """With `odds` giving the seat's chances at a view, and all others moving at random."""
    step = game.at(state)
    if isinstance(step, End):
        return seat in step.winners
    chances = step.outcomes if isinstance(step, Chance) else (0.5, 0.5)
    if isinstance(step, Choice) and step.seat == seat:
        chances = odds(game.view(state, seat))
    return sum(chances[k] * win_chance(game, seat, odds, game.after(state, k)) for k in (0, 1))


def test_a_best_reply_among_three_is_the_best_of_all_pure_strategies():
    replied = 0
    for seed in range(40):
        plugin = random_game(seed, 3)
        game, rules = PluginGame(Source(plugin, Path(__file__)), VALUES, 3, Budget()), plugin(3)
        if "trial and error" in " ".join(game.chain().notes):
            continue
        replied += 1
        for seat in range(3):
            views = {seen: view for (own, seen), view in game._referee.views.items() if own == seat}
            strong = {seen: game.player("strong").odds(view) for seen, view in views.items()}
            pure = product([(1, 0), (0, 1)], repeat=len(views))
            plans = [strong, *(dict(zip(views, moves, strict=True)) for moves in pure)]
            found, *others = (win_chance(rules, seat, plan.get, rules.start()) for plan in plans)
            assert found == approx(max(others)), seed
    assert replied > 5
