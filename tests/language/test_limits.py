"""Just inside each limit a script plays, and past it it is refused."""

import pytest

from bgb_analyse.common import limits
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import explore
from tests.language.refusing import played, refused_before_play, refused_in_play, says, whole
from tests.machine.lockstep import machine_for

ITEMS, NUMBER = limits.SCRIPT_ITEMS, limits.SCRIPT_NUMBER


def padded(letters):
    return whole("#" * (letters - len(whole(""))))


def tallies(count):
    return whole("; ".join(f'tally("t{n}")' for n in range(count)))


def fields(count):
    return whole(f"things({', '.join(f'f{n}=[1]' for n in range(count))})")


def brackets(depth):
    return whole(f"x = {'[' * depth}{']' * depth}")


def calls(count):
    """One instruction each, and a few for each of the hundred calls."""
    return whole(f"def f(): {'; '.join(['new_round()'] * count)}\n" + "f(); " * 100)


def variables(count):
    names = [f"v{n}" for n in range(count)]
    return whole("; ".join(f"{name} = roll(2)" for name in names) + f"; x = [{', '.join(names)}]")


def tangle(count):
    """Each time round the loop, the list reaches only one more name."""
    names = "; ".join(f"v{n + 1} = 0" for n in range(count))
    order = [*range(0, count, 2), *range(1, count, 2)]
    copies = "; ".join(f"v{n + 1} = v{n}" for n in order)
    return whole(f"v0 = [1]; {names}\nwhile roll(2) == 1: {copies}")


def nested(depth):
    return whole(f"x = []\nfor n in range({depth - 1}): x = [x]\nsame = x == x")


def hoard(items):
    rows = f"[[roll(1)] * 1000 for n in range({items // 1000})]"
    return whole(f"x = {rows}\nfor n in range(200): y = [roll(1)] * 5000\nroll(len(x))")


def idle(rounds):
    return whole(f"n = roll(1)\nwhile n < {rounds}: n += 1")


def busy(rounds):
    return whole(f"n = 0\nwhile n < {rounds}: n += 1 if n % 100_000 else roll(1)")


@pytest.mark.parametrize(
    ("script", "inside", "past", "line", "phrase"),
    [
        (padded, limits.SCRIPT_LETTERS, limits.SCRIPT_LETTERS + 1, 1, "100,000 characters"),
        (brackets, limits.SCRIPT_DEPTH - 3, limits.SCRIPT_DEPTH + 1, 2, "100 deep"),
        pytest.param(
            calls,
            45,
            limits.SCRIPT_INSTRUCTIONS // 100,
            2,
            "20,000 instructions",
            marks=pytest.mark.slow,
        ),
        pytest.param(variables, 100, 700, 2, "too many variables", marks=pytest.mark.slow),
        (lambda n: whole("x = 1" + " + 1" * n), 90, 20_000, 2, "100 deep"),
        pytest.param(tangle, 50, 2000, 3, "too tangled", marks=pytest.mark.slow),
        (tallies, limits.SCRIPT_NAMES, limits.SCRIPT_NAMES + 1, 2, "32 tallies"),
        (fields, limits.SCRIPT_NAMES, limits.SCRIPT_NAMES + 1, 2, "32 fields"),
        (lambda n: whole(f"x = {n}"), NUMBER, NUMBER + 1, 2, "1,000,000,000"),
        (lambda n: whole(f"x = {n}"), -NUMBER, -NUMBER - 1, 2, "1,000,000,000"),
    ],
)
def test_a_limit_before_play(script, inside, past, line, phrase):
    assert played(script(inside))[memory.WINNERS] == 1
    says(refused_before_play(script(past)), line, phrase)


@pytest.mark.parametrize(
    ("form", "inside"),
    [
        ("x = 999_999_999 + {}", 1),
        ("x = -999_999_999 - {}", 1),
        ("x = 100_000_000 * {}", 10),
        ("x = 10 ** {}", 9),
        ("x = sum([100_000_000] * {})", 10),
    ],
)
def test_the_size_of_a_number(form, inside):
    assert played(whole(form.format(inside)))[memory.WINNERS] == 1
    says(refused_in_play(whole(form.format(inside + 1))), 2, "1,000,000,000", "min(…)")


@pytest.mark.parametrize(
    "form",
    [
        "x = range({})",
        "x = [0] * {}",
        "x = [0] * ({} - 1) + [0]",
        "x = [0] * ({} - 1); x.append(0)",
        "x = pile([0] * ({} - 1)); x.add(0)",
        "x = [a for a in range(2500) for b in range(2 + ({} > 5000 and not a))]",
        "x = roll(6, times={})",
        "x = things(a=range({} - 1)) + things(b=[1])",
    ],
)
def test_the_items_in_a_list(form):
    text = whole(f"{form}\nif len(x) != {ITEMS}: lose()")
    assert played(text.format(ITEMS))[memory.WINNERS] == 1
    says(refused_in_play(text.format(ITEMS + 1)), 2, "5,000 items")


@pytest.mark.parametrize(
    ("script", "inside", "past", "lines", "phrase"),
    [
        (nested, limits.SCRIPT_DEPTH, limits.SCRIPT_DEPTH + 1, [4], "100 deep"),
        (hoard, limits.SCRIPT_MEMORY - 20_000, limits.SCRIPT_MEMORY, [2, 3], "250,000 items"),
        (idle, limits.SCRIPT_STEPS // 5, limits.SCRIPT_STEPS // 2, [3], "5,000,000 steps"),
        pytest.param(
            *(busy, limits.SCRIPT_MATCH_STEPS // 20, limits.SCRIPT_MATCH_STEPS // 5),
            *([3], "100,000,000 steps"),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_limit_in_play(script, inside, past, lines, phrase):
    assert played(script(inside))[memory.WINNERS] == 1
    error = refused_in_play(script(past))
    assert error.line in lines
    assert phrase in error.message


@pytest.mark.parametrize(("extra", "winners"), [(0, 1), (1, 0)])
def test_a_match_of_too_many_moves_is_unfinished(extra, winners):
    text = whole(f"n = 0\nwhile n < {limits.SCRIPT_MOVES + extra}: n += roll([1, 1])")
    assert played(text)[memory.WINNERS] == winners


def test_states_are_listed_only_as_far_as_there_is_room():
    machine = machine_for(whole("n = 0\nwhile n < 50: n += roll(2)"))
    assert len(explore(machine, 1000).graph.mover) == 52  # the start, 50 throws and the end
    assert explore(machine, 51) is None


@pytest.mark.parametrize("growth", ["n *= 2", "x = x + x", "rows.append(x * 4000)"])
def test_a_game_that_may_grow_for_ever_is_not_listed_but_is_played(growth):
    text = whole(f"n, x, rows = 1, [1], []\nwhile roll(6) == 1: {growth}\nshow([n, x, rows])")
    assert explore(machine_for(text)) is None
    assert (played(text, 100)[memory.WINNERS] == 1).all()


def test_forced_moves_for_ever_are_listed_as_a_trap():
    graph = explore(machine_for(whole("if roll(4) == 1:\n    while True: roll(1)"))).graph
    assert graph.chain(graph.chance).unfinished == pytest.approx(1 / 4)
