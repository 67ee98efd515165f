"""A repository's requirements suit all its designs: by fair shares, `if_present` and excuses."""

import shutil

import pytest

from bgb_analyse import InputError, Options, check
from tests.analysis.coins import Coins

SHORT = "length.turns.mean <= 1"
FEW = Options(matches=400)


@pytest.fixture
def policy(tmp_path):
    def write(excuse):
        text = f'require = ["{SHORT}", "seat.gap <= 1"]\n[[excuse]]\n{excuse}'
        (tmp_path / "bgb-analyse.toml").write_text(text)

    return write


def test_an_excuse_spares_some_designs_one_rule_and_is_told(bgb, coins, policy, tmp_path):
    policy('designs = "epics/saga-*"\nrule = "length.turns.mean<=1"\nreason = "It is an epic"')
    saga, _ = coins("epics/saga-a1b2c3.md"), coins("epics/quick.md")
    statuses = [design.status for design in check(tmp_path, FEW).designs]
    assert statuses == ["failed", "passed"]
    done = bgb("check", saga, "--matches", 400, "--no-reports")
    assert f"skipped {SHORT}: excused in bgb-analyse.toml: It is an epic." in done.out


def test_an_excuse_lifts_no_rule_from_elsewhere(coins, policy):
    policy(f'designs = ["*"]\nrule = "{SHORT}"\nreason = "Why not"')
    assert check(coins(), FEW, require=SHORT).exit_code == 1
    assert check(coins(rules=f'require = ["{SHORT}"]'), FEW).exit_code == 1


@pytest.mark.parametrize(
    ("excuse", "complaint"),
    [
        ('designs = "*"\nrule = "length.turns.mean <= 2"\nreason = "x"', SHORT),
        (f'designs = "*"\nrule = "{SHORT} for 2 players"\nreason = "x"', "must quote a rule"),
        ('designs = "*"\nrule = "seat.gap"\nreason = "x"', "Cannot read the requirement"),
        (f'designs = "*"\nrule = "{SHORT}"', "designs, rule and reason"),
        (f'design = "*"\nrule = "{SHORT}"\nreason = "x"', "Did you mean 'designs'"),
    ],
)
def test_a_bad_excuse_is_refused(coins, policy, excuse, complaint):
    policy(excuse)
    with pytest.raises(InputError, match=f"bgb-analyse.toml:.*{complaint}"):
        check(coins())


def test_a_fair_share_follows_the_table(coins):
    [design] = check(coins(), FEW, require="seat.1.win <= 1.55 fair shares").designs
    assert [outcome.bounds[0] for outcome in design.outcomes] == pytest.approx([0.775, 1.55 / 3])
    assert [outcome.verdict for outcome in design.outcomes] == ["met", "missed"]
    assert check(coins(), require="length.turns.mean <= 1 fair share").exit_code == 2


@pytest.mark.parametrize(
    ("metric", "code"), [("length.cards.mean", 0), ("tally.sixes.mean", 0), ("seat.gpa", 2)]
)
def test_if_present_skips_a_missing_figure_but_not_a_slip(coins, metric, code):
    rule = {"rule": f"{metric} <= 1", "if_present": True}
    assert check(coins(), FEW, require=rule).exit_code == code
    assert check(coins(), FEW, require=rule["rule"]).exit_code == 2


def test_a_design_cannot_soften_a_flag(coins):
    rule = "length.cards.mean <= 1"
    design = coins(rules=f'require = [{{ rule = "{rule}", if_present = true }}]')
    assert check(design, FEW, require=rule).exit_code == 2


def test_a_figure_that_was_too_costly_is_not_just_skipped(coins, monkeypatch):
    monkeypatch.setattr(Coins, "can_try", lambda *_: False)
    rule = {"rule": "lying.dull_win <= 0.5", "if_present": True}
    [design] = check(coins(), Options(matches=400, cache=False), require=rule).designs
    assert {outcome.verdict for outcome in design.outcomes} == {"not judged"}


def test_the_example_repository_stops_a_dull_winner(coins, examples, tmp_path):
    shutil.copy(examples / "design-repo/bgb-analyse.toml", tmp_path)
    [design] = check(coins(), Options(matches=400, players=2)).designs
    missed = {each.requirement.metric for each in design.outcomes if each.verdict == "missed"}
    assert "lying.dull_win" in missed


def test_a_pattern_that_matches_nothing_is_told(bgb, coins, policy):
    policy(f'designs = ["sgaa.md", "saga.md"]\nrule = "{SHORT}"\nreason = "It is an epic"')
    coins("saga.md")
    done = bgb("check", ".", "--matches", 400, "--no-reports")
    assert (done.code, done.out.count("matches no file")) == (0, 1)
    assert "'sgaa.md' matches no file" in done.out
