"""Chains and matches, against known answers and each other."""

import numpy as np
import pytest
from pytest import approx

from bgb_analyse import Options, explain
from bgb_analyse.analysis import studies
from bgb_analyse.analysis.judgement import agree
from bgb_analyse.analysis.trial import trial
from bgb_analyse.common import limits
from tests.plugins.helpers import BEETLE, PLUGINS, game_of, values


def race(throws, players):
    """Each seat's chance to be first home, from one player's distribution of throws."""
    chances = np.array(throws.chances)
    later = 1 - chances.cumsum()
    return [
        chances @ (later**seat * (later + chances) ** (players - 1 - seat))
        for seat in range(players)
    ]


def test_a_lone_beetle_takes_its_known_throws():
    figure = game_of("beetle", 1).chain().figures["length.turns.mean"]
    assert (figure.value, figure.method) == (approx(44.2528375, abs=1e-7), "exact")


def test_two_beetles_race_as_two_lone_ones():
    alone = game_of("beetle", 1, legs=1).chain().distributions["length.turns"]
    both = values(game_of("beetle", 2, legs=1).chain())
    assert [both["seat.1.win"], both["seat.2.win"]] == approx(race(alone, 2), abs=1e-8)


def test_a_game_too_large_to_list_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 20_000)
    game = game_of("beetle", 4, matches=400)
    chain = game.chain()
    assert not chain.figures
    assert "too large to list" in chain.notes[0] and "sampled" in chain.findings[0].headline
    assert game.win_chances(1, range(5)) is None
    alone = game_of("beetle", 1).chain().distributions["length.turns"]
    all_still_going = (1 - np.cumsum(alone.chances)) ** 4
    rounds = studies.matches(game).figures["length.rounds.mean"]
    assert rounds.low < alone.values[0] + all_still_going.sum() < rounds.high


@pytest.mark.parametrize(
    ("model", "players", "settings"),
    [
        ("beetle", 1, {"head_first": False}),
        ("liars-die", 2, {}),
        ("liars-die", 2, {"table__style": "perfect"}),
        ("liars-die", 2, {"table__style": "trusting", "pace__throw": 2.5}),
        ("little-pig", 3, {"goal": 6}),
        ("hands", 2, {}),
        ("pit", 2, {}),
    ],
)
def test_matches_agree_with_the_chain(model, players, settings):
    game = game_of(model, players, **settings)
    chain, matches = game.chain().figures, studies.matches(game).figures
    means = (f"length.{length}.mean" for length in ("turns", "rounds", "minutes"))
    for name in (*means, "seat.1.win", "unfinished"):
        assert agree(chain[name], matches[name]), name


def test_listing_the_states_changes_no_match(monkeypatch):
    def played():
        game = game_of("liars-die")
        matches = game.play([game.player("typical"), game.player("random")], 3, range(300))
        return bool(game.chain().figures), matches

    listed, remembered = played()
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 10)
    still_listed, fresh = played()
    assert listed and not still_listed
    assert (remembered.wins == fresh.wins).all() and (remembered.claims == fresh.claims).all()
    assert (remembered.lengths["seconds"] == fresh.lengths["seconds"]).all()


def test_a_match_depends_on_its_seed_and_number_alone():
    game = game_of("beetle", 1)
    seats = [game.player("typical")]
    turns = game.play(seats, 7, range(30)).lengths["turns"].tolist()
    assert game.play(seats, 7, range(20, 30)).lengths["turns"].tolist() == turns[20:]
    assert game.play(seats, 8, range(30)).lengths["turns"].tolist() != turns


def test_the_replay_is_the_match_that_was_played():
    game = game_of("liars-die")
    seats = [game.player("typical")] * 2
    played = game.play(seats, 1, range(40))
    for number, claims in enumerate(played.claims):
        moves = game.tell(seats, 1, number)
        assert sum("claims at least" in move.text for move in moves) == claims[:, 0].sum()
        assert sum(move.lie for move in moves) == claims[:, 1].sum()
        assert sum(move.heading for move in moves) == played.lengths["rounds"][number]


def test_a_trap_is_a_finding_and_a_draw_is_shared():
    chain = game_of("pit").chain()
    figures = values(chain)
    assert [figures[name] for name in ("seat.1.win", "seat.2.win", "unfinished")] == approx(
        [0.625, 0.125, 0.25]
    )
    assert figures["length.turns.mean"] == approx(1)
    [finding] = chain.findings
    assert finding.serious and "25.0%" in finding.detail and finding.detail.endswith("trap: 0")


def test_a_game_that_never_ends_has_no_length():
    game = game_of("pit", pit=1)
    for evidence in (game.chain(), studies.matches(game)):
        assert values(evidence)["unfinished"] == approx(1)
        assert "length.turns.mean" not in evidence.figures


def test_an_endless_game_of_endless_states_stops_at_the_cap(monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 20_000)
    game = game_of("pit", pit=1, deepening=True, matches=None)
    played = game.play([game.player("typical")] * 2, 1, range(2))
    assert played.lengths["turns"].tolist() == [limits.TURNS] * 2
    assert not played.wins.any()
    assert game.matches <= 200


def test_win_chances_run_from_the_seats_to_the_winner():
    game = game_of("liars-die")
    paths = game.win_chances(1, range(20)).paths
    wins = game.play([game.player("typical")] * 2, 1, range(20)).wins
    assert np.array([path[-1] for path in paths]) == approx(wins)
    assert paths[0][0, 0] == approx(values(game.chain())["seat.1.win"])


def test_honest_players_never_lie_and_habits_set_the_rate():
    game = game_of("liars-die")
    table = game.player("typical")
    for player in (game.player("honest"), *game.best_replies("trusting", honest=True)):
        assert trial(game, player, table).lie_rate.value == 0
    rates = [
        trial(game, game.with_habits(rate, None), table).lie_rate.value for rate in (0, 0.5, 1)
    ]
    assert 0 == rates[0] < rates[1] < rates[2]


def test_a_lie_and_a_false_claim_are_counted_apart():
    game = game_of("dudo", faces=3)
    honest = trial(game, game.player("honest"), game.player("random"))
    assert honest.lie_rate.value == 0 < honest.false_rate.value


def test_without_tables_typical_is_said_to_be_random():
    game = game_of("strict")
    rules = explain(BEETLE, Options(plugins=PLUGINS, settings={"model": "strict"}))
    assert "at random" in game.styles["typical"] and "at random" in rules.notes[1]
    assert "every legal move is a lie" in game.chain().notes[-1]
    assert game.tables == ["typical"]


def test_a_chain_that_outlasts_the_cap_leaves_the_seats_to_the_matches(monkeypatch):
    monkeypatch.setattr(limits, "TURNS", 40)
    game = game_of("beetle", 1)
    lengths = ("turns.mean", "minutes.mean", "throws.mean", "turns.min")
    assert game.chain().figures.keys() == {f"length.{name}" for name in lengths}
    assert 0.3 < studies.matches(game).figures["unfinished"].value < 0.7
