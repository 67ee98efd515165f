"""`check` on 20 designs whose requirements need no solver, with no result cached.

Half are Liar's Dice for 2 to 6 players and half are races for 2 to 4, no two with the same rules.
They are held to the default requirements, and every report is written.
"""

import os
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

BUDGET_SECONDS = 30

_EXAMPLES = Path(__file__).parents[1] / "examples"
_COMMAND = [sys.executable, "-c", "from bgb_analyse.cli import main; main()", "check"]


def write_designs(folder: Path) -> None:
    """Fill a folder with the 20 designs."""
    cups = (_EXAMPLES / "liars_dice.md").read_bytes()
    for dice, wild in product(range(1, 6), ("false", "true")):
        (folder / f"cups-{dice}-{wild}.md").write_bytes(cups)
        (folder / f"cups-{dice}-{wild}.rules.toml").write_text(f"dice = {dice}\nwild_ones = {wild}")
    race = (_EXAMPLES / "design-repo" / "designs" / "ferry_race.md").read_bytes()
    for length, finish in product(range(20, 120, 20), ("reach", "bounce")):
        rules = (
            f'model = "track"\nlength = {length}\nfinish = "{finish}"\njumps = {{4 = 9, 17 = 7}}'
        )
        (folder / f"race-{length}-{finish}.md").write_bytes(race)
        (folder / f"race-{length}-{finish}.rules.toml").write_text(rules)


def measure() -> tuple[float, float]:
    """Seconds by the clock and of CPU, once the kernels have been compiled."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_designs(folder)
        _check(folder, "cups-2-true.md", "race-20-reach.md", "--no-cache", "--no-reports")
        clock, cpu = time.perf_counter(), sum(os.times()[2:4])
        _check(folder, ".")
        return time.perf_counter() - clock, sum(os.times()[2:4]) - cpu


def _check(folder: Path, *words: str) -> None:
    environment = os.environ | {"BGB_CACHE_DIR": str(folder / ".cache")}
    done = subprocess.run([*_COMMAND, *words], cwd=folder, env=environment, capture_output=True)
    if done.returncode not in (0, 1):
        raise RuntimeError((done.stdout + done.stderr).decode(errors="replace"))


if __name__ == "__main__":
    seconds, cpu_seconds = measure()
    print(
        f"20 designs: {seconds:.1f} s, {cpu_seconds:.1f} s of CPU; the budget is {BUDGET_SECONDS} s"
    )
    sys.exit(seconds > BUDGET_SECONDS)
