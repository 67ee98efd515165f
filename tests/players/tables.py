"""Tables and minds for the tests of the general players."""

from pathlib import Path

from bgb_analyse.language.script import read_script
from bgb_analyse.machine.machine import Machine
from bgb_analyse.players.network import newborn
from bgb_analyse.players.table import Player, Table
from bgb_analyse.players.training import Course, train

EXAMPLES = Path(__file__).parents[2] / "examples"


def table_of(game, players=2, **settings):
    """Of an example by its name, or of a script's text."""
    text = game if "\n" in game else (EXAMPLES / "scripts" / f"{game}.rules").read_text("utf-8")
    return Table(Machine(read_script(text, Path("game.rules")), players, settings))


def learnt(table, work, seed=1):
    """By self-play at a free table."""
    mind, course = newborn(table.survey().mind, seed), Course("", work)
    return Player((train(table, mind, lambda learner: [[learner] * table.players], course, seed),))
