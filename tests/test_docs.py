"""The manual's commands run, its links lead somewhere, and its generated pages are current."""

import inspect
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from jsonschema import ValidationError, validate

import bgb_analyse
from bgb_analyse.common.files import schema
from bgb_analyse.models import MODELS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(fences(page, "console")).replace("\\\n", "").splitlines()
    spelled_out = (
        line.replace("python3 run.py examples", "bgb-analyse examples") for line in lines
    )
    return [line[2:] for line in spelled_out if line.startswith("$ bgb-analyse")]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")


@pytest.mark.slow
@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_commands_run(page, checkout):
    for command in commands(page):
        expected = int(code[1]) if (code := re.search(r"# exits? (\d)", command)) else 0
        if re.match(r"bgb-analyse (examples|compare|replay)", command):  # these may train players
            command = f"{command.partition('#')[0]} --effort quick"
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        assert done.returncode == expected, (command, done.stderr)


@pytest.mark.slow
def test_the_python_example_runs(checkout, capsys):
    [code] = fences(ROOT / "docs" / "python.md", "python")
    exec(code, {})
    assert "simulated" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_shows_the_sample_and_the_script_as_they_are():
    shown = fences(ROOT / "README.md", "text") + fences(ROOT / "README.md", "python")
    files = ("reports/samples/liars_dice.txt", "examples/bold_dice.rules")
    assert shown == [(ROOT / name).read_text(encoding="utf-8") for name in files]


def test_generated_files_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "run python docs/generate.py"


def test_the_rules_schema_takes_real_rules_files_and_no_typos():
    examples = [
        tomllib.loads(path.read_text("utf-8")) for path in ROOT.glob("examples/*.rules.toml")
    ]
    for table in (*examples, *(p.table for model in MODELS for p in model.spec.presets.values())):
        validate(table, schema("rules"))
    with pytest.raises(ValidationError):
        validate({"table": {"stile": "typical"}}, schema("rules"))


def test_the_python_page_has_every_public_name_and_the_real_arguments():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in set(bgb_analyse.__all__) - {"__version__"}:
        public = getattr(bgb_analyse, name)
        if inspect.isfunction(public):
            bare = [
                inspect.Parameter(each.name, each.kind)
                for each in inspect.signature(public).parameters.values()
            ]
            name += str(inspect.Signature(bare))
        assert f"`{name}`" in page
