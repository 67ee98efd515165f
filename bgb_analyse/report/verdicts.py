"""The few sentences on length, lying and fairness that the page, terminal and Markdown share."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.analysis.judgement import FAIR_GAP, TIME_SLACK, fits_time, seats_fair, sign_of
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.wording import (
    METHOD_WORDS,
    count_of,
    show,
    show_alike,
    show_fully,
    sizes_of,
)
from bgb_analyse.report.series import weakest_method
from bgb_analyse.rules.settle import Rules

Tone = Literal["good", "warn", "bad", "plain"]

_CEILING = 0.9
_FITS = {
    "short": "so it runs well short",
    "fits": "which is near enough",
    "long": "so it runs well over",
    "unclear": "and whether that is near enough is too close to call",
}
_LYING_ANSWERS = {
    ("gains", "gains"): "Lying pays",
    ("gains", "loses"): "Only the right lies pay",
    ("gains", "unclear"): "The right lies pay",
    ("unclear", "gains"): "Everyday lying pays",
    ("unclear", "loses"): "Everyday lying loses",
}


@dataclass(frozen=True)
class Verdict:
    """The answer to one of the designer's three questions."""

    topic: Literal["Length", "Lying", "Fairness"]
    answer: str
    """A few words."""
    sentences: tuple[str, ...]
    tone: Tone = "plain"

    @property
    def text(self) -> str:
        """The sentences as one paragraph."""
        return " ".join(self.sentences)


def verdicts(result: Result) -> list[Verdict]:
    """A verdict on each topic that was measured, led by the featured table size."""
    return [verdict for judge in (_length, _lying, _fairness) if (verdict := judge(result))]


def intended_time(rules: Rules) -> str:
    """Such as "10 minutes", "20 to 25 minutes" or "up to 5 minutes"; empty if none is stated."""
    figures = sorted(set(rules.minutes or ()))
    span = " to ".join(f"{figure:,g}" if figure else "up" for figure in figures)
    return f"{span} {'minute' if figures[-1] == 1 else 'minutes'}" if figures else ""


def time_limits(rules: Rules) -> tuple[float, ...]:
    """The lengths at which the verdict on time changes."""
    return (rules.minutes[0] / TIME_SLACK, rules.minutes[1] * TIME_SLACK) if rules.minutes else ()


def fair_share(players: int) -> str:
    """Such as "25%" or "33.3%"."""
    return f"{100 / players:.3g}%"


def best_word(*figures: Figure) -> str:
    """A player is called the best only where that is proved."""
    return "best" if all(f.method in ("exact", "bounded") for f in figures) else "best found"


def seats_of(table: Table) -> dict[int, Figure]:
    """Each seat's win chance, where it was measured."""
    metrics, seats = table.metrics, range(1, table.players + 1)
    return {seat: metrics[f"seat.{seat}.win"] for seat in seats if f"seat.{seat}.win" in metrics}


def best_and_worst(seats: Mapping[int, Figure]) -> tuple[int, int]:
    """The seats that won most and least."""
    return max(seats, key=lambda n: seats[n].value), min(seats, key=lambda n: seats[n].value)


def _trust(*figures: Figure | None) -> str:
    """The weakest method among a sentence's figures."""
    return f"({METHOD_WORDS[weakest_method(filter(None, figures))]})"


def _about(figure: Figure) -> str:
    return "" if figure.method == "exact" else "about "


