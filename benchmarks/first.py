"""The README's first command, straight after an install: nothing is compiled or cached."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.measuring import EXAMPLES, Row

MOST_SECONDS, TRIES = 10, 3
RUN = sys.executable, EXAMPLES.parent / "run.py"


def rows() -> Iterator[Row]:
    """The slowest of some tries must meet the target."""
    subprocess.run([*RUN, "--version"], check=True, capture_output=True)  # installs, if need be
    times = sorted(_seconds_to_the_length() for _ in range(TRIES))
    measured = f"{times[0]:.1f} to {times[-1]:.1f} s"
    work = "`run.py examples/liars_dice.md` up to its Length line, empty caches"
    yield Row(work, measured, f"{MOST_SECONDS} s", times[-1] <= MOST_SECONDS)


def _seconds_to_the_length() -> float:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        caches = {"BGB_CACHE_DIR": f"{folder}/results", "NUMBA_CACHE_DIR": f"{folder}/kernels"}
        start = time.perf_counter()
        with subprocess.Popen(
            [*RUN, EXAMPLES / "liars_dice.md"],
            cwd=folder,
            env=os.environ | caches,
            stdout=subprocess.PIPE,
            process_group=0,
        ) as process:
            try:
                next(line for line in process.stdout if line.startswith(b"Length"))
                return time.perf_counter() - start
            finally:
                os.killpg(process.pid, signal.SIGKILL)  # run.py, and the command that it started
