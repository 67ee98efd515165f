"""Hold designs to requirements."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from bgb_analyse.analysis.checking import (
    Check,
    DesignCheck,
    Judge,
    Outcome,
    Remark,
    Status,
    first_look,
)
from bgb_analyse.analysis.cluster import ClusterError, on_cluster
from bgb_analyse.analysis.comparison import Comparison
from bgb_analyse.analysis.executor import executor
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.metrics import USUAL_METRICS
from bgb_analyse.analysis.requirements import Requirement, default_requirements, read_requirement
from bgb_analyse.analysis.result import Result
from bgb_analyse.api.analyse import analyse_rules
from bgb_analyse.api.history import Commit, find_commit
from bgb_analyse.api.options import DEFAULTS, Options, StrPath, one_or_many
from bgb_analyse.api.repository import (
    MARKDOWN,
    Policy,
    is_blank,
    policy_file,
    read_policy,
    text_files,
)
from bgb_analyse.api.understand import analyst_for, explain, on_one_model
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.text import read_text, shortened
from bgb_analyse.design.links import is_link, place_of
from bgb_analyse.design.scripts import holds_script, is_script_name, scripts_beside
from bgb_analyse.rules.choose import NotADesignError
from bgb_analyse.rules.overrides import rules_file_for
from bgb_analyse.rules.settle import Rules, where


@dataclass(frozen=True)
class _Job:
    """One file, and all that is asked of it."""

    given: Path
    """A file, or a share link."""
    named: bool
    """Given outright, and not found in a folder."""
    policy: Policy
    commit: Commit | None
    options: Options
    strict: bool
    full: bool

    @property
    def path(self) -> Path:
        return place_of(self.given)


def check(
    paths: StrPath | Iterable[StrPath],
    options: Options = DEFAULTS,
    *,
    require: str | Iterable[str | Mapping[str, Any]] = (),
    against: str | None = None,
    strict: bool = False,
    allow_partial: bool = False,
    full: bool = False,
) -> Check:
    """Check files, and the designs in folders. A file that cannot be analysed is reported.

    `require` takes what the setting does. `full` makes every study, and not only those needed.
    """
    flagged = tuple(read_requirement(given, "the command line") for given in one_or_many(require))
    if against is None and (lone := next((each for each in flagged if each.of_change), None)):
        raise InputError(f"'{lone}' limits a change. Say since when, as in --against main.")
    policy_in, commit_in = cache(read_policy), cache(find_commit)
    jobs = []
    for path, named in files_to_check(paths).items():
        policy = policy_in(policy_file(place_of(path)))
        if named or not policy.excludes(path):
            asked = replace(
                policy,
                requirements=policy.requirements + flagged,
                allow_partial=policy.allow_partial or allow_partial,
            )
            exists = against is not None and not is_link(path) and path.exists()
            commit = commit_in(against, path.parent) if exists else None
            jobs.append(_Job(path, named, asked, commit, options, strict, full))
    with on_cluster(options.cluster):
        done = list(tracked(executor().map(_check_file, jobs), len(jobs), "Checking"))
    designs = tuple(filter(None, done))
    if not any(design.result or design.status == "error" for design in designs):
        raise InputError(
            "No design was found. Give boardgameBuilder files, or a folder that holds some."
        )
    passed_over = tuple(job.path for job, design in zip(jobs, done, strict=True) if not design)
    return Check(designs, passed_over, against)


def files_to_check(paths: StrPath | Iterable[StrPath]) -> dict[Path, bool]:
    """Each file once, and whether it was named outright. A design stands for its script."""
    given = [Path(path) for path in one_or_many(paths)]
    folders = [path for path in given if place_of(path).is_dir()]
    files = [(path, True) for path in given if path not in folders]
    files += [(path, False) for folder in folders for path in text_files(folder)]
    once: dict[Path, tuple[Path, bool]] = {}
    for path, named in files:
        place = place_of(path)
        once.setdefault(place.parent.resolve() / place.name, (path, named))
    spoken_for = {script for place in once for script in scripts_beside(place)}
    return dict(file for place, file in once.items() if place not in spoken_for)


def _check_file(job: _Job) -> DesignCheck | None:
    try:
        if job.named or _is_design(_without_flags(job)):
            return _check_rules(job, explain(job.given, job.options))
    except NotADesignError:
        pass
    except ClusterError:
        raise
    except InputError as error:
        cause, line = error.message, error.line
        if error.path not in (None, job.path):
            cause, line = str(InputError(cause, path=error.path, line=line)), None
        text = " ".join((cause, *(f"{detail.rstrip('.')}." for detail in error.details)))
        return DesignCheck(job.path, (Remark("error", "cannot be analysed", text, line),))
    return _no_design(_without_flags(job))


def _without_flags(job: _Job) -> _Job:
    """For telling designs from other text, as --preset would make a game of any README."""
    return replace(job, options=Options(plugins=job.options.plugins))


def _is_design(job: _Job) -> bool:
    """Markdown that cannot be read may be a damaged design, and so counts as one."""
    if job.path.suffix.lower() == ".rules":
        return holds_script(job.path)
    try:
        read_text(job.path)
    except InputError:
        damaged = job.path.suffix.lower() in MARKDOWN and not is_blank(job.path)
        scripted = holds_script(job.path) if is_script_name(job.path) else scripts_beside(job.path)
        return damaged or bool(scripted) or rules_file_for(job.path).exists()
    try:
        explain(job.path, job.options)
    except InputError as error:
        return not isinstance(error, NotADesignError)
    return True


def _no_design(job: _Job) -> DesignCheck | None:
    status: Status = "error" if job.strict else "warning"
    text = "It has no saved state and no list of blocks, so it was not checked."
    if _earlier(job)[0]:
        status, text = "error", "It was a design at the earlier commit. Restore it, or delete it."
    elif not job.named:
        return None
    return DesignCheck(job.path, (Remark(status, "not a design", text),))


def _check_rules(job: _Job, rules: Rules) -> DesignCheck:
    analyst = analyst_for(rules, job.options)
    requirements = _requirements(job, rules) or default_requirements(rules, *analyst.aims(rules))
    for requirement in requirements:
        requirement.confirm(analyst.model.declared)
    metrics = [*USUAL_METRICS, *(requirement.metric for requirement in requirements)]
    if job.full:
        result = analyse_rules(rules, job.options)
    else:
        result = first_look(analyst, rules, metrics, rules.sizes)
        command = job.options.command(rules.design.as_typed)
        result = replace(result, findings=gather_findings(result), command=command)
    old_rules, remarks = _earlier(job)
    now, then = (analyst, result), None
    if old_rules and (sizes := [size for size in rules.sizes if size in old_rules.sizes]):
        old_rules, alike = on_one_model((old_rules, job.options), (rules, job.options))
        if alike is not rules:  # a change is measured on one model, and all else on its own
            other = analyst_for(alike, job.options)
            now = other, first_look(other, alike, metrics, sizes)
        old_analyst = analyst_for(old_rules, job.options)
        try:
            then = old_analyst, first_look(old_analyst, old_rules, metrics, sizes)
        except ClusterError:
            raise
        except InputError as error:  # a script's mistake may show only in play
            remarks.append(_not_compared(error))
    of_change = Judge(now, then)
    judge = of_change if now[1] is result else Judge((analyst, result), None)
    outcomes = [
        outcome
        for requirement in requirements
        for outcome in (
            [Outcome(requirement, "skipped", reason="a change is judged only with --against")]
            if requirement.of_change and not job.commit
            else (of_change if requirement.of_change else judge).outcomes(requirement)
        )
    ]
    remarks += _on_basis(rules, allowed=job.policy.allow_partial)
    if all(outcome.verdict == "skipped" for outcome in outcomes):
        remarks.append(Remark("warning", "not checked", "No requirement applies to this design."))
    comparison = _comparison(then[1], now[1]) if then else None
    return DesignCheck(job.path, tuple(remarks), tuple(outcomes), result, comparison, job.strict)


def _requirements(job: _Job, rules: Rules) -> Sequence[Requirement]:
    own = rules.settings["require"]
    origin = where(own).removeprefix("set in ")
    try:
        stated = [read_requirement(given, origin) for given in own.value or ()]
    except InputError as error:
        raise InputError(error.message, f"It is in {origin}", line=own.line) from None
    given = {(str(each), each.level): each for each in (*job.policy.requirements, *stated)}
    return list(given.values())


def _earlier(job: _Job) -> tuple[Rules | None, list[Remark]]:
    if not job.commit:
        return None, []
    try:
        rules = job.commit.rules(job.path, job.options)
    except InputError as error:
        return None, [_not_compared(error)]
    return rules, [] if rules else [Remark("skipped", "not compared", "The file is new.")]


def _not_compared(error: InputError) -> Remark:
    text = f"It could not be analysed at the earlier commit: {error.message}"
    return Remark("skipped", "not compared", text)


def _comparison(before: Result, after: Result) -> Comparison:
    return Comparison(
        before, replace(after, tables={size: after.tables[size] for size in before.tables})
    )


def _on_basis(rules: Rules, *, allowed: bool) -> Iterator[Remark]:
    for warning in rules.design.warnings:
        yield Remark("warning", "check the file", warning)
    if rules.basis == "partial":
        way_out = "" if allowed else " Reword it, or allow this with --allow-partial."
        for omission in rules.not_modelled:
            text = f"The figures leave out “{shortened(omission.text)}”.{way_out}"
            yield Remark("warning" if allowed else "failed", "not understood", text, omission.line)
