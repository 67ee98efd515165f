"""The verdict on lying: among players who adapt, and then at a table that never does."""

import re
from collections.abc import Iterator, Mapping

from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.wording import count_of, show, show_alike, show_fully
from bgb_analyse.report.verdicts.verdict import Verdict, best_word, fair_share, strong_word, trust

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
    """Led by adapted players, where the game has them."""
    metrics = result.featured.metrics
    if result.what_is_a_lie and result.featured.aim == "none":
        return Verdict("Lying", "Nothing to gain", ("Players can lie, but nobody can win.",))
    measured = (t for t in TABLES if {f"lying.value.{t}", f"lying.habit.{t}"} & metrics.keys())
    table = next(measured, "typical")
    return (_adapted if WORTH in metrics else _casual)(result, table)


def _adapted(result: Result, table: str) -> Verdict:
    metrics = result.featured.metrics
    worth, habit = metrics[WORTH], metrics.get(f"lying.habit.{table}")
    sentences = (_among_strong(result.featured), *_briefly(metrics, table), *_duel(result))
    if worth.doubt:
        return Verdict("Lying", "Not settled", sentences, "warn")
    pays = "Only the right lies pay" if habit and sign_of(habit) == "loses" else "Lying pays"
    answers = {"gains": pays, "loses": "Known honesty did better", "unclear": _NO_GAIN}
    return Verdict("Lying", answers[sign_of(worth)], sentences)


def _among_strong(table: Table) -> str:
    metrics, worth = table.metrics, table.metrics[WORTH]
    among = f"Among {table.players} {strong_word(worth)} players"
    if worth.doubt:
        return f"{among}, what lying is worth is not settled. {worth.doubt}"
    claim = {
        "gains": f"is worth {show_fully(worth, 'points')}",
        "loses": f"came out at {show_fully(worth, 'points', signed=True)}",
        "unclear": f"makes no clear difference, at {show_fully(worth, 'points', signed=True)}",
    }[sign_of(worth)]
    free, honest = show_alike(
        [metrics[f"lying.{w}_win.strong"] for w in ("free", "honest")], "chance"
    )
    caution = (
        " A player known to be honest may be left alone, but more often such a result means too "
        "little training."
    ) * (sign_of(worth) == "loses")
    return (
        f"{among}, lying {claim}: a player wins {free} if free to lie, and {honest} if known to be "
        f"honest. A fair share is {fair_share(table.players)}.{caution}"
    )


def _briefly(metrics: Mapping[str, Figure], table: str) -> Iterator[str]:
    """The casual table in one sentence."""
    value, habit = (metrics.get(f"lying.{name}.{table}") for name in ("value", "habit"))
    claims = []
    if value:
        wins = _wins(metrics, table, "free", "honest", ", winning {} against {} if honest")
        claims.append(f"an expert's lying {_expert_claim(value)}{wins}")
    if habit:
        wins = _wins(metrics, table, "habit", "never", ", winning {} against {}")
        claims.append(f"everyday lying {_habit_claim(habit)}{wins}")
    if claims:
        shown = [figure for figure in (value, habit) if figure and not figure.doubt]
        how = f" {trust(*shown)}" if shown else ""
        yield f"At a {table} table, which never adapts, {'; '.join(claims)}{how}."


def _duel(result: Result) -> Iterator[str]:
    """The game for two, unless the verdict has led with just that."""
    duel = result.tables[2].metrics if 2 in result.tables else {}
    worth = duel.get("lying.value.perfect") or duel.get(WORTH)
    if worth and not (result.featured.players == 2 and worth == duel.get(WORTH)):
        against = "a perfect" if "lying.value.perfect" in duel else "an adapted"
        claim = "what lying is worth is" if worth.doubt else "lying is worth"
        yield f"With 2 players, against {against} opponent, {claim} {show_fully(worth, 'points')}."


