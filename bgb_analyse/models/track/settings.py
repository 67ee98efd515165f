"""Every setting of a track game, declared once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bgb_analyse.common import limits
from bgb_analyse.models.track.dice import MOST_OUTCOMES
from bgb_analyse.models.track.rules import OUTCOMES
from bgb_analyse.models.track.usage import usage_for
from bgb_analyse.rules.setting import (
    CHANCE,
    FLAG,
    TEXT,
    Schema,
    Setting,
    Values,
    either,
    list_of,
    one_of,
    table_of,
    whole,
)
from bgb_analyse.rules.shared import SECONDS

DEFAULT_RATE = 0.25
MOST_HELD = 500
"""The highest total at which a habit may stop pushing."""

STYLES = ("typical", "trusting", "suspicious", "honest", "random", "strong")
FINISHES = ("reach", "stay", "bounce", "restart", "wrap")

_MOST_LEVELS = 64
_LANDINGS = {
    "share": "letting pieces share a square",
    "swap": "swapping places with a piece that you land on",
    "send-back": "sending back a piece that you land on",
    "cancel": "cancelling a move that would land on another piece",
}
_PHRASE: Schema = {**TEXT, "description": 'an effect such as "move 3"'}
_EFFECTS = either(_PHRASE, list_of(_PHRASE, 0, 100))
_SQUARE = whole(0, limits.SQUARES)
_FACE = whole(0, 999)
_AMOUNT = whole(0, 1_000_000)
_RATES = either(CHANCE, table_of(CHANCE))


def _by_seat(item: Schema) -> Schema:
    return either(item, list_of(item, 1, limits.PLAYERS))


def _parts(parts: Mapping[str, Schema]) -> Schema:
    words = "a table with any of " + ", ".join(part for part in parts if part != "other")
    return {
        "type": "object",
        "properties": parts,
        "additionalProperties": False,
        "description": words,
    }


_COUNTER = _parts(
    {
        "start": _by_seat(_AMOUNT),
        "most": _AMOUNT,
        "supply": either(_AMOUNT, one_of("unlimited")),
        "returned": FLAG,
        "other": _by_seat(_AMOUNT),  # the start, once a counter that was no table has been edited
    }
)
_CLAIM = _parts(
    {
        "form": one_of(*OUTCOMES),
        "like": TEXT,
        "card": FLAG,
        "needs": whole(1, 999),
        **{outcome: _EFFECTS for outcomes in OUTCOMES.values() for outcome in outcomes},
    }
)


def _asks(*kinds: str) -> Callable[[Values], bool]:
    return lambda values: usage_for(values).has(*kinds)


def _has_board(values: Values) -> bool:
    return bool(values["length"] or values["levels"])


def _fills(values: Values) -> bool:
    """Whether any of the board is not written out square by square."""
    return not all(isinstance(level, str) for level in values["levels"] or [0])


def _reads_cards(values: Values) -> bool:
    return usage_for(values).reads_cards


def _decides(values: Values) -> bool:
    return usage_for(values).decides


def _table(name: str, entry: Schema, help: str, **options: Any) -> Setting:
    """A table that is empty unless the game needs it."""
    return Setting(name, table_of(entry), {}, help, applies=lambda v: bool(v[name]), **options)


def _kinds(*kinds: str) -> Callable[[Any, int], Sequence[str]]:
    """The usual alternatives, for a game that has one of them."""
    return lambda now, _: kinds if now in kinds else ()


def _resized(levels: Any, _: int) -> list[list[int]]:
    """Fewer levels, or all of them a few squares a side shorter or longer."""
    if not all(isinstance(level, int) for level in levels):
        return []
    resized = [[level + 4 * more for level in levels] for more in range(-8, 9)]
    fewer = [levels[:count] for count in range(1, len(levels))]
    return [board for board in (*resized, *fewer) if min(board) >= 4]


def _staggered(start: Any, players: int) -> list[list[int]]:
    """Head starts for later seats, the last of which is up to a dozen squares on."""
    if not isinstance(start, int) or players == 1:
        return []
    leads = range(1, 13)
    return [[start + round(n * lead / (players - 1)) for n in range(players)] for lead in leads]


def _starts(start: Any) -> str | None:
    by_seat = isinstance(start, list)
    return f"starting the seats on squares {', '.join(map(str, start))}" if by_seat else None


_PUSHES, _LIES = _asks("push"), _asks("statement", "roll")

SETTINGS = (
    Setting(
        "length",
        whole(1, limits.SQUARES),
        None,
        "The number of the finish; the start is 0",
        words="putting the finish at {}".format,
    ),
    Setting(
        "levels",
        list_of(either(whole(1, limits.SQUARES), TEXT), 1, _MOST_LEVELS),
        None,
        "A board in levels: each one's number of squares, or its squares by name",
        tweaks=_resized,
        words=lambda levels: f"a board with {' + '.join(map(str, levels))} squares in its levels",
    ),
    Setting(
        "corners", TEXT, None, "Squares by name, spaced evenly round each level", applies=_fills
    ),
    Setting(
        "pattern",
        TEXT,
        None,
        "Squares by name, repeated along the board; . is a plain one",
        applies=_fills,
    ),
    _table("legend", _EFFECTS, "What each named kind of square does", merges=True),
    _table("squares", _EFFECTS, "What particular squares do, by number"),
    _table(
        "jumps",
        {"type": "integer", "description": "a square's number"},
        "Snakes and ladders: from = to",
    ),
    Setting(
        "throw",
        either(
            {**TEXT, "description": 'dice such as "2d6"'},
            list_of(_FACE, 1, 1000),
            table_of(
                either(CHANCE, {**TEXT, "pattern": "/", "description": 'a fraction such as "1/3"'})
            ),
        ),
        "d6",
        "The dice, a list of faces, or the chance of each number",
        tweaks=_kinds("d4", "d6", "d8", "d10", "2d6"),
        words=lambda throw: f"throwing {throw}" if isinstance(throw, str) else None,
    ),
    Setting("turn", _EFFECTS, ["throw", "move the throw"], "What a player does on their go"),
    Setting(
        "finish",
        one_of(*FINISHES),
        "reach",
        "What a throw past the end does",
        tweaks=_kinds("reach", "stay", "bounce", "restart"),
        words={
            "reach": "letting a throw past the end finish",
            "stay": "an exact finish, where too high a throw is lost",
            "bounce": "an exact finish, where too high a throw bounces back",
            "restart": "an exact finish, where too high a throw starts again",
        }.get,
        applies=_has_board,
    ),
    Setting("laps", whole(1, 100), None, 'Laps that win, when finish is "wrap"'),
    Setting("lap", _EFFECTS, None, "What passing the start does"),
    Setting("top", _EFFECTS, None, "What standing on the finish does, if it is not a win"),
    Setting("gate", TEXT, None, "A counter that a player must hold to enter the finish"),
    Setting(
        "start",
        _by_seat(_SQUARE),
        0,
        "The starting square, or one for each seat",
        tweaks=_staggered,
        words=_starts,
        applies=_has_board,
    ),
    Setting(
        "landing",
        _EFFECTS,
        "share",
        "Landing on another piece: share, swap, send-back, cancel, or any effects",
        tweaks=_kinds("share", "swap", "send-back", "cancel"),
        words=lambda rule: _LANDINGS.get(str(rule)),
        applies=_has_board,
    ),
    Setting(
        "shared",
        list_of(_SQUARE, 0, 10_000),
        [],
        "Squares that pieces share, whatever the landing rule",
        applies=lambda values: values["landing"] != "share",
    ),
    _table(
        "counters",
        either(_by_seat(_AMOUNT), _COUNTER),
        "What players hold, such as points or lives",
        merges=True,
    ),
    Setting("target", whole(1, 1_000_000), None, "The points that win"),
    Setting(
        "rounds",
        whole(1, limits.TURNS // limits.PLAYERS),
        None,
        "Rounds after which the leader wins",
    ),
    _table("effects", _EFFECTS, "Named effects, for use in any other", merges=True),
    _table(
        "decks",
        list_of(_EFFECTS, 1, MOST_OUTCOMES),
        "Equally likely events to draw from",
        merges=True,
    ),
    _table("claims", _CLAIM, "Each kind of claim, and what each outcome does", merges=True),
    Setting("push.throw", _EFFECTS, "throw", "How each throw of a push is made", applies=_PUSHES),
    Setting(
        "push.bust_on",
        either(_FACE, list_of(_FACE, 0, 200)),
        1,
        "The throws that bust",
        tweaks=lambda *_: (),  # a face, and not an amount
        applies=_PUSHES,
    ),
    Setting("push.bust", _EFFECTS, None, "What a bust costs besides the total", applies=_PUSHES),
    Setting("push.at_least", whole(1, 100), 1, "Throws before a player may bank", applies=_PUSHES),
    Setting(
        "push.at_most",
        whole(1, 100),
        None,
        "Throws after which a player must bank",
        applies=_PUSHES,
    ),
    Setting("table.style", one_of(*STYLES), "typical", "Who sits in every seat", applies=_decides),
    Setting(
        "table.lie_rate",
        _RATES,
        DEFAULT_RATE,
        "How often a typical player lies, or a rate for each claim",
        (0.1, 0.5),
        _LIES,
    ),
    Setting(
        "table.challenge_rate",
        _RATES,
        DEFAULT_RATE,
        "How often they challenge, or a rate for each claim",
        (0.1, 0.5),
        _LIES,
    ),
    Setting(
        "table.knowledge",
        CHANCE,
        0.15,
        "How often a listener knows the answer",
        (0.05, 0.4),
        _asks("statement", "options"),
    ),
    Setting(
        "table.fooled",
        CHANCE,
        1 / 3,
        "How often a listener who must guess picks the invented option",
        (0.1, 0.5),
        _asks("options"),
    ),
    Setting(
        "table.final_fooled",
        CHANCE,
        0.35,
        "How often a final attempt fools the table",
        (0.2, 0.5),
        _asks("final"),
    ),
    Setting(
        "table.hold_at",
        either(whole(1, MOST_HELD), one_of("break-even")),
        "break-even",
        "The total at which they bank. At break-even, a throw risks as much as it adds",
        (10, 30),
        _asks("bank"),
    ),
    Setting(
        "table.leader_rate",
        CHANCE,
        0.75,
        "How often they choose the leader as a target, and not just anyone",
        (0, 1),
        _asks("choose"),
    ),
    Setting("pace.throw", SECONDS, 5, "Seconds for a throw or a draw, and its move", (3, 10)),
    Setting("pace.card", SECONDS, 40, "Seconds to read and answer a card", (25, 60), _reads_cards),
    Setting(
        "pace.decision", SECONDS, 8, "Seconds for any other claim or choice", (5, 12), _decides
    ),
)

DEFAULTS: Values = {setting.name: setting.default for setting in SETTINGS}
