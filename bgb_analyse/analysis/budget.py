"""How hard an analysis works. It counts matches and iterations, never seconds."""

from dataclasses import dataclass, field
from typing import Literal, TypeVar, get_args

from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError, unknown

T = TypeVar("T")

Effort = Literal["quick", "normal", "thorough"]
EFFORTS: tuple[Effort, ...] = get_args(Effort)


@dataclass(frozen=True)
class Budget:
    """The seed and the amount of work."""

    seed: int = 1
    effort: Effort = "normal"
    matches: int | None = None
    """For each figure; by default the model chooses, to suit the effort."""
    cache: bool = field(default=True, repr=False)
    """Whether work may be kept on disk and taken from there. It changes no figure."""
    for_variants: bool = False
    """Dozens of games are then measured, each only for its length and at a typical table."""

    def __post_init__(self) -> None:
        if self.effort not in EFFORTS:
            raise InputError(unknown("effort", self.effort, EFFORTS))
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}.")
        if self.matches is not None and not BATCHES <= self.matches <= limits.MATCHES:
            raise InputError(f"The number of matches must be from {BATCHES} to {limits.MATCHES:,}.")

    def by_effort(self, quick: T, normal: T, thorough: T) -> T:
        """Pick the amount that suits the effort."""
        return (quick, normal, thorough)[EFFORTS.index(self.effort)]

    def training_seed(self, stage: int = 0) -> int:
        """A seed on which no figure is ever measured, for finding and choosing players."""
        return self.seed + ((stage + 1) << 32)
