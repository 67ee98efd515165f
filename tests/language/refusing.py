"""Read and play a few lines, and see how they are refused."""

from pathlib import Path

import pytest

from bgb_analyse.common.errors import InputError
from bgb_analyse.language.script import read_script
from bgb_analyse.machine.machine import Machine

PATH = Path("test.rules")


def whole(lines):
    """The lines are those from 2 on of a script for two."""
    return f'game("Test", players=2)\n{lines}\nwin(players[0])\n'


def played(text, matches=1):
    return Machine(read_script(text, PATH), 2, {}).play(0, range(matches))


def refused_before_play(text):
    with pytest.raises(InputError) as caught:
        read_script(text, PATH)
    return caught.value


def refused_in_play(text):
    read_script(text, PATH)
    with pytest.raises(InputError) as caught:
        played(text, 20)
    return caught.value


def says(error, line, *phrases):
    assert (error.path, error.line) == (PATH, line), error.message
    assert "\n" not in error.message
    for phrase in phrases:
        assert phrase in error.message


def outcome(text):
    """Whether a script is "refused" before play, "stopped" in it, or "played"."""
    stage = "refused"
    try:
        script = read_script(text, PATH)
        stage = "stopped"
        for telling in (False, True):
            Machine(script, script.sizes[0], {}, telling=telling).play(0, range(2 - telling))
    except InputError as error:
        assert 1 <= error.line <= len(text.splitlines()) + 1, text
        assert "\n" not in error.message, text
        return stage
    return "played"
