import re
import shutil
from pathlib import Path

import pytest

from bgb_analyse import Options, check

STEADY = "abs(change(length.turns.mean)) <= 10%"


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def test_a_tweak_fails_its_revert_passes_and_a_broken_file_is_trouble(
    bgb, design_repo, git, commit
):
    words = ["check", ".", "--against", git("rev-parse", "HEAD").strip(), "--effort", "quick"]
    design = design_repo / "designs/tavern_cups.md"
    design.write_text(design.read_text("utf-8").replace("three dice", "five dice"), "utf-8")
    commit()
    done = bgb(*words, "--annotations")
    summary = (design_repo / "reports/check/summary.md").read_text("utf-8")
    assert done.code == 1
    assert "- dice: 3 → 5" in summary
    assert re.search(r"player match is [\d.]+ minutes longer", summary)
    assert "::error file=designs/tavern_cups.md,line=10," in done.out

    git("revert", "--no-edit", "HEAD")
    assert bgb(*words).code == 0

    design.write_text(design.read_text("utf-8") + '\n```json\n{"mechanics": {\n```\n', "utf-8")
    commit()
    assert bgb(*words).code == 2


def test_the_rules_file_is_read_from_the_commit_and_the_tree_is_untouched(coins, commit, tmp_path):
    coins("my games/café.md", "heads = 0.5")
    commit()
    coins("my games/café.md", "heads = 0.25")
    before = snapshot(tmp_path)
    [design] = check(tmp_path, require=[STEADY], against="main").designs
    assert snapshot(tmp_path) == before
    assert design.status == "failed"
    assert design.outcomes[0].figure.value == pytest.approx(2, abs=0.1)
    assert design.outcomes[0].bounds == pytest.approx((-0.2, 0.2), abs=0.01)


def test_a_linked_design_is_followed_within_the_commit(coins, commit, tmp_path):
    (tmp_path / "link.md").symlink_to(coins().name)
    commit()
    assert (
        check(tmp_path / "link.md", require=[STEADY], against="HEAD").designs[0].status == "passed"
    )


def test_a_hook_s_variables_do_not_mislead(coins, commit, tmp_path, monkeypatch):
    design = coins("designs/coins.md")
    commit()
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert check(design, require=[STEADY], against="HEAD").designs[0].status == "passed"


def test_new_and_mended_files_are_not_failed_nor_passed_in_silence(bgb, coins, commit):
    coins("mended.md", "heads = ")
    commit()
    coins("mended.md", "heads = 0.5")
    coins("new.md")
    done = bgb("check", ".", "--against", "HEAD", "--require", STEADY, "--no-reports")
    assert (done.code, "2 with warnings" in done.out) == (0, True)
    assert "The file is new" in done.out
    assert "could not be analysed at the earlier commit" in done.out


@pytest.mark.parametrize("text", ["", "Nothing here"])
def test_a_design_that_was_wiped_is_not_passed_over(bgb, design_repo, text):
    (design_repo / "designs/tavern_cups.md").write_text(text)
    done = bgb("check", ".", "--against", "HEAD", "--effort", "quick", "--no-reports")
    assert (done.code, "It was a design" in done.out) == (2, True)


@pytest.mark.parametrize(
    "ref", ["mian", "", "--output=x", "-h", "HEAD~5", "HEAD:coins.md", "a\nHEAD"]
)
def test_a_bad_ref_exits_2(bgb, coins, commit, tmp_path, ref):
    coins()
    commit()
    before = snapshot(tmp_path)
    done = bgb("check", ".", f"--against={ref}")
    assert (done.code, "Unknown git ref" in done.err) == (2, True)
    assert ("Did you mean 'main'" in done.err) == (ref == "mian")
    assert not (ref.startswith("HEAD") and "Did you mean" in done.err)
    assert snapshot(tmp_path) == before


def test_a_real_ref_may_start_with_a_dash(bgb, coins, commit, git):
    coins()
    commit()
    git("update-ref", "refs/heads/-odd", "HEAD")
    assert bgb("check", ".", "--against=-odd", "--require", STEADY, "--no-reports").code == 0


def test_outside_a_repository(bgb, coins, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    done = bgb("check", coins(), "--against", "main")
    assert (done.code, "needs a git repository" in done.err) == (2, True)


def test_a_named_rules_file_that_is_new_does_not_apply_to_the_past(coins, commit, tmp_path):
    design = coins(rules="heads = 0.5")
    commit()
    (tmp_path / "try.toml").write_text("heads = 0.25")
    options = Options(rules=tmp_path / "try.toml")
    [found] = check(design, options, require=STEADY, against="HEAD").designs
    assert found.outcomes[0].figure.value == pytest.approx(2, abs=0.1)


@pytest.mark.slow
def test_an_edited_plugin_is_not_taken_for_no_change(coins, commit, examples, tmp_path):
    plugin = Path(shutil.copy(examples / "plugins" / "beetle.py", tmp_path))
    design = coins(rules='model = "beetle"')
    commit()

    def verdict():
        options = Options(plugins=plugin, players=2, matches=200)
        [found] = check(design, options, require=STEADY, against="HEAD").designs
        return found.outcomes[0].verdict

    assert verdict() == "met"
    plugin.write_text(plugin.read_text("utf-8") + "EDITED = True\n", "utf-8")
    assert verdict() == "not judged"
