"""The verdict where a game is not each player's to win alone: success, sides, or one loser."""

from collections.abc import Iterator

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import seats_fair
from bgb_analyse.analysis.metrics import is_side, side_name
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.shown import with_their_gap
from bgb_analyse.analysis.tally import seat_gap
from bgb_analyse.analysis.wording import count_of, fully_more, listed, more_in_100, show, show_fully
from bgb_analyse.report.verdicts.fairness import ANSWERS, LIMIT, best_and_worst, seats_of
from bgb_analyse.report.verdicts.verdict import Tone, Verdict, method_of, trust


def outcomes_of(table: Table) -> dict[str, str]:
    """The metrics of how its matches end, each with a heading."""
    names = table.metrics if table.aim == "sides" else ()
    sides = {name: side_name(name).capitalize() for name in names if is_side(name)}
    others = {"success": "Won together", "lost": "Lost by all", "no_winner": "No winner"}
    return sides | {name: words for name, words in others.items() if name in table.metrics}


def outcome_verdict(result: Result) -> Verdict | None:
    """The chance of success, or of each side."""
    table = result.featured
    metrics, size = table.metrics, count_of(table.players, "player")
    if table.aim == "none":
        said = "The game has no winner, so no seat is ahead"
        return Verdict("Fairness", "Nobody wins", (f"{said}.",), gist=said)
    if table.aim == "escape":
        return _one_loser(result)
    if success := metrics.get("success"):
        said = f"With {size} the table wins together {show_fully(success, 'chance')} of the time."
        return _success(result, "success", said, "All win or lose together")
    if not (sides := [name for name in metrics if is_side(name)]):
        return None
    wins = [metrics[name] for name in sides]
    each = {name: f"{show(metrics[name], 'chance')} for {side_name(name)}" for name in sides}
    said = f"With {size} the chance to win is {listed([*each.values()])} {trust(*wins)}."
    if (tie := metrics.get("no_winner")) and tie.value:
        said += f" Neither wins {show(tie, 'chance')} of matches."
    if not sides[1:]:
        return _success(result, sides[0], said, f"That is for {side_name(sides[0])}")
    strong = [figure for name in sides if (figure := metrics.get(f"{name}.strong"))]
    verdicts = {_evenness(figures) for figures in (wins, strong) if figures} - {"unclear"}
    answer = {"fair": "Even sides", "unfair": "Uneven sides", "unclear": "Unclear"}[_evenness(wins)]
    answer = "Depends on how people play" if len(verdicts) > 1 else answer
    ranked = sorted(sides, key=lambda name: -metrics[name].value)
    return Verdict(
        "Fairness",
        answer,
        (said, *_among_strong(result, sides), f"Sides within {LIMIT} count as even."),
        "good" if answer == "Even sides" else "warn",
        f"The chance to win is {each[ranked[0]]} and {each[ranked[-1]]}",
        method_of(*wins),
        elsewhere=(*_at_other_sizes(result, sides[0]),),
    )


def _success(result: Result, name: str, said: str, gist: str) -> Verdict:
    chance = result.featured.metrics[name]
    return Verdict(
        "Success",
        f"Won {show(chance, 'chance')} of the time",
        (said, *_among_strong(result, [name])),
        gist=gist,
        method=method_of(chance),
        elsewhere=(*_at_other_sizes(result, name),),
    )


def chances_to_lose(table: Table) -> tuple[dict[int, Figure], Figure]:
    """Where all but one share the win: each seat's chance to lose, and the gap between them."""
    shares = seats_of(table)
    won = sum(share.value for share in shares.values())
    chances = [share.scaled(1 - table.players, won) for share in shares.values()]
    chances, gap = with_their_gap(chances, seat_gap(chances))
    return dict(zip(shares, chances, strict=True)), gap


def _one_loser(result: Result) -> Verdict | None:
    table = result.featured
    if not seats_of(table):
        return None
    seats, gap = chances_to_lose(table)
    most, least = best_and_worst(seats)
    high, low = (show(seats[seat], "chance") for seat in (most, least))
    said = (
        f"With {count_of(table.players, 'player')} seat {most} loses {high} and seat {least} loses "
        f"{low}: {fully_more(gap)}. Up to {LIMIT} is near fair."
    )
    answer = ANSWERS[seats_fair(gap)]
    tone: Tone = "good" if answer == "Near fair" else "warn"
    gist = f"The worst seat loses {more_in_100(gap)} than the best"
    return Verdict(
        "Fairness", answer, (said, *_among_strong(result, [])), tone, gist, method_of(gap)
    )


def _evenness(wins: list[Figure]) -> str:
    return "unclear" if any(win.doubt for win in wins) else seats_fair(seat_gap(wins))


def _among_strong(result: Result, names: list[str]) -> Iterator[str]:
    if style := result.rules.in_force.get("table.style"):
        yield f"That is among {style.value} players."
    found = [win for name in names if (win := result.featured.metrics.get(f"{name}.strong"))]
    if doubt := next((win.doubt for win in found if win.doubt), ""):
        yield f"Among strong players it is not settled. {doubt}"
    elif found:
        chances = listed([show(win, "chance") for win in found])
        yield f"Among strong players it is {chances} {trust(*found)}."


def _at_other_sizes(result: Result, name: str) -> Iterator[str]:
    others = (table for table in result.tables.values() if table is not result.featured)
    found = {table.players: table.metrics[name] for table in others if name in table.metrics}
    if found:
        each = [f"{show(win, 'chance')} with {players}" for players, win in found.items()]
        whose = f"For {side_name(name)}" if is_side(name) else "At other tables"
        yield f"{whose} the chance is {listed(each)} {trust(*found.values())}."
