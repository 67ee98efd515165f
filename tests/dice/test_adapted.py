"""Tables that have adapted to a seat that they know, and the lies that free ones tell."""

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from bgb_analyse.analysis.adapted import WEAKNESS, WORTH, adapted
from bgb_analyse.analysis.trial import trial, trial_by_seat
from bgb_analyse.models.dice_bidding.matches import (
    CAUGHT,
    CHALLENGE,
    LIE,
    OPENS,
    Sitting,
    blank_census,
)
from bgb_analyse.models.dice_bidding.players import seat_players
from bgb_analyse.models.dice_bidding.rulebook import blank
from bgb_analyse.models.dice_bidding.trained.mind import mind_for
from bgb_analyse.models.dice_bidding.view import VIEW
from tests.dice.games import HOUSE_RULES, game_of
from tests.dice.plain_referee import check_matches

slow = pytest.mark.slow
LEARNT = {"table.strong": "learnt"}


def error_in_worth(game, matches=100_000):
    honest = trial_by_seat(game, game.adapted, matches=matches).win
    return abs(honest.value - game.perfect().figures["lying.honest_win.perfect"].value)


@pytest.mark.parametrize("rules", [{}, {"lie": "unsure"}, {"next_opener": "winner"}])
def test_the_playbook_gives_an_honest_seat_its_proved_chance(rules):
    assert error_in_worth(game_of(2, rules, dice=2, faces=4, effort="normal"), 400_000) < 0.005


@slow
@pytest.mark.parametrize("dice", [2, 3])
def test_without_the_solver_lying_is_valued_to_within_a_point(dice):
    game = game_of(2, LEARNT, dice=dice, effort="normal")
    assert not game.heeds_solver
    assert not any(len(p.playbook) for p in [*game.adapted(), *game.adapted(0)])
    assert error_in_worth(game) < 0.01


@slow
@pytest.mark.parametrize("wild_ones", [False, True])
def test_lying_for_four_is_settled(wild_ones):
    game = game_of(4, wild_ones=wild_ones, effort="normal")
    figures = adapted(game, game.perfect).figures
    assert not figures[WORTH].doubt
    assert figures[WORTH].low > 0
    assert figures[WEAKNESS].value <= 0.03


@slow
def test_knowing_the_honest_seat_helps_the_others():
    gains = []
    for seed in (1, 2):  # trainings differ by more than the gain, so four are too few to show it
        game = game_of(3, effort="normal", matches=120_000, seed=seed)
        honest, knowing, _ = game.adapted(0)
        unaware = game.adapted()[0]
        # In pairs, as both trials share the luck of the honest player's training.
        gain = trial(game, honest, unaware).win - trial(game, honest, knowing).win
        gains += [each.value for each in gain.by_training()]
    assert ttest_1samp(gains, 0).confidence_interval(0.95).low > 0


@slow
def test_a_table_that_has_practised_against_a_dull_rule_beats_it_more_often():
    game = game_of(3, dice=2)
    dull = game.simple_players()["never lie"]
    before, after = (
        trial(game, dull, table, matches=20_000).win
        for table in (game.adapted()[0], game.adapted_to(dull))
    )
    assert after.high < before.low


@slow
@pytest.mark.parametrize("name", HOUSE_RULES)
def test_only_the_honest_seat_never_lies_under_every_house_rule(name):
    game = game_of(3, HOUSE_RULES[name])
    lies = check_matches(game.rules, game.adapted(1), 40)
    assert lies[1] == 0 < min(lies[0], lies[2])


def test_places_count_from_the_honest_seat_among_those_still_in():
    seats = game_of(4, dice=1).adapted(2)
    records, minds, _ = seat_players(seats)

    def minds_of(*still_in):
        view = blank(VIEW)
        view.players, view.dice[[*still_in]] = len(still_in), 1
        view.left_of[[*still_in]] = np.roll(still_in, -1)
        player = records.view(np.recarray)[0]
        return tuple(minds[mind_for(view, player, seat)].tobytes() for seat in still_in)

    places = seats[0].places
    assert minds_of(2, 3, 0, 1) == places[5:]
    assert minds_of(2, 0, 1) == places[2:5]
    assert minds_of(0, 1, 3) == (seats[0].minds[1],) * 3


def test_trainings_take_the_matches_in_turn():
    game = game_of(3, dice=1)
    seats = game.adapted(0)
    assert seats[0].places != seats[0].twins[0].places
    played = game.play(seats, 1, range(5, 45))
    assert played.trainings == 2
    for row, number in enumerate(range(5, 45)):
        own = [player.training(number % 2) for player in seats]
        alone = Sitting(game.rules, own, 1, range(number, number + 1))
        alone.play()
        assert alone.scores["claims"][0, :3].tolist() == played.claims[row].tolist()
        winner = played.wins[row].argmax() + 1
        assert game.tell(seats, 1, number)[-1].text == f"Seat {winner} wins."


def test_the_census_agrees_with_the_scores():
    game = game_of(3)
    sitting = Sitting(game.rules, [game.player("typical")] * 3, 1, range(200))
    sitting.census = census = blank_census()
    sitting.play()
    turns, rounds = sitting.scores["now"].sum(axis=0)
    assert census.sum() == turns
    assert census[:, LIE].sum() == sitting.scores["claims"][..., 1].sum()
    assert census[:, CHALLENGE].sum() == census[:, :, :, OPENS].sum() == rounds
    assert census[..., 1:].sum() == rounds
    assert not census[..., 0, CAUGHT].any(), "a bid that the bidder's own dice make true"


def test_with_one_die_each_a_lie_is_caught_more_often_than_an_honest_bid():
    honest, lies, *_ = game_of(3, dice=1).lies().exhibits[2].rows
    assert honest[1].figure.value + lies[1].figure.value == pytest.approx(1)
    assert honest[3].figure.high < lies[3].figure.low < lies[2].figure.value


def test_a_game_too_large_to_train_has_no_adapted_players():
    game = game_of(12, dice=10, faces=20)
    assert not game.adapted()
    assert game.rival() is game.adapted_to(game.player("honest")) is None
    assert not game.lies().exhibits
