import shutil
import subprocess

import pytest

from bgb_analyse.api import understand
from tests.analysis.coins import COINS
from tests.cli.conftest import bgb as bgb


@pytest.fixture(autouse=True)
def off_github(monkeypatch):
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def coins(tmp_path, monkeypatch):
    """Writes designs of a game whose answers are known, and which needs no kernel."""
    monkeypatch.setattr(understand, "MODELS", (COINS,))

    def write(name="coins.md", rules="", title="Coins"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {title}\n\n- Players: 2-3\n\n## How to play\n\n1. Toss.\n", "utf-8")
        if rules:
            path.with_suffix(".rules.toml").write_text(rules, "utf-8")
        return path

    return write


@pytest.fixture
def git(tmp_path):
    """Runs git in a new repository."""

    def run(*words):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        command = ["git", "-C", tmp_path, *who, "-c", "commit.gpgsign=false", *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    run("init", "--initial-branch=main")
    return run


@pytest.fixture
def commit(git):
    def run():
        git("add", "--all")
        git("commit", "-m", "Tweak")

    return run


@pytest.fixture
def design_repo(tmp_path, examples, commit):
    shutil.copytree(examples / "design-repo", tmp_path, dirs_exist_ok=True)
    (tmp_path / ".gitignore").write_text("reports/\n")
    commit()
    return tmp_path
