"""A trained player's turn: form beliefs, describe each sensible move, and weigh it.

A move with the features x scores direct · x + output · max(0, hiddenᵀ x).
"""

from math import exp

import numpy as np

from bgb_analyse.common.arrays import Ints, Record, Records
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.common.vectors import Singles, blank_row, larger, load, store, total, where
from bgb_analyse.models.dice_bidding.rulebook import (
    CALL,
    EXACT,
    PALIFICO,
    at_least,
    face_of,
    quantity_of,
    wild_in,
)
from bgb_analyse.models.dice_bidding.trained.beliefs import (
    BELIEF,
    LIKELIHOODS_SHAPE,
    Likelihoods,
    believe,
    call_chance,
    rest_hold,
)
from bgb_analyse.models.dice_bidding.view import (
    chance_true,
    is_lie,
    may_call_exact,
    offer,
    shortfall,
    support,
)
from bgb_analyse.players.network import add_pull

FEATURES, UNITS = 28, 32
OUTPUT, DIRECT, ROWS = range(FEATURES, FEATURES + 3)
"""A network has a hidden row for each feature, and then these two."""

MIND = np.dtype([("weights", "f4", (ROWS, UNITS)), ("likelihoods", "f4", LIKELIHOODS_SHAPE)])
"""All that was learned, for rounds with one number of players still in."""

MOST_MOVES = 162
THOUGHT = np.dtype(
    [
        ("features", "f4", (MOST_MOVES, UNITS)),  # filled out with zeros
        ("units", "f4", (MOST_MOVES, UNITS)),
        ("belief", BELIEF),
    ]
)
"""Room to think in. Its rows are those of the menu."""

LOSES_NOW, WINS_NOW = range(2)
"""The features that hold the chance of losing or winning a call that this move makes or draws."""

_HOPELESS, _RASH, _TIMID = 0.002, 0.1, 0.95
"""Not weighed: a raise less likely than the first, or a jump outside the other two."""


@inlined
def mind_for(view: Record, player: Record, seat: int) -> int:
    """The mind that this player has for a seat: their own, or the one by which they read it.

    While a known player is in, there is one for each place round the table from that player.
    """
    if player.known < 0 or view.dice[player.known] == 0:
        return int(player.minds + view.players)
    index, other = player.places + view.players * (view.players - 1) // 2, player.known
    while other != seat:
        index, other = index + 1, view.left_of[other]
    return int(index)


@compiled
def by_training(
    book: Record,
    view: Record,
    hand: Ints,
    player: Record,
    minds: Records,
    menu: Record,
    thought: Record,
) -> None:
    """Offer the sensible moves, each weighted by the exponential of its score."""
    standing, seat = view.bids[view.turn], view.movers[view.turn]
    for _ in range(view.players):  # once round the table, and so back to the mover
        seat = view.left_of[seat]
        thought.belief.minds[seat] = mind_for(view, player, seat)
    weights = minds[thought.belief.minds[seat]].weights
    next_likelihoods = minds[thought.belief.minds[view.left_of[seat]]].likelihoods
    for face in range(1, book.faces + 1):
        least = book.least[standing, face]
        answering = face == face_of(standing)
        if not answering and not _is_sensible(
            book, view, hand, player, least, _HOPELESS * (view.turn > 0)
        ):
            continue
        believe(book, view, minds, standing if answering else least, thought.belief)
        first = menu.length
        if answering:
            offer(menu, CALL, 0.0)
            if may_call_exact(book, view):
                offer(menu, EXACT, 0.0)
        _offer_bids(book, view, hand, player, least, menu)
        for item in range(first, menu.length):
            move, features = menu.moves[item], thought.features[item]
            _describe(book, view, hand, next_likelihoods, thought.belief, move, features)
            menu.weights[item] = _score(weights, thought, item)
    best = -np.inf
    for item in range(menu.length):
        best = max(best, menu.weights[item])
    for item in range(menu.length):
        gap = menu.weights[item] - best
        menu.weights[item] = 1.0 * (gap == 0) if player.decisive else exp(gap)


@inlined
def _score(weights: Singles, thought: Record, item: int) -> float:
    units = blank_row(weights)
    for feature in range(FEATURES):
        units += thought.features[item, feature] * load(weights, feature)
    store(thought.units, item, larger(units, 0))
    direct = load(weights, DIRECT) * load(thought.features, item)
    return total(direct + load(weights, OUTPUT) * larger(units, 0))


