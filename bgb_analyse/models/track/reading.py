"""Read Pig, or a race with snakes and ladders, from a design's text.

The wordings are in `reading.grammar`. Here the facts that they give are weighed against each other.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from bgb_analyse.common.errors import InputError
from bgb_analyse.design.design import Design
from bgb_analyse.rules.evidence import Evidence, Required, Statement, gather
from bgb_analyse.rules.grammar import Grammar, Value
from bgb_analyse.rules.spec import Mismatch, Reading, Settled

_CHOICE = "Bank your turn total or roll again."
PIG = {
    "throw": Required("a player throws a die", "Roll one die."),
    "add": Required("a safe throw adds to the turn's total", "Add the roll to your turn total."),
    "wiped": Required("one face loses that total", "On a 1, lose your turn total."),
    "bank": Required("a player may bank it", _CHOICE),
    "push": Required("a player may throw again", _CHOICE),
    "win": Required("the first to a target wins", "First to 100 wins."),
}
RACE = {
    "throw": Required("a player throws the dice", "Roll one die."),
    "move": Required("their piece moves that far", "Move that many squares."),
    "win": Required("the first to the finish wins", "First to 100 wins."),
}
_NOT_PIG = "The blocks suggest pushing your luck, but the steps are not a game of roll or bank."
_NOT_A_RACE = "The blocks suggest a race along a track, but the steps do not confirm that game."
_BOARD_UNREAD = (
    "The text does not give the whole board in words that can be read, and no preset is taken "
    "for it. List the jumps as in “Ladders: 4 to 14. Snakes: 16 to 6.”, or describe the squares "
    "in a short rules file."
)
_PIECES = (
    "Each player races several pieces, and must choose which to move. "
    "Only races with one piece each are modelled."
)
_OTHER_GAME = "This rule is not read in this kind of game."
_NO_CHANCE = "This race has no chance in it. Only races that are driven by chance are modelled."


@cache
def _grammar() -> Grammar:
    return Grammar(Path(__file__).with_suffix(".grammar"))


def read(design: Design) -> Reading | Mismatch | None:
    """Confirm from the steps the game that the core mechanic suggests."""
    readers = {"push-your-luck": _read_pig, "roll-and-move": _read_race}
    outcomes = [
        reader(gather(design, _grammar()))
        for block, reader in readers.items()
        if design.steps and block in design.blocks
    ]
    return min(outcomes, key=lambda outcome: isinstance(outcome, Mismatch), default=None)


def _read_pig(evidence: Evidence) -> Reading | Mismatch:
    if not all(map(evidence.in_steps, PIG)):
        return evidence.mismatch(_NOT_PIG, PIG)
    bust = evidence.agreed("bust", "the throw that busts")
    length = evidence.agreed("length", "the target")
    dice = evidence.agreed("dice", "the number of dice")
    faces = evidence.agreed("faces", "the faces of the die")
    if not bust or not length or (dice and dice.value != 1):
        return evidence.mismatch("Roll or bank is read with one die, one bust and a target.", PIG)
    _check_safe_throws(evidence, bust, int(faces.value) if faces else 6)
    _leave_out(evidence, "move", "from", "exact", "again", "landing", "miss", "pieces", "spinner")
    _leave_out(evidence, "rows", "jump", "end", "no_chance")
    for each in evidence.all("finish", "start"):
        if each.value not in ("reach", 0):
            evidence.leave_out(each, _OTHER_GAME)
    settings = {"length": length.settled, "push.bust_on": bust.settled, **_throw(dice, faces)}
    return Reading(evidence.basis, settings, "pig", evidence.omissions)


def _check_safe_throws(evidence: Evidence, bust: Statement, faces: int) -> None:
    """Every face either adds or busts."""
    listed = evidence.all("safe", "safe_from", "safe_to")
    safe = {int(each.value) for each in listed}
    if evidence.all("safe_to"):
        safe = set(range(min(safe), min(max(safe), faces + 1) + 1))
    others = set(range(1, min(faces, 1000) + 1)) - {bust.value}
    if not listed or safe == others:
        return
    if any(each.line in evidence.unread or not each.firm for each in listed):
        evidence.leave_out(listed[0], "It is not clear which throws add.")
    else:
        raise evidence.contradiction("which throws add and which bust", listed[0], bust)


def _read_race(evidence: Evidence) -> Reading | Mismatch:
    if mismatch := _unplayable(evidence):
        return mismatch
    jumps = list(_jumps(evidence))
    if _board_is_unread(evidence, jumps):
        return evidence.mismatch(_BOARD_UNREAD, {})
    if not all(map(evidence.in_steps, RACE)):
        return evidence.mismatch(_NOT_A_RACE, RACE)
    _measure_grid(evidence)
    topics = {
        "length": "the length of the track",
        "start": "the start",
        "landing": "sharing squares",
    }
    settings = {
        name: statement.settled
        for name, topic in topics.items()
        if (statement := evidence.agreed(name, topic))
    }
    if "length" not in settings:
        return evidence.mismatch("The text does not say how long the track is.", RACE)
    dice = evidence.agreed("dice", "the number of dice")
    faces = evidence.agreed("faces", "the faces of the dice")
    if not faces and (spinner := evidence.in_steps("spinner")):
        evidence.leave_out(spinner, "The spinner's numbers are not given, so it is taken as a die.")
    settings |= _throw(dice, faces)
    settings |= _jump_table(evidence, jumps) | _extras(evidence)
    finish, notes = _finish(evidence)
    _leave_out(evidence, "add", "bust", "bank", "push", "pieces")
    return Reading(evidence.basis, settings | finish, None, evidence.omissions, notes)


def _unplayable(evidence: Evidence) -> Mismatch | None:
    for name, reason in (("pieces", _PIECES), ("no_chance", _NO_CHANCE)):
        said = [each for each in evidence.all(name) if each.part not in ("title", "aside")]
        if name == "no_chance" and evidence.in_steps("throw"):
            said = [each for each in said if each.firm]
        if said:
            return Mismatch(reason, (f"See {said[0]}",))
    if not any(_mentions("Chance", str(step)) for step in evidence.design.steps):
        return Mismatch(_NO_CHANCE, ("No step throws a die, spins or draws.",))
    return None


def _mentions(pattern: str, text: str) -> bool:
    return _grammar().finds(pattern, _grammar().text(text[:2000]))


def _measure_grid(evidence: Evidence) -> None:
    """A grid of 6 by 5 is 30 squares long, unless the text says how much of it is used."""
    if not evidence.all("length"):
        for rows, columns in zip(evidence.all("rows"), evidence.all("columns"), strict=True):
            squares = int(rows.value) * int(columns.value)
            evidence.statements.append(replace(rows, name="length", value=squares))


def _board_is_unread(evidence: Evidence, jumps: list[tuple[Statement, int]]) -> bool:
    """The board is the game, so a rule about a particular square is never merely left out."""
    design = evidence.design
    if not jumps and not evidence.all("miss"):
        said = (design.title, *map(str, design.steps))
        if "special-squares" in design.blocks or _mentions("Linked", " ".join(said)):
            return True
    absent = {"ladder", "snake"} - {_kind_of(start, end) for start, end in jumps}
    spoken_of = [e for e in evidence.all("jump") if e.part == "step" and e.value in absent]
    for each in spoken_of:
        evidence.leave_out(each, f"No {each.value}'s squares were found.")
    lines = {each.line for part in (design.steps, design.added) for each in part}
    lines |= {each.line for each in design.introduction}
    unread = (each.text for each in evidence.omissions if each.line in lines)
    return bool(spoken_of) or any(_mentions("Named", text) for text in unread)


def _kind_of(start: Statement, end: int) -> str:
    return "ladder" if end > int(start.value) else "snake"


def _jumps(evidence: Evidence) -> Iterator[tuple[Statement, int]]:
    """Each jump's start and end. A bare "4 to 14" is one only under a title such as "Ladders"."""
    kind: Value = "any"
    facts = iter(evidence.all("jump", "from", "to", "ahead", "behind", "end"))
    for first in facts:
        if first.name == "jump":
            kind = _kind_given(first)
            continue
        second = next(fact for fact in facts if fact.name != "jump")
        start, end = _start_and_end(first, second, kind)
        if start.firm and kind != "bare" and (first.name != "end" or kind != "any"):
            _check_direction(evidence, kind, start, end)
            yield start, end
        elif kind != "bare" or start.part in ("step", "added"):
            evidence.leave_out(start, "It is not clear that this is a snake or a ladder.")


