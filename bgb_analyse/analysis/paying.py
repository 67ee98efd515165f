"""Which kinds of lie pay and which lose: a sentence and a picture, from what each kind gains."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from scipy.special import stdtrit

from bgb_analyse.analysis.evidence import Chart, Evidence, Series
from bgb_analyse.analysis.figure import BATCHES, T_95, Figure, Unit
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.wording import METHOD_WORDS, listed

SOME_PAY, NONE_PAYS = "lies pay", "no kind of lie clearly pays as a habit"


class Kind(NamedTuple):
    """A kind of lie, and what it gains over honesty in the same place."""

    label: str
    phrase: str
    """Follows "lies pay", as "on Risk It" does."""
    gain: Figure


def paying_lies(
    kinds: Sequence[Kind],
    where: str,
    labels: tuple[str, str],
    unit: Unit,
    caption: str,
    named: int = 1,
) -> Evidence:
    """`where` opens the sentence, which names so many kinds each way. `labels` are for the axes."""
    if not kinds:
        return Evidence()
    pay, lose = (those_that(sign, kinds, named) for sign in ("gains", "loses"))
    found = f"{SOME_PAY} {pay}" if pay else NONE_PAYS
    if lose:
        found += f", and lose {lose}" if pay else f", and lies lose {lose}"
    gains = {kind.label: among_several(kind.gain, len(kinds)) for kind in kinds}
    chart = Chart(
        section="lying",
        title=f"{where}, {found}",
        method="simulated",
        caption=caption,
        kind="gains",
        x_label=labels[0],
        y_label=labels[1],
        unit=unit,
        series=(series_of(labels[1], gains),),
    )
    return Evidence(exhibits=(chart,), paying_lies=sampled(chart.title))


def those_that(sign: str, kinds: Sequence[Kind], most: int = 1) -> str:
    """The phrases of the kinds that clearly gain, or clearly lose, the largest first."""
    clear = (kind for kind in kinds if sign_of(among_several(kind.gain, len(kinds))) == sign)
    return listed([kind.phrase for kind in sorted(clear, key=lambda k: -abs(k.gain.value))][:most])


def sampled(finding: str) -> str:
    """As a sentence that names its method."""
    return f"{finding} ({METHOD_WORDS['simulated']})."


def among_several(figure: Figure, count: int) -> Figure:
    """With a range that holds for so many figures at once (Bonferroni), as one of several would
    otherwise often stand out by luck."""
    wider = float(stdtrit(BATCHES - 1, 1 - 0.025 / count)) / T_95
    low, high = (figure.value + wider * (end - figure.value) for end in (figure.low, figure.high))
    return replace(figure, low=low, high=high)


def series_of(name: str, figures: Mapping[str, Figure]) -> Series:
    """A set of bars, with their ranges."""
    parts = (tuple(getattr(f, part) for f in figures.values()) for part in ("value", "low", "high"))
    return Series(name, tuple(figures), *parts)
