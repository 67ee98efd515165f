"""State graphs of scripts."""

from pathlib import Path

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.language.script import read_script
from bgb_analyse.machine.exploring import explore
from bgb_analyse.machine.machine import Machine
from bgb_analyse.solve.figures import perfect_play

SCRIPTS = Path(__file__).parents[2] / "examples" / "scripts"


def graph_of(text, players=2, **settings):
    return explore(Machine(read_script(text, Path("test.rules")), players, settings)).graph


def example(name, players=2, **settings):
    return graph_of((SCRIPTS / f"{name}.rules").read_text("utf-8"), players, **settings)


def perfect(graph, effort="normal"):
    return perfect_play(graph, Budget(effort=effort))[0]


def first_wins(graph, effort="normal"):
    return perfect(graph, effort).figures["seat.1.win.perfect"]
