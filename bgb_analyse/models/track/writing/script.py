"""A track game as a whole script: the round, the go, and the definitions that they call on.

The effects of a list run in order. When it runs out, the mover plays the square that they moved
to, if any; then goes again, if told to; and otherwise passes the dice.
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from bgb_analyse.models.track.describe import spelt_out, told
from bgb_analyse.models.track.phrases import Line, Phrase
from bgb_analyse.models.track.writing.claims import Question
from bgb_analyse.models.track.writing.context import (
    Context,
    Lines,
    block,
    branches,
    literal,
    one_of,
    quoted,
    say,
)
from bgb_analyse.models.track.writing.definitions import board_lists, definitions, top_label
from bgb_analyse.models.track.writing.effects import EffectWriter

LONGEST_WRITTEN = 1_000
"""Squares. A longer board's lists are handed to the machine, and only hinted at in the text."""

_NAME = re.compile(r"[A-Za-z_]\w*")
_REMARKS = {
    "STARTS": "the first square of each level, then the finish",
    "SHARED": "where pieces do not meet",
    "KNOWS": "the odds that a listener knows the answer",
    "hold_at": "the total at which a typical player banks",
    "lies_on_": "a typical player's odds",
    "boasts": "the odds of each throw that a liar may claim",
    "aims": "the odds of whom a typical player picks",
}
_FRESH = {
    "throw": "0",
    "total": "0",
    "said": "0",
    "pattern": '""',
    "origin": "square[player]",
    "target": "after(player)",
    "laps_due": "0",
    "backwards": "False",
    "moved": "False",
    "landed": "False",
    "again": "False",
}
"""A go's variables, as each of its throws begins."""


@dataclass(frozen=True)
class Written:
    """A script, with what the machine and the exhibits need to know beside its text."""

    text: str
    lists: Mapping[str, Sequence[int | str]]
    """Those that are too long for the text."""
    questions: Mapping[int, Question]
    """By line."""


def write_script(
    context: Context, habits: Mapping[str, object], title: str, sizes: Sequence[int]
) -> Written:
    """`habits` are the tables that say what a typical player does."""
    writer, rules = EffectWriter(context), context.rules
    main = _match(context, _go(context, writer))
    lists = board_lists(context)
    is_long = rules.layout.length > LONGEST_WRITTEN
    starts = [*rules.layout.starts, rules.layout.length, rules.layout.length + 1]
    parts = {"STARTS": _wrapped("STARTS", starts)}
    parts |= {name: _list(context, name, items, is_long) for name, items in lists.items()}
    parts |= dict(definitions(context, habits)) | writer.functions
    seconds = f'{round(rules.values["pace.card"])}, "Seconds to read a card", between=(0, 3600)'
    parts = {"card_seconds": [f"card_seconds = setting({seconds})"], **parts}
    needed = _needed(main, parts)

    heading = [quoted(title), f"players=({sizes[0]}, {sizes[-1]})"]
    heading += ['lie="a false claim, where the truth or silence was open"'] * bool(
        context.usage.lies
    )
    heading += ["narrated=True"]
    heading += ["ask_the_out=True"] * context.usage.asks_the_out
    lines = [f"game({', '.join(heading)})", ""]
    for name, part in parts.items():
        if name in needed:
            remark = next(
                (f"  # {why}" for start, why in _REMARKS.items() if name.startswith(start)), ""
            )
            lines += [*[""] * part[0].startswith("def "), part[0] + remark, *part[1:]]
    lines += [
        "",
        "# A match. A move sets `moved`, and then the square is played."
        if context.plays_squares
        else "# A match.",
        *main,
    ]
    questions = {
        number: question
        for number, line in enumerate(lines, 1)
        if (question := writer.claims.questions.get(line.strip()))
    }
    long_lists = {name: items for name, items in lists.items() if is_long and name in needed}
    return Written("\n".join(lines) + "\n", long_lists, questions)


