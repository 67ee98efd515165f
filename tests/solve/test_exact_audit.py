"""The exact audit of a policy, against published figures and sums done by hand."""

from itertools import permutations

import numpy as np
import pytest

from benchmarks.exact import Auditor, exact_audit, look_alikes
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import explore
from bgb_analyse.machine.machine import resume, start
from tests.machine.lockstep import GAMES, machine_for


def evenly(machine):
    mem, streams = machine.new_memory(memory.AT_MOVES)

    def chances_after(moves, honest_seat):
        start(mem, streams, 0, 0)
        for move in (memory.UNASKED, *moves):
            assert move < mem[memory.OPTIONS]
            mem[memory.ANSWER] = move
            resume(mem, machine.code, streams)
        assert mem[memory.MOVER] >= 0
        return np.ones(mem[memory.OPTIONS]) / mem[memory.OPTIONS]

    return chances_after


def kuhn_cards(first, second):
    deck = [1, 2, 3]
    return deck.pop(first), deck[second]


def kuhns_own_solution(moves, honest_seat):
    """The one in which the first player never opens. Options are bet or check, and fold or call."""
    cards, bets = kuhn_cards(*moves[:2]), tuple(moves[2:])
    by_card = {(): (0, 0, 0), (1,): (1 / 3, 0, 1), (0,): (1, 2 / 3, 0), (1, 0): (1, 2 / 3, 0)}
    first_option = by_card[bets][cards[len(bets) % 2] - 1]
    return [first_option, 1 - first_option]


def test_kuhns_published_solution_cannot_be_bettered():
    audit = exact_audit(machine_for(GAMES["kuhn_poker"]), kuhns_own_solution)
    assert audit.first_wins == pytest.approx(1 / 2 - 1 / 18 / 4, abs=1e-12)
    assert audit.reply_gain == pytest.approx(0, abs=1e-12)
    # Its one bluff breaks even against a rival who plays on as before.
    assert audit.lying_value == pytest.approx(0, abs=1e-12)


def test_even_play_in_kuhn_has_its_published_weakness():
    machine = machine_for(GAMES["kuhn_poker"])
    audit = exact_audit(machine, evenly(machine))
    assert audit.first_wins == pytest.approx(1 / 2 + 1 / 8 / 4, abs=1e-12)
    assert audit.reply_gain == pytest.approx(11 / 24 / 4, abs=1e-12)


BOAST = """game("Boast", players=2)
card = draw(pile([0, 0, 0, 1], seen_by="nobody"), seen_by=players[0])
said = claim(players[0], [0, 1], honest=[card])
if choose(players[1], ["believe", "call"]) == "call":
    win(players[0] if show(card) == said else players[1])
win(players[1 - said])
"""


def test_lying_is_priced_by_the_policy_for_each_table_and_equal_cards_keep_their_numbers():
    def chances_after(moves, honest_seat):
        if len(moves) == 2:
            return [1, 0] if honest_seat == 0 else [2 / 3, 1 / 3]
        return [0, 1] if moves == [3] else [1 / 2, 1 / 2]

    audit = exact_audit(machine_for(BOAST), chances_after)
    free = 1 / 4 + 3 / 8 * 2 / 3 + 3 / 8 * 1 / 3
    assert audit.first_wins == pytest.approx(free)
    assert audit.lying_value == pytest.approx((free - 1 / 4) / 2)


@pytest.mark.parametrize(
    ("game", "settings"),
    [("mia", {"start": 1}), ("smugglers", {"length": 6}), ("pig", {"goal": 10})],
)
def test_even_play_wins_as_the_chain_of_a_random_table_says(game, settings):
    machine = machine_for(GAMES[game], 2, settings)
    graph, audit = explore(machine).graph, Auditor(machine).audit(evenly(machine))
    assert audit.first_wins == pytest.approx(graph.chain(graph.chance).endings[0], abs=1e-9)
    assert audit.reply_gain > 0.05


def test_look_alikes_in_kuhn_differ_only_in_the_other_card():
    found = {
        frozenset((kuhn_cards(*moves[:2]), tuple(moves[2:])) for moves in group)
        for group in look_alikes(machine_for(GAMES["kuhn_poker"]))
    }
    deals = list(permutations((1, 2, 3), 2))
    assert found == {
        frozenset((deal, bets) for deal in deals if deal[len(bets) % 2] == card)
        for card in (1, 2, 3)
        for bets in ((), (0,), (1,), (1, 0))
    }
