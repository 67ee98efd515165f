"""How a script's counters, such as a score or a hand's size, move through a match."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from bgb_analyse.analysis.evidence import Chart, Series
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.story import Which
from bgb_analyse.analysis.wording import show
from bgb_analyse.common.arrays import Floats
from bgb_analyse.language.script import Counter
from bgb_analyse.machine import memory
from bgb_analyse.machine.following import NO_SIZE, follow
from bgb_analyse.machine.machine import Machine

_SHARES = np.linspace(0, 1, 11)
_MOST_CHARTS = 3
_FEWEST_MATCHES = 10
_STILL_IN = Counter("players", by_player=False, sized=True)


def progress_charts(machine: Machine, matches: Iterable[Which]) -> tuple[Chart, ...]:
    """A chart for each of the first few counters that move, from matches that are won.

    Where nobody is set apart by winning, every match and every seat counts alike.
    """
    samples, winners, rivals = [], [], _has_rivals(machine)
    counters = machine.script.counters
    boxed = [each.name for each in counters if each.boxed]
    for match in follow(machine, matches, [each.name for each in counters], boxed=boxed):
        won, turns = match.winners if rivals else -1, match.registers[memory.TURNS]
        clock = turns if turns[-1] else np.arange(1, len(turns) + 1)
        moments = np.searchsorted(clock, _SHARES * clock[-1], "right").clip(max=len(clock) - 1)
        still_in = np.bitwise_count(match.registers[memory.STILL_IN][moments])
        values = np.pad(match.values[moments], ((0, 0), (0, 1), (0, 0)))
        values[:, -1] = still_in[:, None]
        samples += [np.where(values == NO_SIZE, np.nan, values)] * bool(won)
        winners += [won >> np.arange(machine.players) & 1] * bool(won)
    if len(samples) < _FEWEST_MATCHES:
        return ()
    return tuple(islice(_charts(machine, np.array(samples), np.array(winners)), _MOST_CHARTS))


def _has_rivals(machine: Machine) -> bool:
    return machine.script.has_winners and not machine.script.cooperative


def _charts(machine: Machine, samples: Floats, won: Floats) -> Iterator[Chart]:
    """`samples` is `[match, share of the match, counter, seat]`."""
    rivals = _has_rivals(machine)
    for index, counter in enumerate((*machine.script.counters, _STILL_IN)):
        values = samples[:, :, index]
        rises, falls = ((way * np.diff(values, axis=1) > 0).any((1, 2)) for way in (1, -1))
        # The mean of a lone number that goes round, such as the rank to play, says nothing.
        is_lone = not (counter.by_player or counter.sized or counter.boxed)
        wanders = is_lone and (rises & falls).mean() > 0.5
        if not (rises | falls).any() or (wanders and index):
            continue
        apart = counter.by_player and rivals
        groups = {"the winner": won, "the others": 1 - won} if apart else {"": won}
        lines = [line for who, seats in groups.items() if (line := _line(who, values, seats))]
        name = f"the size of {counter.name}" if counter.sized else counter.name
        name = "the number of players still in" if counter is _STILL_IN else name
        if lines:
            yield Chart(
                section="progress",
                title=f"On average, {name} {_course(lines)}",
                method="simulated",
                caption=f"The mean of {len(values):,} matches{' that were won' * rivals}, "
                "from the first turn.",
                kind="lines",
                x_label="How far through the match, %",
                y_label=name.removeprefix("the "),
                unit="count",
                series=tuple(lines),
            )


def _line(who: str, values: Floats, seats: Floats) -> Series | None:
    counted = ~np.isnan(values) * seats[:, None]
    means = np.ma.divide((np.nan_to_num(values) * counted).sum(2), counted.sum(2))
    if (kept := means.count(0) >= _FEWEST_MATCHES).sum() < 2:
        return None
    means = means[:, kept]
    mean, margin = means.mean(0), 1.96 * means.std(0, ddof=1) / np.sqrt(means.count(0))
    parts = (100 * _SHARES[kept]).round(), mean, mean - margin, mean + margin
    return Series(who or "mean", *(tuple(part.tolist()) for part in parts))


def _course(lines: list[Series]) -> str:
    def at(line: Series, index: int) -> str:
        return show(Figure(line.y[index], line.low[index], line.high[index], "simulated"), "count")

    course = f"goes from {at(lines[0], 0)} to {at(lines[0], -1)}"
    if lines[1:]:
        course += f" for {lines[0].name}, and to {at(lines[1], -1)} for {lines[1].name}"
    return course
