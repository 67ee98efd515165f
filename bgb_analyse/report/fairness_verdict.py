"""The verdict on the seats: at the assumed table, and among strong players."""

from collections.abc import Iterator, Mapping, Sequence

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import (
    FAIR_GAP,
    Fairness,
    fairness,
    seats_fair,
    sign_of,
    strong_gap,
)
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.wording import count_of, show, show_alike, show_fully, sizes_of
from bgb_analyse.report.verdict import Tone, Verdict, strong_word, trust

_ANSWERS: dict[Fairness, str] = {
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
        return Verdict("Fairness", "Played alone", ("One player has no seat to compare with.",))
    gap, seats = table.metrics.get("seat.gap"), seats_of(table)
    if not gap:
        return None
    size = count_of(table.players, "player")
    if seats and not any(win.value for win in seats.values()):
        return Verdict("Fairness", "Nobody wins", (f"With {size} no seat wins a match.",), "bad")
    limit = f"{100 * FAIR_GAP:g}"
    remark = {
        "fair": f"Up to {limit} points counts as near fair.",
        "unfair": f"More than {limit} points counts as {'an edge' if table.adapts else 'unfair'}.",
        "unclear": f"That could be either side of the {limit} points that count as near fair"
        + ("; more matches would narrow it." if gap.sampled and gap.trainings == 1 else "."),
    }[seats_fair(gap)]
    judged = fairness(table)
    others = {
        players: fairness(other)
        for players, other in result.tables.items()
        if other is not table and "seat.gap" in other.metrics
    }

    def sizes(kind: Fairness) -> list[int]:
        return [players for players, its in others.items() if its == kind]

    sentences = [f"With {size} {_extremes(gap, seats)} {show_fully(gap, 'points')}. {remark}"]
    sentences += _among_strong(result)
    answer, best = _ANSWERS[judged], strong_gap(table)
    if judged == "may be unfair" and best and not best.sampled and seats_fair(best) == "unfair":
        answer = "Unfair in perfect play"
    if unfair := sizes("unfair"):
        gaps = (result.tables[players].metrics["seat.gap"] for players in unfair)
        widest = max(gaps, key=lambda gap: gap.value)
        by = f"{'up to ' * (len(unfair) > 1)}{show(widest, 'points')} {trust(widest)}"
        where = " at a casual table" * table.adapts
        also = "also " * (judged == "unfair")
        sentences.append(f"The seats are {also}unfair with {sizes_of(unfair)}, by {by}{where}.")
        answer = answer if also else f"Unfair with {sizes_of(unfair)}"
    if depends := sizes("depends"):
        sentences.append(f"With {sizes_of(depends)}, fairness depends on how people play.")
    maybe = sizes("may be unfair")
    sentences += _half_shown([result.tables[players] for players in maybe])
    duel = result.tables[2].metrics if 2 in result.tables else {}
    if first := duel.get("seat.1.win.perfect"):
        sentences.append(f"Between two perfect players, seat 1 wins {show_fully(first, 'chance')}.")
    tone: Tone = "good" if judged == "fair" and not (unfair or depends or maybe) else "warn"
    return Verdict("Fairness", answer, tuple(sentences), tone)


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
    strong = f"Among {strong_word(gap)} players the gap is {show_fully(gap, 'points')}"
    if not gap.doubt and seats_fair(gap) == "unclear":
        strong += ", which is too close to call"
    # The verdict on lying has given the reason, if it is the same one.
    worth = result.featured.metrics.get("lying.value.strong")
    reason = "" if worth and worth.doubt == gap.doubt else gap.doubt
    yield " ".join(filter(None, (whose and f"{whose}.", f"{strong}.", reason)))


def _extremes(gap: Figure, seats: Mapping[int, Figure]) -> str:
    """Seats are named only when the gap between them is more than noise."""
    if not seats or sign_of(gap) != "gains":
        return "the best and worst seats differ by"
    best, worst = best_and_worst(seats)
    most, least = show_alike([seats[best], seats[worst]], "chance")
    return f"seat {best} wins {most} and seat {worst} wins {least}, a gap of"
