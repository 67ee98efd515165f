"""The library as presets, the downloads that are refused, and a board that is left open."""

import csv
from itertools import islice
from pathlib import Path

import pytest
from pytest import approx

from bgb_analyse import InputError, Options, analyse, explain, init
from bgb_analyse.common.commands import command_line
from bgb_analyse.models.script.library.download import downloads, playable, random_boards
from bgb_analyse.rules.choose import RefusedError
from tests.cli.conftest import bgb as bgb
from tests.library.playing import Match

MOKSHA = "moksha-patam"


@pytest.fixture
def blank(tmp_path):
    (path := tmp_path / "notes.md").write_text("Our game", encoding="utf-8")
    return path


def test_every_download_is_known(corpus):
    with (corpus / "builtin.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert {row["id"] for row in rows} == {game.id for game in downloads()}
    can_play = {row["id"] for row in rows if row["program_can_play"].startswith("yes")}
    assert can_play == {game.id for game in playable()}


@pytest.mark.parametrize("game", [g for g in downloads() if g.refused], ids=lambda game: game.id)
def test_a_refusal_gives_the_games_own_reason(corpus, game):
    design = corpus / "builtin" / f"{game.id}.md"
    with pytest.raises(RefusedError) as refusal:
        explain(design)
    assert game.refused in refusal.value.message
    instead = game.instead.replace("init --script", f"`{command_line('init', '--script', design)}`")
    assert refusal.value.details == (f"What to do: {instead}",)


def test_no_draft_is_analysed_and_track_toml_is_offered_only_for_a_race_of_one_piece(corpus):
    offered = set()
    for path in corpus.glob("known/*.md"):
        with pytest.raises(RefusedError, match="init --script") as refusal:
            explain(path)
        offered |= {path.stem} if 'model = "track"' in str(refusal.value) else set()
    assert offered == {"royal-game-of-goose", "martinetti"}


@pytest.mark.parametrize("game", playable(), ids=lambda game: game.id)
def test_a_preset_and_its_copy_are_the_same_game(blank, game):
    options = Options(preset=game.id, settings={"model": "script"})
    preset = explain(blank, options)
    assert (preset.basis, preset.script_text) == ("configured", game.script.text)
    assert {guess.name for guess in preset.guesses()} == {n for n, v in game.guesses.items() if v}
    init(blank, options, script=True)
    assert explain(blank).values == preset.values


def test_a_released_preset_keeps_its_meaning_and_says_what_it_overrides(corpus, blank):
    assert [
        explain(blank, Options(preset=name)).model for name in ("pig", "liars-dice", "nim")
    ] == [*("track", "dice-bidding", "script")]

    def notes(path, **options):
        return [
            note for note in explain(corpus / path, Options(**options)).notes if "Leave" in note
        ]

    [note] = notes("builtin/pig.md", preset="pig")
    assert "length = 100" in note and "says 20" in note
    assert notes("builtin/pig.md", preset="pig", settings={"length": 20}) == []
    assert "dice = 5" in notes("reference/liars_dice.md", preset="perudo")[0]
    assert "not the game" in notes("builtin/liars-dice.md", preset="liars-dice")[0]
    assert notes("builtin/nim.md", preset="nim") == []


class TestOpenBoard:
    def test_one_jump_is_taken_and_a_throw_too_high_is_wasted(self):
        match = Match(MOKSHA, throws=[3, 1, 6, 1, 2], players=2, jumps={3: 48, 48: 5})
        assert (match.winners, match.turns) == ([1], 5)

    def test_drawn_boards_fit_the_text(self):
        values = {"squares": 50, "ladders": 5, "snakes": 5, "jumps": {}}
        boards = [board["jumps"] for board in islice(random_boards(values), 5)]
        boards += [dict(enumerate(Match(MOKSHA, seed=n)["leads_to"])) for n in range(5)]
        for board in boards:
            jumps = {int(start): end for start, end in board.items() if int(start) != end}
            assert sum(end > start for start, end in jumps.items()) == len(jumps) / 2 == 5
            assert len({*jumps, *jumps.values()} & {*range(2, 50)}) == 20

    def test_a_designers_board_is_exact_and_agrees_with_the_track_model(self, blank):
        jumps = {"4": 14, "17": 7, "44": 21}
        script = Options(preset=MOKSHA, players=2, settings={"jumps": jumps})
        race = {"model": "track", "length": 50, "finish": "stay", "jumps": jumps}
        own, track = (
            analyse(blank, options, metrics="length.turns.mean").featured.metrics
            for options in (script, Options(players=2, settings=race))
        )
        for name in ("length.turns.mean", "seat.1.win"):
            assert (own[name].method, own[name].value) == ("exact", approx(track[name].value))
        assert "random" not in " ".join(explain(blank, script).notes)
        assert "setting({4: 14, 17: 7, 44: 21}," in init(blank, script, script=True).read_text(
            "utf-8"
        )

    @pytest.mark.parametrize("jumps", [{"4": 51}, {"0": 9}, {"four": 9}, {"4": "up"}, [4, 9]])
    def test_a_board_that_cannot_be_is_refused(self, blank, jumps):
        with pytest.raises(InputError, match="jumps"):
            explain(blank, Options(preset=MOKSHA, settings={"jumps": jumps}))

    @pytest.mark.slow
    def test_the_report_gives_the_spread(self, bgb, blank):
        words = blank, "--preset", MOKSHA, "--players", 3, "--effort", "quick"
        assert "eight boards in ten" in bgb(*words).out and "jumps={" in bgb(*words, "-v").out
        assert "The spread over boards" in Path("reports/notes.html").read_text(encoding="utf-8")
