"""Which requirements a design is held to, by `check` and by `tune`."""

from collections.abc import Mapping, Sequence

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.requirements import Requirement, default_requirements, read_requirement
from bgb_analyse.common.errors import InputError
from bgb_analyse.rules.settle import Rules, where

FLAG_ORIGIN = "the command line"


def held_to(analyst: Analyst, rules: Rules, asked: Sequence[Requirement]) -> dict[Requirement, str]:
    """Those asked and the design's own, or else the defaults; each with any reason to spare it."""
    given = _requirements(asked, rules) or default_requirements(rules, *analyst.aims(rules))
    requirements = {each: _why_spared(each, analyst.model.declared) for each in given}
    for requirement, spared in requirements.items():
        if not spared:
            requirement.confirm(analyst.model.declared)
    return requirements


def _why_spared(requirement: Requirement, declared: Mapping[str, Metric]) -> str:
    """Why a requirement is not even measured. Only a script's own tallies can be missing by right:
    any other unknown name is a slip."""
    own = requirement.metric.startswith(("tally.", "side."))
    absent = requirement.if_present and own and requirement.metric not in declared
    return requirement.excuse or ("this game has no such figure" if absent else "")


def _requirements(asked: Sequence[Requirement], rules: Rules) -> Sequence[Requirement]:
    own = rules.settings["require"]
    origin = where(own).removeprefix("set in ")
    try:
        stated = [read_requirement(given, origin) for given in own.value or ()]
    except InputError as error:
        raise InputError(error.message, f"It is in {origin}", line=own.line) from None
    # The later of two alike is kept, so an excuse never lifts a flag's rule or the design's own.
    given = (*asked, *stated)
    return list({(str(each), each.level, each.if_present): each for each in given}.values())
