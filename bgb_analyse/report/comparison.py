"""A comparison in words, and as JSON."""

from collections.abc import Iterator

from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.aims import Aim, Way, judged_aims
from bgb_analyse.analysis.comparison import (
    FALSE_RATE,
    HEADLINES,
    Comparison,
    RuleChange,
    unit_of_change,
)
from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.figure import Figure, Unit, exact
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.metrics import is_side
from bgb_analyse.analysis.rounding import add_up
from bgb_analyse.analysis.wording import (
    METHOD_WORDS,
    about,
    capital,
    count_of,
    from_to,
    show_fully,
    show_trust,
)
from bgb_analyse.common.text import shortened
from bgb_analyse.common.toml import as_toml
from bgb_analyse.report.document import (
    SCHEMA_VERSION,
    Document,
    figure_document,
    finding_document,
    result_document,
)
from bgb_analyse.report.explanation import left_out
from bgb_analyse.rules.settle import Rules

NO_CLEAR_CHANGE = "no clear change"

_WAYS: dict[Way, str] = {
    "nearer": "Nearer",
    "further": "Further",
    "unclear": "Unclear",
    "same": "Still met, or unchanged",
}


def is_clear(change: Figure) -> bool:
    """Whether a difference is known to be more than nothing."""
    return change.method != "approximate" and sign_of(change) != "unclear"


def change_in_words(change: Figure, unit: Unit) -> str:
    """Such as "+1.8 minutes (sampled: +1.7 to +1.9 minutes)" or "no clear change (...)"."""
    unit = unit_of_change(unit)
    if is_clear(change) or change.method == "approximate":
        return show_fully(change, unit, signed=True)
    if change.method == "exact":
        return "no change"
    return f"{NO_CLEAR_CHANGE} ({show_trust(change, unit, signed=True)})"


def headline_metrics(comparison: Comparison) -> list[str]:
    """The fixed few, less what neither side has, and less endless matches if there are none."""
    tables = [*comparison.before.tables.values(), *comparison.after.tables.values()]
    found = [table.metrics for table in tables]
    endless = any(metrics.get("unfinished", exact(0)).value > 1e-9 for metrics in found)
    idle = {"unfinished": not endless, "seat.gap": all(table.aim != "win" for table in tables)}
    sides = dict.fromkeys(name for metrics in found for name in metrics if is_side(name))
    return [
        name
        for name in (*HEADLINES, *sides, FALSE_RATE)
        if any(name in metrics for metrics in found) and not idle.get(name)
    ]


def verdict_sentences(comparison: Comparison) -> list[str]:
    """What changed and by how much, at the featured table size."""
    if comparison.same_game:
        return ["No change: both sides play by the same rules."]
    names = [
        n for n in headline_metrics(comparison) if n != FALSE_RATE or comparison.redefines_lies
    ]
    return list(filter(None, (sentence(comparison, name, comparison.featured) for name in names)))


def sentence(comparison: Comparison, name: str, players: int) -> str:
    """One metric's change at one table size; empty if neither side has it there."""
    unit, topic = comparison.declared[name].unit, about(comparison.declared[name])
    old, new = comparison.figures(name, players)
    if not (old and new):
        lone, side = old or new, "first" if old else "second"
        return (
            f"Only the {side} side has a figure for {topic}: {show_fully(lone, unit)}."
            if lone
            else ""
        )
    change = comparison.changes[players][name]
    if change.doubt:
        side = comparison.names[bool(new.doubt)]
        return f"Not settled: the change in {topic}. {side}: {change.doubt}"
    shift = from_to(old, new, unit, change)
    span = shift.span
    if change.method == "approximate":
        return f"By a rough estimate, which may be some way off, {topic} goes {span}."
    if not is_clear(change):
        if change.method == "exact":
            return f"No change in {topic}, which is {shift.after}."
        trust = show_trust(change, unit_of_change(unit), signed=True)
        trust += ": 0" * (change.low == change.high == 0)  # such a figure is shown with no range
        return f"No clear change in {topic}, which is now {shift.after} (the change, {trust})."
    rise = change.value > 0
    size = add_up(*((old, new) if rise else (new, old)), unit, change.scaled(1 if rise else -1))[2]
    trust = show_trust(size, unit_of_change(unit), limits=[0])
    if name == "length.minutes.mean":
        way = "longer" if rise else "shorter"
        return f"A {players}-player match is {shift.by} {way} ({trust}), {span}."
    return f"{capital(topic)} {'rises' if rise else 'falls'} by {shift.by} ({trust}), {span}."


