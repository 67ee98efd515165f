"""Put into words how a match fails to end."""

from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.wording import count_of, listed, show, show_fully
from bgb_analyse.common import limits
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.chains.graph import Positions
from bgb_analyse.models.track.chains.solution import NEGLIGIBLE
from bgb_analyse.models.track.rules import Rules

_WHY = {
    codes.DEADLOCK: "so nobody can move",
    codes.ENDLESS: "and the squares send a piece round for ever",
    codes.LOST: "and has missed the goal",
    codes.CAPPED: "when play is cut off",
    codes.PLAYING: "and no finish can be reached from there",
}


def never_ends(rules: Rules, players: int, chance: Figure, example: Positions) -> Finding:
    """The example holds the whole table, or one player of a table that does not interact."""
    ending = int(example["ending"][0])
    always, size = chance.value > 1 - NEGLIGIBLE, count_of(players, "player")
    headline = {
        codes.DEADLOCK: "every match ends in deadlock" if always else "a match can deadlock",
        codes.LOST: "the goal is never reached" if always else "the goal can be missed",
    }.get(ending, "no match ends" if always else "some matches never end")
    if ending == codes.CAPPED and not always:
        headline = "some matches go on and on"
    return Finding(
        "unfinished",
        f"With {size}, {headline}.",
        f"The chance that nobody wins is {show_fully(chance, 'chance')}. For example, "
        f"{_position(rules, example)}, {_WHY[ending]}."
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


def _position(rules: Rules, example: Positions) -> str:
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
    return listed([*places, *empty])


def _holds(rules: Rules, example: Positions, seat: int) -> str:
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
