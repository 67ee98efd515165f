"""What every part of a track game's script must agree on: its names, and the shape of a go."""

import json
import keyword
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, lcm
from typing import TYPE_CHECKING, TypeVar

from bgb_analyse.common.text import printable, shortened
from bgb_analyse.language.prelude import words
from bgb_analyse.models.track.phrases import EVERYONE, EVERYONE_ELSE, MOST, YOU
from bgb_analyse.models.track.rules import Counter
from bgb_analyse.models.track.usage import Usage

if TYPE_CHECKING:
    from bgb_analyse.common.arrays import Ints

K = TypeVar("K")
Lines = list[str]

_OWN_WORDS = """
    advance again agrees aims amount answer asked at backwards best boasts card card_seconds
    careless fib
    choose_target company decide face fallen finished hold hold_at index is_held kind knock_out
    landed laps laps_due lead leaders level listener miss misses moved needed
    nominate options origin over_last p pattern pick place player players pushing rivals
    round_number said seat seconds set_free square start start_of starting steps swap_with target
    throw throws to told total usually verb what who at_random at_a_leader by_another end
"""
LONGEST_CHAIN = 12
"""Of `elif`s, each of which nests one deeper."""
_FEW = 30
_PREFIXES = ("gain_", "lose_", "take_", "check_", "supply_", "lies_", "challenges_", "do_")


class Context:
    """For a `table_of_one` the script has a stand-in to listen to claims.

    A `one_seat` script plays one seat of a larger table by itself: to go out is to lose, and when
    the rounds are over the player waits for ever. An `in_the_open` script hides nothing: it plays
    the same matches faster, for players who follow habits and so look at no secret.
    """

    def __init__(
        self, usage: Usage, *, table_of_one: bool, one_seat: bool = False, in_the_open: bool = False
    ) -> None:
        self.usage, self.rules, self.table_of_one, self.one_seat = (
            usage,
            usage.rules,
            table_of_one or one_seat,
            one_seat,
        )
        rules, layout = self.rules, self.rules.layout
        self._taken = {*_OWN_WORDS.split(), *keyword.kwlist, *words()}
        named = (*(each.name for each in rules.counters), *rules.claims, *rules.named)
        self._names = {name: self._new_name(name) for name in dict.fromkeys(named)}
        self.labels = {
            kind: _word_for(kind, label)
            for kind, label in enumerate(layout.labels)
            if layout.kinds[kind]
        }
        """The word for each kind of square that does something."""
        self.plays_squares = bool(
            self.labels or layout.jumps or rules.landing or rules.top or rules.lap
        )
        self.hides = not (in_the_open or one_seat)
        self.hides_throws = self.hides and usage.has("roll")
        self.bounces = rules.finish == "bounce" and usage.has("repeat")
        self.at_once = any(phrase.who in (EVERYONE, EVERYONE_ELSE) for phrase in usage.effects)
        """Whether several may win or go out by one effect, so that it must finish first."""
        self.caps_the_total = _only_races_for_the_total(usage)

    def name(self, of: str | Counter) -> str:
        """The script's word for one of the designer's names."""
        return self._names[of if isinstance(of, str) else of.name]

    def standing(self, seat: str) -> str:
        """Squares travelled, points or lives."""
        if ranked_by := self.rules.ranked_by:
            return f"{self.name(ranked_by)}[{seat}]"
        laps = f"laps[{seat}] * {self.rules.layout.length} + "
        return f"({laps}square[{seat}])" if self.rules.laps else f"square[{seat}]"

    def standings(self, values: Callable[[str], "Ints"]) -> "Ints":
        """The same, from arrays of the script's variables."""
        if ranked_by := self.rules.ranked_by:
            return values(self.name(ranked_by))
        return values("laps") * self.rules.layout.length + values("square")

    @property
    def unbounded(self) -> list[str]:
        """The variables that may grow for as long as a match or a go lasts."""
        rules, usage, gained = self.rules, self.usage, list(self.usage.counters("gain"))
        free = [c for c in rules.counters if c in gained and c.supply is None and c.most > _FEW]
        names = [self.name(each) for each in free if not (rules.target and each == rules.ranked_by)]
        return names + ["total"] * (usage.has("bank") and not self.caps_the_total)

    def _new_name(self, text: str) -> str:
        name = re.sub("[^a-z0-9]+", "_", text).strip("_")[:40]
        name = name if name[:1].isalpha() and not name.startswith(_PREFIXES) else f"the_{name}"
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def _word_for(kind: int, label: str) -> str:
    """A label that has to be altered gets its number, so that no two become alike."""
    word = shortened(printable(label), 60)
    return word if word == label else f"{word} ({kind})"


