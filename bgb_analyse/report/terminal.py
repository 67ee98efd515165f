"""For the terminal: a few lines of verdict, or a replayed match."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.shown import as_shown
from bgb_analyse.analysis.story import Story
from bgb_analyse.analysis.wording import count_of, listed
from bgb_analyse.common.text import shortened
from bgb_analyse.report.explanation import BASIS_NAMES, basis_sentence, left_out, reading_notes
from bgb_analyse.report.text import for_terminal
from bgb_analyse.report.verdicts import untrained_note, verdicts
from bgb_analyse.report.verdicts.length import length_verdict
from bgb_analyse.report.verdicts.verdict import Verdict

_COLOURS = {"good": "green", "warn": "yellow", "bad": "red", "plain": "cyan"}
_MOST_OMISSIONS = 6
_MARGIN = 10
_WIDEST = 100

Entry = tuple[str, str, str, str]
"""A label, its colour, some words in bold, and the rest."""


def print_opening(result: Result, console: Console) -> None:
    """The title, the basis and the length: what is known before anyone is trained."""
    console.print(Text(for_terminal(result.rules.title, console.encoding), "bold"), soft_wrap=True)
    _print(_opening(result), console)


def print_result(result: Result, console: Console, *, opened: bool = False) -> None:
    """All of it or, if it has been `opened`, the rest."""
    if not opened:
        print_opening(result, console)
    _print(_rest(result), console)


def _print(entries: Iterable[Entry], console: Console) -> None:
    """Wrapped beside its labels on a terminal; an entry to a line when piped, for `grep`."""

    def safe(text: str) -> str:
        return for_terminal(text, console.encoding)

    width = max(20, min(console.width, _WIDEST) - _MARGIN)
    for label, colour, lead, rest in entries:
        body = Text(" ").join(filter(None, (Text(safe(lead), "bold"), Text(safe(rest)))))
        for index, line in enumerate(body.wrap(console, width) if console.is_terminal else [body]):
            margin = (label if index == 0 else "").ljust(_MARGIN)
            line.rstrip()
            console.print(Text.assemble((margin, colour), line), soft_wrap=True)


def _opening(result: Result) -> Iterator[Entry]:
    rules = result.rules
    colour = _COLOURS["good" if rules.basis == "as-written" else "warn"]
    yield "Basis", colour, f"{BASIS_NAMES[rules.basis]}.", basis_sentence(rules)
    omissions = left_out(rules)
    for omission in omissions[:_MOST_OMISSIONS]:
        line = f"line {omission.line}: " if omission.line else ""
        yield "Left out", "yellow", "", f"{line}“{shortened(omission.text)}” ({omission.reason})"
    if more := omissions[_MOST_OMISSIONS:]:
        yield "Left out", "yellow", "", f"and {len(more):,} more: see `{rules.command('explain')}`."
    yield from (("Warning", "yellow", "", warning) for warning in rules.design.warnings)
    yield from (("Note", "dim", "", note) for note in reading_notes(rules))
    if length := length_verdict(as_shown(result)):
        yield _entry(length)


def _entry(verdict: Verdict) -> Entry:
    return verdict.topic, _COLOURS[verdict.tone], f"{verdict.answer}.", verdict.text


def _rest(result: Result) -> Iterator[Entry]:
    yield from (_entry(verdict) for verdict in verdicts(result) if verdict.topic != "Length")
    for finding in result.findings:
        if finding.serious:
            yield "Serious", "red", finding.headline, finding.detail
        else:
            yield "Also", "yellow", "", finding.headline
    if note := untrained_note(result):
        yield "Note", "dim", "", note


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
    ending = "The script goes wrong here," if broken else ending
    lines += ["", f"{ending} after {count_of(story.turns, 'turn')}."]
    return "\n".join(map(for_terminal, lines)) + "\n"
