"""A check in words: the remarks that every output shares, the terminal, the index page and JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from os.path import relpath
from pathlib import Path
from urllib.parse import quote

from bgb_analyse.analysis.checking import STATUSES, Check, DesignCheck, Outcome, Remark, Status
from bgb_analyse.analysis.metrics import USUAL_METRICS
from bgb_analyse.analysis.pace import needs_playtests
from bgb_analyse.analysis.wording import count_of, show, show_trust, show_value
from bgb_analyse.report.comparison import changes_document, is_clear, rule_in_words, sentence
from bgb_analyse.report.document import SCHEMA_VERSION, Document, figure_document, result_document
from bgb_analyse.report.page import render

_TALLIES: dict[Status, str] = {
    "error": "not analysed",
    "failed": "failed",
    "warning": "with warnings",
    "passed": "passed",
}


def overall(check: Check) -> str:
    """Such as "3 designs: 1 failed, 2 passed"."""
    counts = Counter(design.status for design in check.designs)
    tallies = (f"{counts[status]} {words}" for status, words in _TALLIES.items() if counts[status])
    return f"{count_of(len(check.designs), 'design')}: {', '.join(tallies)}".removesuffix(": ")


def worst_first(check: Check) -> list[DesignCheck]:
    """The designs, with those that need attention at the top."""
    return sorted(check.designs, key=lambda design: STATUSES.index(design.status))


def heading(design: DesignCheck) -> str:
    """The file and, if it was analysed, its basis."""
    return design.path.as_posix() + (f" ({design.result.rules.basis})" if design.result else "")


def every_remark(design: DesignCheck) -> list[Remark]:
    """The remarks on the file, then one for each requirement at each table size."""
    return [*design.remarks, *(_remark(design, outcome) for outcome in design.outcomes)]


def brief_remarks(design: DesignCheck) -> list[Remark]:
    """As `every_remark`, the worst first, but one for all the sizes where nothing is amiss."""
    remarks = list(design.remarks)
    for _, group in groupby(design.outcomes, lambda outcome: outcome.requirement):
        outcomes = list(group)
        remarks += [
            _remark(design, each) for each in outcomes if each.verdict not in ("met", "skipped")
        ]
        for verdict in ("met", "skipped"):
            if alike := [outcome for outcome in outcomes if outcome.verdict == verdict]:
                remarks.append(_remark(design, min(alike, key=_room), alike))
    return sorted(remarks, key=lambda remark: STATUSES.index(remark.status))


def what_changed(design: DesignCheck) -> list[str]:
    """Since the commit: the rules that differ, and what that does to the figures that matter."""
    if not (comparison := design.comparison):
        return []
    lines = [rule_in_words(change) for change in comparison.rule_changes]
    if comparison.same_game:
        return lines
    if comparison.redefines_lies:
        lines.append(
            "This alters what counts as honest, so figures for lying are not like for like."
        )
    for name in dict.fromkeys((*USUAL_METRICS, *(o.requirement.metric for o in design.outcomes))):
        changes = {n: found[name] for n, found in comparison.changes.items() if name in found}
        troubled = [
            o.players
            for o in design.outcomes
            if o.requirement.metric == name and o.verdict == "missed"
        ]
        players = next(
            (n for n in (*troubled, comparison.featured, *changes) if n in changes), None
        )
        if players and (name in USUAL_METRICS or is_clear(changes[players])):
            size = (
                ""
                if name == USUAL_METRICS[0] and is_clear(changes[players])
                else f"{count_of(players, 'player')}: "
            )
            lines.append(size + sentence(comparison, name, players))
    return lines


def check_lines(check: Check) -> Iterator[tuple[Status | None, str]]:
    """For the terminal: each line, after the status that leads it."""
    for design in check.designs:
        yield design.status, heading(design)
        for remark in brief_remarks(design):
            line = f" (line {remark.line})" if remark.line and not remark.outcome else ""
            yield None, f"  {remark.status:<8}{remark.subject}{line}: {remark.text}"
        yield from ((None, f"  changed {text}") for text in what_changed(design))
        if design.tune_command:
            yield None, f"  To search for a fix: {design.tune_command}"
        yield None, ""
    if check.passed_over:
        yield None, f"Passed over {count_of(len(check.passed_over), 'file')} with no design in."
    yield None, f"Checked {overall(check)}."


def render_index(check: Check, reports: Mapping[Path, Path], folder: Path) -> str:
    """The page, to be written in a folder, that leads to each design's report."""
    return render(
        "check.html",
        check=check,
        overall=overall(check),
        designs=[
            (design, brief_remarks(design), what_changed(design)) for design in worst_first(check)
        ],
        links={
            design: quote(Path(relpath(report, folder)).as_posix(), errors="surrogateescape")
            for design, report in reports.items()
        },
    )


