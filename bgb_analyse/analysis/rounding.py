"""How far a figure is rounded: one rule, so that it reads the same wherever it is shown."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import Any

from bgb_analyse.analysis.figure import Figure, Unit

SCALES: dict[Unit, int] = {"chance": 100, "points": 100, "minutes": 1, "count": 1}
NOISE = 1e-9

_FINEST = 1e-9
_MINUTE_STEPS = ((100, 10), (30, 5), (2, 1))
"""From so many minutes up, the step. No pace is known better than this."""
_MOST_DISTORTION = 1 / 3
"""The share of a difference that rounding its ends may add or take away."""


class Rounded(Figure, frozen=True):
    """A figure whose rounding is decided. `shown` and `step` are in the scale that is printed."""

    shown: float = 0
    step: float = 1
    limits: tuple[float, ...] = ()
    """Those that its range must not be rounded across."""

    def scaled(self, factor: float, plus: float = 0) -> Figure:
        """Another figure, which is rounded afresh."""
        return Figure(**_fields(self)).scaled(factor, plus)


def decimals(figure: Figure, unit: Unit) -> int:
    """Decimal places that a figure has earned. -1 rounds to tens."""
    scale = SCALES[unit]
    margin = (figure.high - figure.low) / 2 * scale
    size = abs(figure.value) * scale
    most = 0 if size >= 100 or figure.method == "approximate" else 1
    if unit == "count" and all(x == round(x) for x in (figure.low, figure.value, figure.high)):
        most = 0
    elif size < 1 or (unit == "count" and size < 10):
        most += 1
    elif scale == 100 and figure.sampled:
        most = 0
    if margin <= 0:
        return most
    fewest = min(0, 1 - floor(log10(size))) if size else 0  # two digits are always left
    return min(most, max(fewest, -floor(log10(margin))))


def step_of(figure: Figure, unit: Unit) -> float:
    """What a figure is rounded to a multiple of, unless a limit needs more."""
    if isinstance(figure, Rounded):
        return figure.step
    step, size = 10.0 ** -decimals(figure, unit), abs(figure.value)
    if unit != "minutes":
        return step
    coarse = (coarse for least, coarse in _MINUTE_STEPS if size >= least)
    return max(step, next(coarse, 0.1 if size >= 0.1 else 0))


def places_of(step: float) -> int:
    """The decimal places in a step."""
    return max(0, -floor(log10(step) + NOISE))


def rounded(
    figure: Figure,
    unit: Unit,
    limits: Sequence[float] = (),
    rounding: Callable[[float], int] = round,
) -> Rounded:
    """Never on to or past a limit that its whole interval is clear of."""
    if isinstance(figure, Rounded):
        return figure
    clear = cleared(figure, limits)
    shown, step = clear_of(clear, figure.value, step_of(figure, unit), unit, rounding)
    return _as_rounded(figure, shown, step, limits)


def with_its_ends(figure: Figure, unit: Unit, limits: Sequence[float]) -> Rounded:
    """One step finer if its range needs that to clear a limit, or 2.7 would be "3 (2.6 to 3)"."""
    clear, step = cleared(figure, limits), step_of(figure, unit)
    ends = (figure.low, floor), (figure.high, ceil)
    if any(clear_of(clear, end, step, unit, outwards)[1] < step for end, outwards in ends):
        step = min(step, max(finer(step), 10.0 ** -decimals(figure, unit)))
    return _as_rounded(figure, *clear_of(clear, figure.value, step, unit), limits)


def add_up(
    before: Figure,
    after: Figure,
    unit: Unit,
    change: Figure | None = None,
    *,
    limits: Sequence[float] = (),
    change_limits: Sequence[float] = (),
) -> tuple[Figure, Figure, Figure]:
    """Two figures and `after - before`, rounded so that the three agree as they are shown.

    They gain digits only if the change would otherwise be hidden, much distorted, or carried
    across one of `change_limits`. `limits` are those of the two ends.
    """
    change, gap = change or after - before, after.value - before.value
    # A change that was cut to its possible range is not the difference of its ends.
    is_their_gap = change.low - NOISE <= gap <= change.high + NOISE
    if before.doubt or after.doubt or change.doubt or not is_their_gap:
        return before, after, change
    scale, bounds = SCALES[unit], (0, *change_limits)
    clear = [x for x in bounds if not change.low - NOISE <= x <= change.high + NOISE]
    slack = max(abs(gap) * _MOST_DISTORTION, (change.high - change.low) / 2, NOISE)
    own = [step_of(end, unit) for end in (before, after)]
    steps = [max(step, min(1, max(own))) for step in own]
    while True:
        (first, first_step), (last, last_step) = (
            clear_of(cleared(end, limits), end.value, step, unit)
            for end, step in zip((before, after), steps, strict=True)
        )
        by, finest = round(last - first, 9), min(first_step, last_step)
        faithful = abs(by / scale - gap) <= slack and _sides(by / scale, clear) == _sides(
            gap, clear
        )
        if faithful or finest <= _FINEST:
            return (
                _as_rounded(before, first, first_step, limits),
                _as_rounded(after, last, last_step, limits),
                _as_rounded(change, by, finest, bounds),
            )
        steps = [min(step, finer(max(steps))) for step in steps]


def like(figure: Figure, other: Figure, unit: Unit, limits: Sequence[float] = ()) -> Figure:
    """A figure rounded as far as another that it stands beside."""
    if figure.doubt:
        return figure
    shown, step = clear_of(cleared(figure, limits), figure.value, step_of(other, unit), unit)
    return _as_rounded(figure, shown, step, limits)


def cleared(figure: Figure, limits: Sequence[float]) -> list[float]:
    """The limits on which a verdict may hang: those that the interval does not straddle."""
    return [limit for limit in limits if not figure.low < limit < figure.high]


def clear_of(
    limits: Sequence[float],
    number: float,
    step: float,
    unit: Unit,
    rounding: Callable[[float], int] = round,
) -> tuple[float, float]:
    """A number as it is shown and its step, as fine as it takes to keep its side of each limit."""
    scale = SCALES[unit]
    while True:
        shown = round(rounding(round(number * scale / step, 7)) * step, 9)
        if _sides(shown / scale, limits) == _sides(number, limits) or step <= _FINEST:
            return shown, step
        step = finer(step)


def finer(step: float) -> float:
    """The next step down."""
    return 1 if step == 5 else 10.0 ** round(log10(step) - 1)


def _sides(number: float, limits: Sequence[float]) -> list[int]:
    return [(number > limit + NOISE) - (number < limit - NOISE) for limit in limits]


def _as_rounded(figure: Figure, shown: float, step: float, limits: Sequence[float]) -> Rounded:
    return Rounded(**_fields(figure), shown=shown, step=step, limits=tuple(limits))


def _fields(figure: Figure) -> dict[str, Any]:
    return {name: getattr(figure, name) for name in Figure.__struct_fields__}
