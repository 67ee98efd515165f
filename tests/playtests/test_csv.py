"""Playtests are read as spreadsheets save them, and a bad row is named."""

import pytest

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.rules.playtests import read_playtests

PLAIN = "players,minutes,winner\n4,12.5,2\n3,65,\n"
MATCHES = [(4, 12.5, 2), (3, 65, None)]


@pytest.fixture
def read(tmp_path):
    def matches(text, encoding="utf-8"):
        (path := tmp_path / "playtests.csv").write_bytes(text.encode(encoding))
        return [(each.players, each.minutes, each.winner) for each in read_playtests(path)]

    return matches


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding(read, encoding):
    assert read("Café,players,minutes,winner\r\né,4,12.5,2\r\n,3,65,\r\n", encoding) == MATCHES


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(",", "\t"),
        "players;minutes;winner\n4;12,5;2\n3;65,00;\n",
        "sep=;\nplayers;minutes;winner\n4;12,5;2\n3;65\n",
        'players,minutes,winner\n4,"12,5",2\n"3", 65 ,tie',
        "Tests of Dudo, week 1\n\n,,\nWINNER , Players,Minutes\nSeat 2,4,12.5\n,,\n\n-,3.0,65\n",
        'Notes,No. of players,Length (min),Winning seat\n"a,\nc",4,12.5 min,P2\nd,3,65,n/a\nok,,,',
        "players,minutes,winner\n4 players,0:12:30,2\nplayers,minutes,winner\n3,1:05:00,\n",
        "players,setup minutes,minutes,winner,winner's name\n4,2,12.5,2,Ada\n3,1,65,,\n",
    ],
)
def test_as_spreadsheets_and_people_write_it(read, text):
    assert read(text) == MATCHES


def test_winners_are_optional(read):
    assert read("minutes,players\n7,2\n") == [(2, 7, None)]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("four,9,1", "players is “four”"),
        ("3.5,9,1", "players is “3.5”"),
        (",9,", "players is empty"),
        ("4,,1", "minutes is empty"),
        ("4,-3,1", "minutes is “-3”"),
        ("4,nan,1", "minutes is “nan”"),
        ("4,0,1", "more than 0 minutes"),
        ("4,1e9,1", "at most 1,440"),
        ("4,12:30,1", "12.5 minutes or 750"),
        ("4,1.200,1", "one minute or a thousand"),
        ("4,9,5", "from 1 (who started) to 4"),
        ("4,9,0", "winner is “0”"),
        ("4,9,Ada", "winner is “Ada”"),
        ("4,12,5,2", "decimals with a point"),
        ("Total,30,", "sums up the others"),
        ('4,9,"1', "never closed"),
    ],
)
def test_a_bad_row_is_named_by_its_number(read, row, said):
    with pytest.raises(InputError) as error:
        read(f"Week 1\n{PLAIN}\n{row}\n2,5,1\n")
    assert "playtests.csv: Row 6: " in str(error.value)
    assert said in str(error.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("players,time\n4,9\n", "The nearest has: players, time."),
        ("4,9\n", "No row names the columns players and minutes"),
        ("players,minutes,Minutes\n4,9,8\n", "Columns 2 and 3 could each be the minutes"),
        ("players,minutes\n\n", "no match under the header"),
        ("day,players,minutes\nMon,2,5\nTue,2,6\nAverage,2,5.5\n", "Row 4: it sums up"),
        (PLAIN + "4,9,1\n" * (limits.FILE_BYTES // 6), "over the size limit"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(read, text, said):
    with pytest.raises(InputError) as error:
        read(text)
    assert said in str(error.value)


def test_a_workbook_is_told_from_a_csv(tmp_path):
    with pytest.raises(InputError, match="Save it as CSV"):
        read_playtests(tmp_path / "playtests.xlsx")
