"""The named players of a script, and what a report says of them."""

import shlex

import pytest
from pytest import approx

from benchmarks.players import game_of
from bgb_analyse import InputError, Options, analyse, compare, replay
from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.trial import trial
from bgb_analyse.cli import run
from bgb_analyse.players.menu import CHALLENGE
from bgb_analyse.players.playing import FREE_CLAIMS, FREE_LIES
from bgb_analyse.report.verdicts import verdicts
from tests.players.tables import EXAMPLES

SCRIPTS = EXAMPLES / "scripts"
slow = pytest.mark.slow


def smugglers(**settings):
    return game_of("scripts/smugglers", 3, {"length": 12, **settings}, effort="quick")


def quick(players=2, **settings):
    return Options(players=players, effort="quick", settings=settings)


@pytest.mark.parametrize("rate", [0, 0.1, 0.6])
def test_a_typical_player_lies_at_the_rate_that_is_set(rate):
    game = smugglers(**{"table.lie_rate": rate})
    sitting = game.school.table.sit([game.player("typical")] * 3)
    counts = sitting.play(5, range(2_000)).counts.sum((0, 1))
    # The odds are tuned to within a tenth, and then there is the luck of these matches.
    variance = rate * (1 - rate)
    margin = 0.1 * variance + 3 * (variance / counts[FREE_CLAIMS]) ** 0.5
    assert counts[FREE_LIES] / counts[FREE_CLAIMS] == approx(rate, abs=margin)


def test_tables_differ_in_how_much_they_challenge():
    game, shares = smugglers(), []
    for style in ("trusting", "typical", "suspicious"):
        sitting = game.school.table.sit([game.player(style)] * 3)
        sorts = [sort for n in range(200) for sort in sitting.choices(1, n)[1]]
        shares.append(sorts.count(CHALLENGE) / sorts.count(0))
    assert 1.3 * shares[0] < shares[1] < shares[2] / 1.3


def test_a_typical_player_beats_a_random_one():
    game = smugglers()
    assert trial(game, game.player("typical"), game.player("random")).win.low > 0.6


def test_a_scripts_habits_give_an_exact_chain_that_its_matches_agree_with(script):
    text = (SCRIPTS / "pig.rules").read_text("utf-8")
    path = script(text.replace('"bank"])', '"bank"], usually="bank" if total >= 8 else "roll")'))
    table = analyse(path, quick(goal=20), metrics="length.turns.mean").featured
    chain, matches = (table.studies[s].figures["length.turns.mean"] for s in ("chain", "matches"))
    assert chain.method == "exact" and matches.trainings == 1
    assert chain.value == approx(matches.value, abs=matches.high - matches.low)
    at_random = analyse(path, quick(goal=20, **{"table.style": "random"}), metrics="seat.gap")
    assert at_random.featured.metrics["length.turns.mean"].value > 1.1 * chain.value


def test_an_expert_is_trained_even_where_habits_and_the_solver_make_all_other_players(script):
    text = (SCRIPTS / "smugglers.rules").read_text("utf-8")
    text = text.replace("die + 1))", "die + 1), usually=[die, 6])")
    path = script(text.replace("seconds=1", 'usually=["believe", "believe", "call"]'))
    table = analyse(path, quick(length=8), metrics="lying.value.typical").featured
    assert table.metrics["lying.free_win.typical"].value > 0.6


@pytest.mark.parametrize("style", ["typical", "suspicious", pytest.param("strong", marks=slow)])
def test_a_replay_tells_the_match_that_these_players_played(style):
    game = smugglers(**{"table.style": style})
    seats = [game.player(style)] * 3
    played = game.play(seats, 1, range(8))
    for number in range(8):
        options = quick(3, length=12, **{"table.style": style})
        story = replay(SCRIPTS / "smugglers.rules", options, match=number + 1)
        assert story.turns == played.lengths["turns"][number]
        assert story.winners == (played.wins[number].argmax() + 1,)
        assert sum(move.lie for move in story.moves) == played.claims[number, :, 1].sum()