def bottom_line(comparison: Comparison) -> list[tuple[str, list[str]]]:
    """Under each heading that has any, a line for each of the designer's aims."""
    return [(_WAYS[way], lines) for way, lines in _by_way(comparison).items() if lines]


def _by_way(comparison: Comparison) -> dict[Way, list[str]]:
    judged = [] if comparison.same_game else judged_aims(comparison)
    return {way: [_on_aim(comparison, a) for a, its in judged if its == way] for way in _WAYS}


def _on_aim(comparison: Comparison, aim: Aim) -> str:
    old, new = comparison.figures(aim.metric, aim.players)
    if not (figure := old or new):
        return f"Not measured. Aim: {aim.words}."
    unit, topic = comparison.declared[aim.metric].unit, about(comparison.declared[aim.metric])
    if old and new:
        figure = comparison.changes[aim.players][aim.metric]
    span = from_to(old, new, unit, figure).span
    how = [METHOD_WORDS[figure.method]] * (not figure.doubt)
    how += [f"with {count_of(aim.players, 'player')}"] * (aim.players != comparison.featured)
    how += ["a lie is redefined"] * (comparison.redefines_lies and aim.metric.startswith("lying."))
    brackets = f" ({'; '.join(how)})" * bool(how)
    words = aim.words + "; both are near enough" * aim.is_near_enough
    return f"{capital(topic)}: {span}{brackets}. Aim: {words}."


def changed_findings(comparison: Comparison) -> list[tuple[str, Finding]]:
    """Each finding that appears or goes, after the word for which."""
    return [
        *(("New", finding) for finding in comparison.findings_appeared),
        *(("Gone", finding) for finding in comparison.findings_gone),
    ]


def cautions(comparison: Comparison) -> Iterator[str]:
    """What the reader must know before trusting the differences."""
    if comparison.redefines_lies:
        yield (
            "This change alters what counts as honest, so the two sides' figures for lying measure "
            "different things. The share of claims that are in fact false means the same on both."
        )
    changes = comparison.changes[comparison.featured]
    if (worth := changes.get(WORTH)) and worth.trainings > 1:
        rough = " With only two trainings, that range is itself rough." * (worth.trainings == 2)
        yield (
            "Strong players are trained afresh on each side, and the range of their figures "
            f"covers the luck of training.{rough}"
        )
    expert = changes.get("lying.value.typical")
    if expert and expert.sampled and expert.trainings == 1 and is_clear(expert):
        yield (
            "The strong player at a typical table is trained afresh on each side, and that luck is "
            "not in the range. Confirm a small change with another --seed."
        )
    # A finding's detail gives the method of any figure that it rests on.
    if any(METHOD_WORDS["simulated"] in found.detail for _, found in changed_findings(comparison)):
        yield "A finding whose sampled figure is near its threshold can come or go by chance."
    old, new = (list(doubts(side.rules)) for side in (comparison.before, comparison.after))
    for doubt in dict.fromkeys((*old, *new)):
        both = doubt in old and doubt in new
        yield doubt if both else f"{comparison.names[doubt in new]}: {doubt}"
    yield from comparison.notes


def doubts(rules: Rules) -> Iterator[str]:
    """How the game that was played falls short of the one in the file."""
    if rules.basis == "sketch":
        yield "This is a sketch with assumed numbers, so its figures may be far from your game's."
    yield from (f"Not modelled: “{shortened(omission.text)}”" for omission in left_out(rules))
    yield from rules.design.warnings
    yield from rules.idle_settings()
    yield from rules.spec.caveats


def rule_in_words(change: RuleChange) -> str:
    """Such as "wild_ones: false → true"."""
    before, after = (shortened(as_toml(value), 90) for value in (change.before, change.after))
    return f"{change.name}: {before} → {after}"


