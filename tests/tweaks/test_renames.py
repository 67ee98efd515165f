"""The builder gives every save a new name, and a rules file or script goes by the old one."""

import json
import shutil
from pathlib import Path

import pytest

from bgb_analyse import InputError, Options, check, explain
from bgb_analyse.api.companions import save_family
from bgb_analyse.api.history import find_commit
from bgb_analyse.api.renames import find_renames

STEADY = "abs(change(length.turns.mean)) <= 10%"
OLD, NEW = "roll-and-move-a1b2c3", "roll-and-move-d4e5f6"
SCRIPT = 'game("Race", players=2)\nfor p in turns():\n    if roll(6) > 3:\n        win(p)\n'
FEW = Options(players=2, matches=400)


@pytest.fixture
def save(coins):
    """Writes a design as the builder saves one, with its chance of a head in a fence."""

    def write(name, heads=None, story="Foxes race to the henhouse.", rules="", day=1):
        path = coins(f"{name}.md", rules)
        story += f"\n\n```bgb-analyse\nheads = {heads}\n```" * bool(heads)
        state = {"mechanics": {}, "narrative": story, "savedAt": f"2026-12-0{day}T09:00:00Z"}
        path.write_text(
            f"# A board game designed in boardgameBuilder\n\nSaved {day} December. To carry on, "
            f"open it.\n\n## How to play\n\n1. Toss.\n\n## How our game plays\n\n{story}\n\n"
            f"## Saved state\n\n```json\n{json.dumps(state)}\n```\n"
        )
        return path

    return write


def checked(folder, **flags):
    found = check(folder, FEW, require=STEADY, against="main", **flags)
    return {design.path.name: design for design in found.designs}


def said(design):
    return {remark.subject: remark.status for remark in design.remarks}


@pytest.mark.parametrize("how", ["untracked", "staged", "committed"])
@pytest.mark.parametrize("name", [NEW, "roll-and-move-bidding-0f0f0f", f"moved/{OLD}"])
def test_a_new_save_is_compared_with_the_one_it_replaces(bgb, save, git, commit, how, name):
    old = save(OLD, 0.5)
    commit()
    git("switch", "-c", "tweak")
    old.unlink()
    save(name, 0.25, "Now hens chase the foxes home again, and nothing is as it was.", day=2)
    {"untracked": list, "staged": lambda: git("add", "."), "committed": commit}[how]()
    words = ["--against", "main", "--require", STEADY, "--matches", 400, "--players", 2]
    done = bgb("check", ".", *words, "--no-reports", "--json", "-")
    [design] = json.loads(done.out)["designs"]
    assert (done.code, design["renamed_from"]) == (1, old.name)
    assert design["rule_changes"] == [{"setting": "heads", "before": 0.5, "after": 0.25}]
    assert f"Taken to be {old.name}" in done.err
    assert ("That is a guess" in done.err) == ("bidding" in name)


def test_a_rules_file_that_moves_with_its_design_passes(save, commit, tmp_path):
    old = save(OLD, rules="heads = 0.25")
    commit()
    old.unlink(), old.with_suffix(".rules.toml").unlink()
    save(NEW, rules="heads = 0.25", day=2)
    [design] = checked(tmp_path, strict=True).values()
    assert (design.status, said(design)) == ("passed", {"renamed": "passed"})


def test_two_games_of_one_mechanic_are_told_apart_and_that_is_called_a_guess(
    save, commit, tmp_path
):
    stories = {
        "a": "Foxes race over the hill to the henhouse",
        "b": "Boats drift down a long river",
    }
    olds = [save(f"roll-and-move-{key * 6}", 0.5, story) for key, story in stories.items()]
    commit()
    for old, digit, story in zip(olds, "21", stories.values(), strict=True):
        old.unlink()
        save(f"roll-and-move-{digit * 6}", 0.5, f"{story}, at night", day=2)
    first, second = checked(tmp_path).values()
    assert [second.renamed_from, first.renamed_from] == olds
    assert said(first) == said(second) == {"renamed": "warning"}


def test_a_tie_is_not_broken(save, commit, tmp_path):
    olds = [save(OLD, 0.5), save("roll-and-move-000000", 0.5)]
    commit()
    for old in olds:
        old.unlink()
    save(NEW, 0.25)
    [design] = checked(tmp_path, strict=True).values()
    assert (design.renamed_from, said(design)) == (None, {"not compared": "failed"})
    assert all(old.name in design.remarks[0].text for old in olds)


def test_a_save_beside_the_last_one_is_not_just_new(save, commit, tmp_path):
    save(OLD, rules="heads = 0.25")
    commit()
    save(NEW, day=2)
    design = checked(tmp_path)[f"{NEW}.md"]
    assert said(design) == {"not compared": "warning", "check the file": "warning"}
    assert checked(tmp_path, strict=True)[f"{NEW}.md"].status == "failed"