def _list(context: Context, name: str, items: Sequence[int | str], is_long: bool) -> Lines:
    squares = f"range({len(items)})"
    if is_long:
        digest = sha256(repr(items).encode()).hexdigest()  # so that no two boards share a text
        return [*_wrapped(name, sorted(set(items)) if name == "BOARD" else [0]), f"# {digest}"]
    if name == "LEVEL":
        return [
            f"LEVEL = [len([start for start in STARTS if start <= at]) - 1 for at in {squares}]"
        ]
    if name == "LEADS_TO":
        jumps = _wrapped("JUMPS", dict(sorted(context.rules.layout.jumps.items())))
        return [*jumps, f"LEADS_TO = [JUMPS[at] if at in JUMPS else at for at in {squares}]"]
    return _wrapped(name, list(items))


def _wrapped(name: str, table: Mapping[int, int] | Sequence[int | str]) -> Lines:
    """A long table on several lines, broken only between its items."""
    if len(text := literal(table)) < 80:
        return [f"{name} = {text}"]
    items = (
        [literal({key: table[key]})[1:-1] for key in table]
        if isinstance(table, Mapping)
        else map(literal, table)
    )
    joined = " ".join(f"{item},".replace(" ", "\0") for item in items)
    rows = textwrap.wrap(joined, 96, break_long_words=False, break_on_hyphens=False)
    return [f"{name} = {text[0]}", *(f"    {row}".replace("\0", " ") for row in rows), text[-1]]


def _names_in(lines: Lines) -> set[str]:
    """With every other word too, which can do no more than keep a definition that is not needed."""
    return set(_NAME.findall("\n".join(lines)))


def _needed(main: Lines, parts: Mapping[str, Lines]) -> set[str]:
    needed, new = {"square"}, _names_in([*main, *parts["square"]]) & parts.keys()
    while new:
        needed |= new
        new = {name for each in new for name in _names_in(parts[each]) & parts.keys()} - needed
    return needed


def _match(context: Context, go: Lines) -> Lines:
    rules, usage = context.rules, context.usage
    cases = [("player not in players", list[str]())] * usage.knocks_out
    if usage.has("miss"):
        cases += [("misses[player]", ["misses[player] -= 1", say("{player} misses a go.")])]
    stuck = [say("Nobody can move again. The match never ends."), "nobody_wins()"]
    if usage.holding:
        deadlock = block("if all(is_held(p) for p in players)", stuck) * (not rules.rounds)
        cases += [("is_held(player)", [say("{player} waits to be freed."), *deadlock])]
    ends_otherwise = (
        rules.target or rules.rounds or rules.counter("lives") or usage.ends_below_the_top
    )
    if rules.gate and rules.gate.supply is not None and not ends_otherwise:
        key = context.name(rules.gate)
        shut_out = f"all(square[p] < {rules.layout.length} and not {key}[p] for p in players)"
        cases += [(f"not supply_of_{key}[0] and {shut_out}", stuck)]
    seats = block("for player in SEATS", branches([*cases, ("", go)]))
    if not rules.rounds:
        return block("while True", ["new_round()"], seats)
    count = ["new_round()", "round_number += 1"]
    lines = ["round_number = 0", *block(f"while round_number < {rules.rounds}", count, seats)]
    if context.one_seat:
        return [*lines, *block("while True", ["new_round()"])]
    if context.table_of_one and (rules.goal or usage.has("win")):
        lines += block("if len(SEATS) == 1", [say("The player has missed the goal."), "lose()"])
    best = f"best = max({context.standing('p')} for p in players)"
    return [*lines, best, f"win([p for p in players if {context.standing('p')} == best])"]


def _go(context: Context, writer: EffectWriter) -> Lines:
    rules, usage = context.rules, context.usage
    turn = writer.effects(rules.turn)
    if rules.top:
        turn = branches(
            [(f"square[player] == {rules.layout.length}", ["moved = True"]), ("", turn)]
        )
    body = _settled(context, writer, turn) if context.plays_squares else turn
    used = _names_in([*body, *(line for lines in writer.functions.values() for line in lines)])
    fresh = [name for name in _FRESH if name in used and not _begins_by_setting(body, name)]
    body = [*(f"{name} = {_FRESH[name]}" for name in fresh), *body]
    if usage.has("again"):
        still_in = " and player in players" * usage.knocks_out
        body = ["again = True", *block(f"while again{still_in}", body)]
    return ["turn(player)", *_opening(context), *["asked = pile()"] * usage.has("nominate"), *body]


