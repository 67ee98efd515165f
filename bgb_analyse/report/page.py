"""HTML pages: each is one file that works offline, and the same input gives the same bytes."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bgb_analyse.analysis import fit_wording, judgement, wording
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.shown import as_shown
from bgb_analyse.common.text import shortened
from bgb_analyse.common.toml import as_toml
from bgb_analyse.report import board, grids, plots, sections, tables
from bgb_analyse.report.explanation import BASIS_NAMES, basis_sentence, left_out, reading_notes
from bgb_analyse.report.text import visible
from bgb_analyse.report.verdicts import untrained_note, verdicts
from bgb_analyse.rules.settle import where
from bgb_analyse.version import __version__


def render_page(result: Result) -> str:
    """The report on one design."""
    rules, settings, result = result.rules, result.rules.in_force, as_shown(result)
    answers = {size: verdicts(result, size) for size in result.tables}
    return render(
        "report.html",
        result=result,
        rules=rules,
        basis_name=BASIS_NAMES[rules.basis],
        basis=basis_sentence(rules),
        omissions=left_out(rules),
        reading_notes=reading_notes(rules),
        verdicts=answers,
        untrained=untrained_note(result),
        parts=sections.parts(result, answers),
        settings=settings,
        known=[name for name, settled in settings.items() if settled.source != "assumed"],
        assumed=[name for name, settled in settings.items() if settled.source == "assumed"],
        pace=[name for name in settings if name.startswith("pace.")],
        notes=sections.method_notes(result),
        every_figure=sections.every_figure(result),
    )


def render(template: str, **context: Any) -> str:
    """Fill in a template that extends `base.html`. Every value is shown as typed."""
    return environment().get_template(template).render(**context)


@cache
def environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("bgb_analyse.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        wording=wording,
        fit_wording=fit_wording,
        judgement=judgement,
        shortened=shortened,
        as_toml=as_toml,
        where=where,
        plots=plots,
        tables=tables,
        boards=board,
        grids=grids,
        scripts=_scripts,
        kind_of=lambda value: type(value).__name__,
        version=__version__,
    )
    environment.filters["with_code"] = _with_code
    return environment


def _with_code(text: str) -> Markup:
    """A setting's help puts names in backticks."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(visible(text)))))


@cache
def _scripts() -> dict[str, Markup]:
    """The page's scripts, by the hashes with which its security policy allows them and no other."""
    sources = (
        files("plotly") / "package_data" / "plotly.min.js",
        files("bgb_analyse.report") / "templates" / "charts.js",
    )
    texts = (source.read_text(encoding="utf-8") for source in sources)
    return {b64encode(sha256(text.encode()).digest()).decode(): Markup(text) for text in texts}
