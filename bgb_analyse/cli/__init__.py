"""The `bgb-analyse` command. Each command imports its work late, so that `--help` is instant."""

import gc
import io
import os
import sys
import traceback
from typing import Any, TextIO

import click

from bgb_analyse.cli.analyse import analyse
from bgb_analyse.cli.check import check
from bgb_analyse.cli.replay import replay
from bgb_analyse.cli.shared import complain
from bgb_analyse.cli.tweaks import compare, sweep
from bgb_analyse.cli.understand import explain, init, list_
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.version import __version__

INTERRUPTED = 130


class _AnalyseByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "--help", "-h", "--version"):
            if args[0].isalpha() and args[1:] and not os.path.lexists(args[0]):
                raise InputError(unknown("command", args[0], self.commands))
            args = ["analyse", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_AnalyseByDefault,
    commands=[analyse, explain, init, compare, sweep, check, replay, list_],
    subcommand_metavar="FILE... | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="bgb-analyse %(version)s")
def commands() -> None:
    """How long does a board game last, is it fair, and how much does lying pay?

    Give a boardgameBuilder file or a rule script, as in `bgb-analyse liars_dice.md`, for verdicts
    here and a report in reports/. `bgb-analyse analyse --help` lists the options.

    It exits with 0 on success, 1 when a design fails a check, and 2 on any trouble.
    """


def run(args: list[str]) -> int:
    """Run a command line and return its exit code. No error escapes as a traceback."""
    try:
        outcome: Any = commands.main(args, "bgb-analyse", standalone_mode=False)
    except InputError as error:
        complain(error)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        complain(InputError(f"{error.format_message().rstrip('.')}. See --help."))
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("BGB_DEBUG"):
            traceback.print_exc()
        cause = f"Internal error ({type(error).__name__}: {error})."
        complain(InputError(f"{cause} Please report it; BGB_DEBUG=1 shows where it arose."))
    else:
        return outcome if isinstance(outcome, int) else 0
    return 2


class _Pipe(io.FileIO):
    """A reader that leaves early, as `head` does, costs neither the report nor the exit code."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def _forgiving(stream: TextIO) -> TextIO:
    """The stream, such that neither a letter that it lacks nor a closed pipe is an error."""
    if not stream.isatty():
        pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
        stream = io.TextIOWrapper(pipe, stream.encoding, line_buffering=True)
    stream.reconfigure(errors="backslashreplace")  # type: ignore[attr-defined]
    return stream


def main() -> None:
    """The console script."""
    # Our own threads fill the cores, and a BLAS that adds more would make sums depend on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A thread that leaves a kernel waits this long for the GIL, and kernels return often.
    sys.setswitchinterval(0.001)
    gc.set_threshold(50_000)  # the compiler makes millions of small objects that live on
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)
    code = run(sys.argv[1:])
    if code == INTERRUPTED:
        click.echo("Stopped. Finished work is cached.", err=True)
        os._exit(code)  # without waiting for threads that are inside a kernel or the compiler
    sys.exit(code)
