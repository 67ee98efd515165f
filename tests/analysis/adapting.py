"""A made-up game whose adapted players do just what a test tells them to."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Cell, Evidence, Listing
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.interface import Game, Matches
from bgb_analyse.analysis.model import Model
from tests.analysis.coins import SPEC, coin_rules


@dataclass(frozen=True)
class Plan:
    """Edges are chances beyond a fair share. A pair holds one value for each training."""

    worth: tuple = (0.06, 0.06)
    first: tuple = (0, 0)
    stalls: tuple = (0, 0)
    honest_stalls: float = 0
    lost: float = 0
    rival: float | tuple = 0.01
    casual_first: float = 0
    random_stalls: float = 0
    over_random: float = 0.3
    dull: tuple = (0.3, 0, 0)
    """Against typical players, adapted ones, and those who have practised against it."""
    perfect: dict = field(default_factory=dict)
    heeds_solver: bool = True
    claims: bool = True
    asked: Counter = field(default_factory=Counter)


class Adapting(Game):
    """A player is a name."""

    costly = frozenset({"adapted", "expert:typical"})
    usual_matches = 40_000
    chunk = 10_000

    def __init__(self, plan, players, budget):
        super().__init__(players, "typical", budget)
        self.plan, self.heeds_solver = plan, plan.heeds_solver
        self.styles = dict.fromkeys(("typical", "honest", "random", "strong"), "")
        if plan.claims:
            self.tables, self.what_is_a_lie = ("typical",), "A lie is a fib."

    def player(self, style):
        return style

    def adapted(self, honest_seat=None):
        self.plan.asked["adapted", self.players] += 1
        return ["known" if seat == honest_seat else "adapted" for seat in range(self.players)]

    def rival(self):
        return "rival"

    def adapted_to(self, player):
        self.plan.asked["adapted_to"] += 1
        return "practised"

    def simple_players(self):
        return {"always fib": "dull"}

    def perfect(self):
        self.plan.asked["perfect", self.players] += 1
        return Evidence(self.plan.perfect if self.players == 2 else {})

    def lies(self):
        self.plan.asked["lies", self.players] += 1
        rows = (("Big", Cell(Figure(0.4, 0.39, 0.41, "simulated"), "chance")),)
        about = {"section": "lying", "title": "Big lies get caught", "method": "simulated"}
        return Evidence(exhibits=(Listing(**about, columns=("Lie", "Caught"), rows=rows),))

    def _table(self, seats):
        """The seat that stands out, its edge, and the chance of a stall."""
        plan = self.plan
        if "dull" in seats:
            others = ("typical", "adapted", "practised").index(min({*seats} - {"dull"}))
            return seats.index("dull"), plan.dull[others], 0
        if "random" in seats and "typical" not in seats:
            if "adapted" in seats:
                return seats.index("adapted"), plan.over_random, 0
            return 0, 0, plan.random_stalls
        if "rival" in seats:
            return seats.index("rival"), plan.rival, 0 if np.max(plan.rival) > 0.1 else plan.stalls
        if "known" in seats:
            return seats.index("known"), -np.array(plan.worth), plan.honest_stalls or plan.stalls
        return (0, plan.first, plan.stalls) if "adapted" in seats else (0, plan.casual_first, 0)

    def play(self, seats, seed, numbers):
        seat, edge, stalls = self._table(list(seats))
        training, n = np.array(numbers) % 2, self.players
        edge, stalls = (np.resize(each, 2)[training] for each in (edge, stalls))
        stall, lose, win, other = np.random.default_rng([seed, numbers.start]).random(
            (4, len(numbers))
        )
        winner = np.where(win < 1 / n + edge, seat, (seat + 1 + (other * (n - 1)).astype(int)) % n)
        lost = (stall >= stalls) & (lose < self.plan.lost)
        wins = np.eye(n)[winner] * ((stall >= stalls) & ~lost)[:, None]
        turns = 10 + (10 * other).astype(int)
        claims = np.tile([[10, 0 if each == "known" else 3] for each in seats], (len(turns), 1, 1))
        return Matches(
            wins,
            {"turns": turns, "seconds": 30 * turns},
            {"lost": 1.0 * lost} if self.plan.lost else {},
            claims if self.plan.claims else None,
            2 if "adapted" in seats else 1,
        )

    def tell(self, seats, seed, number):
        return []


def analyst_of(plan, effort="normal", kind=Adapting):
    model = Model(SPEC, lambda values, players, budget: kind(plan, players, budget))
    return Analyst(model, Budget(effort=effort, matches=40_000, cache=False))


def analysed(players=4, effort="normal", metrics=None, kind=Adapting, **plan):
    result = analyst_of(Plan(**plan), effort, kind).measure(coin_rules(players=players), metrics)
    return replace(result, findings=gather_findings(result))
