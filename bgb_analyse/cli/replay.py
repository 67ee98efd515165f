"""`bgb-analyse replay`."""

import re
from pathlib import Path
from typing import Literal

import click

from bgb_analyse.api.options import Options
from bgb_analyse.cli import shared
from bgb_analyse.common.errors import InputError


@click.command()
@click.argument("file", type=shared.FILE)
@click.option("--longest", "pick", flag_value="longest", help="The longest of the seed's matches.")
@click.option("--typical", "pick", flag_value="typical", help="One of the median length.")
@click.option("--match", type=int, metavar="N", help="The seed's Nth match.")
@click.option("--moves", metavar="LIST", help="A script's first moves, as an error prints them.")
@click.option("--choices", metavar="LIST", help="Likewise, its first choices alone.")
@click.option("--seat", type=int, metavar="N", help="Only what this seat saw.")
@shared.shared_options
@shared.output_option
@shared.json_option
def replay(
    file: Path,
    pick: Literal["longest", "typical"] | None,
    match: int | None,
    moves: str | None,
    choices: str | None,
    seat: int | None,
    options: Options,
    output: Path | None,
    json_path: Path | None,
) -> None:
    """Tell one match move by move."""
    from bgb_analyse.analysis.story import MatchError
    from bgb_analyse.api.replay import replay
    from bgb_analyse.report.document import story_document, to_json
    from bgb_analyse.report.terminal import telling

    shared.guard_outputs([output, json_path], shared.input_files([file], options))
    given = {"moves": _numbers("--moves", moves), "choices": _numbers("--choices", choices)}

    def tell(text: str) -> None:
        shared.deliver(output, text)
        if not output and json_path != shared.STANDARD_OUTPUT:
            print(text, end="")

    try:
        with shared.progress_bar():
            story = replay(file, options, pick=pick or "first", match=match, seat=seat, **given)
    except MatchError as error:
        if error.story:
            tell(telling(error.story, broken=True))
        raise
    tell(telling(story))
    shared.deliver(json_path, to_json(story_document(story)))


def _numbers(option: str, text: str | None) -> list[int]:
    if text and not re.fullmatch(r"\d{1,18}(,\d{1,18})*", text):
        raise InputError(f"Give {option} as an error printed them, such as 0,3,1.")
    return [int(number) for number in text.split(",")] if text else []