def _casual(result: Result, table: str) -> Verdict | None:
    metrics, players = result.featured.metrics, result.featured.players
    value, habit = (metrics.get(f"lying.{name}.{table}") for name in ("value", "habit"))
    perfect = result.tables[2].metrics.get("lying.value.perfect") if 2 in result.tables else None
    wins = [win for name, win in metrics.items() if re.match(r"lying\.\w+_win", name)]
    if wins and not perfect and not any(win.value for win in wins):
        nobody = f"With {count_of(players, 'player')} nobody won a match, whether they lied or not."
        return Verdict("Lying", "Cannot be judged", (nobody,))
    sentences = []
    if value:
        sentences.append(_expert(metrics, table))
    if habit:
        chances = ": a typical player wins {}, or {} by never lying"
        figures = (metrics.get(f"lying.{name}_win.{table}") for name in ("habit", "never"))
        chances = _wins(metrics, table, "habit", "never", chances)
        sentences.append(f"Everyday lying {_habit_claim(habit)}{chances} {trust(habit, *figures)}.")
    if sentences:
        where = (
            f"At a {table} table of {players}, which never adapts and where a fair share is "
            f"{fair_share(players)}, "
        )
        sentences[0] = where + sentences[0][0].lower() + sentences[0][1:]
    sentences += _duel(result)
    if not sentences:
        return _unpriced(result)
    if value and value.doubt:
        return Verdict("Lying", "Not settled", tuple(sentences), "warn")
    expert, everyday = (sign_of(f) if f else "unclear" for f in (value or perfect, habit))
    return Verdict("Lying", _CASUAL_ANSWERS.get((expert, everyday), _NO_GAIN), tuple(sentences))


def _unpriced(result: Result) -> Verdict | None:
    if not result.what_is_a_lie:
        nothing = "Nobody makes a claim in this game, so there is nothing to lie about."
        return Verdict("Lying", "Nothing to lie about", (nothing,))
    if "lies" not in result.featured.studies:
        return None  # it was not asked for
    why = f"With {count_of(result.featured.players, 'player')} there is nobody to measure it on."
    return Verdict("Lying", "Not priced", (result.what_is_a_lie, why))


def _expert(metrics: Mapping[str, Figure], table: str) -> str:
    value = metrics[f"lying.value.{table}"]
    if value.doubt:
        return f"An expert's lying {_expert_claim(value)}. {value.doubt}"
    free, honest = (metrics.get(f"lying.{name}_win.{table}") for name in ("free", "honest"))
    best = best_word(*filter(None, (free, honest)))
    chances = f": the {best} player wins {{}} if free to lie and {{}} if honest"
    chances = _wins(metrics, table, "free", "honest", chances)
    sentence = f"An expert's lying {_expert_claim(value)}{chances} {trust(value, free, honest)}."
    if honest and honest.low > _CEILING:
        sentence += " Such a table is so easily beaten that lying has little to add."
    return sentence


def _expert_claim(value: Figure) -> str:
    worth = show(value, "points")
    if sign_of(value) == "gains":
        return f"is worth {_about(value)}{worth}"
    return f"is {worth}" if value.doubt else f"makes no clear gain ({worth})"


def _habit_claim(habit: Figure) -> str:
    size = _about(habit) + show(habit, "points").lstrip("−")
    return {
        "gains": f"earns {size}",
        "loses": f"costs {size}",
        "unclear": f"makes no clear difference ({show(habit, 'points', signed=True)})",
    }[sign_of(habit)]


def _wins(metrics: Mapping[str, Figure], table: str, liar: str, honest: str, form: str) -> str:
    """Two win chances in some form of words, if both are known."""
    found = (metrics.get(f"lying.{who}_win.{table}") for who in (liar, honest))
    wins = [win for win in found if win and not win.doubt]
    return form.format(*show_alike(wins, "chance")) if len(wins) == 2 else ""


def _about(figure: Figure) -> str:
    return "" if figure.method == "exact" else "about "
