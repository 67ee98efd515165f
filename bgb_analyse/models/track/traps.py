"""Put into words how a match fails to end."""

from collections.abc import Iterable

from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.result import NONE_SEEN_TO_END
from bgb_analyse.analysis.wording import count_of, listed, show, show_fully
from bgb_analyse.common import limits
from bgb_analyse.machine import memory
from bgb_analyse.models.track.sample import Moments
from bgb_analyse.solve.chain_figures import NEGLIGIBLE

_NEVER = "some matches never end", "no match ends"
_WORDS = {
    "trapped": (*_NEVER, ". No finish can be reached from there"),
    "looped": (*_NEVER, ". The squares then send a piece round for ever"),
    "deadlock": ("a match can deadlock", "every match deadlocks", ". Then nobody can move"),
    "lost": ("the goal can be missed", "the goal is never reached", ", short of the goal"),
    "capped": (
        "some matches go on and on",
        NONE_SEEN_TO_END,
        " when play is cut off",
    ),
}
"""By ending: what to say if some matches have it, if all do, and after the example."""


def never_ends(players: int, chance: Figure, example: Moments, unending: str) -> Finding:
    """The example holds the whole table, or one player of a table that does not interact.

    `unending` is the ending to tell if its match is still going.
    """
    row, alone = example.registers[memory.PC][0], example.is_in.size == 1
    is_lost = alone and (example.context.rules.rounds or not example.is_in.any())
    ended = "looped" if row == memory.LOOPED else "lost" if is_lost else "deadlock"
    ending = unending if row >= 0 else ended
    (some, every, why), always = _WORDS[ending], chance.value > 1 - NEGLIGIBLE
    within = f" within {limits.TURNS:,} turns" * (ending == "capped")
    if chance.sampled and ending == "looped":  # the others may only have been long
        every = NONE_SEEN_TO_END
    return Finding(
        "unfinished",
        f"With {count_of(players, 'player')}, {every if always else some}.",
        f"The chance that nobody wins{within} is {show_fully(chance, 'chance')}. For example, "
        f"{'; '.join(_position(example))}{why}."
        + " Lengths count only matches that finish."
        * (not always),
        serious=ending != "lost" or always,
    )


def _position(example: Moments) -> Iterable[str]:
    name = example.context.name
    layout, seats = example.context.rules.layout, example.is_in.size
    for seat in range(seats):
        held = {
            c.name: example[name(c)][0, seat] for c in example.context.usage.counters_that_matter
        }
        amounts = listed(
            [f"one of the {of}" if n == 1 else f"{n or 'no'} {of}" for of, n in held.items()]
        )
        label = layout.labels[layout.kind_of[square := int(example["square"][0, seat])]]
        where = f"is on {layout.name(square)}" + f" ({label})" * bool(label)
        where = f"{where} with {amounts}" if amounts else where
        state = where if layout.length else f"has {amounts}"
        who = f"seat {seat + 1}" if seats > 1 else "a player"
        yield f"{who} {state if example.is_in[0, seat] else 'is out'}"
    for counter in example.context.rules.counters:
        supply = example.values.get(f"supply_of_{name(counter)}")
        if counter.supply and supply is not None and not supply.any():
            yield f"the supply of {counter.name} is empty"


def cut_off(players: int, turns: Figure) -> Finding:
    """Matches that would finish are stopped at the cap, so they cannot check the chain."""
    return Finding(
        "cut-off",
        f"With {count_of(players, 'player')}, a match can pass {limits.TURNS:,} turns.",
        "Played matches stop there and count as unfinished, and the seats' chances come from them. "
        f"The chain follows every match to its end, after {show(turns, 'count')} turns on average.",
    )
