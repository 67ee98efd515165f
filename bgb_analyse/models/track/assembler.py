"""Turn effects into instructions.

Each piece is assembled after the one that follows it, and is told where that starts (`then`). So
a claim, a push or a named effect is written out afresh wherever it is used, and a match needs no
stack: the number of its next instruction says all that is still to happen.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bgb_analyse.common import limits
from bgb_analyse.common.errors import unknown
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.codes import MOST, NONE, ONE, OTHER, SAID, THROWN, TOTAL
from bgb_analyse.models.track.dice import DOUBLE
from bgb_analyse.models.track.phrases import BoardError, Effects, Line, Phrase, number_named
from bgb_analyse.models.track.program import Decision, Kind, Step
from bgb_analyse.models.track.rules import Claim, TrackRules, no_such_counter

SETTLE = 1
"""The instruction at which every list of effects ends."""

_OF_SQUARES = ("squares", "levels", "pattern", "corners", "legend", "effects")
_MOST_MISSED = 100
_MOST_PATTERNS = 16
_FLOW = {"again": codes.GO_AGAIN, "stay": codes.STAY, "win": codes.WIN, "drop out": codes.DROP_OUT}
_COUNTS = {"gain": codes.GAIN, "lose": codes.LOSE, "take": codes.TAKE}
# The operation, and the sign of its amount.
_MOVES = {
    "move": (codes.MOVE, 1),
    "repeat": (codes.REPEAT, 1),
    "go to": (codes.GO_TO, 1),
    "start": (codes.GO_TO, 0),
    "origin": (codes.GO_TO, 1),
    "level start": (codes.LEVEL, 0),
    "climb": (codes.LEVEL, 1),
    "drop": (codes.LEVEL, -1),
    "matching": (codes.MATCHING, 1),
    "swap": (codes.SWAP, 0),
}


class Assembler:
    """Gathers the instructions, decisions and patterns of dice that a game's effects need."""

    def __init__(self, rules: TrackRules) -> None:
        self.rules = rules
        self.steps = [Step(codes.TURN, amount=1, role="go"), Step(codes.SETTLE)]
        self.decisions: list[Decision] = []
        self.patterns: list[tuple[int, ...]] = []
        self.holds = False
        """Set on meeting "wait to be freed"."""
        self.in_use: set[str] = set()
        self._within: list[str] = []
        self._conditional = self._lists = 0

    def effects(self, effects: Effects, then: int = SETTLE) -> int:
        """Assemble a list of effects, and return where it starts."""
        with self._inside(effects.where):
            start = then
            for line in reversed(effects.lines):
                start = self._line(line, then, start)
                if not line.otherwise:
                    then = start
            return start

    @contextmanager
    def _inside(self, where: str) -> Iterator[None]:
        if where in self._within:
            raise self._fault(f"it leads back to {where} without end. Use 'go again' to repeat.")
        if len(self._within) > limits.NESTING:
            raise self._fault(f"effects nest more than {limits.NESTING} deep. Write some out.")
        self._within.append(where)
        self.in_use.add(where)
        self._lists += 1
        if max(self._lists, len(self.steps)) > codes.INSTRUCTIONS:
            raise self._fault(f"the effects come to over {codes.INSTRUCTIONS:,} steps. Use fewer.")
        yield
        self._within.pop()

    def _fault(self, message: str) -> BoardError:
        return BoardError(self._within[-1], message)

    def _add(self, op: int, then: int, **fields: Any) -> int:
        self.steps.append(Step(op, then, **fields))
        return len(self.steps) - 1

    def _line(self, line: Line, then: int, otherwise: int) -> int:
        conditional = bool(line.conditions or line.otherwise)
        self._conditional += conditional
        for phrase in reversed(line.effects):
            then = self._effect(phrase, then)
        self._conditional -= conditional
        for phrase in reversed(line.conditions):
            yes, no = (otherwise, then) if phrase.negated else (then, otherwise)
            then = self._condition(phrase, yes, no, line)
        return then

    def _effect(self, phrase: Phrase, then: int) -> int:
        kind, who = phrase.kind, phrase.who
        if kind in ("take", "swap") and who in (codes.YOU, codes.EVERYONE):
            raise self._fault(f"'{phrase.text}' must name another player, such as the target.")
        if kind in _MOVES:
            return self._move(phrase, then)
        if kind in _COUNTS:
            fields = {"what": self._counter(phrase.name), "source": phrase.source}
            return self._add(_COUNTS[kind], then, who=who, amount=phrase.amount, **fields)
        if kind in _FLOW:
            return self._add(_FLOW[kind], then, who=who)
        if kind in ("add", "subtract"):
            amount = phrase.amount if kind == "add" else -phrase.amount
            return self._add(codes.ADD, then, what=number_named(phrase), amount=amount)
        if kind in ("miss", "free"):
            if phrase.amount > _MOST_MISSED:
                raise self._fault(f"a player can miss at most {_MOST_MISSED} goes at a time.")
            return self._add(codes.MISS, then, who=who, amount=phrase.amount * (kind == "miss"))
        if kind == "named":
            return self.effects(self.rules.named[phrase.name], then)
        if kind == "end":
            return self._add(codes.END_GO, SETTLE)
        return self._hold(then) if kind == "hold" else self._question(phrase, then)

    def _move(self, phrase: Phrase, then: int) -> int:
        op, sign = _MOVES[phrase.kind]
        last = self.rules.layout.length - (self.rules.finish == "wrap")
        if not self.rules.layout.length:
            raise self._fault(f"'{phrase.text}' needs a board. Set length or levels.")
        if phrase.kind == "go to" and phrase.amount > last:
            raise self._fault(f"'{phrase.text}' leads off the board. Use squares 0 to {last}.")
        amount = phrase.amount * (-1 if phrase.word == "back" else sign)
        source = {"repeat": THROWN, "origin": codes.ORIGIN}.get(phrase.kind, phrase.source)
        return self._add(op, then, who=phrase.who, amount=amount, source=source)

    def _hold(self, then: int) -> int:
        on_a_square = self._within[0].startswith(_OF_SQUARES)
        plainly = all(where.startswith(("legend", "effects")) for where in self._within[1:])
        if self._conditional or not (on_a_square and plainly):
            raise self._fault("'wait to be freed' belongs on a square, with no 'if' before it.")
        self.holds = True
        return then

    def _counter(self, name: str) -> int:
        if (index := self.rules.counter(name)) == NONE:
            raise self._fault(no_such_counter(name, self.rules.counters))
        return index

    def _test(self, what: int, low: int, high: int, yes: int, no: int, **fields: Any) -> int:
        return self._add(codes.TEST, yes, otherwise=no, what=what, low=low, high=high, **fields)

    def _number_within(self, number: int, low: int, high: int, yes: int, no: int) -> int:
        return self._test(codes.A_NUMBER, low, high, yes, no, source=number)

    def _condition(self, phrase: Phrase, yes: int, no: int, line: Line) -> int:
        kind, n, who = phrase.kind, phrase.amount, phrase.who
        if kind == "choice":
            name = phrase.name or "to " + ", ".join(effect.text for effect in line.effects)
            secret = who == OTHER and any(c.form == "roll" for c in self.rules.claims.values())
            return self._decide("choice", name, yes, no, who=who, source=ONE if secret else THROWN)
        if kind in ("double", "dice"):
            return self._test(codes.A_PATTERN, 1, 1, yes, no, amount=self._pattern(phrase))
        bounds = {"at least": (n, MOST), "at most": (0, n), "exactly": (n, n)}.get(phrase.word)
        if kind == "number":
            return self._number_within(number_named(phrase), *(bounds or (n, n)), yes, no)
        if kind == "holds":
            low, high = bounds or ((n, MOST) if n else (0, 0))
            return self._test(self._counter(phrase.name), low, high, yes, no, who=who)
        length = self.rules.layout.length
        least, most = {
            "square": (0, length),
            "level": (1, len(self.rules.layout.starts)),
            "seat": (1, limits.PLAYERS),
        }.get(kind, (0, MOST))
        if not least <= n <= most:
            raise self._fault(f"'{phrase.text}' names no {kind}. Use {least} to {most}.")
        what, low, high = {
            "square": (codes.POSITION, n, n),
            "past": (codes.POSITION, n + 1, MOST),
            "top": (codes.POSITION, length, length),
            "level": (codes.ON_LEVEL, n - 1, n - 1),
            "level start": (codes.INTO_LEVEL, 0, 0),
            "seat": (codes.SEAT, n - 1, n - 1),
            "leading": (codes.LEAD, n, MOST),
            "behind": (codes.LEAD, -MOST, -n),
            "last": (codes.OVER_LAST, -MOST, -1),
        }[kind]
        return self._test(what, low, high, yes, no, who=who)

    def _pattern(self, phrase: Phrase) -> int:
        faces = tuple(sorted(map(int, phrase.name.split(" with ")))) if phrase.name else DOUBLE
        if not self.rules.dice.can_show(faces):
            raise self._fault(f"the dice cannot show '{phrase.text}'. Change it, or set throw.")
        if faces not in self.patterns:
            self.patterns.append(faces)
        if len(self.patterns) > _MOST_PATTERNS:
            raise self._fault(f"a game can ask about at most {_MOST_PATTERNS} patterns of dice.")
        return self.patterns.index(faces)

    def _ask(self, op: int, kind: Kind, name: str, then: int, **fields: Any) -> int:
        if Decision(kind, name) not in self.decisions:
            self.decisions.append(Decision(kind, name))
        what = self.decisions.index(Decision(kind, name))
        return self._add(op, then, what=what, role=kind, name=name, **fields)

    def _decide(self, kind: Kind, name: str, yes: int, no: int, **fields: Any) -> int:
        fields.setdefault("seconds", self.rules.values["pace.decision"])
        return self._ask(codes.DECIDE, kind, name, yes, otherwise=no, **fields)

    def _luck(self, role: str, name: str, chance: float, yes: int, no: int, **fields: Any) -> int:
        return self._add(
            codes.LUCK, yes, otherwise=no, chance=chance, role=role, name=name, **fields
        )

    def _throw(self, then: int) -> int:
        return self._add(codes.THROW, then, seconds=self.rules.values["pace.throw"], role="throw")

    def _question(self, phrase: Phrase, then: int) -> int:
        """An effect that calls for chance or a decision."""
        if phrase.kind == "throw":
            return self._throw(then)
        if phrase.kind == "re-roll":
            token = self._counter(phrase.name)
            spend = self._add(codes.LOSE, self._throw(then), what=token, amount=1)
            name = "push" if "push.throw" in self._within else ""
            offer = self._decide("re-roll", name, spend, then, source=THROWN)
            return self._test(token, 1, MOST, offer, then)
        if phrase.kind == "choose":
            seconds = self.rules.values["pace.decision"]
            return self._ask(codes.PICK, "aim", "", then, seconds=seconds)
        if phrase.kind == "push":
            return self._push(then)
        return self._draw(phrase.name, then) if phrase.kind == "draw" else self._tell(phrase, then)

    def _draw(self, name: str, then: int) -> int:
        if name not in self.rules.decks:
            raise self._fault(_undeclared("deck", name, list(self.rules.decks)))
        cards = [self.effects(card, then) for card in self.rules.decks[name]]
        first, *_ = [self._add(codes.JUMP, card) for card in cards]
        seconds = self.rules.values["pace.throw"]
        return self._add(
            codes.DRAW, first, amount=len(cards), seconds=seconds, role="draw", name=name
        )

    def _push(self, then: int) -> int:
        push, number = self.rules.push, self._number_within
        adding = self._add(codes.ADD, 0, what=TOTAL, amount=1, source=THROWN)
        bust = self.effects(push.bust, self._add(codes.END_GO, SETTLE))
        after_throw = adding
        for face in push.bust_on:
            after_throw = self._test(
                codes.A_NUMBER, face, face, bust, after_throw, source=THROWN, role="bust"
            )
        throw = onwards = self.effects(push.throw, after_throw)
        if push.at_least != push.at_most:
            onwards = self._decide("push", "", throw, then, source=TOTAL)
        if push.at_least > 1:
            onwards = number(codes.PUSHES, 0, push.at_least - 1, throw, onwards)
        if push.at_most:
            onwards = number(codes.PUSHES, push.at_most, MOST, then, onwards)
        start = self._add(codes.SET, throw, what=TOTAL)
        if push.at_least > 1 or push.at_most:
            onwards = self._add(codes.ADD, onwards, what=codes.PUSHES, amount=1)
            start = self._add(codes.SET, start, what=codes.PUSHES)
        self.steps[adding].then = onwards
        return start

    def _tell(self, phrase: Phrase, then: int) -> int:
        """Find the listener, then make the claim."""
        claim = self.rules.claims.get(phrase.name)
        if claim is None:
            raise self._fault(_undeclared("claim", phrase.name, list(self.rules.claims)))
        after = {part: self.effects(effects, then) for part, effects in claim.outcomes.items()}
        pace = self.rules.values["pace.card" if claim.card else "pace.decision"]
        account = {"seconds": pace, "cards": int(claim.card)}
        form = {"statement": self._statement, "roll": self._roll}.get(claim.form, self._options)
        start = form(claim, after, account)
        if phrase.word == "anyone":
            return self._ask(codes.PICK, "aim", claim.name, start, amount=1)
        if phrase.word:
            return self._add(codes.FACE, start, amount=1 if phrase.word == "right" else -1)
        return start

    def _challenge(self, claim: Claim, after: dict[str, int], told: str, **fields: Any) -> int:
        """The same decision and view whether it was the truth or a lie that was `told`."""
        yes, no = after[f"{told}_challenged"], after[f"{told}_believed"]
        source = SAID if claim.form == "roll" else ONE
        return self._decide("challenge", claim.name, yes, no, who=OTHER, source=source, **fields)

    def _statement(self, claim: Claim, after: dict[str, int], account: dict[str, Any]) -> int:
        knowledge = self.rules.values["table.knowledge"]
        heard = []
        for told, rightly in (("lie", "lie_challenged"), ("truth", "truth_believed")):
            guess = self._challenge(claim, after, told, seconds=0)
            counts = {"claims": 1, "lies": int(told == "lie")}
            heard.append(
                self._luck("knows", claim.name, knowledge, after[rightly], guess, **counts)
            )
        return self._decide("lie", claim.name, heard[0], heard[1], **account)

    def _roll(self, claim: Claim, after: dict[str, int], account: dict[str, Any]) -> int:
        """A lie that is believed takes the place of the throw."""
        believed = self._add(codes.SET, after["lie_believed"], what=codes.DICE)
        believed = self._add(codes.SET, believed, what=THROWN, amount=1, source=SAID)
        account = {**account, "claims": 1}
        lie = self._challenge(claim, after | {"lie_believed": believed}, "lie", lies=1, **account)
        truth = self._challenge(claim, after, "truth", **account)
        highest = max(self.rules.dice.chances)
        if claim.needs is None:
            lie = self._ask(codes.SAY, "boast", claim.name, lie, source=THROWN)
            truth = not_lying = self._add(codes.SET, truth, what=SAID, amount=1, source=THROWN)
        elif claim.needs > highest:
            raise self._fault(
                f"'{claim.name}' needs {claim.needs}, but the best throw is {highest}."
            )
        else:
            lie, truth = (
                self._add(codes.SET, s, what=SAID, amount=claim.needs) for s in (lie, truth)
            )
            not_lying = after["declined"]
        tempted = self._decide("lie", claim.name, lie, not_lying, source=THROWN, seconds=0)
        return self._number_within(THROWN, claim.needs or highest, MOST, truth, tempted)

    def _options(self, claim: Claim, after: dict[str, int], account: dict[str, Any]) -> int:
        """The speaker must invent an answer, so all is down to the listener's luck."""
        values, name, right = self.rules.values, claim.name, after["right"]
        if claim.form == "final":
            chance = values["table.final_fooled"]
            return self._luck("final", name, chance, after["fooled"], right, **account)
        guess = self._luck("right", name, 0.5, right, after["wrong"])
        guess = self._luck("fooled", name, values["table.fooled"], after["fooled"], guess)
        return self._luck("knows", name, values["table.knowledge"], right, guess, **account)


def _undeclared(kind: str, name: str, known: list[str]) -> str:
    if known:
        return unknown(kind, name, known)
    return f"there is no {kind} '{name[:80]}'. Add it under [{kind}s]."
