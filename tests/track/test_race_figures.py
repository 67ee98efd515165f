"""The shortest match, throws, jumps and visits: against published values, a walk, and matches."""

from collections import Counter

import pytest
from pytest import approx

from bgb_analyse import Options, analyse
from bgb_analyse.analysis import studies
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.judgement import agree
from bgb_analyse.report.document import result_document
from bgb_analyse.report.length_section import length_exhibits
from bgb_analyse.report.sections import every_figure
from bgb_analyse.report.verdicts import verdicts
from tests.track.games import game_of

CHUTES = {"preset": "chutes-and-ladders"}
JUMPS = {2: 7, 5: 12, 8: 1, 11: 2}
SMALL = {"length": 12, "throw": "d3", "jumps": {str(foot): end for foot, end in JUMPS.items()}}
MEANS = ("length.throws.mean", "tally.jumps.mean", "tally.ladders.mean", "tally.snakes.mean")


def walked(players):
    """Follow every position of the small board, go by go, until hardly any match is left."""
    positions, totals, turn = {(0,) * players: 1.0}, Counter(), 0
    while sum(positions.values()) > 1e-13:
        after, seat, turn = Counter(), turn % players, turn + 1
        for squares, chance in positions.items():
            totals[f"square.{squares[seat]}.visits"] += chance
            totals["length.throws.mean"] += chance
            for throw in (1, 2, 3):
                at = min(squares[seat] + throw, 12)
                while at in JUMPS:
                    totals["tally.jumps.mean"] += chance / 3
                    totals[f"tally.{'ladders' if JUMPS[at] > at else 'snakes'}.mean"] += chance / 3
                    at = JUMPS[at]
                if at < 12:
                    after[*squares[:seat], at, *squares[seat + 1 :]] += chance / 3
                else:
                    totals.setdefault("length.turns.min", turn)
                    totals.setdefault("length.rounds.min", -(-turn // players))
        positions = after
    goes = totals["length.throws.mean"]
    return {n: x / goes if "square" in n else x for n, x in totals.items()}


@pytest.mark.parametrize("players", [1, 2, 3])
def test_the_chain_gives_what_a_walk_through_every_position_does(players):
    found, wanted = game_of(SMALL, players, effort="quick").chain().figures, walked(players)
    assert {name: found[name].value for name in wanted} == approx(wanted)
    assert {found[name].method for name in wanted} == {"exact"}
    assert found["square.2.visits"].value == found["square.12.visits"].value == 0


def test_chutes_and_ladders_has_its_published_figures():
    alone, pair = (game_of(CHUTES, n, effort="quick").chain().figures for n in (1, 2))
    assert alone["length.turns.min"].value == 7
    assert alone["length.throws.mean"].value == approx(39.2251223082)
    assert alone["square.0.visits"].value == approx(1 / 39.2251223082)
    assert (pair["length.rounds.min"].value, pair["length.turns.min"].value) == (7, 13)


@pytest.mark.parametrize(
    ("settings", "rounds", "turns"),
    [
        ({"length": 300}, 50, 99),  # far too unlikely for floating point to see
        ({"length": 30, "start": [0, 7]}, 4, 8),
        ({"length": 30, "rounds": 3}, 3, 6),
        ({"length": 18, "squares": {"3": "miss a go"}}, 3, None),
    ],
)
def test_the_shortest_race_of_players_apart(settings, rounds, turns):
    found = game_of(settings, effort="quick").chain().figures
    assert found["length.rounds.min"].value == rounds
    assert getattr(found.get("length.turns.min"), "value", None) == turns


@pytest.mark.parametrize(
    "more",
    [
        {"turn": ["throw", "move the throw", "if the throw is 3: go again"]},
        {"landing": "swap"},
        {"squares": {"4 9": "wait to be freed"}},
        {"gate": "keys", "counters": {"keys": {"most": 1}}, "squares": {"1 9": "gain a key"}},
    ],
)
def test_the_chain_and_the_matches_agree(more):
    game = game_of(SMALL | more, effort="quick")
    chain, played = game.chain().figures, studies.matches(game).figures
    for name in (*MEANS, "length.rounds.min", "length.turns.min"):
        assert chain[name].method == "exact" and agree(chain[name], played[name]), name
    assert chain["length.turns.min"].value == played["length.turns.min"].value
    for name, sampled in game.chain_study._visits(None).items():
        assert sampled.sampled and agree(chain[name], sampled), name


def test_a_sampled_shortest_match_is_only_a_bound():
    least = studies.matches(game_of({"length": 60}, 1, matches=200)).figures["length.turns.min"]
    assert least.sampled and least.low <= 10 < least.value == least.high


@pytest.mark.parametrize(
    ("metric", "title"),
    [
        ("length.turns.min", "the shortest match possible ends in round 7"),
        ("supply.dry", "the shortest match that was played ends in round"),
    ],
)
def test_the_page_says_which_shortest_match_it_shows(examples, metric, title):
    options = Options(preset="chutes-and-ladders", players=1, effort="quick")
    result = analyse(examples / "snakes.md", options, metrics=[metric])
    [shown] = (each for each in length_exhibits(result) if title in each.title)
    assert ("or fewer" in str(shown.rows)) == ("played" in title) == (shown.method == "simulated")


def test_visits_are_in_the_json_and_not_in_the_list_of_figures(examples):
    options = Options(players=2, effort="quick")
    result = analyse(examples / "snakes.md", options, metrics=["square.3.visits"])
    metrics = result_document(result)["tables"]["2"]["metrics"]
    assert sum(each["value"] for name, each in metrics.items() if "square" in name) == approx(1)
    assert "square." not in str(every_figure(result))


def test_the_librarys_race_has_the_same_figures(examples):
    board = {"squares": 30, "jumps": {"4": 22, "27": 3}}
    as_track = {"length": 30, "finish": "stay", "jumps": board["jumps"]}
    options = Options(preset="moksha-patam", settings=board, players=2, effort="quick")
    found = analyse(examples / "snakes.md", options, metrics=["length.turns.min"]).featured.metrics
    wanted = game_of(as_track, effort="quick").chain().figures
    for name in (*MEANS, "length.rounds.min", "length.turns.min"):
        assert (found[name].value, found[name].method) == (approx(wanted[name].value), "exact")


@pytest.mark.parametrize(
    ("settings", "lost", "stuck"),
    [
        ({"length": 7, "rounds": 2}, 15 / 36, 0),
        (
            {"length": 3, "throw": "d3", "squares": {"1": "drop out", "2": "wait to be freed"}},
            1 / 3,
            1 / 3,
        ),
    ],
)
def test_lost_and_stuck_add_up_to_unfinished(settings, lost, stuck):
    found = game_of(settings, 1, effort="quick").chain().figures
    shares = [found[name].value for name in ("lost", "stuck", "unfinished")]
    assert shares == approx([lost, stuck, lost + stuck]) and shares[0] <= shares[2]


def test_a_very_long_game_is_not_said_never_to_end(examples):
    settings = {"model": "track", "length": 40_000}
    options = Options(settings=settings, players=2, effort="quick", matches=40)
    result = analyse(examples / "snakes.md", options, metrics=["supply.dry"])
    assert [each.answer for each in verdicts(result)][::2] == [
        "No match was seen to end",
        "Cannot be judged",
    ]
    assert gather_findings(result)[0].headline == "With 2 players, no match was seen to end."
