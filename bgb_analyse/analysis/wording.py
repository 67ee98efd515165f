"""Figures as text, with no more digits than their intervals support."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10

from bgb_analyse.analysis.figure import Figure, Method, Unit, exact
from bgb_analyse.analysis.judgement import FAIR_GAP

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

_NOISE = 1e-9
_MOST_PLACES = 9
SCALES: dict[Unit, int] = {"chance": 100, "points": 100, "minutes": 1, "count": 1}
_SUFFIXES: dict[Unit, str] = {
    "chance": "%",
    "points": " points",
    "minutes": " minutes",
    "count": "",
}


def decimals(figure: Figure, unit: Unit) -> int:
    """Decimal places to show: the last may be uncertain, and no earlier one. -1 rounds to tens."""
    scale = SCALES[unit]
    margin = (figure.high - figure.low) / 2 * scale
    size = abs(figure.value) * scale
    most = 0 if size >= 100 or figure.method == "approximate" else 1
    if unit == "count" and all(x == round(x) for x in (figure.low, figure.value, figure.high)):
        most = 0
    elif size < 1 or (unit == "count" and size < 10):
        most += 1
    if margin <= 0:
        return most
    fewest = min(0, 1 - floor(log10(size))) if size else 0  # two digits are always left
    return min(most, max(fewest, -floor(log10(margin))))


def digits(value: float, unit: Unit, places: int, *, signed: bool = False) -> str:
    """A bare number in the unit's scale."""
    rounded = round(value * SCALES[unit], places)
    text = f"{abs(rounded):,.{max(places, 0)}f}" if rounded else "0"
    return ("−" if rounded < 0 else "+" if signed and rounded else "") + text


def show(figure: Figure, unit: Unit, *, signed: bool = False, limits: Sequence[float] = ()) -> str:
    """Such as "52.9%", "+3 points" or "9.4 minutes".

    Rounding never carries a figure on to or past a limit that its whole interval is clear of.
    """
    if figure.doubt:
        return NOT_SETTLED
    clear = _cleared(figure, unit, signed, limits)
    _, places = _rounded_clear(figure.value, round, decimals(figure, unit), SCALES[unit], clear)
    return _with_unit(figure, unit, places, signed=signed)


def show_alike(figures: Sequence[Figure], unit: Unit) -> list[str]:
    """Figures that a sentence compares, rounded alike unless that would make them look equal."""
    places = min(decimals(figure, unit) for figure in figures)
    alike = [_with_unit(figure, unit, places) for figure in figures]
    return alike if len(set(alike)) == len(alike) else [show(figure, unit) for figure in figures]


def _with_unit(figure: Figure, unit: Unit, places: int, *, signed: bool = False) -> str:
    text = digits(figure.value, unit, places, signed=signed)
    # What may happen must not read as never, nor what may fail as always.
    if unit == "chance" and text == "0" and figure.value > 1e-12:
        return f"under {digits(10**-places, 'count', places)}%"
    if unit == "chance" and round(figure.value * 100, places) == 100 and figure.value < 1 - 1e-12:
        return f"over {digits(100 - 10**-places, 'count', places)}%"
    suffix = _SUFFIXES[unit]
    return text + (suffix.removesuffix("s") if text.lstrip("+−") == "1" else suffix)


def _rounded_clear(
    number: float,
    rounding: Callable[[float], int],
    places: int,
    scale: int,
    limits: Sequence[float],
) -> tuple[float, int]:
    """Round, with as many more places as it takes to stay on the same side of each limit."""

    def sides(x: float) -> list[int]:
        return [(x > limit + _NOISE) - (x < limit - _NOISE) for limit in limits]

    while True:
        steps = scale * 10.0**places
        rounded = rounding(round(number * steps, 7)) / steps
        if sides(rounded) == sides(number) or places >= _MOST_PLACES:
            return rounded, places
        places += 1


def _cleared(figure: Figure, unit: Unit, signed: bool, limits: Sequence[float]) -> list[float]:
    """The limits on which a verdict may hang: those that the interval does not straddle.

    A difference is always judged against nothing, and a gap between chances against the fair one.
    """
    usual = (0,) if signed else (0, FAIR_GAP) * (unit == "points")
    return [limit for limit in (*limits, *usual) if not figure.low < limit < figure.high]


def show_value(value: float, unit: Unit, method: Method = "exact") -> str:
    """A point of a picture. It comes with no interval, so unless exact it gets two digits."""
    places = decimals(exact(value), unit)
    if method != "exact" and value:
        places = max(0, min(places, 1 - floor(log10(abs(value) * SCALES[unit]))))
    return _with_unit(exact(value), unit, places)


def show_range(
    figure: Figure, unit: Unit, *, signed: bool = False, limits: Sequence[float] = ()
) -> str:
    """Such as "52.4 to 53.4%"; empty for a figure that has no interval.

    The ends are rounded outwards, but never on to or past a limit that they are clear of. One
    that is a hair from a limit reads "just under 5", and not "4.995".
    """
    if figure.low == figure.high:
        return ""
    places, clear = decimals(figure, unit), _cleared(figure, unit, signed, limits)

    def told(end: float, outwards: Callable[[float], int], side: str) -> str:
        rounded, its_places = _rounded_clear(end, outwards, places, SCALES[unit], clear)
        coarse, _ = _rounded_clear(end, outwards, places + 1, SCALES[unit], ())
        if coarse and any(abs(coarse - limit) < _NOISE < abs(end - limit) for limit in clear):
            limit = digits(coarse, unit, places + 1, signed=signed)
            return f"just {side} {limit.rstrip('0').rstrip('.') if '.' in limit else limit}"
        return digits(rounded, unit, its_places, signed=signed)

    low, high = told(figure.low, floor, "over"), told(figure.high, ceil, "under")
    return f"{low} to {high}{_SUFFIXES[unit]}"


def show_trust(
    figure: Figure, unit: Unit, *, signed: bool = False, limits: Sequence[float] = ()
) -> str:
    """Such as "exact" or "sampled: 52.4 to 53.4%"."""
    interval = show_range(figure, unit, signed=signed, limits=limits)
    return ": ".join(filter(None, (METHOD_WORDS[figure.method], interval)))


def show_fully(
    figure: Figure, unit: Unit, *, signed: bool = False, limits: Sequence[float] = ()
) -> str:
    """Such as "52.9% (sampled: 52.4 to 53.4%)"."""
    value, trust = (say(figure, unit, signed=signed, limits=limits) for say in (show, show_trust))
    return value if figure.doubt else f"{value} ({trust})"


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