def _only_races_for_the_total(usage: Usage) -> bool:
    """If so, a total past the goal is as good as one that reaches it, and the states are few."""
    rules, ranked_by = usage.rules, usage.rules.ranked_by
    turn = list(rules.turn.phrases())
    if [each.kind for each in turn] != ["push", "gain" if ranked_by else "move"]:
        return False
    of_the_total = [
        each for each in (*usage.effects, *usage.conditions) if "total" in each.source + each.name
    ]
    plain_goal = rules.finish == "reach" and not rules.gate
    if ranked_by:
        plain_goal = ranked_by.supply is None and ranked_by == rules.counter(turn[1].name)
    keeps_the_standing = (
        line.effects[-1].kind == "end"
        or all(
            each.kind in ("throw", "add", "subtract", "re-roll")
            and not (ranked_by and ranked_by == rules.counter(each.name))
            for each in line.effects
        )
        for line in rules.push.throw.lines
        if line.effects
    )
    forwards = turn[1].who == YOU and not turn[1].word
    return bool(
        rules.goal
        and of_the_total == turn[1:]
        and plain_goal
        and forwards
        and all(keeps_the_standing)
    )


def block(head: str, *body: Iterable[str]) -> Lines:
    """A line that ends in a colon, with these under it."""
    return [
        f"{head}:",
        *(f"    {line}" for line in [each for part in body for each in part] or ["pass"]),
    ]


def branches(cases: Iterable[tuple[str, Lines]]) -> Lines:
    """The first whose test holds. An empty test always does."""
    lines: Lines = []
    for test, body in cases:
        if not test:
            return lines + block("else", body) * bool(body) if lines else body
        lines += block(f"{'elif' if lines else 'if'} {test}", body)
    return lines


def one_of(name: str, cases: Sequence[tuple[Sequence[object], Lines]], *, complete: bool) -> Lines:
    """The case that lists a variable's value. If they are `complete`, the last needs no test."""
    if len(cases) > LONGEST_CHAIN:
        size = ceil(len(cases) / LONGEST_CHAIN)
        parts = [cases[at : at + size] for at in range(0, len(cases), size)]
        cases = [
            ([each for values, _ in part for each in values], one_of(name, part, complete=True))
            for part in parts
        ]
    tests = [
        f"{name} in {literal(list(values))}" if values[1:] else f"{name} == {literal(values[0])}"
        for values, _ in cases
    ]
    tests[-1:] = [""] if complete else tests[-1:]
    return branches(zip(tests, (lines for _, lines in cases), strict=True))


def quoted(text: str) -> str:
    """A designer's text as a word of the script."""
    return json.dumps(printable(text), ensure_ascii=False)


def say(template: str, *texts: str) -> str:
    """A line of the replay. Each `%s` takes one of the designer's texts, which stays text."""
    plain = (quoted(shortened(text))[1:-1].replace("{", "{{").replace("}", "}}") for text in texts)
    text = template % tuple(plain)
    return f'say({"f" * ("{" in text or "}" in text)}"{text}")'


def weights(chances: Mapping[K, float], most: int = MOST) -> dict[K, int]:
    """Whole numbers in the same proportions, adding up to about `most` at the very most."""
    shares = {key: Fraction(chance).limit_denominator(most) for key, chance in chances.items()}
    whole = min(lcm(*(share.denominator for share in shares.values())), most)
    return {key: max(round(share * whole), share > 0) for key, share in shares.items()}


def literal(value: object) -> str:
    """Numbers and words, and lists and dictionaries of them, as a script has them."""
    if isinstance(value, Mapping):
        return (
            "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return quoted(value) if isinstance(value, str) else str(value)
