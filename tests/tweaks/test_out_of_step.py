"""A design's text was edited, and the rules file or script that is played in its place was not."""

import shutil

import pytest

from bgb_analyse import Options, explain
from bgb_analyse.api.history import find_commit
from bgb_analyse.api.past import find_pasts

SCRIPT = 'game("Race", players=2)\nfor p in turns():\n    if roll(6) > 3:\n        win(p)\n'
FERRY, CUPS = "design-repo/designs/ferry_race.md", "design-repo/designs/tavern_cups.md"
TRACK = {".rules.toml": 'model = "track"\nlength = 40\n'}
WHIRLPOOLS = ("two whirlpools", "five whirlpools")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def remarks(design):
    commit = find_commit("HEAD", design.parent)
    past = find_pasts({design: commit}, lambda path: path.exists())[design]
    old = commit.rules(design, Options())
    return past.out_of_step(old, explain(design), Options(), "warning")


CASES = [
    (FERRY, TRACK, WHIRLPOOLS, True),
    (FERRY, {".rules": SCRIPT}, WHIRLPOOLS, True),
    (FERRY, TRACK, ("Whoever starts later starts further on. ", ""), True),
    (FERRY, TRACK, ('["roll-and-move"]', '["roll-and-move", "special-squares"]'), True),
    (FERRY, TRACK, ("# Ferry Race", "# Ferry Race to 60"), True),
    (FERRY, TRACK, ("3 min", "3 min\n- This version: to square 60"), True),
    (FERRY, TRACK, ("# Ferry Race", "# The Ferryman"), False),
    (FERRY, TRACK, ("3 min", "4 min"), False),
    (FERRY, TRACK, ("the ferry. The", "the ferry.\nThe"), False),
    ("canvas.md", TRACK, ("Foxes race", "Hens race"), True),
    ("canvas.md", TRACK, ("11:20", "12:45"), False),
    (CUPS, {".rules.toml": "dice = 2"}, ("three dice", "five dice"), True),
    (CUPS, {".rules.toml": "dice = 2"}, ("three dice", "two dice"), False),
    (CUPS, {".rules.toml": "players = 2"}, ("2–4 players", "2–6 players"), True),
    (CUPS, {".rules.toml": "faces = 6"}, ("three dice", "five dice"), False),
    (CUPS, {".rules.toml": 'preset = "perudo"'}, ("Ones are wild.", ""), True),
    (CUPS, {}, ("an evening", "a party"), False),
]


@pytest.mark.parametrize(
    ("example", "beside", "change", "stale"),
    [*CASES[:2], *(pytest.param(*case, marks=pytest.mark.slow) for case in CASES[2:])],
)
def test_what_is_out_of_step(examples, tmp_path, commit, example, beside, change, stale):
    design = tmp_path / "ours.md"
    shutil.copy(examples / example, design)
    for ending, text in beside.items():
        design.with_suffix(ending).write_text(text)
    commit()
    edit(design, *change)
    assert ["ours.rules" in remark.text for remark in remarks(design)] == [True] * stale
    for ending, text in beside.items():
        design.with_suffix(ending).write_bytes(text.replace("\n", "\r\n").encode())
        assert len(remarks(design)) == stale
        design.with_suffix(ending).write_text(f"{text}\n# Still right.\n")
    assert remarks(design) == []


@pytest.mark.slow
def test_it_warns_and_strict_fails_it(bgb, design_repo):
    edit(design_repo / "designs/ferry_race.md", *WHIRLPOOLS)
    words = ["check", "designs/ferry_race.md", "--against", "HEAD", "--effort", "quick"]
    done = bgb(*words, "--no-reports")
    assert (done.code, "warning out of step (line 6)" in done.out) == (0, True)
    assert bgb(*words, "--no-reports", "--strict").code == 1
