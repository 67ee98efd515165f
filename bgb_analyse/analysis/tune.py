"""The smallest changes of settings with which a design meets its requirements."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.checking import Outcome, confirm_present, first_look
from bgb_analyse.analysis.comparison import differences
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.requirements import (
    ENDLESS,
    Requirement,
    default_requirements,
    parse_requirement,
)
from bgb_analyse.analysis.result import featured_size
from bgb_analyse.analysis.sweep import fresh_seed
from bgb_analyse.analysis.tune_dials import Dial, left_alone
from bgb_analyse.analysis.tune_search import LISTED, Search
from bgb_analyse.analysis.tune_tries import (
    Changes,
    Condition,
    Outcomes,
    Trier,
    Try,
    as_check_would,
    at_a_glance,
    conditions_of,
    is_cheap,
    judged,
    plays_at_once,
    shortfall,
)
from bgb_analyse.analysis.wording import METHOD_WORDS, from_to
from bgb_analyse.common.progress import tracked
from bgb_analyse.rules.settle import Rules

_WATCHED = ("length.minutes.mean", "unfinished", "first_out.wait.mean", "lying.habit.typical")
"""Fixed in advance, with fairness: of a hundred figures, a few would always seem to move."""
_HOPELESS = ("missed", "not judged")


@dataclass(frozen=True)
class Effect:
    """A figure before and after a change."""

    metric: Metric
    players: int
    before: Figure | None
    after: Figure | None
    outcome: Outcome | None = None
    """Of the requirement on it, after the change."""
    by: float = 0
    """How far it is then over its limit, or under."""
    change: Figure | None = None
    """The paired difference, where both sides played the same dice."""

    @property
    def in_words(self) -> str:
        """Such as "from 8 minutes to 11 minutes (sampled)"."""
        ends, limits = (self.before, self.after), self.outcome.bounds if self.outcome else ()
        span = from_to(*ends, self.metric.unit, self.change, limits=limits, tail="matches").span
        methods = dict.fromkeys(METHOD_WORDS[each.method] for each in ends if each)
        return f"{span} ({', then '.join(methods) or 'sampled'})"


@dataclass(frozen=True)
class Tweak:
    """Some changed settings, and what they do."""

    settings: Changes
    words: tuple[str, ...]
    """Each change in the game's words."""
    required: tuple[Effect, ...]
    """The requirements that are not met before, or after; by table size, on fresh seeds."""
    kept: tuple[Effect, ...]
    """Those that are met both before and after."""
    warnings: tuple[Effect, ...]
    """Requirements that only warn, which the design did not miss before and now does."""
    moves: tuple[Effect, ...]
    """What else clearly moves, at the usual table size."""
    steady: tuple[Metric, ...]
    """What was watched there, and does not."""
    command: str


@dataclass(frozen=True)
class Tuning:
    """What a search found, and how far it looked."""

    rules: Rules
    budget: Budget
    now: tuple[Outcome, ...]
    """How the design stands to each requirement at each table size."""
    dials: tuple[Dial, ...]
    limit: int
    found: tuple[Tweak, ...] = ()
    """At most three, the smallest first."""
    nearest: Tweak | None = None
    """If none was found, and something came nearer than the design is."""
    tried: int = 0
    unplayable: int = 0
    unconfirmed: int = 0
    depth: int = 0
    """The most settings that were changed together."""
    cut_short: bool = False
    bisected: tuple[str, ...] = ()
    untried: tuple[str, ...] = ()
    """Dials that the tries did not reach."""
    left_alone: tuple[str, ...] = ()
    """Rules of the game that were not searched."""
    notes: tuple[str, ...] = ()
    command: str = ""

    @property
    def unmet(self) -> list[Outcome]:
        """What the design, as it is, does not clearly meet. Mere warnings are left out."""
        errors = (each for each in self.now if each.requirement.level == "error")
        return [each for each in errors if each.verdict != "met"]

    @property
    def fresh_seed(self) -> int:
        """The seed on which changes were confirmed."""
        return fresh_seed(self.budget.seed)

    @property
    def exit_code(self) -> int:
        """0 if a change was found or none is needed, and otherwise 1."""
        return int(bool(self.unmet) and not self.found)


def on_fresh_seeds(analyst: Analyst) -> Analyst:
    """The same analyst, with other dice and other trainings."""
    return replace(analyst, budget=replace(analyst.budget, seed=fresh_seed(analyst.budget.seed)))


