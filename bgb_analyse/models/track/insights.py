"""Exhibits on how a track game is played: which lie pays and where, and when to bank."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import ceil

import numpy as np

from bgb_analyse.analysis.evidence import (
    BoardMap,
    Cell,
    Chart,
    Evidence,
    Finding,
    HeatMap,
    Listing,
    Mark,
    Series,
)
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.paying import Kind, paying_lies
from bgb_analyse.analysis.tally import Tally, tally_table
from bgb_analyse.analysis.trial import trial
from bgb_analyse.analysis.wording import count_of, digits, listed, show, show_fully
from bgb_analyse.common.arrays import Flags, Ints
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import Explored
from bgb_analyse.models.track.habits import EverydayPlayers, Hold, holding_at
from bgb_analyse.models.track.pictures import MOST_DRAWN, board_map
from bgb_analyse.models.track.rules import Claim, TrackRules
from bgb_analyse.models.track.sample import Sample
from bgb_analyse.models.track.settings import MOST_HELD
from bgb_analyse.models.track.writing.claims import Question
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.players.machine_game import MachineGame

_MOST_CLAIMS, _MOST_NAMED = 8, 2
_HOLD_SCALES = (0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.25, 1.5, 2)
_SCORES_SHOWN = 20
_OFTEN_DRY = 0.1
_FEWEST = 30
"""A share of fewer cases than this is not shown."""


class Claims:
    """The moments of a sample that belong to its claims. `questions` are by line of the script."""

    def __init__(self, sample: Sample, questions: Mapping[int, Question], trainings: int) -> None:
        self._sample, self._rules, self._trainings = sample, sample.all.context.rules, trainings
        lines = np.array([getattr(step.node, "lineno", 0) for step in sample.program.steps])
        self._lines = np.where(sample.is_last, 0, lines[sample.all.registers[memory.PC]])
        self._questions = questions

    def at(self, claim: Claim | None = None, role: str = "") -> Flags:
        """By moment: whether it asks this of this claim, or else anything of any."""
        asked = self._questions.items()
        lines = [n for n, q in asked if claim in (None, q.claim) and role in ("", q.role)]
        return np.isin(self._lines, lines)

    def share(self, these: Flags | Ints, among: Flags | Ints) -> Figure:
        """Its range allows for moments coming match by match."""
        tally, matches = Tally(self._trainings), len(self._sample.wins)
        counts = (np.bincount(self._sample.all.match, each, matches) for each in (these, among))
        tally.add("share", range(matches), *counts)
        return tally.chance("share")

    def how_they_play(self) -> Iterator[Listing | BoardMap]:
        """How often these players lie and challenge, by claim and by square."""
        moments, rules = self._sample.all, self._rules
        free = self.at(role="lie") & (moments.registers[memory.OPTIONS] > 1)
        lied = free & (self._sample.added(moments.registers[memory.LIES]) > 0)
        heard = self.at(role="challenge")
        doubted = heard & (moments.registers[memory.ANSWER] == 1)
        rates = {
            claim.title: (
                self.share(lied & own, free & own),
                self.share(doubted & own, heard & own),
            )
            for claim in moments.context.usage.lies[:_MOST_CLAIMS]
            if min((free & (own := self.at(claim))).sum(), (heard & own).sum()) >= _FEWEST
        }
        if not rates:
            return
        most = max(rates, key=lambda title: rates[title][1].value)
        lie, challenge = (show(each, "chance") for each in rates[most])
        yield Listing(
            section="lying",
            title=f"On {most}, strong players lie on {lie} of their chances, and challenge "
            f"{challenge} of claims",
            method="simulated",
            caption="At a table of strong players. A challenge is counted where the listener "
            "must guess.",
            columns=("Claim", "Lies, when free to", "Challenged"),
            rows=tuple(
                (title, *(Cell(f, "chance") for f in each)) for title, each in rates.items()
            ),
        )
        if not rules.ranked_by and 0 < rules.layout.length <= MOST_DRAWN:
            yield from self._map(lied, free, moments.mover, "lie", "speaker")
            yield from self._map(doubted, heard, moments["target"][:, 0], "challenge", "listener")

    def _map(
        self, these: Flags, among: Flags, seats: Ints, verb: str, who: str
    ) -> Iterator[BoardMap]:
        squares, layout = self._sample.all.square_of(seats), self._rules.layout
        done, cases = (np.bincount(squares, each, layout.length + 1) for each in (these, among))
        shares = done / np.where(cases >= _FEWEST, cases, np.nan)
        if np.count_nonzero(cases >= _FEWEST) > 1:
            least, most = (digits(pick(shares), "chance", 0) for pick in (np.nanmin, np.nanmax))
            yield board_map(
                self._rules,
                shares,
                section="lying",
                title=f"Strong players {verb} on about {least}% to {most}% of their chances, by "
                f"the {who}'s square",
                method="simulated",
                caption=f"Over all kinds of claim. A square with under {_FEWEST} cases is blank.",
                value_label=f"Share of chances to {verb} that are taken",
                unit="chance",
            )

    def sources(self) -> Iterator[Listing]:
        """Credit each gain of the gate's counter, or the first but the score, to its claim."""
        rules, moments = self._rules, self._sample.all
        spare = (each for each in (rules.gate, *rules.counters) if each != rules.ranked_by)
        if not (counter := next(filter(None, (*spare, *rules.counters)), None)):
            return
        held = moments[moments.context.name(counter)].T
        gains = np.sum([self._sample.added(own).clip(0) for own in held], axis=0)
        claims = moments.context.usage.claims.values()
        ways = {(c.title, "yes" if c.optional else "no"): gains * self.at(c) for c in claims}
        ways["Anything else", ""] = gains * ~self.at()
        shares = {way: self.share(won, gains) for way, won in ways.items() if won.any()}
        if len(shares) < 2:
            return
        ranked = sorted(shares, key=lambda way: -shares[way].value)
        first, risk = ranked[0]
        yield Listing(
            section="lying",
            title=f"{show(shares[ranked[0]], 'chance')} of {counter.name} come from "
            f"{first if risk else 'other things than claims'}"
            + ", with no choice to lie"
            * (risk == "no"),
            method="simulated",
            caption=f"Of all won at a table of {len(held)}, less any spent at once.",
            columns=("Won on", "Share", "Can be challenged"),
            rows=tuple((way[0], Cell(shares[way], "chance"), way[1]) for way in ranked),
        )


