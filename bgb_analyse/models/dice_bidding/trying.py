"""The kernel that prices a lie: each turn is played out twice, with a lie and without.

Both endings have the same hands and the same luck. The lie is the player's own choice among the
lies, and the honest move their choice among honest bids and calls.
"""

from collections.abc import Sequence

import numpy as np

from bgb_analyse.common.arrays import Ints, Record, Records
from bgb_analyse.common.chance import Streams, start_streams
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.players import Ask, Player, ask_by_address, seat_players
from bgb_analyse.models.dice_bidding.referee import (
    NOBODY,
    POSITION,
    deal,
    draw,
    make_move,
    reveal,
)
from bgb_analyse.models.dice_bidding.rulebook import blank, compile_rules
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.mind import THOUGHT
from bgb_analyse.models.dice_bidding.view import MENU, chance_true, is_lie

TRY = np.dtype(
    [
        ("match", "i8"),
        ("likely", "f8"),  # that the lie comes true, by the liar's own dice
        ("dice", "i8"),  # held after the lie, less held after the honest move
    ]
)
_MOST_TRIES = 1 << 16
"""In one call. Only rounds that drag on come near it."""


def try_lies(rules: DiceRules, players: Sequence[Player], seed: int, numbers: range) -> Records:
    """A `TRY` for each turn that offers both moves, in the positions that these matches reach."""
    sitting, starts, matches = Sitting(rules, players, seed, numbers), [], []
    while True:
        going = sitting.scores["winner"] == NOBODY
        positions = sitting.positions[going]
        if not sitting.play(1):
            break
        starts.append(positions)
        matches.append(np.array(numbers)[going])
    seats, minds, playbook = seat_players(players)
    # The solver lists only the moves that it makes, so the learner supplies any other.
    both = np.stack([seats, seats])
    both["follows_playbook"][1] = 0
    table = compile_rules(rules), both, minds, playbook, sitting.view, sitting.hands
    room = blank(MENU), blank(THOUGHT), blank(POSITION), np.zeros(2 * len(players), np.uint64)
    tries = np.zeros(_MOST_TRIES, TRY)
    rounds = np.concatenate(starts), np.concatenate(matches)
    count = _try(ask_by_address(), *table, *room, seed, *rounds, tries)
    return tries[:count]


@kernel
def _try(
    ask: Ask,
    book: Record,
    seats: Records,
    minds: Records,
    playbook: Records,
    view: Record,
    hands: Ints,
    menu: Record,
    thought: Record,
    after: Record,
    streams: Streams,
    seed: int,
    positions: Records,
    matches: Ints,
    tries: Records,
) -> int:
    count = 0
    for index in range(len(positions)):
        luck = (matches[index] << 40) + (index << 16)
        start_streams(streams, seed, luck)
        deal(book, positions[index], view, hands, streams)
        while view.bids[view.turn] >= 0 and count < len(tries):
            turn, seat, found = view.turn, view.movers[view.turn], tries[count]
            endings = found.dice = 0
            for lies in range(2):
                start_streams(streams, seed, luck + 3 * turn + 1)
                for guide in range(2):
                    ask(book, view, hands[seat], seats[guide, seat], minds, playbook, menu, thought)
                    _keep(book, view, hands[seat], menu, lies)
                    if menu.length:
                        break
                if not menu.length:
                    break
                move = menu.moves[draw(view, menu, streams)]
                if lies:
                    found.likely = chance_true(book, view, hands[seat], move)
                make_move(view, move)
                start_streams(streams, seed, luck + 3 * turn + 2)
                while view.bids[view.turn] >= 0:
                    mover = view.movers[view.turn]
                    ask(book, view, hands[mover], seats[0, mover], minds, playbook, menu, thought)
                    make_move(view, menu.moves[draw(view, menu, streams)])
                reveal(book, view, hands, after)
                found.dice += (2 * lies - 1) * after.dice[seat]
                view.turn, endings = turn, endings + 1
            found.match = matches[index]
            count += endings == 2
            start_streams(streams, seed, luck + 3 * turn + 3)
            ask(book, view, hands[seat], seats[0, seat], minds, playbook, menu, thought)
            make_move(view, menu.moves[draw(view, menu, streams)])
    return count


@compiled
def _keep(book: Record, view: Record, hand: Ints, menu: Record, lies: int) -> None:
    """Leave on the menu only its lies, or only its honest moves."""
    kept = 0
    for item in range(menu.length):
        move, weight = menu.moves[item], menu.weights[item]
        if weight and (move >= 0 and is_lie(book, view, hand, move)) == lies:
            menu.moves[kept], menu.weights[kept] = move, weight
            kept += 1
    menu.length = kept
