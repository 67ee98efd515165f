"""Figures as text, with no more digits than their intervals support."""

from math import floor, log10

from bgb_analyse.analysis.figure import Figure, Method, Unit, exact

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

SCALES: dict[Unit, int] = {"chance": 100, "points": 100, "minutes": 1, "count": 1}
_SUFFIXES: dict[Unit, str] = {
    "chance": "%",
    "points": " points",
    "minutes": " minutes",
    "count": "",
}


def decimals(figure: Figure, unit: Unit) -> int:
    """Decimal places to show: the last may be uncertain, and no earlier one."""
    scale = SCALES[unit]
    margin = (figure.high - figure.low) / 2 * scale
    size = abs(figure.value) * scale
    most = 0 if size >= 100 or figure.method == "approximate" else 1
    if size < 1 or (unit == "count" and size < 10):
        most += 1
    return min(most, max(0, -floor(log10(margin)))) if margin > 0 else most


def digits(value: float, unit: Unit, places: int, *, signed: bool = False) -> str:
    """A bare number in the unit's scale."""
    rounded = round(value * SCALES[unit], places)
    text = f"{abs(rounded):,.{places}f}" if rounded else "0"
    return ("−" if rounded < 0 else "+" if signed and rounded else "") + text


def show(figure: Figure, unit: Unit, *, signed: bool = False) -> str:
    """Such as "52.9%", "+3 points" or "9.4 minutes"."""
    places = decimals(figure, unit)
    whole = figure.low == figure.high == round(figure.value) and unit == "count"
    text = digits(figure.value, unit, 0 if whole else places, signed=signed)
    # What may happen must not read as never, nor what may fail as always.
    if unit == "chance" and text == "0" and figure.value > 1e-12:
        return f"under {10**-places:g}%"
    if unit == "chance" and float(text.replace("−", "-")) == 100 and figure.value < 1 - 1e-12:
        return f"over {100 - 10**-places:g}%"
    return text + (
        _SUFFIXES[unit].removesuffix("s") if text.lstrip("+−") == "1" else _SUFFIXES[unit]
    )


def show_value(value: float, unit: Unit) -> str:
    """A point of a picture, which comes with no interval."""
    return show(exact(value), unit)


def show_range(figure: Figure, unit: Unit) -> str:
    """Such as "52.4 to 53.4%", rounded outwards; empty for a figure that has no interval."""
    if figure.low == figure.high:
        return ""
    places = decimals(figure, unit)
    steps = SCALES[unit] * 10**places
    low, high = (
        floor(figure.low * steps + 1e-9) / steps,
        -floor(-figure.high * steps + 1e-9) / steps,
    )
    return f"{digits(low, unit, places)} to {digits(high, unit, places)}{_SUFFIXES[unit]}"


def show_fully(figure: Figure, unit: Unit, *, signed: bool = False) -> str:
    """Such as "52.9% (sampled: 52.4 to 53.4%)"."""
    trust = ": ".join(filter(None, (METHOD_WORDS[figure.method], show_range(figure, unit))))
    return f"{show(figure, unit, signed=signed)} ({trust})"


def count_of(count: int, noun: str) -> str:
    """Such as "1 player" or "4 players"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
