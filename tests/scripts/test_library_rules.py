"""Each script of the library plays its rules. Dice and choices are rigged by editing its text."""

from collections import Counter
from itertools import combinations_with_replacement
from pathlib import Path

import pytest

from bgb_analyse import Options, analyse
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.models.script.library.download import downloads
from bgb_analyse.models.script.spec import script_model, script_spec
from bgb_analyse.rules.spec import ScriptText

pytestmark = pytest.mark.slow

SCRIPTS = {game.id: game.script for game in downloads()}


def play(text, edits=(), players=2, matches=1, **settings):
    for old, new in dict(edits).items():
        assert old in text
        text = text.replace(old, new)
    source = ScriptText(text, Path("rigged.rules"), "rigged.rules")
    spec = script_spec(source)
    values = {each.name: each.default for each in spec.settings} | settings
    game = script_model(spec, source).game(values, players, Budget())
    return game.play([game.player("random")] * players, 1, range(matches))


def winner_and_turns(game, edits, **settings):
    played = play(SCRIPTS[game].text, edits, **settings)
    return list(played.wins[0]).index(1) + 1, played.lengths["turns"][0]


@pytest.mark.parametrize("game", downloads(), ids=lambda game: game.id)
def test_every_guess_plays_to_an_end(game):
    guesses = [{name: value} for name, values in game.guesses.items() for value in values]
    sizes = script_spec(game.script).sizes({})
    for settings in ({}, *guesses):
        for players in {min(3, sizes[-1]), sizes[-1]}:
            assert play(game.script.text, {}, players, 50, **settings).finished.all()


class TestPig:
    def rigged(self, die, choice, **settings):
        edits = {"roll(6)": f"roll([{die}])", '["push", "bank"]': f'["{choice}"]'}
        return winner_and_turns("pig", edits, **settings)

    def test_pushing_adds_up_within_a_turn(self):
        assert self.rigged(2, "push") == (1, 1)

    def test_banking_ends_the_turn_and_the_goal_itself_is_enough(self):
        assert self.rigged(5, "bank") == (1, 7)
        assert self.rigged(5, "bank", goal=21) == (1, 9)

    def test_the_start_passes_between_games(self):
        assert self.rigged(6, "push", games_to_win=2) == (1, 3)

    def test_a_bust_spares_what_is_banked(self):
        # Seat 2 always throws 5. Seat 1 throws 8, 1, 8 and 8.
        die = "5 if player == players[1] else 1 if score[players[1]] == 5 else 8"
        assert self.rigged(die, "bank") == (1, 7)
        assert self.rigged(die, "bank", bust_costs="everything") == (2, 8)

    def test_perfect_play_has_the_known_value(self):
        result = analyse(SCRIPTS["pig"].path, Options(players=2), metrics="seat.1.win.perfect")
        assert result.tables[2].metrics["seat.1.win.perfect"].value == pytest.approx(0.61555855)


class TestCheat:
    def rigged(self, deck, answer, **settings):
        edits = {
            "list(range(1, ranks + 1)) * 4": str(deck),
            '["pass", "call"]': f'[word for word in ["pass", "call"] if word == "{answer}"]',
        }
        return winner_and_turns("cheat", edits, most_at_once=1, ranks=2, **settings)

    def test_a_lie_that_nobody_calls_stands(self):
        assert self.rigged([2, 2], "pass") == (1, 1)

    def test_a_last_card_that_is_caught_does_not_win(self):
        assert self.rigged([2, 2], "call") == (2, 2)

    def test_a_wrong_call_takes_the_pile_and_the_ranks_start_over(self):
        assert self.rigged([1] * 6, "call") == (1, 5)

    def test_odd_cards_go_to_the_first_seats(self):
        assert self.rigged([1] * 4, "pass", players=3) == (2, 2)


class TestLiarsDice:
    def test_all_hands_rank_as_in_poker_dice(self):
        def strength(dice):
            sets = sorted(((n, face + 6 * (face == 1)) for face, n in Counter(dice).items()))[::-1]
            return [n for n, _ in sets], [face for _, face in sets]

        hands = sorted(map(list, combinations_with_replacement(range(1, 7), 5)), key=strength)
        rules = SCRIPTS["liars-dice"].text.partition("\nwhile True:")[0]
        holds = f"[rank_of(dice) for dice in {hands}] == list(range(len(HANDS)))"
        assert play(f"{rules}\nwin(players[0 if {holds} else 1])").wins[0, 0] == 1

    @pytest.mark.parametrize(("said", "winner"), [(33366, 1), (33311, 1), (44422, 2), (22223, 2)])
    def test_a_lift_beats_only_an_overstated_hand(self, said, winner):
        edits = {
            "caller = higher_die()": "caller = players[0]",
            "roll(6, times=5, seen_by=player)": "[1, 3, 1, 3, 3]",
            "HANDS[announced + 1 :]": f"[{said}]",
            "choose(player, answers,": "choose(player, answers[-1:],",
        }
        assert winner_and_turns("liars-dice", edits) == (winner, 2)

    @pytest.mark.parametrize(("first", "second", "seat"), [(1, 6, 0), (5, 6, 1)])
    def test_the_higher_die_calls_and_an_ace_is_highest(self, first, second, seat):
        rules = SCRIPTS["liars-dice"].text.partition("\nwhile True:")[0]
        for face in (first, second):
            rules = rules.replace("roll(6)", f"roll([{face}])", 1)
        assert play(f"{rules}\nwin(higher_die())").wins[0, seat] == 1

    @pytest.mark.parametrize("rolls", [1, 3])
    def test_rolls_run_out(self, rolls):
        eager = '["roll"] if "roll" in answers else answers[-1:]'
        edits = {
            "choose(player, answers,": f"choose(player, {eager},",
            "HANDS[announced + 1 :]": "[HANDS[announced + 1]]",
        }
        played = play(SCRIPTS["liars-dice"].text, edits, rolls=rolls)
        assert played.averages["tally.rerolls.mean"][0] == 2 * (rolls - 1)
