"""Rule scripts: the machine beside OpenSpiel, and the time to compile and to solve."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.dice import random_playouts_per_second
from benchmarks.matches import cores, player_of, scaling
from benchmarks.measuring import EXAMPLES, Row, best_time, run_command
from bgb_analyse.language.script import read_script
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine
from bgb_analyse.models.script import library

SCRIPTS = EXAMPLES / "scripts"
SOLVED = {
    "Pig to 100": ("pig", "goal=100", 10),
    "Mia": ("mia", "start=3", 10),
    "Ur with three pieces": ("ur", "count=3", 60),
    "Liar's Dice with two dice each": ("liars_dice", "dice=2", None),
}


def against_open_spiel(work: str, name: str, peer: str, *, by_rounds: bool, aim: int) -> Row:
    """Two random players on one core, by CPU time. Each side's best of ten tries counts."""
    import pyspiel

    path, game = SCRIPTS / f"{name}.rules", pyspiel.load_game(peer)
    machine = Machine(read_script(path.read_text("utf-8"), path), 2, {})

    def per_second(matches: int = 20_000) -> float:
        start = time.process_time()
        totals = machine.play(1, range(matches))
        return (totals[memory.ROUNDS].sum() if by_rounds else matches) / (
            time.process_time() - start
        )

    with cores(1):
        tries = [(per_second(), random_playouts_per_second(game)) for _ in range(10)]
    ours, theirs = map(max, zip(*tries, strict=True))
    measured = f"{ours / theirs:.1f} times: {ours:,.0f} against {theirs:,.0f}"
    return Row(
        f"{work} a second, against OpenSpiel", measured, f"{aim} times", ours >= aim * theirs
    )


def compiling() -> Row:
    """The library's longest script, made up to 100 lines."""
    path = Path(library.__file__).with_name("games") / "liars-dice.rules"
    lines = path.read_text("utf-8").splitlines()
    lines += ["    rounds_won[winner] = max(rounds_won[seat] for seat in players)"] * (
        100 - len(lines)
    )
    seconds = best_time(lambda: read_script.__wrapped__("\n".join(lines), path))
    return Row(
        "Checking and compiling a 100-line script", f"{seconds:.3f} s", "0.1 s", seconds <= 0.1
    )


def solving() -> Iterator[Row]:
    """Whole commands, from start-up to the solved figure, with no result cached."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        first = run_command(folder, SCRIPTS / "kuhn_poker.rules")
        yield Row("A first report on a script, compiling the machine and the solvers", str(first))
        for work, (script, setting, aim) in SOLVED.items():
            words = ["sweep", SCRIPTS / f"{script}.rules", "--players", 2, "--no-cache"]
            words += ["--metric", "seat.1.win.perfect", "--vary"]
            if aim:  # the first solve of its kind compiles a kernel or two
                run_command(folder, *words, setting.split("=")[0] + "=2")
            run = run_command(folder, *words, setting)
            met = not aim or (run.seconds <= aim and run.megabytes <= 2048)
            yield Row(f"Solving {work}", str(run), f"{aim} s, 2 GB" if aim else "", met)


def rows() -> Iterator[Row]:
    """Every measurement of this module."""
    yield against_open_spiel("Pig as a script: matches", "pig", "pig", by_rounds=False, aim=10)
    yield against_open_spiel(
        "Liar's Dice as a script: rounds",
        "liars_dice",
        "liars_dice(numdice=3)",
        by_rounds=True,
        aim=3,
    )
    yield compiling()
    yield from scaling("Mia as a script", player_of("scripts/mia.rules", 4), 500_000)
    yield from solving()
