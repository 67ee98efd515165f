"""For the terminal: a few lines of verdict, or a replayed match."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.story import Story
from bgb_analyse.analysis.wording import count_of, listed
from bgb_analyse.report import summary
from bgb_analyse.report.text import for_terminal

_COLOURS = {"good": "green", "warn": "yellow", "bad": "red", "plain": "cyan", None: "dim"}
_MARGIN = 10
_WIDEST = 100


def print_opening(result: Result, console: Console, *, verbose: bool = False) -> None:
    """The title, the basis and the length: what is known before anyone is trained."""
    title = for_terminal(summary.title(result.rules, verbose=verbose), console.encoding)
    console.print(Text(title, "bold"), soft_wrap=True)
    _print(summary.opening_in_full(result) if verbose else summary.opening(result), console)


def print_result(
    result: Result,
    console: Console,
    *,
    opened: bool = False,
    verbose: bool = False,
    reserved: int = 2,
) -> None:
    """All of it or, if it has been `opened`, the rest. The caller will add `reserved` words."""
    if not opened:
        print_opening(result, console, verbose=verbose)
    _print(
        summary.closing_in_full(result) if verbose else summary.closing(result, reserved), console
    )


def _print(entries: Iterable[summary.Entry], console: Console) -> None:
    """Wrapped beside its labels on a terminal; an entry to a line when piped, for `grep`."""

    def safe(text: str) -> str:
        return for_terminal(text, console.encoding)

    width = max(20, min(console.width, _WIDEST) - _MARGIN)
    for entry in entries:
        parts = (Text(safe(entry.lead), "bold"), Text(safe(entry.rest)))
        body = Text(" ").join(filter(None, parts))
        wraps = console.is_terminal and not entry.to_copy
        for index, line in enumerate(body.wrap(console, width) if wraps else [body]):
            margin = (entry.label if index == 0 else "").ljust(_MARGIN)
            line.rstrip()
            console.print(Text.assemble((margin, _COLOURS[entry.tone]), line), soft_wrap=True)


def telling(story: Story, *, broken: bool = False) -> str:
    """What `replay` prints. A `broken` match stops at a mistake in its script."""
    table = f"{count_of(story.players, f'{story.style} player')}, basis {story.rules.basis}"
    lines = [story.rules.title, f"Match {story.number + 1} of seed {story.seed}: {table}."]
    lines += [f"Only what seat {story.seat} saw is told."] * bool(story.seat)
    for move in story.moves:
        lines += ["", move.text] if move.heading else [f"  {move.text}{'  [LIE]' * move.lie}"]
    seats = listed(story.winners) if story.winners else ""
    share = "share the win" if story.rules.spec.script else "tie"
    ending = {0: "Nobody wins", 1: f"Seat {seats} wins"}.get(
        len(story.winners), f"Seats {seats} {share}"
    )
    if story.side:
        ending = f"{ending.replace(share, 'win')}, as {story.side},"
    ending = "The script goes wrong here," if broken else ending
    lines += ["", f"{ending} after {count_of(story.turns, 'turn')}."]
    return "\n".join(map(for_terminal, lines)) + "\n"
