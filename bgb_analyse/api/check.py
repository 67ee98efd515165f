"""Hold designs to requirements."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from os.path import relpath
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
from bgb_analyse.analysis.requirements import read_requirement
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.tune_dials import find_dials
from bgb_analyse.api.analyse import analyse_rules
from bgb_analyse.api.companions import (
    MARKDOWN,
    companions,
    is_rules_file,
    owner_names,
    save_family,
)
from bgb_analyse.api.git import Index, located
from bgb_analyse.api.history import find_commit
from bgb_analyse.api.options import DEFAULTS, ONE_GAME, Options, StrPath, one_or_many
from bgb_analyse.api.past import Past, find_pasts
from bgb_analyse.api.repository import (
    Policy,
    is_blank,
    policy_file,
    read_policy,
    text_files,
)
from bgb_analyse.api.required import FLAG_ORIGIN, held_to
from bgb_analyse.api.understand import analyst_for, explain, on_one_model
from bgb_analyse.common import progress
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import read_text, shortened
from bgb_analyse.design.links import is_link, place_of
from bgb_analyse.design.scripts import holds_script, is_script_name, scripts_beside
from bgb_analyse.rules.choose import NotADesignError
from bgb_analyse.rules.overrides import rules_file_for
from bgb_analyse.rules.settle import Rules


@dataclass(frozen=True)
class _Job:
    """One file, and all that is asked of it."""

    given: Path
    """A file, or a share link."""
    named: bool
    """Given outright, and not found in a folder."""
    policy: Policy
    past: Past | None
    index: Index | None
    """Given when only what git tracks may count."""
    options: Options
    strict: bool
    full: bool

    @property
    def path(self) -> Path:
        return place_of(self.given)

    @property
    def doubt(self) -> Status:
        """The status of what is probably a slip, but may be meant."""
        return "failed" if self.strict else "warning"


def check(
    paths: StrPath | Iterable[StrPath],
    options: Options = DEFAULTS,
    *,
    require: str | Iterable[str | Mapping[str, Any]] = (),
    against: str | None = None,
    strict: bool = False,
    allow_partial: bool = False,
    full: bool = False,
    tracked: bool = False,
) -> Check:
    """Check files, and the designs in folders. A file that cannot be analysed is reported.

    `require` takes what the setting does. `full` makes every study, and not only those needed.
    `tracked` leaves out of a folder what git does not track.
    """
    flagged = tuple(read_requirement(given, FLAG_ORIGIN) for given in one_or_many(require))
    if against is None and (lone := next((each for each in flagged if each.of_change), None)):
        raise InputError(f"'{lone}' limits a change. Say since when, as in --against main.")
    policy_in, commit_in = cache(read_policy), cache(find_commit)
    paths, index = one_or_many(paths), Index() if tracked else None
    if options.playtests and (paths[1:] or any(Path(path).is_dir() for path in paths)):
        raise InputError(ONE_GAME)
    policies = {
        path: (named, policy)
        for path, named in files_to_check(paths, index).items()
        if not (policy := policy_in(policy_file(place_of(path)))).excludes(path) or named
    }
    commits = {
        path: commit_in(against, path.parent)
        for path in policies
        if against is not None and not is_link(path) and path.exists() and not is_rules_file(path)
    }
    pasts = find_pasts(commits, partial(_is_here, index))
    jobs = []
    for path, (named, policy) in policies.items():
        asked = replace(
            policy,
            requirements=policy.asked_of(place_of(path)) + flagged,
            allow_partial=policy.allow_partial or allow_partial,
        )
        jobs.append(_Job(path, named, asked, pasts.get(path), index, options, strict, full))
    with on_cluster(options.cluster):
        done = list(progress.tracked(executor().map(_check_file, jobs), len(jobs), "Checking"))
    designs = (*filter(None, done), *(_unstaged_saves(paths, index) if index else ()))
    searched = (policy_file(path) for path, (named, _) in policies.items() if not named)
    for file in filter(None, dict.fromkeys(searched)):
        designs += tuple(_on_idle_excuses(file, policy_in(file)))
    # A hook runs on every commit, and the first few may hold no design.
    if not tracked and not any(design.result or design.status == "error" for design in designs):
        raise InputError(
            "No design was found. Give boardgameBuilder files, or a folder that holds some."
        )
    passed_over = tuple(
        job.path
        for job, design in zip(jobs, done, strict=True)
        if not design and not is_rules_file(job.path)
    )
    return Check(designs, passed_over, against)


def files_to_check(
    paths: StrPath | Iterable[StrPath], index: Index | None = None
) -> dict[Path, bool]:
    """Each file once, and whether it was named outright. A design stands for its companions."""
    given = [Path(path) for path in one_or_many(paths)]
    folders = [path for path in given if place_of(path).is_dir()]
    found = (path for folder in folders for path in text_files(folder))
    files = [(path, True) for path in given if path not in folders]
    files += [(path, False) for path in found if not index or path in index]
    once: dict[Path, tuple[Path, bool]] = {}
    for path, named in files:
        once.setdefault(located(place_of(path)), (path, named))
    spoken_for = {each for place in once if not is_rules_file(place) for each in companions(place)}
    return dict(file for place, file in once.items() if place not in spoken_for)


def _unstaged_saves(paths: StrPath | Iterable[StrPath], index: Index) -> Iterator[DesignCheck]:
    """`git commit --all` takes the old save's deletion, and leaves the new save behind."""
    files = [path for path in files_to_check(paths) if not is_link(path) and path.exists()]
    if not (saves := [path for path in files if save_family(path) and path not in index]):
        return
    commit_in = cache(find_commit)
    commits = {path: commit_in("HEAD", path.parent) for path in files if not is_rules_file(path)}
    pasts = find_pasts(commits, partial(_is_here, index))
    for path in saves:
        if (past := pasts.get(path)) and past.former != past.path:
            text = f"It seems to replace {past.former.name}, but would not be committed. Add it."
            yield DesignCheck(path, (Remark("failed", "not tracked", text),))


