"""What real matches said of the pace and the seats, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Winners:
    """Real winners beside the predicted seats."""

    matches: int
    """How many have a winner."""
    won: tuple[int, ...]
    """By seat, over all table sizes."""
    expected: tuple[float, ...]
    seat: int
    """The seat that is furthest from its prediction, counting from 1."""
    p_value: float
    """How often luck alone would put some seat that far out."""
    reach: float
    """The error in one seat's chance that so many matches would show four times in five."""

    @property
    def agree(self) -> bool:
        """Whether luck can account for the difference."""
        return self.p_value >= 0.05


@dataclass(frozen=True)
class Fit:
    """The pace of real matches, as a factor on the paces that the designer did not set."""

    file: str
    matches: int
    sizes: tuple[int, ...]
    factor: float
    low: float
    high: float
    """With `low`, the factor's 95% interval."""
    winners: Winners | None = None
    notes: tuple[tuple[str, str], ...] = ()
    """What the designer should check: each a short sentence, and then the rest."""

    @property
    def origin(self) -> str:
        """Such as "12 matches in playtests.csv"."""
        return f"{self.matches:,} match{'es' * (self.matches != 1)} in {self.file}"
