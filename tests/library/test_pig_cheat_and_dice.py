"""Each script of the library plays its rules. Dice and choices are rigged by editing its text."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from statistics import fmean

import pytest

from bgb_analyse import Options, analyse
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.models.script.library.download import playable
from bgb_analyse.models.script.spec import script_model, script_spec
from bgb_analyse.rules.spec import ScriptText

pytestmark = pytest.mark.slow

SCRIPTS = {game.id: game.script for game in playable()}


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

    def test_the_nearest_or_the_quickest_call_counts(self):
        edits = {'tally("calls")': "win(doubter)", '["pass", "call"]': '["call"]'}
        for whose, seats in (("nearest", [0, 1, 0]), ("quickest", [0, 1, 1])):
            played = play(SCRIPTS["cheat"].text, edits, 3, 50, whose_call=whose)
            assert list(played.wins.any(axis=0)) == seats


class TestLiarsDice:
    RULES = SCRIPTS["liars-dice"].text.partition("\ncaller = ")[0]

    @pytest.mark.parametrize("straights", [False, True])
    @pytest.mark.parametrize("kickers", [False, True])
    def test_all_hands_rank_as_in_poker_dice(self, straights, kickers):
        def strength(dice):
            if straights and dice in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]):
                return (3, 1, 2), (dice[0],)  # between three alike and a full house
            sets = sorted(((n, face + 6 * (face == 1)) for face, n in Counter(dice).items()))[::-1]
            faces = [face for n, face in sets if n > 1 or kickers] or [sets[0][1]]
            return tuple(n for n, _ in sets), tuple(faces)

        hands = list(map(list, combinations_with_replacement(range(1, 7), 5)))
        order = sorted({strength(dice) for dice in hands})
        ranks = [order.index(strength(dice)) for dice in hands]
        holds = f"[rank_of(dice) for dice in {hands}] == {ranks} and len(HANDS) == {len(order)}"
        text = f"{self.RULES}\nwin(players[0 if {holds} else 1])"
        assert play(text, straights=straights, kickers=kickers).wins[0, 0] == 1

    def test_a_beaten_hand_is_offered_a_roll_and_a_lift_beside_the_lies(self):
        """In one claim, so that a seat which may not lie cannot talk its way into having to."""
        edits = {"return claim(": "tally('claims')\n    return claim("}
        played = play(SCRIPTS["liars-dice"].text, edits, matches=2_000)
        claims, rerolls = (played.averages[f"tally.{name}.mean"] for name in ("claims", "rerolls"))
        assert (claims == played.lengths["turns"] + rerolls).all()

        @cache
        def turns_left(better, own_rolls, other_rolls):
            """At random: each better hand, a roll and the lift are alike."""
            raising = sum(turns_left(n, other_rolls, own_rolls) for n in range(better))
            if not (better and own_rolls):
                return 1 + raising / (better + 1)
            rolling = fmean(turns_left(n, other_rolls, own_rolls - 1) for n in range(better))
            return 1 + (raising + rolling) / (better + 2)

        turns, known = played.lengths["turns"], 1 + fmean(turns_left(n, 2, 2) for n in range(252))
        assert turns.mean() == pytest.approx(known, abs=3 * turns.std() / len(turns) ** 0.5)

    @pytest.mark.parametrize(("who", "turns"), [("winner", 6), ("loser", 4)])
    def test_who_calls_next(self, who, turns):
        # The caller always overstates, and so loses the round.
        edits = {"player, better, honest": "player, better[-1:], honest", "roll(6, ": "roll([2], "}
        edits["[11111 * s for s in FACES]\n)"] = "[11111 * s for s in FACES] + [0]\n)"
        assert winner_and_turns("liars-dice", edits, rounds_to_win=2, next_caller=who)[1] == turns

    @pytest.mark.parametrize(("said", "winner"), [(33366, 1), (33311, 1), (44422, 2), (22223, 2)])
    def test_a_lift_beats_only_an_overstated_hand(self, said, winner):
        edits = {
            "caller = higher_die()": "caller = players[0]",
            "roll(6, times=5, seen_by=player)": "[1, 3, 1, 3, 3]",
            "HANDS[announced + 1 :]": f"[{said}] if announced < 0 else []",
        }
        assert winner_and_turns("liars-dice", edits) == (winner, 2)

    @pytest.mark.parametrize(("first", "second", "seat"), [(1, 6, 0), (5, 6, 1)])
    def test_the_higher_die_calls_and_an_ace_is_highest(self, first, second, seat):
        rules = self.RULES
        for face in (first, second):
            rules = rules.replace("roll(6)", f"roll([{face}])", 1)
        assert play(f"{rules}\nwin(higher_die())").wins[0, seat] == 1

    @pytest.mark.parametrize("rolls", [1, 3])
    def test_rolls_run_out(self, rolls):
        edits = {
            "claim(player, better,": "claim(player, [] if moves else better[:1],",
            "instead=moves": "instead=moves[:1]",
        }
        played = play(SCRIPTS["liars-dice"].text, edits, rolls=rolls)
        assert played.averages["tally.rerolls.mean"][0] == 2 * (rolls - 1)
