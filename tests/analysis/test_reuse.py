"""A change costs only the work that depends on it, and gives what working afresh would."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import bgb_analyse as api
from bgb_analyse.analysis import executor, studies
from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.model import Model
from bgb_analyse.language.script import read_script
from bgb_analyse.machine.machine import Machine
from bgb_analyse.players import training
from bgb_analyse.players.school import School
from bgb_analyse.players.table import Table
from bgb_analyse.rules.overrides import Layer
from bgb_analyse.rules.setting import Setting
from bgb_analyse.rules.settle import settle
from bgb_analyse.rules.shared import SECONDS
from tests.analysis.adapting import Adapting, Plan
from tests.analysis.coins import SPEC, coin_rules

PACED = replace(SPEC, settings=[*SPEC.settings, Setting("pace.turn", SECONDS, 30, "For a turn")])


class Applying(Adapting):
    """A match takes 7 seconds to set up, and the pace for each turn."""

    def __init__(self, plan, values, players, budget):
        super().__init__(plan, players, budget)
        self.turn = values["pace.turn"]

    def seconds(self, turns):
        return 7 + self.turn * turns

    def play(self, seats, seed, numbers):
        played = super().play(seats, seed, numbers)
        turns = played.lengths["turns"]
        waits = {"first_out.wait.mean": self.seconds(np.where(turns > 12, turns, np.nan)) / 60}
        lengths = {"turns": turns, "seconds": self.seconds(turns)}
        return replace(played, lengths=lengths, averages=waits)

    def chain(self):
        if self.players > 2:
            return Evidence(notes=("Too large.",))
        return Evidence({"waiting.minutes.mean": exact(self.turn / 60)})


class Counting(Applying):
    """The same game, which leaves its pace for the analysis to apply."""

    @property
    def paces(self):
        return {"pace.turn": self.turn}

    def seconds(self, turns):
        return np.column_stack([np.full(len(turns), 7), turns])


@pytest.fixture
def made(monkeypatch, tmp_path):
    """How often each study is really made, starting from an empty cache."""
    counts = Counter()

    def counted(name, study):
        return lambda *given: counts.update([name]) or study(*given)

    monkeypatch.setenv("BGB_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(executor, "STUDIES", {n: counted(n, s) for n, s in studies.STUDIES.items()})
    return counts


def tables(kind, settings, *, cache=True, rival=0.01):
    model = Model(PACED, lambda *given: kind(Plan(rival=rival, stalls=(0.02, 0.03)), *given))
    rules = settle(coin_rules().design, [PACED], [Layer({"players": "2-3", **settings}, "a test")])
    return Analyst(model, Budget(matches=400, cache=cache)).measure(rules).tables


@pytest.mark.parametrize(
    ("kind", "rival", "again"),
    [
        (Counting, 0.01, {"chain": 1}),
        (Counting, 0.3, {"chain": 1}),  # the adapted players' minutes are then not settled
        (Applying, 0.01, {"chain": 1, "matches": 2, "adapted": 2}),
    ],
)
def test_a_new_pace_makes_only_what_tells_of_time(made, kind, rival, again):
    before = tables(kind, {}, rival=rival)
    made.clear()
    after = tables(kind, {"pace.turn": 12.3}, rival=rival)
    assert made == again
    assert after == tables(kind, {"pace.turn": 12.3}, rival=rival, cache=False) != before
    assert bool(after[3].metrics["length.minutes.mean.strong"].doubt) == (rival > 0.1)


def test_counts_give_the_minutes_that_the_game_would(made):
    tables(Counting, {})
    counted, applied = (
        tables(kind, {"pace.turn": 12.5}, cache=kind is Counting)[3]
        for kind in (Counting, Applying)
    )
    assert counted.distribution("length.minutes") == applied.distribution("length.minutes")
    assert list(counted.metrics) == list(applied.metrics)
    for name, figure in applied.metrics.items():
        own = counted.metrics[name]
        assert (own.value, own.low, own.high) == pytest.approx(
            (figure.value, figure.low, figure.high)
        )


def test_too_many_matches_to_keep_are_played_again(made, monkeypatch):
    monkeypatch.setattr(studies, "_MOST_KEPT", 399)
    tables(Counting, {})
    assert tables(Counting, {"pace.turn": 3}) == tables(Counting, {"pace.turn": 3}, cache=False)


def test_minutes_and_requirements_cost_nothing_and_a_rule_costs_all(made):
    tables(Counting, {})
    everything = made.copy()
    made.clear()
    tables(Counting, {"minutes": 9, "require": ["seat.gap < 0.1"]})
    assert not made
    tables(Counting, {"heads": 0.4})
    assert made == everything


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "pace", "given"),
    [
        ("liars_dice.md", "pace.bid", {"players": 3}),
        ("liar_liar.md", "pace.card", {}),
        ("pig.md", "pace.throw", {}),
        ("scripts/mia.rules", "pace.throw", {"players": 3}),
        ("plugins/liars_die.md", "pace.decision", {"plugins": "plugins/liars_die.py"}),
    ],
)
def test_every_model_gives_a_new_pace_its_own_figures(
    made, examples, monkeypatch, name, pace, given
):
    monkeypatch.chdir(examples)
    # A game that the pace makes too long is advised other rules, and those must be played.
    monkeypatch.setattr("bgb_analyse.api.analyse.advise", lambda *_: ())
    usual = api.Options(**{"players": 2, "effort": "quick", "matches": 200, **given})
    slower = replace(usual, settings={pace: 17})
    before = api.analyse(name, usual).tables
    made.clear()
    after = api.analyse(name, slower).tables
    assert made.keys() <= {"chain", "insights"}
    assert after == api.analyse(name, replace(slower, cache=False)).tables != before


@pytest.mark.slow
def test_players_are_trained_once_for_a_program_its_settings_seats_and_seed(
    made, examples, monkeypatch, tmp_path
):
    trained, train = [], training.train
    monkeypatch.setattr(training, "train", lambda *given: trained.append(1) or train(*given))
    text = (examples / "tall_fish.rules").read_text("utf-8")

    def minds(text=text, players=3, settings=None, **budget):
        trained.clear()
        machine = Machine(read_script(text, tmp_path), players, {"goal": 3, **(settings or {})})
        rival = School(Table(machine), Budget(effort="quick", **budget)).rival()
        return [mind.tobytes() for mind in rival.minds]

    fresh = minds(cache=False)
    assert not (tmp_path / "cache").exists()
    assert minds() == fresh and len(trained) == 4
    assert minds(f"# A comment.\n{text}", matches=80) == fresh and not trained
    for change in ({"seed": 2}, {"settings": {"fine": 1}}, {"players": 4}):
        assert minds(**change) != fresh and len(trained) == 4


@pytest.mark.slow
def test_a_scripts_prose_costs_nothing(made, script):
    text = 'game("Toss", players=2)\nwin(players[roll(2) - 1])\n'
    api.analyse(script(text))
    made.clear()
    api.analyse(script(f'"""How to play."""\n# Toss for it.\n\n{text}'))
    assert not made
    api.analyse(script(text.replace("roll(2) - 1", "roll(4) // 4")))
    assert made
