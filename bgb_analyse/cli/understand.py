"""The commands that show how a design is understood: `explain`, `init` and `list`."""

from contextlib import nullcontext
from pathlib import Path

import click

from bgb_analyse.api.options import Options
from bgb_analyse.cli import shared


@click.command()
@click.argument("file", type=shared.FILE)
@shared.shared_options
@shared.playtests_option
@shared.json_option
def explain(file: Path, options: Options, json_path: Path | None) -> None:
    """Show each setting and its source, with no analysis."""
    from bgb_analyse.api import understand
    from bgb_analyse.report.document import rules_document, to_json
    from bgb_analyse.report.explanation import explanation

    shared.guard_outputs([json_path], shared.input_files([file], options))
    with shared.progress_bar() if options.playtests else nullcontext():
        rules = understand.explain(file, options)
    if json_path != shared.STANDARD_OUTPUT:
        print(explanation(rules))
    shared.deliver(json_path, to_json(rules_document(rules)))


@click.command()
@click.argument("file", type=shared.FILE)
@click.option(
    "--script",
    is_flag=True,
    help="Write <name>.rules: the game as a script, or a skeleton to fill in.",
)
@shared.shared_options
@shared.output_option
def init(file: Path, script: bool, options: Options, output: Path | None) -> None:
    """Write <name>.rules.toml, or a script, ready to edit."""
    from bgb_analyse.api.init import new_file, write_new
    from bgb_analyse.report.text import for_terminal

    if output == shared.STANDARD_OUTPUT:
        shared.deliver(output, new_file(file, options, script=script).text)
    else:
        target, advice = write_new(file, options, output, script=script)
        print("\n".join(map(for_terminal, (f"Wrote {target}", *advice))))


@click.command("list")
@click.argument("topic", type=click.Choice(["blocks", "games", "presets", "metrics", "settings"]))
@click.option(
    "--plugin",
    "plugins",
    multiple=True,
    type=shared.FILE,
    metavar="FILE",
    help="Include this plugin's.",
)
@shared.json_option
def list_(topic: str, plugins: tuple[Path, ...], json_path: Path | None) -> None:
    """List blocks, games, presets, metrics or settings."""
    from bgb_analyse.api.catalogue import catalogue
    from bgb_analyse.report.document import SCHEMA_VERSION, to_json
    from bgb_analyse.report.explanation import columns

    shared.guard_outputs([json_path], plugins)
    rows = catalogue(topic, Options(plugins=plugins))
    if json_path != shared.STANDARD_OUTPUT:
        print(
            "\n".join(columns([[key.upper() for key in rows[0]], *(row.values() for row in rows)]))
        )
    shared.deliver(json_path, to_json({"schema_version": SCHEMA_VERSION, topic: rows}))
