"""Save writes the rules file or the script, and nothing is ever lost."""

import pytest

from bgb_analyse import Options, explain, init
from tests.workbench.games import RACE

CHANGES = {"dice": "4", "pace.bid": "5", "table.style": "trusting"}
MEANT = {"dice": 4, "pace.bid": 5, "table.style": "trusting"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "old",
    [
        "",
        "faces = 8  # mine",
        "faces = 8  # mine\r\ndice = 2\r\n",
        "faces = 8  # mine\ndice = [\n  2,\n  3,\n]\n[pace]\nreveal = 9\nbid = 1\n",
        "faces = 8  # mine\npace.reveal = 9\ntable.lie_rate = 0.2\npace.bid = 1\n",
        'faces = 8  # mine\n"pace.bid" = 1\ntable = {lie_rate = 0.2}\n',
        "```toml\nfaces = 8  # mine\nloss = winner\nlie = “unsure”\n[table]\n```\n",
    ],
)
def test_settings_go_into_the_rules_file_and_the_rest_of_it_stays(page, folder, old):
    design, rules_file = folder / "liars_dice.md", folder / "liars_dice.rules.toml"
    rules_file.write_bytes(old.encode())
    untouched, wanted = design.read_bytes(), explain(design, Options(settings=MEANT)).values
    saved = page.save(design.name, page.edits(design.name, settings=CHANGES))
    assert saved == {"saved": [rules_file.name]}
    assert explain(design).values == wanted
    assert design.read_bytes() == untouched
    new = rules_file.read_bytes().decode()
    assert ("# mine" in new, "\r\n" in new) == ("# mine" in old, "\r\n" in old)


def test_the_comments_of_init_are_kept(page, folder):
    comments = init(folder / "liar_liar.md").read_text().splitlines()
    changes = {"counters.lie_cards.supply": "12", "levels": "[20, 16, 12, 8]", "pace.card": "30"}
    assert "saved" in page.save("liar_liar.md", page.edits("liar_liar.md", settings=changes))
    assert {*comments} < {*(folder / "liar_liar.rules.toml").read_text().splitlines()}
    values = explain(folder / "liar_liar.md").values
    assert (values["counters"]["lie_cards"]["supply"], values["levels"]) == (12, [20, 16, 12, 8])


def test_a_script_goes_beside_its_design_and_a_lone_one_into_its_own_file(page, folder):
    before, longer = contents(folder), RACE.replace("10,", "30,")
    for design, written in (("liars_dice.md", "liars_dice.rules"), ("race.rules", "race.rules")):
        assert page.save(design, page.edits(design, script=longer)) == {"saved": [written]}
        assert explain(folder / design).values["goal"] == 30
    assert contents(folder) == before | dict.fromkeys(
        ("liars_dice.rules", "race.rules"), longer.encode()
    )


@pytest.mark.parametrize("file", ["race.rules", "race.rules.toml"])
def test_nothing_is_saved_over_a_change_made_outside(page, folder, file):
    edits = page.edits("race.rules", script=RACE + "# mine\n", settings={"goal": "20"})
    with (folder / file).open("a") as outside:
        outside.write("# theirs\n")
    before = contents(folder)
    assert f"{file} changed outside" in page.save("race.rules", edits)["error"]["message"]
    assert contents(folder) == before


@pytest.mark.parametrize(
    "edits", [{"script": RACE + "wibble()\n"}, {"settings": {"goal": "0"}, "script": RACE + "\n"}]
)
def test_what_cannot_be_played_is_not_saved(page, folder, edits):
    before = contents(folder)
    assert "error" in page.save("race.rules", page.edits("race.rules", **edits))
    assert contents(folder) == before


def test_neither_the_design_nor_a_strangers_file_is_written_under_another_name(page, folder):
    (folder / "liar_liar.rules").write_text("SUBSYSTEM==usb\n")
    (folder / "liars_dice.rules").symlink_to("liars_dice.md")
    before = contents(folder)
    for design in ("liar_liar.md", "liars_dice.md"):
        assert "error" in page.save(design, page.edits(design, script=RACE))
    assert contents(folder) == before


@pytest.mark.parametrize("text", ["", "x", "# to do\n"])
def test_text_that_is_no_script_neither_plays_the_design_nor_replaces_its_script(
    page, folder, text
):
    (folder / "liars_dice.rules").write_text(RACE)
    edits = page.edits("liars_dice.md", script=text)
    assert page.shown("/figures", "liars_dice.md", edits=edits)["error"]["line"] == 1
    assert "starts with game" in page.save("liars_dice.md", edits)["error"]["message"]
    assert (folder / "liars_dice.rules").read_text() == RACE


def test_a_saved_file_keeps_its_permissions(page, folder):
    (folder / "race.rules").chmod(0o640)
    assert "saved" in page.save("race.rules", page.edits("race.rules", script=RACE + "\n"))
    assert (folder / "race.rules").stat().st_mode & 0o777 == 0o640
