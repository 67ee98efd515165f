"""The figures of a chain: seats, lengths and other totals.

Means and seats cost one linear solve. A distribution costs a pass over the chain for every length
that it reaches, so those that would cost too much are left to the played matches.

Played matches stop at a cap on turns and the chain does not, so the two agree on the seats only if
hardly any match gets that far. Where the distribution of turns does not show this, a bound may: if
at most M turns are expected from any state, then by Markov's inequality each further eM turns are
survived with a chance of at most 1/e.
"""

from collections.abc import Callable, Iterator, Mapping
from math import e, gcd, inf, log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.figure import Method, approximate, exact
from bgb_analyse.analysis.lengths import QUANTILES, distribution, quantile, seat_chances
from bgb_analyse.analysis.metrics import LEAST, is_side
from bgb_analyse.analysis.wording import count_of, show
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.solve.absorbing import Chain

Costs = Mapping[str, NDArray[Any]]
"""By label: what a step adds to `turns`, `seconds`, and any other length, `moves` and tallies."""

NEGLIGIBLE = 1e-9
"""A chance that an exact figure may leave out."""
MAY_PASS_THE_CAP = 1e-6

_NEARLY_ALL, _THOUSANDTHS = 0.999, 1000
_MANY_STEPS, _LEFT_OUT_OF_MANY = 200_000, 5e-4
"""A large chain leaves its longest few matches to one last bar."""
LENGTHS = ("turns", "rounds", "seconds", "cards")
_LOST_TO_ROUNDING = 1e-7
_TAIL = 4
"""Few distributions die out within this many times their mean."""


class Spread(NamedTuple):
    """The chance of each multiple of `unit` among matches that finish. It may stop short."""

    chances: Floats
    unit: float = 1


