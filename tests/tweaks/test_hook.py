"""What pre-commit runs, in the states in which it finds a repository."""

import re
import shutil
from pathlib import Path

import pytest

HOOK = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text("utf-8")


@pytest.fixture
def hook(bgb):
    words = re.search("entry: bgb-analyse (.*)", HOOK)[1].split()
    cheap = ["--matches", 400, "--require", "seat.gap <= 1"]
    return lambda: bgb(*words, ".", "--against", "HEAD", *cheap)


def test_it_runs_whatever_a_commit_touches():
    assert "always_run: true" in HOOK


def test_a_first_commit_has_only_new_files(hook, coins, git):
    assert hook().code == 0
    coins()
    git("add", ".")
    done = hook()
    assert (done.code, "The file is new" in done.out) == (0, True)


def test_untracked_drafts_are_left_alone_and_a_staged_script_is_seen(hook, coins, git, tmp_path):
    git("add", coins())
    coins("draft.md", "heads = ")
    (tmp_path / "draft2.rules").write_text("game(")
    done = hook()
    assert (done.code, "1 design: 1 passed" in done.out) == (0, True)
    git("add", "draft2.rules")
    assert hook().code == 2


def test_a_new_save_may_not_be_left_out_of_the_commit_that_deletes_the_old(
    hook, coins, commit, git
):
    old = coins("roll-and-move-a1b2c3.md")
    old.write_text(old.read_text() + "\n## Its blocks\n\n- Core mechanic: roll and move\n")
    commit()
    new = old.rename(old.with_name("roll-and-move-d4e5f6.md"))
    git("add", "--update")
    done = hook()
    assert (done.code, f"replace {old.name}" in done.out) == (1, True)
    git("add", new)
    assert hook().code == 0


def test_figures_may_not_rest_on_what_is_not_committed(hook, coins, commit, git):
    coins(rules="heads = 0.4")
    commit()
    git("rm", "--cached", "coins.rules.toml")
    done = hook()
    assert (done.code, "coins.rules.toml was read, but" in done.out) == (1, True)


def test_a_rules_file_whose_design_is_no_longer_tracked_is_an_orphan(hook, coins, commit, git):
    coins(rules="heads = 0.4")
    commit()
    git("rm", "--cached", "coins.md")
    assert "no design" in hook().out


def test_the_index_that_git_names_is_the_one_read(hook, coins, commit, git, tmp_path, monkeypatch):
    coins()
    commit()
    shutil.copy(tmp_path / ".git/index", tmp_path / ".git/next-index")
    coins("later.md", "heads = ")
    git("add", ".")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    assert hook().code == 0
