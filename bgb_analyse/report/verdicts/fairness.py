"""The verdict on the seats or sides: at the assumed table, and among strong players."""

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
from bgb_analyse.analysis.metrics import is_side, side_name
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.tally import seat_gap
from bgb_analyse.analysis.wording import count_of, listed, show, show_alike, show_fully, sizes_of
from bgb_analyse.report.verdicts.verdict import Tone, Verdict, strong_word, trust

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
        is_proved = table.never_won and not table.metrics["unfinished"].sampled
        if not is_proved and any(win.sampled for win in seats.values()):
            unseen = f"With {size} nobody won any of the matches that were played."
            return Verdict("Fairness", "Cannot be judged", (unseen,))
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


def outcomes_of(table: Table) -> dict[str, str]:
    """The metrics of how its matches end, each with a heading."""
    names = table.metrics if table.aim == "sides" else ()
    sides = {name: side_name(name).capitalize() for name in names if is_side(name)}
    others = {"success": "Won together", "lost": "Lost by all", "no_winner": "No winner"}
    return sides | {name: words for name, words in others.items() if name in table.metrics}


def outcome_verdict(result: Result) -> Verdict | None:
    """Where a game is not each player's to win alone: the chance of success, or of each side."""
    table = result.featured
    metrics, size = table.metrics, count_of(table.players, "player")
    if table.aim == "none":
        return Verdict("Fairness", "Nobody wins", ("The game has no winner, so no seat is ahead.",))
    if table.aim == "escape":
        return _one_loser(result)
    if success := metrics.get("success"):
        said = f"With {size} the table wins together {show_fully(success, 'chance')} of the time."
        sentences = (
            said,
            *_chances_among_strong(result, ["success"]),
            *_at_other_sizes(result, "success"),
        )
        return Verdict("Success", f"Won {show(success, 'chance')} of the time", sentences)
    if not (sides := [name for name in metrics if is_side(name)]):
        return None
    wins = [metrics[name] for name in sides]
    each = [f"{show(metrics[name], 'chance')} for {side_name(name)}" for name in sides]
    said = f"With {size} the chance to win is {listed(each)} {trust(*wins)}."
    if (tie := metrics.get("no_winner")) and tie.value:
        said += f" Neither wins {show(tie, 'chance')} of matches."
    sentences = (said, *_chances_among_strong(result, sides), *_at_other_sizes(result, sides[0]))
    if not sides[1:]:
        return Verdict("Success", f"Won {show(wins[0], 'chance')} of the time", sentences)
    strong = [figure for name in sides if (figure := metrics.get(f"{name}.strong"))]
    verdicts = {_evenness(figures) for figures in (wins, strong) if figures} - {"unclear"}
    answer = {"fair": "Even sides", "unfair": "Uneven sides", "unclear": "Unclear"}[_evenness(wins)]
    limit = f"Sides within {100 * FAIR_GAP:g} points count as even."
    answer = "Depends on how people play" if len(verdicts) > 1 else answer
    tone: Tone = "good" if answer == "Even sides" else "warn"
    return Verdict("Fairness", answer, (*sentences, limit), tone)


def chances_to_lose(table: Table) -> dict[int, Figure]:
    """Where all but one share the win: from each seat's share, and the shares of all."""
    shares = seats_of(table)
    won = sum(share.value for share in shares.values())
    return {seat: share.scaled(1 - table.players, won) for seat, share in shares.items()}


def _one_loser(result: Result) -> Verdict | None:
    table = result.featured
    if not (seats := chances_to_lose(table)):
        return None
    gap, (most, least) = seat_gap([*seats.values()]), best_and_worst(seats)
    high, low = show_alike([seats[most], seats[least]], "chance")
    said = (
        f"With {count_of(table.players, 'player')} seat {most} loses {high} and seat {least} loses "
        f"{low}, a gap of {show_fully(gap, 'points')}. "
        f"Up to {100 * FAIR_GAP:g} points is near fair."
    )
    answer = _ANSWERS[seats_fair(gap)]
    tone: Tone = "good" if answer == "Near fair" else "warn"
    return Verdict("Fairness", answer, (said, *_chances_among_strong(result, [])), tone)


def _evenness(wins: list[Figure]) -> str:
    return "unclear" if any(win.doubt for win in wins) else seats_fair(seat_gap(wins))


def _chances_among_strong(result: Result, names: list[str]) -> Iterator[str]:
    if style := result.rules.in_force.get("table.style"):
        yield f"That is among {style.value} players."
    found = [win for name in names if (win := result.featured.metrics.get(f"{name}.strong"))]
    if doubt := next((win.doubt for win in found if win.doubt), ""):
        yield f"Among adapted players it is not settled. {doubt}"
    elif found:
        chances = listed([show(win, "chance") for win in found])
        yield f"Among adapted players it is {chances} {trust(*found)}."


def _at_other_sizes(result: Result, name: str) -> Iterator[str]:
    others = (table for table in result.tables.values() if table is not result.featured)
    found = {table.players: table.metrics[name] for table in others if name in table.metrics}
    if found:
        each = [f"{show(win, 'chance')} with {players}" for players, win in found.items()]
        whose = f"For {side_name(name)}" if is_side(name) else "At other tables"
        yield f"{whose} the chance is {listed(each)} {trust(*found.values())}."
