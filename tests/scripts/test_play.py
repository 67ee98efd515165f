"""A script's game as the analysis sees it: figures, progress, replays and mistakes met in play."""

import re
import shlex
from pathlib import Path

import pytest
from pytest import approx

from bgb_analyse import InputError, Options, analyse, replay
from bgb_analyse.analysis.judgement import agree
from bgb_analyse.cli import run

ROOT = Path(__file__).parents[2]
SCRIPTS = ROOT / "examples" / "scripts"


def quick(players=2, **settings):
    return Options(players=players, effort="quick", settings=settings)


def at_random(players=2, **settings):
    return quick(players, **settings, **{"table.style": "random"})


def texts(story):
    return [move.text for move in story.moves]


def test_the_manual_builds_the_example():
    page = (ROOT / "docs" / "scripts.md").read_text("utf-8")
    taught = "".join(re.findall(r"```python\n(.*?)```", page, re.S))
    assert taught.split() == (ROOT / "examples" / "tall_fish.rules").read_text("utf-8").split()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pig", at_random(goal=15)),
        ("mia", at_random(3, start=1)),
        ("wolf", at_random(5)),
        ("ur", at_random(count=1)),
    ],
)
def test_the_chain_agrees_with_the_matches(name, options):
    table = analyse(SCRIPTS / f"{name}.rules", options, metrics="length.turns.mean").featured
    chain, matches = (table.studies[study].figures for study in ("chain", "matches"))
    assert chain["length.turns.mean"].method == "exact"
    for metric in chain.keys() & matches.keys():
        assert metric.endswith(("median", "p90")) or agree(chain[metric], matches[metric]), metric


def test_minutes_count_throws_choices_and_stated_seconds(script):
    path = script(
        'game("Clock", players=2)\nroll(6, times=3)\nroll(2, seconds=30)\n'
        "choose(players[0], [1, 2, 3], how_many=2)\nwin(players)"
    )
    metrics = analyse(path, quick(**{"pace.throw": 7, "pace.decision": 11})).featured.metrics
    assert metrics["length.minutes.mean"].value == approx((7 + 30 + 11) / 60)
    assert metrics["seat.1.win"].value == approx(0.5)


def test_the_first_player_out_waits_for_the_rest(script):
    path = script(
        'game("Wait", players=3)\nroll(2, seconds=60)\nout(players[0])\n'
        "roll(2, seconds=120)\nout(players[0])"
    )
    metrics = analyse(path, quick(3)).featured.metrics
    assert metrics["first_out.minutes.mean"].value == approx(1)
    assert metrics["first_out.wait.mean"].value == approx(2)


def test_a_loss_for_all_is_not_a_stuck_match(script):
    result = analyse(
        script('game("Team", players=2)\nif roll(4) == 1:\n    lose()\nwin(players)'), quick()
    )
    found = {name: figure.value for name, figure in result.featured.metrics.items()}
    assert (found["lost"], found["success"], found["unfinished"]) == approx((0.25, 0.75, 0))
    assert result.findings == ()


def test_a_trap_is_found_with_the_way_into_it(script):
    path = script(
        'game("Pit", players=2)\nfall = roll(5)\nwhile fall == 3:\n    roll(2)\nwin(players[0])'
    )
    result = analyse(path, Options(players=2, matches=40))
    assert result.featured.metrics["unfinished"].value == approx(0.2)
    assert "Rolled 3 for fall" in result.findings[0].detail


def test_a_game_too_large_to_list_is_sampled_and_says_so():
    result = analyse(SCRIPTS / "cheat.rules", at_random(3), metrics="length.turns.mean")
    assert result.featured.metrics["length.turns.mean"].method == "simulated"
    assert any("too large to work out exactly" in finding.headline for finding in result.findings)