def kinds_of_lie(game: MachineGame, habits: EverydayPlayers, claims: list[Claim]) -> Evidence:
    """What always telling one kind of lie, and no other, wins: as things are, and once known."""
    typical, honest = game.player("typical"), game.player("honest")
    never, kinds = trial(game, honest, typical).win, []
    doubted: list[tuple[str | Cell, ...]] = []
    for claim in claims[:_MOST_CLAIMS]:
        liar = habits.at_rate(honest, "lie", 1, [claim])
        name = f"{claim.title} (a false {claim.needs})" if claim.needs else claim.title
        wary = habits.at_rate(typical, "challenge", 1, [claim])
        wins = [trial(game, liar, table).win for table in (typical, wary)]
        kinds.append(Kind(name, f"on {name}", wins[0] - never))
        doubted.append((name, *(Cell(win, "chance") for win in wins)))
    found = paying_lies(
        kinds,
        "At a typical table",
        ("Always lying on", "More matches won in 100"),
        "points",
        f"One of {count_of(game.players, 'player')} lies at every chance on one claim, against "
        "never lying, on the same dice.",
        _MOST_NAMED,
    )
    listing = Listing(
        section="lying",
        title="What is left of each lie once the table always challenges it",
        method="simulated",
        caption=f"One of {count_of(game.players, 'player')} lies on this claim alone.",
        columns=("Claim", "Always lying wins", "If always challenged"),
        rows=tuple(doubted),
    )
    return found.followed_by(Evidence(exhibits=(listing,)))


def banking_totals(game: MachineGame, hold: Hold, rules: TrackRules) -> Iterator[Chart]:
    """Win chance by the total at which one player banks."""
    typical, usual = game.player("typical"), hold if isinstance(hold, int) else max(hold)
    totals = sorted({min(ceil(usual * scale), MOST_HELD) for scale in _HOLD_SCALES})
    wins = [trial(game, holding_at(total), typical).win for total in totals]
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
        caption=f"One of {count_of(game.players, 'player')}; the others bank at {usual}"
        + (", or less as they have more to lose." if isinstance(hold, list) else ".")
        + " Everyone also banks as soon as that would win." * bool(rules.goal),
        kind="lines",
        x_label="Total at which the player banks",
        y_label="Win chance",
        unit="chance",
        series=(Series("one player", tuple(totals), *parts),),
        marks=(Mark("fair share", "y", 1 / game.players),),
    )


def perfect_banking(context: Context, explored: Explored, first_wins: Figure) -> Iterator[HeatMap]:
    """The lowest total at which seat 1 banks, by both standings, in a race of pushes for two."""
    graph, goal = explored.graph, context.rules.goal
    notes = defaultdict(lambda: 0 * explored.notes["total"], explored.notes)
    standings, totals = context.standings(notes.__getitem__), notes["total"][:, 0]
    choosing = np.flatnonzero((graph.mover == 0) & (totals > 0) & (np.diff(graph.first) == 2))
    banking = choosing[graph.chance[graph.first[choosing] + 1] == 1]
    lowest = np.full((goal, goal), np.inf)
    np.minimum.at(lowest, tuple(standings[banking].T), totals[banking])
    scores = np.arange(0, goal, ceil(goal / _SCORES_SHOWN))
    scores = scores[np.isfinite(lowest[scores, scores])]
    shown = lowest[np.ix_(scores, scores)]
    if context.usage.has("re-roll", "choice") or not len(scores) or np.isinf(shown).any():
        return
    yield HeatMap(
        section="fairness",
        title=f"A perfect player banks at {shown[0, 0]:.0f} with both on {scores[0]}, and going "
        f"first wins {show(first_wins, 'chance')}",
        method="exact",
        caption="The lowest total at which to bank, when both of two players play perfectly.",
        x_label="The other player's score",
        y_label="Your score",
        z_label="Bank at",
        unit="count",
        x=tuple(map(str, scores)),
        y=tuple(map(str, scores)),
        z=tuple(map(tuple, shown.tolist())),
    )


def dry_supply(game: MachineGame, rules: TrackRules) -> Iterator[Finding]:
    """That a supply often runs out, if one does."""
    if not (limited := [c for c in rules.counters if c.supply is not None]):
        return
    size = count_of(game.players, "player")
    dry = tally_table(game, game.seats, game.budget.seed, game.matches).chance("supply.dry")
    if dry.low > _OFTEN_DRY:
        supplies = listed([f"{counter.supply} {counter.name}" for counter in limited])
        which = "a supply" if limited[1:] else f"the supply of {limited[0].name}"
        yield Finding(
            "supply",
            f"With {size}, {which} can run dry.",
            f"The game has {supplies}. The chance that an award cannot be paid at some point in a "
            f"match is {show_fully(dry, 'chance')}.",
        )
