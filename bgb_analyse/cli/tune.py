"""`bgb-analyse tune`."""

from pathlib import Path

import click

from bgb_analyse.api.options import Options
from bgb_analyse.cli import shared
from bgb_analyse.common.errors import InputError
from bgb_analyse.design.links import place_of


@click.command(short_help="Find the smallest changes that meet the requirements.")
@click.argument("file", type=shared.FILE)
@click.option(
    "--require",
    multiple=True,
    metavar="RULE",
    help="As for check, such as 'length.minutes.mean<=10 for 4 players'; repeatable.",
)
@click.option(
    "--also",
    multiple=True,
    metavar="RULE",
    help="Meet this, and keep whichever of the usual requirements are met now; repeatable.",
)
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY[=VALUES]",
    help="Search only this, such as dice or dice=2..5; repeatable.",
)
@click.option("--tries", type=int, metavar="N", help="The most versions of the game to play.")
@shared.shared_options
@shared.playtests_option
@shared.cluster_option
@shared.output_option
@shared.json_option
def tune(
    file: Path,
    require: tuple[str, ...],
    also: tuple[str, ...],
    vary: tuple[str, ...],
    tries: int | None,
    options: Options,
    output: Path | None,
    json_path: Path | None,
) -> int:
    """Find the smallest changes of the rules that meet the requirements of check.

    It lists up to three, each confirmed on fresh seeds, and changes no file; -o keeps a copy of
    the text. It exits with 0 if it found one or none is needed, and with 1 if not.
    """
    from bgb_analyse.api.repository import policy_file
    from bgb_analyse.api.tune import tune
    from bgb_analyse.report.document import to_json
    from bgb_analyse.report.text import for_terminal
    from bgb_analyse.report.tune import tuning_document, tuning_lines

    parts = (each.partition("=") for each in vary)
    named = {name.strip(): values if equals else None for name, equals, values in parts}
    if len(named) < len(vary) or not all(named):
        raise InputError("Give each --vary a setting of its own, as in dice or dice=2..5.")
    inputs = [*shared.input_files([file], options), *filter(None, [policy_file(place_of(file))])]
    shared.guard_outputs([output, json_path], inputs)
    with shared.progress_bar():
        tuning = tune(file, options, require=require, also=also, vary=named, tries=tries)
    lines = list(tuning_lines(tuning))
    shared.deliver(json_path, to_json(tuning_document(tuning)))
    if output != shared.STANDARD_OUTPUT:
        shared.deliver(output, "".join(f"{for_terminal(line)}\n" for line in lines))
    console = shared.console(json_path)
    for line in lines:
        console.print(for_terminal(line, console.encoding))
    return tuning.exit_code