def _begins_by_setting(body: Lines, name: str) -> bool:
    return name in body[0].partition(" = ")[0].split(", ") if body else False


def _opening(context: Context) -> Lines:
    counters, layout = context.rules.counters, context.rules.layout

    def on(where: str) -> Lines:
        parts = [f"on {where}"] * bool(layout.length)
        parts += [f"%s: {{{context.name(counter)}[player]}}" for counter in counters]
        return [say(f"{{player}}'s go ({'; '.join(parts)}).", *(each.name for each in counters))]

    if not layout.starts[1:]:
        return on("square {square[player]}")
    where = "square {square[player]} on level {LEVEL[square[player]] + 1}"
    return branches([(f"square[player] == {layout.length}", on("the top")), ("", on(where))])


def _settled(context: Context, writer: EffectWriter, turn: Lines) -> Lines:
    """The turn, and then all that follows from where the piece has come to."""
    rules = context.rules
    cases, waiting = [], ["moved"]
    if rules.lap:
        # Laps are played even when the turn ends the go, so it too belongs in the loop.
        cases += [("starting", ["starting = False", *turn])]
        cases += [("laps_due", ["laps_due -= 1", *writer.effects(rules.lap)])]
        turn, waiting = ["starting = True"], ["starting", "laps_due", "moved"]
    if rules.layout.jumps:
        cases += [("moved and LEADS_TO[square[player]] != square[player]", _jump(context))]
    if rules.landing:
        meet = ["target = company(player)[0]", "moved = False", "landed = True"]
        meet += [say("{player} lands on {target}."), *writer.effects(rules.landing)]
        cases += [("moved and square[player] not in SHARED and company(player)", meet)]
        waiting += ["landed"]
    squares = [f"moved{' = landed' * bool(rules.landing)} = False"]
    if kinds := _kinds(context, writer):
        squares += ["kind = BOARD[square[player]]", *one_of("kind", kinds, complete=False)]
    test = " or ".join(waiting)
    if context.usage.knocks_out:
        test = f"({test}) and player in players"
    return [*turn, *block(f"while {test}", branches([*cases, ("", squares)]))]


def _jump(context: Context) -> Lines:
    """It is counted first, since it may end the match."""
    rules, to = context.rules, "LEADS_TO[square[player]]"
    ways = [(f"{to} > square[player]", ['tally("ladders")']), ("", ['tally("snakes")'])]
    count = ['tally("jumps")', *branches(ways)]
    if rules.gate:
        count = block(
            f"if {to} < {rules.layout.length} or {context.name(rules.gate)}[player]", count
        )
    return [*count, f'moved = place(player, {to}, "jumps")']


def _kinds(context: Context, writer: EffectWriter) -> list[tuple[list[str], Lines]]:
    """Squares that end with the same claim or draw share its lines, and so what is learnt there."""
    rules, layout = context.rules, context.rules.layout
    kinds: list[tuple[list[str], Lines]] = []
    by_ending: dict[Phrase, list[tuple[list[str], Lines]]] = defaultdict(list)
    for kind in sorted(set(layout.kind_of) & context.labels.keys()):
        effects, label = spelt_out(rules, kind), [context.labels[kind]]
        name = "" if effects is layout.kinds[kind] else " ({kind})"
        square = [say(f"The square{name}: %s.", told(effects))]
        line = effects.lines[-1] if effects else Line(())
        last = (
            line.effects[-1] if line.effects and not (line.conditions or line.otherwise) else None
        )
        if last and last.kind in ("claim", "draw"):
            rest = (*effects.lines[:-1], Line(line.effects[:-1]))
            before = writer.effects(replace(effects, lines=rest))
            own = (square + before) * bool(before) + writer.facing(last)
            by_ending[Phrase(last.kind, "", name=last.name)].append((label, own))
        else:
            kinds.append((label, square + writer.effects(effects)))
    for last, squares in by_ending.items():
        doing = [case for case in squares if case[1]]
        lines = one_of("kind", doing, complete=doing == squares) + writer.effect(last)
        kinds.append(([label for [label], _ in squares], lines))
    return kinds + [([top_label(context)], writer.effects(rules.top))] * bool(rules.top)
