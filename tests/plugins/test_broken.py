"""Each way of breaking a plugin gives an error that shows where."""

import pytest

from bgb_analyse.analysis import studies
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from tests.plugins.helpers import edited, game_of, line_of

DIE = "1 / self.faces)"
END = "End([state.winner])"
AFTER = "return State(roller=1 - state.roller, to_beat=state.claim)"
VIEW = "return state if seat == state.roller else state._replace(roll=0)"
HABIT = "{max(view.roll, view.to_beat + 1): 1}"
SIZES = "sizes = (2,)"
RANDOM = "return State(1 - state.roller, __import__('random').random())"

IN_PLAY = {
    "sum": (DIE, "1 / 5)", "chances that sum to 1.2, not 1", "def at"),
    "negative": (DIE, "1 / 2) | {1: -1.5}", "a chance below 0", "def at"),
    "nan": (DIE, "float('nan'))", "sum to nan", "def at"),
    "chance as text": (DIE, "'1')", "{outcome: chance}", "def at"),
    "outcomes as a list": ("roller, die,", "roller, list(die),", "{outcome: chance}", "def at"),
    "no move": ('else ["challenge"]', "else []", "no legal move", "def at"),
    "set of moves": ("roller, replies,", "roller, set(replies),", "order is fixed", "def at"),
    "doubled move": ("roller, replies,", "roller, replies * 2,", "all different", "def at"),
    "no step": (END, "None", "Return a Chance, a Choice or an End", "def at"),
    "no winner": (END, "End([])", "no list of winners", "def at"),
    "bare winner": (END, "End(state.winner)", "no list of winners", "def at"),
    "winner from 1": (END, "End([state.winner + 1])", "named seat 2", "def at"),
    "seat from 1": ("Choice(1 - state", "Choice(2 - state", "named seat 2", "def at"),
    "unhashable": (AFTER, "return [state.claim]", "not hashable", "def after"),
    "no return": (AFTER, "return", "gave None", "def after"),
    "own dice": (AFTER, RANDOM, "two unequal answers", "def after"),
    "exception": (AFTER, "return 1 / 0", "ZeroDivisionError", "1 / 0"),
    "exit": (AFTER, "raise SystemExit(0)", "SystemExit", "SystemExit"),
    "turn not given": (", new_turn=True", "", "new_turn", "roller, replies"),
    "view hides claim": (VIEW, "return state.claim > 0 or state", "legal moves", "def view"),
    "view hides lies": (VIEW, "return state._replace(roll=0)", "different lies", "def view"),
    "unhashable view": (VIEW, "return list(state)", "not hashable", "def view"),
    "illegal habit": (HABIT, "{99: 1}", "picks 99", "def habit"),
    "idle habit": (HABIT, "{}", "at least one", "def habit"),
    "bare habit": (HABIT, "moves[0]", "{move: weight}", "def habit"),
}  # fmt: skip

ON_LOADING = {
    "syntax": (AFTER, "return State(]", "SyntaxError", "State(]"),
    "import": ("from typing", "import no_such_thing\nfrom typing", "no_such_thing", "no_such"),
    "missing method": ("def after", "def next", "no method `after`", None),
    "missing view": ("def view", "def sees", "no method `view`", None),
    "half a lie": ("def is_lie", "def lies", "`lie` and `is_lie`", None),
    "half a table": ("def habit", "def play", "`tables` and `habit`", None),
    "no typical": ('"typical": "Claims', '"usual": "Claims', "no table named 'typical'", None),
    "our style": ('"trusting": "Claims', '"strong": "Claims', "other than random", None),
    "no name": ('name = "liars-die"', "", "needs a `name`", None),
    "taken name": ('"liars-die"', '"track"', "already named 'track'", None),
    "bare size": (SIZES, "sizes = 2", "needs `sizes`", None),
    "huge size": (SIZES, "sizes = range(2, 10**12)", "needs `sizes`", None),
    "gap": (SIZES, "sizes = (2, 4)", "gap in `sizes`", None),
    "title alone": ("    phrases = (", "    cues = (", "`title` and a list of `phrases`", None),
    "no range": (", between=(2, 20)", "", "no range for the setting `faces`", None),
    "bad default": ("between=(2, 20)", "between=(2, 4)", "default out of range", None),
    "taken setting": ("faces = setting", "minutes = setting", "name that is taken", None),
    "rules": ("d{self.faces}", "d{self.sides}", "AttributeError", "self.sides"),
    "no plugin": ("(Plugin[State])", "", "no plugin here", None),
}  # fmt: skip


def failure(folder, old, new, message, line):
    plugin = edited(folder, "liars_die.py", old, new)
    with pytest.raises(InputError) as caught:
        studies.matches(game_of("liars-die", plugins=[plugin], matches=400))
    error = caught.value
    assert message in error.message and "\n" not in error.message
    assert (error.path, error.line) == (plugin, line and line_of(plugin, line))
    return error


@pytest.mark.parametrize("fault", IN_PLAY)
def test_a_fault_in_play_names_the_line_and_the_state(tmp_path, fault):
    assert failure(tmp_path, *IN_PLAY[fault]).details[0].startswith("State: State(roller=")


@pytest.mark.parametrize("fault", ["sum", "no move", "unhashable", "exception", "view hides claim"])
def test_faults_are_found_in_a_game_too_large_to_list(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 60)
    assert failure(tmp_path, *IN_PLAY[fault]).details[0].startswith("State: ")


@pytest.mark.parametrize("fault", ON_LOADING)
def test_a_fault_in_the_declaration_names_the_file(tmp_path, fault):
    assert not failure(tmp_path, *ON_LOADING[fault]).details


def test_a_choice_needs_a_view(tmp_path):
    changes = (
        "Chance, End, Plugin",
        "Chance, Choice, End, Plugin",
        "Chance(state.seat, DIE",
        "Choice(0, [1]",
    )
    with pytest.raises(InputError, match="no method `view`"):
        game_of("beetle", plugins=[edited(tmp_path, "beetle.py", *changes)]).chain()
