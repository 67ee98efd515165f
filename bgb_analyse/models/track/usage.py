"""Go through every effect that play can come to: note what is used, and refuse a bad board.

It needs neither numpy nor the script language, so `explain` stays quick.
"""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from bgb_analyse.common import limits
from bgb_analyse.common.errors import unknown
from bgb_analyse.models.track.dice import DOUBLE
from bgb_analyse.models.track.layout import find_loop
from bgb_analyse.models.track.phrases import (
    EVERYONE,
    MOST,
    NUMBERS,
    OF_COUNTERS,
    YOU,
    BoardError,
    Effects,
    Phrase,
    singular,
)
from bgb_analyse.models.track.rules import Claim, Counter, TrackRules, no_such_counter, read_rules
from bgb_analyse.rules.setting import Values
from bgb_analyse.rules.shared import SHARED_SETTINGS

MOVES = ("move", "repeat", "go to", "start", "origin", "level start", "climb", "drop", "matching")
_DECISIONS = ("statement", "roll", "bank", "re-roll", "choose", "nominate", "choice")
_QUESTIONS = ("throw", "re-roll", "push", "choose", "claim", "draw")
_OF_SQUARES = ("squares", "levels", "pattern", "corners", "legend", "effects")
_MOST_STEPS, _MOST_MISSED, _MOST_UNUSED, _LOOP_SHOWN = 100_000, 100, 20, 8
_A_SLIP = 0.88
"""How alike two names must be for one to be taken as a slip for the other."""
_SET_BY = {"throw": "throw", "total": "push", "said": "a claim about a throw"}
_READS_THE_THROW = ("repeat", "re-roll")


