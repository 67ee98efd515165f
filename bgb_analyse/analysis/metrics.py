"""Every metric, declared once: its id, unit and meaning, and the studies that measure it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from bgb_analyse.analysis.figure import Unit
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError, unknown

TABLES = ("typical", "trusting", "suspicious")


@dataclass(frozen=True)
class Metric:
    """A metric or a family of them: in `id`, N stands for a number and T for a kind of table."""

    id: str
    unit: Unit
    label: str
    """A short noun phrase. `{}` is filled with the number or the table."""
    studies: Sequence[str] = ("matches",)
    """Keys of `studies.STUDIES`. `{}` is filled with the table."""
    numbers: range = range(1, limits.PLAYERS + 1)
    """What N may be: the seats, unless it says otherwise."""

    def filled(self, word: str) -> "Metric":
        """The member of this family for one number or table."""
        name = re.sub(r"\b[NT]\b", word, self.id)
        studies = ["perfect"] if word == "perfect" else [s.format(word) for s in self.studies]
        return Metric(name, self.unit, self.label.format(word), studies)


_BOTH = ("matches", "chain")
_EXPERT = ("expert:{}",)
_HABIT = ("habit:{}",)
_STRONG: dict[str, tuple[Unit, str]] = {
    "seat.N.win": ("chance", "Win chance of seat {}"),
    "seat.gap": ("points", "Gap between the best seat and the worst"),
    "unfinished": ("chance", "Chance that a match does not finish"),
    "success": ("chance", "Chance that a cooperative game is won"),
    "length.minutes.mean": ("minutes", "Average minutes in a match"),
    "lying.value": ("points", "What lying is worth"),
    "lying.free_win": ("chance", "Win chance of a player who is free to lie"),
    "lying.honest_win": ("chance", "Win chance of a player who is known to be honest"),
    "lying.rate": ("chance", "Share of claims that lie"),
    "lying.false_rate": ("chance", "Share of claims that are false"),
}
_LENGTHS: dict[str, Unit] = {
    "turns": "count",
    "rounds": "count",
    "minutes": "minutes",
    "cards": "count",
}
LEAST = ("turns", "rounds")
"""The lengths of which the least is given too."""
_STATISTICS = {
    "mean": "average {} in a match",
    "median": "{} that half of matches stay within",
    "p90": "{} that nine matches in ten stay within",
}

USUAL_METRICS = ("length.minutes.mean", "seat.gap")
"""What a sweep or a check tells of a design without being asked."""

METRICS = (
    *(
        Metric(f"length.{length}.{statistic}", unit, label.format(length).capitalize(), _BOTH)
        for (length, unit), (statistic, label) in product(_LENGTHS.items(), _STATISTICS.items())
    ),
    *(
        Metric(f"length.{length}.min", "count", f"{length.title()} in the shortest match", _BOTH)
        for length in LEAST
    ),
    Metric("length.throws.mean", "count", "Average throws and draws in a match", _BOTH),
    Metric("unfinished", "chance", "Chance that a match does not finish", _BOTH),
    Metric("lost", "chance", "Chance that a match is lost by all", _BOTH),
    Metric("success", "chance", "Chance that a cooperative game is won", _BOTH),
    Metric("no_winner", "chance", "Chance that a match ends with no winner or loser", _BOTH),
    Metric("stuck", "chance", "Chance that a lone player neither wins nor loses", _BOTH),
    Metric("seat.N.win", "chance", "Win chance of seat {}", _BOTH),
    Metric("seat.gap", "points", "Gap between the best seat and the worst", _BOTH),
    Metric("seat.N.win.perfect", "chance", "Win chance of seat {} in perfect play", ["perfect"]),
    *(
        Metric(f"{name}.strong", unit, f"{label} (among strong players)", ["adapted"])
        for name, (unit, label) in _STRONG.items()
    ),
    Metric("lying.value.T", "points", "What lying is worth to a strong player ({} table)", _EXPERT),
    Metric(
        "lying.free_win.T",
        "chance",
        "Win chance of a strong player who may lie ({} table)",
        _EXPERT,
    ),
    Metric(
        "lying.honest_win.T", "chance", "Win chance of an honest strong player ({} table)", _EXPERT
    ),
    Metric(
        "lying.rate.T", "chance", "Share of a strong player's claims that lie ({} table)", _EXPERT
    ),
    Metric(
        "lying.false_rate.T",
        "chance",
        "Share of a strong player's claims that are false ({} table)",
        _EXPERT,
    ),
    Metric("lying.habit.T", "points", "What everyday lying earns ({} table)", _HABIT),
    Metric("lying.habit_win.T", "chance", "Win chance of a typical player ({} table)", _HABIT),
    Metric(
        "lying.never_win.T",
        "chance",
        "Win chance of a typical player who never lies ({} table)",
        _HABIT,
    ),
    Metric(
        "lying.dull_win", "chance", "Win chance of the best rule of thumb", ["dull", "dull_winner"]
    ),
    Metric(
        "skill.strong_win", "chance", "Win chance of a strong player among typical ones", ["skill"]
    ),
    Metric(
        "skill.random_win", "chance", "Win chance of a random player among typical ones", ["skill"]
    ),
    Metric("skill.edge", "points", "What a strong player wins beyond a random one", ["skill"]),
    Metric(
        "skill.strong_weakness",
        "points",
        "What a player trained against the strong players wins beyond a fair share",
        ["adapted"],
    ),
    Metric("drama.lead_changes", "count", "Times in a match that the favourite changes", ["drama"]),
    Metric(
        "drama.comeback",
        "chance",
        "Chance that the winner was once down to half a fair share",
        ["drama"],
    ),
    Metric("first_out.minutes.mean", "minutes", "Minutes until the first player is out"),
    Metric("first_out.rounds.mean", "count", "Rounds until the first player is out"),
    Metric("first_out.wait.mean", "minutes", "Minutes that the first player out then waits"),
    Metric("waiting.minutes.mean", "minutes", "Minutes that a player waits between goes"),
)


def is_side(metric: str) -> bool:
    """Whether it is the win chance of a team or a role, among players of `table.style`."""
    return metric.startswith("side.") and metric.endswith(".win")


def is_of_a_square(metric: str) -> bool:
    """A board has too many of these to list beside other metrics."""
    return metric.startswith("square.")


def side_name(metric: str) -> str:
    """Such as "the odd seats"."""
    return metric.split(".")[1].replace("_", " ")


def expand(metrics: Iterable[Metric]) -> dict[str, Metric]:
    """Every member of these families, by id."""
    members = (
        metric.filled(str(word))
        for metric in metrics
        for word in (
            metric.numbers
            if ".N" in metric.id
            else (*TABLES, "perfect")
            if ".T" in metric.id
            else [""]
        )
    )
    return {member.id: member for member in members}


def alike(name: str, known: Iterable[str]) -> list[str]:
    """The metrics to offer for one that is not known. Of the squares, only any that it numbers."""
    return [each for each in known if not is_of_a_square(each) or f".{each.split('.')[1]}." in name]


def find_metric(name: str, known: dict[str, Metric]) -> Metric:
    """Look a metric up, or suggest the nearest."""
    if name not in known:
        raise InputError(unknown("metric", name, alike(name, known)))
    return known[name]
