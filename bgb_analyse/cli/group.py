"""All the commands as one. Each imports its work late, so that `--help` is instant."""

import os

import click

from bgb_analyse.cli.analyse import analyse
from bgb_analyse.cli.check import check
from bgb_analyse.cli.replay import replay
from bgb_analyse.cli.serve import serve
from bgb_analyse.cli.tune import tune
from bgb_analyse.cli.tweaks import compare, sweep
from bgb_analyse.cli.understand import explain, init, list_
from bgb_analyse.common.commands import NAME, program
from bgb_analyse.common.errors import InputError, internal, nearest, unknown
from bgb_analyse.version import __version__


class _AnalyseByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "--help", "-h", "--version"):
            if args[0].isalpha() and args[1:] and not os.path.lexists(args[0]):
                raise InputError(unknown("command", args[0], self.commands))
            args = ["analyse", *args]
        return super().parse_args(ctx, args)

    def get_help(self, ctx: click.Context) -> str:
        return super().get_help(ctx).replace(f"  {NAME} ", f"  {program()} ")


@click.group(
    cls=_AnalyseByDefault,
    commands=[analyse, explain, init, compare, sweep, tune, check, replay, serve, list_],
    subcommand_metavar="FILE... | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="bgb-analyse %(version)s")
def commands() -> None:
    """How long does a board game last, is it fair, and how much does lying pay?

    Give a boardgameBuilder file or a rule script, for verdicts here and a report in reports/.
    This lists the options:

    \b
    bgb-analyse analyse --help

    It exits with 0 on success, 1 when a design fails a check, and 2 on any trouble.
    """


def carry_out(args: list[str]) -> int | InputError:
    """The exit code of a command line, or its trouble in words. Only Ctrl-C escapes."""
    try:
        outcome = commands.main(args, program(), standalone_mode=False)
    except InputError as error:
        return error
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.NoSuchOption as error:
        return InputError(_no_such_option(error))
    except click.ClickException as error:
        return InputError(f"{error.format_message().rstrip('.')}. See --help.")
    except click.Abort:
        raise KeyboardInterrupt from None
    except Exception as error:
        return internal(error)
    return outcome if isinstance(outcome, int) else 0


def _no_such_option(error: click.NoSuchOption) -> str:
    """click's own guesses are loose, as the dashes that all options share count towards them."""
    meant = nearest(error.option_name, error.possibilities or ())
    way_out = f"Did you mean '{meant}'?" if meant else "See --help."
    return f"No such option '{error.option_name}'. {way_out}"
