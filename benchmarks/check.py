"""`check` on 20 designs whose requirements need no solver, with no result cached.

Half are Liar's Dice for 2 to 6 players and half are races for 2 to 4, no two with the same rules.
They are held to the default requirements, and every report is written.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import EXAMPLES, Row, run_command


def write_designs(folder: Path) -> None:
    """Fill a folder with the 20 designs."""
    cups = (EXAMPLES / "liars_dice.md").read_bytes()
    for dice, wild in product(range(1, 6), ("false", "true")):
        (folder / f"cups-{dice}-{wild}.md").write_bytes(cups)
        (folder / f"cups-{dice}-{wild}.rules.toml").write_text(f"dice = {dice}\nwild_ones = {wild}")
    race = (EXAMPLES / "design-repo" / "designs" / "ferry_race.md").read_bytes()
    for length, finish in product(range(20, 120, 20), ("reach", "bounce")):
        rules = (
            f'model = "track"\nlength = {length}\nfinish = "{finish}"\njumps = {{4 = 9, 17 = 7}}'
        )
        (folder / f"race-{length}-{finish}.md").write_bytes(race)
        (folder / f"race-{length}-{finish}.rules.toml").write_text(rules)


def rows() -> Iterator[Row]:
    """From empty caches, then compiled, and against a tenth of the designs."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_designs(folder)
        cold, compiled = (run_command(folder, "check", ".", "--no-cache") for _ in range(2))
        two = run_command(folder, "check", "cups-3-true.md", "race-60-reach.md", "--no-cache")
    yield Row("`check` on 20 designs, empty caches", str(cold), "30 s", cold.seconds <= 30)
    yield Row("… compiled, nothing else cached", str(compiled))
    cost = compiled.seconds / two.seconds
    yield Row("Ten times the designs", f"{cost:.1f} times the time", "about 10", cost < 11)
