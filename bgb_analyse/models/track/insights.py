"""Exhibits on how to play a track game well: which lie pays, where, and when to stop pushing."""

from collections.abc import Iterator
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from bgb_analyse.analysis.evidence import BoardMap, Cell, Chart, Listing, Mark, Series
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.trial import trial
from bgb_analyse.analysis.wording import count_of, show
from bgb_analyse.common.arrays import Floats
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.advice import Adviser
from bgb_analyse.models.track.drawing import MOST_DRAWN, board_map
from bgb_analyse.models.track.plans import Plan, hold_at, usual_hold, with_rate
from bgb_analyse.models.track.program import Decision
from bgb_analyse.models.track.settings import MOST_HELD

if TYPE_CHECKING:
    from bgb_analyse.models.track.game import TrackGame

_MOST_CLAIMS = 8
_HOLD_SCALES = (0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.25, 1.5, 2)


def kinds_of_lie(game: "TrackGame") -> Iterator[Listing]:
    """What each kind of lie is worth on its own."""
    if not game.tables:
        return
    program, typical, honest = game.program, game.player("typical"), game.player("honest")

    def wins(player: Plan, table: Plan = typical) -> Figure:
        return trial(game, player, table).win

    without = wins(game.reply("typical", ()))
    claims = program.named("lie")[:_MOST_CLAIMS]
    worth = {name: (wins(game.reply("typical", (name,))) - without).within(0, 1) for name in claims}
    ranked = sorted(claims, key=lambda name: -worth[name].value)
    rows: list[tuple[str | Cell, ...]] = []
    titles = {name: program.rules.claims[name].title for name in claims}
    for name in ranked:
        liar = with_rate(program, honest, "lie", 1, name)
        watchful = with_rate(program, typical, "challenge", 1, name)
        habits = (Cell(wins(liar, table), "chance") for table in (typical, watchful))
        rows.append((titles[name], Cell(worth[name], "points", signed=True), *habits))
    title = "No kind of lie clearly pays at a typical table"
    if (best := worth[ranked[0]]).low > 0:
        title = f"Lying on {titles[ranked[0]]} is worth {show(best, 'points')} to an expert"
    yield Listing(
        section="lying",
        title=title,
        method="simulated",
        caption=f"One of {count_of(game.players, 'player')} lies on this claim alone. The best "
        f"honest player found wins {show(without, 'chance')}, and a typical player who never "
        f"lies {show(wins(honest), 'chance')}.",
        columns=("Claim", "Worth to an expert", "Always lying wins", "If always challenged"),
        rows=tuple(rows),
    )


def maps(game: "TrackGame") -> Iterator[BoardMap]:
    """Where on the board to lie, and where to challenge."""
    rules = game.program.rules
    drawn = rules.ranked_by == codes.POSITION and rules.goal == rules.layout.length <= MOST_DRAWN
    if game.tables and drawn and (adviser := game.adviser("typical")):
        yield from _where_to_lie(game, adviser)
        yield from _where_to_challenge(game, adviser)


def _where_to_lie(game: "TrackGame", adviser: Adviser) -> Iterator[BoardMap]:
    rules, claims = game.program.rules, tuple(game.program.named("lie"))
    savings = [adviser.best(claims).savings[Decision("lie", name)] for name in claims]
    holdings = {0: "A lie"}
    if rules.counters:
        counter = rules.counter_name(rules.watched)
        holdings = {0: f"With no {counter}, a lie", 1: f"With {counter} in hand, a lie"}
    for held, subject in holdings.items():
        cases = [table[::-1, 0, held] for table in savings if held < table.shape[2]]
        goes = _mean_of_known(np.hstack(cases)) if cases else np.zeros(0)
        if known := np.count_nonzero(~np.isnan(goes)):
            pays = np.count_nonzero(goes > 1e-9)
            yield board_map(
                rules,
                goes,
                section="lying",
                title=f"{subject} pays on {pays} of the {known} squares where one can be told",
                method="approximate",
                caption="For a lone player racing against a typical listener"
                + (", holding one." if held else ".")
                + " For a claimed throw, it is the mean over those that one could lie about.",
                value_label="Goes saved by lying",
                unit="count",
                middle=0,
            )


def _where_to_challenge(game: "TrackGame", adviser: Adviser) -> Iterator[BoardMap]:
    rules = game.program.rules
    one_of_each_form = {
        rules.claims[name].form: name for name in sorted(game.program.named("lie"))[::-1]
    }
    for name in one_of_each_form.values():
        worth = adviser.worth_of_challenge(name)
        to_go = np.arange(len(worth))
        level = worth[to_go, to_go.clip(0, worth.shape[1] - 1), min(1, worth.shape[2] - 1), -1]
        goes = level[::-1][: rules.layout.length + bool(rules.top)]
        pays = int(np.count_nonzero(goes > 0))
        verdict = {0: "pays nowhere", len(goes): "pays wherever the listener stands"}.get(
            pays, f"pays from {pays} of {len(goes)} squares"
        )
        yield board_map(
            rules,
            np.append(goes, np.nan),
            section="lying",
            title=f"Challenging on {rules.claims[name].title} {verdict}",
            method="approximate",
            caption="By where the listener stands, when they must guess and a typical speaker is "
            "level with them. It weighs their own risk against the harm to the speaker. Where any "
            "number may be claimed, this is for the highest.",
            value_label="Goes gained by challenging",
            unit="count",
            middle=0,
        )


def _mean_of_known(rows: Floats) -> Floats:
    known = np.count_nonzero(~np.isnan(rows), axis=1)
    means: Floats = np.nansum(rows, axis=1) / np.where(known, known, np.nan)
    return means


def stopping_rules(game: "TrackGame") -> Iterator[Chart]:
    """Win chance by the total at which one player banks."""
    program = game.program
    if not program.named("push") or game.players == 1:
        return
    typical, usual = game.player("typical"), usual_hold(program)
    totals = sorted({min(ceil(usual * scale), MOST_HELD) for scale in _HOLD_SCALES})
    wins = [
        trial(game, {**typical, Decision("push"): hold_at(program, total)}, typical).win
        for total in totals
    ]
    best = max(wins, key=lambda win: win.value)
    rivals = [total for total, win in zip(totals, wins, strict=True) if (best - win).low <= 0]
    span = " to ".join(dict.fromkeys(map(str, (rivals[0], rivals[-1]))))
    title = f"Banking at a total of {span} does best of the fixed rules tried"
    if len(rivals) == len(totals):
        title = "The total at which a player banks makes no clear difference"
    parts = (tuple(getattr(win, part) for win in wins) for part in ("value", "low", "high"))
    yield Chart(
        section="fairness",
        title=title,
        method="simulated",
        caption=f"One of {count_of(game.players, 'player')}; the others bank at {usual}."
        + " Everyone also banks as soon as that would win." * bool(program.rules.goal),
        kind="lines",
        x_label="Total at which the player banks",
        y_label="Win chance",
        unit="chance",
        series=(Series("one player", tuple(totals), *parts),),
        marks=(Mark("fair share", "y", 1 / game.players),),
    )
