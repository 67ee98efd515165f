"""The verdict on lying: among strong players, and then at a table that never adapts."""

import re
from collections.abc import Iterator, Mapping

from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.paying import NONE_PAYS, SOME_PAY
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.wording import (
    count_of,
    fair_share,
    fully_more,
    more_in_100,
    show,
    show_fully,
    show_range,
)
from bgb_analyse.report.verdicts.verdict import Tone, Verdict, method_of

Metrics = Mapping[str, Figure]

_CEILING = 0.9
_NO_GAIN = "No clear gain from lying"
_CASUAL_ANSWERS = {
    ("gains", "gains"): "Lying pays",
    ("gains", "loses"): "Only the right lies pay",
    ("gains", "unclear"): "The right lies pay",
    ("unclear", "gains"): "Everyday lying pays",
    ("unclear", "loses"): "Everyday lying loses",
}


def lying_verdict(result: Result) -> Verdict | None:
    """Led by a table of strong players, where the game has one."""
    metrics, players = result.featured.metrics, result.featured.players
    if result.what_is_a_lie and result.featured.aim == "none":
        said = "Players can lie, but nobody can win"
        return Verdict("Lying", "Nothing to gain", (f"{said}.",), gist=said)
    measured = (t for t in TABLES if {f"lying.value.{t}", f"lying.habit.{t}"} & metrics.keys())
    table = next(measured, "typical")
    worth, habit = metrics.get(WORTH), metrics.get(f"lying.habit.{table}")
    perfect = metrics.get("lying.value.perfect")
    lead = worth or metrics.get(f"lying.value.{table}") or perfect
    if not lead and not habit:
        return _unpriced(result)
    wins = [win for name, win in metrics.items() if re.match(r"lying\.\w+_win", name)]
    if not worth and wins and not any(win.value for win in wins):
        nobody = f"With {count_of(players, 'player')} nobody won a match, whether they lied or not"
        return Verdict(
            "Lying", "Cannot be judged", (f"{nobody}.",), "plain", nobody, method_of(*wins)
        )
    strong, everyday = (sign_of(figure) if figure else "unclear" for figure in (lead, habit))
    answer = _CASUAL_ANSWERS.get((strong, everyday), _NO_GAIN)
    if worth:
        pays = "Only the right lies pay" if everyday == "loses" else "Lying pays"
        answer = {"gains": pays, "loses": "Known honesty did better", "unclear": _NO_GAIN}[strong]
    answer = _in_step(answer, result.featured.paying_lies)
    tone: Tone = "plain"
    if lead and lead.doubt:
        answer, tone = "Not settled", "warn"
    sentences = [*_among_strong(result.featured), *_at_a_casual_table(metrics, table, players)]
    duel = tuple(_duel(result))
    return Verdict(
        "Lying",
        answer,
        (*sentences, *duel * (players == 2)),
        tone,
        _gist(lead, habit, "Among equals" if worth or lead is perfect else f"At a {table} table"),
        method_of(lead, habit),
        elsewhere=duel * (players != 2),
    )


def _in_step(answer: str, which: str) -> str:
    """The answer stands above the sentence on which lies pay, and must not seem to deny it."""
    if answer == _NO_GAIN and SOME_PAY in which:
        return "Some lies pay, but no clear gain overall"
    if answer.endswith("right lies pay") and NONE_PAYS in which:
        return "Lying pays, but not as a habit"
    return answer


def _gist(strong: Figure | None, habit: Figure | None, where: str) -> str:
    """Such as "... lying wins a strong player 4 more matches in 100, a typical one 7 fewer"."""
    clear = {
        who: figure
        for who, figure in (("strong", strong), ("typical", habit))
        if figure and sign_of(figure) != "unclear"
    }
    if not clear:
        if strong and strong.doubt:
            return "The strong players are not good enough to judge by"
        who, figure = ("strong", strong) if strong else ("typical", habit)
        if span := figure and show_range(figure, "points", signed=True):
            return f"{where}, lying changes a {who} player's wins by {span}"
        return f"{where}, lying makes no difference to a {who} player"
    (who, figure), *rest = clear.items()
    others = (f", a {who} one {' '.join(more_in_100(f).split()[:2])}" for who, f in rest)
    return f"{where}, lying wins a {who} player {more_in_100(figure)}{''.join(others)}"


