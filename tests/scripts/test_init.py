"""`init --script` for a design that has no script of the library."""

import ast
from dataclasses import replace
from pathlib import Path

import pytest

from bgb_analyse import InputError, Options, explain, init, replay
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.design import Design, Step
from bgb_analyse.language.script import read_script
from bgb_analyse.models.script.skeleton import is_placeholder, skeleton
from bgb_analyse.report.comparison import doubts
from tests.cli.conftest import bgb as bgb

DESIGN = """\
# Shouting

- Players: 3-5

## How to play

1. **Shout.** The loudest wins.

## Its blocks

- Timing: take turns
"""


@pytest.fixture
def design(tmp_path):
    (tmp_path / "shout.md").write_text(DESIGN, encoding="utf-8")
    return tmp_path / "shout.md"


def test_a_refusal_leads_to_a_skeleton_with_the_steps(bgb, design):
    assert "What to do: run `bgb-analyse init --script " in bgb(design).err
    assert "placeholder" in bgb("init", design, "--script").out
    rules = explain(design)
    assert (rules.model, rules.sizes) == ("script", (3, 4, 5))
    assert "# 1. Shout. The loudest wins." in rules.sentences


def test_it_is_a_placeholder_until_its_rules_are_edited(design):
    script = init(design, script=True)
    text = script.read_text(encoding="utf-8")
    for old, new, flagged in (
        ("Shouting", "Yelling", True),
        ("setting(20", "setting(30", True),
        ("# 1.", "# One:", True),
        ("+= roll(6)", "+= roll(8)", False),
    ):
        script.write_text(text.replace(old, new), encoding="utf-8")
        for path in (design, script):
            assert ("not your game's" in str(explain(path).design.warnings)) == flagged


def test_it_never_overwrites_or_makes_a_second_script(design):
    script = init(design, script=True)
    with pytest.raises(InputError, match="already exists"):
        init(design, script=True)
    script.rename(script.with_suffix(".RULES"))
    with pytest.raises(InputError, match=r"already"):
        init(design, script=True)


def test_it_says_which_model_it_replaces(bgb, examples, tmp_path):
    (tmp_path / "dice.md").write_bytes((examples / "liars_dice.md").read_bytes())
    told = bgb("init", "dice.md", "--script").out
    assert "The model dice-bidding plays this design today" in told
    assert explain("dice.md").model == "script"


@pytest.mark.parametrize(
    ("name", "players"),
    [("snakes.md", "1-3"), ("boards/smugglers_run.md", 3), ("liar_liar.md", 4), ("canvas.md", 3)],
)
def test_a_track_game_is_written_out_and_plays_the_same_matches(examples, tmp_path, name, players):
    design = examples / name
    for file in design.parent.glob(f"{design.stem}.*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    design, options = tmp_path / design.name, Options(players=players, effort="quick", matches=200)

    def played():
        rules = explain(design, options)
        table = analyst_for(rules, options).table(rules, rules.sizes[0], ["matches"])
        wanted = ("length.turns.mean", "length.minutes.mean", "seat.1.win")
        return rules.model, [table.metrics[each].value for each in wanted]

    _, before = played()
    init(design, options, script=True)
    assert played() == ("script", pytest.approx(before))


def test_a_written_out_game_is_told_as_before_and_has_its_challenges(examples, tmp_path):
    (design := tmp_path / "canvas.md").write_bytes((examples / "canvas.md").read_bytes())
    options = Options(players=3, effort="quick")
    before = replay(design, options).moves
    init(design, options, script=True)
    assert replay(design, options).moves == before
    rules = explain(design, options)
    assert not analyst_for(rules, options).game(rules, 3).insights().findings


def test_a_rate_that_the_written_odds_replace_is_said_to_do_nothing(examples, tmp_path):
    (design := tmp_path / "game.md").write_bytes((examples / "liar_liar.md").read_bytes())
    init(design, script=True)
    rules = explain(design, Options(settings={"table.lie_rate": 0.9}))
    assert "does nothing: the script's own odds" in rules.notes[0]
    assert rules.notes[0] in doubts(rules)  # which a comparison and a sweep show


def test_a_board_too_long_to_write_out_is_refused(design):
    with pytest.raises(InputError, match="1,001 squares is too long to write out"):
        init(design, Options(settings={"model": "track", "length": 1_001}), script=True)


def test_players_may_be_given(design):
    assert explain(init(design, Options(players=2), script=True)).sizes == (2,)


@pytest.mark.parametrize(
    "text",
    [
        '")\nwin(players[0])\n#',
        "a\\",
        "a\rb\x0cc\u2028d\x85e\x00",
        "'''{x}#🎲\ud800",
        "x " * 90_000,
    ],
    ids=range(5),
)
def test_a_designers_text_stays_text(text):
    plain = Design(Path("a.md"), "draft", "Plain")
    script = skeleton(replace(plain, title=text, steps=(Step(text, text, 1),)), (2,))
    assert len(ast.parse(script).body) == len(ast.parse(skeleton(plain, (2,))).body)
    assert read_script(script, Path("a.rules")).sizes == range(2, 3)
    assert is_placeholder(script)


@pytest.mark.slow
def test_the_skeleton_runs_and_the_report_warns(bgb, design):
    init(design, script=True)
    done = bgb(design, "--players", "3", "--effort", "quick", "--matches", "200", "-o", "page.html")
    assert done.code == 0 and "not your game's" in done.out
    assert "holds the placeholder" in Path("page.html").read_text(encoding="utf-8")
