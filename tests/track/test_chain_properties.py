"""Chains of random games against icepool, against matches and against one another."""

import icepool
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bgb_analyse.analysis.judgement import agree
from bgb_analyse.analysis.story import Which
from bgb_analyse.analysis.studies import matches
from bgb_analyse.common.errors import InputError
from bgb_analyse.models.track.chains import interactions
from bgb_analyse.models.track.spec import JUMPS
from tests.track.games import game_of

OWN_EFFECTS = [
    "move 2",
    "move back 3",
    "go again",
    "miss a go",
    "miss 2 goes",
    "gain a coin",
    "lose a life",
    "drop out",
    "gain the throw in points",
    "if you have coins: spend a coin, move 3",
    "if you choose: go to 1",
    "throw, move back the throw",
    "draw from luck",
    "claim tale",
    "lose a life, throw",
]
SHARED_EFFECTS = [
    "everyone else moves back 1",
    "the leader misses a go",
    "choose a target, the target loses a life",
    "take a coin from the target",
    "swap places with the target",
    "if behind: move 2",
    "if in seat 2: move 1",
    "if the target has coins: go to the start",
    "wait to be freed",
]
ENDS = [
    {},
    {"rounds": 3},
    {"target": 7},
    {"finish": "wrap", "laps": 2},
    {"finish": "wrap", "rounds": 4},
]


@st.composite
def games(draw, effects, landings=("share",)):
    length = draw(st.integers(5, 9))
    squares = st.integers(2, length - 1).map(str)
    return {
        "length": length,
        "throw": draw(st.sampled_from(["d3", "d4", "2d2", [2, 4]])),
        "finish": draw(st.sampled_from(["reach", "stay", "bounce", "restart"])),
        "start": draw(st.sampled_from([0, [0, 1], [2, 0, 1]])),
        "landing": draw(st.sampled_from(landings)),
        "squares": draw(st.dictionaries(squares, st.sampled_from(effects), min_size=1, max_size=4)),
        "counters": {"coins": {"start": 0, "most": 1}, "lives": [1, 2], "points": {"most": 7}},
        "decks": {"luck": ["move 1", "miss a go", "nothing"]},
        "claims": {"tale": {"lie_believed": "move 1", "lie_challenged": "go to the start"}},
        **draw(st.sampled_from(ENDS)),
    }


def playable(rules, players, **budget):
    try:
        return game_of(rules, players, **budget)
    except InputError:  # squares that make a loop
        assume(False)


@st.composite
def plain_boards(draw):
    length = draw(st.integers(6, 14))
    starts = draw(st.sets(st.integers(1, length - 1), max_size=3))
    ends = st.sampled_from([square for square in range(length + 1) if square not in starts])
    finish = draw(st.sampled_from(["reach", "stay", "bounce", "restart"]))
    return length, {start: draw(ends) for start in sorted(starts)}, finish


@settings(max_examples=15)
@given(plain_boards())
def test_a_lone_piece_agrees_with_icepool(board):
    length, jumps, finish = board

    def land(square, throw):
        to = square + throw
        if to > length:
            to = {"reach": length, "stay": square, "bounce": 2 * length - to, "restart": 0}[finish]
        return jumps.get(to, to)

    def turn(square):
        return square if square == length else icepool.d6.map(lambda throw: land(square, throw))

    rules = {"length": length, "finish": finish, "jumps": {str(a): b for a, b in jumps.items()}}
    alone, pair = (
        game_of(rules, n).chain_study.choice().solution.evidence("exact") for n in (1, 2)
    )
    mean = icepool.mean_time_to_absorb(turn, icepool.Die([0]))
    assert alone.figures["length.turns.mean"].value == pytest.approx(float(mean), abs=1e-9)
    square, playing = icepool.Die([0]), [1.0]
    for _ in range(8):
        square = square.map(turn)
        playing.append(1 - float(square.probability(length)))
    for solution, power in ((alone, 1), (pair, 2)):
        spread = solution.distributions["length.rounds"]
        by_round = dict(zip(spread.values, spread.chances, strict=True))
        rounds = [by_round.get(count, 0) for count in range(1, 9)]
        assert rounds == pytest.approx(-np.diff(np.power(playing, power)), abs=1e-8)


def check_apart_against_joint(rules, players):
    """Wherever players are held not to interact, the whole table's chain must bear that out."""
    game = playable(rules, players, effort="thorough")
    assume(not any(interactions(game.usage, players)))
    chains = game.chain_study.chains()
    both = chains.seat_by_seat(simplified=False), chains.whole_table()
    assume(both[1])
    apart, joint = (
        {n: f.value for n, f in each.evidence("exact").figures.items()} for each in both
    )
    left_to_matches = {"length.minutes.median", "length.minutes.p90"}
    if joint["unfinished"] or game.usage.knocks_out:
        left_to_matches |= {"length.rounds.min", "length.turns.min"}
    left_to_matches |= {*JUMPS} if joint["unfinished"] else set()
    left_to_matches |= {"length.turns.min"} if game.usage.has("miss") else set()
    assert joint.keys() - apart.keys() <= left_to_matches
    shared = joint.keys() & apart.keys()
    assert {n: apart[n] for n in shared} == pytest.approx({n: joint[n] for n in shared}, abs=1e-7)
    if not joint["unfinished"]:
        mine, theirs = (each.occupancy() for each in both)
        assert mine == pytest.approx(theirs, abs=1e-6)
    sample, matches = game.chain_study.sample(1, range(30), 5_000), [Which(1, n) for n in range(30)]
    if sample.wins.any():
        mine, theirs = (np.concatenate(each.win_chances(sample, matches)) for each in both)
        assert mine == pytest.approx(theirs, abs=1e-6)


@settings(max_examples=10)
@given(games(OWN_EFFECTS), st.integers(2, 3))
def test_players_apart_make_the_joint_chain(rules, players):
    check_apart_against_joint(rules, players)


@pytest.mark.slow
@settings(max_examples=100)
@given(games(OWN_EFFECTS * 4 + SHARED_EFFECTS), st.integers(2, 3))
def test_many_players_apart_make_the_joint_chain(rules, players):
    check_apart_against_joint(rules, players)


def check_matches_against_chain(rules, players):
    game = playable(rules, players, matches=2_000)
    chain, played = game.chain().figures, matches(game).figures
    assume("unfinished" in chain)
    seats = [f"seat.{seat}.win" for seat in range(1, players + 1)]
    assert sum(chain[name].value for name in [*seats, "unfinished"]) == pytest.approx(1)
    # A mean's interval cannot be trusted when few matches finish, or when all that did were alike.
    enough = played["unfinished"].value < 0.8
    means = [n for n in chain if n.endswith(".mean") and enough and played[n].low < played[n].high]
    for name in [*seats, "unfinished", *means]:
        assert agree(chain[name], played[name]), name


ANY_GAME = games(OWN_EFFECTS + SHARED_EFFECTS, ("share", "swap", "send-back", "cancel"))


@settings(max_examples=10)
@given(ANY_GAME, st.integers(1, 3))
def test_matches_agree_with_the_chain(rules, players):
    check_matches_against_chain(rules, players)


@pytest.mark.slow
@settings(max_examples=100)
@given(ANY_GAME, st.integers(1, 4))
def test_many_matches_agree_with_the_chain(rules, players):
    check_matches_against_chain(rules, players)
