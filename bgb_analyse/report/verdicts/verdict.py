"""What a verdict is, and the words that the three of them share."""

from dataclasses import dataclass
from typing import Literal

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.wording import METHOD_WORDS
from bgb_analyse.report.charts import weakest_method

Tone = Literal["good", "warn", "bad", "plain"]


@dataclass(frozen=True)
class Verdict:
    """The answer to one of the designer's three questions."""

    topic: Literal["Length", "Lying", "Fairness", "Success"]
    answer: str
    """A few words."""
    sentences: tuple[str, ...]
    tone: Tone = "plain"

    @property
    def text(self) -> str:
        """The sentences as one paragraph."""
        return " ".join(self.sentences)


def fair_share(players: int) -> str:
    """Such as "25%" or "33.3%"."""
    return f"{100 / players:.3g}%"


def best_word(*figures: Figure) -> str:
    """A player is called the best only where that is proved."""
    return "best" if all(f.method in ("exact", "bounded") for f in figures) else "best found"


def strong_word(figure: Figure) -> str:
    """Strong players are called perfect only where that is proved."""
    return "perfect" if figure.method in ("exact", "bounded") else "adapted"


def trust(*figures: Figure | None) -> str:
    """The weakest method among a sentence's figures."""
    return f"({METHOD_WORDS[weakest_method(filter(None, figures))]})"