def basis_in_words(comparison: Comparison) -> str:
    """The basis of both sides, once if they agree."""
    return " and ".join(
        dict.fromkeys(side.rules.basis for side in (comparison.before, comparison.after))
    )


def title_of(comparison: Comparison) -> str:
    """The game's name, or both names."""
    return " against ".join(
        dict.fromkeys(side.rules.title for side in (comparison.before, comparison.after))
    )


def comparison_lines(comparison: Comparison, metrics: tuple[str, ...] = ()) -> Iterator[str]:
    """For the terminal: the verdicts, the other table sizes in brief, and the bottom line."""
    yield f"Compared: {title_of(comparison)} ({basis_in_words(comparison)})"
    yield from (f"  - {rule_in_words(change)}" for change in comparison.rule_changes)
    yield ""
    yield f"With {count_of(comparison.featured, 'player')}:"
    left = _left_to_the_bottom_line(comparison)
    yield from (f"  {text}" for text in verdict_sentences(comparison) if text not in left)
    if not comparison.same_game:
        further = (
            sentence(comparison, n, comparison.featured)
            for n in metrics
            if n not in (*HEADLINES, FALSE_RATE)
        )
        yield from (f"  {text}" for text in further if text)
        for word, finding in changed_findings(comparison):
            yield f"{word}{', serious' * finding.serious}: {finding.headline}"
        if elsewhere := list(_at_other_sizes(comparison, metrics)):
            yield from ("", "Clear changes at other table sizes:", *elsewhere)
    yield ""
    yield from (f"Note: {caution}" for caution in cautions(comparison))
    if groups := bottom_line(comparison):
        yield from ("", "Bottom line")
    for heading, lines in groups:
        yield from (f"  {heading}:", *(f"    {line}" for line in lines))


def _left_to_the_bottom_line(comparison: Comparison) -> list[str]:
    """The sentences that only say of an aim that it shows no clear change, unless all do."""
    aims = {aim.metric for aim, _ in judged_aims(comparison) if aim.players == comparison.featured}
    idle = [
        sentence(comparison, name, comparison.featured)
        for name, change in comparison.changes[comparison.featured].items()
        if name in aims and change.sampled and not is_clear(change)
    ]
    return [] if {*verdict_sentences(comparison)} <= {*idle} else idle


def _at_other_sizes(comparison: Comparison, metrics: tuple[str, ...]) -> Iterator[str]:
    for name in dict.fromkeys((*headline_metrics(comparison), *metrics)):
        unit, shifts, methods = comparison.declared[name].unit, [], dict[str, None]()
        for players, changes in comparison.changes.items():
            old, new = comparison.figures(name, players)
            if players != comparison.featured and old and new and is_clear(changes[name]):
                span = from_to(old, new, unit, changes[name]).span
                shifts.append(f"{span} with {players}")
                methods[METHOD_WORDS[changes[name].method]] = None
        if shifts:
            topic = about(comparison.declared[name])
            yield f"  {capital(topic)}: {'; '.join(shifts)} ({' or '.join(methods)})."


def changes_document(comparison: Comparison) -> Document:
    """The rules that differ, and after less before by table size and metric."""
    return {
        "rule_changes": [
            {"setting": change.name, "before": change.before, "after": change.after}
            for change in comparison.rule_changes
        ],
        "changes": {
            str(players): {
                name: {**figure_document(change), "clear": is_clear(change)}
                for name, change in sorted(changes.items())
            }
            for players, changes in comparison.changes.items()
        },
    }


def comparison_document(comparison: Comparison) -> Document:
    """What `compare --json` gives."""
    return {
        "schema_version": SCHEMA_VERSION,
        "verdicts": verdict_sentences(comparison),
        "notes": list(cautions(comparison)),
        "bottom_line": _by_way(comparison),
        **changes_document(comparison),
        "findings": {
            "appeared": [*map(finding_document, comparison.findings_appeared)],
            "gone": [*map(finding_document, comparison.findings_gone)],
        },
        "before": result_document(comparison.before),
        "after": result_document(comparison.after),
    }
