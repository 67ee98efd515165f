"""The result as JSON. `schemas/result.schema.json` describes it."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.story import Story
from bgb_analyse.rules.fit import Fit
from bgb_analyse.rules.settle import Rules

SCHEMA_VERSION = 1

Document = dict[str, Any]


def figure_document(figure: Figure) -> Document:
    """One metric's entry."""
    entry = {"value": figure.value, "low": figure.low, "high": figure.high, "method": figure.method}
    return entry | ({"not_settled": figure.doubt} if figure.doubt else {})


def finding_document(finding: Finding) -> Document:
    """One entry of `findings`."""
    return {name: getattr(finding, name) for name in ("kind", "headline", "detail", "serious")}


def rules_document(rules: Rules) -> Document:
    """What `explain --json` gives."""
    return {
        "schema_version": SCHEMA_VERSION,
        "title": rules.title,
        "model": rules.model,
        "basis": rules.basis,
        "settings": {name: _without_blanks(asdict(s)) for name, s in rules.in_force.items()},
        "rules": list(rules.sentences),
        "not_modelled": [_without_blanks(asdict(omission)) for omission in rules.not_modelled],
        "notes": list(rules.notes),
        "warnings": list(rules.design.warnings),
        **({"playtests": _fit_document(rules.playtests)} if rules.playtests else {}),
    }


def _fit_document(fit: Fit) -> Document:
    factor = {"value": fit.factor, "low": fit.low, "high": fit.high, "method": "simulated"}
    winners = fit.winners and {
        "matches": fit.winners.matches,
        "won": list(fit.winners.won),
        "expected": list(fit.winners.expected),
        "p_value": fit.winners.p_value,
        "agree": fit.winners.agree,
    }
    played = {"file": fit.file, "matches": fit.matches, "players": list(fit.sizes)}
    notes = [" ".join(note) for note in fit.notes]
    return {**played, "factor": factor, "winners": winners, "notes": notes}


def result_document(result: Result) -> Document:
    """What `--json` gives: the rules, and the metrics at each table size."""
    return {
        **rules_document(result.rules),
        "seed": result.budget.seed,
        "effort": result.budget.effort,
        "matches": result.matches,
        "findings": [finding_document(finding) for finding in result.findings],
        "advice": [asdict(advice) for advice in result.advice],
        "tables": {
            str(players): {
                "metrics": {
                    name: figure_document(figure) for name, figure in sorted(table.metrics.items())
                }
            }
            for players, table in result.tables.items()
        },
    }


def results_document(results: Iterable[Result]) -> Document:
    """What `--json` gives for several files, in the shape that `check` gives too."""
    designs = [
        {"path": result.rules.design.path.as_posix(), "result": result_document(result)}
        for result in results
    ]
    return {"schema_version": SCHEMA_VERSION, "designs": designs}


def story_document(story: Story) -> Document:
    """What `replay --json` gives."""
    fields = ("players", "style", "seed", "number", "turns", "winners", "side", "seat")
    told = {name: getattr(story, name) for name in fields}
    return {**rules_document(story.rules), **told, "moves": [asdict(move) for move in story.moves]}


def to_json(document: Document) -> str:
    """Plain ASCII JSON, which any terminal can carry."""
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _without_blanks(fields: Document) -> Document:
    return {
        key: value for key, value in fields.items() if value not in (None, "", ()) or key == "value"
    }
