from io import StringIO

import pytest
from rich.console import Console

from bgb_analyse.api import analyse
from bgb_analyse.api.options import Options
from bgb_analyse.cli.analyse import _analyse_aloud
from bgb_analyse.cli.bars import Bars
from bgb_analyse.common.progress import watcher
from bgb_analyse.report.terminal import print_result
from tests.analysis.adapting import Plan, analyst_of
from tests.analysis.coins import coin_rules


@pytest.mark.parametrize("verbose", [False, True])
def test_printing_the_length_early_changes_no_text(monkeypatch, verbose):
    monkeypatch.setattr(analyse, "analyst_for", lambda rules, options: analyst_of(Plan()))
    early, at_once = StringIO(), StringIO()
    result = _analyse_aloud(
        coin_rules(players="2-4"), Options(), Console(file=early), verbose=verbose
    )
    print_result(result, Console(file=at_once), verbose=verbose)
    assert early.getvalue() == at_once.getvalue()
    assert ("Use --players 3" in early.getvalue()) == verbose


def told_of_matches(work):
    told = []
    token = watcher.set(lambda *news: told.append(news))
    try:
        work()
    finally:
        watcher.reset(token)
    return [(done, added) for label, done, added in told if label == "Playing matches"]


@pytest.mark.parametrize("study", ["seat.gap", "lying.habit.typical"])
def test_many_matches_are_counted_as_they_are_played(examples, monkeypatch, study):
    monkeypatch.setattr("bgb_analyse.analysis.interface.Game.chunk_for", lambda *_: 40)
    options = Options(players=2, effort="quick", matches=4000, cache=False, settings={"dice": 1})
    told = told_of_matches(
        lambda: analyse.analyse(examples / "liars_dice.md", options, metrics=[study])
    )
    done, added = zip(*told, strict=True)
    assert (max(done), max(added)) == (40, 4000)
    assert sum(done) == sum(added)


def test_work_with_one_label_shares_a_line_until_it_is_done():
    screen = StringIO()
    bars = Bars(Console(file=screen, force_terminal=True, color_system=None, width=80))

    def lines():
        """What is drawn after making way for other text."""
        with bars.aside():
            screen.truncate(screen.seek(0))
        return [line.split() for line in screen.getvalue().splitlines() if "/" in line][:2]

    bars.start()
    for told in [("Analysing", 0, 9), ("Training", 0, 2), ("Training", 0, 2), ("Training", 1, 0)]:
        bars.tell(*told)
    assert [line[-2] for line in lines()] == ["0/9", "1/4"]
    for done in (1, 2):
        bars.tell("Training", done, 0)
    assert [line[-2] for line in lines()] == ["0/9"]
    bars.stop()
