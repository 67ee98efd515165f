"""The lines of script for a list of effects.

A go's own numbers and flags are variables of the top level, which a function could not set. So
claims, pushes and most named effects are written out wherever they are used.
"""

import re
from collections.abc import Callable, Sequence
from math import ceil

from bgb_analyse.models.track.describe import told
from bgb_analyse.models.track.dice import shown
from bgb_analyse.models.track.phrases import (
    EVERYONE,
    EVERYONE_ELSE,
    LAST,
    LEADER,
    NUMBERS,
    TARGET,
    YOU,
    Effects,
    Line,
    Phrase,
)
from bgb_analyse.models.track.rules import Counter
from bgb_analyse.models.track.usage import MOVES, pattern_of
from bgb_analyse.models.track.writing.claims import ClaimWriter
from bgb_analyse.models.track.writing.context import (
    LONGEST_CHAIN,
    Context,
    Lines,
    block,
    branches,
    literal,
    one_of,
    quoted,
    say,
)

_GROUPS = {
    EVERYONE: "players",
    EVERYONE_ELSE: "[p for p in players if p != player]",
    LEADER: "[p for p in players if lead(p) > 0]",
    LAST: "[p for p in players if over_last(p) < 0]",
}
_RELATIONS = {"at least": ">=", "at most": "<=", "exactly": "=="}
_OF_THE_GO = re.compile(r" *([\w, ]+ \+?= .*|break|continue)")
"""A line that a function could not hold."""
_FARTHEST = 10**8
"""No board is longer, and no sum of such moves passes a script's limit on numbers."""


