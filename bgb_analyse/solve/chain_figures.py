"""The figures of a chain: seats, lengths and other totals.

Means and seats cost one linear solve. A distribution costs a pass over the chain for every length
that it reaches, so those that would cost too much are left to the played matches.

Played matches stop at a cap on turns and the chain does not, so the two agree on the seats only if
hardly any match gets that far. Where the distribution of turns does not show this, a bound may: if
at most M turns are expected from any state, then by Markov's inequality each further eM turns are
survived with a chance of at most 1/e.
"""

from collections.abc import Iterator, Mapping
from math import e, inf, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.lengths import QUANTILES, distribution, quantile, seat_chances
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.solve.absorbing import Chain

Costs = Mapping[str, NDArray[Any]]
"""By label: what a step adds to `turns` and `seconds`, and perhaps `rounds` and `tally.NAME`."""

_ALL_BUT_ROUNDING = 1 - 1e-9
_MAY_PASS_THE_CAP = 1e-6
_TAIL = 4
"""Few distributions die out within this many times their mean."""


def chain_evidence(chain: Chain, labels: Ints, costs: Costs, work: float = inf) -> Evidence:
    """The figures of a chain whose steps have these labels. Each distribution may follow `work`
    steps. Where no step counts a round, a round is as many turns as there are seats."""
    seats = chain.outcomes - chain.can_be_lost
    lost = float(chain.endings[seats:].sum())
    values = seat_chances(chain.endings[:seats]) | {"unfinished": min(chain.unfinished + lost, 1)}
    if chain.can_be_lost:
        values["lost"] = min(lost, 1)
    distributions, notes = {}, [f"The chain is exact: it lists all {chain.states:,} states."]
    if chain.endings[:seats].any():
        turns = costs["turns"][labels]
        by_turns = _chances(chain, turns, work)
        if 1 - by_turns.sum() > _MAY_PASS_THE_CAP and not _surely_short(chain, turns):
            values.clear()
            notes.append(
                f"A match {'can' if len(by_turns) > limits.TURNS else 'might'} pass "
                f"{limits.TURNS:,} turns. Played matches stop there and count as unfinished, and "
                "the seats' chances come from them."
            )
        values |= _means(chain, labels, costs)
        for name, lengths, chances in _distributions(chain, labels, costs, by_turns, work):
            if chances.sum() >= _ALL_BUT_ROUNDING:
                distributions[name] = distribution(lengths, chances, "exact")
                values.setdefault(f"{name}.mean", float(lengths @ chances))
                for statistic, share in QUANTILES.items():
                    values[f"{name}.{statistic}"] = quantile(lengths, chances, share)
    figures = {name: exact(value) for name, value in values.items()}
    return Evidence(figures, distributions, notes=tuple(notes))


def _means(chain: Chain, labels: Ints, costs: Costs) -> dict[str, float]:
    means = {
        "length.turns.mean": chain.mean(costs["turns"][labels]),
        "length.minutes.mean": chain.mean(costs["seconds"][labels]) / 60,
    }
    if _counts_rounds(costs):
        means["length.rounds.mean"] = chain.mean(costs["rounds"][labels])
    tallies = (name for name in costs if name.startswith("tally."))
    return means | {f"{name}.mean": chain.mean(costs[name][labels]) for name in tallies}


def _distributions(
    chain: Chain, labels: Ints, costs: Costs, by_turns: Floats, work: float
) -> Iterator[tuple[str, Floats, Floats]]:
    """Each length's values and their chances, as far as they were followed."""
    if by_turns.sum() < _ALL_BUT_ROUNDING:
        return
    yield "length.turns", _counting(by_turns), by_turns
    if _counts_rounds(costs):
        by_rounds = _chances(chain, costs["rounds"][labels], work)
    else:
        rounds = -(-np.arange(len(by_turns)) // (chain.outcomes - chain.can_be_lost))
        by_rounds = np.bincount(rounds, by_turns).astype(float)
    yield "length.rounds", _counting(by_rounds), by_rounds
    seconds = costs["seconds"].astype(int)
    if (seconds == costs["seconds"]).all() and (unit := np.gcd.reduce(seconds)):
        same = (seconds // unit == costs["turns"]).all()
        by_time = by_turns if same else _chances(chain, (seconds // unit)[labels], work)
        yield "length.minutes", _counting(by_time) * unit / 60, by_time


def _chances(chain: Chain, costs: Ints, work: float) -> Floats:
    """The chance of each total from 0 up, as far as the work allows."""
    different = np.count_nonzero(np.bincount(np.minimum(costs, limits.TURNS)))
    passes = work / (len(costs) + chain.states * different)
    if passes < min(_TAIL * chain.mean(costs), limits.TURNS):
        return np.zeros(0)
    return chain.distribution(costs, int(min(passes, limits.TURNS)))


def _surely_short(chain: Chain, turns: Ints) -> bool:
    stretch = e * chain.to_come(turns).max() + turns.max()
    return bool(stretch * (1 - log(_MAY_PASS_THE_CAP)) <= limits.TURNS)


def _counts_rounds(costs: Costs) -> bool:
    return "rounds" in costs and bool(costs["rounds"].any())


def _counting(chances: Floats) -> Floats:
    return np.arange(len(chances), dtype=float)
