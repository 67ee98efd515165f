"""The solver beside OpenSpiel's C++ CFR+, and its bounds on the reference game.

OpenSpiel's game is one die each with the highest face wild, which is ours with ones wild and ranked
highest. Its exploitability, the mean gain of two best responses at stakes of one, equals our gap.
"""

import argparse
import time
from typing import Literal, NamedTuple

from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver import solve_match
from bgb_analyse.models.dice_bidding.solver.game import Round
from bgb_analyse.models.dice_bidding.solver.rounds import RoundSolver

EXPLOITABILITY = 0.001


class Proof(NamedTuple):
    """The widths of the two headline bounds, and the time taken with compiling left out."""

    first_seat_width: float
    lying_width: float
    seconds: float
    cpu_seconds: float


def our_seconds() -> float:
    """CPU time to reach the exploitability, counting the best responses that prove it."""
    rules = DiceRules(dice=(1, 1), wild_ones=True, ones_bids="highest")
    _compile(rules)
    start = time.process_time()
    solver = RoundSolver(rules, Round((1, 1)))
    while solver.gap > EXPLOITABILITY:
        solver.step(most_rows=100_000)
    return time.process_time() - start


def open_spiel_seconds() -> float:
    """CPU time of its iterations alone, up to the last check that still fell short."""
    import pyspiel

    game = pyspiel.load_game("liars_dice")
    solver = pyspiel.CFRPlusSolver(game)
    seconds, iterations = 0.0, 100
    while True:
        start = time.process_time()
        for _ in range(iterations):
            solver.evaluate_and_update_policy()
        spent = time.process_time() - start
        # Checks are slow and so are spaced out. Leaving out the last stretch favours the peer.
        if pyspiel.exploitability(game, solver.average_policy()) <= EXPLOITABILITY:
            return seconds or spent
        seconds, iterations = seconds + spent, 20


def prove(effort: Literal["quick", "normal", "thorough"], *, wild_ones: bool = False) -> Proof:
    """Solve the match of three dice each."""
    rules = DiceRules(dice=(3, 3), wild_ones=wild_ones)
    _compile(rules)
    clock, cpu = time.perf_counter(), time.process_time()
    solution = solve_match(rules, effort)
    seat, lying = solution.first_seat_wins, solution.lying_value
    return Proof(
        seat.high - seat.low,
        lying.high - lying.low,
        time.perf_counter() - clock,
        time.process_time() - cpu,
    )


def _compile(rules: DiceRules) -> None:
    RoundSolver(rules, Round((1, 1))).step(most_rows=1)


def main() -> None:
    """Print every figure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", choices=["quick", "normal", "thorough"], default="normal")
    effort = parser.parse_args().effort
    for wild_ones in (False, True):
        proof = prove(effort, wild_ones=wild_ones)
        print(
            f"{'Wild ones' if wild_ones else 'Nothing wild'}: the first seat within "
            f"{100 * proof.first_seat_width:.2f} points, lying within {100 * proof.lying_width:.2f}"
            f", in {proof.seconds:.1f} s ({proof.cpu_seconds:.1f} s of CPU)"
        )
    ours, theirs = our_seconds(), open_spiel_seconds()
    print(f"OpenSpiel's game: {ours:.2f} s against its {theirs:.1f} s, {theirs / ours:.0f} times")


if __name__ == "__main__":
    main()