def test_another_game_is_not_taken_for_a_deleted_one(save, coins, commit, tmp_path):
    old = save("liars-castle", 0.25)
    commit()
    old.unlink()
    coins("liars-tavern.md")
    [design] = checked(tmp_path, strict=True).values()
    assert (design.renamed_from, design.status) == (None, "warning")
    assert "not taken for liars-castle.md" in design.remarks[0].text


@pytest.mark.parametrize(("strict", "status"), [(False, "warning"), (True, "failed")])
def test_a_rules_file_left_behind_is_named_from_both_ends(save, commit, tmp_path, strict, status):
    old = save(OLD, rules="heads = 0.5")
    commit()
    old.rename(tmp_path / f"{NEW}.md")
    designs = checked(tmp_path, strict=strict)
    assert said(designs[f"{OLD}.rules.toml"]) == {"no design": status}
    assert said(designs[f"{NEW}.md"]) == {"renamed": "passed", "left behind": status}
    assert f"as {NEW}.rules.toml" in designs[f"{NEW}.md"].remarks[1].text


def test_a_rename_that_loses_its_rules_file_fails_when_strict(save, commit, tmp_path):
    old = save(OLD, 0.5, rules=f'require = ["{STEADY}"]')
    commit()
    old.rename(tmp_path / f"{NEW}.md"), old.with_suffix(".rules.toml").unlink()
    assert said(checked(tmp_path, strict=True)[f"{NEW}.md"])["rules dropped"] == "failed"


def test_a_save_of_other_mechanics_is_another_game(examples, commit, tmp_path):
    old = Path(shutil.copy(examples / "pig.md", tmp_path / "push-your-luck-a1b2c3.md"))
    commit()
    old.unlink()
    new = Path(shutil.copy(examples / "snakes.md", tmp_path / f"{NEW}.md"))
    renames = find_renames(find_commit("HEAD", tmp_path), [new], Path.exists)
    assert (renames.found, renames.deleted) == ({}, [old])


def test_a_word_is_not_taken_for_a_saves_hash():
    names = ("roll-and-move-expert.md", "roll-and-move-k3x9zq.md", "roll-and-move-abcdef.md")
    assert [save_family(Path(name)) for name in names] == [None, *["roll-and-move"] * 2]


def test_a_deleted_rules_file_warns(coins, commit, tmp_path):
    design = coins(rules=f'require = ["{STEADY}"]')
    commit()
    design.with_suffix(".rules.toml").unlink()
    assert said(checked(tmp_path, strict=True)["coins.md"]) == {"rules dropped": "warning"}


def test_only_orphans_are_warned_of(coins, tmp_path):
    coins(rules="heads = 0.5")
    for name in ("lost.rules.toml", "given.rules.toml", "try.toml", "spare.rules.toml"):
        (tmp_path / name).write_text("heads = 0.5")
    (tmp_path / "bgb-analyse.toml").write_text('exclude = ["spare.*"]')
    options = Options(rules=tmp_path / "given.rules.toml", matches=400)
    found = check(tmp_path, options, require="seat.gap <= 1")
    statuses = {design.path.name: design.status for design in found.designs}
    assert (statuses, found.passed_over) == (
        {"coins.md": "passed", "lost.rules.toml": "warning"},
        (),
    )


@pytest.mark.slow
def test_a_script_may_stand_alone_unless_it_had_a_design(coins, commit, tmp_path):
    design = coins("had.md")
    for name in ("had", "alone", OLD):
        (tmp_path / f"{name}.rules").write_text(SCRIPT)
    commit()
    design.unlink()
    orphans = [name for name, found in checked(tmp_path).items() if "no design" in said(found)]
    assert orphans == ["had.rules", f"{OLD}.rules"]


@pytest.mark.parametrize(
    ("left", "warns"),
    [
        (f"{OLD}.rules.toml", True),
        (f"{OLD}.rules", True),
        ("bidding-a1b2c3.rules.toml", True),
        ("boardgame-design (1).rules.toml", True),
        ("liars-tavern.rules.toml", False),
        (f"{NEW}.rules.toml", False),
    ],
)
def test_every_command_warns_of_what_an_earlier_save_left(save, tmp_path, left, warns):
    (tmp_path / left).write_text("heads = 0.25" if left.endswith("toml") else SCRIPT)
    warnings = explain(save(NEW)).design.warnings
    assert [left in warning for warning in warnings] == [True] * warns


def test_a_refusal_names_what_was_left(tmp_path):
    (tmp_path / f"{OLD}.rules.toml").write_text('model = "track"')
    (tmp_path / f"{NEW}.md").write_text("# Ours\n\n## Its blocks\n\n- Theme: fantasy\n")
    with pytest.raises(InputError, match=f"{OLD}.rules.toml is not read"):
        explain(tmp_path / f"{NEW}.md")