@inlined
def add_gradient(weights: Singles, thought: Record, item: int, by: float, notes: Record) -> None:
    """Of `by` times the score of a move on the menu."""
    units = load(thought.units, item)
    add_pull(notes, OUTPUT, by * units)
    add_pull(notes, DIRECT, by * load(thought.features, item))
    pull = where(units > 0, by * load(weights, OUTPUT), 0)
    for feature in range(FEATURES):
        add_pull(notes, feature, thought.features[item, feature] * pull)


@inlined
def _offer_bids(
    book: Record, view: Record, hand: Ints, player: Record, least: int, menu: Record
) -> None:
    bid, room = least, menu.length + (MOST_MOVES - 2) // book.faces
    while menu.length < room and _is_sensible(
        book, view, hand, player, bid, _RASH if bid > least else _HOPELESS * (view.turn > 0)
    ):
        timid = at_least(book, bid, quantity_of(bid) + 1, view.total) > _TIMID
        if bid == least or not timid or (player.honest and book.strict):
            offer(menu, bid, 0.0)
        bid += 1


@compiled
def _is_sensible(
    book: Record, view: Record, hand: Ints, player: Record, bid: int, chance: float
) -> bool:
    """Whether the bid is allowed, and looks this likely to the bidder or to the others."""
    if quantity_of(bid) > view.total or (player.honest and is_lie(book, view, hand, bid)):
        return False
    to_others = at_least(book, bid, quantity_of(bid), view.total)
    return max(to_others, chance_true(book, view, hand, bid)) >= chance


@inlined
def _describe(
    book: Record,
    view: Record,
    hand: Ints,
    next_likelihoods: Likelihoods,
    belief: Record,
    move: int,
    features: Singles,
) -> None:
    standing, mover = view.bids[view.turn], view.movers[view.turn]
    bid, following = move if move >= 0 else standing, view.left_of[mover]
    need = shortfall(hand, bid)
    true = over = near = called = upheld = 0.0
    for held in range(view.dice[following] + 1):
        chance = belief.next[held]
        calls, enough = (
            call_chance(book, view, next_likelihoods, following, bid, held),
            rest_hold(belief, need - held),
        )
        true += chance * enough
        over += chance * rest_hold(belief, need - held + 1)
        near += chance * rest_hold(belief, need - held - 1)
        called += chance * calls
        upheld += chance * calls * enough
    if move < 0:
        called, upheld = 1.0, 1 - true if move == CALL else true - over
    best_after, mean_after, best_beyond = _ways_on(book, view, hand, bid)
    described = (
        called - upheld,
        upheld,
        1.0,
        1.0 * (move == CALL),
        1.0 * (move == EXACT),
        2 * true - 1,
        2 * over - 1,
        2 * near - 1,
        2 * chance_true(book, view, hand, bid) - 1,
        2 * at_least(book, bid, quantity_of(bid), view.total) - 1,
        2 * at_least(book, bid, quantity_of(bid) + 1, view.total) - 1,
        2 * best_after - 1,
        2 * mean_after - 1,
        2 * best_beyond - 1,
        1.0 * (support(hand, bid) == 0),
        2 * support(hand, bid) / view.dice[mover] - 1,
        (2 * face_of(bid) - 1) / book.faces - 1,
        1.0 * (face_of(bid) == face_of(standing)),
        1.0 * (bid == book.least[standing, face_of(bid)]),
        1.0
        * (
            view.turn >= view.players
            and face_of(bid) == face_of(view.bids[max(view.turn + 1 - view.players, 0)])
        ),
        1.0 * (view.turn == 0),
        1.0 * (view.turn >= view.players - 1),
        1.0 * wild_in(bid),
        1.0 * (bid >= PALIFICO),
        2 / view.dice[mover] - 1,
        2 / view.dice[following] - 1,
        2 * view.players / view.total - 1,
        1.0 * (view.dice[mover] == view.full[mover] and may_call_exact(book, view)),
    )
    for feature in range(FEATURES):
        features[feature] = described[feature]


@inlined
def _ways_on(book: Record, view: Record, hand: Ints, bid: int) -> tuple[float, float, float]:
    """By the mover's own dice: the best and the mean chance of the least raises over this bid, and
    the best chance of a die more than those."""
    best = whole = beyond = 0.0
    for face in range(1, book.faces + 1):
        following = book.least[bid, face]
        if quantity_of(following) <= view.total:
            chance = chance_true(book, view, hand, following)
            best, whole = max(best, chance), whole + chance
            beyond = max(beyond, chance_true(book, view, hand, following + 1))
    return best, whole / book.faces, beyond
