"""The solver beside OpenSpiel's C++ CFR+, and its bounds on the reference game.

OpenSpiel's game is one die each with the highest face wild, which is ours with ones wild and ranked
highest. Its exploitability, the mean gain of two best responses at stakes of one, equals our gap.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import EXAMPLES, Row, run_command
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.layout import Round
from bgb_analyse.models.dice_bidding.solver.rounds import RoundSolver

EXPLOITABILITY = 0.001


def our_seconds() -> float:
    """CPU time to reach the exploitability, counting the best responses that prove it."""
    rules = DiceRules(dice=(1, 1), wild_ones=True, ones_bids="highest")
    RoundSolver(rules, Round((1, 1))).step(most_rows=1)  # compiles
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


def proof(effort: str, *, wild_ones: bool, points: float | None) -> Row:
    """The widths of the two headline bounds in a whole two-player report, from empty caches."""
    flags = ("--players", 2, "--effort", effort, "--set", f"wild_ones={wild_ones}", "--json", "-")
    with TemporaryDirectory() as folder:
        run = run_command(Path(folder), EXAMPLES / "liars_dice.md", *flags)
    seat, lying = (
        100 * (figure["high"] - figure["low"])
        for figure in map(run.metrics(2).get, ("seat.1.win.perfect", "lying.value.perfect"))
    )
    work = f"Two players proved, {effort} effort{', wild ones' * wild_ones}"
    measured = f"first seat within {seat:.2g} points, lying within {lying:.2g}; {run}"
    if points is None:
        return Row(work, measured)
    met = max(seat, lying) <= points and run.seconds <= 600 and run.megabytes <= 4096
    return Row(work, measured, f"{points} points{', 10 min, 4 GB' * (effort == 'thorough')}", met)


def rows() -> Iterator[Row]:
    """The proofs at the default effort, and the race with OpenSpiel."""
    yield proof("normal", wild_ones=False, points=2)
    yield proof("normal", wild_ones=True, points=None)
    ours, theirs = our_seconds(), open_spiel_seconds()
    yield Row(
        "OpenSpiel's game to exploitability 0.001, against its CFR+",
        f"{theirs / ours:.0f} times: {ours:.2f} s against {theirs:.0f} s",
        "200 times",
        theirs >= 200 * ours,
    )
