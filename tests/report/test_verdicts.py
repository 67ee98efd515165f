from dataclasses import replace
from io import BytesIO, StringIO, TextIOWrapper

import pytest
from rich.console import Console

from bgb_analyse.analysis.figure import approximate, exact
from bgb_analyse.analysis.paying import Kind, paying_lies
from bgb_analyse.report.explanation import basis_sentence
from bgb_analyse.report.terminal import print_result
from bgb_analyse.report.verdicts import verdicts
from bgb_analyse.rules.spec import Settled
from tests.report.made_up import HOSTILE, full_result, result_of, rules, sampled


def on(topic, result):
    return next((verdict for verdict in verdicts(result) if verdict.topic == topic), None)


def test_length_gives_the_average_the_tail_and_the_stated_time():
    text = on("Length", full_result()).text
    assert "With 4 players a match averages 9 minutes, and nine in ten are over within 11" in text
    assert "The file says 10 minutes" in text
    assert "assumed pace" in text


def test_a_length_just_over_its_limit_is_not_rounded_on_to_it():
    verdict = on("Length", result_of({"length.minutes.mean": exact(15.01)}))
    assert "15.01 minutes" in verdict.text
    assert "well over" in verdict.text


def test_no_stated_time_is_not_judged():
    verdict = on("Length", result_of({"length.minutes.mean": approximate(70.4)}, minutes=None))
    assert (verdict.answer, verdict.tone) == ("About 70 minutes", "plain")
    assert "(rough estimate)" in verdict.text


def test_a_game_that_never_ends_is_not_called_fair():
    seats = {"seat.1.win": exact(0), "seat.2.win": exact(0), "seat.gap": exact(0)}
    result = result_of({"unfinished": exact(1), **seats}, players=2)
    assert on("Length", result).answer == "No match ends"
    assert on("Fairness", result).answer == "Nobody wins"


def test_an_exact_edge_stands_beside_perfect_play():
    seats = {"seat.1.win": exact(0.55), "seat.2.win": exact(0.45), "seat.gap": exact(0.1)}
    result = result_of({**seats, "seat.1.win.perfect": exact(0.5)}, players=2)
    assert "perfect play, seat 1 wins 50" in on("Fairness", result).text


def test_a_time_with_no_least_is_never_too_short():
    verdict = on("Length", result_of({"length.minutes.mean": exact(2)}, minutes=[0, 10]))
    assert "up to 10 minutes, which is near enough" in verdict.text


def test_a_chance_of_not_ending_stands_beside_the_length():
    result = result_of({"length.minutes.mean": exact(10), "unfinished": exact(0.012)})
    assert "cap on turns is 1.2% (exact)" in on("Length", result).text
    assert on("Length", result).tone == "bad"


def test_lying_gives_both_figures_their_win_chances_and_the_proof():
    verdict = on("Lying", full_result())
    assert verdict.answer == "Only the right lies pay"
    for words in ("fair share is 25%", "8 more matches in 100", "45%", "37%", "28%"):
        assert words in verdict.text
    assert "everyday lying wins 3 fewer matches in 100 (sampled: 2 to 4)" in verdict.text
    assert "21 more matches in 100 (proved within bounds: 19 to 23)" in verdict.text
    assert verdict.line == (
        "Only the right lies pay. At a typical table, lying wins a strong player 8 more matches "
        "in 100, a typical one 3 fewer (sampled)."
    )


def test_each_size_has_its_own_verdicts():
    lines = [verdicts(full_result(), size)[0].line for size in (2, 4)]
    assert lines == [
        "About 4 minutes. With 2 players, well short of the intended 10 (sampled, assumed pace).",
        "About 9 minutes. With 4 players, near enough the intended 10 (sampled, assumed pace).",
    ]


def test_a_small_gain_under_a_ceiling_is_explained():
    def text(honest):
        figures = {"value": 0.01, "free_win": honest + 0.01, "honest_win": honest}
        return on(
            "Lying", result_of({f"lying.{k}.typical": exact(x) for k, x in figures.items()})
        ).text

    assert "little to add" in text(0.95)
    assert "little to add" not in text(0.6)


def test_lying_that_was_not_measured_is_not_denied():
    assert "nothing to lie about" in on("Lying", result_of({})).text
    assert on("Lying", result_of({}, lie="A false bid.")) is None


def test_noise_names_no_seat():
    seats = {f"seat.{n}.win": sampled(0.25 + n / 1000, 0.01) for n in (1, 2, 3, 4)}
    verdict = on("Fairness", result_of({**seats, "seat.gap": sampled(0.003, 0.02)}))
    assert verdict.answer == "Near fair"
    assert "seat 4" not in verdict.text


def test_unfair_seats_at_another_size_are_told():
    result = full_result()
    unfair = result_of({"seat.gap": exact(0.2)}, players=2).tables
    verdict = on("Fairness", replace(result, tables={**result.tables, **unfair}))
    assert (verdict.answer, verdict.tone) == ("Near fair", "warn")
    assert verdict.line.endswith("Unfair with 2 players.")
    assert "unfair with 2 players, by 20.0 in 100 (exact)" in verdict.text


def test_one_player_has_no_seats():
    assert on("Fairness", result_of({"seat.gap": exact(0)}, players=1)).answer == "Played alone"


@pytest.mark.parametrize(
    ("basis", "words"),
    [("as-written", "changed in a.rules.toml."), ("configured", "from a.rules.toml, so edits")],
)
def test_the_basis_names_what_overruled_the_text(basis, words):
    plain = rules(basis=basis)
    changed = {"board": Settled("long", "override", origin="a.rules.toml, line 3")}
    assert words in basis_sentence(replace(plain, settings={**plain.settings, **changed}))


def test_piped_output_is_plain_with_an_entry_to_a_line():
    output = StringIO()
    print_result(full_result(), Console(file=output, width=40, force_terminal=False), verbose=True)
    labels = [line[:10].strip() for line in output.getvalue().splitlines()[1:]]
    assert labels[:4] == ["Basis", "Left out", "Left out", "Warning"]
    assert labels[5:9] == ["Length", "Lying", "Fairness", "Serious"]
    assert "\x1b" not in output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("width", [30, 47, 80])
@pytest.mark.parametrize("verbose", [False, True])
def test_hostile_text_does_nothing_in_a_terminal(encoding, width, verbose):
    output = TextIOWrapper(BytesIO(), encoding)
    console = Console(file=output, width=width, force_terminal=True, color_system=None)
    print_result(full_result(f"::stop-commands::x {HOSTILE} é"), console, verbose=verbose)
    output.seek(0)
    text = output.read()
    assert "[red]red[/red] :smile:" in " ".join(text.split())
    assert "\x1b" not in text
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())
    assert max(map(len, text.splitlines()[1:])) <= width


@pytest.mark.parametrize(
    ("worth", "gain", "answer"),
    [
        (0.08, 0.1, "The right lies pay"),
        (0.08, -0.1, "Lying pays, but not as a habit"),
        (0, 0.1, "Some lies pay, but no clear gain overall"),
        (0, -0.1, "No clear gain from lying"),
    ],
)
def test_the_answer_on_lying_agrees_with_which_lies_pay(worth, gain, answer):
    result = result_of({"lying.value.typical": exact(worth)})
    kinds = [Kind("Sixes", "on a six", exact(gain))]
    which = paying_lies(kinds, "Among typical players", ("Lie", "Gain"), "count", "")
    table = replace(result.featured, studies={**result.featured.studies, "lies": which})
    assert on("Lying", replace(result, tables={table.players: table})).answer == answer
