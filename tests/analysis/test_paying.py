"""Which lies pay, held to gains that are known another way."""

from itertools import product
from statistics import fmean

import numpy as np
import pytest

from bgb_analyse import Options, explain
from bgb_analyse.analysis import adapted
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import Figure, unsettled
from bgb_analyse.analysis.paying import Kind, paying_lies
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.models.dice_bidding.lies import what_lies_gain
from bgb_analyse.models.dice_bidding.trying import try_lies
from bgb_analyse.players.lies import which_lies
from bgb_analyse.players.table import RANDOM
from bgb_analyse.players.watching import Watcher
from tests.dice.games import game_of as dice_game
from tests.track.games import game_of as track_game

# A false 4 wins unless the card is low, in which case it is always found out.
BOAST = """game("Boast", players=2)
card = roll(3, seen_by=players[0])
said = claim(players[0], [card, 4], honest=[card])
if said == 4:
    win(players[0] if show(card) == 3 or (show(card) == 2 and roll(2) == 1) else players[1])
win(players[0] if roll(2) == 1 else players[1])
"""


def said_of(**gains):
    kinds = [
        Kind(name, f"on {name}", Figure(gain, gain - 0.02, gain + 0.02, "simulated"))
        for name, gain in gains.items()
    ]
    return paying_lies(kinds, "Here", ("Kind", "Gain"), "points", "").paying_lies


def table_of(path, players):
    options = Options(players=players, effort="quick")
    rules = explain(path, options)
    return analyst_for(rules, options).game(rules, players).school.table


def test_the_sentence_names_what_clearly_pays_and_what_clearly_loses():
    assert said_of(a=-0.1, b=0.01, c=0.2) == "Here, lies pay on c, and lose on a (sampled)."


def test_one_kind_of_several_is_not_named_on_a_margin_that_luck_often_gives():
    assert "pay on a" in said_of(a=0.022)
    assert "no kind of lie clearly pays" in said_of(a=0.022, b=0, c=0, d=0)


@pytest.mark.slow
def test_a_lie_at_dice_is_priced_as_counting_every_ending_prices_it():
    """Two random players with a two-faced die each. Bids are (quantity, face), in order."""
    bids = list(product((1, 2), (1, 2)))

    def loses(hands, seat, last, move):
        """The chance that the mover loses the round, if all is random after this move."""
        if move == "call":
            return float(hands.count(bids[last][1]) >= bids[last][0])
        return 1 - fmean(loses(hands, 1 - seat, move, m) for m in (*range(move + 1, 4), "call"))

    def turns(hands, seat, last, chance):
        moves = [*range(last + 1, 4), *["call"] * (last >= 0)]
        lies = [m for m in moves if m != "call" and bids[m][1] != hands[seat]]
        if lies:
            honest = fmean(loses(hands, seat, last, m) for m in moves if m not in lies)
            yield chance, honest - fmean(loses(hands, seat, last, m) for m in lies)
        for move in range(last + 1, 4):
            yield from turns(hands, 1 - seat, move, chance / len(moves))

    chances, gains = zip(
        *(turn for hands in product((1, 2), repeat=2) for turn in turns(hands, 0, -1, 1)),
        strict=True,
    )
    game = dice_game(2, dice=1, faces=2)
    tries = try_lies(game.rules, [game.player("random")] * 2, 1, range(20_000))
    assert len(tries) / 20_000 == pytest.approx(sum(chances) / 4, abs=0.02)
    assert tries["dice"].mean() == pytest.approx(np.average(gains, weights=chances), abs=0.015)
    saved, shed = (what_lies_gain(tries, 1, "random", sheds=s).exhibits[0] for s in (False, True))
    assert saved.series[0].y == tuple(-gain for gain in shed.series[0].y)


@pytest.mark.slow
def test_a_scripts_lies_are_priced_as_its_rules_price_them(tmp_path, monkeypatch):
    (path := tmp_path / "boast.rules").write_text(BOAST, "utf-8")
    # Random players lie alike on every card, so the split has to be asked for.
    monkeypatch.setattr("bgb_analyse.players.lies._TELLS_LITTLE", -1)
    found = which_lies(table_of(path, 2), [RANDOM] * 2, 1, 1_200, 1_200)
    [gains] = found.exhibits[0].series
    assert gains.x == ("1", "2", "3")
    assert gains.y == pytest.approx((-0.5, 0, 0.5), abs=0.08)
    assert "lies pay when card is 3, and lose when card is 1" in found.paying_lies


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mia", "smugglers", "liars_dice", "kuhn_poker"])
def test_a_watched_match_can_be_played_again_from_any_claim(name):
    table = table_of(f"examples/scripts/{name}.rules", 2)
    sitting, watcher = table.sit([RANDOM] * 2), Watcher(table.machine)
    for match in range(5):
        whole = sitting.play(7, range(match, match + 1)).totals
        claims = watcher.claims(7, match, *(a.tolist() for a in sitting.choices(7, match)))
        assert claims
        for claim in claims:
            again = sitting.play_after(claim.moves[: claim.at + 1], 7, match).totals
            assert (again.wins == whole.wins).all() and (again.claims == whole.claims).all()


@pytest.mark.slow
def test_liars_dice_says_which_lies_pay_even_when_strong_play_is_not_settled():
    game, worth = dice_game(4), Figure(0.03, 0.01, 0.05, "simulated")
    found = adapted.lies(game, lambda: Evidence({adapted.WORTH: worth}))
    assert found.paying_lies == (
        "Among strong players, lies pay when the bid is likely to come true anyway, and lose when "
        "the bid is a long shot (sampled)."
    )
    assert found.exhibits[0].kind == "gains"
    unsure = adapted.lies(game, lambda: Evidence({adapted.WORTH: unsettled(worth, "Unsure.")}))
    assert unsure.paying_lies.startswith("Among typical players")
    assert unsure.exhibits[0].method == "simulated" != unsure.exhibits[1].method


@pytest.mark.slow
def test_liar_liar_names_its_claims_without_any_training():
    found = adapted.lies(track_game({"preset": "liar-liar"}, 4, effort="quick"), Evidence)
    assert found.paying_lies.startswith("At a typical table, lies pay on Risk It (a false 6), and")
    assert "on Question" in found.paying_lies and "on Truth or Lie" in found.paying_lies
    assert found.exhibits[0].kind == "gains"