class Usage:
    """What some rules really use."""

    def __init__(self, rules: TrackRules) -> None:
        self.rules = rules
        self.effects: list[Phrase] = []
        self.conditions: list[Phrase] = []
        self.kinds: set[str] = set()
        """Of effects, with the forms of claims, and `bank`, `nominate` and `choice`."""
        self.lists: set[str] = set()
        """The keys under which the lists of effects are written."""
        self.claims: dict[str, Claim] = {}
        self.decks: set[str] = set()
        self.patterns: list[tuple[int, ...]] = []
        self.holding: set[int] = set()
        """The kinds of square on which a lone piece waits to be freed."""
        self.numbers: set[str] = set()
        """Those of a go's `NUMBERS` that are read."""
        self.knocks_out = False
        self.asks_the_out = False
        """Whether a go may come to a throw or a choice after someone has gone out."""
        self._maybe_out = False
        self._set: set[str] = set()
        self._within: list[str] = []
        self._conditional = self._kind = self._steps = 0

        self._walk(rules.turn)
        for effects in (rules.lap, rules.landing):
            self._walk(effects)
        for self._kind in sorted(set(rules.layout.kind_of)):
            self._walk(rules.layout.kinds[self._kind])
        self.ends_below_the_top = self.has("win", "drop out")
        self._walk(rules.top)

    def has(self, *kinds: str) -> bool:
        """Whether any of these is among its `kinds`."""
        return not self.kinds.isdisjoint(kinds)

    @property
    def decides(self) -> bool:
        return self.has(*_DECISIONS)

    @property
    def reads_cards(self) -> bool:
        return any(claim.card for claim in self.claims.values())

    @property
    def lies(self) -> list[Claim]:
        """The claims on which a player may choose to lie."""
        return [claim for claim in self.claims.values() if claim.optional]

    @property
    def can_be_lost(self) -> bool:
        """By a lone player."""
        return bool(self.rules.rounds or self.has("drop out") or self.rules.counter("lives"))

    @property
    def counters_that_matter(self) -> list[Counter]:
        """Those that can bear on play. One that is only ever added to cannot."""
        rules = self.rules
        read = [*self.counters("holds", "take", "re-roll"), rules.ranked_by, rules.gate]
        read.append(rules.counter("lives"))
        return [each for each in rules.counters if each in read or each.supply is not None]

    def counters(self, *kinds: str) -> Iterator[Counter]:
        """The counter that each phrase of these kinds is about."""
        for phrase in (*self.effects, *self.conditions):
            if phrase.kind in kinds and (counter := self.rules.counter(phrase.name)):
                yield counter

    def _walk(self, effects: Effects) -> None:
        if effects.where in self._within:
            message = f"it leads back to {effects.where} without end. Use 'go again' to repeat."
            raise self._fault(message)
        if len(self._within) > limits.NESTING:
            raise self._fault(f"effects nest more than {limits.NESTING} deep. Write some out.")
        self._maybe_out &= bool(self._within)
        self._within.append(effects.where)
        self.lists.add(effects.where)
        self._steps += 1 + sum(1 for _ in effects.phrases())
        if self._steps > _MOST_STEPS:
            raise self._fault(f"the effects come to over {_MOST_STEPS:,} steps. Use fewer.")
        for line in effects.lines:
            for phrase in line.conditions:
                self._condition(phrase)
            conditional = bool(line.conditions or line.otherwise)
            self._conditional, was_out = self._conditional + conditional, self._maybe_out
            for phrase in line.effects:
                self._check(phrase)
                self._effect(phrase)
            self._conditional -= conditional
            self._maybe_out |= was_out and conditional
        self._within.pop()

    def _walk_one_of(self, lists: Iterable[Effects]) -> None:
        before, after = self._maybe_out, False
        for effects in lists:
            self._maybe_out = before
            self._walk(effects)
            after |= self._maybe_out
        self._maybe_out = after

    def _fault(self, message: str) -> BoardError:
        return BoardError(self._within[-1], message)

    def _reads(self, number: str) -> None:
        """Only in `turn` is the order certain: a push comes round, and squares follow any move."""
        self.numbers.add(number)
        if self._within[0] == "turn" and "push.throw" not in self._within:
            self.refuse_unset({number})

    def refuse_unset(self, numbers: set[str]) -> None:
        """Refuse the use of a number that nothing so far can have set."""
        for name, number in NUMBERS.items():
            if number in numbers - self._set:
                message = f"a go uses {name} before there is one. Add {_SET_BY[number]}."
                raise BoardError("turn", message)

    def _check(self, phrase: Phrase) -> None:
        kind, text, layout = phrase.kind, phrase.text, self.rules.layout
        last = layout.length - (self.rules.finish == "wrap")
        if kind in ("take", "swap") and phrase.who in (YOU, EVERYONE):
            raise self._fault(f"'{text}' must name another player, such as the target.")
        if kind in (*MOVES, "swap") and not layout.length:
            raise self._fault(f"'{text}' needs a board. Set length or levels.")
        if kind == "go to" and phrase.amount > last:
            raise self._fault(f"'{text}' leads off the board. Use squares 0 to {last}.")
        if kind == "miss" and phrase.amount > _MOST_MISSED:
            raise self._fault(f"a player can miss at most {_MOST_MISSED} goes at a time.")
        if kind in OF_COUNTERS and not self.rules.counter(phrase.name):
            raise self._fault(no_such_counter(phrase.name, self.rules.counters))

    def _effect(self, phrase: Phrase) -> None:
        rules, name = self.rules, phrase.name
        self.effects.append(phrase)
        self.kinds.add(phrase.kind)
        if phrase.source or phrase.kind in _READS_THE_THROW:
            self._reads(phrase.source or "throw")
        self.asks_the_out |= self._maybe_out and phrase.kind in _QUESTIONS
        loses = phrase.kind in ("lose", "take", "re-roll") and singular(name) == singular("lives")
        self.knocks_out |= (kills := loses or phrase.kind == "drop out")
        self._maybe_out = (self._maybe_out or kills) and phrase.kind != "end"
        match phrase.kind:
            case "throw":
                self._set.add("throw")
            case "named":
                self._walk(rules.named[name])
            case "hold":
                self._hold()
            case "push":
                self._push()
            case "draw" if name in rules.decks:
                self.decks.add(name)
                self._walk_one_of(rules.decks[name])
            case "claim" if name in rules.claims:
                self.kinds |= {"nominate"} if phrase.word == "anyone" else set()
                self._claim(rules.claims[name])
            case "draw" | "claim":
                table, known = (
                    ("deck", rules.decks) if phrase.kind == "draw" else ("claim", rules.claims)
                )
                none = f"there is no {table} '{name[:80]}'. Add it under [{table}s]."
                raise self._fault(unknown(table, name, list(known)) if known else none)

    def _hold(self) -> None:
        on_a_square = self._within[0].startswith(_OF_SQUARES)
        plainly = all(where.startswith(("legend", "effects")) for where in self._within[1:])
        if self._conditional or not (on_a_square and plainly):
            raise self._fault("'wait to be freed' belongs on a square, with no 'if' before it.")
        self.holding.add(self._kind)

    def _push(self) -> None:
        push = self.rules.push
        self.kinds |= {"bank"} if push.at_least != push.at_most else set()
        self._set.add("total")
        self._walk(push.throw)
        self._reads("throw")
        self.asks_the_out |= (was_out := self._maybe_out)
        self._walk(push.bust)
        self._maybe_out = was_out

    def _claim(self, claim: Claim) -> None:
        self.claims[claim.name], highest = claim, max(self.rules.dice.chances)
        self.kinds.add(claim.form)
        if claim.needs and claim.needs > highest:
            message = f"'{claim.name}' needs {claim.needs}, but the best throw is {highest}."
            raise self._fault(message)
        if claim.form == "roll":
            self._reads("throw")
            self._set.add("said")
        self._walk_one_of(claim.outcomes.values())

    def _condition(self, phrase: Phrase) -> None:
        self.conditions.append(phrase)
        self._check(phrase)
        kind, layout = phrase.kind, self.rules.layout
        if kind == "choice":
            self.kinds.add(kind)
            self.asks_the_out |= self._maybe_out
        elif kind == "number":
            self._reads(NUMBERS[phrase.name])
        elif kind in ("double", "dice"):
            if not self.rules.dice.can_show(pattern_of(phrase)):
                raise self._fault(f"the dice cannot show '{phrase.text}'. Change it, or set throw.")
            self.patterns.append(pattern_of(phrase))
        least, most = {
            "square": (0, layout.length),
            "level": (1, len(layout.starts)),
            "seat": (1, limits.PLAYERS),
        }.get(kind, (0, MOST))
        if not least <= phrase.amount <= most:
            raise self._fault(f"'{phrase.text}' names no {kind}. Use {least} to {most}.")

    def check_spare(self, effects: Effects) -> None:
        """A list that no rule uses must still make sense, whatever was thrown before it."""
        self._walk(effects)