def check_document(check: Check) -> Document:
    """What `check --json` gives."""
    return {
        "schema_version": SCHEMA_VERSION,
        "exit_code": check.exit_code,
        "against": check.against,
        "passed_over": [path.as_posix() for path in check.passed_over],
        "designs": [
            {
                "path": design.path.as_posix(),
                "status": design.status,
                "renamed_from": design.renamed_from and design.renamed_from.as_posix(),
                "remarks": [_remark_document(remark) for remark in every_remark(design)],
                **(changes_document(design.comparison) if design.comparison else {}),
                "result": result_document(design.result) if design.result else None,
            }
            for design in check.designs
        ],
    }


def _remark_document(remark: Remark) -> Document:
    document: Document = {
        name: getattr(remark, name) for name in ("status", "subject", "text", "line")
    }
    if outcome := remark.outcome:
        document |= {
            "rule": str(replace(outcome.requirement, sizes=())),
            "origin": outcome.requirement.origin,
            "metric": outcome.requirement.metric,
            "level": outcome.requirement.level,
            "players": outcome.players,
            "verdict": outcome.verdict,
            "figure": figure_document(outcome.figure) if outcome.figure else None,
        }
    return document


def _remark(design: DesignCheck, outcome: Outcome, alike: Sequence[Outcome] = ()) -> Remark:
    requirement, figure = outcome.requirement.as_told, outcome.figure
    sizes = tuple(each.players for each in alike or [outcome] if each.players)
    subject = str(replace(requirement, sizes=sizes or requirement.sizes))
    text = f"{outcome.reason}."
    if outcome.verdict != "skipped":
        text = f"{outcome.verdict}, as {text}"
    if figure and figure.doubt:
        text = f"{outcome.verdict}, as it is not settled. {figure.doubt}"
    elif figure:
        value, trust = (
            say(figure, outcome.unit, signed=requirement.of_change, limits=outcome.bounds)
            for say in (show, show_trust)
        )
        more = f", after {outcome.matches:,} matches" if outcome.matches else ""
        found = f"{value} ({trust}{more})"
        if len(sizes) > 1:
            found += f" with {count_of(outcome.players or 0, 'player')}, the closest"
        text = f"{outcome.verdict} at {found}.{_way_out(outcome)}"
    if requirement.origin.startswith("default") or outcome.verdict not in ("met", "skipped"):
        subject += f" [{requirement.origin}]"
    status = outcome.status(strict=design.strict)
    return Remark(status, subject, text, _line_to_blame(design, outcome), outcome)


def _way_out(outcome: Outcome) -> str:
    requirement = outcome.requirement
    if outcome.verdict == "missed" and requirement.is_share(requirement.limits[-1], outcome.unit):
        allowed = show_value(abs(outcome.bounds[-1]), outcome.unit)
        return f" Here {abs(requirement.limits[-1].amount.number):g}% is {allowed}."
    if outcome.verdict == "missed" and requirement.limits[-1].amount.suffix.startswith("fair"):
        return f" A fair share is {show_value(1 / (outcome.players or 1), 'chance')}."
    if outcome.verdict == "not judged":
        return " A rough estimate neither passes nor fails a design."
    if outcome.verdict != "too close to call" or not outcome.figure:
        return ""
    if outcome.unit == "chance" and outcome.figure.value == 0 and 0 in outcome.bounds:
        return " Matches cannot show that a thing never happens: allow a little, such as 0.1%."
    if requirement.metric.endswith(".min") and outcome.figure.sampled:
        return " Matches cannot show that none is shorter: limit the mean or the median instead."
    if needs_playtests(outcome.figure):
        return " More playtests may settle it."
    matches_help = outcome.figure.sampled and outcome.figure.trainings == 1
    return f" {'More --matches' if matches_help else '--effort thorough'} may settle it."


def _room(outcome: Outcome) -> float:
    """How far a figure is from its nearest limit."""
    figure = outcome.figure
    return min(abs(figure.value - bound) for bound in outcome.bounds) if figure else 0


def _line_to_blame(design: DesignCheck, outcome: Outcome) -> int | None:
    """The line that was changed, or else the one that makes the promise."""
    if not design.result:
        return None
    settings = design.result.rules.settings
    changed = design.comparison.rule_changes if design.comparison else []
    about_time = outcome.requirement.metric.startswith("length.")
    promises = ["require", *["minutes"] * about_time, "players"]
    lines = (*(change.line for change in changed), *(settings[name].line for name in promises))
    return next(filter(None, lines), None)
