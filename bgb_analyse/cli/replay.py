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
@click.option("--seat", type=int, metavar="N", help="For a script, only what this seat saw.")
@shared.shared_options
@shared.output_option
@shared.json_option
def replay(
    file: Path,
    pick: Literal["longest", "typical"] | None,
    match: int | None,
    moves: str | None,
    seat: int | None,
    options: Options,
    output: Path | None,
    json_path: Path | None,
) -> None:
    """Tell one match move by move."""
    from bgb_analyse.analysis.story import MatchError
    from bgb_analyse.api.replay import replay
    from bgb_analyse.report.document import story_document, to_json
    from bgb_analyse.report.replay import telling

    shared.guard_outputs([output, json_path], shared.input_files([file], options))
    if moves and not re.fullmatch(r"\d{1,18}(,\d{1,18})*", moves):
        raise InputError("Give --moves as an error printed them, such as 0,3,1.")
    first = [int(move) for move in moves.split(",")] if moves else []
    text_path = output or (shared.STANDARD_OUTPUT if json_path != shared.STANDARD_OUTPUT else None)
    try:
        story = replay(file, options, pick=pick or "first", match=match, moves=first, seat=seat)
    except MatchError as error:
        if error.story:
            shared.deliver(text_path, telling(error.story, broken=True))
        raise
    shared.deliver(text_path, telling(story))
    shared.deliver(json_path, to_json(story_document(story)))