def _length(result: Result) -> Verdict | None:
    metrics, size = result.featured.metrics, count_of(result.featured.players, "player")
    minutes = metrics.get("length.minutes.mean")
    fates = {
        "stuck" if "lost" in metrics else "unfinished": "is stuck or hits the cap on turns",
        "lost": "is lost",
    }
    chances = {name: metrics[name] for name in fates if metrics.get(name, exact(0)).value > 1e-9}
    unwon = [
        f"With {size}, the chance that a match {fates[name]} is {show_fully(chance, 'chance')}."
        for name, chance in chances.items()
    ]
    endless = bool(chances.keys() - {"lost"})
    if not minutes:
        turns = metrics.get("length.turns.mean")
        if not turns:
            answer = "No match ends" if result.featured.never_won else "Some matches never end"
            answer = answer if endless else "No match is won"
            return Verdict("Length", answer, (*unwon,), "bad") if unwon else None
        average = f"With {size} a match averages {show(turns, 'count')} turns {_trust(turns)}."
        answer = f"About {show(turns, 'count')} turns"
        return Verdict("Length", answer, (average, *unwon), "bad" if endless else "plain")
    rules, p90 = result.rules, metrics.get("length.minutes.p90")
    mean = show(minutes, "minutes", limits=time_limits(rules))
    tail = f", and one in ten passes {show(p90, 'minutes')}" if p90 else ""
    match = "a match that is won" if "lost" in chances else "a match" + " that ends" * endless
    sentences = [f"With {size} {match} averages {mean}{tail} {_trust(minutes, p90)}."]
    tone: Tone = "plain"
    if rules.minutes:
        fit = fits_time(minutes, rules.minutes)
        says = "The file says" if rules.settings["minutes"].source == "stated" else "The aim is"
        sentences[0] += f" {says} {intended_time(rules)}, {_FITS[fit]}."
        tone = "good" if fit == "fits" else "warn"
    sentences += [*unwon, " ".join([*_other_lengths(result), _pace(rules)])]
    answer = "Under a minute" if minutes.high < 1 else f"About {mean}"
    return Verdict("Length", answer, tuple(sentences), "bad" if endless else tone)


def _other_lengths(result: Result) -> Iterator[str]:
    means = {n: table.metrics.get("length.minutes.mean") for n, table in result.tables.items()}
    ends = {n: mean for n in (min(means), max(means)) if (mean := means[n])}
    ends.pop(result.featured.players, None)
    if ends:
        each = (f"{show(m, 'minutes')} with {count_of(n, 'player')}" for n, m in ends.items())
        yield f"It is {' and '.join(each)} {_trust(*ends.values())}."


def _pace(rules: Rules) -> str:
    sources = {s.source for name, s in rules.in_force.items() if name.startswith("pace.")}
    whose = "the pace that you set" if sources == {"override"} else "an assumed pace"
    return f"Minutes rest on {whose}."


def _lying(result: Result) -> Verdict | None:
    metrics, players = result.featured.metrics, result.featured.players
    measured = (t for t in TABLES if {f"lying.value.{t}", f"lying.habit.{t}"} & metrics.keys())
    table = next(measured, "typical")
    value, habit = (metrics.get(f"lying.{name}.{table}") for name in ("value", "habit"))
    duel = result.tables[2].metrics if 2 in result.tables else {}
    perfect = duel.get("lying.value.perfect")
    wins = [win for name, win in metrics.items() if re.match(r"lying\.\w+_win", name)]
    if wins and not perfect and not any(win.value for win in wins):
        nobody = f"With {count_of(players, 'player')} nobody won a match, whether they lied or not."
        return Verdict("Lying", "Cannot be judged", (nobody,))
    sentences = []
    if value:
        sentences.append(_expert(metrics, table))
    if habit:
        sentences.append(_habit(metrics, table))
    if sentences:
        where = f"At a {table} table of {players}, where a fair share is {fair_share(players)}, "
        sentences[0] = where + sentences[0][0].lower() + sentences[0][1:]
    if perfect:
        worth = show_fully(perfect, "points")
        sentences.append(f"With 2 players, against a perfect opponent, lying is worth {worth}.")
    if not sentences:
        return _unpriced(result)
    expert, everyday = (sign_of(f) if f else "unclear" for f in (value or perfect, habit))
    answer = _LYING_ANSWERS.get((expert, everyday), "No clear gain from lying")
    return Verdict("Lying", answer, tuple(sentences))


def _unpriced(result: Result) -> Verdict | None:
    if not result.what_is_a_lie:
        nothing = "Nobody makes a claim in this game, so there is nothing to lie about."
        return Verdict("Lying", "Nothing to lie about", (nothing,))
    if "insights" not in result.featured.studies or not result.rules.spec.script:
        return None  # it was not asked for
    duel = result.tables[2].studies["perfect"].notes if 2 in result.tables else ()
    if 2 in result.rules.spec.sizes(result.rules.values):
        duel += ("To get an idea, try --players 2 and --set a smaller deck or goal.",)
    needs = "A script's lying is priced by perfect play, in a game for two that is small enough."
    return Verdict("Lying", "Not priced", (result.what_is_a_lie, needs, *duel))