def _on_idle_excuses(file: Path, policy: Policy) -> Iterator[DesignCheck]:
    way_out = "Correct it, or delete it. Patterns start from this file's folder."
    texts = (f"'{shortened(each)}' matches no file. {way_out}" for each in policy.idle_patterns())
    if remarks := tuple(Remark("warning", "idle excuse", text) for text in texts):
        yield DesignCheck(Path(relpath(file)), remarks)


def _is_here(index: Index | None, path: Path) -> bool:
    return path.exists() and (not index or path in index)


def _check_file(job: _Job) -> DesignCheck | None:
    if is_rules_file(job.path) and not job.named:
        remarks = tuple(_on_orphan(job))
        return DesignCheck(job.path, remarks) if remarks else None
    if not (found := _check_design(job)):
        return None
    on_files = [
        *(job.past.on_files(job.doubt) if job.past else ()),
        *_on_orphan(job),
        *_on_untracked(job),
    ]
    told = {remark.text for remark in on_files}
    found = replace(found, remarks=(*on_files, *(r for r in found.remarks if r.text not in told)))
    if not job.past or job.past.former == job.past.path:
        return found
    former = job.past.former if job.path.is_absolute() else Path(relpath(job.past.former))
    return replace(found, renamed_from=former)


def _on_orphan(job: _Job) -> Iterator[Remark]:
    """A script may stand alone, so it is an orphan only if there are signs that it had a design."""
    path, owners = located(job.path), owner_names(located(job.path))
    is_given = job.options.rules and located(Path(job.options.rules)) == path
    is_companion = is_rules_file(path) or is_script_name(path)
    if is_given or not is_companion or any(_is_here(job.index, owner) for owner in owners):
        return
    if is_rules_file(path):
        text = (
            "No design beside it bears its name, so it is not read. Name it after its design, "
            "or delete it. If it is for --rules, take .rules out of its name."
        )
    elif save_family(path) or (job.past and not job.past.commit.files.isdisjoint(owners)):
        text = (
            "The design that it was named after has gone, so it was checked alone. Name it after "
            "its design, or give it a name of its own."
        )
    else:
        return
    yield Remark(job.doubt, "no design", text)


def _on_untracked(job: _Job) -> Iterator[Remark]:
    if job.index and not is_link(job.given) and _is_here(job.index, job.path):
        for path in (*companions(job.path), policy_file(job.path)):
            if path and path not in job.index:
                text = (
                    f"{path.name} was read, but would not be committed. Add it to git, or move it."
                )
                yield Remark("failed", "not tracked", text)


def _check_design(job: _Job) -> DesignCheck | None:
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
    requirements = held_to(analyst, rules, job.policy.requirements)
    spared = {each: why for each, why in requirements.items() if why}
    metrics = [*USUAL_METRICS, *(each.metric for each in requirements if each not in spared)]
    if job.full:
        result = analyse_rules(rules, job.options)
    else:
        result = first_look(analyst, rules, metrics, rules.sizes)
        command = job.options.command(rules.design.as_typed)
        result = replace(result, findings=gather_findings(result), command=command)
    old_rules, remarks = _earlier(job)
    if job.past and old_rules:
        remarks += job.past.out_of_step(old_rules, rules, job.options, job.doubt)
    now, then = (analyst, result), None
    if old_rules and (sizes := [size for size in rules.sizes if size in old_rules.sizes]):
        old_rules, alike = on_one_model((old_rules, job.options), (rules, job.options))
        old_rules = old_rules.at_pace(rules.playtests)
        if alike is not rules:  # a change is measured on one model, and all else on its own
            alike = alike.at_pace(rules.playtests)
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
            [Outcome(requirement, "skipped", reason=spared[requirement])]
            if requirement in spared
            else [Outcome(requirement, "skipped", reason="a change is judged only with --against")]
            if requirement.of_change and not job.past
            else (of_change if requirement.of_change else judge).outcomes(requirement)
        )
    ]
    remarks += _on_basis(rules, allowed=job.policy.allow_partial)
    if all(outcome.verdict == "skipped" for outcome in outcomes):
        remarks.append(Remark("warning", "not checked", "No requirement applies to this design."))
    comparison = _comparison(then[1], now[1]) if then else None
    found = DesignCheck(job.path, tuple(remarks), tuple(outcomes), result, comparison, job.strict)
    return replace(found, tune_command=_tune_command(job, rules, outcomes))


def _tune_command(job: _Job, rules: Rules, outcomes: Sequence[Outcome]) -> str:
    gates = [o for o in outcomes if o.requirement.level == "error" and not o.requirement.of_change]
    if not any(outcome.verdict == "missed" for outcome in gates) or not find_dials(rules):
        return ""
    flagged = dict.fromkeys(o.requirement for o in gates if o.requirement.origin == FLAG_ORIGIN)
    flags = (word for each in flagged for word in ("--require", str(each)))
    return job.options.command("tune", rules.design.as_typed, *flags)


def _earlier(job: _Job) -> tuple[Rules | None, list[Remark]]:
    if not job.past:
        return None, []
    try:
        rules = job.past.commit.rules(job.past.former, job.options.unfitted)
    except InputError as error:
        return None, [_not_compared(error)]
    return rules, [] if rules else [job.past.as_new(job.doubt)]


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
