"""A preset marks just its guesses, and its notes last only as long as what they are about."""

import pytest

from bgb_analyse import Options, explain
from bgb_analyse.models import MODELS
from bgb_analyse.models.script.library.download import playable
from bgb_analyse.report.document import rules_document


@pytest.fixture
def rules_of(examples):
    def read(preset, settings=None):
        return explain(examples / "liar_liar.md", Options(preset=preset, settings=settings or {}))

    return read


@pytest.mark.parametrize(
    ("preset", "settings", "words"),
    [
        ("liar-liar", {"levels": [20, 16, 12, 8]}, "The board is assumed"),
        ("liar-liar", {"levels": [40, 32, 24, 16]}, "The board is assumed"),
        ("liar-liar", {"pattern": "QL MR"}, "order of the card squares"),
        ("liar-liar", {"levels": ["S QL R MR"] * 4}, "order of the card squares"),
        ("perudo", {"exact_call": "none"}, "calza"),
        ("perudo", {"palifico": False}, "starts a palifico round"),
        ("bluff", {"ones_bids": "lowest"}, "a bid of stars"),
        ("chomp", {"bite": "corner"}, "not the usual Chomp"),
        ("nim", {"games_to_win": 2}, "a match here is one game"),
    ],
)
def test_a_note_goes_with_its_setting(rules_of, preset, settings, words):
    assert words in " ".join(rules_of(preset).notes)
    assert words not in " ".join(rules_of(preset, settings).notes)


def test_every_note_is_on_a_setting_that_its_game_has():
    for model in MODELS:
        for preset in model.spec.presets.values():
            assert preset.notes_on.keys() <= preset.table.keys()
    for game in filter(lambda game: game.notes_on, playable()):
        assert game.notes_on.keys() <= game.spec.declared.keys()


def guessed(rules):
    settings = rules_document(rules)["settings"]
    whole = {name for name, each in settings.items() if each["source"] == "assumed"}
    parts = {part for each in settings.values() for part in each.get("assumed", ())}
    return {name for name in whole | parts if not name.startswith(("table.", "pace."))}


def test_liar_liar_marks_what_its_rulebook_leaves_open(rules_of):
    effects = ("true_six_challenged", "false_six_believed", "go_up", "wrong_from_the_top")
    assert guessed(rules_of("liar-liar")) == {
        *("levels", "corners", "pattern", "finish", "landing", "legend.R"),
        "counters.lie_cards.returned",
        *(f"effects.{name}" for name in effects),
    }


def test_setting_one_guess_leaves_the_others_to_be_tried(rules_of):
    before, after = rules_of("liar-liar"), rules_of("liar-liar", {"effects.go_up": "climb a level"})
    assert guessed(before) - guessed(after) == {"effects.go_up"}
    gone = {each.label for each in before.guesses()} - {each.label for each in after.guesses()}
    assert gone == {"a climb lands on the matching corner", "a climb ends the go"}


@pytest.mark.parametrize("preset", ["perudo", "bluff", "goose", "chutes-and-ladders"])
def test_a_published_games_rules_are_not_called_guesses(rules_of, preset):
    assert guessed(rules_of(preset)) <= {"lie"}  # which says only what is measured