def _expert(metrics: Mapping[str, Figure], table: str) -> str:
    value = metrics[f"lying.value.{table}"]
    free, honest = (metrics.get(f"lying.{name}_win.{table}") for name in ("free", "honest"))
    worth = show(value, "points")
    claim = (
        f"is worth {_about(value)}{worth}"
        if sign_of(value) == "gains"
        else f"makes no clear gain ({worth})"
    )
    wins = ""
    if free and honest:
        wins = ": the {} player wins {} if free to lie and {} if honest".format(
            best_word(free, honest), *show_alike([free, honest], "chance")
        )
    sentence = f"An expert's lying {claim}{wins} {_trust(value, free, honest)}."
    if honest and honest.low > _CEILING:
        sentence += " A table that never adapts is so easily beaten that lying has little to add."
    return sentence


def _habit(metrics: Mapping[str, Figure], table: str) -> str:
    habit = metrics[f"lying.habit.{table}"]
    usual, never = (metrics.get(f"lying.{name}_win.{table}") for name in ("habit", "never"))
    size = _about(habit) + show(habit, "points").lstrip("−")
    claim = {
        "gains": f"earns {size}",
        "loses": f"costs {size}",
        "unclear": f"makes no clear difference ({show(habit, 'points', signed=True)})",
    }[sign_of(habit)]
    wins = ""
    if usual and never:
        chances = show_alike([usual, never], "chance")
        wins = ": a typical player wins {}, or {} by never lying".format(*chances)
    return f"Everyday lying {claim}{wins} {_trust(habit, usual, never)}."


def _fairness(result: Result) -> Verdict | None:
    table = result.featured
    if table.players == 1:
        return Verdict("Fairness", "Played alone", ("One player has no seat to compare with.",))
    gap, seats = table.metrics.get("seat.gap"), seats_of(table)
    if not gap:
        return None
    size = count_of(table.players, "player")
    if seats and not any(win.value for win in seats.values()):
        return Verdict("Fairness", "Nobody wins", (f"With {size} no seat wins a match.",), "bad")
    judged, limit = seats_fair(gap), f"{100 * FAIR_GAP:g}"
    remark = {
        "fair": f"Up to {limit} points counts as near fair.",
        "unfair": f"More than {limit} points counts as unfair.",
        "unclear": f"That could be either side of the {limit} points that count as near fair"
        + ("; more matches would narrow it." if gap.sampled else "."),
    }[judged]
    sentences = [f"With {size} {_extremes(gap, seats)} {show_fully(gap, 'points')}. {remark}"]
    answer = {"fair": "Near fair", "unfair": "Unfair seats", "unclear": "Unclear"}[judged]
    unfair = {
        players: other
        for players in result.tables
        if (other := result.tables[players].metrics.get("seat.gap"))
        if players != table.players and seats_fair(other) == "unfair"
    }
    if unfair:
        sizes, widest = sizes_of(list(unfair)), max(unfair.values(), key=lambda gap: gap.value)
        by = f"{'up to ' * (len(unfair) > 1)}{show(widest, 'points')} {_trust(widest)}"
        sentences.append(
            f"The seats are {'also ' * (judged == 'unfair')}unfair with {sizes}, by {by}."
        )
        answer = answer if judged == "unfair" else f"Unfair with {sizes}"
    sentences += _whose_habits(result)
    tone: Tone = "good" if judged == "fair" and not unfair else "warn"
    return Verdict("Fairness", answer, tuple(sentences), tone)


def _whose_habits(result: Result) -> Iterator[str]:
    """An edge, even an exact one, may come from how the table plays and not from the rules."""
    if style := result.rules.in_force.get("table.style"):
        yield f"That is among {style.value} players, and other habits may give another answer."
    duel = result.tables[2].metrics if 2 in result.tables else {}
    if first := duel.get("seat.1.win.perfect"):
        yield f"Between two perfect players, seat 1 wins {show_fully(first, 'chance')}."


def _extremes(gap: Figure, seats: Mapping[int, Figure]) -> str:
    """Seats are named only when the gap between them is more than noise."""
    if not seats or sign_of(gap) != "gains":
        return "the best and worst seats differ by"
    best, worst = best_and_worst(seats)
    most, least = show_alike([seats[best], seats[worst]], "chance")
    return f"seat {best} wins {most} and seat {worst} wins {least}, a gap of"
