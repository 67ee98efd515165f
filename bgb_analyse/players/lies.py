"""Which lies pay; and which some players tell: when, by how much, and how often they are caught."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bgb_analyse.analysis.chunks import in_chunks
from bgb_analyse.analysis.evidence import Cell, Chart, Evidence, Listing
from bgb_analyse.analysis.figure import BATCHES, Figure
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.paying import (
    Kind,
    among_several,
    paying_lies,
    sampled,
    series_of,
    those_that,
)
from bgb_analyse.analysis.tally import Tally
from bgb_analyse.analysis.wording import show
from bgb_analyse.common.arrays import Flags, Floats
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.players.table import Player, Sitting, Table, trainings_of
from bgb_analyse.players.watching import HONEST_OPTIONS, Claim, Watcher

_FEWEST = 30
"""A share of fewer claims than this is not shown."""
_MOST_BARS, _MOST_KINDS, _MOST_STOPS, _CHUNK = 12, 3, 1_000, 1_000
_SIZES = (
    "The smallest lie on offer",
    "The second smallest",
    "The third smallest",
    "Any further on",
)
_ITEMS = ("A lie of one item", "A lie of two", "A lie of three", "A lie of four or more")
_TELLS_LITTLE = 0.05
"""A variable that explains less than this share of who lies is passed over."""


def which_lies(
    table: Table, seats: Sequence[Player], seed: int, wanted: int, tries: int
) -> Evidence:
    """Watch matches until about so many claims are made, and play up to `tries` out both ways."""
    sitting, watcher, seen, matches = table.sit(seats), Watcher(table.machine), list[Claim](), 0
    sitting.desk.patience = _MOST_STOPS
    claims: list[Claim] = []
    while (len(claims) < wanted and matches < wanted) or matches % BATCHES:
        stop_if_abandoned()
        found = watcher.claims(seed, matches, *(a.tolist() for a in sitting.choices(seed, matches)))
        seen += found
        claims += (claim for claim in found if claim.is_made)
        matches += 1
    # One forced move cannot stand for a claim of several items.
    free = [c for c in seen if any(c.lies) and not all(c.lies)] * (not any(c.items for c in seen))
    tried = free[:: len(free) // tries + 1]
    heading, kinds = _kinds(table, seats, seed, tried, matches)
    priced = paying_lies(
        kinds,
        "Among strong players",
        (heading, "More matches won in 100, for one lie"),
        "points",
        f"Each of {len(tried):,} chances to lie was played to the end of its match twice, on the "
        "same dice: with a lie, and with an honest move.",
    )
    if sum(claim.size > 0 for claim in claims) < _FEWEST:
        note = "Strong players lie too seldom to say which lies they tell."
        return priced.followed_by(Evidence(notes=(note,)))
    shares, losing = _Shares(claims, matches, trainings_of(seats)), those_that("loses", kinds)
    when = _when(claims, shares, losing)
    how_much = _how_much(claims, shares, table.survey().has_challenges)
    # Good players often mix their lies so that none gains. Then what they do says more.
    if those_that("gains", kinds) or (losing and not when.paying_lies):
        return priced.followed_by(when).followed_by(how_much)
    return when.followed_by(how_much).followed_by(priced)


def _kinds(
    table: Table, seats: Sequence[Player], seed: int, free: list[Claim], matches: int
) -> tuple[str, list[Kind]]:
    """A heading, and what one lie gains by the number that says most about who tells it."""
    if len(free) < _FEWEST:
        return "", []

    def gains_of(some: range) -> list[float]:
        sitting = table.sit(seats)
        return [_gain(sitting, seed, free[each]) for each in some]

    gains = np.concatenate([*in_chunks(gains_of, [range(len(free))], _CHUNK)])
    name, bands = _most_telling(free, _MOST_KINDS)
    match, kinds = np.array([claim.match for claim in free]), []
    for label, band in (bands or {"Any lie": np.ones(len(free), bool)}).items():
        tally = Tally(trainings_of(seats))
        sums = (np.bincount(match, each, matches) for each in (gains * band, band))
        tally.add("", range(matches), *sums)
        phrase = f"when {name} is {label}" if bands else "on the whole"
        kinds.append(Kind(label, phrase, tally.mean("")))
    return f"When {name} is" if bands else "Kind of lie", kinds


def _gain(sitting: Sitting, seed: int, claim: Claim) -> float:
    """The mover's own choice among the lies, against their choice among the other moves."""
    stop_if_abandoned()
    before, lies = claim.moves[: claim.at], np.array(claim.lies)
    weights = sitting.chances_after(before, seed, claim.match) + 1e-30
    luck, wins = np.random.default_rng([seed, claim.match, claim.at]), []
    for allowed in (weights * lies, weights * ~lies):
        move = int(luck.choice(len(lies), p=allowed / allowed.sum()))
        wins.append(sitting.play_after([*before, move], seed, claim.match).totals.wins[0])
    return float((wins[0] - wins[1])[claim.seat])


