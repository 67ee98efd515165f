"""The verdict on the seats: at the assumed table, and among strong players."""

from collections.abc import Iterator, Mapping, Sequence

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.fit_wording import winners_detail, winners_headline
from bgb_analyse.analysis.judgement import (
    FAIR_GAP,
    Fairness,
    fairness,
    seats_fair,
    sign_of,
    strong_gap,
)
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.wording import (
    count_of,
    fully_more,
    more_in_100,
    show,
    show_fully,
    show_range,
    sizes_of,
)
from bgb_analyse.report.verdicts.verdict import Tone, Verdict, method_of, trust

LIMIT = f"{100 * FAIR_GAP:g} in 100"
ANSWERS: dict[Fairness, str] = {
    "fair": "Near fair",
    "unfair": "Unfair seats",
    "depends": "Depends on how people play",
    "may be unfair": "May be unfair",
    "unclear": "Unclear",
}


def seats_of(table: Table, among: str = "") -> dict[int, Figure]:
    """Each seat's win chance, where it was measured. `among` may be ".strong"."""
    metrics = table.metrics
    names = {seat: f"seat.{seat}.win{among}" for seat in range(1, table.players + 1)}
    return {seat: metrics[name] for seat, name in names.items() if name in metrics}


def best_and_worst(seats: Mapping[int, Figure]) -> tuple[int, int]:
    """The seats that won most and least."""
    return max(seats, key=lambda n: seats[n].value), min(seats, key=lambda n: seats[n].value)


def fairness_verdict(result: Result) -> Verdict | None:
    """At the featured size, and at any other that is in question."""
    table = result.featured
    if table.players == 1:
        alone = "One player has no seat to compare with"
        return Verdict("Fairness", "Played alone", (f"{alone}.",), gist=alone)
    gap, seats = table.metrics.get("seat.gap"), seats_of(table)
    if not gap:
        return None
    size = count_of(table.players, "player")
    if seats and not any(win.value for win in seats.values()):
        is_proved = table.never_won and not table.metrics["unfinished"].sampled
        if not is_proved and any(win.sampled for win in seats.values()):
            unseen = (f"With {size} nobody won any of the matches that were played.",)
            return Verdict("Fairness", "Cannot be judged", unseen, "plain", "Nobody won", "sampled")
        how = method_of(table.metrics["unfinished"]) if is_proved else method_of(*seats.values())
        never = (f"With {size} no seat wins a match.",)
        return Verdict("Fairness", "Nobody wins", never, "bad", method=how)
    remark = {
        "fair": f"Up to {LIMIT} counts as near fair.",
        "unfair": f"More than {LIMIT} counts as {'an edge' if table.adapts else 'unfair'}.",
        "unclear": f"That could be either side of the {LIMIT} that count as near fair"
        + ("; more matches would narrow it." if gap.sampled and gap.trainings == 1 else "."),
    }[seats_fair(gap)]
    judged = fairness(table)
    answer, gist, method = _in_short(table, judged)
    others: dict[Fairness, list[Table]] = {kind: [] for kind in ANSWERS}
    for other in result.tables.values():
        if other is not table and "seat.gap" in other.metrics:
            others[fairness(other)].append(other)
    elsewhere, duel = (*_other_sizes(others, judged),), (*_duel(result),)
    tone: Tone = "good" if judged == "fair" and not elsewhere else "warn"
    sentences = (f"With {size} {_extremes(gap, seats)}. {remark}", *_among_strong(result))
    aside = _aside(others, judged)
    # Winners that do not fit are a finding.
    if (fit := result.rules.playtests) and fit.winners and fit.winners.agree:
        aside = f"{aside} {winners_headline(fit.winners)}".lstrip()
        sentences += (f"{winners_headline(fit.winners)} {winners_detail(fit.winners)}",)
    return Verdict(
        "Fairness",
        answer,
        sentences + duel * (table.players == 2),
        tone,
        gist,
        method,
        aside,
        elsewhere + duel * (table.players != 2),
    )


def _in_short(table: Table, judged: Fairness) -> tuple[str, str, str]:
    """The answer, its gist and their method. Strong players are named where they change it."""
    gap, strong = table.metrics["seat.gap"], strong_gap(table)
    answer, gist = ANSWERS[judged], _gist(gap, seats_of(table))
    if judged not in ("depends", "may be unfair"):
        return answer, gist, method_of(gap)
    gist = f"In casual play {gist[0].lower()}{gist[1:]}"
    if not strong or seats_fair(strong) == "unclear":
        return answer, f"{gist}; unclear for strong players", method_of(gap)
    if judged == "may be unfair" and not strong.sampled and seats_fair(strong) == "unfair":
        answer = "Unfair in perfect play"
    gist += f"; {'near fair' if seats_fair(strong) == 'fair' else 'unfair'} for strong players"
    return answer, gist, method_of(gap, strong)


