"""On random games every solver is held to the normal form, which tries all pure strategies."""

from itertools import product
from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

from bgb_analyse.solve import double_oracle, sequence_form
from bgb_analyse.solve.double_oracle import Allowance, solve_hidden
from bgb_analyse.solve.graph import CHANCE, END, StateGraph
from bgb_analyse.solve.unfolding import cut_at_public_states
from bgb_analyse.solve.value_iteration import solve_open

DEPTH = 5
PLAIN, TRUTH, LIE = range(3)
GAMES = [(seed, (None, 0, 1)[seed % 3]) for seed in range(39)]


class Tree:
    """Two moves at each state, which is the moves so far. A seat sees only some levels' moves."""

    def __init__(self, seed, *, secrets=True):
        self.dice = dice = Random(seed)
        self.movers = dice.sample([0, 0, 1, 1, CHANCE], DEPTH)
        if not secrets:
            self.movers = [*dice.sample([0, 1, CHANCE], 3), CHANCE, CHANCE]
        self.sees = [
            [mover == seat or not secrets or dice.random() < 0.3 for seat in (0, 1)]
            for mover in self.movers
        ]
        self.states = [moves for n in range(DEPTH + 1) for moves in product((0, 1), repeat=n)]
        self.odds = {state: dice.uniform(0.1, 0.9) for state in self.states}
        self.winners = {state: dice.choice([1, 2, 1, 2, 3]) for state in self.states}
        self.claims = {}

    def mover(self, state):
        return self.movers[len(state)] if len(state) < DEPTH else END

    def view(self, state):
        seat = self.mover(state)
        return tuple(move if self.sees[level][seat] else 2 for level, move in enumerate(state))

    def labels(self, state):
        if self.mover(state) == CHANCE:
            return PLAIN, PLAIN
        return self.claims.setdefault(self.view(state), self.dice.choices(range(3), k=2))

    def graph(self):
        moves = [(state, move) for state in self.states if len(state) < DEPTH for move in (0, 1)]
        chances = [
            abs(1 - move - self.odds[state]) if self.mover(state) == CHANCE else 0.5
            for state, move in moves
        ]
        seen = [[move * sees for sees in self.sees[len(state)]] for state, move in moves]
        public = [all(map(all, self.sees[: len(state)])) for state in self.states]
        return StateGraph(
            players=2,
            mover=np.array([CHANCE, *map(self.mover, self.states)], np.int8),
            winners=np.array([0, *self.winners.values()], np.int16),
            public=np.array([True, *public]),
            first=np.cumsum([0, 1, *(2 * (len(state) < DEPTH) for state in self.states)]),
            target=np.arange(1, len(self.states) + 1, dtype=np.int32),
            chance=np.array([1, *chances]),
            label=np.array([PLAIN, *(self.labels(state)[move] for state, move in moves)], np.int32),
            counts={"claims": np.array([0, 1, 1]), "lies": np.array([0, 0, 1])},
            seen=np.array([[0, 0], *seen], np.uint64),
        )

    def value(self, honest_seat):
        ours, theirs = (self.strategies(seat, (), seat == honest_seat) for seat in (0, 1))
        chances = np.ones(2**DEPTH)
        for index, end in enumerate(self.states[-(2**DEPTH) :]):
            level_odds = (
                abs(1 - end[level] - self.odds[end[:level]])
                for level in range(DEPTH)
                if self.movers[level] == CHANCE
            )
            chances[index] = np.prod([*level_odds]) * {1: 1, 2: 0, 3: 0.5}[self.winners[end]]
        payoffs = (self.allows(0, ours) * chances) @ self.allows(1, theirs).T + 1
        rows, columns = payoffs.shape
        return 1 / linprog(np.ones(rows), A_ub=-payoffs.T, b_ub=-np.ones(columns)).fun - 1

    def strategies(self, seat, view, honest):
        """Every pure strategy from a view on, less the moves that it never gets to make."""
        if len(view) == DEPTH:
            return [{}]
        if self.movers[len(view)] == seat:
            truths = [move for move in (0, 1) if not (honest and self.claims[view][move] == LIE)]
            return [
                {view: move} | rest
                for move in truths or (0, 1)
                for rest in self.strategies(seat, (*view, move), honest)
            ]
        if not self.sees[len(view)][seat]:
            return self.strategies(seat, (*view, 2), honest)
        left, right = (self.strategies(seat, (*view, move), honest) for move in (0, 1))
        return [one | other for one in left for other in right]

    def allows(self, seat, strategies):
        """`[strategy, end]`: whether the seat's moves lead there."""
        levels = [level for level in range(DEPTH) if self.movers[level] == seat]
        ends = self.states[-(2**DEPTH) :]
        needs = [{(self.view(end[:level]), end[level]) for level in levels} for end in ends]
        return np.array([[need <= each.items() for need in needs] for each in strategies], float)


@pytest.fixture(scope="module")
def games():
    """Each game's cut, honest seat and value."""
    trees = [(Tree(seed), honest) for seed, honest in GAMES]
    found = [(cut_at_public_states(t.graph()), honest, t.value(honest)) for t, honest in trees]
    assert len({round(value, 6) for _, _, value in found}) > 20
    return found


def hold_to_menus(monkeypatch):
    monkeypatch.setattr(double_oracle, "_SMALL", 0)
    monkeypatch.setattr(double_oracle, "_ALL_IN_FULL", 0)


@pytest.mark.parametrize("method", ["simplex", "HiGHS", "menus"])
def test_secrets_are_solved_exactly(games, method, monkeypatch):
    if method == "HiGHS":
        monkeypatch.setattr(sequence_form, "_MOST_CELLS", 0)
    if method == "menus":
        hold_to_menus(monkeypatch)
    for cut, honest, value in games:
        figure = solve_hidden(cut, Allowance(10**7, 0.01), honest).first_wins
        assert (figure.method, figure.value) == ("exact", approx(value, abs=1e-7))


@pytest.mark.parametrize("fits", [0, 10**6])
def test_regrets_close_in_on_the_value(games, fits, monkeypatch):
    hold_to_menus(monkeypatch)
    monkeypatch.setattr(double_oracle, "_FITS", fits)
    monkeypatch.setattr(sequence_form, "_MOST_CELLS", 0)
    for cut, honest, value in games[:15]:
        figure = solve_hidden(cut, Allowance(10**7, 0.001), honest).first_wins
        assert figure.low - 1e-7 <= value <= figure.high + 1e-7
        assert figure.high - figure.low < 0.001


def test_the_bounds_hold_when_the_menus_stop_growing_early(games, monkeypatch):
    hold_to_menus(monkeypatch)
    monkeypatch.setattr(double_oracle, "_TOO_WIDE", 1)
    figures = [solve_hidden(cut, Allowance(1, 0), honest).first_wins for cut, honest, _ in games]
    assert sum(figure.method == "bounded" for figure in figures) > 20
    for figure, (_, _, value) in zip(figures, games, strict=True):
        assert figure.low - 1e-7 <= value <= figure.high + 1e-7


def test_open_games_are_solved_exactly():
    for seed, honest in GAMES:
        tree = Tree(seed, secrets=False)
        figure = solve_open(tree.graph(), 10**6, honest).first_wins
        assert (figure.method, figure.value) == ("exact", approx(tree.value(honest), abs=1e-7))
