"""Balance analysis for board games designed in boardgameBuilder.

Only the names in `__all__`, and those of `bgb_analyse.plugin`, are public. Each loads on first use,
so that the command starts at once.
"""

from bgb_analyse.version import __version__

TYPE_CHECKING = False  # `typing` is slow to import, and until `cli.main` runs Ctrl-C is unguarded
if TYPE_CHECKING:
    from bgb_analyse.analysis.checking import Check
    from bgb_analyse.analysis.comparison import Comparison
    from bgb_analyse.analysis.figure import Figure
    from bgb_analyse.analysis.result import Result
    from bgb_analyse.analysis.story import Story
    from bgb_analyse.analysis.sweep import Sweep
    from bgb_analyse.analysis.tune import Tuning
    from bgb_analyse.api.analyse import analyse
    from bgb_analyse.api.check import check
    from bgb_analyse.api.compare import compare
    from bgb_analyse.api.init import init
    from bgb_analyse.api.options import Options
    from bgb_analyse.api.replay import replay
    from bgb_analyse.api.sweep import sweep
    from bgb_analyse.api.tune import tune
    from bgb_analyse.api.understand import explain
    from bgb_analyse.common.errors import InputError
    from bgb_analyse.report.document import result_document
    from bgb_analyse.report.page import render_page
    from bgb_analyse.rules.settle import Rules

__all__ = [
    "Check",
    "Comparison",
    "Figure",
    "InputError",
    "Options",
    "Result",
    "Rules",
    "Story",
    "Sweep",
    "Tuning",
    "__version__",
    "analyse",
    "check",
    "compare",
    "explain",
    "init",
    "render_page",
    "replay",
    "result_document",
    "sweep",
    "tune",
]

_HOMES = {
    "Check": "analysis.checking",
    "Comparison": "analysis.comparison",
    "Figure": "analysis.figure",
    "InputError": "common.errors",
    "Options": "api.options",
    "Result": "analysis.result",
    "Rules": "rules.settle",
    "Story": "analysis.story",
    "Sweep": "analysis.sweep",
    "Tuning": "analysis.tune",
    "analyse": "api.analyse",
    "check": "api.check",
    "compare": "api.compare",
    "explain": "api.understand",
    "init": "api.init",
    "render_page": "report.page",
    "replay": "api.replay",
    "result_document": "report.document",
    "sweep": "api.sweep",
    "tune": "api.tune",
}


def __getattr__(name: str) -> object:
    from pkgutil import resolve_name

    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_HOMES[name]}:{name}")
