"""Whatever the text, it is refused at a line or it plays, and Python never runs it."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.language.mutating import spoilt
from tests.language.refusing import outcome

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "seeds", [range(120), pytest.param(range(120, 1200), marks=pytest.mark.slow)]
)
def test_spoilt_scripts(seeds):
    outcomes = Counter(outcome(spoilt(seed)) for seed in seeds)
    assert min(outcomes[each] for each in ("refused", "stopped", "played")) > len(seeds) // 20


@settings(max_examples=30)
@given(st.text(), st.booleans())
def test_any_text(text, headed):
    assert outcome('game("A", players=2)\n' * headed + text) in ("refused", "stopped")


@pytest.mark.slow
def test_python_only_parses_a_script():
    code = """if True:
        import ast, sys
        from tests.language.refusing import outcome
        from tests.machine.lockstep import GAMES
        outcome(GAMES["cheat"])  # whatever is imported or compiled once, is so by now
        events = []
        def listen(event, given):
            if event in ("exec", "function.__new__", "code.__new__", "import"):
                events.append(event)
            elif event == "compile" and sys._getframe(1).f_code is not ast.parse.__code__:
                events.append(event)
        sys.addaudithook(listen)
        for text in GAMES.values():
            assert outcome(text + "# read anew") == "played"
        assert not events, events
        eval("1")
        assert events == ["compile", "exec"]
    """
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