class EffectWriter:
    """Gathers, as it writes, the named effects that can be functions."""

    def __init__(self, context: Context) -> None:
        self._context, self._rules, self._usage = context, context.rules, context.usage
        self.functions: dict[str, Lines] = {}
        self.claims = ClaimWriter(context)
        flags = {"moved": context.plays_squares, "landed": self._rules.landing}
        self._staying = [name for name, used in flags.items() if used]
        self._pushing = self._in_a_throw = False
        self._flags = 0

    def effects(self, effects: Effects) -> Lines:
        """Each line in turn, where an `otherwise` joins the one before it."""
        chains: list[list[Line]] = []
        for line in effects.lines:
            chains += [] if line.otherwise else [[]]
            chains[-1].append(line)
        return [text for chain in chains for text in self._first_of(chain)]

    def _first_of(self, chain: Sequence[Line]) -> Lines:
        """A long chain is cut into parts, with a flag to say that an earlier part has held."""
        cases = list(map(self._line, chain))
        if len(cases) <= LONGEST_CHAIN:
            return branches(cases)
        self._flags += 1
        lines = [f"{(held := f'Held{self._flags}')} = False"]
        for start in range(0, len(cases), LONGEST_CHAIN):
            part = cases[start : start + LONGEST_CHAIN]
            lines += block(f"if not {held}", branches((t, [f"{held} = True", *b]) for t, b in part))
        return lines

    def _line(self, line: Line) -> tuple[str, Lines]:
        test = " and ".join(self._condition(phrase, line) for phrase in line.conditions)
        return test, [text for phrase in line.effects for text in self.effect(phrase)]

    def effect(self, phrase: Phrase) -> Lines:
        """One phrase."""
        kind = phrase.kind
        if kind in (*MOVES, "swap", "gain", "lose", "take", "miss", "free", "win", "drop out"):
            return self._for_each(phrase)
        if kind in ("add", "subtract"):
            number, amount = NUMBERS[phrase.name], phrase.amount
            change = f"+= {amount}" if kind == "add" else f"= max({number} - {amount}, 0)"
            return [f"{number} {change}", say(f"That counts as {{{number}}}.")]
        if kind == "claim":
            claim = self._rules.claims[phrase.name]
            after = {part: self.effects(effects) for part, effects in claim.outcomes.items()}
            return self.facing(phrase) + self.claims.claim(claim, after)
        writers: dict[str, Callable[[], Lines]] = {
            "throw": self._throw,
            "re-roll": lambda: self._re_roll(phrase),
            "push": self._push,
            "draw": lambda: self._draw(phrase.name),
            "named": lambda: self._named(phrase.name),
            "choose": lambda: ["target = choose_target()"],
            "again": lambda: ["again = True"],
            "stay": lambda: _cleared(self._staying),
            "end": self._end_the_go,
            "hold": list,
        }
        return writers[kind]()

    def _end_the_go(self) -> Lines:
        if self._pushing:
            return ["break"]
        return [*_cleared(self._staying + ["again"] * self._usage.has("again")), "continue"]

    def _named(self, name: str) -> Lines:
        lines, function = self.effects(self._rules.named[name]), f"do_{self._context.name(name)}"
        if len(lines) < 3 or any(map(_OF_THE_GO.fullmatch, lines)):
            return lines
        self.functions[function] = block(f"def {function}()", lines)
        return [f"{function}()"]

    # What may happen to anyone

    def _for_each(self, phrase: Phrase) -> Lines:
        who, kind = phrase.who, phrase.kind
        if who in _GROUPS and kind in ("win", "drop out"):
            call = "win" if kind == "win" else "knock_out"
            return block(f"if {_GROUPS[who]}", [f"{call}({_GROUPS[who]})"])
        if who in _GROUPS:
            lines = block(f"for seat in {_GROUPS[who]}", self._on(phrase, "seat"))
        else:
            seat = "player" if who == YOU else "target"
            tests = ["target != player"] * (who == TARGET and self._context.table_of_one)
            tests += [f"{seat} in players"] * self._usage.knocks_out
            lines = branches([(" and ".join(tests), self._on(phrase, seat))])
        return lines + self._endings(phrase) * self._context.at_once

    def _endings(self, phrase: Phrase) -> Lines:
        rules = self._rules
        if phrase.kind in MOVES:
            return ["check_the_finish()"] * (rules.is_race and not rules.top)
        counter = rules.counter(phrase.name)
        scores = rules.target and counter == rules.ranked_by and phrase.kind in ("gain", "take")
        kills = counter and counter == rules.counter("lives") and phrase.kind in ("lose", "take")
        return ["check_the_target()"] * bool(scores) + ["check_for_lives()"] * bool(kills)

    def _on(self, phrase: Phrase, seat: str) -> Lines:
        kind, amount = phrase.kind, self._number(phrase.source) or phrase.amount
        if kind in MOVES:
            return self._move(phrase, seat)
        if kind == "swap":
            return [f"swap_with({seat})", *_cleared(self._staying)]
        if kind in ("miss", "free"):
            return [f"miss({seat}, {amount})" if kind == "miss" and amount else f"set_free({seat})"]
        if kind in ("win", "drop out"):
            return [f"win({seat})" if kind == "win" else f"knock_out([{seat}])"]
        return [f"{kind}_{self._counter(phrase)}({seat}, {amount})"]

    def _move(self, phrase: Phrase, seat: str) -> Lines:
        rules, context, before = self._rules, self._context, []
        if phrase.kind in ("move", "repeat"):
            steps = self._number(phrase.source) or str(min(phrase.amount, _FARTHEST))
            steps = f"-{steps}" if phrase.word == "back" else steps
            if phrase.kind == "repeat":
                steps = self._number("throw")
                if context.bounces:
                    before, steps = [f"steps = -{steps} if backwards else {steps}"], "steps"
            call, to = f"advance({seat}, {steps})", f"square[player] + {steps}"
            if rules.lap:
                before += [f"laps_due += max({to}, 0) // {rules.layout.length}"]
            elif context.bounces:
                key = f" and {context.name(rules.gate)}[player]" if rules.gate else ""
                before += block(f"if {to} > {rules.layout.length}{key}", ["backwards = True"])
        else:
            levels = min(phrase.amount, len(rules.layout.starts))
            to = {
                "go to": str(phrase.amount),
                "start": "0",
                "origin": "origin",
                "level start": f"STARTS[LEVEL[square[{seat}]]]",
                "climb": f"start_of(LEVEL[square[{seat}]] + {levels})",
                "drop": f"start_of(LEVEL[square[{seat}]] - {levels})",
                "matching": f"MATCHING[square[{seat}]]",
            }[phrase.kind]
            call = f"place({seat}, {to})"
        if phrase.who in (TARGET, EVERYONE_ELSE) or not context.plays_squares:
            return [call]
        if seat == "player":
            return [*before, *block(f"if {call}", ["moved = True"])]
        before = block("if seat == player", before) * bool(before)
        return [*before, *block(f"if {call} and seat == player", ["moved = True"])]

    def _counter(self, phrase: Phrase) -> str:
        counter = self._rules.counter(phrase.name)
        assert isinstance(counter, Counter)
        return self._context.name(counter)

    # Conditions

    def _shown(self, expression: str) -> str:
        return f"show({expression})" if self._context.hides_throws else expression

    def _number(self, name: str) -> str:
        return self._shown(name) if name == "throw" else name

    def _condition(self, phrase: Phrase, line: Line) -> str:
        test = self._test(phrase, line)
        return f"not {test}" if phrase.negated else test

    def _test(self, phrase: Phrase, line: Line) -> str:
        kind, n = phrase.kind, phrase.amount
        seat, relation = "player" if phrase.who == YOU else "target", _RELATIONS.get(phrase.word)
        if kind == "choice":
            what = phrase.name or "to " + ", ".join(effect.text for effect in line.effects)
            return f"agrees({seat}, {quoted(what[:200])}{', True' * (seat == 'target')})"
        if kind in ("double", "dice"):
            faces = self._rules.dice.showing(pattern_of(phrase))
            return self._shown(f"pattern in {literal([*map(shown, faces)])}")
        if kind == "number":
            test = f"{NUMBERS[phrase.name]} {relation or '=='} {n}"
            return self._shown(test) if NUMBERS[phrase.name] == "throw" else test
        behind = f"-{self._context.standing('player')}"
        # The measure, that of a lone player's stand-in, and what it must be.
        measure, stand_in, holds = {
            "square": ("square[{0}]", 0, f"== {n}"),
            "past": ("square[{0}]", 0, f"> {n}"),
            "top": ("square[{0}]", 0, f"== {self._rules.layout.length}"),
            "level": ("LEVEL[square[{0}]]", "LEVEL[0]", f"== {n - 1}"),
            "level start": ("square[{0}] - STARTS[LEVEL[square[{0}]]]", 0, "== 0"),
            "seat": ("SEATS.index({0})", 1, f"== {n - 1}"),
            "leading": ("lead({0})", behind, f">= {n}"),
            "behind": ("lead({0})", behind, f"<= -{n}"),
            "last": ("over_last({0})", behind, "< 0"),
        }.get(kind) or (
            f"{self._counter(phrase)}[{{0}}]",
            0,
            f"{relation or ('>=' if n else '==')} {n}",
        )
        measure = measure.format(seat)
        if seat == "target" and self._context.table_of_one:
            measure = f"({measure} if target != player else {stand_in})"
        return f"{measure} {holds}"

    # Throws and decisions

    def _throw(self) -> Lines:
        dice, context = self._rules.dice, self._context
        faces = dice.sides if dice.count == 1 else "DICE"
        roll = f"roll({faces}{', seen_by=player' * context.hides_throws})"
        lines = [f"{'throw, pattern' if self._usage.patterns else 'throw'} = {roll}"]
        return [*lines, say("{player} throws {throw}."), *["backwards = False"] * context.bounces]

    def _re_roll(self, phrase: Phrase) -> Lines:
        token, poor = self._counter(phrase), f"throw < {ceil(self._rules.dice.mean - 1e-9)}"
        if self._in_a_throw:
            poor = f"throw in {literal(self._rules.push.bust_on)}"
        usually = f'usually="throw again" if {poor} else "keep it"'
        again = f'choose(player, ["keep it", "throw again"], {usually}) == "throw again"'
        spend = self._for_each(Phrase("lose", "", name=phrase.name))
        return block(f"if {token}[player] and {again}", spend, self._throw())

    def _draw(self, deck: str) -> Lines:
        cards = self._rules.decks[deck]
        cases = [
            ([number], [say("{player} draws from %s: %s.", deck, told(card)), *self.effects(card)])
            for number, card in enumerate(cards, 1)
        ]
        return [f"card = roll({len(cards)})", *one_of("card", cases, complete=True)]

    def _push(self) -> Lines:
        push, context, goal = self._rules.push, self._context, self._rules.goal
        self._pushing = self._in_a_throw = True
        body = self.effects(push.throw)
        self._in_a_throw = False
        bust = [say("{player} is bust, and loses a total of {total}."), *self.effects(push.bust)]
        self._pushing = False
        busts = f"== {push.bust_on[0]}" if len(push.bust_on) == 1 else f"in {list(push.bust_on)}"
        body += block(f"if {self._shown(f'throw {busts}')}", bust, ["break"])
        body += [f"total += {self._number('throw')}"]
        start, to_go = ["total = 0", "pushing = True"], f"{goal} - {context.standing('player')}"
        if context.caps_the_total:
            start, to_go = [*start, f"needed = {to_go}"], "needed"
            body += block(
                "if total > needed", [say("Only {needed} of {total} is needed."), "total = needed"]
            )
        wants = f"total < hold(player){f' and total < {to_go}' * bool(goal)}"
        usually = f'usually="push" if {wants} else "bank"'
        decision = [
            f'pushing = choose(player, ["push", "bank"], {usually}) == "push"',
            say("{player} has {total}, and {'pushes on' if pushing else 'banks it'}."),
        ]
        cases = [(f"throws >= {push.at_most}", ["pushing = False"])] * bool(push.at_most)
        if push.at_least != push.at_most:
            cases += [(f"throws >= {push.at_least}" * (push.at_least > 1), decision)]
        if push.at_least > 1 or push.at_most:
            start += ["throws = 0"]
            body += [f"throws = min(throws + 1, {push.at_most or push.at_least})"]
        loop = block("while pushing", body, branches(cases))
        return [*start, *loop, *block("if pushing", self._end_the_go())]

    def facing(self, phrase: Phrase) -> Lines:
        """Find the listener of a claim."""
        ways = {"left": "before(player)", "right": "after(player)", "anyone": "nominate()"}
        return [f"target = {ways[phrase.word]}"] if phrase.word else []


def _cleared(flags: Sequence[str]) -> Lines:
    return [" = ".join((*flags, "False"))] * bool(flags)
