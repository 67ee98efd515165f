import csv
import gc
import json
import weakref
from itertools import count

import pytest

from bgb_analyse.analysis import executor
from bgb_analyse.api.options import Options
from bgb_analyse.api.sweep import sweep
from bgb_analyse.common import threads
from tests.analysis.coins import Coins

TURNS = "length.turns.mean"


@pytest.fixture
def studied(monkeypatch, tmp_path):
    """The studies that are really made, starting from an empty cache."""
    made = []

    def noting(name, study):
        return lambda game: made.append(name) or study(game)

    monkeypatch.setenv("BGB_CACHE_DIR", str(tmp_path / ".cache"))
    monkeypatch.setattr(executor, "STUDIES", {n: noting(n, s) for n, s in executor.STUDIES.items()})
    return made


def test_the_csv_holds_every_point(bgb, coins, tmp_path):
    done = bgb("sweep", coins(), "--vary", "heads=0.25..1:0.25", "--metric", TURNS)
    rows = list(csv.DictReader((tmp_path / "reports/coins.sweep.csv").read_text().splitlines()))
    assert done.code == 0
    assert [row["players"] for row in rows] == ["2", "3"] * 4
    for row in rows:
        assert float(row["value"]) == pytest.approx(1 / float(row["heads"]), rel=0.03)


def test_the_winner_is_measured_again_on_fresh_seeds(bgb, coins):
    vary = ["--vary", "heads=0.1,0.2,0.5", "--vary", "players=2..3"]
    done = bgb("sweep", coins(), *vary, "--target", f"{TURNS}=4.5", "--json", "-")
    [nearest] = json.loads(done.out)["target"]["nearest"]
    assert nearest["settings"] == {"heads": 0.2, "players": 2}
    assert nearest["rivals"] == [{"heads": 0.2, "players": 3}]
    assert nearest["again"]["value"] != nearest["figure"]["value"]
    assert nearest["again"]["value"] == pytest.approx(5, rel=0.03)
    assert "on fresh seeds" in done.err


@pytest.mark.parametrize(("goal", "heads"), [("max", 0.2), ("min", 0.8), ("2.1", 0.5)])
def test_goals(coins, goal, heads):
    swept = sweep(coins(), {"heads": [0.5, 0.2, 0.8]}, target=f"{TURNS}={goal}")
    assert [(n.players, n.point.settings["heads"], n.rivals) for n in swept.nearest] == [
        (3, heads, ()),
        (2, heads, ()),
    ]


def test_only_what_is_asked_and_not_yet_done_is_computed(coins, studied):
    asked = {"options": Options(players=2), "metrics": ["lying.habit.typical"]}
    sweep(coins(), {"heads": "0.2,0.3"}, **asked)
    assert studied == ["habit:typical"] * 2
    sweep(coins(), {"heads": "0.2,0.3,0.4"}, **asked)
    assert studied == ["habit:typical"] * 3


def test_values_that_clash_leave_a_gap(bgb, examples):
    vary = ["--vary", "dice=2,[1,2]", "--vary", "players=2,3", "--matches", 400]
    done = bgb("sweep", examples / "liars_dice.md", *vary, "--json", "-")
    assert [bool(p["tables"]) for p in json.loads(done.out)["points"]] == [True, True, True, False]
    assert "dice=[1, 2] and players=3 cannot be played" in done.err


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--vary head=0.1,0.2", "Did you mean 'heads'"),
        ("--vary heads=0.5,2", "must be a chance"),
        ("--vary heads", "setting of its own"),
        ("--vary heads=0.1 --vary heads=0.2", "setting of its own"),
        ("--vary heads=0.1, ", "lacks a value"),
        ("--vary heads=0.5..0.1", "must rise"),
        ("--vary heads=0..1:0", "must rise"),
        ("--vary heads=0..1:0.000000001", "limit of 400"),
        ("--vary heads=0..1:0.01 --vary table.bonus=0..1:0.1", "limit of 400"),
        ("--vary heads=0.1 --vary minutes=1 --vary players=2", "one setting or two"),
        ("--vary heads=0.1 --set heads=0.2", "both set and varied"),
        ("--vary heads=0.1 --metric seat.gpa", "Did you mean 'seat.gap'"),
        ("--vary heads=0.1 --metric length.cards.mean", "has no figure"),
        ("--vary heads=0.1 --target seat.gap", "Cannot read the target"),
        ("--vary heads=0.1 --target seat.gap=5", "0.05 or 5%"),
        ("--vary heads=0.1 --csv coins.md", "never overwritten"),
        ("--vary heads=0.1 --csv - --json -", "Two outputs"),
    ],
)
def test_bad_input_exits_2(bgb, coins, tmp_path, words, complaint):
    done = bgb("sweep", coins(), *words.split())
    assert (done.code, complaint in done.err) == (2, True), done.err
    assert not (tmp_path / "reports").exists()


def test_a_value_is_never_a_formula(bgb, tmp_path):
    (tmp_path / "walk.md").write_text("A walk")
    rules = 'model = "track"\nlength = 5\nplayers = 1\nlegend = {"=1+1" = "nothing"}'
    (tmp_path / "walk.rules.toml").write_text(rules)
    done = bgb("sweep", "walk.md", "--vary", "pattern=.,=1+1", "--matches", 40, "--csv", "-")
    assert {row["pattern"] for row in csv.DictReader(done.out.splitlines())} == {".", "'=1+1"}


def test_finished_games_do_not_pile_up(coins, monkeypatch):
    alive, sizes, play, clock = weakref.WeakSet(), [], Coins.play, count(step=0.125)

    def play_in_a_circle(game, *given):
        game.itself = game
        alive.add(game)
        sizes.append(len(alive))
        return play(game, *given)

    monkeypatch.setattr(Coins, "play", play_in_a_circle)
    monkeypatch.setattr(executor, "process_time", lambda: next(clock))
    monkeypatch.setattr(threads, "cores", lambda: 1)
    gc.disable()
    try:
        sweep(coins(), {"heads": "0.01..0.48:0.01"}, Options(players=2, matches=40, cache=False))
    finally:
        gc.enable()
    assert len(sizes) == 48
    assert max(sizes) < 24
