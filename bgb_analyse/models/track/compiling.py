"""Put a track game on the machine: the whole table, or one seat of it by itself."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.language.instructions import Op
from bgb_analyse.language.script import read_script
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import explore
from bgb_analyse.machine.machine import Machine
from bgb_analyse.models.track.habits import EverydayPlayers, Hold, break_even, plain_hold
from bgb_analyse.models.track.phrases import MOST, BoardError, Effects, Line, Phrase
from bgb_analyse.models.track.rules import Counter, TrackRules
from bgb_analyse.models.track.settings import MOST_HELD
from bgb_analyse.models.track.usage import Usage, usage_for
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.models.track.writing.script import LONGEST_WRITTEN, Written, write_script
from bgb_analyse.players.table import Player
from bgb_analyse.rules.settle import Rules
from bgb_analyse.solve.absorbing import Chain

_STEPS_FOR_A_LANDING, _LANDINGS = 60, 1_000
"""More landings than this, and four for each square, with no throw between must be a loop."""
_ROOM, _MOST_MOVES = 5, 50 * limits.TURNS
_STANDINGS_TRIED, _STATES_OF_A_THROW = 200, 20_000
_BANKED = Counter("total banked", [0])


def written_for(context: Context, hold: Hold) -> Written:
    """The script serves every table of one, or every larger one."""
    sizes = [1] if context.table_of_one else [2, limits.PLAYERS]
    return write_script(context, EverydayPlayers(context).tables(hold), "A track game", sizes)


def own_script(rules: Rules) -> str:
    """The game for a designer to make their own. It must be one that a script's text can hold."""
    usage = usage_for(rules.values)
    if (length := usage.rules.layout.length) > LONGEST_WRITTEN:
        raise InputError(
            f"A board of {length:,} squares is too long to write out. A script can list "
            f"{LONGEST_WRITTEN:,}, so keep this game in its rules file.",
            path=rules.design.path,
        )
    context = Context(usage, table_of_one=1 in rules.sizes)
    tables = EverydayPlayers(context).tables(usual_hold(usage))
    written = write_script(context, tables, shortened(rules.title, 80), rules.sizes)
    machine_for(context, written, rules.sizes[0], room=1)
    return written.text


def machine_for(context: Context, written: Written, players: int, room: int = _ROOM) -> Machine:
    """Reading a card takes one of its `seconds`, so those count the cards at any pace."""
    try:
        script = read_script(written.text, Path("the rules"), room=room)
    except InputError as error:
        message = (
            "The decks, claims and squares come to more than a rule script may hold. Use fewer "
            "kinds of square, or put the draw or the claim last on each."
        )
        raise InputError(message) from error
    rules = context.rules
    landings = _LANDINGS + 4 * rules.layout.length + 2 * rules.rounds * players
    patience = min(_STEPS_FOR_A_LANDING * landings, limits.SCRIPT_STEPS // 2)
    given = {"card_seconds": 1}
    return Machine(
        script, players, given, lists=written.lists, patience=patience, most_moves=_MOST_MOVES
    )


def with_counters(rules: TrackRules, change: Callable[[Counter], Counter]) -> TrackRules:
    """The rules with each counter changed."""
    counters = [change(counter) for counter in rules.counters]
    return replace(rules, counters=counters, gate=rules.gate and change(rules.gate))


@lru_cache(maxsize=8)
def usual_hold(usage: Usage) -> Hold:
    """`table.hold_at`. At break-even one more throw, with all that it may cost, gains nothing.

    That is measured by playing a single throw from each standing, with two totals in hand.
    """
    if hold := plain_hold(usage):
        return hold
    rules = usage.rules
    standings = range(min(rules.goal or rules.layout.length or MOST, _STANDINGS_TRIED))
    if lives := rules.ranked_by == rules.counter("lives") and rules.ranked_by:
        standings = range(max(lives.start) + 1)
    gains, with_more = (_after_a_throw(rules, total, standings) for total in (0, 1))
    holds = [break_even(gain, gain - more) for gain, more in zip(gains, with_more, strict=True)]
    while holds[1:] and holds[-1] == holds[-2]:
        holds.pop()
    return holds if holds[1:] else holds[0]


def _after_a_throw(rules: TrackRules, total: int, standings: range) -> list[float]:
    """By standing: what one more throw of a push adds to the standing and the total together."""
    ranked_by, lives = rules.ranked_by, rules.counter("lives")

    def bare(counter: Counter) -> Counter:
        """No token is left to spend, and a list by seat makes the start a table of the script."""
        start = [1, 1] if counter == ranked_by else counter.start if counter == lives else [0]
        return replace(counter, start=start, supply=None)

    in_hand = Line((Phrase("add", "", amount=total, name="the total"),))
    bank = Phrase("push", ""), Phrase("gain", "", name=_BANKED.name, source="total")
    throw = replace(rules.push.throw, lines=(in_hand, *rules.push.throw.lines))
    rules = with_counters(rules, bare)
    one_throw = replace(
        rules,
        counters=[*rules.counters, _BANKED],
        start=[0, 0],
        rounds=1,
        turn=Effects("turn", (Line(bank),)),
        push=replace(rules.push, throw=throw, at_least=1, at_most=1),
    )
    context = Context(Usage(one_throw), table_of_one=True, one_seat=True)
    machine = machine_for(context, written_for(context, MOST_HELD), 1)
    names = (
        context.name(ranked_by) if ranked_by else "square",
        context.name(_BANKED),
        "round_number",
    )
    machine = replace(machine, seats=(Player(by_habit=True),), watched=names)
    gains = []
    for standing in (
        standings if ranked_by else (n % max(rules.layout.length, 1) for n in standings)
    ):
        started = replace(machine, lists={**machine.lists, f"START_{names[0]}": [standing] * 2})
        ceilings = dict.fromkeys(names, MOST)
        explored = explore(started, _STATES_OF_A_THROW, ceilings=ceilings, stops=memory.AT_ROUNDS)
        if not explored:
            raise BoardError("table.hold_at", "a throw is too involved to break even. Set a total.")
        graph, (held, banked, rounds) = explored.graph, (explored.notes[n][:, 0] for n in names)
        over = np.isin(explored.rows, machine.program.rows_of(Op.NEW_ROUND)) & (rounds == 1)
        worth = np.where(
            graph.winners > 0, max(rules.goal, standing + total), (held + banked) * over
        )
        ends = np.where((over | (explored.rows < 0))[graph.target], ~0, graph.target)
        chain = Chain(graph.sources, ends, graph.chance, 1)
        gains.append(float(chain.to_come(worth[graph.target])[0]) - standing - total)
    return gains
