"""Solve a game in a process of its own.

numba compiles one kernel at a time in each process, so on a first run a core stands idle. A solver
that shares no kernel with the matches can be compiled and run on it meanwhile.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from msgspec import MsgspecError, json

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.rules.setting import Values

_Job = tuple[str, dict[str, Any], int, Budget]


def perfect_elsewhere(maker: str, values: Values, players: int, budget: Budget) -> Evidence | None:
    """What `Game.perfect` gives, or `None` if for any reason it has to be asked here after all."""
    # -P: a design repository's own files must never be imported from the working folder.
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    with (
        suppress(OSError, MsgspecError),
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process,
    ):
        assert process.stdin and process.stdout
        process.stdin.write(json.encode((maker, values, players, budget)) + b"\n")
        process.stdin.flush()
        answer: list[bytes] = []
        reader = threading.Thread(target=answer.extend, args=[process.stdout])
        reader.start()
        try:
            while reader.is_alive():
                stop_if_abandoned()
                reader.join(0.1)
        finally:
            process.kill()
        return json.decode(b"".join(answer), type=Evidence)
    return None


def _leave_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    maker, *arguments = json.decode(sys.stdin.buffer.readline(), type=_Job)
    threading.Thread(target=_leave_with_the_parent, daemon=True).start()
    evidence = resolve_name(maker)(*arguments).perfect()
    sys.stdout.buffer.write(json.encode(evidence, enc_hook=lambda value: value.tolist()))
