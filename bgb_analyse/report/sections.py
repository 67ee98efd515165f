"""The sections of a report: what each shows at every table size, and what it folds away."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Literal

from bgb_analyse.analysis import audit
from bgb_analyse.analysis.adapted import WEAKNESS
from bgb_analyse.analysis.evidence import Evidence, Exhibit, Section
from bgb_analyse.analysis.metrics import METRICS, expand, is_of_a_square
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.shown import Shown, as_shown
from bgb_analyse.analysis.wording import sizes_of
from bgb_analyse.report.length_section import length_exhibits
from bgb_analyse.report.play_sections import fairness_exhibits, lying_exhibits
from bgb_analyse.report.tables import Column, Rows, by_metric, by_size, listing
from bgb_analyse.report.verdicts.verdict import Verdict

_HEADINGS: dict[Section, str] = {
    "length": "Length",
    "lying": "Lying",
    "fairness": "Fairness",
    "progress": "Progress",
    "blocks": "What each block does",
    "assumptions": "What rests on guesses",
    "method": "Method",
}
_HOMES: dict[str, Section] = {"length": "length", "lying": "lying", "skill": "fairness"}
_ALL_FOLDED = ("assumptions", "method")
_MOST_PICTURES, _MOST_FOLDS = 3, 3

Depth = Literal["open", "folded", "under more"]

_SECTION_OF: Mapping[str, Section] = {
    "Length": "length",
    "Lying": "lying",
    "Fairness": "fairness",
    "Success": "fairness",
}
"""By a verdict's topic."""


@dataclass
class Placed:
    """An exhibit, drawn once however many table sizes show it."""

    exhibit: Exhibit
    depth: Depth
    only: int | None
    """The one table size that it is of, if it is also shown at others."""
    place: int
    sizes: list[int] = field(default_factory=list)
    """Those at which it is shown."""


@dataclass(frozen=True)
class Part:
    """One section of the page."""

    name: Section
    heading: str
    accounts: Mapping[int, Sequence[str]]
    """Its verdict's sentences, by table size."""
    exhibits: Sequence[Placed]


def parts(result: Shown, verdicts: Mapping[int, Sequence[Verdict]]) -> dict[Section, Part]:
    """The sections that have something to show. The first few lead with a picture."""
    at_each = {size: list(_exhibits(as_shown(result, size))) for size in result.tables}
    found: dict[Section, Part] = {}
    for name, heading in _HEADINGS.items():
        pictures = sum(any(e.depth == "open" for e in part.exhibits) for part in found.values())
        has_lead = name not in _ALL_FOLDED and pictures < _MOST_PICTURES
        placed: dict[tuple[Exhibit, Depth], Placed] = {}
        for size, exhibits in at_each.items():
            for place, (exhibit, only) in enumerate(e for e in exhibits if e[0].section == name):
                depth = _depth(place + (not has_lead), sum(e.section == name for e, _ in exhibits))
                each = placed.setdefault((exhibit, depth), Placed(exhibit, depth, only, place))
                each.sizes.append(size)
                each.only = each.only or only
        accounts = {
            size: verdict.sentences
            for size, its in verdicts.items()
            for verdict in its
            if _SECTION_OF[verdict.topic] == name and (verdict.method or verdict.tone != "plain")
        }
        if placed or accounts:
            found[name] = Part(name, heading, accounts, sorted(placed.values(), key=_place))
    return found


def _depth(place: int, count: int) -> Depth:
    if place == 0:
        return "open"
    return "folded" if place <= _MOST_FOLDS or count <= _MOST_FOLDS + 2 else "under more"


def _place(placed: Placed) -> int:
    return placed.place


def _exhibits(result: Shown) -> Iterator[tuple[Exhibit, int | None]]:
    """At the chosen size, in order; each with the size that it is of, if that is another."""
    own = list(_of_the_studies(result))
    lies = result.studied.studies.get("lies", Evidence()).exhibits
    paying = lies[:1] if result.studied.paying_lies else ()
    lying = list(lying_exhibits(result))
    yield from (each for each in own if each[0] in paying)
    yield from ((exhibit, None) for exhibit in (*length_exhibits(result), *lying[:1]))
    yield from (each for each in own if each[0] in lies and each[0] not in paying)
    yield from ((exhibit, None) for exhibit in (*fairness_exhibits(result), *_audit(result)))
    yield from (each for each in own if each[0] not in lies)
    yield from ((exhibit, None) for exhibit in (*lying[1:], *_models_own(result)))


def _of_the_studies(result: Shown) -> Iterator[tuple[Exhibit, int | None]]:
    """A study's exhibits are those of the chosen size where it was made there."""
    chosen, studied = result.featured, result.studied
    for name in {**studied.studies, **chosen.studies}:
        made = chosen if name in chosen.studies else studied
        for table in result.tables.values() if name == "perfect" else [made]:
            only = None if table is chosen else table.players
            yield from ((exhibit, only) for exhibit in table.studies.get(name, Evidence()).exhibits)


def every_figure(result: Result) -> Rows:
    """A row for each metric that was measured, but those of squares, which the board shows."""
    return by_metric(result, filterfalse(is_of_a_square, result.declared), ids=True)


def method_notes(result: Result) -> list[str]:
    """The studies' notes, each told once, with its table sizes unless it holds for all."""
    sizes: dict[str, dict[int, None]] = {}
    for players, table in result.tables.items():
        for note in (note for evidence in table.studies.values() for note in evidence.notes):
            sizes.setdefault(note, {})[players] = None
    return [
        note if len(at) == len(result.tables) else f"{sizes_of(list(at))}: {note}"
        for note, at in sizes.items()
    ]


def _audit(result: Result) -> Iterator[Exhibit]:
    """How far the strong players can be trusted."""
    outcomes = {
        players: " ".join(dict.fromkeys(f.doubt for f in figures.values() if f.doubt)) or "Settled"
        for players, table in result.tables.items()
        if (figures := table.studies.get("adapted", Evidence()).figures)
    }
    if not outcomes:
        return
    failed = [players for players, outcome in outcomes.items() if outcome != "Settled"]
    title = "The audit found no reason to doubt the strong players"
    if failed:
        title = f"With {sizes_of(failed)}, the audit leaves some figures of strong play in doubt"
    caption = (
        "A fresh rival is trained only to beat them. The more it wins beyond a fair share, the "
        "more they had still to learn. A figure is not settled if the rival gains over "
        f"{100 * audit.MOST_WEAKNESS:g} matches in 100, if separate trainings disagree, or if over "
        f"{audit.MOST_CAPPED:.0%} of matches hit the cap on turns."
    )
    columns: dict[str, Column] = {"A rival gains": WEAKNESS, "Outcome": outcomes}
    yield from by_size(result, "method", title, caption, columns)


def _models_own(result: Result) -> Iterator[Exhibit]:
    """Metrics that only this model declares, each in the section that its id suggests."""
    shared = expand(METRICS)
    homes = {
        name: _HOMES.get(name.partition(".")[0], "progress")
        for name in result.declared
        if name not in shared and not name.startswith("side.") and not is_of_a_square(name)
    }
    for section in _HEADINGS:
        rows = by_metric(result, [name for name, home in homes.items() if home == section])
        if rows.rows:
            yield listing(section, "Figures particular to this game", "", rows)
