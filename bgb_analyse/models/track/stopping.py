"""Perfect play for two in a plain race of pushes, such as Pig.

With a and b the two players' distances from the goal, and t the mover's total so far,

    P(a, b, t) = 1                                                        if t >= a,
    P(a, b, t) = max(1 - P(b, a - t, 0),
                     bust · (1 - P(b, a, 0)) + sum of p(f) · P(a, b, t + f))    otherwise,

where banking needs a throw first (Neller and Presser, 2004). Banking always lowers a + b, so the
pairs are solved in rising order of that sum, and each with its mirror image by iteration.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np

from bgb_analyse.analysis.evidence import Evidence, HeatMap
from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.wording import show
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.program import Program

_FURTHEST = 150
"""The table of decisions has the cube of the goal for its size."""

_SCORES_SHOWN = 20
_TOLERANCE = 1e-13
_MOST_ITERATIONS = 100_000


@dataclass(frozen=True)
class Stopping:
    """Both are indexed by the mover's distance from the goal, then the other's."""

    wins: Floats
    """The mover's chance, at the start of a go."""
    pushes: Floats
    """A plan's table: 1 where the total should be pushed on."""


def is_plain_push_race(program: Program) -> bool:
    """Whether a go is only a push, whose total counts towards the goal."""
    rules, push = program.rules, program.rules.push
    turn = [
        (phrase.kind, phrase.who, phrase.source, phrase.word) for phrase in rules.turn.phrases()
    ]
    scoring = "move" if rules.ranked_by == codes.POSITION else "gain"
    plain_board = not (rules.layout.jumps or any(rules.layout.kinds) or rules.landing or rules.top)
    return (
        turn == [("push", codes.YOU, codes.ONE, ""), (scoring, codes.YOU, codes.TOTAL, "")]
        and [phrase.kind for phrase in push.throw.phrases()] == ["throw"]
        and not any(line.conditions for line in (*rules.turn.lines, *push.throw.lines))
        and (push.at_least, push.at_most, bool(push.bust)) == (1, None, False)
        and (rules.finish, rules.rounds, plain_board) == ("reach", 0, True)
        and len(rules.counters) == (scoring == "gain")
        and all(c.supply is None and c.most >= rules.goal for c in rules.counters)
        and 0 not in rules.dice.chances
        and any(face not in push.bust_on for face in rules.dice.chances)
        and 0 < rules.goal <= _FURTHEST
    )


def solve(program: Program) -> Stopping:
    """Solve a plain push race."""
    rules, size = program.rules, program.rules.goal + 1
    safe = {face: p for face, p in rules.dice.chances.items() if face not in rules.push.bust_on}
    wins, pushes = np.zeros((size, size)), np.zeros((size, size, 1, size))
    ahead = np.zeros(size + max(safe))
    _solve(np.array(list(safe)), np.array(list(safe.values())), wins, pushes, ahead)
    return Stopping(wins, pushes)


def perfect_play(stopping: Stopping, first: int, second: int) -> Evidence:
    """The seats' chances from these distances, and when a perfect player banks."""
    goal, win = len(stopping.wins) - 1, stopping.wins[first, second]
    scores = range(0, goal, ceil(goal / _SCORES_SHOWN))
    banks_at = stopping.pushes[:, :, 0].argmin(axis=2)
    totals = tuple(tuple(float(banks_at[goal - a, goal - b]) for b in scores) for a in scores)
    rule = HeatMap(
        section="fairness",
        title=f"A perfect player opens by banking at {banks_at[first, second]}, and going first "
        f"wins {show(exact(win), 'chance')}",
        method="exact",
        caption="The lowest total at which to bank, when both of two players play perfectly.",
        x_label="The other player's score",
        y_label="Your score",
        z_label="Bank at",
        unit="count",
        x=tuple(map(str, scores)),
        y=tuple(map(str, scores)),
        z=totals,
    )
    figures = {"seat.1.win.perfect": exact(win), "seat.2.win.perfect": exact(1 - win)}
    return Evidence(figures, exhibits=(rule,))


@kernel
def _solve(faces: Ints, chances: Floats, wins: Floats, pushes: Floats, ahead: Floats) -> None:
    goal = len(wins) - 1
    for both in range(2, 2 * goal + 1):
        for own in range(max(1, both - goal), both // 2 + 1):
            other = both - own
            for _ in range(_MOST_ITERATIONS):
                before = wins[own, other]
                wins[other, own] = _play_a_go(other, own, faces, chances, wins, pushes, ahead)
                wins[own, other] = _play_a_go(own, other, faces, chances, wins, pushes, ahead)
                if abs(wins[own, other] - before) < _TOLERANCE:
                    break


@compiled
def _play_a_go(
    own: int, other: int, faces: Ints, chances: Floats, wins: Floats, pushes: Floats, ahead: Floats
) -> float:
    """Work back from the highest total to none, noting each decision."""
    after_bust = 1 - wins[other, own]
    for total in range(own - 1, -1, -1):
        pushing = after_bust
        for index in range(len(faces)):
            then = total + faces[index]
            pushing += chances[index] * ((ahead[then] if then < own else 1.0) - after_bust)
        banking = 1 - wins[other, own - total] if total else 0.0
        pushes[own, other, 0, total] = pushing > banking
        ahead[total] = max(pushing, banking)
    best: float = ahead[0]
    return best
