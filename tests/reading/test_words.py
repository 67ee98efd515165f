from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgb_analyse.design import Design, Passage
from bgb_analyse.rules.header import read_header
from bgb_analyse.rules.shared import SHARED_SETTINGS, table_sizes
from bgb_analyse.rules.words import words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Twenty-one, a hundred and five; two three", "21 a 105 2 3"),
        ("1,000 or two dozen", "1000 or 24"),
        ("Ones, 1’s and “sixes”", "1s 1s and 6s"),
        ("**Don’t** re-roll 2d8... e.g. 2–6", "do not re roll 2 8 sided dice . for example 2 to 6"),
        ("calls 'Liar!' or bids -1", "calls liar or bids - 1"),
        ("~~three~~ half a dozen d8s", "6 8 sided dice"),
    ],
)
def test_text_becomes_plain_words(text, words):
    assert " ".join(word.text for word in words_of(text)) == words


def header(**rows):
    rows = {name: Passage(text, 3) for name, text in rows.items()}
    settings, notes = read_header(Design(Path("a.md"), "draft", "A", header=rows))
    return {name: settled.value for name, settled in settings.items()}, " ".join(notes)


@pytest.mark.parametrize(
    ("text", "players", "note"),
    [
        ("2 players", 2, ""),
        ("2–6 players", "2-6", ""),
        ("2 - 6", "2-6", ""),
        ("Two to six players", "2-6", ""),
        ("between 3 and 5", "3-5", ""),
        ("2–4 players (or one big group taking turns)", "2-4", ""),
        ("2–7 players, best with 4 or more", "2-7", ""),
        ("4 players, ages 8+", 4, ""),
        ("2 or 4 players", [2, 4], ""),
        ("2, 3 or 4", "2-4", ""),
        ("up to 5 players", "2-5", ""),
        ("Solo, or 2–4", "1-4", ""),
        ("2 or more players", "2-6", "up to 6"),
        ("3+", "3-6", "up to 6"),
        ("at least 6", "6-8", "up to 8"),
        ("Any number of players", "2-6", "up to 6"),
        ("4–20 players in two teams", "4-12", "limit of 12"),
        ("1000 players", 12, "limit of 12"),
        ("two teams of three", None, "assumed"),
        ("a crowd", None, "assumed"),
        ("0", None, "assumed"),
    ],
)
def test_players(text, players, note):
    values, notes = header(players=text)
    assert values.get("players") == players
    assert note in notes if note else not notes


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("10 min", 10),
        ("10", 10),
        ("about ten minutes", 10),
        ("5–7 min", [5, 7]),
        ("20 to 25 min", [20, 25]),
        ("15min (longer with 6)", 15),
        ("10 min with 4 players", 10),
        ("1–2 hours", [60, 120]),
        ("45 min to 1 hour", [45, 60]),
        ("1.5 hours", 90),
        ("1 hour 30 minutes", 90),
        ("1h30", 90),
        ("2h15m", 135),
        ("1hr30min", 90),
        ("1h-1h30", [60, 90]),
        ("10m30s", None),
        ("1½ hours", 90),
        ("1,5 h", 90),
        ("30 min – 1 hour", [30, 60]),
        ("30 min - 4 players", 30),
        ("3 x 10 min", None),
        ("2x20 min", None),
        ("30 min for 2 to 4 players", 30),
        ("half an hour", 30),
        ("90 seconds", 1.5),
        ("under 10 min", [0, 10]),
        ("< 10 min", [0, 10]),
        ("half an hour or less", [0, 30]),
        ("no more than 1 hour", [0, 60]),
        ("20 up to 40 min", [20, 40]),
        ("20–30+ min", [20, 30]),
        ("between 20 and 30 minutes", [20, 30]),
        ("60+ min", None),
        ("at least an hour", None),
        ("5 min setup, 30 min play", None),
        ("a few minutes a round", None),
        ("5 min per player", None),
        ("5 min/round", None),
        ("3 days", None),
        ("0 min", None),
    ],
)
def test_time(text, minutes):
    values, notes = header(time=text)
    assert values.get("minutes") == minutes
    assert bool(notes) == (minutes is None)


SCRAPS = "0 1 7 99 999999999 1.5 ٣ ² two to or and more up - – + , ( / h min hour any solo teams"


@given(st.lists(st.sampled_from(SCRAPS.split()) | st.text(max_size=3), max_size=8).map(" ".join))
def test_any_header_gives_valid_settings(text):
    values, _ = header(players=text, time=text)
    for setting in SHARED_SETTINGS:
        if setting.name in values:
            assert setting.accept(values[setting.name]) == values[setting.name]
    assert table_sizes(values.get("players", 2))
