"""Seats and lying among players who have adapted to each other, and whether that is settled."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from bgb_analyse.analysis import audit
from bgb_analyse.analysis.evidence import Cell, Chart, Evidence, Exhibit, Finding, Listing
from bgb_analyse.analysis.figure import Figure, approximate, exact, unsettled
from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.judgement import duel_gap
from bgb_analyse.analysis.metrics import is_side
from bgb_analyse.analysis.tally import Tally, seat_gap, tally_table
from bgb_analyse.analysis.trial import Trial, among, trial_by_seat
from bgb_analyse.analysis.wording import count_of, show_fully

WORTH = "lying.value.strong"
WEAKNESS = "skill.strong_weakness"

_TIGHT = 0.04
"""Bounds no further apart than this say more than training could."""
_NO_WAY_OUT = 0.05
"""A rival who gains less than this at a stalled table has found no way to win there."""
_MINUTES = "length.minutes.mean"
_RATES = {"lies": "lying.rate.strong", "false": "lying.false_rate.strong"}
_MAY_BE_TRAINING = "That may be a fault of the training, and not of the game."
_ENOUGH_TO_SHOW_SKILL = 4_000
_NO_SKILL = (
    "The strong players do not clearly beat random ones. Either their training failed, or "
    "choices matter little in this game."
)
_SOLVED = "The strong players are the solver's, so they need neither training nor an audit."


def adapted(game: Game[Player], perfect: Callable[[], Evidence]) -> Evidence:
    """The `*.strong` figures and the audit. `perfect` is asked only if it could stand in."""
    if not game.adapts:
        return Evidence()
    if game.heeds_solver and (solved := _from_the_solver(game, perfect().figures)):
        return Evidence(solved, notes=(_SOLVED,))
    free = game.adapted()
    return _from_training(game, free) if free else Evidence()


def lies(game: Game[Player], adapted: Callable[[], Evidence]) -> Evidence:
    """Which lies pay. What strong players show is no surer than the verdict on lying."""
    worth = adapted().figures.get(WORTH)
    found = game.lies() if worth else Evidence()
    if worth and worth.doubt:
        found = Evidence(exhibits=tuple(map(_in_doubt, found.exhibits)), notes=found.notes)
    return found if found.paying_lies else game.typical_lies().followed_by(found)


def is_tight(perfect: Mapping[str, Figure]) -> bool:
    """Whether perfect play is solved closely enough to stand for strong play."""
    found = [perfect[n] for n in ("seat.1.win.perfect", "lying.value.perfect") if n in perfect]
    return bool(found) and all(figure.high - figure.low <= _TIGHT for figure in found)


def _has_claims(game: Game[Any]) -> bool:
    return game.players > 1 and bool(game.what_is_a_lie or game.tables)


def _from_the_solver(game: Game[Any], perfect: Mapping[str, Figure]) -> dict[str, Figure]:
    if not is_tight(perfect):
        return {}
    figures = {name.replace(".perfect", ".strong"): figure for name, figure in perfect.items()}
    first = perfect["seat.1.win.perfect"]
    # Each seat's strategy is proved to win its bound against any reply.
    gain = (first.high - first.low) / game.players
    return figures | {
        "seat.gap.strong": duel_gap(first) if game.players == 2 else exact(0),
        WEAKNESS: Figure(gain / 2, 0, gain, first.method),
    }


def _from_training(game: Game[Player], free: Sequence[Player]) -> Evidence:
    matches = game.matches_for(free)
    tally = tally_table(game, free, game.budget.seed, matches)
    seats = {f"seat.{n}.win": tally.chance(f"seat.{n}.win") for n in range(1, game.players + 1)}
    figures = {**seats, "seat.gap": seat_gap([*seats.values()])}
    figures |= {
        n: tally.chance(n) for n in tally.sums if n in ("unfinished", "success") or is_side(n)
    }
    if tally.count(_MINUTES):
        figures[_MINUTES] = tally.estimate(_MINUTES)
    share = tally.chance("won").scaled(1 / game.players, 0)

    capped, findings = tally.chance("capped"), []
    rival = game.rival() if game.can_try(free[0]) or not audit.stalled(capped) else None
    gain = None if rival is None else trial_by_seat(game, among(rival, free)).win - share
    lying, on_lying = _lying(game, tally, share) if _has_claims(game) else ({}, "")

    advice = audit.way_to_settle(game.budget)
    if on_all := audit.stalled(capped):
        if _the_game_stalls(game, free, capped, gain):
            findings.append(_stalling(game.players, capped))
            advice = "That seems to be the game's doing, so more effort is unlikely to settle it."
        else:
            on_all += f" {_MAY_BE_TRAINING}"
    on_all = on_all or audit.too_weak(gain)
    if lying:
        on_all = on_all or audit.untested(gain) or audit.impossible(lying[WORTH], game.players)
        on_all = on_all or _NO_SKILL * (not _beat_random_players(game, free, share))

    def judged(found: Mapping[str, Figure], doubt: str) -> dict[str, Figure]:
        return {n: unsettled(f, f"{doubt} {advice}") if doubt else f for n, f in found.items()}

    of_play = {f"{name}.strong": figure for name, figure in figures.items()}
    return Evidence(
        judged(of_play, on_all or audit.split_on_seats(seats.values()))
        | judged(lying, on_all or on_lying)
        | ({WEAKNESS: gain} if gain else {}),
        findings=tuple(findings),
        notes=(_how(tally.trainings, matches, audited=gain is not None),),
        clock=tally.clock({f"{_MINUTES}.strong": _MINUTES} if _MINUTES in figures else {}),
    )


def _lying(game: Game[Player], free: Tally, share: Figure) -> tuple[dict[str, Figure], str]:
    """The figures, and any doubt that falls on them alone."""
    honest = trial_by_seat(game, game.adapted)
    figures = {
        WORTH: share - honest.win,
        "lying.free_win.strong": share,
        "lying.honest_win.strong": honest.win,
        **{metric: free.chance(name) for name, metric in _RATES.items() if free.count(name)},
    }
    if stalled := audit.stalled(honest.capped, " of whom one is honest"):
        return figures, f"{stalled} {_MAY_BE_TRAINING}"
    return figures, audit.split_on_lying(figures[WORTH])


def _the_game_stalls(
    game: Game[Player], free: Sequence[Player], capped: Figure, gain: Figure | None
) -> bool:
    """Whether every training stalls, no rival breaks through, and yet the players did learn."""
    if not gain or gain.value > _NO_WAY_OUT or gain.high > audit.MOST_WEAKNESS:
        return False
    if any(each.low <= audit.MOST_CAPPED for each in capped.by_training()):
        return False
    return _at_random(game).capped.high <= audit.MOST_CAPPED and _beat_random_players(game, free)


def _beat_random_players(
    game: Game[Player], free: Sequence[Player], share: Figure | None = None
) -> bool:
    """Whether every training does, alone among them or, given its `share`, as a team.

    A rival cannot show this: it comes from the same learner, and may have failed along with them.
    """
    random, usual = [game.player("random")] * game.players, _at_random(game).win
    if share and share.low > usual.high + audit.MOST_SPREAD:
        return True
    matches = min(game.trial_matches_for(among(free[0], random)(0)), _ENOUGH_TO_SHOW_SKILL)
    alone = trial_by_seat(game, lambda seat: among(free[seat], random)(seat), matches=matches)
    return all(each.low > usual.value for each in alone.win.by_training())


def _at_random(game: Game[Player]) -> Trial:
    random = [game.player("random")] * game.players
    matches = min(game.trial_matches_for(random), _ENOUGH_TO_SHOW_SKILL)
    return trial_by_seat(game, lambda _: random, matches=matches)


def _stalling(players: int, capped: Figure) -> Finding:
    return Finding(
        "stalls",
        f"With {count_of(players, 'player')}, matches among practised players stall.",
        f"The chance of hitting the cap on turns is {show_fully(capped, 'chance')}. Every training "
        "stalls and a rival finds no way to win, though these players beat random ones. The rules "
        "may need something that forces an end.",
        serious=True,
    )


def _how(trainings: int, matches: int, *, audited: bool) -> str:
    luck = "Their ranges cover the luck of the matches, and not of training."
    if trainings > 1:
        luck = f"They were trained {trainings} times over, and ranges cover the luck of that"
        luck += ", though only roughly with so few." if trainings == 2 else "."
    unaudited = "" if audited else " No rival was trained to test them."
    return f"The strong players played {matches:,} matches among themselves. {luck}{unaudited}"


def _in_doubt(exhibit: Exhibit) -> Exhibit:
    exhibit = replace(
        exhibit,
        title=f"Not settled: {exhibit.title[:1].lower()}{exhibit.title[1:]}",
        method="approximate",
        caption=f"Better players may do otherwise. {exhibit.caption}".strip(),
    )
    if isinstance(exhibit, Chart):
        return replace(exhibit, series=tuple(replace(s, low=(), high=()) for s in exhibit.series))
    if isinstance(exhibit, Listing):
        return replace(exhibit, rows=tuple(tuple(map(_rough, row)) for row in exhibit.rows))
    return exhibit


def _rough(cell: str | Cell) -> str | Cell:
    return cell if isinstance(cell, str) else replace(cell, figure=approximate(cell.figure.value))
