"""The schemas of `compare`, `sweep` and `check` take real output, and refuse wrong output."""

import json
from functools import reduce
from operator import getitem

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from bgb_analyse.common.files import schema

COMMANDS = {
    "compare": ["a.md", "--set", "heads=0.9"],
    "sweep": ["a.md", "--vary", "heads=0.3,0.5", "--target", "length.turns.mean=3"],
    "check": [".", "--against", "HEAD", "--require", "seat.gap <= 0.1", "--no-reports"],
}
GONE = object()
WRONG = {
    "compare": {
        ("schema_version",): 2,
        ("before", "tables"): GONE,
        ("after", "basis"): "guessed",
        ("changes", "2", "seat.gap", "clear"): GONE,
        ("changes", "2", "seat.gap", "method"): "guessed",
        ("changes", "two"): {},
        ("rule_changes", 0, "setting"): 1,
        ("findings", "gone"): [{"kind": "dull"}],
    },
    "sweep": {
        ("points", 0, "tables", "2", "metrics", "length.turns.mean", "low"): "1",
        ("points", 0, "problem"): GONE,
        ("target", "goal"): "most",
        ("target", "nearest", 0, "again"): {},
        ("vary", "heads"): 0.3,
    },
    "check": {
        ("exit_code",): 3,
        ("designs", 0, "status"): "fine",
        ("designs", 0, "rule_changes"): GONE,
        ("designs", 0, "result", "tables"): [],
        ("designs", 0, "remarks", 0, "verdict"): GONE,
        ("designs", 0, "remarks", 0, "figure", "value"): None,
    },
}


def validator(name):
    registry = Registry().with_resources(
        (f"{each}.schema.json", Resource.from_contents(schema(each)))
        for each in ("result", *COMMANDS)
    )
    Draft202012Validator.check_schema(schema(name))
    return Draft202012Validator(schema(name), registry=registry)


@pytest.fixture
def output(bgb, coins, commit, tmp_path):
    coins("a.md")
    commit()
    coins("broken.md", "heads = "), coins("new.md")
    (tmp_path / "orphan.rules.toml").touch()
    cheap = ["--effort", "quick", "--matches", 400, "--json", "-"]
    return lambda *words: json.loads(bgb(*words, *cheap).out)


@pytest.mark.parametrize("name", COMMANDS)
def test_real_output_is_valid_and_wrong_output_is_not(output, name):
    document, judge = output(name, *COMMANDS[name], "--players", 2), validator(name)
    judge.validate(document)
    assert document.keys() == schema(name)["properties"].keys()
    for (*place, key), value in WRONG[name].items():
        spoilt = json.loads(json.dumps(document))
        parent = reduce(getitem, place, spoilt)
        parent.pop(key) if value is GONE else parent.update({key: value})
        assert not judge.is_valid(spoilt), (*place, key)


@pytest.mark.parametrize("target", [[], ["--target", "seat.gap=min"]])
def test_other_sweeps_are_valid(output, target):
    axes = ["--vary", "players=2..3", "--vary", "heads=0,0.5"]
    validator("sweep").validate(output("sweep", "a.md", *axes, *target))
