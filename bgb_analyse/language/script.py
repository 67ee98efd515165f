"""A script, read: what it declares, and the programs that play and tell it."""

import ast
import re
import threading
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.threads import once
from bgb_analyse.language.assembler import Program, assemble
from bgb_analyse.language.checker import Checked, check
from bgb_analyse.language.compiler import compile_script
from bgb_analyse.language.expressions import names_set
from bgb_analyse.language.heading import Pairs, ScriptSetting, called, read_game, read_setting
from bgb_analyse.language.instructions import CHOICES, EACH, HABIT, LIST, NUMBER, PILE, Op
from bgb_analyse.language.syntax import TOO_DEEP, mistake, parse

_MOST_COUNTERS = 8
_MADE_A_BOX = re.compile(r"(?m)^(\w+) = \[\w+\]$")
_CHANGED_IN_A_BOX = re.compile(r"(?m)^(\w+)\[0\] [-+]= ")
_ONE_AT_A_TIME = threading.Lock()
"""Python 3.11's `ast` can fail when two threads parse together."""
_Tables = tuple[tuple[str, Pairs], ...]


@dataclass(frozen=True)
class Counter:
    """A variable that may show how a match progresses."""

    name: str
    by_player: bool
    sized: bool
    """It is a list or a pile, and what counts is its size."""
    boxed: bool = False
    """It is one number, kept in a list so that functions can change it."""


@dataclass(frozen=True)
class Script:
    """A script with no mistake that could be seen without playing it."""

    text: str
    path: Path
    first_line: int
    """The line of the file on which the text starts."""
    title: str
    sizes: range
    lie: str
    one_loser: bool
    asks_the_out: bool
    narrated: bool
    """Its own `say` lines are the whole of a replay."""
    settings: tuple[ScriptSetting, ...]
    cooperative: bool
    """Its only way to win is `win(players)`, with nobody ever out, or as the side "everyone"."""
    counters: tuple[Counter, ...]
    open_draws: tuple[int, ...]
    """The lines that draw straight into a pile, in full view, though some piles are hidden."""
    checked: Checked = field(repr=False, compare=False)
    program: Program = field(repr=False, compare=False)
    """For playing and solving, with nothing in a state that the rules no longer need."""

    @property
    def tallies(self) -> tuple[str, ...]:
        """The ids of the metrics that it counts: tallies, sides' wins and `no_winner`."""
        return tuple(self.checked.draft.tallies)

    @property
    def chooses(self) -> bool:
        """Whether a player ever has a choice."""
        return self.uses(*CHOICES)

    @property
    def habits(self) -> bool:
        """Whether any choice says what is usually picked."""
        return any(self._has_habit())

    @property
    def all_habits(self) -> bool:
        """Whether no choice lacks that."""
        return all(self._has_habit())

    @property
    def habits_of_claiming(self) -> bool:
        """Whether it says for itself how often a typical player lies."""
        return any(self._has_habit({Op.CLAIM}))

    def _has_habit(self, ops: Container[Op] = CHOICES) -> Iterator[bool]:
        none = self.checked.draft.constants.get((type(None), None))
        return (step.operands[HABIT] != none for step in self.checked.code if step.op in ops)

    @property
    def claims(self) -> bool:
        """Whether there is anything to lie about."""
        return self.uses(Op.CLAIM)

    @property
    def has_winners(self) -> bool:
        """Whether a match can be won."""
        return self.uses(Op.WIN, Op.OUT)

    @property
    def can_be_lost(self) -> bool:
        """Whether it has a `lose`, besides any that stands for `nobody_wins`."""
        return any(
            step.op is Op.LOSE and not called(step.node, "nobody_wins")
            for step in self.checked.code
        )

    @property
    def throws(self) -> bool:
        """Whether anything is rolled or drawn."""
        return self.uses(Op.ROLL, Op.DRAW)

    @property
    def counts_turns(self) -> bool:
        """Whether anybody ever takes a turn."""
        return self.uses(Op.TURN, Op.TURN_FROM)

    def uses(self, *ops: Op) -> bool:
        """Whether it has any of these instructions."""
        return any(step.op in ops for step in self.checked.code)

    def with_tables(self, values: Mapping[str, Any]) -> "Script":
        """The script, with these values for those of its settings that are tables."""
        tables = tuple(
            (each.name, Pairs((int(key), item) for key, item in values[each.name].items()))
            for each in self.settings
            if each.is_table and each.name in values
        )
        return read_script(self.text, self.path, self.first_line, tables) if tables else self

    @once
    def assembled(self, watched: tuple[str, ...], *, telling: bool) -> Program:
        """Plays the same matches, keeping these variables, and perhaps with notes for a replay."""
        if not watched and not telling:
            return self.program
        registers = [self.checked.draft.variables[name] for name in watched]
        return assemble(self.checked, telling=telling, watched=registers)


