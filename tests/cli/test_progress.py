from io import StringIO

from rich.console import Console

from bgb_analyse.api import analyse
from bgb_analyse.api.options import Options
from bgb_analyse.cli.analyse import _analyse_aloud
from bgb_analyse.cli.bars import Bars
from bgb_analyse.report.terminal import print_result
from tests.analysis.adapting import Plan, analyst_of
from tests.analysis.coins import coin_rules


def test_printing_the_length_early_changes_no_text(monkeypatch):
    monkeypatch.setattr(analyse, "analyst_for", lambda rules, options: analyst_of(Plan()))
    early, at_once = StringIO(), StringIO()
    result = _analyse_aloud(coin_rules(players="2-4"), Options(), Console(file=early))
    print_result(result, Console(file=at_once))
    assert early.getvalue() == at_once.getvalue()
    assert "Use --players 3" in early.getvalue()


def test_work_with_one_label_shares_a_line_until_it_is_done():
    screen = StringIO()
    bars = Bars(Console(file=screen, force_terminal=True, color_system=None, width=80))

    def lines():
        """What is drawn after making way for other text."""
        with bars.aside():
            screen.truncate(screen.seek(0))
        return [line.split() for line in screen.getvalue().splitlines() if "/" in line][:2]

    bars.start()
    for told in [("Analysing", 0, 9), ("Training", 0, 2), ("Training", 0, 2), ("Training", 1, 2)]:
        bars.tell(*told)
    assert [line[-2] for line in lines()] == ["0/9", "1/4"]
    for done in (1, 2, 2):
        bars.tell("Training", done, 2)
    assert [line[-2] for line in lines()] == ["0/9"]
    bars.stop()
