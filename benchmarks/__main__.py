"""Measure bgb-analyse, beside its peers, and print a Markdown table.

    pip install -e '.[peers]'
    python -m benchmarks              # all but `thorough`, which takes twenty minutes more
    python -m benchmarks reports dice

Run it on an idle machine. It exits with 1 when a target is missed.
"""

import os
import sys
from importlib import import_module

GROUPS = (
    "first",
    "reports",
    "workbench",
    "solver",
    "dice",
    "matches",
    "scripts",
    "players",
    "library",
    "chains",
    "check",
    "edits",
    "thorough",
)


def main(groups: list[str]) -> int:
    """Print each group's rows as they are measured."""
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"No such group: {', '.join(sorted(unknown))}. Choose from {', '.join(GROUPS)}.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    print("| Work | Measured | Target |\n|---|---|---|")
    missed = False
    for group in groups or GROUPS[:-1]:
        for row in import_module(f"benchmarks.{group}").rows():
            target = row.target if row.met else f"{row.target}: **missed**"
            print(f"| {row.work} | {row.measured} | {target} |", flush=True)
            missed |= not row.met
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
