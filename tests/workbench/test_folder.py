"""Picking and adding designs."""

import pytest

from bgb_analyse import explain
from bgb_analyse.workbench.controls import controls
from bgb_analyse.workbench.folder import Folder, library
from tests.workbench.games import LINK, RACE


def test_the_list_has_designs_and_neither_notes_nor_companions(folder):
    (folder / "README.md").write_text("# Our games\n")
    (folder / "liars_dice.rules").write_text(RACE)
    (folder / "old").mkdir()
    (folder / "old" / "first.rules").write_text(RACE)
    names = {name for name, _ in Folder(folder).designs()}
    assert names == {
        "liar_liar.md",
        "liars_dice.md",
        "old/first.rules",
        "race.rules",
        "tall_fish.rules",
    }


def test_a_dropped_file_never_replaces_another_or_takes_its_rules(folder, examples):
    served, dice = Folder(folder), (examples / "liars_dice.md").read_bytes()
    assert served.add_file("liars_dice.md", dice) == "liars_dice.md"
    newer = dice + b"\n"
    assert served.add_file("liars_dice.md", newer) == "liars_dice-2.md"
    assert served.add_file("liars_dice.md", newer) == "liars_dice-2.md"
    assert served.add_file("liars_dice.rules", RACE.encode()) == "liars_dice-3.rules"
    assert served.add_file("../../.hidden.md", dice) == "hidden.md"
    assert served.add_file("mine.rules.txt", RACE.encode("utf-16")) == "mine.rules"
    assert (folder / "liars_dice.md").read_bytes() == dice
    assert explain(folder / "liars_dice.md").model == "dice-bidding"


def test_the_library_never_opens_a_game_that_was_edited(page, folder):
    for name in ("perudo.md", "perudo-2.md"):
        assert page.post("/add", game="dice-bidding/perudo") == [{"design": name}]
        assert explain(folder / name).values["dice"] == 5
        assert "saved" in page.save(name, page.edits(name, settings={"dice": "2"}))


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("notes.md", b"Buy milk.", "holds no game"),
        ("photo.md", b"\x89PNG\0\0\0", "photo.md: This is not a text file"),
        ("game.docx", b"PK", "is no design"),
    ],
)
def test_what_is_no_design_is_not_kept(page, folder, name, data, words):
    before = sorted(folder.iterdir())
    assert words in page.post("/add", {"file": name}, data=data)[0]["error"]["message"]
    assert sorted(folder.iterdir()) == before


def test_a_pasted_link_is_the_game_that_the_command_line_makes_of_it(page, folder):
    kept = explain(folder / page.post("/add", link=LINK)[0]["design"])
    assert (kept.values, kept.script_text) == (explain(LINK).values, explain(LINK).script_text)
    assert "cut short" in page.post("/add", link=LINK[:50])[0]["error"]["message"]
    assert "no share link" in page.post("/add", link="race.rules")[0]["error"]["message"]


@pytest.mark.slow
@pytest.mark.parametrize("game", library())
def test_every_library_game_opens_with_controls_that_hold_its_values(page, folder, game):
    name = page.post("/add", game=game)[0]["design"]
    assert page.client.get("/bench", query_string={"design": name}).status_code == 200
    rules = explain(folder / name)
    assert rules.model == game.partition("/")[0]
    typed = {c.name: c.saved for group in controls(rules, rules).values() for c in group if c.saved}
    assert "saved" in page.save(name, page.edits(name, settings=typed))
    assert explain(folder / name).values == rules.values
