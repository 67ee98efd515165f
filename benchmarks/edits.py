"""How often an edit to a design is passed over, and how often a harmless one is quoted.

The edits in `edits.tsv` are model-written and model-labelled. In `new`, `~` stands for `old`.
Those to the builder's files count only if `BGB_CORPUS` names their folder. Once the reader has been
changed to suit these edits, its rates need fresh ones.
"""

import csv
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import EXAMPLES, Row
from bgb_analyse import InputError, Options
from bgb_analyse.api.understand import understand
from bgb_analyse.design import parse_design


def understood(text: str) -> object:
    """All that a designer would notice of the reading."""
    try:
        rules = understand(parse_design(text, Path("game.md")), Options())
    except InputError:
        return None
    return rules.basis, rules.values


def outcomes() -> Iterator[tuple[dict[str, str], bool]]:
    """Each edit, and whether it was noticed: played, quoted or refused."""
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    for edit in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        is_ours = edit["file"].startswith("examples/")
        if folder := EXAMPLES.parent if is_ours else os.environ.get("BGB_CORPUS"):
            text = Path(folder, edit["file"]).read_text(encoding="utf-8")
            old, new = (edit[key].replace("\\n", "\n") for key in ("old", "new"))
            if old not in text:
                raise LookupError(f"{edit['file']} no longer has {old!r}")
            edited = text.replace(old, new.replace("~", old), 1)
            yield edit, understood(edited) != understood(text)


def rows() -> Iterator[Row]:
    """The share of each kind of edit that is got wrong."""
    wrong = defaultdict(list)
    for edit, noticed in outcomes():
        wrong[edit["label"]].append(noticed != (edit["label"] == "rule"))
    for label, work in (
        ("rule", "Edits to the rules that are passed over"),
        ("flavour", "Pure flavour that is quoted"),
        ("talk", "Harmless talk of play that is quoted"),
    ):
        yield Row(work, f"{sum(wrong[label])} of {len(wrong[label])}")