@slow
def test_a_strong_table_of_a_solved_game_plays_the_solvers_strategy():
    options = quick(start=1, **{"table.style": "strong"})
    metrics = analyse(SCRIPTS / "mia.rules", options).featured.metrics
    assert metrics["seat.1.win"].value == approx(0.64793901, abs=0.015)
    assert metrics["lying.value.strong"] == metrics["lying.value.perfect"]
    assert metrics["lying.value.strong"].value == approx(0.03536785)


def test_a_mistake_that_only_learning_finds_can_be_replayed(script, capsys):
    """Each right step is rewarded, and random play would take 2 to the 30 matches."""
    path = script(
        'game("Ladder", players=2)\nbag = pile()\nsteps = 0\n'
        'while choose(players[0], ["climb", "stop"]) == "climb":\n    steps += 1\n'
        "    if steps == 30:\n        draw(bag)\n"
        "win(players[0] if roll(30) <= steps else players[1])"
    )
    with pytest.raises(InputError) as caught:
        analyse(path, quick(**{"table.strong": "learnt"}), metrics="seat.gap")
    moves, command = caught.value.details
    assert caught.value.line == 7 and "steps is now 30" in moves and "--choices" in command
    assert run(shlex.split(command.partition("bgb-analyse ")[2])) == 2
    out, err = capsys.readouterr()
    assert "The script goes wrong here" in out and ":7: `bag` is empty" in err


@slow
def test_typical_players_are_made_noisier_until_matches_end_and_the_report_says_so(script):
    path = script(
        'game("Standoff", players=2)\nfor player in turns():\n'
        '    if choose(player, ["wait", "move"]) == "move":\n        win(after(player))'
    )
    result = analyse(path, quick())
    assert result.featured.metrics["unfinished"].value < 0.02
    assert {"noisier", "stalls"} <= {finding.kind for finding in result.findings}


@slow
def test_which_lies_pay_is_told_in_the_scripts_names():
    """Kuhn's only lie is a bet on the lowest card, and it is a forced one among the claims."""
    result = analyse(SCRIPTS / "kuhn_poker.rules", quick())
    when, how_much, _ = result.featured.studies["lies"].exhibits
    assert when.x_label == "their card"
    assert when.series[0].y[0] == 1 and set(when.series[0].y[1:]) == {0}
    # Called always by the highest card and, in equilibrium, a third of the time by the middle one.
    assert how_much.rows[1][:2] == ("The smallest lie on offer", "bet")
    assert how_much.rows[1][3].figure.value == approx(2 / 3, abs=0.1)


@slow
def test_the_verdict_on_lying_leads_with_adapted_players():
    result = analyse(SCRIPTS / "smugglers.rules", quick(3, length=12))
    [lying] = (verdict for verdict in verdicts(result) if verdict.topic == "Lying")
    metrics = result.featured.metrics
    assert metrics["lying.habit.typical"].high < 0 < metrics["lying.value.strong"].low
    assert lying.answer == "Only the right lies pay"
    assert lying.text.startswith("Among 3 strong players")
    assert "Among typical players" in lying.text


@slow
def test_a_tweak_is_priced_among_adapted_players_with_a_range_that_holds_the_truth(tmp_path):
    text = (SCRIPTS / "smugglers.rules").read_text("utf-8")
    for name, edited in (("before", text), ("after", text.replace("setting(5,", "setting(0,"))):
        (tmp_path / f"{name}.rules").write_text(edited, "utf-8")
    options = Options(players=2, settings={"length": 12, "table.strong": "learnt"})
    files = tmp_path / "before.rules", tmp_path / "after.rules"
    change = compare(*files, options=options, metrics=WORTH).changes[2][WORTH]
    assert change.trainings == 2 and change.low < 0.175889 - 0.161611 < change.high


@slow
def test_a_game_with_no_challenge_says_so_and_charts_lies_by_the_truth(script):
    text = 'game("Boast", players=3)\nscore = each(0)\nfor p in turns():\n'
    text += "    said = claim(p, [1, 2, 3], honest=[roll(3, seen_by=p)])\n"
    text += "    score[p] += said\n    if score[p] >= 6:\n        win(p)\n"
    result = analyse(script(text), quick(3))
    assert "unopposed" in {finding.kind for finding in result.findings}
    titles = [exhibit.title for exhibit in result.featured.studies["lies"].exhibits]
    assert "lies pay" in titles[0] and "when the one honest claim is" in titles[1]
