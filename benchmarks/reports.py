"""Whole commands, as a designer meets them."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import EXAMPLES, Row, run_command

DICE = EXAMPLES / "liars_dice.md"
BRIEFLY = "--players", 3, "--effort", "quick", "--matches", 200, "--no-cache"


def rows() -> Iterator[Row]:
    """Default reports from empty caches and repeated, and the commands that must be instant."""
    for name, words, pace, megabytes in (
        ("Liar's Dice", [DICE], "pace.bid=7", 1024),
        ("Liar's Dice with wild ones", [DICE, "--set", "wild_ones=true"], "pace.bid=7", 1024),
        ("Liar Liar", [EXAMPLES / "liar_liar.md"], "pace.card=30", 2048),
    ):
        with TemporaryDirectory() as folder:
            cold, again = (run_command(Path(folder), *words, "--json", "-") for _ in range(2))
            met = cold.seconds <= 30 and cold.megabytes < megabytes
            target = f"30 s, {megabytes // 1024} GB"
            yield Row(f"{name}, 2 to 6 players, empty caches", str(cold), target, met)
            yield Row("… repeated", str(again), "2 s", again.seconds <= 2)
            yield Row(f"… with `{pace}`", str(run_command(Path(folder), *words, "--set", pace)))
            yield Row(
                "… compiled, nothing else cached",
                str(run_command(Path(folder), *words, "--no-cache")),
            )
    with TemporaryDirectory() as name:
        folder = Path(name)
        _, sketch = (run_command(folder, EXAMPLES / "canvas.md", "--no-cache") for _ in range(2))
        yield Row("A sketch with bluffing, compiled", str(sketch), "10 s", sketch.seconds <= 10)
        for points in (40, 400):
            vary = "--vary", f"length=101..{100 + points // 10}", "--vary", "start=0..9"
            swept = run_command(folder, "sweep", EXAMPLES / "snakes.md", *vary, *BRIEFLY)
            yield Row(f"A sweep of {points} points", str(swept))
        for words, most in ((["--help"], 0.2), (["explain", DICE], 0.5)):
            seconds = min(run_command(folder, *words).seconds for _ in range(5))
            yield Row(f"`{words[0]}`", f"{seconds:.2f} s", f"{most} s", seconds <= most)
