"""Figures as text, with no more digits than their intervals support."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import Literal, NamedTuple

from bgb_analyse.analysis.figure import Figure, Method, Unit, exact
from bgb_analyse.analysis.judgement import FAIR_GAP
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.rounding import (
    NOISE,
    Rounded,
    add_up,
    clear_of,
    cleared,
    finer,
    like,
    places_of,
    rounded,
    step_of,
    with_its_ends,
)
from bgb_analyse.analysis.rounding import SCALES as SCALES

METHOD_WORDS: dict[Method, str] = {
    "exact": "exact",
    "bounded": "proved within bounds",
    "simulated": "sampled",
    "chain": "sampled chain",
    "approximate": "rough estimate",
}

METHOD_MEANINGS: dict[Method, str] = {
    "exact": "Worked out from the rules, with no sampling.",
    "bounded": "The true figure is proved to lie in the range given.",
    "simulated": "Measured by playing matches. The range holds the true figure 19 times in 20.",
    "chain": "Worked out from the chance of each step, and those chances were measured by playing. "
    "The range holds the true figure 19 times in 20.",
    "approximate": "Worked out on a simplified game, so it may be some way off. It has no range.",
}

NOT_SETTLED = "not settled"

Tail = Literal["unit", "none", "matches"]
"""What follows a number: "3 in 100", "3" or "3 matches in 100". A chance always keeps its %."""

_PLAINLY = {
    "length.minutes.mean": "the average length of a match",
    "length.turns.mean": "the average number of turns",
    "length.rounds.mean": "the average number of rounds",
    "success": "the chance that the table wins",
    "first_out.wait.mean": "the wait of whoever is out first",
    "waiting.minutes.mean": "the wait between goes",
    "lying.value.strong": "what lying gains among strong players",
    "lying.value.typical": "what lying gains a strong player at a typical table",
    "lying.habit.typical": "what everyday lying gains",
    "lying.false_rate.typical": "the share of a strong player's claims that are in fact false",
}
"""For those whose label will not do in a sentence."""


class Shift(NamedTuple):
    """A change in words whose numbers add up."""

    span: str
    """Such as "from 8 minutes to 11 minutes" or "from 3 to 2 in 100"."""
    after: str
    by: str
    """It has no sign, and is empty unless both ends were rounded here."""


def digits(value: float, unit: Unit, places: int, *, signed: bool = False) -> str:
    """A bare number in the unit's scale."""
    number = round(value * SCALES[unit], places)
    text = f"{abs(number):,.{max(places, 0)}f}" if number else "0"
    return ("−" if number < 0 else "+" if signed and number else "") + text


def show(
    figure: Figure,
    unit: Unit,
    *,
    signed: bool = False,
    limits: Sequence[float] = (),
    tail: Tail = "unit",
) -> str:
    """Such as "53%", "+3 in 100" or "9 minutes".

    Rounding never carries a figure on to or past a limit that its whole interval is clear of.
    """
    if figure.doubt:
        return NOT_SETTLED
    number = rounded(figure, unit, _limits(figure, unit, signed, limits))
    places = places_of(number.step)
    text = digits(number.shown, "count", places, signed=signed)
    # What may happen must not read as never, nor what may fail as always.
    if unit == "chance" and number.shown == 0 and figure.value > 1e-12:
        return f"under {digits(10**-places, 'count', places)}%"
    if unit == "chance" and number.shown == 100 and figure.value < 1 - 1e-12:
        return f"over {digits(100 - 10**-places, 'count', places)}%"
    return text + _tail_of(unit, tail, text)


def from_to(
    before: Figure | None,
    after: Figure | None,
    unit: Unit,
    change: Figure | None = None,
    *,
    limits: Sequence[float] = (),
    tail: Tail = "unit",
) -> Shift:
    """Two figures rounded to agree with their change, unless a page has settled how the first
    reads. `change` is the paired difference, and `limits` are those of the ends. For the cells of
    a table, use `rounding.add_up`."""
    by = ""
    if before and after and not isinstance(before, Rounded):
        limits = _limits(before, unit, False, limits)
        before, after, change = add_up(before, after, unit, change, limits=limits)
        its_unit: Unit = "points" if unit == "chance" else unit
        by = show(change, its_unit, signed=True, tail="matches" if unit == "points" else "unit")

    def told(figure: Figure | None, tail: Tail) -> str:
        return show(figure, unit, limits=limits, tail=tail) if figure else "no figure"

    shares_a_tail = unit == "points" and after and not after.doubt
    first, last = told(before, "none" if shares_a_tail else tail), told(after, tail)
    return Shift(f"from {first} to {last}", last, by.lstrip("+−"))


def more_in_100(difference: Figure) -> str:
    """What follows "wins": such as "8 more matches in 100" or "1 fewer match in 100"."""
    number = show(difference, "points", tail="none")
    size, way = number.lstrip("−"), "fewer" if number.startswith("−") else "more"
    return f"{size} {way}{_tail_of('points', 'matches', size)}"


