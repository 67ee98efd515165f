"""A quantity that several studies come upon is measured once."""

import pytest

from bgb_analyse import Options, analyse
from bgb_analyse.analysis.evidence import Cell, Chart, Listing
from bgb_analyse.analysis.lying import dull_rules
from bgb_analyse.analysis.rounding import rounded
from bgb_analyse.analysis.shown import as_shown
from tests.track.games import game_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["liars_dice.md", "canvas.md"])
def result(request, examples):
    return analyse(examples / request.param, Options(players=4, effort="quick", matches=400))


def test_never_lying_has_one_value(result):
    studies, never = result.featured.studies, result.featured.metrics["lying.never_win.typical"]
    [rules] = studies["dull"].exhibits
    assert dict(rules.rows)["never lie"].figure == never
    curves = next(each for each in studies["rates"].exhibits if isinstance(each, Chart))
    assert (curves.series[0].name, curves.series[0].x[0]) == ("typical table", 0)
    assert curves.series[0].y[0] == never.value


def test_one_kind_of_lie_has_one_value():
    game = game_of({"preset": "liar-liar"}, 3, matches=400)
    rules = dict(dull_rules(game).exhibits[0].rows)
    kinds = {name: always for name, always, _ in game.typical_lies().exhibits[1].rows}
    for claim in ("Question", "Truth or Lie"):
        assert rules[f"always lie on {claim}, and otherwise tell the truth"] == kinds[claim]


def test_a_typical_player_among_their_like_wins_a_fair_share(result):
    metrics = result.featured.metrics
    assert metrics["lying.habit_win.typical"].value == 0.25
    gain = 0.25 - metrics["lying.never_win.typical"].value
    assert metrics["lying.habit.typical"].value == pytest.approx(gain)


def test_what_a_guess_would_change_adds_up_with_the_headline(result):
    now = as_shown(result).featured.metrics["length.minutes.mean"].shown
    length = result.featured.studies["assumptions"].exhibits[0]
    assert isinstance(length, Listing)
    assert length.title.startswith("The length of a match")
    for _, then, change, _ in length.rows:
        by = rounded(change.figure, "minutes").shown if isinstance(change, Cell) else 0
        assert then.figure.shown == pytest.approx(now + by)
