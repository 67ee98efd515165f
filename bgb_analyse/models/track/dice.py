"""What a throw can show, and how often."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import factorial, prod

from bgb_analyse.common import limits
from bgb_analyse.models.track.phrases import BoardError

DOUBLE: tuple[int, ...] = ()
"""The pattern in which all the dice are alike. Any other pattern lists the faces shown."""

_MOST_FACES = 100
_HIGHEST = 999
MOST_OUTCOMES = 256


@dataclass(frozen=True)
class Dice:
    """A throw: some like dice added up, or any spinner whose `count` is 0."""

    chances: Mapping[int, float]
    """By the number thrown, from the lowest."""
    count: int = 0
    sides: int = 0

    @property
    def mean(self) -> float:
        return sum(face * chance for face, chance in self.chances.items())

    def can_show(self, pattern: tuple[int, ...]) -> bool:
        fits = len(pattern) == self.count and all(1 <= face <= self.sides for face in pattern)
        return self.count > 1 and (fits or pattern == DOUBLE)

    def outcomes(self, patterns: Sequence[tuple[int, ...]]) -> dict[tuple[int, str], float]:
        """The chance of each sum, split by the faces shown wherever they make such a pattern."""
        chances = {(face, ""): chance for face, chance in self.chances.items()}
        for faces in {faces for pattern in patterns for faces in self.showing(pattern)}:
            orders = factorial(self.count) // prod(map(factorial, Counter(faces).values()))
            chances[sum(faces), shown(faces)] = chance = orders / self.sides**self.count
            chances[sum(faces), ""] -= chance
        return {key: p for key, p in sorted(chances.items()) if p > 1e-9 * self.chances[key[0]]}

    def showing(self, pattern: tuple[int, ...]) -> list[tuple[int, ...]]:
        """The faces that make a pattern."""
        return [pattern] if pattern else [(n,) * self.count for n in range(1, self.sides + 1)]


def shown(faces: tuple[int, ...]) -> str:
    """Such as "4 with 5"."""
    return " with ".join(map(str, faces))


def read_dice(written: object) -> Dice:
    """Read "2d6", a list of equally likely faces, or a table of chances by face."""
    if isinstance(written, Mapping):
        return _spinner(written)
    if isinstance(written, list):
        return _spinner({face: count / len(written) for face, count in Counter(written).items()})
    found = re.fullmatch(r"(\d{0,3}) ?d(\d{1,4})", str(written).strip().lower())
    if not found:
        raise BoardError("throw", f'\'{str(written)[:40]}\' is no throw. Write "d6" or "2d6".')
    count, sides = int(found[1] or 1), int(found[2])
    most_faces = _MOST_FACES if count == 1 else limits.FACES
    if not (1 <= count <= limits.DICE_EACH and 1 <= sides <= most_faces):
        raise BoardError(
            "throw",
            f"use one die of 1 to {_MOST_FACES} faces, "
            f"or up to {limits.DICE_EACH} dice of up to {limits.FACES}.",
        )
    ways = Counter({0: 1})
    for _ in range(count):
        ways = sum(
            (
                Counter({total + face: n for total, n in ways.items()})
                for face in range(1, sides + 1)
            ),
            Counter(),
        )
    return Dice({total: ways[total] / sides**count for total in sorted(ways)}, count, sides)


def _spinner(written: Mapping[object, object]) -> Dice:
    chances: dict[int, float] = defaultdict(float)
    for face, chance in written.items():
        if not re.fullmatch(r"[0-9]{1,3}", str(face)):
            raise BoardError("throw", f"the face '{face}' must be a number from 0 to {_HIGHEST}.")
        chances[int(str(face))] += _chance(face, chance)
    total = sum(chances.values())
    if abs(total - 1) > 1e-6:
        way_out = 'Write a third as "1/3", or list the faces, as in [1, 1, 2].'
        raise BoardError("throw", f"the chances sum to {total:.7g}, not 1. {way_out}")
    if len(chances) > MOST_OUTCOMES:
        raise BoardError("throw", f"a throw can have at most {MOST_OUTCOMES} different faces.")
    return Dice({face: chances[face] / total for face in sorted(chances) if chances[face] > 0})


def _chance(face: object, written: object) -> float:
    if isinstance(written, int | float):
        return written
    if found := re.fullmatch(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})", str(written)):
        return int(found[1]) / int(found[2])
    raise BoardError(
        "throw", f'the chance of {face} must be a number, or a fraction such as "1/3".'
    )