def tune_rules(
    analyst: Analyst,
    rules: Rules,
    requirements: Sequence[Requirement],
    dials: Sequence[Dial],
    limit: int | None,
    command: Callable[[Changes], str],
    only_if_met: Container[Requirement] = (),
) -> Tuning:
    """Search these dials. `command` words the command that shows some changes.

    Those in `only_if_met` are left out at any table size where the design already misses them.
    """
    if not limit:
        quickly = plays_at_once(analyst, rules)
        quickly &= all(is_cheap(analyst, each.metric) for each in requirements)
        limit = analyst.budget.by_effort(*((80, 120, 400) if quickly else (20, 40, 120)))
    now = _as_it_stands(analyst, rules, requirements)
    notes = []
    for each in requirements:
        if each in only_if_met and each.level == "error":
            missed = (n for (its, n), o in now.items() if its == each and o.verdict in _HOPELESS)
            if sizes := tuple(missed):
                notes.append(f"Left out: {replace(each.as_told, sizes=sizes)} (it is not met now).")
                now = {c: o for c, o in now.items() if c[0] != each or c[1] not in sizes}
    tuning = Tuning(
        rules, analyst.budget, tuple(now.values()), tuple(dials), limit, notes=tuple(notes)
    )
    if not tuning.unmet:
        return tuning
    needed = {each: now[each] for each in now if each[0].level == "error"}
    needed |= endings(analyst, rules, requirements, rules.sizes)
    trier = Trier(analyst, rules, needed, on_fresh_seeds(analyst))
    search = Search(trier, dials, limit)
    search.run()
    best = search.found[:LISTED] or list(filter(None, [search.nearest()]))
    described = (_tweak(trier, now, each, dials, command(each.changes)) for each in best)
    tweaks = list(tracked(described, len(best), "Seeing what else moves"))
    is_found = bool(search.found)
    return replace(
        tuning,
        found=tuple(sorted(tweaks, key=lambda tweak: bool(tweak.warnings))) * is_found,
        nearest=tweaks[0] if tweaks and not is_found else None,
        tried=len(search.tried),
        unplayable=search.unplayable,
        unconfirmed=search.unconfirmed,
        depth=search.depth,
        cut_short=bool(search.cut_short),
        bisected=tuple(dial.name for dial in dials if dial.name in search.strode),
        untried=tuple(dial.name for dial in dials if dial.name not in search.reached),
        left_alone=tuple(left_alone(rules, dials)),
    )


def _as_it_stands(
    analyst: Analyst, rules: Rules, requirements: Sequence[Requirement]
) -> dict[Condition, Outcome]:
    conditions = conditions_of(requirements, rules.sizes)
    looks = judged(analyst, rules, conditions, as_check_would)
    now = dict(tracked(looks, len(conditions), "Measuring the game as it is"))
    for requirement in requirements:
        sizes = [players for each, players in conditions if each == requirement]
        absent = all(now[requirement, players].verdict == "skipped" for players in sizes)
        if sizes and absent and not requirement.if_present:
            tables = first_look(analyst, rules, [requirement.metric], sizes).tables
            confirm_present(requirement.metric, [*tables.values()], rules)
    return {each: outcome for each, outcome in now.items() if outcome.verdict != "skipped"}


def endings(
    analyst: Analyst, rules: Rules, asked: Sequence[Requirement], sizes: Sequence[int]
) -> Outcomes:
    """A game that ends must go on ending, as lengths count only the matches that do."""
    unasked = {"unfinished", "stuck"} - {each.metric for each in asked}
    ends = [r for r in default_requirements(rules, *analyst.aims(rules)) if r.metric in unasked]
    guards = []
    for (usual, n), outcome in judged(analyst, rules, conditions_of(ends, sizes), at_a_glance):
        if outcome.figure and outcome.verdict != "missed":
            # A few matches cannot show that as few as one in a thousand fail to end.
            most = min(max(ENDLESS, 2 * outcome.figure.high), 1)
            guards.append((parse_requirement(f"{usual.metric} <= {most:.2g}"), n))
    return dict(judged(analyst, rules, guards, at_a_glance))


def _tweak(trier: Trier, now: Outcomes, tried: Try, dials: Sequence[Dial], command: str) -> Tweak:
    analyst, changed = trier.analyst, trier.rules.changed(tried.changes)

    def effect(condition: Condition, after: Outcome) -> Effect:
        metric, before = (
            analyst.model.declared[condition[0].metric],
            {**trier.now, **now}[condition],
        )
        return Effect(metric, condition[1], before.figure, after.figure, after, shortfall(after))

    settings = {dial.name: tried.changes[dial.name] for dial in dials if dial.name in tried.changes}
    required: list[Effect] = []
    kept: list[Effect] = []
    for each, before in trier.now.items():
        after = tried.outcomes[each]
        (kept if before.verdict == after.verdict == "met" else required).append(effect(each, after))
    mild = [each for each in now if each not in trier.now and now[each].verdict != "missed"]
    warnings = [
        effect(each, outcome)
        for each, outcome in judged(trier.confirmer, changed, mild, at_a_glance)
        if outcome.verdict == "missed"
    ]
    told = {(each.metric.id, each.players) for each in (*required, *warnings)}
    watched = [
        (each, moves)
        for each, moves in _watched(analyst, trier.rules, changed)
        if (each.metric.id, each.players) not in told and (moves or each.metric.id != "unfinished")
    ]
    return Tweak(
        settings,
        tuple(dial.in_words(settings[dial.name]) for dial in dials if dial.name in settings),
        tuple(required),
        tuple(kept),
        tuple(warnings),
        tuple(each for each, moves in watched if moves),
        tuple(each.metric for each, moves in watched if not moves),
        command,
    )


def _watched(analyst: Analyst, before: Rules, after: Rules) -> Iterator[tuple[Effect, bool]]:
    """Each figure that a designer would ask after, and whether it clearly moves."""
    aim, sides = analyst.aims(before)
    players = featured_size(before.sizes)
    fairness = {"together": ["success"], "sides": sides, "none": []}.get(aim, ["seat.gap"])
    names = [_WATCHED[0], *(fairness if players > 1 else ["seat.1.win"]), *_WATCHED[1:]]
    old, new = (first_look(analyst, each, names, [players]).featured for each in (before, after))
    changes = differences(old, new)
    for name in names:
        if name in changes and not changes[name].doubt:
            effect = Effect(
                analyst.model.declared[name], players, old.metrics[name], new.metrics[name]
            )
            yield replace(effect, change=changes[name]), sign_of(changes[name]) != "unclear"