class _Shares:
    """Shares of the claims, with ranges that allow for their coming match by match."""

    def __init__(self, claims: list[Claim], matches: int, trainings: int) -> None:
        self._match = np.array([claim.match for claim in claims])
        self._matches, self._trainings = matches, trainings
        self.sizes = np.array([claim.size for claim in claims])

    def of(self, these: Flags, among: Flags) -> Figure:
        tally = Tally(self._trainings)
        counts = (np.bincount(self._match, each, self._matches) for each in (these & among, among))
        tally.add("share", range(self._matches), *counts)
        return tally.chance("share")


def _most_telling(claims: list[Claim], most: int) -> tuple[str, dict[str, Flags]]:
    """The one number that says most about whether a claim is a lie, if any does, and its bands."""
    lied = np.array([claim.size > 0 for claim in claims])
    names = dict.fromkeys(name for claim in claims for name in claim.facts)
    bands = {
        n: _bands(np.array([c.facts.get(n, np.nan) for c in claims], float), most) for n in names
    }
    told = {
        name: sum(band.mean() * (lied[band].mean() - lied.mean()) ** 2 for band in own.values())
        for name, own in bands.items()
        if len(own) > 1
    }
    enough = _TELLS_LITTLE * lied.var()
    if max(told.values(), default=0) <= enough:
        return "", {}
    name = max(told, key=lambda n: min(told[n], enough) if n == HONEST_OPTIONS else told[n])
    return name, bands[name]


def _when(claims: list[Claim], shares: _Shares, losing: str) -> Evidence:
    name, bands = _most_telling(claims, _MOST_BARS)
    if not bands:
        return Evidence()
    lied, forced = shares.sizes > 0, np.array([claim.forced for claim in claims])
    rates = {label: shares.of(lied, band) for label, band in bands.items()}
    most, least = (pick(rates, key=lambda label: rates[label].value) for pick in (max, min))
    series = {"Lies": rates}
    if forced.any():
        series["Forced lies, with no honest claim open"] = {
            label: shares.of(forced, band) for label, band in bands.items()
        }
    chart = Chart(
        section="lying",
        title=f"A strong player lies on {show(rates[most], 'chance')} of claims when {name} is "
        f"{most}, and on {show(rates[least], 'chance')} when it is {least}",
        method="simulated",
        caption=f"From {len(claims):,} claims among strong players. Of the script's variables that "
        "the player can see, this one says most about whether they lie.",
        kind="bars",
        x_label=name,
        y_label="Share of claims",
        unit="chance",
        series=tuple(series_of(label, figures) for label, figures in series.items()),
    )
    pairs = len(rates) * (len(rates) - 1) // 2
    differ = sign_of(among_several(rates[most] - rates[least], pairs)) == "gains"
    habit = f"Strong players lie more when {name} is {most} than when it is {least}"
    habit += f", and lies lose {losing}" * bool(losing)
    return Evidence(exhibits=(chart,), paying_lies=sampled(habit) if differ else "")


def _bands(values: Floats, most: int) -> dict[str, Flags]:
    """A few runs of values, each with enough claims."""
    known = values[~np.isnan(values)]
    starts = np.unique(known)
    if len(starts) > most:
        starts = np.unique(np.quantile(known, np.arange(most) / most, method="lower"))
    bands = {}
    for low, beyond in zip(starts, [*starts[1:], np.inf], strict=True):
        band = (low <= values) & (values < beyond)
        if band.sum() >= _FEWEST:
            bands[" to ".join(f"{end:.0f}" for end in sorted({low, values[band].max()}))] = band
    return bands


def _how_much(claims: list[Claim], shares: _Shares, has_challenges: bool) -> Evidence:
    labels = _ITEMS if any(claim.items for claim in claims) else _SIZES
    sizes, caught = shares.sizes.clip(max=len(labels)), np.array([c.caught for c in claims])
    rows: list[tuple[str | Cell, ...]] = []
    for size, label in enumerate(("An honest claim", *labels)):
        if (these := sizes == size).sum() >= _FEWEST:
            [(said, _)] = Counter(
                c.said for c, n in zip(claims, sizes, strict=True) if n == size
            ).most_common(1)
            figures = shares.of(these, sizes >= 0), shares.of(caught, these)
            cells = [Cell(figure, "chance") for figure in figures[: 1 + has_challenges]]
            rows.append((label, said, *cells))
    least = "the smallest on offer" if labels is _SIZES else "of a single item"
    title = f"Of their lies, {show(shares.of(sizes == 1, sizes > 0), 'chance')} are {least}"
    if has_challenges:
        title += f", and {show(shares.of(caught, sizes > 0), 'chance')} are challenged"
    order = " A lie is smaller if the script lists it sooner." * (labels is _SIZES)
    listing = Listing(
        section="lying",
        title=title,
        method="simulated",
        caption=f"What strong players have learnt to claim, by playing to win.{order}",
        columns=("Kind", "Usual claim", "Share of claims", "Challenged")[: 3 + has_challenges],
        rows=tuple(rows),
    )
    sentence = sampled(title.replace("their lies", "a strong player's lies"))
    return Evidence(exhibits=(listing,), paying_lies=sentence)