@lru_cache(maxsize=64)
def read_script(
    text: str, path: Path, first_line: int = 1, tables: _Tables = (), room: int = 1
) -> Script:
    """Parse, compile and check a script. Python never runs it.

    One that this package wrote may be `room` times as long as a designer's.
    """
    try:
        with _ONE_AT_A_TIME:
            return _read(text, path, first_line, dict(tables), room)
    except RecursionError:
        raise InputError(TOO_DEEP, path=path, line=first_line) from None
    except InputError as error:
        raise InputError(
            error.message, path=path, line=(error.line or 1) + first_line - 1
        ) from None


def _read(text: str, path: Path, first_line: int, tables: Mapping[str, Pairs], room: int) -> Script:
    tree, calls = parse(text, room * limits.SCRIPT_LETTERS)
    first, *rest = tree.body[bool(ast.get_docstring(tree)) :] or [ast.Pass(lineno=1)]
    heading = read_game(first)
    settings: dict[str, ScriptSetting] = {}
    statements = []
    for statement in rest:
        if not (setting := read_setting(statement, first_line)):
            statements.append(statement)
        elif settings.setdefault(setting.name, setting) is not setting:
            raise mistake(statement, f"There is already a setting `{setting.name}`. Keep one.")
        elif isinstance(setting.default, Pairs):
            pairs = tables.get(setting.name, setting.default)
            statements.append(_table(statement, setting, pairs, settings))
    plain = {name: each.default for name, each in settings.items() if not each.is_table}
    draft = compile_script(statements, calls, list(plain), room * limits.SCRIPT_INSTRUCTIONS)
    checked = check(draft, {**plain})
    counters = _counters(checked, statements)
    draws = tuple(line + first_line - 1 for line in _open_draws(calls) if checked.secretive)
    declared, program = tuple(settings.values()), assemble(checked, telling=False)
    about = *heading, declared, _is_cooperative(calls), counters, draws
    return Script(text, path, first_line, *about, checked, program)


def _is_cooperative(calls: list[ast.Call]) -> bool:
    endings = {ast.unparse(call) for call in calls if called(call, "win") or called(call, "out")}
    wins = [ending for ending in endings if ending.startswith("win")]
    by_name = bool(wins) and all(ending.endswith("side='everyone')") for ending in wins)
    return endings == {"win(players)"} or by_name


def _table(
    line: ast.stmt, table: ScriptSetting, pairs: Pairs, earlier: Mapping[str, ScriptSetting]
) -> ast.stmt:
    """No register could hold a table's value, so it is compiled in as a plain dictionary."""
    most = table.between and table.between[1]
    if isinstance(most, str) and (most not in earlier or type(earlier[most].default) is not int):
        raise mistake(line, f"`{most}` must be a setting for a number, on an earlier line.")
    return ast.increment_lineno(ast.parse(f"{table.name} = {dict(pairs)}").body[0], line.lineno - 1)


def _open_draws(calls: list[ast.Call]) -> Iterator[int]:
    for node in calls:
        match node:
            case ast.Call(
                func=ast.Attribute(attr="add", value=ast.Subscript()),
                args=[ast.Call(func=ast.Name(id="draw"), args=[_], keywords=[])],
            ):
                yield node.lineno


def _counters(checked: Checked, statements: list[ast.stmt]) -> tuple[Counter, ...]:
    """What is set up outside any loop, and then what is kept for each player."""
    set_up = names_set(*(each for each in statements if isinstance(each, ast.Assign)))
    types, found = checked.types, []
    lines = [
        ast.unparse(node)
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, ast.Assign | ast.AugAssign)
    ]
    text = "\n".join(lines)
    boxed = {*_MADE_A_BOX.findall(text)} & {*_CHANGED_IN_A_BOX.findall(text)}
    for name, at in checked.draft.variables.items():
        by_player = bool(types.of[at] & EACH)
        held = types.inside(types.of[at]) if by_player else types.of[at]
        changes = not checked.fixed >> at & 1
        if lines.count(f"{name} = each(0)") > 1 or f"{name} = False" in lines:
            continue  # a working total that is wiped again and again, or a flag
        if name in boxed:
            found.append(Counter(name, by_player=False, sized=False, boxed=True))
        elif changes and held & (NUMBER | LIST | PILE) and (by_player or name in set_up):
            found.append(Counter(name, by_player, sized=not held & NUMBER))
    found.sort(key=lambda counter: (counter.name not in set_up, not counter.by_player))
    return tuple(found[:_MOST_COUNTERS])
