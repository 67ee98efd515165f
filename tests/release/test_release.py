"""Later code may add to what the release gave, but nothing may go or change."""

import json
from math import hypot, isclose

import pytest

from tests.release import record

RECORDED = json.loads(record.RECORDING.read_text(encoding="utf-8"))

METHODS = ["exact", "bounded", "simulated", "chain", "approximate"]  # the most trustworthy first
SAMPLED = ("simulated", "chain")
ROUNDING = 1e-9

# Five standard errors, where a 95% interval has two: by Student's t on 40 batches, a thousand
# figures from other random numbers then all pass 99 times in 100.
WIDENING = 2.5

# These rest on the best player found, and their intervals leave out the luck of the search.
TRAINING_LUCK = {
    ("lying.value.", "lying.free_win.", "lying.honest_win.", "skill.strong_", "skill.edge"): 0.03,
    # Liars that do equally well lie at very different rates: 63% on one seed, 100% on another.
    ("lying.rate.", "lying.false_rate."): 1,
}

# Whether these lists hold anything depends on the random numbers.
MAY_BE_EMPTY = ("findings[]", "rivals[]")

# Presets that had a published game's rules wrong, with the settings that play them as they were.
CORRECTED = {
    "preset bluff": {"ones_bids": "perudo"},
    "preset perudo": {"exact_call_in_palifico": True, "exact_call_with_two": True},
}

# By preset: settings whose source it gave wrongly, with the right one. Their values stand.
USUAL_BIDDING = dict.fromkeys(("wilds_end", "raise_order", "min_opening"), "preset")
RELABELLED = {
    "liar-liar": {"counters": "preset", "effects": "preset", "landing": "assumed"},
    "perudo": USUAL_BIDDING | {"loss": "preset", "next_opener": "preset"},
    "bluff": USUAL_BIDDING | {"palifico": "preset", "exact_call": "preset"},
}


def agrees(metric, old, new):
    """Whether a figure, as [method, value, low, high], could be the one that was recorded."""
    if METHODS.index(new[0]) > METHODS.index(old[0]):
        return False
    if old[0] == "approximate":
        return True
    if old[0] == "exact":
        return isclose(new[1], old[1], rel_tol=ROUNDING, abs_tol=ROUNDING)
    if old[0] == "bounded":
        return new[2] <= old[3] + ROUNDING and old[2] <= new[3] + ROUNDING
    _, value, low, high = old
    margin = max(value - low, high - value)
    if new[0] in SAMPLED:
        # Capped, or a figure could pass by being vague.
        margin = hypot(margin, min(max(new[1] - new[2], new[3] - new[1]), 2 * margin))
        apart = abs(new[1] - value)
    else:
        apart = max(new[2] - value, value - new[3])
    return apart <= WIDENING * margin + slack(metric, value)


def slack(metric, value):
    if metric.endswith((".median", ".p90")):
        # A quantile moves in steps, so its interval may have no width.
        return 0.01 * value + 1 / 60 if ".minutes." in metric else 1
    lucks = (luck for names, luck in TRAINING_LUCK.items() if metric.startswith(names))
    return next(lucks, 1e-5 * abs(value) + ROUNDING)  # the recording has six digits


def changed(old, new, same=lambda old, new: old == new):
    """What was recorded and is now gone or different, with what stands in its place."""
    return {
        key: {"was": was, "is": new.get(key, "gone")}
        for key, was in old.items()
        if key not in new or not same(was, new[key])
    }


def among(old, new):
    return set(old) <= set(new)


@pytest.mark.parametrize("name", RECORDED["cases"])
def test_a_design_is_read_as_it_was(name, examples):
    old, new = RECORDED["cases"][name], record.rules_of(record.CASES[name], examples)
    assert (new["model"], new["basis"]) == (old["model"], old["basis"])
    corrected = CORRECTED.get(name, {}).keys() & old["settings"].keys()
    sources = RELABELLED.get(old["settings"].get("preset", [""])[0], {})
    was = {
        key: [value, sources.get(key, source)] for key, (value, source) in old["settings"].items()
    }
    assert changed(was, new["settings"]).keys() == corrected


