"""The page on writing your own game tells the truth."""

import re
import tomllib
from pathlib import Path

import pytest

from bgb_analyse.api.analyse import analyse
from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import explain
from bgb_analyse.models.track.phrases import read_effects
from tests.track.games import game_of

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "your-own-game.md").read_text(encoding="utf-8")
EXAMPLE = ROOT / "examples" / "boards" / "smugglers_run.md"
FENCES = re.findall(r"```toml\n(.*?)```", PAGE, re.S)


def test_the_page_quotes_the_example_and_the_example_is_analysed():
    assert FENCES[0] == EXAMPLE.with_suffix(".rules.toml").read_text(encoding="utf-8")
    result = analyse(EXAMPLE, Options(effort="quick"), metrics=["lying.habit.typical"])
    assert "lying.habit.typical" in result.featured.metrics


@pytest.mark.parametrize("fence", FENCES)
def test_every_example_plays_to_an_end(fence):
    settings = tomllib.loads(fence)
    game = game_of(settings if "turn" in settings else {"length": 9, **settings})
    assert game.play([game.player("typical")] * 2, 1, range(50)).wins.sum() == 50


def test_every_effect_in_the_tables_is_understood():
    tables = PAGE[PAGE.index("| Effect |") : PAGE.index("| Condition |")]
    cells = re.findall(r"^\| (`.*?) \|", tables, re.M)
    phrases = [
        phrase for cell in cells for phrase in re.findall("`(.*?)`", cell.split(", and ")[0])
    ]
    assert len(read_effects("the page", phrases, ()).lines) == len(phrases) - 1 > 30


def test_the_liar_liar_example_is_the_preset_and_says_that_its_board_is_assumed():
    rules = explain(ROOT / "examples" / "liar_liar.md")
    assert (rules.preset.name, rules.settings["levels"].source) == ("liar-liar", "assumed")
    assert rules.sizes == (2, 3, 4, 5, 6)
    assert any("Multiple Choice" in sentence for sentence in rules.sentences)
