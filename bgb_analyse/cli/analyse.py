"""`bgb-analyse FILE...`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bgb_analyse.api.options import ONE_GAME, Options
from bgb_analyse.cli import shared
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import claim_report

if TYPE_CHECKING:
    from rich.console import Console

    from bgb_analyse.analysis.result import Result
    from bgb_analyse.rules.settle import Rules


@click.command()
@click.argument("files", nargs=-1, required=True, type=shared.FILE)
@shared.shared_options
@shared.playtests_option
@shared.cluster_option
@shared.output_option
@shared.json_option
@click.option("-v", "--verbose", is_flag=True, help="Print every range, finding and note.")
def analyse(
    files: tuple[Path, ...],
    options: Options,
    output: Path | None,
    json_path: Path | None,
    verbose: bool,
) -> None:
    """Analyse designs and write reports (the default)."""
    from bgb_analyse.api.understand import explain

    if output and len(files) > 1:
        raise InputError("-o names one report. Give one design, or leave it out to fill reports/.")
    shared.guard_outputs([output, json_path], shared.input_files(files, options))
    if options.playtests and len(files) > 1:
        raise InputError(ONE_GAME)
    with shared.progress_bar() if options.playtests else nullcontext():
        designs = [explain(file, options) for file in files]

    from bgb_analyse.report.document import result_document, results_document, to_json
    from bgb_analyse.report.page import render_page
    from bgb_analyse.report.text import for_terminal

    console, results = shared.console(json_path, output), []
    for rules in designs:
        path_words = len(str(output or rules.design.path.name).split())
        result = _analyse_aloud(rules, options, console, verbose=verbose, reserved=1 + path_words)
        page = render_page(result)
        report = output or claim_report(rules.design.path)
        shared.guard_outputs([report, json_path], shared.input_files(files, options))
        shared.deliver(report, page)
        console.print(f"Report: {for_terminal(str(report))}")
        results.append(result)
    document = results_document(results) if len(files) > 1 else result_document(results[0])
    shared.deliver(json_path, to_json(document))


def _analyse_aloud(
    rules: "Rules",
    options: Options,
    console: "Console",
    *,
    verbose: bool = False,
    reserved: int = 2,
) -> "Result":
    """Print the quick answers while training goes on, and the rest when it ends."""
    from bgb_analyse.analysis.cluster import on_cluster
    from bgb_analyse.api.analyse import analyse_rules
    from bgb_analyse.report.terminal import print_opening, print_result

    previews = []
    with on_cluster(options.cluster), shared.progress_bar() as aside:

        def preview(early: "Result") -> None:
            with aside():
                print_opening(early, console, verbose=verbose)
            previews.append(early)

        result = analyse_rules(rules, options, preview=preview)
    print_result(result, console, opened=bool(previews), verbose=verbose, reserved=reserved)
    return result