def pattern_of(phrase: Phrase) -> tuple[int, ...]:
    """The faces that a condition on the dice asks about."""
    return tuple(sorted(map(int, phrase.name.split(" with ")))) if phrase.name else DOUBLE


_last_read: list[tuple[str, Usage]] = []


def usage_for(values: Values) -> Usage:
    """Read the settings, or raise a `BoardError` that names the one at fault.

    The last is kept, since every setting asks whether it applies.
    """
    key = repr(values)
    for known, usage in _last_read[-1:]:
        if known == key:
            return usage
    rules = read_rules(values)
    if not (rules.layout.length or rules.target or rules.rounds or rules.counters):
        raise BoardError("length", "a track game needs a length, levels, a target or rounds.")
    usage = Usage(rules)
    _refuse_loops(rules)
    _refuse_idle_rules(usage)
    usage.refuse_unset(usage.numbers)
    _check_unused(usage)
    _last_read[:] = [(key, usage)]
    return usage


def _only_effect(rules: TrackRules, effects: Effects) -> Phrase | None:
    """The one thing that a list always does, looking through names, if it does just one."""
    phrases = list(effects.phrases())
    if len(phrases) != 1 or any(line.conditions for line in effects.lines):
        return None
    [phrase] = phrases
    return _only_effect(rules, rules.named[phrase.name]) if phrase.kind == "named" else phrase