def _kind_given(jump: Statement) -> Value:
    """A bare pair, or a row of a table, takes its kind from the titles over it."""
    if jump.value not in ("bare", "row"):
        return jump.value
    kinds = {word.text for word in _grammar().text(jump.heading).words} & {
        "ladder",
        "snake",
        "jump",
    }
    if not kinds and jump.value == "bare":
        return "bare"
    return kinds.pop() if len(kinds) == 1 and "jump" not in kinds else "any"


def _start_and_end(first: Statement, second: Statement, kind: Value) -> tuple[Statement, int]:
    one, other = int(first.value), int(second.value)
    if second.name in ("ahead", "behind"):
        return first, one + other if second.name == "ahead" else one - other
    if first.name == "to" or (first.name == "end" and _kind_of(first, other) != kind):
        return second, one
    return first, other


def _check_direction(evidence: Evidence, kind: Value, start: Statement, end: int) -> None:
    if kind not in ("any", _kind_of(start, end)):
        raise InputError(
            f"The {kind} from {start.value} to {end} goes the wrong way. "
            "Name first the square on which a piece lands.",
            str(start),
            path=evidence.design.path,
            line=start.line,
        )


def _jump_table(evidence: Evidence, jumps: list[tuple[Statement, int]]) -> dict[str, Settled]:
    table: dict[str, tuple[Statement, int]] = {}
    for start, end in jumps:
        first, first_end = table.setdefault(str(start.value), (start, end))
        if first_end != end:
            raise evidence.contradiction(f"where square {start.value} leads", first, start)
    ends = {square: end for square, (_, end) in table.items()}
    return {"jumps": _as(jumps[0][0], ends)} if jumps else {}