def test_progress_follows_each_counter(script):
    path = script(
        'game("Climb", players=2)\nheight = each(0)\nrope = pile(range(30))\n'
        "for climber in turns():\n    draw(rope)\n    height[climber] += 1\n"
        "    if height[climber] == 10:\n        win(climber)"
    )
    height, rope = analyse(path, quick()).featured.studies["insights"].exhibits
    winner, others = height.series
    assert (winner.y[0], winner.y[5], winner.y[-1], others.y[-1]) == (0, 5, 10, 9)
    assert (rope.series[0].y[0], rope.series[0].y[-1]) == (30, 11)
    assert "the size of rope goes from 30 to 11" in rope.title


def test_a_replay_speaks_in_the_scripts_names_and_marks_the_lie(script):
    path = script(
        'game("Fib", players=2)\ncoins = each(0)\nfor teller in turns():\n'
        "    die = roll([2], seen_by=teller)\n    said = claim(teller, [5], honest=[die])\n"
        '    coins[teller] += said\n    say(f"{teller} hides {die}!")\n    win(teller)'
    )
    story = replay(path)
    assert texts(story)[1:] == [
        "Round 1",
        "Seat 1's turn.",
        "Rolled 2 for die (seen only by seat 1).",
        "Seat 1 claims 5.",
        "coins[seat 1] is now 5.",
        "Seat 1 hides 2!",
    ]
    assert [move.text for move in story.moves if move.lie] == ["Seat 1 claims 5."]
    listener = replay(path, seat=2)
    assert "2" not in "".join(texts(listener)[1:]) and not any(m.lie for m in listener.moves)
    assert sum(move.lie for move in replay(path, seat=1).moves) == 1


def test_a_seat_is_told_the_same_whatever_the_other_holds():
    """Moves: the two cards, then a bet and a fold, so that neither card is ever shown."""
    path = SCRIPTS / "kuhn_poker.rules"
    told = {
        seat: [replay(path, moves=[0, other, 0, 0, 0], seat=seat).moves for other in (0, 1)]
        for seat in (1, 2)
    }
    assert told[1][0] == told[1][1] and told[2][0] != told[2][1]


def test_a_replay_is_the_match_that_was_played():
    options = Options(players=3, matches=200)
    longest = replay(SCRIPTS / "mia.rules", options, pick="longest")
    lengths = analyse(SCRIPTS / "mia.rules", options, metrics="first_out.rounds.mean")
    assert longest.turns == lengths.featured.distribution("length.turns").values[-1]
    assert replay(SCRIPTS / "mia.rules", options, match=longest.number + 1).moves == longest.moves


@pytest.mark.parametrize(
    ("rolls", "flag"),
    [("roll(size) == 1", "--match"), ("roll(99) == roll(99) == roll(size) == 1", "--moves")],
)
def test_a_mistake_in_play_gives_a_command_that_shows_it(script, capsys, rolls, flag):
    path = script(
        'game("Slip", players=2)\nsize = setting(1, "Size", between=(1, 9))\nbag = pile()\n'
        f"if {rolls}:\n    draw(bag)\nwin(players[0])"
    )
    with pytest.raises(InputError) as caught:
        analyse(path, Options(settings={"size": 3}, matches=40))
    moves, command = caught.value.details
    assert caught.value.line == 5 and moves.endswith("Rolled 1.") and flag in command
    assert run(shlex.split(command.partition("bgb-analyse ")[2])) == 2
    out, err = capsys.readouterr()
    assert "Rolled 1.\n\nThe script goes wrong here" in out and ":5: `bag` is empty" in err


@pytest.mark.parametrize(
    ("file", "given", "words"),
    [
        (SCRIPTS / "pig.rules", {"seat": 9}, "no seat 9"),
        (SCRIPTS / "pig.rules", {"moves": [6]}, "do not fit"),
        (SCRIPTS / "pig.rules", {"match": 0}, "from 1"),
        (SCRIPTS / "pig.rules", {"match": 2, "pick": "longest"}, "picks a match itself"),
        (ROOT / "examples" / "liars_dice.md", {"choices": [1]}, "only for a rule script"),
    ],
)
def test_a_replay_that_cannot_be_given_says_why(file, given, words):
    with pytest.raises(InputError, match=words):
        replay(file, **given)