def _gist(gap: Figure, seats: Mapping[int, Figure]) -> str:
    if seats_fair(gap) == "unclear" and not gap.doubt:
        span = show_range(gap, "points", tail="none")
        return f"The best seat wins {span} more matches in 100 than the worst"
    if not seats or sign_of(gap) != "gains":
        return "No seat is clearly ahead" if gap.high else "All seats win alike"
    best, worst = best_and_worst(seats)
    return f"Seat {best} wins {more_in_100(gap)} than seat {worst}"


def _aside(others: Mapping[Fairness, Sequence[Table]], judged: Fairness) -> str:
    """The worst that other table sizes have to add."""
    kinds: list[Fairness] = ["unfair"]
    if judged in ("fair", "unclear"):
        kinds += ["may be unfair", "depends"]
    for kind in kinds:
        if sizes := [table.players for table in others[kind]]:
            said = {"unfair": "Unfair", "depends": "Depends on play"}.get(kind, ANSWERS[kind])
            said = "Also" if judged == kind else said
            return f"{said} with {sizes_of(sizes)}."
    return ""


def _other_sizes(others: Mapping[Fairness, Sequence[Table]], judged: Fairness) -> Iterator[str]:
    if unfair := others["unfair"]:
        widest = max((table.metrics["seat.gap"] for table in unfair), key=lambda gap: gap.value)
        by = f"{'up to ' * (len(unfair) > 1)}{show(widest, 'points')} {trust(widest)}"
        where, also = " at a casual table" * unfair[0].adapts, "also " * (judged == "unfair")
        sizes = sizes_of([table.players for table in unfair])
        yield f"The seats are {also}unfair with {sizes}, by {by}{where}."
    if depends := [table.players for table in others["depends"]]:
        yield f"With {sizes_of(depends)}, fairness depends on how people play."
    yield from _half_shown(others["may be unfair"])


def _duel(result: Result) -> Iterator[str]:
    duel = result.tables[2].metrics if 2 in result.tables else {}
    if first := duel.get("seat.1.win.perfect"):
        yield f"With 2 players and perfect play, seat 1 wins {show_fully(first, 'chance')}."


def _half_shown(tables: Sequence[Table]) -> Iterator[str]:
    """Sizes at which only one kind of player is known to find the seats unfair."""
    casual = [t.players for t in tables if seats_fair(t.metrics["seat.gap"]) == "unfair"]
    strong = [t.players for t in tables if t.players not in casual]
    for sizes, shown, other in ((casual, "casual", "strong"), (strong, "strong", "casual")):
        if sizes:
            yield (
                f"With {sizes_of(sizes)} the seats may be unfair: they are among {shown} players, "
                f"and among {other} ones it is not known."
            )


def _among_strong(result: Result) -> Iterator[str]:
    """An edge, even an exact one, may come from how the table plays and not from the rules."""
    style = result.rules.in_force.get("table.style")
    whose = f"That is among {style.value} players" if style else ""
    if not (gap := result.featured.metrics.get("seat.gap.strong")):
        if whose:
            yield f"{whose}, and other habits may give another answer."
        return
    strong = f"Among strong players the gap is {show_fully(gap, 'points')}"
    if not gap.doubt and seats_fair(gap) == "unclear":
        strong += f", which could be either side of {LIMIT}"
    # The verdict on lying has given the reason, if it is the same one.
    worth = result.featured.metrics.get("lying.value.strong")
    reason = "" if worth and worth.doubt == gap.doubt else gap.doubt
    yield " ".join(filter(None, (whose and f"{whose}.", f"{strong}.", reason)))


def _extremes(gap: Figure, seats: Mapping[int, Figure]) -> str:
    """Seats are named only when the gap between them is more than noise."""
    if not seats or sign_of(gap) != "gains":
        return f"the best seat wins {fully_more(gap)} than the worst"
    best, worst = best_and_worst(seats)
    most, least = (show(seats[seat], "chance") for seat in (best, worst))
    return f"seat {best} wins {most} and seat {worst} wins {least}: {fully_more(gap)}"
