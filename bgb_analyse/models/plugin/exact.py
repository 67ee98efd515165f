"""The figures that need no sampling: those of the chain, and those of perfect play."""

from collections.abc import Callable, Iterator

import numpy as np

from bgb_analyse.analysis.evidence import Cell, Evidence, Finding, Listing
from bgb_analyse.analysis.figure import Figure, approximate, exact
from bgb_analyse.analysis.lengths import QUANTILES, distribution, quantile, seat_chances
from bgb_analyse.analysis.wording import count_of, show
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats
from bgb_analyse.models.plugin.equilibrium import Equilibrium
from bgb_analyse.models.plugin.graph import Graph, Plan
from bgb_analyse.models.plugin.source import quoted
from bgb_analyse.solve.absorbing import Chain

_ALL_BUT_ROUNDING = 1 - 1e-9
_MAY_PASS_THE_CAP = 1e-6


def chain_evidence(graph: Graph, plan: Plan, throw: float, decision: float) -> Evidence:
    """Lengths, seats and traps, with the seconds that a throw and a choice take."""
    chain = graph.chain(plan)
    values = {**seat_chances(chain.outcome_chances[0]), "unfinished": min(chain.unfinished, 1)}
    distributions, notes = {}, [f"The chain is exact: it lists all {len(graph.nodes):,} states."]
    if not chain.trapped[0]:
        turns = graph.per_step(lambda node: node.new_turn)
        seconds = graph.per_step(lambda node: decision if node.view else throw * bool(node.odds))
        by_turns = chain.distribution(turns.astype(int), limits.TURNS)
        if 1 - by_turns.sum() > _MAY_PASS_THE_CAP:
            values.clear()
            notes.append(
                f"A match can pass {limits.TURNS:,} turns. Played matches stop there and count as "
                "unfinished, and the seats' chances come from them."
            )
        values["length.turns.mean"] = chain.mean(turns)
        values["length.minutes.mean"] = chain.mean(seconds) / 60
        for name, lengths, chances in _lengths(chain, by_turns, turns, seconds):
            distributions[name] = distribution(lengths, chances, "exact")
            values.setdefault(f"{name}.mean", float(lengths @ chances))
            for statistic, share in QUANTILES.items():
                values[f"{name}.{statistic}"] = quantile(lengths, chances, share)
    return Evidence(
        {name: exact(value) for name, value in values.items()},
        distributions,
        findings=tuple(_traps(graph, chain)),
        notes=tuple(notes),
    )


def _lengths(
    chain: Chain, chances: Floats, turns: Floats, seconds: Floats
) -> Iterator[tuple[str, Floats, Floats]]:
    """The distributions that can be followed to their end, given the chances by turns."""
    if chances.sum() < _ALL_BUT_ROUNDING:
        return
    counts = np.arange(len(chances))
    yield "length.turns", counts.astype(float), chances
    rounds = np.bincount(-(-counts // chain.outcomes), chances).astype(float)
    yield "length.rounds", np.arange(len(rounds), dtype=float), rounds
    whole = seconds.astype(int)
    if (whole == seconds).all() and (unit := np.gcd.reduce(whole)):
        if (whole // unit != turns).any():
            chances = chain.distribution(whole // unit, limits.TURNS)
        if chances.sum() >= _ALL_BUT_ROUNDING:
            yield "length.minutes", np.arange(len(chances)) * unit / 60, chances


def _traps(graph: Graph, chain: Chain) -> Iterator[Finding]:
    if chain.unfinished > 0:
        likeliest = graph.nodes[int((chain.visits * chain.trapped).argmax())]
        yield Finding(
            "unfinished",
            f"With {count_of(graph.players, 'player')}, a match can get stuck for ever.",
            f"The chance is {show(exact(min(chain.unfinished, 1)), 'chance')} (exact), and lengths "
            f"count only matches that finish. {quoted('The likeliest trap', likeliest.state)}",
            serious=True,
        )


def perfect_evidence(graph: Graph, solved: Callable[[int | None], Equilibrium]) -> Evidence:
    """Seats and lying under perfect play. `solved` takes the seat that may not lie, if any."""
    free = solved(None)
    wins = (free.first_wins, exact(1) - free.first_wins)
    figures = {f"seat.{seat}.win.perfect": win for seat, win in enumerate(wins, 1)}
    note = (
        "Perfect play was solved stage by stage, and its figures were proved by "
        "each seat's best reply to the other."
    )
    if not any(lie is not None for view in graph.views for lie in view.lies):
        return Evidence(figures, notes=(note,))
    honest = (solved(0).first_wins, exact(1) - solved(1).first_wins)
    # Averaged over the seats, two free players win half each.
    honest_win = _average(*honest)
    figures |= {
        "lying.free_win.perfect": exact(0.5),
        "lying.honest_win.perfect": honest_win,
        "lying.value.perfect": (exact(0.5) - honest_win).within(0, 1),
        **_claim_rates(graph, free.plan),
    }
    listing = Listing(
        section="lying",
        title=f"Under perfect play seat 1 wins {show(wins[0], 'chance')}, or "
        f"{show(honest[0], 'chance')} if it never lies",
        method="exact" if wins[0].method == honest_win.method == "exact" else "bounded",
        caption="The opponent is free to lie, and knows whether this seat may.",
        columns=("Seat", "Free to lie", "Never lying"),
        rows=tuple(
            (f"Seat {seat + 1}", Cell(wins[seat], "chance"), Cell(honest[seat], "chance"))
            for seat in (0, 1)
        ),
    )
    rates = (
        "Rates of lying under perfect play are rough: there may be several perfect ways to play."
    )
    return Evidence(figures, exhibits=(listing,), notes=(note, rates))


def _average(one: Figure, other: Figure) -> Figure:
    value, low, high = (
        (getattr(one, part) + getattr(other, part)) / 2 for part in ("value", "low", "high")
    )
    return Figure(value, low, high, "exact" if low == high else "bounded")


def _claim_rates(graph: Graph, plan: Plan) -> dict[str, Figure]:
    claims = lies = false = 0.0
    for node, visits in zip(graph.nodes, graph.chain(plan).visits, strict=True):
        if view := node.view:
            made = visits * plan[view.slots]
            claims += made @ [lie is not None for lie in view.lies]
            lies += made @ [bool(lie) for lie in view.lies]
            false += made @ node.false
    counts = {"rate": lies, "false_rate": false} if claims else {}
    return {f"lying.{name}.perfect": approximate(each / claims) for name, each in counts.items()}
