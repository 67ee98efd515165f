"""Ways of playing, each given a view and nothing else, and matches by the plugin's own rules.

Where the game is listed, the plugin's answers are remembered.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from struct import Struct

import numpy as np

from bgb_analyse.analysis.interface import Matches
from bgb_analyse.analysis.story import Move
from bgb_analyse.common import limits
from bgb_analyse.models.plugin.referee import Node, Odds, Referee, View, cuts

_MOST_STEPS = 10 * limits.TURNS
"""Ends a match that goes round and round inside one turn."""

_KEY, _BLOCK = Struct("<4Q"), Struct("<16I")


class Player:
    """The chance of each move at each view, in any seat."""

    def __init__(self, odds: Callable[[View], Odds], *, remembers: bool = True) -> None:
        self.odds = odds
        self.cuts = lru_cache(remembers * limits.PLUGIN_STATES)(lambda view: cuts(odds(view)))


def at_random() -> Player:
    """Any legal move is as likely as any other."""
    return Player(lambda view: (1 / len(view.moves),) * len(view.moves))


def never_lying(player: Player) -> Player:
    """The same player, picking only among honest moves where there are any."""
    return Player(lambda view: _among(player.odds(view), view.allowed(honest=True)))


def lying_at(player: Player, rate: float) -> Player:
    """The same player, lying at this rate in the places where they would ever lie."""

    def odds(view: View) -> Odds:
        usual = player.odds(view)
        lies = [move for move, lie in enumerate(view.lies) if lie]
        if not any(usual[move] for move in lies):
            return usual
        pairs = zip(_among(usual, lies), _among(usual, view.allowed(honest=True)), strict=True)
        return tuple(rate * lie + (1 - rate) * truth for lie, truth in pairs)

    return Player(odds)


def _among(odds: Odds, moves: list[int]) -> Odds:
    """The odds given that one of these moves is made; even, if none of them ever was."""
    total, kept = sum(odds[move] for move in moves), set(moves)
    return tuple(
        (chance / total if total else 1 / len(kept)) if move in kept else 0
        for move, chance in enumerate(odds)
    )


@dataclass(slots=True)
class Match:
    """One match as it was played."""

    nodes: list[Node]
    """From the start to where it stopped."""
    choices: list[tuple[Node, int]]
    moves: list[int]
    """The move made at each node but the last."""
    turns: int
    shares: Sequence[float]


def play_match(
    referee: Referee, node: Node, seats: Sequence[Player], seed: int, number: int
) -> Match:
    """Play from a node. Throws and choices draw apart, so that players can meet the same dice."""
    dice, whims = _draws(seed, number, 0), _draws(seed, number, 1)
    nodes, choices, moves, turns = [node], [], [], 0
    for _ in range(_MOST_STEPS):
        if node.shares or (node.new_turn and turns == limits.TURNS):
            break
        if node.view:
            move = bisect(seats[node.seat].cuts(node.view), next(whims))
            choices.append((node, move))
        else:
            move = bisect(node.cuts, next(dice))
        turns += node.new_turn
        node = node.following[move] if node.following else referee.node(referee.after(node, move))
        nodes.append(node)
        moves.append(move)
    return Match(nodes, choices, moves, turns, node.shares or (0,) * len(seats))


def tabulate(matches: Iterator[Match], players: int) -> Matches:
    """Winners, lengths and claims, with the throws and choices that make up the time."""
    wins, counts, claims = [], [], []
    for match in matches:
        wins.append(match.shares)
        counts.append((match.turns, len(match.moves) - len(match.choices), len(match.choices)))
        made = [0] * (3 * players)
        for node, move in match.choices:
            if node.view and (lie := node.view.lies[move]) is not None:
                made[3 * node.seat] += 1
                made[3 * node.seat + 1] += lie
                made[3 * node.seat + 2] += node.false[move]
        claims.append(made)
    turns, throws, choices = np.array(counts).T
    seconds = np.column_stack([0 * throws, throws, choices])
    lengths = {"turns": turns, "rounds": -(-turns // players), "seconds": seconds}
    by_seat = np.array(claims).reshape(-1, players, 3)
    return Matches(np.array(wins, dtype=float), lengths, claims=by_seat)


def tell(referee: Referee, match: Match) -> Iterator[Move]:
    """A match in the plugin's words, with a heading for each round."""
    turns = 0
    for node, move in zip(match.nodes, match.moves, strict=False):
        if node.new_turn and turns % referee.players == 0:
            yield Move(f"Round {turns // referee.players + 1}", heading=True)
        turns += node.new_turn
        yield Move(referee.words(node, move), lie=bool(node.view and node.view.lies[move]))


def _draws(seed: int, number: int, lane: int) -> Iterator[int]:
    """A stream of its own for each match and lane. Hashing starts far sooner than a generator."""
    for block in count():
        yield from _BLOCK.unpack(blake2b(_KEY.pack(seed, number, lane, block)).digest())