def _extras(evidence: Evidence) -> dict[str, Settled]:
    """An extra go on some throw, and squares that cost one."""
    settings = {}
    if again := evidence.agreed("again", "the throw that gives another go"):
        turn = ["throw", "move the throw", f"if the throw is {again.value}: go again"]
        settings["turn"] = _as(again, turn)
    if missed := [each for each in evidence.all("miss") if each.firm]:
        settings["squares"] = _as(missed[0], {str(each.value): "miss a go" for each in missed})
    for each in evidence.all("miss"):
        if not each.firm:
            evidence.leave_out(each, "It speaks of missing a go in a way that was not understood.")
    return settings


def _finish(evidence: Evidence) -> tuple[dict[str, Settled], tuple[str, ...]]:
    finish = evidence.agreed("finish", "a throw past the finish")
    exact = evidence.agreed("exact", "an exact finish")
    if finish and exact and finish.value == "reach":
        raise evidence.contradiction("an exact finish", finish, exact)
    if finish:
        return {"finish": finish.settled}, ()
    if not exact:
        return {}, ()
    note = (
        f"Line {exact.line} asks for an exact finish, and does not say what too high a throw does. "
        "The piece is taken to stay where it is; set finish to change that."
    )
    return {"finish": _as(exact, "stay")}, (note,)


def _throw(dice: Statement | None, faces: Statement | None) -> dict[str, Settled]:
    source = faces or dice
    count = dice.value if dice and dice.value != 1 else ""
    return {"throw": _as(source, f"{count}d{faces.value if faces else 6}")} if source else {}


def _as(statement: Statement, value: Any) -> Settled:
    return replace(statement.settled, value=value)


def _leave_out(evidence: Evidence, *names: str) -> None:
    """List the facts that belong to the other kind of track game."""
    for each in evidence.all(*names):
        if each.firm or each.part in ("step", "aside"):
            evidence.leave_out(each, _OTHER_GAME)
