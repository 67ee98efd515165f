"""The rules as sentences that people could play from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bgb_analyse.analysis import wording
from bgb_analyse.models.track.phrases import MOST, YOU, Effects, Line, Phrase, plain, titled
from bgb_analyse.models.track.rules import Claim, Counter, TrackRules
from bgb_analyse.models.track.usage import Usage, usage_for
from bgb_analyse.rules.setting import Values

_MOST_LISTED = 40
_FINISHES = {
    "reach": "No exact throw is needed.",
    "stay": "It takes an exact throw: if you throw too many, stay where you are.",
    "bounce": "It takes an exact throw: if you throw too many, count the rest backwards.",
    "restart": "It takes an exact throw: if you throw too many, go back to the start.",
}
_FORMS = {
    "statement": "tell the listener something true, or a lie. They believe it or challenge it",
    "options": "offer the listener the right answer, a wrong one and one that you invent",
    "final": "offer the others the right answer and one that you invent",
}
_OUTCOMES = {
    "truth_believed": "A truth, believed",
    "truth_challenged": "A truth, challenged",
    "lie_believed": "A lie, believed",
    "lie_challenged": "A lie, challenged",
    "declined": "No claim",
    "right": "They pick the right answer",
    "wrong": "They pick the wrong one",
    "fooled": "They pick yours",
}
_LISTENERS = {
    "left": " to the player before you",
    "right": " to the player after you",
    "anyone": " to any player (each in turn, within one go)",
}
_WORDINGS = {
    "move the throw": "move as many squares as you threw",
    "move the total": "move as many squares as your total",
    "push": "push your luck",
    "repeat the throw": "move as far again, in the same direction",
    "stay there": "do not play that square",
    "the target is freed": "the target's missed goes, if any, are cancelled",
    "wait to be freed": "have no go for as long as you are alone there",
}


def describe(values: Values) -> list[str]:
    """One sentence or short paragraph for each rule."""
    usage = usage_for(values)
    rules, in_use = usage.rules, {*usage.claims, *usage.decks}
    on_squares = {plain(label) for label in rules.layout.labels}
    unused = [name for name, effects in rules.named.items() if effects.where not in usage.lists]
    unused += [name for name in (*rules.claims, *rules.decks) if name not in in_use]
    return [
        *_board(rules),
        *map(_counter, rules.counters),
        f"Take turns, from seat 1. {_dice(rules)} On your go: {told(rules.turn)}.",
        *(_push(rules) if usage.has("push") else ()),
        *_squares(rules),
        *(_claim(claim) for claim in rules.claims.values() if claim.name in in_use),
        *(
            f"To draw from “{name}”, pick one of these at random, and put it back: "
            + listed(f"({number}) {told(card)}" for number, card in enumerate(cards, 1))
            + "."
            for name, cards in rules.decks.items()
            if name in in_use
        ),
        *(
            f"“{name.capitalize()}” means: {told(effects)}."
            for name, effects in rules.named.items()
            if effects.where in usage.lists and name not in on_squares
        ),
        *_endings(usage),
        *([f"No rule uses {listed(f'“{name}”' for name in unused)}."] if unused else ()),
    ]


def told(effects: Effects) -> str:
    """A list of effects as one clause."""
    return "; ".join(map(_line, effects.lines)) or "nothing happens"


def spelt_out(rules: TrackRules, kind: int) -> Effects:
    """What a kind of square does, looked up if it is only a name."""
    return rules.named.get(plain(rules.layout.labels[kind]), rules.layout.kinds[kind])


def listed(items: Iterable[object]) -> str:
    """Such as "1, 2 and 3". A long list is cut short."""
    words = [str(item) for item in items]
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED:] = [f"{len(words) - _MOST_LISTED:,} more"]
    return wording.listed(words)


def _line(line: Line) -> str:
    opening = ["otherwise"] if line.otherwise else []
    if line.conditions:
        opening.append("if " + " and ".join(phrase.text for phrase in line.conditions))
    effects = listed(_with_subjects(line.effects)) or "nothing happens"
    return ", ".join((*opening, effects))


def _with_subjects(phrases: Iterable[Phrase]) -> Iterator[str]:
    """Straight after what happens to someone else, your own effect says that it is yours."""
    after_another = False
    for phrase in phrases:
        words = _phrase(phrase)
        yours = phrase.who == YOU or phrase.kind in ("take", "swap")
        bare = yours and phrase.kind not in ("named", "nothing") and not words.startswith("you ")
        yield f"you {words}" if bare and after_another else words
        after_another = not yours


def _phrase(phrase: Phrase) -> str:
    if phrase.kind == "claim":
        return f"make a {titled(phrase.name)} claim{_LISTENERS.get(phrase.word, '')}"
    if phrase.kind == "named":
        return f"“{phrase.name}”"
    return _WORDINGS.get(phrase.text, phrase.text.removeprefix("and ").removeprefix("then "))


def _by_seat(amounts: Iterable[int]) -> str:
    first, *others = amounts
    return f"{listed((first, *others))}, by seat" if others else str(first)


def _board(rules: TrackRules) -> Iterator[str]:
    layout = rules.layout
    sizes = [b - a for a, b in zip(layout.starts, [*layout.starts[1:], layout.length], strict=True)]
    start = f"Pieces start on square {_by_seat(rules.start)}."
    if rules.finish == "wrap":
        yield f"The board is a loop of {layout.length:,} squares, numbered from 0. {start}"
    elif len(sizes) > 1:
        shape = f"{len(sizes)} levels of {listed(sizes)} squares"
        yield (
            f"The board has {shape}, each leading on to the next, and then the top. Squares are "
            f"numbered right through, so the levels start on {listed(layout.starts)}. {start}"
        )
    elif layout.length:
        yield f"The board is a track from square 0 to square {layout.length:,}. {start}"


def _counter(counter: Counter) -> str:
    parts = [f"Each player starts with {_by_seat(counter.start)} {counter.name}."]
    if counter.most < MOST:
        parts.append(f"Nobody may hold more than {counter.most}.")
    if counter.supply is not None:
        spent = "return to the supply" if counter.returned else "leave the game"
        parts.append(f"There are only {counter.supply}, and those handed in {spent}.")
    return " ".join(parts)


def _dice(rules: TrackRules) -> str:
    dice = rules.dice
    if dice.count:
        thrown = "one die" if dice.count == 1 else f"the sum of {dice.count} dice"
        return f"A throw is {thrown} with {dice.sides} faces."
    return f"A throw gives {listed(f'{n} ({p:.0%})' for n, p in dice.chances.items())}."


def _push(rules: TrackRules) -> Iterator[str]:
    push = rules.push
    limits = [f"at least {push.at_least}"] * (push.at_least > 1)
    limits += [f"at most {push.at_most}"] * bool(push.at_most)
    yield (
        f"To push your luck: {told(push.throw)}, and add the throw to your total for this go. "
        "Then bank the total, or push again. "
        + (f"Make {listed(limits)} throws. " if limits else "")
        + f"A throw of {' or '.join(map(str, push.bust_on)) or 'nothing'} is a bust: "
        + f"you lose the total and your go ends{f'; also {told(push.bust)}' if push.bust else ''}."
    )


def _squares(rules: TrackRules) -> Iterator[str]:
    layout = rules.layout
    if layout.jumps:
        jumps = listed(f"{start} to {end}" for start, end in sorted(layout.jumps.items()))
        yield f"If you land on the first of these squares, go to the second: {jumps}."
    squares = defaultdict(list)
    for square, kind in enumerate(layout.kind_of):
        if layout.kinds[kind]:
            squares[kind].append(square)
    for kind in list(squares)[:_MOST_LISTED]:
        effects = spelt_out(rules, kind)
        label = "" if effects is layout.kinds[kind] else f" ({layout.labels[kind]})"
        where = f"square{'s' * (len(squares[kind]) > 1)} {listed(squares[kind])}{label}"
        yield f"If you land on {where}: {told(effects)}."
    if len(squares) > _MOST_LISTED:
        yield f"The settings list {len(squares) - _MOST_LISTED:,} more kinds of square."
    if rules.lap:
        yield f"When you pass the start: {told(rules.lap)}."
    if rules.landing:
        shared = (
            f" This does not apply on {listed(sorted(layout.shared))}." if layout.shared else ""
        )
        landing = told(rules.landing)
        yield f"If you land on another piece, its owner is the target: {landing}.{shared}"


def _claim(claim: Claim) -> str:
    if claim.form != "roll":
        how = _FORMS[claim.form]
    elif claim.needs is None:
        how = "keep your throw hidden, and announce it or any higher number. The listener believes "
        how += "you, and the number counts as your throw, or challenges you"
    else:
        how = f"keep your throw hidden, and either claim {claim.needs} or more, or say nothing. "
        how += "The listener believes a claim or challenges it"
    outcomes = " ".join(
        f"{_OUTCOMES[outcome]}: {told(effects)}."
        for outcome, effects in claim.outcomes.items()
        if effects or outcome != "declined"
    )
    return f"To make a {claim.title} claim, {how}. {outcomes}"


def _endings(usage: Usage) -> Iterator[str]:
    rules = usage.rules
    if usage.lies:
        yield "The listener is the player after you, unless a rule names another."
    if rules.gate:
        yield (
            f"To enter the finish you must hold {rules.gate.name}. "
            "With none, carry on round the last level."
        )
    if rules.top:
        exactly = _FINISHES[rules.finish]
        yield f"On reaching the top, and on each go there: {told(rules.top)}. {exactly}"
    elif rules.laps:
        yield f"The first to complete {rules.laps} lap{'s' * (rules.laps > 1)} wins."
    elif rules.is_race:
        yield f"The first to reach square {rules.layout.length:,} wins. {_FINISHES[rules.finish]}"
    if rules.target:
        yield f"The first to have {rules.target:,} points wins."
    if rules.counter("lives"):
        yield "A player with no lives is out. The last player in wins."
    if rules.rounds:
        most = f"has most {rules.ranked_by.name}" if rules.ranked_by else "is furthest on"
        yield f"After {rules.rounds:,} rounds, whoever {most} wins. Players who tie share the win."