def _among_strong(table: Table) -> Iterator[str]:
    if not (worth := table.metrics.get(WORTH)):
        return
    proved = worth.method in ("exact", "bounded")
    among = f"Among {table.players} strong players{', who play perfectly' * proved}"
    if worth.doubt:
        yield f"{among}, what lying is worth is not settled. {worth.doubt}"
        return
    form = "one who is free to lie wins {}, and one known to be honest {}"
    wins = _wins(table.metrics, "strong", "free", "honest", form)
    caution = (
        " A player known to be honest may be left alone, but more often such a result means too "
        "little training."
    ) * (sign_of(worth) == "loses")
    yield f"{among}, {wins}{_worth(worth)}. A fair share is {fair_share(table.players)}.{caution}"


def _at_a_casual_table(metrics: Metrics, table: str, players: int) -> Iterator[str]:
    value, habit = (metrics.get(f"lying.{name}.{table}") for name in ("value", "habit"))
    where = f"Among {table} players, who never adapt,"
    fair = f" A fair share is {fair_share(players)}." * (WORTH not in metrics)
    if value and value.doubt:
        yield f"{where} what lying is worth to a strong player is not settled. {value.doubt}"
    elif value:
        form = "a strong player wins {} if free to lie, and {} if honest"
        said = f"{where} {_wins(metrics, table, 'free', 'honest', form)}{_worth(value)}.{fair}"
        honest = metrics.get(f"lying.honest_win.{table}")
        easy = honest is not None and honest.low > _CEILING
        yield said + " Such a table is so easily beaten that lying has little to add." * easy
    if habit:
        form = "a typical player wins {}, or {} by never lying"
        wins = _wins(metrics, table, "habit", "never", form)
        said = f"{wins}{_worth(habit, 'everyday lying')}."
        yield f"At that table {said}" if value else f"{where} {said}{fair}"


def _duel(result: Result) -> Iterator[str]:
    """The game for two, unless the verdict has led with just that."""
    duel = result.tables[2].metrics if 2 in result.tables else {}
    worth = duel.get("lying.value.perfect") or duel.get(WORTH)
    if worth and not (result.featured.players == 2 and worth == duel.get(WORTH)):
        against = "perfect play" if "lying.value.perfect" in duel else "a strong player"
        claim = "what lying is worth is not settled" if worth.doubt else _worth(worth)
        yield f"With 2 players, against {against}, {claim}."


def _unpriced(result: Result) -> Verdict | None:
    if not result.what_is_a_lie:
        nothing = "Nobody makes a claim in this game, so there is nothing to lie about."
        return Verdict("Lying", "Nothing to lie about", (nothing,), gist="Nobody makes a claim")
    if "lies" not in result.featured.studies and result.featured.players > 1:
        return None  # it was not asked for
    why = f"With {count_of(result.featured.players, 'player')} there is nobody to measure it on"
    return Verdict("Lying", "Not priced", (f"{why}.",), gist=why)


def _worth(difference: Figure, lying: str = "lying") -> str:
    if sign_of(difference) == "unclear":
        at = show_fully(difference, "points", signed=True)
        return f"{lying} makes no clear difference, at {at}"
    return f"{lying} wins {fully_more(difference)}"


def _wins(metrics: Metrics, table: str, liar: str, honest: str, form: str) -> str:
    """Two win chances in some form of words, if both are known, to lead up to their difference."""
    found = (metrics.get(f"lying.{who}_win.{table}") for who in (liar, honest))
    wins = [show(win, "chance") for win in found if win and not win.doubt]
    return f"{form.format(*wins)}: " if len(wins) == 2 else ""
