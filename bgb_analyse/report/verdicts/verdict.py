"""What a verdict is, and the words that the three of them share."""

from dataclasses import dataclass
from typing import Literal

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.wording import METHOD_WORDS
from bgb_analyse.report.charts import weakest_method

Tone = Literal["good", "warn", "bad", "plain"]


@dataclass(frozen=True)
class Verdict:
    """The answer to one of the designer's three questions, at one table size."""

    topic: Literal["Length", "Lying", "Fairness", "Success"]
    answer: str
    """A few words."""
    sentences: tuple[str, ...]
    """The whole account, with ranges."""
    tone: Tone = "plain"
    gist: str = ""
    """The figure behind the answer: one short sentence, less its full stop."""
    method: str = ""
    """How far to trust the gist, such as "sampled". Empty only where no figure lies behind it."""
    aside: str = ""
    """A short sentence on trouble at other table sizes."""
    elsewhere: tuple[str, ...] = ()
    """What the page tells elsewhere: other table sizes, and the pace."""
    proviso: str = ""
    """What minutes rest on, such as "assumed pace"."""

    @property
    def brief(self) -> str:
        """The answer and its method alone."""
        return f"{self.answer}{self._how}."

    @property
    def line(self) -> str:
        """The one short line that the terminal prints."""
        said = f"{self.answer}. {self.gist}{self._how}." if self.gist else self.brief
        return f"{said} {self.aside}".rstrip()

    @property
    def text(self) -> str:
        """The whole account, as one paragraph."""
        return " ".join((*self.sentences, *self.elsewhere))

    @property
    def trust(self) -> str:
        """Such as "sampled, assumed pace"."""
        return ", ".join(filter(None, (self.method, self.proviso)))

    @property
    def _how(self) -> str:
        return f" ({self.trust})" if self.trust else ""


def method_of(*figures: Figure | None) -> str:
    """The weakest method among some figures, in words. One that is not settled has none."""
    shown = [figure for figure in figures if figure and not figure.doubt]
    return METHOD_WORDS[weakest_method(shown)] if shown else ""


def trust(*figures: Figure | None) -> str:
    """The method of a sentence's figures, in brackets."""
    return f"({method_of(*figures)})"
