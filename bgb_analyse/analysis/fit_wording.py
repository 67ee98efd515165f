"""What playtests showed, in words."""

from collections.abc import Iterator
from math import ceil

from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.wording import count_of, sizes_of
from bgb_analyse.rules.fit import Fit, Winners
from bgb_analyse.rules.settle import Rules

YOUR_PACE = "the pace that you set"

_LITTLE = 0.2
"""Matches that would miss an error this large in a seat's chance show little."""


def which_pace(rules: Rules) -> str:
    """Such as "an assumed pace" or "a pace fitted to 12 playtests"."""
    if rules.playtests and rules.fitted_paces:  # a tweak may set them all
        return f"a pace fitted to {count_of(rules.playtests.matches, 'playtest')}"
    sources = {s.source for name, s in rules.in_force.items() if name.startswith("pace.")}
    return YOUR_PACE if sources == {"override"} else "an assumed pace"


def on_the_fit(fit: Fit) -> str:
    """How the pace was got, and how sure it is."""
    is_rough = fit.high - fit.low > 0.2
    factor, low, high = (
        f"{each:.{1 if is_rough and each >= 0.5 else 2}f}"
        for each in (fit.factor, fit.low, fit.high)
    )
    return (
        f"The pace is fitted to {fit.origin}, with {sizes_of(fit.sizes)}: "
        f"play takes {factor} times as long as we would assume (95% interval: {low} to {high}). "
        "The range of every time allows for that. The minutes were made to match those playtests, "
        "so they are no check on the rules."
    )


def winners_headline(winners: Winners) -> str:
    """One sentence, which never makes much of a few matches."""
    matches = count_of(winners.matches, "playtest")
    if not winners.agree:
        return f"The winners of {matches} do not fit the predicted seats."
    if winners.matches == 1:
        return "One playtest's winner can show nothing of the seats."
    little = ", but so few show little" * (winners.reach > _LITTLE)
    return f"The winners of {matches} fit the predicted seats{little}."


def winners_detail(winners: Winners) -> str:
    """The seat that is furthest out, and what so many matches can show."""
    seat, expected = winners.seat, winners.expected[winners.seat - 1]
    counts = (
        f"seat {seat} won {winners.won[seat - 1]:,}, where we predict about "
        f"{expected:,.{int(expected < 2)}f}"
    )
    if not winners.agree:
        odds = "under 1" if winners.p_value < 0.01 else f"about {100 * winners.p_value:.0f}"
        return (
            f"In them {counts}. Luck alone puts a seat that far out in {odds} of 100 such sets of "
            "playtests. Check that seat 1 is whoever started, and that people changed seats."
        )
    if winners.reach > 0.5:
        return f"Furthest out in them, {counts}. Even a large error might not show in so few."
    step = 5 if winners.reach > 0.1 else 1
    return (
        f"Furthest out in them, {counts}. To show clearly, a seat would have to win about "
        f"{step * ceil(100 * winners.reach / step)} more matches in 100 than we predict."
    )


def playtest_sentences(rules: Rules) -> list[str]:
    """All that there is to say of the playtests, if there were any."""
    if not (fit := rules.playtests):
        return []
    seats = (
        [f"{winners_headline(fit.winners)} {winners_detail(fit.winners)}"] if fit.winners else []
    )
    return [on_the_fit(fit), *seats, *map(" ".join, fit.notes)]


def playtest_notes(rules: Rules, versions: str) -> list[str]:
    """For a command that plays several versions of the game."""
    if not (fit := rules.playtests):
        return []
    held = (
        f"The pace is fitted to {fit.origin}, taken to be of the game as it was, and is the same "
        f"for {versions}, unless the change sets it."
    )
    return [held, *map(" ".join, fit.notes)]


def playtest_findings(rules: Rules) -> Iterator[Finding]:
    """What in the playtests needs the designer's eye."""
    if fit := rules.playtests:
        if fit.winners and not fit.winners.agree:
            yield Finding(
                "playtests:winners", winners_headline(fit.winners), winners_detail(fit.winners)
            )
        yield from (Finding(f"playtests:{n}", *note) for n, note in enumerate(fit.notes, 1))