def _refuse_loops(rules: TrackRules) -> None:
    """Follow the jumps, and the squares that always send a piece to the same place."""
    layout, leads_to = rules.layout, dict(rules.layout.jumps)
    only = {kind: _only_effect(rules, layout.kinds[kind]) for kind in set(layout.kind_of)}
    moves = {
        kind: move
        for kind, move in only.items()
        if move and move.who == YOU and not move.source
        if move.kind in ("go to", "start") or (move.kind == "move" and move.amount)
    }
    for square, kind in enumerate(layout.kind_of if moves else ()):
        if move := moves.get(kind):
            steps = -move.amount if move.word == "back" else move.amount
            end = {"go to": move.amount, "start": 0}.get(move.kind, max(square + steps, 0))
            leads_to[square] = end % layout.length if rules.finish == "wrap" else end
    if loop := find_loop(leads_to):
        shown = " → ".join(map(str, loop[:_LOOP_SHOWN])) + " → …" * (len(loop) > _LOOP_SHOWN)
        first = loop[0]
        where = (
            f"jumps.{first}" if first in layout.jumps else layout.kinds[layout.kind_of[first]].where
        )
        raise BoardError(where, f"squares {shown} make a loop with no way out. Change one.")


def _refuse_idle_rules(usage: Usage) -> None:
    """Refuse rules under which no match could end, whatever the dice do."""
    rules = usage.rules
    ends = rules.is_race or rules.target or rules.rounds or rules.counter("lives")
    if not (ends or usage.has("win", "drop out")):
        raise BoardError("rounds", "nothing ends a match. Set rounds, a target, laps or lives.")
    if rules.rounds and not rules.is_race and not rules.ranked_by:
        laps = ", or laps if the furthest on wins" * bool(rules.layout.length)
        raise BoardError("rounds", f"nothing says who has won. Add counters.points{laps}.")
    if not (usage.has("throw", "draw", "claim") or usage.decides):
        raise BoardError("turn", "no one ever throws, draws or decides. Start it with 'throw'.")
    busts = any(face in rules.dice.chances for face in rules.push.bust_on)
    if usage.has("bank") and not busts and not rules.push.at_most:
        raise BoardError("push.bust_on", "no throw is a bust. Name a face that the dice show.")


def _check_unused(usage: Usage) -> None:
    """A name that nothing uses must still make sense, and be no slip or misplaced setting."""
    rules, spare = usage.rules, None
    counters = [*usage.counters(*OF_COUNTERS), rules.gate]
    counters += [rules.counter("points"), rules.counter("lives")]
    settings = {*rules.values, *(setting.name for setting in SHARED_SETTINGS)}
    tables = (
        ("claims", rules.claims.keys(), usage.claims.keys()),
        ("decks", rules.decks.keys(), usage.decks),
        ("counters", {each.name for each in rules.counters}, {c.name for c in counters if c}),
        (
            "effects",
            rules.named.keys(),
            {n for n, e in rules.named.items() if e.where in usage.lists},
        ),
    )
    for table, declared, used in tables:
        for name in sorted(declared - used)[:_MOST_UNUSED]:
            where = rules.named[name].where if table == "effects" else f"{table}.{name}"
            if name in settings:
                raise BoardError(where, f"{name} is a setting. Move it above the first [heading].")
            if nearest := get_close_matches(name, sorted(used), 1, _A_SLIP):
                raise BoardError(where, f"nothing uses '{name}'. Did you mean '{nearest[0]}'?")
            if table == "effects":
                spare = spare or Usage(rules)
                spare.check_spare(rules.named[name])
