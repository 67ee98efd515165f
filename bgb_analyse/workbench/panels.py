"""What the page shows, as messages. `parts` are pieces of HTML, by the id of their place."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, Literal

from jinja2 import Environment, PackageLoader
from markupsafe import escape
from msgspec import Struct

from bgb_analyse.analysis.budget import EFFORTS
from bgb_analyse.analysis.comparison import Comparison
from bgb_analyse.api.sitting import Opponents, opponents
from bgb_analyse.common.commands import program
from bgb_analyse.common.errors import InputError, internal
from bgb_analyse.report import explanation
from bgb_analyse.report.comparison import bottom_line
from bgb_analyse.report.page import environment
from bgb_analyse.report.text import visible
from bgb_analyse.workbench.controls import controls
from bgb_analyse.workbench.draft import Draft
from bgb_analyse.workbench.figures import as_they_come, sides
from bgb_analyse.workbench.recent import Recent
from bgb_analyse.workbench.streaming import Message

_tables: Recent[Opponents] = Recent(4)


class Match(Struct, frozen=True, kw_only=True):
    """All that it takes to play a match again as far as it has come."""

    style: Literal["strong", "typical"]
    seat: int
    """Counting from 0."""
    seed: int
    choices: tuple[int, ...] = ()
    game: str = ""
    """The `Side.game` that the choices were made under. With other rules they mean nothing."""


def render(template: str, **context: Any) -> str:
    """Every value is shown as typed."""
    return _environment().get_template(template).render(**context)


def figures(draft: Draft) -> Iterator[Message]:
    """The controls and the basis at once, and then the verdicts each time that more is known."""
    saved = edited = draft.without("settings").rules()
    with suppress(InputError):  # the controls are the way to mend it
        edited = draft.rules()
    groups = controls(saved, edited)
    yield {
        "parts": {"controls": render("controls.html", groups=groups)},
        "outside": draft.changed_outside,
    }
    before, after = sides(draft)
    table = render("table.html", side=after, sizes=edited.sizes, efforts=EFFORTS)
    unsaved = "script" in draft.edited
    command = after.options.command(after.rules.design.as_typed)
    yield {
        "parts": {
            "title": escape(visible(after.rules.title)),
            "table": table,
            "basis": render("basis.html", rules=after.rules, explanation=explanation),
            "command": render("command.html", command=command, unsaved=unsaved),
        },
        "players": after.players,
    }
    for old, new, doing in as_they_come(before, after):
        whole = [side.result for side in (old, new) if side and side.is_whole]
        verdicts = render(
            "verdicts.html",
            before=old,
            after=new,
            paired=bool(before and (old or doing)),
            bottom_line=bottom_line(Comparison(whole[0], whole[1])) if whole[1:] else None,
            report=after.key * (not unsaved),
        )
        yield {"parts": {"verdicts": verdicts}, "doing": doing}


def play(draft: Draft, match: Match) -> Iterator[Message]:
    """The match as its seat has it. It starts anew if the rules have changed."""
    _, side = sides(draft)
    key, players = f"{side.game} {match.style}", side.players
    if not (table := _tables.get(key)):
        yield {"doing": f"The {match.style} players are getting ready"}
        table = _tables.keep(key, opponents(side.rules, side.options, players, match.style))
    seat, choices = min(match.seat, players - 1), match.choices * (match.game == side.game)
    position = table(seat, match.seed, choices)
    restarted = choices != match.choices
    view = render(
        "match.html", at=position, seat=seat, players=players, style=match.style, anew=restarted
    )
    yield {"parts": {"match": view}, "match": {"game": side.game, "choices": choices, "seat": seat}}


def trouble(error: Exception, draft: Draft | None = None) -> Message:
    """An error in words and, if it lies in the script that is being edited, its line."""
    fault = error if isinstance(error, InputError) else internal(error)
    file, in_script = fault.path.name if fault.path else "", False
    with suppress(InputError):
        in_script = bool(draft and file == draft.files["script"].name)
    place = f"{file}, line {fault.line}: " if fault.line else f"{file}: " * bool(file)
    unsaved = draft and "script" in draft.edited  # and so no command could show it
    details = (detail for detail in fault.details if not (unsaved and program() in detail))
    return {
        "error": {
            "message": visible(place + fault.message),
            "details": [*map(visible, details)],
            "line": fault.line if in_script else None,
        }
    }


@cache
def _environment() -> Environment:
    return environment().overlay(loader=PackageLoader("bgb_analyse.workbench"))
