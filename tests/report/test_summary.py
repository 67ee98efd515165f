"""The terminal's budget of words, and what must never be lost to it."""

import re
from dataclasses import replace
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.figure import METHODS, Figure, exact
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.result import Advice, Table
from bgb_analyse.cli import run
from bgb_analyse.report.explanation import BASIS_NAMES
from bgb_analyse.report.terminal import print_result
from bgb_analyse.report.verdicts import verdicts
from bgb_analyse.rules.spec import Omission
from tests.report.made_up import full_result, result_of, rules

FIGURES = [
    *full_result().tables[2].metrics,
    *(f"lying.{name}.strong" for name in ("value", "free_win", "honest_win")),
    *("seat.gap.strong", "seat.3.win", "seat.4.win", "success", "lost"),
    *("side.the_odd_seats.win", "side.the_even_seats.win"),
]
texts = st.sampled_from([1, 4, 12, 40, 300]).map(lambda count: " ".join(["so"] * count))
ends = st.lists(st.floats(0, 1), min_size=3, max_size=3).map(sorted)
figures = st.builds(lambda x, how: Figure(x[1], x[0], x[2], how), ends, st.sampled_from(METHODS))


def printed(result, **how):
    output = StringIO()
    print_result(result, Console(file=output), **how)
    return output.getvalue()


@st.composite
def results(draw):
    understood = rules(
        draw(texts),
        draw(st.sampled_from([*BASIS_NAMES])),
        minutes=draw(st.sampled_from([None, 10, [20, 25]])),
        not_modelled=tuple(Omission(t, "not understood", 7) for t in draw(st.lists(texts))),
        notes=tuple(draw(st.lists(texts, max_size=3))),
        design={"warnings": tuple(draw(st.lists(texts, max_size=3)))},
    )
    aim = draw(st.sampled_from(["win", "win", "sides", "together", "none"]))
    tables = {}
    for size in draw(st.sampled_from([[4], [2, 3, 4]])):
        metrics = {name: draw(figures) for name in FIGURES if draw(st.integers(0, 4))}
        metrics.setdefault("unfinished", exact(0))
        lies = Evidence(paying_lies=draw(texts))
        tables[size] = Table(size, {"matches": Evidence(metrics), "lies": lies}, True, aim=aim)
    findings = [Finding("odd", t, t, draw(st.booleans())) for t in draw(st.lists(texts))]
    return replace(
        result_of({}, lie="A fib."),
        rules=understood,
        tables=tables,
        findings=tuple(sorted(findings, key=lambda finding: not finding.serious)),
        advice=tuple(map(Advice, draw(st.lists(texts, max_size=2)))),
    )


@settings(max_examples=40)
@given(results(), st.integers(2, 8))
def test_any_design_is_told_in_120_words_with_nothing_vital_lost(result, path_words):
    text = printed(result, reserved=path_words)
    assert len(text.split()) + path_words <= 120
    lines = {line[:10].strip(): line[10:] for line in text.splitlines()[1:]}
    assert lines["Basis"].startswith(BASIS_NAMES[result.rules.basis])
    assert ("Left out" in lines) == bool(result.rules.not_modelled)
    assert ("Warning" in lines) == bool(result.rules.design.warnings)
    assert ("Serious" in lines) == any(finding.serious for finding in result.findings)
    for verdict in verdicts(result):
        assert lines[verdict.topic].startswith(verdict.answer)
        assert verdict.method in lines[verdict.topic]
        assert verdict.method or not re.search(r"\d+ (more|fewer|minutes)|%", verdict.line)


def test_what_is_untold_is_counted_and_verbose_tells_it():
    findings = tuple(Finding("odd", f"Trouble {n}.", f"Why {n}.", n < 5) for n in range(7))
    advice = (Advice("Try 4 dice.", "It is shorter.", "run this"),)
    result = replace(result_of({"length.minutes.mean": exact(9)}), findings=findings, advice=advice)
    short, long = printed(result), printed(result, verbose=True)
    assert re.findall(r"Trouble (\d)", short) == ["0", "1", "2"]
    assert "-v adds 4 findings (2 serious)." in short
    assert "Next      Try 4 dice." in short
    assert all(f"{f.headline} {f.detail}" in long for f in findings)
    assert "run this" in long


def test_findings_are_ranked_by_what_matters_to_a_designer():
    kinds = ["unlisted", "flip:seat.gap", "supply", "dull", "new", "cut-off"]
    found = [*(Finding(kind, kind) for kind in kinds), Finding("stalls", "", serious=True)]
    result = replace(result_of({}), tables={4: Table(4, {"x": Evidence(findings=tuple(found))})})
    ranked = [finding.kind for finding in gather_findings(result)]
    assert ranked == ["stalls", "cut-off", "dull", "supply", "flip:seat.gap", "unlisted", "new"]


@pytest.mark.slow
def test_verbose_goes_before_or_after_the_file(examples, tmp_path, capsys):
    design, report = str(examples / "snakes.md"), str(tmp_path / "a long name.html")
    outputs = []
    for words in ([design], ["-v", design], [design, "--verbose"]):
        assert run([*words, "--players", "2", "--effort", "quick", "-o", report]) == 0
        outputs.append(capsys.readouterr().out)
    short, before, after = outputs
    assert len(short.split()) <= 120
    assert short.endswith(f"Report: {report}\n")
    assert before == after
    assert "nine in ten are over within" in before
    assert "nine in ten are over within" not in short