@pytest.mark.slow
@pytest.mark.parametrize("name", RECORDED["cases"])
def test_the_figures_agree(name, examples):
    case = record.CASES[name]
    if name in CORRECTED:
        case = case | {"options": case["options"] | {"settings": CORRECTED[name]}}
    tables = record.figures_of(case, examples)
    wrong = [
        f"{metric} for {size}: was {old}, is {new or 'gone'}"
        for size, figures in RECORDED["cases"][name]["tables"].items()
        for metric, old in figures.items()
        if not (new := tables.get(size, {}).get(metric)) or not agrees(metric, old, new)
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    "command",
    [
        each
        if each.startswith(("explain", "init", "list"))
        else pytest.param(each, marks=pytest.mark.slow)
        for each in RECORDED["commands"]
    ],
)
def test_a_documented_command_gives_what_it_gave(command, examples, monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)  # `check` would write to it
    old, new = RECORDED["commands"][command], record.outcome_of(command, examples)
    assert (new["exit"], new.get("schema_version")) == (old["exit"], old.get("schema_version"))
    assert set(old["files"]) - set(new["files"]) == set()
    assert set(old.get("rows", ())) - set(new.get("rows", ())) == set()
    for path, keys in old.get("json", {}).items():
        if path in new["json"] or not any(name in path for name in MAY_BE_EMPTY):
            found = new["json"].get(path, [])
            # A key that held null may now hold anything.
            assert set(keys) - {*found, *(key.split(":")[0] for key in found)} == set(), path


@pytest.mark.parametrize("name", RECORDED["python"])
def test_python_that_worked_still_does(name):
    old, new = RECORDED["python"][name], record.python_surface()[name]
    assert set(old.get("attributes", ())) - set(new.get("attributes", ())) == set()
    assert among(new.get("abstract", ()), old.get("abstract", ())), "older plugins lack it"
    before, now = old.get("parameters", {}), new.get("parameters", {})
    # A parameter may gain a default.
    assert changed(before, now, lambda old, new: new[: len(old)] == old) == {}
    for added in now.keys() - before.keys():
        where, *default = now[added]
        assert default or where in ("var_positional", "var_keyword"), f"{added} needs a default"


@pytest.mark.parametrize("command", RECORDED["flags"])
def test_no_flag_goes_or_changes(command):
    old, new = RECORDED["flags"][command], record.flags()[command]
    assert changed(old, new, lambda old, new: among(set(old) - {"required"}, new)) == {}
    assert [flag for flag in new.keys() - old.keys() if "required" in new[flag]] == []


def test_every_case_and_command_is_in_the_recording():
    assert [*RECORDED["cases"], *RECORDED["commands"]] == [*record.CASES, *record.COMMANDS]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (["exact", 0.5], ["exact", 0.5 + 1e-11, 0.5, 0.5], True),
        (["exact", 0.5], ["exact", 0.5 + 1e-7, 0.5, 0.5], False),
        (["exact", 0.5], ["simulated", 0.5, 0.49, 0.51], False),
        (["bounded", 0.5, 0.49, 0.51], ["bounded", 0.52, 0.505, 0.535], True),
        (["bounded", 0.5, 0.49, 0.51], ["exact", 0.52, 0.52, 0.52], False),
        (["simulated", 0.5, 0.49, 0.51], ["simulated", 0.53, 0.52, 0.54], True),
        (["simulated", 0.5, 0.49, 0.51], ["simulated", 0.54, 0.53, 0.55], False),
        (["simulated", 0.5, 0.49, 0.51], ["simulated", 0.6, 0.2, 1.0], False),
        (["simulated", 0.5, 0.49, 0.51], ["exact", 0.52, 0.52, 0.52], True),
        (["simulated", 0.5, 0.49, 0.51], ["exact", 0.53, 0.53, 0.53], False),
        (["simulated", 0.5, 0.49, 0.51], ["approximate", 0.5, 0.5, 0.5], False),
        (["approximate"], ["simulated", 0.9, 0.8, 1.0], True),
    ],
)
def test_what_counts_as_agreeing(old, new, expected):
    assert agrees("seat.1.win", old, new) == expected
