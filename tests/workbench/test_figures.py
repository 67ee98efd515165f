"""What is shown of a draft, and when."""

import html
import json
import re
import shlex
import threading

import pytest

from bgb_analyse import Options, explain
from bgb_analyse.cli import run
from bgb_analyse.common.commands import program
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import AbandonedError, in_parallel, stop_if_abandoned
from bgb_analyse.workbench.controls import controls
from bgb_analyse.workbench.figures import measured
from bgb_analyse.workbench.streaming import streamed
from tests.workbench.games import RACE


def test_controls_follow_the_declarations(examples):
    rules = explain(examples / "liars_dice.md")
    groups = controls(rules, rules)
    assert list(groups) == ["Rules", "How people play", "Time"]
    made = {control.name: control for group in groups.values() for control in group}
    assert made.keys() >= {name for name in rules.in_force if name in rules.values}
    assert (made["dice"].saved, made["dice"].slider) == ("3", (1, 10, 1))
    assert (made["wild_ones"].kind, made["wild_ones"].saved) == ("switch", "false")
    assert made["exact_call"].choices == ("none", "calza", "spot-on")
    assert made["table.lie_rate"].slider == (0, 1, 0.05)
    assert made["pace.bid"].slider == (0, 24, 1)


def test_a_setting_that_a_change_brings_into_play_gets_a_control(examples):
    saved = explain(examples / "liars_dice.md")
    edited = explain(examples / "liars_dice.md", Options(settings={"exact_call": "calza"}))
    names = [{c.name for g in controls(saved, it).values() for c in g} for it in (saved, edited)]
    assert names[1] - names[0] == edited.in_force.keys() - saved.in_force.keys() != set()


def test_a_mistake_in_the_script_is_shown_at_its_line(page):
    script = RACE.replace("roll(6)", "rol(6)")
    error = page.shown("/figures", "race.rules", edits={"script": script})["error"]
    assert error["line"] == 5
    assert error["message"].startswith("race.rules, line 5: ")
    assert "roll" in error["message"]


def test_a_mistake_in_a_setting_leaves_the_controls_to_mend_it(page):
    shown = page.shown("/figures", "race.rules", edits={"settings": {"goal": "lots"}})
    assert "goal must be a whole number" in shown["error"]["message"]
    assert shown["error"]["line"] is None
    assert 'data-name="goal"' in shown["controls"]


def test_work_reports_its_progress_and_stops_when_the_page_goes():
    stopped = threading.Event()

    def endless(_):
        try:
            while not stopped.wait(0.01):
                stop_if_abandoned()
        except AbandonedError:
            stopped.set()

    def messages():
        yield from tracked(in_parallel(endless, [1]), 1, "Training")

    lines = streamed(messages(), pytest.fail)
    assert next(p for line in lines if (p := json.loads(line)["progress"])) == [["Training", 0, 1]]
    assert not stopped.is_set()
    lines.close()
    assert stopped.wait(60)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "edits"),
    [
        ("liars_dice.md", {"settings": {"dice": "1", "faces": "3"}, "players": 2}),
        ("race.rules", {"script": RACE.replace("roll(6)", "roll(4)"), "settings": {"goal": "30"}}),
    ],
)
def test_the_command_gives_the_same_figures(page, tmp_path, monkeypatch, design, edits):
    monkeypatch.chdir(tmp_path)
    messages = page.post("/figures", {"design": design}, edits=edits)
    steps = [each["parts"]["verdicts"] for each in messages if "doing" in each]
    answers = [re.findall(r'class="answer">([^<]*)', step) for step in steps]
    assert answers[1][1] != "Working…"  # the length of the draft, before anything else
    assert {*answers[1]} - {answers[1][1]} == {"Working…"}
    assert "Working…" not in answers[-1]

    command = next(m["parts"]["command"] for m in messages if "command" in m.get("parts", ()))
    assert ("Save the script first" in command) == ("script" in edits)
    *_, key = measured._items
    shown = measured.get(key).result.featured.metrics
    if "script" in edits:
        assert "saved" in page.save(design, page.edits(design, script=edits["script"]))
    line = html.unescape(re.search("<code>(.*)</code>", command)[1]).removeprefix(program())
    assert run([*shlex.split(line), "--no-cache", "--json", "same.json"]) == 0
    [table] = json.loads((tmp_path / "same.json").read_text())["tables"].values()
    for name, figure in table["metrics"].items():
        assert figure["value"] == pytest.approx(shown[name].value, abs=1e-6)
