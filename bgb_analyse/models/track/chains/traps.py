"""Put into words how a match fails to end."""

from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.wording import count_of, listed, show, show_fully
from bgb_analyse.common import limits
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.chains.graph import Positions
from bgb_analyse.models.track.chains.solution import NEGLIGIBLE
from bgb_analyse.models.track.program import Program
from bgb_analyse.models.track.rules import TrackRules

_NEVER = "some matches never end", "no match ends"
_WORDS = {
    codes.PLAYING: (*_NEVER, ". No finish can be reached from there"),
    codes.ENDLESS: (*_NEVER, ". The squares then send a piece round for ever"),
    codes.DEADLOCK: ("a match can deadlock", "every match deadlocks", ". Then nobody can move"),
    codes.LOST: ("the goal can be missed", "the goal is never reached", ", short of the goal"),
    codes.CAPPED: (
        "some matches go on and on",
        f"no match ends within {limits.TURNS:,} turns",
        " when play is cut off",
    ),
}
"""By ending: what to say if some matches have it, if all do, and after the example."""


def never_ends(program: Program, players: int, chance: Figure, example: Positions) -> Finding:
    """The example holds the whole table, or one player of a table that does not interact."""
    ending, always = int(example["ending"][0]), chance.value > 1 - NEGLIGIBLE
    if ending == codes.CAPPED and not program.can_end:
        ending = codes.PLAYING
    some, every, why = _WORDS[ending]
    return Finding(
        "unfinished",
        f"With {count_of(players, 'player')}, {every if always else some}.",
        f"The chance that nobody wins is {show_fully(chance, 'chance')}. For example, "
        f"{_position(program.rules, example)}{why}."
        + " Lengths count only matches that finish."
        * (not always),
        serious=ending != codes.LOST or always,
    )


def cut_off(players: int, turns: Figure) -> Finding:
    """Matches that would finish are stopped at the cap, so they cannot check the chain."""
    return Finding(
        "cut-off",
        f"With {count_of(players, 'player')}, a match can pass {limits.TURNS:,} turns.",
        "Played matches stop there and count as unfinished, and the seats' chances come from them. "
        f"The chain follows every match to its end, after {show(turns, 'count')} turns on average.",
    )


def _position(rules: TrackRules, example: Positions) -> str:
    seats = example.seats
    places = [
        f"{f'seat {seat + 1}' if seats > 1 else 'a player'} {_holds(rules, example, seat)}"
        for seat in range(seats)
    ]
    supply = example["supply"][0]
    empty = [
        f"the supply of {counter.name} is empty"
        for counter in rules.counters
        if counter.supply and not supply[rules.counter(counter.name)]
    ]
    return "; ".join([*places, *empty])


def _holds(rules: TrackRules, example: Positions, seat: int) -> str:
    if example["out"][0] >> seat & 1:
        return "is out"
    own = example["counters"][0, seat]
    amounts = listed(
        [
            f"{own[index] or 'no'} {counter.name}"
            if own[index] != 1
            else f"one of the {counter.name}"
            for index, counter in enumerate(rules.counters, codes.FIRST_COUNTER)
            if example.keeps(index)
        ]
    )
    if not rules.layout.length:
        return f"has {amounts}"
    square = int(own[codes.POSITION])
    label = rules.layout.labels[rules.layout.kind_of[square]]
    where = f"is on {rules.layout.name(square)}" + f" ({label})" * bool(label)
    return f"{where} with {amounts}" if amounts else where
