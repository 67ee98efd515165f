"""The verdict on how long a match lasts."""

from collections.abc import Iterator
from dataclasses import replace

from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.analysis.fit_wording import YOUR_PACE, which_pace
from bgb_analyse.analysis.judgement import fits_time
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.wording import count_of, show, show_fully, show_range
from bgb_analyse.report.verdicts.verdict import Tone, Verdict, method_of, trust
from bgb_analyse.rules.settle import Rules

_FITS = {
    "short": ("well short of", "so it runs well short"),
    "fits": ("near enough", "which is near enough"),
    "long": ("well over", "so it runs well over"),
    "unclear": ("perhaps too far from", "and whether that is near enough is too close to call"),
}
"""For the gist, and for the whole account."""


def intended_time(rules: Rules) -> str:
    """Such as "10 minutes", "20 to 25 minutes" or "up to 5 minutes"; empty if none is stated."""
    figures = sorted(set(rules.minutes or ()))
    span = " to ".join(f"{figure:,g}" if figure else "up" for figure in figures)
    return f"{span} {'minute' if figures[-1] == 1 else 'minutes'}" if figures else ""


def length_verdict(result: Result) -> Verdict | None:
    """At the featured size, and then at the smallest and the largest."""
    metrics, size = result.featured.metrics, count_of(result.featured.players, "player")
    # A script's lost matches have their lengths, and the track's count as unfinished.
    cut = "lost" in metrics and not result.rules.spec.script
    endings = {"stuck" if cut else "unfinished": "is stuck or hits the cap on turns"}
    endings |= {} if "success" in metrics else {"lost": "is lost"}
    chances = {name: metrics[name] for name in endings if metrics.get(name, exact(0)).value > 1e-9}
    unwon = tuple(
        f"With {size}, the chance that a match {endings[name]} is {show_fully(chance, 'chance')}."
        for name, chance in chances.items()
    )
    endless = next((chance for name, chance in chances.items() if name != "lost"), None)
    if minutes := metrics.get("length.minutes.mean"):
        match = "that is won " if cut and "lost" in chances else "that ends " * bool(endless)
        verdict = _in_minutes(result, minutes, f"a match {match}")
    elif turns := metrics.get("length.turns.mean"):
        count = f"{show(turns, 'count')} turns"
        said = (f"With {size} a match averages {count} {trust(turns)}.",)
        verdict = Verdict(
            "Length", f"About {count}", said, "plain", f"With {size}", method_of(turns)
        )
    elif chances:
        table, seen = result.featured, any(each.sampled for each in chances.values())
        answer = table.none_ends if table.never_won else "some matches do not finish"
        unwinnable = "no match was seen to be won" if seen else "no match is won"
        answer = (answer if endless else unwinnable).capitalize()
        return Verdict("Length", answer, unwon, "bad", f"With {size}", method_of(*chances.values()))
    else:
        return None
    verdict = replace(verdict, sentences=(*verdict.sentences, *unwon))
    if endless:
        aside = f"{show(endless, 'chance').capitalize()} do not finish {trust(endless)}."
        return replace(verdict, tone="bad", aside=aside)
    return verdict


def _in_minutes(result: Result, minutes: Figure, match: str) -> Verdict:
    rules, p90 = result.rules, result.featured.metrics.get("length.minutes.p90")
    size, mean = count_of(result.featured.players, "player"), show(minutes, "minutes")
    tail = f", and nine in ten are over within {show(p90, 'minutes')}" if p90 else ""
    said, gist = f"With {size} {match}averages {mean}{tail} {trust(minutes, p90)}.", f"With {size}"
    if rules.playtests and (span := show_range(minutes, "minutes")):
        said += f" As far as the playtests can tell, the average is {span}."
    tone: Tone = "plain"
    if rules.minutes:
        fit, aim = fits_time(minutes, rules.minutes), intended_time(rules)
        says = "The file says" if rules.settings["minutes"].source == "stated" else "The aim is"
        short, full = _FITS[fit]
        if rules.playtests and fit == "fits":  # which is the playtests' doing, and no check on us
            says, short = "The aim is", "your playtests put it near"
            full = "and your playtests put it near that"
        said += f" {says} {aim}, {full}."
        gist += f", {short} the intended {aim.rpartition(' ')[0].removeprefix('up to ')}"
        tone = "good" if fit == "fits" else "warn"
    elif p90 and minutes.high >= 1:
        gist += f", nine in ten end within {show(p90, 'minutes').partition(' ')[0]}"
    answer = "Under a minute" if minutes.high < 1 else f"About {mean}"
    method, (proviso, pace) = method_of(minutes, None if rules.minutes else p90), _pace(rules)
    others = (*_other_lengths(result), f"Minutes rest on {pace}.")
    return Verdict("Length", answer, (said,), tone, gist, method, "", others, proviso)


def _other_lengths(result: Result) -> Iterator[str]:
    means = {n: table.metrics.get("length.minutes.mean") for n, table in result.tables.items()}
    ends = {n: mean for n in (min(means), max(means)) if (mean := means[n])}
    ends.pop(result.featured.players, None)
    if ends:
        each = (f"{show(m, 'minutes')} with {count_of(n, 'player')}" for n, m in ends.items())
        yield f"It is {' and '.join(each)} {trust(*ends.values())}."


def _pace(rules: Rules) -> tuple[str, str]:
    """What minutes rest on, in short and in full."""
    pace = which_pace(rules)
    return "your pace" if pace == YOUR_PACE else pace.partition(" ")[2], pace
