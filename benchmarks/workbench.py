"""The workbench: the wait for the length after a change, while the work on the last still runs."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from benchmarks.measuring import EXAMPLES, Row

MOST_SECONDS = 2
PAUSES = 3, 1, 6, 2
"""Seconds for which each change is left to work before the next."""
ANSWERED = re.compile(rb'class=\\"after (?!waiting)')
MOVES = {
    "liars_dice.md": ("dice", 2, 4, 5, 6, 1),
    "liar_liar.md": ("counters.lie_cards.supply", 10, 12, 14, 16, 20),
    "pig.md": ("length", 30, 40, 60, 80, 100),
    "tall_fish.rules": ("goal", 8, 10, 14, 16, 20),
    "scripts/cheat.rules": ("table.lie_rate", 0.1, 0.2, 0.3, 0.4, 0.5),
}


def rows() -> Iterator[Row]:
    """The first move of each game is not timed: it loads the kernels."""
    with TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, f"{folder}/designs")
        with subprocess.Popen(
            [sys.executable, "-m", "bgb_analyse", "serve", f"{folder}/designs", "--port", "0"],
            env=os.environ | {"BGB_CACHE_DIR": f"{folder}/cache"},
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                origin = server.stdout.readline().split()[-1].rstrip("/")
                for design, (name, *values) in MOVES.items():
                    moves = zip(values, (*PAUSES, 0), strict=True)
                    _, *times = (_move(origin, design, {name: str(v)}, wait) for v, wait in moves)
                    work = f"`{design}`: move `{name}`, and wait for the length"
                    measured = f"{min(times):.1f} to {max(times):.1f} s"
                    yield Row(work, measured, f"{MOST_SECONDS} s", max(times) <= MOST_SECONDS)
            finally:
                server.kill()


def _move(origin: str, design: str, settings: dict[str, str], pause: float) -> float:
    sent = json.dumps({"edits": {"settings": settings}}).encode()
    start = time.perf_counter()
    with urlopen(Request(f"{origin}/figures?design={design}", sent, {"Origin": origin})) as lines:
        next(line for line in lines if ANSWERED.search(line))
        waited = time.perf_counter() - start
        time.sleep(pause)
    return waited
