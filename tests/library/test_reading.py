"""The builder's downloads are known again, and no edit to one goes unnoticed.

Their words are not ours to store, so edits here go by line and by number.
"""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from bgb_analyse import InputError, Options, explain, init
from bgb_analyse.api.understand import understand
from bgb_analyse.common.text import bare_words
from bgb_analyse.design import load_design, parse_design
from bgb_analyse.models.script.library import reading
from bgb_analyse.models.script.library.__main__ import data_file
from bgb_analyse.models.script.library.download import Download, KnownStep, playable
from bgb_analyse.models.script.spec import script_spec
from bgb_analyse.rules.choose import RefusedError
from bgb_analyse.rules.digests import sentences_of
from bgb_analyse.rules.spec import Reading
from tests.cli.conftest import bgb as bgb

GAMES = {game.id: game for game in playable()}
STEP = re.compile(r"^\d+\. .*\n", re.M)
NUMBER = re.compile(r"\b(?:\d+|one|two|three|four|five|six)\b", re.I)

every_game = pytest.mark.parametrize("game", GAMES)
# One reader serves them all, so the tests that make hundreds of edits take a few.
some_games = pytest.mark.parametrize("game", ["pig", "cheat", "liars-dice", "royal-game-of-ur"])


@pytest.fixture
def text_of(corpus):
    return lambda game: (corpus / "builtin" / f"{game}.md").read_text(encoding="utf-8")


def rules_of(text, **options):
    return understand(parse_design(text, Path("game.md")), Options(**options))


def quick_reading(text):
    """By the library alone, as the other models' grammars take far longer."""
    return reading.read(parse_design(text, Path("game.md")))


@every_game
def test_a_data_file_fits_its_script(game):
    game = GAMES[game]
    declared = script_spec(game.script).declared
    known = [*game.outside, *(each for step in game.steps for each in step.sentences)]
    bound = {word.rpartition("*")[2] for each in known for word in each.split()[1:]}
    own = {name for name in declared if f"\n{name} = setting(" in game.script.text}
    assert {name for name in bound if not name.isdecimal()} == own - game.guesses.keys()
    assert all(declared[name].accept(v) == v for name, vs in game.guesses.items() for v in vs)
    assert game.summary and all(step.says for step in game.steps)


def test_list_games(bgb):
    assert all(f"\n{game} " in bgb("list", "games").out for game in ("pig", "cheat", "liars-dice"))


def test_the_tools_data_file_knows_its_design_again(examples, monkeypatch):
    design = load_design(examples / "pig.md")
    text = data_file(design).replace(' 50"', ' goal"')
    data = tomllib.loads(text)
    steps = [KnownStep(**step) for step in data.pop("steps")]
    monkeypatch.setattr(reading, "downloads_with", lambda _: [Download("pig", steps=steps, **data)])
    assert "throw" not in text.lower()
    found = quick_reading(design.text.replace("50", "sixty-five"))
    assert (found.basis, found.settings["goal"].value) == ("as-written", 65)
    assert quick_reading(design.text.replace("a 1", "a 2")).basis == "partial"


def test_a_digest_sees_words_alone():
    [one], [other] = (
        sentences_of("Pay 100 to Ann's *left*."),
        sentences_of("PAY a hundred to Ann’s left"),
    )
    assert replace(one, quote="") == replace(other, quote="")
    assert one.digest != sentences_of("Pay 100 to Ann's right.")[0].digest


@every_game
def test_an_untouched_download_is_as_written(game, text_of):
    rules = rules_of(text_of(game))
    assert (rules.model, rules.basis, rules.not_modelled) == ("script", "as-written", ())
    for name in GAMES[game].guesses:
        assert rules.settings[name].source == "assumed" and name in " ".join(rules.notes)
    for name, settled in rules.settings.items():
        if settled.source == "stated" and name in rules.values:
            assert settled.value == rules.spec.declared[name].default


def test_no_other_file_is_taken_for_one(corpus):
    for path in corpus.glob("*/*.md"):
        ours = path.parent.name == "builtin" and path.stem in GAMES
        found = reading.read(load_design(path))
        assert isinstance(found, Reading) == ours, path
        assert not ours or found.spec.script.path.stem == path.stem


def test_what_the_release_analysed_keeps_its_model(corpus, text_of, tmp_path):
    assert explain(corpus / "reference" / "liars_dice.md").model == "dice-bidding"
    assert explain(corpus / "made" / "pig.md").model == "track"
    (tmp_path / "t.toml").write_text('model = "track"\nlength = 9', encoding="utf-8")
    for options in ({"preset": "pig"}, {"sketch": True}, {"rules": tmp_path / "t.toml"}):
        assert rules_of(text_of("pig"), **options).model == "track"


