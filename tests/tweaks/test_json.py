"""The keys that scripts may rely on are those in the manual."""

import json
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "json.md").read_text(encoding="utf-8")
DESCRIBED_ELSEWHERE = {"result", "before", "after", "settings", "vary", "tables", "rivals"}


def keys(document):
    if isinstance(document, list):
        return {key for item in document for key in keys(item)}
    if not isinstance(document, dict):
        return set()
    inner = [value for key, value in document.items() if key not in DESCRIBED_ELSEWHERE]
    return {key for key in document if re.fullmatch("[a-z_]+", key)} | keys(inner)


@pytest.mark.parametrize(
    "words",
    [
        ["a.md", "b.md"],
        ["compare", "a.md", "--set", "heads=0.3"],
        ["sweep", "a.md", "--vary", "heads=0.3,0.5", "--target", "length.turns.mean=3"],
        ["check", ".", "--against", "HEAD"],
    ],
)
def test_every_key_is_in_the_manual(bgb, coins, commit, words):
    coins("a.md"), coins("b.md")
    commit()
    document = json.loads(bgb(*words, "--effort", "quick", "--json", "-").out)
    assert document["schema_version"] == 1
    assert keys(document) - {"unfinished"} <= set(re.findall(r"`(\w+)`", PAGE))


def test_each_of_several_results_names_its_file(bgb, coins):
    coins("a.md", "heads = 0.25"), coins("b.md", "heads = 0.75")
    designs = json.loads(bgb("a.md", "b.md", "--effort", "quick", "--json", "-").out)["designs"]
    heads = {each["path"]: each["result"]["settings"]["heads"]["value"] for each in designs}
    assert heads == {"a.md": 0.25, "b.md": 0.75}
