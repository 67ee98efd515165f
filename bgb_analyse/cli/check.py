"""`bgb-analyse check`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bgb_analyse.api.options import Options
from bgb_analyse.cli import shared
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import REPORTS, claim_report
from bgb_analyse.design.links import place_of
from bgb_analyse.report.text import for_terminal

if TYPE_CHECKING:
    from rich.console import Console

    from bgb_analyse.analysis.checking import Check

_COLOURS = {
    "error": "bold red",
    "failed": "bold red",
    "warning": "bold yellow",
    "passed": "bold green",
}


@click.command(short_help="Hold designs to requirements, for CI.")
@click.argument("paths", nargs=-1, required=True, type=shared.FILE)
@click.option(
    "--require",
    multiple=True,
    metavar="RULE",
    help="Such as 'seat.gap<=0.05' or 'length.minutes.p90<=20 for 2-4 players'; repeatable.",
)
@click.option("--warn", multiple=True, metavar="RULE", help="As --require, but a miss only warns.")
@click.option(
    "--against", metavar="GIT_REF", help="Compare with this commit, for 'change(METRIC)<=N'."
)
@click.option(
    "--strict",
    is_flag=True,
    help="Fail what is too close to call, and rules that are left behind or out of step.",
)
@click.option(
    "--allow-partial", is_flag=True, help="Pass designs with steps that were not understood."
)
@click.option("--full", is_flag=True, help="Put every study in the reports. It takes longer.")
@click.option(
    "--tracked", is_flag=True, help="In folders, check only what git tracks or has staged."
)
@shared.shared_options
@shared.playtests_option
@shared.cluster_option
@click.option(
    "-o",
    "--output",
    type=shared.FILE,
    metavar="PATH",
    help="The index page, or its folder; the rest goes beside it.  [default: reports/check]",
)
@click.option("--no-reports", is_flag=True, help="Write only the files that other options name.")
@click.option("--junit", type=shared.FILE, metavar="FILE", help="Where to write the JUnit XML.")
@click.option(
    "--summary", type=shared.FILE, metavar="FILE", help="Where to write the Markdown summary."
)
@click.option(
    "--annotations/--no-annotations",
    envvar="GITHUB_ACTIONS",
    help="Print GitHub annotations.  [default: on GitHub]",
)
@shared.json_option
def check(
    paths: tuple[Path, ...],
    require: tuple[str, ...],
    warn: tuple[str, ...],
    against: str | None,
    strict: bool,
    allow_partial: bool,
    full: bool,
    tracked: bool,
    options: Options,
    output: Path | None,
    no_reports: bool,
    junit: Path | None,
    summary: Path | None,
    annotations: bool,
    json_path: Path | None,
) -> int:
    """Hold files, and the designs in folders, to requirements.

    With none from these flags, a rules file or bgb-analyse.toml, a game must end, fit its stated
    time and have seats that are near fair.
    """
    from bgb_analyse.api.check import check

    index = None if no_reports and not output else _index_page(output or REPORTS / "check")
    if index:
        junit, summary = (
            junit or index.with_name("junit.xml"),
            summary or index.with_name("summary.md"),
        )
    outputs = [index, junit, summary, json_path]
    shared.guard_outputs(
        outputs, _inputs([path for path in map(place_of, paths) if not path.is_dir()], options)
    )
    rules: list[str | dict[str, str]] = [
        *require,
        *({"rule": rule, "level": "warning"} for rule in warn),
    ]
    with shared.progress_bar():
        checked = check(
            paths,
            options,
            require=rules,
            against=against,
            strict=strict,
            allow_partial=allow_partial,
            full=full,
            tracked=tracked,
        )
    console = shared.console(*outputs)
    try:  # files first, as a reader such as `head` may cut the printing short
        _write(checked, options, index, junit, summary, json_path)
    finally:
        _print(checked, console, annotations=annotations)
    if index:
        console.print(for_terminal(f"Reports: {index}", console.encoding))
    return checked.exit_code


def _write(
    checked: "Check",
    options: Options,
    index: Path | None,
    junit: Path | None,
    summary: Path | None,
    json_path: Path | None,
) -> None:
    from bgb_analyse.report import ci
    from bgb_analyse.report.check import check_document, render_index
    from bgb_analyse.report.document import to_json
    from bgb_analyse.report.page import render_page

    results = {design.path: design.result for design in checked.designs if design.result}
    # In a folder of their own, where a design called `index` is in nobody's way.
    reports = (
        {path: claim_report(path, index.parent / "designs") for path in results} if index else {}
    )
    inputs = _inputs([design.path for design in checked.designs], options)
    shared.guard_outputs([index, junit, summary, json_path, *reports.values()], inputs)
    shared.deliver(junit, ci.junit(checked))
    shared.deliver(summary, ci.summary(checked))
    shared.deliver(json_path, to_json(check_document(checked)))
    if step_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        _append_summary(checked, Path(step_summary), inputs)
    for path, report in reports.items():
        shared.deliver(report, render_page(results[path]))
    if index:
        shared.deliver(index, render_index(checked, reports, index.parent))


def _index_page(output: Path) -> Path:
    if output == shared.STANDARD_OUTPUT:
        raise InputError("check writes several pages, so -o must name a file or a folder.")
    return output / "index.html" if output.is_dir() or not output.suffix else output


def _inputs(designs: list[Path], options: Options) -> list[Path]:
    from bgb_analyse.api.repository import policy_file

    return [*shared.input_files(designs, options), *filter(None, map(policy_file, designs))]


def _print(checked: "Check", console: "Console", *, annotations: bool) -> None:
    from rich.text import Text

    from bgb_analyse.report import ci
    from bgb_analyse.report.check import check_lines

    for status, line in check_lines(checked):
        lead = Text(f"{status.upper()} ", _COLOURS.get(status, "")) if status else ""
        console.print(Text.assemble(lead, for_terminal(line, console.encoding)))
    if annotations:
        for annotation in ci.annotations(checked, Path(os.environ.get("GITHUB_WORKSPACE", "."))):
            console.print(annotation)


def _append_summary(checked: "Check", path: Path, inputs: list[Path]) -> None:
    from bgb_analyse.report import ci

    shared.guard_outputs([path], inputs)
    try:
        with path.open("ab") as file:
            file.write(f"\n{ci.summary(checked, ci.SUMMARY_BYTES - path.stat().st_size)}".encode())
    except OSError as error:
        raise InputError(
            f"Cannot add to the step's summary: {error.strerror}.", path=path
        ) from None
