"""What the commands share: options, the console, the progress bar and writing results."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bgb_analyse.analysis.budget import EFFORTS, Budget
from bgb_analyse.api.options import Options
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import guard_inputs, write_output
from bgb_analyse.common.progress import watcher
from bgb_analyse.design.links import place_of
from bgb_analyse.design.scripts import is_script_name, scripts_beside

if TYPE_CHECKING:
    from rich.console import Console

Command = Callable[..., Any]

FILE = click.Path(path_type=Path)
STANDARD_OUTPUT = Path("-")

output_option = click.option("-o", "--output", type=FILE, metavar="FILE", help="Where to write it.")
json_option = click.option(
    "--json", "json_path", type=FILE, metavar="FILE", help="Write JSON too; - for standard output."
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Hand the work to the Dask scheduler there."
)
playtests_option = click.option(
    "--playtests",
    type=FILE,
    metavar="FILE",
    help="Fit the pace to real matches: a CSV of players, minutes and perhaps winner.",
)

_SHARED = (
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="KEY=VALUE",
        help="Change a setting; repeatable.",
    ),
    click.option(
        "--rules",
        type=FILE,
        metavar="FILE",
        help="A rule script, or TOML in place of <name>.rules.toml.",
    ),
    click.option("--preset", metavar="NAME", help="Play a known game; see `list presets`."),
    click.option("--sketch", is_flag=True, help="Make a rough game from the blocks alone."),
    click.option(
        "--players", metavar="N|N-M", help="Table sizes.  [default: the file's, else 2-4]"
    ),
    click.option(
        "--seed", type=int, default=Budget.seed, show_default=True, help="Fixes the dice."
    ),
    click.option("--matches", type=int, metavar="N", help="Matches for each sampled figure."),
    click.option(
        "--effort",
        type=click.Choice(EFFORTS),
        default=Budget.effort,
        show_default=True,
        help="How hard to work.",
    ),
    click.option(
        "--no-cache",
        "cache",
        is_flag=True,
        # Not `flag_value=False, default=True`, which click 8.3.0 to 8.3.2 take as always given.
        callback=lambda context, option, given: not given,
        help="Neither read nor write cached results.",
    ),
    click.option(
        "--plugin",
        "plugins",
        multiple=True,
        type=FILE,
        metavar="FILE",
        help="Load a game written in Python.",
    ),
)


def shared_options(command: Command) -> Command:
    """Add the shared options, and hand them to the command as one `options` argument."""

    @wraps(command)
    def gathered(**given: Any) -> Any:
        from bgb_analyse.rules.overrides import parse_assignment, parse_value

        shared = {
            name: given.pop(name) for name in Options.__dataclass_fields__.keys() & given.keys()
        }
        shared["settings"] = dict(map(parse_assignment, shared.get("settings", ())))
        if sizes := shared.get("players"):
            shared["players"] = parse_value(f"[{sizes.strip('[]')}]" if "," in sizes else sizes)
        return command(options=Options(**shared), **given)

    for option in reversed(_SHARED):
        gathered = option(gathered)
    return gathered


def console(*outputs: Path | None) -> "Console":
    """For results: standard output, or standard error when one of the outputs has taken that."""
    from rich.console import Console

    return Console(
        stderr=STANDARD_OUTPUT in outputs,
        markup=False,
        emoji=False,
        highlight=False,
        soft_wrap=True,
    )


def complain(error: InputError) -> None:
    """Print an error to standard error."""
    from bgb_analyse.report.text import for_terminal

    cause = InputError(error.message, path=error.path, line=error.line)
    print(f"error: {for_terminal(str(cause))}", file=sys.stderr)
    for detail in error.details:
        print(f"  - {for_terminal(detail)}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Show the progress of the work inside on standard error, if a person is watching it.

    It gives a context in which to print meanwhile.
    """
    if not sys.stderr.isatty():
        yield nullcontext
        return
    from rich.console import Console

    from bgb_analyse.cli.bars import Bars

    bars = Bars(Console(stderr=True))
    token = watcher.set(bars.tell)
    bars.start()
    try:
        yield bars.aside
    finally:
        bars.stop()
        watcher.reset(token)


def input_files(designs: Iterable[Path], options: Options) -> list[Path]:
    """Every file that a command reads, none of which an output may replace."""
    from bgb_analyse.rules.overrides import rules_file_for

    named = [Path(path) for path in (options.rules, options.playtests, *options.plugins) if path]
    own = (
        (design, rules_file_for(design), *scripts_beside(design))
        for design in map(place_of, designs)
    )
    return [*named, *chain(*own)]


def guard_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse, before any work, outputs that would replace an input, a script or each other."""
    inputs, taken = list(inputs), set()
    for output in filter(None, outputs):
        guard_inputs(output, inputs)
        if is_script_name(output.resolve()):
            raise InputError("This name is for a rule script. Name another file.", path=output)
        if output.resolve() in taken:
            raise InputError("Two outputs have this one name. Give each its own.", path=output)
        taken.add(output.resolve())


def deliver(path: Path | None, text: str) -> None:
    """Write a file, or for `-` send it to standard output: in UTF-8, whatever that is set to."""
    if path == STANDARD_OUTPUT:
        click.echo(text if text.isascii() else text.encode("utf-8", "replace"), nl=False)
    elif path:
        write_output(path, text)
