"""The frozen outcome of an analysis: all that a report may show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Distribution, Evidence, Exhibit, Finding
from bgb_analyse.analysis.figure import Figure, most_trustworthy
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.rules.settle import Rules

Aim = Literal["win", "sides", "together", "escape", "none"]
"""What the players are after: to win alone, for a side or all together; not to be the one loser; or
nothing at all."""

NONE_SEEN_TO_END = "no match was seen to end"
"""Played matches are cut off, so they cannot tell a game that never ends from a very long one."""


@dataclass(frozen=True)
class Table:
    """Everything found at one table size."""

    players: int
    studies: Mapping[str, Evidence]
    """By name. `matches` and `chain` measure the same things, so each checks the other."""
    adapts: bool = False
    """Whether the game has strong players, whether or not they were measured."""
    left_out: tuple[str, ...] = ()
    """Costly studies that a full report did not make at this size."""
    aim: Aim = "win"

    @property
    def metrics(self) -> dict[str, Figure]:
        """By id. Where two studies measured one, it is the more trustworthy figure."""
        best: dict[str, Figure] = {}
        for evidence in self.studies.values():
            for name, figure in evidence.figures.items():
                best[name] = most_trustworthy(best.get(name, figure), figure)
        return best

    @property
    def never_won(self) -> bool:
        """Whether no match was found to finish."""
        return "unfinished" in self.metrics and self.metrics["unfinished"].value > 1 - 1e-9

    @property
    def none_ends(self) -> str:
        """`never_won` in words."""
        return NONE_SEEN_TO_END if self.metrics["unfinished"].sampled else "no match ends"

    @property
    def paying_lies(self) -> str:
        """Which lies pay, in a sentence; empty where that was not studied."""
        return self.studies.get("lies", Evidence()).paying_lies

    def distribution(self, length: str, study: str = "matches") -> Distribution | None:
        """The distribution of a length such as `length.minutes`, as one study found it."""
        return self.studies.get(study, Evidence()).distributions.get(length)


@dataclass(frozen=True)
class Advice:
    """A next step for the designer."""

    headline: str
    """A short sentence, such as "Try 4 dice each."."""
    detail: str = ""
    """What it was measured to do, with the method; or else what the command would find out."""
    command: str = ""
    """Runs as printed. Empty when the step is not one that a command takes."""


@dataclass(frozen=True)
class Result:
    """An analysed design."""

    rules: Rules
    budget: Budget
    tables: Mapping[int, Table]
    """By the number of players."""
    declared: Mapping[str, Metric]
    """The unit and label of each metric id."""
    matches: int = 0
    """How many matches a sampled figure of length or fairness rests on."""
    styles: Mapping[str, str] = field(default_factory=dict)
    """The named players, in plain words."""
    what_is_a_lie: str = ""
    """Empty when there is nothing to lie about."""
    findings: tuple[Finding, ...] = ()
    """Over all table sizes, from the one that matters most."""
    command: str = ""
    """The command that makes this result again."""
    advice: tuple[Advice, ...] = ()
    """What to try, best first. Only a full report has any."""

    @property
    def featured(self) -> Table:
        """The table size that verdicts lead with, and at which the detailed studies were made."""
        return self.tables[featured_size(tuple(self.tables))]

    @property
    def exhibits(self) -> list[tuple[int, Exhibit]]:
        """The exhibits to show, each with its table size: the featured table's and solved ones."""
        return [
            (table.players, exhibit)
            for table in self.tables.values()
            for name, evidence in table.studies.items()
            if table is self.featured or name == "perfect"
            for exhibit in evidence.exhibits
        ]


def featured_size(sizes: tuple[int, ...]) -> int:
    """The size nearest to four, the commonest table."""
    return min(sizes, key=lambda size: abs(size - 4))
