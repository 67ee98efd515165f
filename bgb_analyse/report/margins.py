"""A figure beside a limit, with as many digits as it takes not to contradict its verdict."""

from collections.abc import Sequence
from math import ceil, floor

from bgb_analyse.analysis.figure import Figure, Unit
from bgb_analyse.analysis.wording import METHOD_WORDS, SCALES, decimals, digits

_MOST_PLACES = 7
_ROUNDING = 1e-9


def show_against(
    figure: Figure, unit: Unit, bounds: Sequence[float], *, signed: bool = False
) -> tuple[str, str]:
    """The value, such as "5.04 points", and its trust, such as "sampled: 5.01 to 5.07 points"."""
    true = (figure.value, figure.low, figure.high)
    # Where the interval holds a limit, no verdict hangs on which side the value falls.
    clear = [bound for bound in bounds if not figure.low < bound < figure.high]
    for places in range(decimals(figure, unit), _MOST_PLACES + 1):
        shown = _rounded(figure, SCALES[unit] * 10**places)
        pairs = zip(shown, true, strict=True)
        if all(_side(a, bound) == _side(b, bound) for a, b in pairs for bound in clear):
            break
    suffix = {"chance": "%", "count": ""}.get(unit, f" {unit}")
    value, low, high = (digits(x, unit, places, signed=signed) for x in shown)
    span = f": {low} to {high}{suffix}" if figure.low < figure.high else ""
    return value + suffix, METHOD_WORDS[figure.method] + span


def _rounded(figure: Figure, steps: int) -> tuple[float, float, float]:
    """The value to the nearest step, and the ends outwards."""
    value = round(figure.value * steps) / steps
    if figure.low == figure.high:
        return value, value, value
    low, high = floor(figure.low * steps + _ROUNDING), ceil(figure.high * steps - _ROUNDING)
    return value, low / steps, high / steps


def _side(number: float, bound: float) -> int:
    return (number > bound + _ROUNDING) - (number < bound - _ROUNDING)
