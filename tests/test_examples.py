"""Whatever we offer as a design opens in boardgameBuilder, and the example repository is sound."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from bgb_analyse.design.loader import load_design
from bgb_analyse.design.vocabulary import BLOCKS

ROOT = Path(__file__).parents[1]
REPO = ROOT / "examples" / "design-repo"
DESIGNS = [path for path in sorted(ROOT.glob("examples/**/*.md")) if path.name != "README.md"]
FIRST_ON_NODE_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6}


def opened(data):
    """Open game parses all from the first json fence to a closing fence that ends the file."""
    _, _, rest = data.decode().partition("```json\n")
    body, fence, after = rest.rpartition("\n```")
    try:
        state = json.loads(body) if fence and not after.strip() else None
    except ValueError:
        return None
    return state if isinstance(state, dict) else None


@pytest.mark.parametrize("path", DESIGNS, ids=lambda path: path.name)
def test_an_example_opens_with_all_its_blocks(path):
    slots = opened(path.read_bytes())["mechanics"]
    placed = {
        block: slot
        for slot, held in slots.items()
        for block in ([held] if isinstance(held, str) else held)
    }
    design = load_design(path)
    assert placed == {block: BLOCKS[block].slot for block in design.blocks}
    assert design.warnings == ()


def test_where_a_fence_does_harm():
    text, fence = (ROOT / "examples/pig.md").read_bytes(), b"```bgb-analyse\nlength = 50\n```\n\n"
    assert opened(text.replace(b"## Saved state", fence + b"## Saved state"))
    assert not opened(text + fence)
    assert not opened(text.replace(b"\n", b"\r\n"))
    assert not opened(b"```json\n{}\n```\n" + text)


def test_a_design_that_the_manual_shows_opens():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        text = page.read_text("utf-8")
        for _, shown in re.findall(r"^(`{3,}|~{3,})(?:markdown|md)\n(.*?)^\1$", text, re.M | re.S):
            assert opened(shown.encode()), page.name


def test_a_checkout_on_windows_keeps_lf(tmp_path):
    def git(*words):
        command = ["git", "-C", tmp_path, "-c", "core.autocrlf=true", *words]
        subprocess.run(command, check=True, capture_output=True)

    (tmp_path / ".gitattributes").write_bytes((REPO / ".gitattributes").read_bytes())
    design = tmp_path / "ours.md"
    design.write_bytes((REPO / "designs/ferry_race.md").read_bytes().replace(b"\n", b"\r\n"))
    git("init")
    git("add", ".")
    design.unlink()
    git("checkout-index", "--all", "--force")
    assert opened(design.read_bytes())


def test_the_workflow_runs_for_a_fork_and_on_node_24():
    workflow = (REPO / ".github/workflows/designs.yml").read_text("utf-8")
    assert not re.search(r"\b(vars|secrets)\.", workflow)
    for action, version in re.findall(r"uses: (\S+)@v(\d+)", workflow):
        assert int(version) >= FIRST_ON_NODE_24[action.removeprefix("actions/")]
