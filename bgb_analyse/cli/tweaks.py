"""`bgb-analyse compare` and `bgb-analyse sweep`: the commands that try rule tweaks."""

from collections.abc import Iterable
from pathlib import Path

import click

from bgb_analyse.api.options import Options
from bgb_analyse.cli import shared
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import claim_report
from bgb_analyse.design.links import place_of

_metric_option = click.option(
    "--metric", "metrics", multiple=True, metavar="ID", help="Measure only this; repeatable."
)


@click.command(short_help="Measure what a rule change does.")
@click.argument("file", type=shared.FILE)
@click.argument("other", type=shared.FILE, required=False)
@_metric_option
@shared.shared_options
@shared.playtests_option
@shared.cluster_option
@shared.output_option
@shared.json_option
def compare(
    file: Path,
    other: Path | None,
    metrics: tuple[str, ...],
    options: Options,
    output: Path | None,
    json_path: Path | None,
) -> None:
    """Measure what a rule change does.

    With one FILE, --set is the tweak and changes only the second side; with no --set, --preset or
    --rules is. With two files, every option applies to both.
    """
    from bgb_analyse.api.compare import compare
    from bgb_analyse.report.comparison import comparison_document, comparison_lines
    from bgb_analyse.report.comparison_page import render_comparison
    from bgb_analyse.report.document import to_json

    inputs = shared.input_files([file, other or file], options)
    shared.guard_outputs([output, json_path], inputs)
    with shared.progress_bar():
        comparison = compare(file, other, options=options, metrics=metrics)
    page = output or claim_report(place_of(other or file), ending=".compare.html")
    shared.guard_outputs([page, json_path], inputs)
    shared.deliver(page, render_comparison(comparison))
    shared.deliver(json_path, to_json(comparison_document(comparison)))
    _say([*comparison_lines(comparison, metrics), f"Report: {page}"], page, json_path)


@click.command(short_help="Try one or two settings over ranges.")
@click.argument("file", type=shared.FILE)
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="KEY=VALUES",
    help="Such as dice=2..5, wild_ones=false,true or table.lie_rate=0..1:0.25; once or twice.",
)
@click.option("--target", metavar="METRIC=GOAL", help="Find the nearest to a number, min or max.")
@_metric_option
@shared.shared_options
@shared.playtests_option
@shared.cluster_option
@shared.output_option
@click.option(
    "--csv",
    "csv_path",
    type=shared.FILE,
    metavar="FILE",
    help="Where to write the CSV; - for standard output.",
)
@shared.json_option
def sweep(
    file: Path,
    vary: tuple[str, ...],
    target: str | None,
    metrics: tuple[str, ...],
    options: Options,
    output: Path | None,
    csv_path: Path | None,
    json_path: Path | None,
) -> None:
    """Try one or two settings over lists or ranges, and write a page and a CSV.

    With no --metric and no --target it measures length and the gap between seats.
    """
    from bgb_analyse.api.sweep import sweep
    from bgb_analyse.report.document import to_json
    from bgb_analyse.report.sweep import render_sweep, sweep_csv, sweep_document, sweep_lines

    axes = {name.strip(): values for name, _, values in (each.partition("=") for each in vary)}
    if len(axes) < len(vary) or not all((*axes, *axes.values())):
        raise InputError("Give each --vary a setting of its own and values, as in dice=2..5.")
    if output and output.suffix.lower() == ".csv" and not csv_path:
        output, csv_path = output.with_suffix(".html"), output
    inputs = shared.input_files([file], options)
    shared.guard_outputs([output, csv_path, json_path], inputs)
    with shared.progress_bar():
        swept = sweep(file, axes, options, metrics=metrics, target=target)
    page = output or claim_report(place_of(file), ending=".sweep.html")
    if not csv_path and (page.is_file() or not page.exists()) and page != shared.STANDARD_OUTPUT:
        csv_path = page.with_suffix(".csv")
    outputs = (page, csv_path, json_path)
    shared.guard_outputs(outputs, inputs)
    shared.deliver(page, render_sweep(swept))
    shared.deliver(csv_path, sweep_csv(swept))
    shared.deliver(json_path, to_json(sweep_document(swept)))
    _say([*sweep_lines(swept), f"Report: {page}", *[f"CSV: {csv_path}"] * bool(csv_path)], *outputs)


def _say(lines: Iterable[str], *outputs: Path | None) -> None:
    """Comes after the files are written, as a reader such as `head` may cut it short."""
    from bgb_analyse.report.text import for_terminal

    console = shared.console(*outputs)
    for line in lines:
        console.print(for_terminal(line, console.encoding))