@some_games
@pytest.mark.parametrize(
    "retype",
    [
        lambda text: STEP.sub(lambda step: step[0].upper(), text),
        lambda text: re.sub(r"(?<!\S)'", "‘", text).replace("'", "’"),
        lambda text: text.replace("\n", " \r\n"),
        lambda text: re.sub(r"(?m)^\d+\. ", "- ", text),
        lambda text: re.sub(r"(?m)^\d+\. \*\*.*?\*\*", "1.", text),
        lambda text: text.replace("**", "").replace("–", "-"),
        lambda text: STEP.sub(lambda step: step[0].replace(", ", ",\n   "), text),
        lambda text: re.sub(r"^# .*", "# Our own name", text),
        lambda text: re.sub(r"^# .*? —", "# Our own name:", text),
        lambda text: re.sub(r"- Made by: .*", "- Made by: Ann and Bo", text),
        lambda text: re.sub(r"- Players: [\d–]+", "- Players: two", text),
        lambda text: re.sub(r"- Time: .*", "- Time: about 1.5 to 20 minutes", text),
        lambda text: re.sub(r"\d+\.\d+\.\d+", "1.x", text),
        lambda text: re.sub(r"\d+\.\d+\.\d+", "2.0.1-beta.3", text),
        lambda text: re.sub(r"(?m)^(- Players: .*) \(.*", r"\1", text),
        lambda text: re.sub(r"(?m)^(Made with|- From|- Time).*", "", text),
        lambda text: re.sub(r"## (What it|After|Where)[^#]*", "", text),
        lambda text: text.replace("## Its blocks", "- https://example.org/1\n\n## Its blocks"),
        lambda text: text.replace("five", "5").replace(" 20 ", " twenty "),
    ],
)
def test_retyping_changes_nothing(game, text_of, retype):
    assert quick_reading(retype(text_of(game))).basis == "as-written"


@pytest.mark.parametrize(
    ("game", "edits", "name", "value"),
    [
        ("pig", {" 20 ": " fifty "}, "goal", 50),
        ("cheat", {"to 8": "to 10", "32": "40"}, "ranks", 10),
        ("liars-dice", {"three times": "2 times"}, "rolls", 2),
    ],
)
def test_a_bound_number_is_stated_and_init_keeps_it(text_of, tmp_path, game, edits, name, value):
    text = text_of(game)
    for old, new in edits.items():
        text = text.replace(old, new)
    path = tmp_path / "game.md"
    path.write_text(text, encoding="utf-8")
    rules = explain(path)
    settled = rules.settings[name]
    assert (rules.basis, settled.value, settled.source) == ("as-written", value, "stated")
    line = text.split("\n")[settled.line - 1]
    assert STEP.match(f"{line}\n") and settled.origin in line
    assert f"{name} = setting({value}," in init(path, script=True).read_text(encoding="utf-8")
    own = explain(path)
    assert (own.basis, own.values, own.sizes) == ("configured", rules.values, rules.sizes)


def test_the_steps_win_over_a_row_that_disagrees(text_of):
    rules = rules_of(text_of("pig").replace("bank 20", "bank 50"))
    assert (rules.basis, rules.values["goal"]) == ("partial", 50)
    assert [each.line for each in rules.not_modelled] == [rules.design.header["this version"].line]
    rows = rules_of(text_of("cheat").replace("to 8", "to 9")).not_modelled
    assert [row.reason.endswith("That makes 36 here, not 32.") for row in rows] == [True, True]


def test_a_copy_of_the_script_marks_what_was_guessed(text_of, tmp_path):
    path = tmp_path / "game.md"
    path.write_text(text_of("pig"), encoding="utf-8")
    lines = init(path, script=True).read_text(encoding="utf-8").split("\n")
    marked = {line.split()[0] for line in lines if "# a guess" in line}
    assert marked == {"games_to_win", "bust_costs"}


def test_steps_that_disagree_are_refused(text_of):
    with pytest.raises(InputError, match="contradicts itself about ranks"):
        rules_of(text_of("cheat").replace("up to 8", "up to 9"))


@every_game
def test_no_one_number_can_change_unnoticed(game, text_of):
    text = text_of(game)
    design, lines = parse_design(text, Path("game.md")), text.split("\n")
    parts = (*design.steps, *design.needs, *design.introduction, design.header.get("this version"))
    for part in filter(None, parts):
        line = lines[part.line - 1]
        for number in NUMBER.finditer(line, 2):
            new = 8 if number[0] == "9" else 9
            edited = f"{line[: number.start()]}{new}{line[number.end() :]}"
            try:
                found = quick_reading(text.replace(line, edited))
            except InputError as error:
                assert "contradicts" in error.message
            else:
                read = found.settings.values()
                was_read = any((each.value, each.line) == (new, part.line) for each in read)
                assert found.basis == "partial" or was_read, edited


