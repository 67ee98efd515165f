"""Start the data file of a new game: `python -m bgb_analyse.models.script.library ID.md`.

Save what it prints as `games/ID.toml`, beside the script `games/ID.rules`. Fill in `summary` and
each `says` in your own words. Where a setting of the script follows a number, put its name in the
number's place, or a multiple such as `4*ranks`. A game that cannot be played has no script, and
keeps only `summary` and its steps' `sentences`, with `refused` and `instead`.
"""

import sys
from pathlib import Path

import tomlkit
from tomlkit.items import Array

from bgb_analyse.common.errors import InputError
from bgb_analyse.design import Design, load_design
from bgb_analyse.rules.digests import sentences_of
from bgb_analyse.rules.outside import Outside


def data_file(design: Design) -> str:
    """A data file, which holds none of the design's words."""
    steps = [
        {"says": "", "title": _known(step.title), "sentences": _known(step.text)}
        for step in design.steps
    ]
    outside = _known(*(piece.step.text for piece in Outside(design)))
    return tomlkit.dumps(
        {"summary": "", "notes": [], "outside": outside, "guesses": {}, "steps": steps}
    )


def _known(*texts: str) -> Array:
    found = (sentence for text in texts for sentence in sentences_of(text))
    known = [" ".join([each.digest, *map(str, each.numbers)]) for each in found]
    return tomlkit.item(known).multiline(len(known) > 4)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(data_file(load_design(Path(sys.argv[1]))), end="")
    except InputError as error:
        sys.exit(f"error: {error}")
