"""What a tweak does to a figure, in the words that `tune` and a report's advice share."""

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.rounding import Rounded, add_up
from bgb_analyse.analysis.tune import Shift
from bgb_analyse.analysis.wording import METHOD_WORDS, show

_PLAINLY = {
    "length.minutes.mean": "the average match",
    "length.turns.mean": "the average number of turns",
    "length.rounds.mean": "the average number of rounds",
    "seat.gap": "the best seat's lead over the worst",
    "first_out.wait.mean": "the wait of whoever is out first",
    "waiting.minutes.mean": "the wait between goes",
    "lying.habit.typical": "what everyday lying earns",
}


def about(metric: Metric) -> str:
    """The subject of a sentence."""
    label = metric.label[:1].lower() + metric.label[1:]
    return _PLAINLY.get(metric.id) or (label if label.startswith("what ") else f"the {label}")


def from_to(shift: Shift) -> str:
    """Such as "from 8 minutes to 11 minutes (sampled)"."""
    limits = shift.outcome.bounds if shift.outcome else ()
    before, after, unit = shift.before, shift.after, shift.metric.unit
    if before and after and not isinstance(before, Rounded):  # a page has settled how that reads
        before, after, _ = add_up(before, after, unit, shift.change, limits=limits)

    def told(figure: Figure | None) -> str:
        text = show(figure, unit, limits=limits) if figure else "no figure"
        wins = "win" if text.lstrip("−") == "1 in 100" else "wins"
        return text.replace(" in 100", f" {wins} in 100")

    methods = dict.fromkeys(METHOD_WORDS[each.method] for each in (before, after) if each)
    return f"from {told(before)} to {told(after)} ({', then '.join(methods) or 'sampled'})"