def _tail_of(unit: Unit, tail: Tail, number: str = "") -> str:
    is_one = number.lstrip("+−") == "1"
    if unit == "chance" or tail == "none":
        return "%" * (unit == "chance")
    if unit == "points":  # games have points of their own
        return (" match" if is_one else " matches") * (tail == "matches") + " in 100"
    return (" minute" if is_one else " minutes") * (unit == "minutes")


def about(metric: Metric) -> str:
    """A metric in plain words, to go inside a sentence."""
    label = metric.label[:1].lower() + metric.label[1:]
    return _PLAINLY.get(metric.id) or (
        label if label.startswith(("what ", "the ")) else f"the {label}"
    )


def capital(text: str) -> str:
    """With its first letter a capital, and the rest as they are."""
    return text[:1].upper() + text[1:]


def fair_share(players: int) -> str:
    """Such as "25%"."""
    return f"{1 / players:.0%}"


def _limits(figure: Figure, unit: Unit, signed: bool, limits: Sequence[float]) -> Sequence[float]:
    """A difference is always judged against nothing, and a gap of chances against the fair one."""
    if isinstance(figure, Rounded):
        return (*limits, *figure.limits)
    return (*limits, *((0,) if signed else (0, FAIR_GAP) * (unit == "points")))


def show_value(value: float, unit: Unit, method: Method = "exact") -> str:
    """A point of a picture. It comes with no interval, so unless exact it gets two digits."""
    step = step_of(exact(value), unit)
    if method != "exact" and value:
        step = max(step, min(1, 10.0 ** (floor(log10(abs(value) * SCALES[unit])) - 1)))
    shown, _ = clear_of((), value, step, unit)
    return show(Rounded(value, value, value, method, shown=shown, step=step), unit)


def show_range(
    figure: Figure,
    unit: Unit,
    *,
    signed: bool = False,
    limits: Sequence[float] = (),
    tail: Tail = "unit",
) -> str:
    """Such as "52 to 54%"; empty for a figure that has no interval.

    The ends are rounded outwards, but never on to or past a limit that they are clear of. One
    that is a hair from a limit reads "just under 5", and not "4.995".
    """
    if figure.low == figure.high:
        return ""
    limits = _limits(figure, unit, signed, limits)
    step = step_of(rounded(figure, unit, limits) if unit == "minutes" else figure, unit)
    clear = cleared(figure, limits)

    def told(end: float, outwards: Callable[[float], int], side: str) -> str:
        shown, its_step = clear_of(clear, end, step, unit, outwards)
        near, _ = clear_of((), end, finer(step), unit, outwards)
        if near and any(abs(near / SCALES[unit] - x) < NOISE < abs(end - x) for x in clear):
            limit = digits(near, "count", places_of(finer(step)), signed=signed)
            return f"just {side} {limit.rstrip('0').rstrip('.') if '.' in limit else limit}"
        return digits(shown, "count", places_of(its_step), signed=signed)

    low, high = told(figure.low, floor, "over"), told(figure.high, ceil, "under")
    return f"{low} to {high}{_tail_of(unit, tail)}"


def show_trust(
    figure: Figure,
    unit: Unit,
    *,
    signed: bool = False,
    limits: Sequence[float] = (),
    tail: Tail = "unit",
) -> str:
    """Such as "exact" or "sampled: 52 to 54%"."""
    interval = show_range(figure, unit, signed=signed, limits=limits, tail=tail)
    return ": ".join(filter(None, (METHOD_WORDS[figure.method], interval)))


def show_fully(
    figure: Figure, unit: Unit, *, signed: bool = False, limits: Sequence[float] = ()
) -> str:
    """Such as "53% (sampled: 52 to 54%)"."""
    if unit == "minutes" and not isinstance(figure, Rounded):
        figure = with_its_ends(figure, unit, _limits(figure, unit, signed, limits))
    value, trust = (say(figure, unit, signed=signed, limits=limits) for say in (show, show_trust))
    return value if figure.doubt else f"{value} ({trust})"


def fully_more(difference: Figure) -> str:
    """Such as "8 more matches in 100 (sampled: 6 to 10)"."""
    sized = difference
    if difference.value < 0:
        sized = like(difference.scaled(-1), difference, "points", limits=[0])
    how = show_trust(sized, "points", signed=sized.low < 0, tail="none")
    return f"{more_in_100(difference)} ({how})"


def count_of(count: int, noun: str) -> str:
    """Such as "1 player" or "4 players"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object]) -> str:
    """Such as "2, 3 and 5"."""
    words = list(map(str, items))
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def sizes_of(sizes: Sequence[int]) -> str:
    """Such as "1 player", "2 and 4 players" or "2 to 6 players"."""
    if len(sizes) == 1:
        return count_of(sizes[0], "player")
    run = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    return f"{f'{sizes[0]} to {sizes[-1]}' if run else listed(sizes)} players"