def chain_evidence(chain: Chain, labels: Ints, costs: Costs, work: float = inf) -> Evidence:
    """The figures of a chain whose steps have these labels. Each distribution may follow `work`
    steps. Without `rounds`, a round is as many turns as there are seats.

    Any further steps, such as those that leave a graph's ends, cost nothing.
    """
    labels = np.pad(labels, (0, len(chain.sources) - len(labels)), constant_values=-1)
    costs = {name: np.append(each, 0) for name, each in costs.items()}
    if abs(chain.endings.sum() + chain.unfinished - 1) > _LOST_TO_ROUNDING:
        return Evidence(notes=("Matches are too long for the chain to be solved.",))
    finishes = chain.endings[: chain.outcomes - chain.losses_are_cut].any()
    values = _outcomes(chain, labels, costs if finishes else {})
    lengths, notes = Evidence(), [f"The chain is exact: it lists all {chain.states:,} states."]
    if finishes:
        turns = costs["turns"][labels]
        is_short = _within(chain, turns, limits.TURNS)
        # Without a count of rounds, their mean too rests on the whole spread of the turns.
        may_stop_short = is_short and "rounds" in costs and len(turns) > _MANY_STEPS
        tail = _LEFT_OUT_OF_MANY if may_stop_short else NEGLIGIBLE / 10
        by_turns = _chances(chain, turns, work, tail)
        cap = ""
        if 1 - by_turns.sum() > MAY_PASS_THE_CAP and not is_short:
            cap = (
                f"{'can' if len(by_turns) > limits.TURNS else 'might'} pass {limits.TURNS:,} turns"
            )
        elif "moves" in costs and not _within(chain, costs["moves"][labels], limits.SCRIPT_MOVES):
            cap = f"might pass {limits.SCRIPT_MOVES:,} throws and choices"
        if cap:
            values.clear()
            notes.append(
                f"A match {cap}. Played matches stop there and count as unfinished, and the seats' "
                "chances come from them."
            )
        means = {name: chain.mean(costs[name][labels]) for name in costs if name in LENGTHS}
        values |= {id_: chain.mean(costs[name][labels]) for name, id_ in counted(costs).items()}
        values |= {f"length.{n}.min": chain.least(costs[n][labels]) for n in LEAST if n in costs}
        spreads = dict(_spreads(chain, labels, costs, by_turns, work, tail))
        if "rounds" not in means and by_turns.sum() >= 1 - NEGLIGIBLE:
            rounds = -(-np.arange(len(by_turns)) // (chain.outcomes - chain.can_be_lost))
            spreads["rounds"] = Spread(np.bincount(rounds, by_turns).astype(float))
            means["rounds"] = float(rounds @ by_turns)
        lengths = length_evidence(means, spreads, "exact")
    figures = {name: exact(value) for name, value in values.items()} | dict(lengths.figures)
    return Evidence(figures, lengths.distributions, notes=tuple(notes))


def counted(costs: Costs) -> dict[str, str]:
    """The id of each count of which only the mean is given, by its name among the costs."""
    tallies = {name: name for name in costs if name.startswith("tally.")}
    return tallies | ({"throws": "length.throws.mean"} if np.any(costs.get("throws", 0)) else {})


def length_evidence(
    means: Mapping[str, float], spreads: Mapping[str, Spread], method: Method
) -> Evidence:
    """Each length's mean, and the quantiles and the distribution that its spread reaches."""
    values, distributions = {}, {}
    for length, mean in means.items():
        name, scale = ("length.minutes", 60) if length == "seconds" else (f"length.{length}", 1)
        values[f"{name}.mean"] = mean / scale
        chances, unit = spreads.get(length, Spread(np.zeros(0)))
        lengths = np.arange(len(chances)) * unit / scale
        for statistic, share in QUANTILES.items():
            if chances.sum() >= share:
                values[f"{name}.{statistic}"] = quantile(lengths, chances, share)
        if (rest := 1 - chances.sum()) <= 1 - _NEARLY_ALL:
            if rest > 10 * NEGLIGIBLE:  # the longest few make one last bar, at their own mean
                far = max((mean / scale - lengths @ chances) / rest, lengths[-1] + unit / scale)
                lengths, chances = np.append(lengths, far), np.append(chances, rest)
            distributions[name] = distribution(lengths, chances, method)
    figure = exact if method == "exact" else approximate
    return Evidence({name: figure(value) for name, value in values.items()}, distributions)


def in_ticks(costs: NDArray[Any]) -> tuple[Ints, float] | None:
    """Costs as whole multiples of the largest unit that allows it, down to a thousandth."""
    scaled = costs * _THOUSANDTHS
    whole = scaled.round().astype(np.int64)
    if np.abs(scaled - whole).max() > 1e-6:
        return None
    unit = gcd(*np.unique(whole).tolist()) or 1
    return whole // unit, unit / _THOUSANDTHS


def trap_findings(chain: Chain, describe: Callable[[int], str]) -> tuple[Finding, ...]:
    """That a match can get stuck, if it can. `describe` gives a sentence on the likeliest state."""
    if not chain.unfinished:
        return ()
    size = count_of(chain.outcomes - chain.can_be_lost, "player")
    detail = (
        f"The chance is {show(exact(min(chain.unfinished, 1)), 'chance')} (exact), and lengths "
        f"count only matches that finish. {describe(int((chain.visits * chain.trapped).argmax()))}"
    )
    headline = f"With {size}, a match can get stuck for ever."
    return (Finding("unfinished", headline, detail.rstrip(), serious=True),)


def _outcomes(chain: Chain, labels: Ints, costs: Costs) -> dict[str, float]:
    seats = chain.outcomes - chain.can_be_lost
    lost = float(chain.endings[seats:].sum())
    unfinished = min(chain.unfinished + lost * chain.losses_are_cut, 1)
    values = seat_chances(chain.endings[:seats]) | {"unfinished": unfinished}
    values |= {"stuck": unfinished - lost * chain.losses_are_cut} if seats == 1 else {}
    # These are counted only as a match ends, and so at most once.
    for name in (name for name in costs if is_side(name) or name == "no_winner"):
        values[name] = chain.mean(costs[name][labels]) * (1 - unfinished)
    if chain.can_be_lost and "no_winner" not in values:
        values["lost"] = min(lost, 1)
    return values


def _spreads(
    chain: Chain, labels: Ints, costs: Costs, by_turns: Floats, work: float, tail: float
) -> Iterator[tuple[str, Spread]]:
    """Where even the turns are too much work, so are the rest."""
    for length in LENGTHS if by_turns.any() else ():
        if length in costs and (whole := in_ticks(costs[length])):
            ticks, unit = whole
            if (ticks == costs["turns"]).all():
                yield length, Spread(by_turns, unit)
            else:
                yield length, Spread(_chances(chain, ticks[labels], work, tail), unit)


def _chances(chain: Chain, costs: Ints, work: float, tail: float) -> Floats:
    """The chance of each total from 0 up, as far as the work allows."""
    different = np.count_nonzero(np.bincount(np.minimum(costs, limits.TURNS)))
    passes = min(work / (len(costs) + chain.states * different), limits.TURNS)
    if passes < _TAIL * chain.mean(costs) and (passes < limits.TURNS or costs.max() > passes):
        return np.zeros(0)
    return chain.distribution(costs, int(passes), tail)


def _within(chain: Chain, costs: Ints, cap: int) -> bool:
    stretch = e * chain.to_come(costs).max() + costs.max()
    return bool(stretch * (1 - log(MAY_PASS_THE_CAP)) <= cap)
