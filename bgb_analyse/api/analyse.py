"""The main job: analyse one design."""

from collections.abc import Iterable

from bgb_analyse.analysis.result import Result
from bgb_analyse.api.options import DEFAULTS, Options, StrPath
from bgb_analyse.api.understand import analyst_for, explain


def analyse(
    path: StrPath, options: Options = DEFAULTS, *, metrics: Iterable[str] | None = None
) -> Result:
    """Analyse a design in full, or only as far as some metrics need."""
    rules = explain(path, options)
    return analyst_for(rules, options).measure(rules, metrics)
