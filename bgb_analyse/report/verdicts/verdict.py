"""What a verdict is, and the words that the three of them share."""

from dataclasses import dataclass
from typing import Literal

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.rounding import like
from bgb_analyse.analysis.wording import METHOD_WORDS, more_in_100, show_trust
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
    """The account of other table sizes."""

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
    def _how(self) -> str:
        return f" ({self.method})" if self.method else ""


def method_of(*figures: Figure | None) -> str:
    """The weakest method among some figures, in words. One that is not settled has none."""
    shown = [figure for figure in figures if figure and not figure.doubt]
    return METHOD_WORDS[weakest_method(shown)] if shown else ""


def trust(*figures: Figure | None) -> str:
    """The method of a sentence's figures, in brackets."""
    return f"({method_of(*figures)})"


def fully_more(difference: Figure) -> str:
    """Such as "8 more matches in 100 (sampled: 6 to 10)"."""
    sized = difference
    if difference.value < 0:
        sized = like(difference.scaled(-1), difference, "points", limits=[0])
    how = show_trust(sized, "points", signed=sized.low < 0).removesuffix(" in 100")
    return f"{more_in_100(difference)} ({how})"
