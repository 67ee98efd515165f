"""The product works once installed, far from the checkout."""

import json
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

from bgb_analyse import __version__

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.slow


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel_on_the_oldest_dependencies(folder):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, ROOT)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    # The oldest releases have no wheels for later Pythons.
    oldest = project["dependencies"] if sys.version_info < (3, 13) else []
    return [*folder.glob("*.whl"), *(requirement.replace(">=", "==") for requirement in oldest)]


def git_url(_):
    return [f"git+{ROOT.as_uri()}"]


@pytest.mark.parametrize("source", [wheel_on_the_oldest_dependencies, git_url])
def test_the_main_job_runs_from_a_clean_install(source, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / "bin"
    call(scripts / "pip", "install", "--no-compile", *source(tmp_path))
    assert __version__ in call(scripts / "bgb-analyse", "--version")
    [package] = tmp_path.glob("env/lib/*/site-packages/bgb_analyse")
    assert (package / "py.typed").exists()
    games = "models/script/library/games/*"
    assert len(list(package.glob(games))) == len(list(ROOT.glob(f"bgb_analyse/{games}"))) > 0
    assert len(list(package.glob("schemas/*.json"))) == len(list(ROOT.glob("schemas/*.json")))

    for name in ("liars_dice", "liar_liar"):
        design = shutil.copy(ROOT / "examples" / f"{name}.md", tmp_path)
        quick = ("--effort", "quick", "--players", "2", "--json", "-")
        result = json.loads(call(scripts / "bgb-analyse", design, *quick, cwd=tmp_path))
        assert "lying.value.typical" in result["tables"]["2"]["metrics"]
        assert (tmp_path / "reports" / f"{name}.html").stat().st_size > 1_000_000