@every_game
def test_a_changed_added_moved_or_missing_step_is_quoted(game, text_of):
    text = text_of(game)
    steps = STEP.findall(text)
    for step, known in zip(steps, GAMES[game].steps, strict=True):
        for new in (f"{step[:-1]} Losers sing.\n", f"{step}9. Losers sing.\n"):
            [omission] = quick_reading(text.replace(step, new)).not_modelled
            assert "Losers sing." in omission.text
        [omission] = quick_reading(text.replace(step, "")).not_modelled
        assert (omission.text, omission.line) == (known.says, None)
    swapped = text.replace(steps[1] + steps[2], steps[2] + steps[1])
    assert "moved" in quick_reading(swapped).not_modelled[0].reason


@some_games
@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("## Its blocks", "## House rules\n\nLosers sing.\n\n"),
        ("## Its blocks", "## How our game plays\n\nLosers sing.\n\n"),
        ("## How to play", "- Losers sing\n\n"),
        ("## What it shows", "Losers sing.\n\n"),
        ("- Made by", "- Twist: Losers sing\n"),
        ("\n\n- From", ", where 2 Losers sing"),
        ("## Its blocks", "## Losers sing\n\n"),
    ],
)
def test_a_rule_outside_the_steps_is_quoted(game, text_of, before, added):
    found = quick_reading(text_of(game).replace(before, added + before))
    assert found.basis == "partial" and "Losers sing" in found.not_modelled[0].text


@some_games
@pytest.mark.parametrize("joint", [" ", "\n", "\n\n"])
def test_no_line_can_gain_a_rule_unnoticed(game, text_of, joint):
    lines = text_of(game).split("\n")
    for at, line in enumerate(lines):
        in_state = line.startswith(("```json", "{")) or (line == "```" and joint == " ")
        if in_state or (line.startswith("## ") and joint == " "):
            continue
        edited = [*lines[:at], f"{line}{joint}Losers sing".lstrip(" "), *lines[at + 1 :]]
        found = quick_reading("\n".join(edited))
        assert found.basis == "partial", line
        assert any("Losers sing" in each.text for each in found.not_modelled), line


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"- Players: .*", "- Players: 2–4 players in two teams that share a score"),
        (r"- Time: .*", "- Time: 5 min, then the leader wins"),
        (r"- Made by: .*", "- Made by: Sixes bust"),
        (r"# .*", "# Pig: evens are free"),
        (r"# .*", "# Pig without banking"),
        (r"# .*", "# Team Pig"),
    ],
)
def test_a_rule_in_place_of_a_title_or_row_is_quoted(text_of, old, new):
    [omission] = quick_reading(re.sub(old, new, text_of("pig"), count=1)).not_modelled
    assert new.endswith(omission.text)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("pig", ["must bank"]),
        ("cheat", ["whose_call"]),
        ("liars-dice", ["straights", "kickers", "next_caller"]),
    ],
)
def test_the_notes_name_what_the_text_leaves_open(text_of, game, words):
    notes = " ".join(rules_of(text_of(game)).notes)
    assert all(word in notes for word in words)


def test_a_table_that_the_rules_do_not_cover_is_quoted(text_of):
    assert rules_of(text_of("liars-dice").replace(": 2 players", ": 2-4")).basis == "partial"


@every_game
def test_a_new_name_changes_nothing(game, text_of):
    assert quick_reading(re.sub(r"^# .*? —", "# Ours:", text_of(game))).basis == "as-written"


@every_game
def test_a_file_that_is_mostly_different_is_refused(game, text_of):
    text = text_of(game)
    for step in STEP.findall(text)[::2]:
        text = text.replace(step, "1. Losers sing.\n")
    with pytest.raises(RefusedError, match="too few to be that game"):
        rules_of(text)


@every_game
def test_none_of_the_builders_sentences_is_in_the_library(game, text_of):
    files = GAMES[game].script.path.parent.glob(f"{game}.*")
    ours = bare_words(" ".join(path.read_text(encoding="utf-8") for path in files))
    design = parse_design(text_of(game), Path("game.md"))
    parts = (*design.steps, *design.introduction, *design.margins)
    words = bare_words(" ".join(each.text for each in parts)).split()
    runs = (" ".join(words[at : at + 6]) for at in range(len(words) - 5))
    assert [run for run in runs if f" {run} " in ours] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["pig", "liars-dice", "mini-hanabi", "mendikot"])
def test_an_untouched_download_gets_a_report(bgb, corpus, game):
    done = bgb(corpus / "builtin" / f"{game}.md", "--effort", "quick", "--matches", "200")
    page = Path("reports", f"{game}.html").read_text(encoding="utf-8")
    assert done.code == 0 and 'data-basis="as-written"' in page
