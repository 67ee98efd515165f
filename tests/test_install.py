"""The product works once installed, far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from bgb_analyse import __version__

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}

# These reach every library but numba, whose compiling is slow and which the main job covers.
LEANING_ON_LIBRARIES = (
    "cli/test_suggestions.py",
    "design",
    "report/test_page.py",
    "report/test_text.py",
    "rules",
    "solve/test_absorbing.py",
    "tweaks/test_requirements.py",
    "workbench/test_guards.py",
    "workbench/test_saving.py",
)

pytestmark = pytest.mark.slow


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def requirements(machine, *extras):
    """What pyproject.toml asks for on such a machine."""
    optional = PROJECT["optional-dependencies"]
    lines = chain(PROJECT["dependencies"], *(optional[extra] for extra in extras))
    return [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, lines)
        if each.name != PROJECT["name"] and (not each.marker or each.marker.evaluate(machine))
    ]


def oldest(machine, *extras):
    if sys.version_info >= (3, 13):
        pytest.skip("the oldest releases have no wheels for this Python")
    return [each.replace(">=", "==") for each in requirements(machine, *extras)]


def environment(folder, *wanted):
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / "bin"
    call(scripts / "pip", "install", "--no-compile", *wanted)
    return scripts


def from_a_wheel_on_the_oldest_releases(folder, machine):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, ROOT)
    scripts = environment(folder, *oldest(machine))
    call(scripts / "pip", "install", "--no-deps", *folder.glob("*.whl"))
    return scripts


INSTALLS = {
    "oldest": lambda folder: from_a_wheel_on_the_oldest_releases(folder, {}),
    "as on an Intel Mac": lambda folder: from_a_wheel_on_the_oldest_releases(folder, INTEL_MAC),
    "git": lambda folder: environment(folder, f"git+{ROOT.as_uri()}"),
}


@pytest.mark.parametrize("install", INSTALLS)
def test_the_main_job_runs_from_a_clean_install(install, tmp_path):
    scripts = INSTALLS[install](tmp_path)
    assert __version__ in call(scripts / "bgb-analyse", "--version")
    [package] = tmp_path.glob("env/lib/*/site-packages/bgb_analyse")
    assert (package / "py.typed").exists()
    games = "models/script/library/games/*"
    assert len(list(package.glob(games))) == len(list(ROOT.glob(f"bgb_analyse/{games}"))) > 0
    assert len(list(package.glob("schemas/*.json"))) == len(list(ROOT.glob("schemas/*.json")))

    # A track costs minutes more to compile, which is paid for only one series of numba.
    for name in ("liars_dice",) if "Intel" in install else ("liars_dice", "liar_liar"):
        design = shutil.copy(ROOT / "examples" / f"{name}.md", tmp_path)
        quick = ("--effort", "quick", "--players", "2", "--json", "-")
        result = json.loads(call(scripts / "bgb-analyse", design, *quick, cwd=tmp_path))
        assert "lying.value.typical" in result["tables"]["2"]["metrics"]
        assert (tmp_path / "reports" / f"{name}.html").stat().st_size > 1_000_000


def test_the_users_of_each_library_pass_on_its_oldest_release(tmp_path):
    scripts = environment(tmp_path, *oldest({}, "test", "cluster"))
    tests = (f"tests/{name}" for name in LEANING_ON_LIBRARIES)
    call(scripts / "python", "-m", "pytest", "-p", "no:cacheprovider", *tests, cwd=ROOT)


def test_the_cache_is_on_under_the_click_that_misread_our_flag(tmp_path):
    call(sys.executable, "-m", "pip", "install", "--target", tmp_path, "click==8.3.1")
    test = "tests/cli/test_commands.py::test_the_cache_is_on_unless_it_is_turned_off"
    call(sys.executable, "-m", "pytest", test, cwd=ROOT, env=os.environ | {"PYTHONPATH": tmp_path})


def test_an_intel_mac_needs_no_compiler():
    mac = ("--platform", "macosx_14_0_x86_64", "--python-version", "3.13", "--only-binary=:all:")
    pip = (sys.executable, "-m", "pip", "install", "--dry-run", "--target", "unused")
    call(*pip, *mac, *requirements(INTEL_MAC))
