"""What the benchmarks share: a row of results, and ways to time things."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


@dataclass(frozen=True)
class Row:
    """One line of the table that `python -m benchmarks` prints."""

    work: str
    measured: str
    target: str = ""
    met: bool = True


@dataclass(frozen=True)
class Run:
    """One run of the command."""

    seconds: float
    megabytes: float
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"

    def metrics(self, players: int) -> dict[str, Any]:
        """The metrics of a run that was given `--json -`."""
        return json.loads(self.output)["tables"][str(players)]["metrics"]


def run_command(folder: Path, *words: object) -> Run:
    """Run bgb-analyse in a folder that holds both its caches: of results, and of compiled code."""
    caches = {"BGB_CACHE_DIR": str(folder / "results"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    command = [sys.executable, "-m", "bgb_analyse", *map(str, words)]
    start = time.perf_counter()
    with (
        (folder / "errors").open("w+") as errors,
        subprocess.Popen(
            command, cwd=folder, env=os.environ | caches, stdout=subprocess.PIPE, stderr=errors
        ) as process,
    ):
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise RuntimeError((folder / "errors").read_text())
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The fewest seconds of some tries, after one to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times[1:])
