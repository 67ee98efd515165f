"""The verdict on how long a match lasts."""

from collections.abc import Iterator

from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.judgement import TIME_SLACK, fits_time
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.wording import count_of, show, show_fully
from bgb_analyse.report.verdicts.verdict import Tone, Verdict, trust
from bgb_analyse.rules.settle import Rules

_FITS = {
    "short": "so it runs well short",
    "fits": "which is near enough",
    "long": "so it runs well over",
    "unclear": "and whether that is near enough is too close to call",
}


def intended_time(rules: Rules) -> str:
    """Such as "10 minutes", "20 to 25 minutes" or "up to 5 minutes"; empty if none is stated."""
    figures = sorted(set(rules.minutes or ()))
    span = " to ".join(f"{figure:,g}" if figure else "up" for figure in figures)
    return f"{span} {'minute' if figures[-1] == 1 else 'minutes'}" if figures else ""


def time_limits(rules: Rules) -> tuple[float, ...]:
    """The lengths at which the verdict on time changes."""
    return (rules.minutes[0] / TIME_SLACK, rules.minutes[1] * TIME_SLACK) if rules.minutes else ()


def length_verdict(result: Result) -> Verdict | None:
    """At the featured size, and then at the smallest and the largest."""
    metrics, size = result.featured.metrics, count_of(result.featured.players, "player")
    minutes = metrics.get("length.minutes.mean")
    # A script's lost matches have their lengths, and the track's count as unfinished.
    cut = "lost" in metrics and not result.rules.spec.script
    endings = {"stuck" if cut else "unfinished": "is stuck or hits the cap on turns"}
    endings |= {} if "success" in metrics else {"lost": "is lost"}
    chances = {name: metrics[name] for name in endings if metrics.get(name, exact(0)).value > 1e-9}
    unwon = [
        f"With {size}, the chance that a match {endings[name]} is {show_fully(chance, 'chance')}."
        for name, chance in chances.items()
    ]
    endless = bool(chances.keys() - {"lost"})
    if not minutes:
        turns = metrics.get("length.turns.mean")
        if not turns:
            table, seen = result.featured, any(each.sampled for each in chances.values())
            answer = table.none_ends if table.never_won else "some matches do not finish"
            unwinnable = "no match was seen to be won" if seen else "no match is won"
            answer = (answer if endless else unwinnable).capitalize()
            return Verdict("Length", answer, (*unwon,), "bad") if unwon else None
        average = f"With {size} a match averages {show(turns, 'count')} turns {trust(turns)}."
        answer = f"About {show(turns, 'count')} turns"
        return Verdict("Length", answer, (average, *unwon), "bad" if endless else "plain")
    rules, p90 = result.rules, metrics.get("length.minutes.p90")
    mean = show(minutes, "minutes", limits=time_limits(rules))
    tail = f", and one in ten passes {show(p90, 'minutes')}" if p90 else ""
    match = (
        "a match that is won" if cut and "lost" in chances else "a match" + " that ends" * endless
    )
    sentences = [f"With {size} {match} averages {mean}{tail} {trust(minutes, p90)}."]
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
        yield f"It is {' and '.join(each)} {trust(*ends.values())}."


def _pace(rules: Rules) -> str:
    sources = {s.source for name, s in rules.in_force.items() if name.startswith("pace.")}
    whose = "the pace that you set" if sources == {"override"} else "an assumed pace"
    return f"Minutes rest on {whose}."
