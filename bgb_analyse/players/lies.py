"""Which lies some players tell: when, by how much, and how often they are caught."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bgb_analyse.analysis.evidence import Cell, Chart, Evidence, Listing, Series
from bgb_analyse.analysis.figure import BATCHES, Figure
from bgb_analyse.analysis.tally import Tally
from bgb_analyse.analysis.wording import show
from bgb_analyse.common.arrays import Flags, Floats
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.language.instructions import Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import Machine, resume, start
from bgb_analyse.machine.memory import Memory, data, length
from bgb_analyse.machine.reading import Reader
from bgb_analyse.players.menu import CHALLENGE
from bgb_analyse.players.table import Player, Table, trainings_of

_FEWEST = 30
"""A share of fewer claims than this is not shown."""
_MOST_BARS, _MOST_STOPS = 12, 1_000
_SIZES = (
    "The smallest lie on offer",
    "The second smallest",
    "The third smallest",
    "Any further on",
)
_ITEMS = ("A lie of one item", "A lie of two", "A lie of three", "A lie of four or more")
_HONEST_OPTIONS = "the number of honest claims open to them"
_THE_TRUTH = "the one honest claim"
_TELLS_LITTLE = 0.05
"""A variable that explains less than this share of who lies is passed over."""


@dataclass
class _Claim:
    match: int
    facts: dict[str, int]
    """The numbers that the claimant could see, in the script's names."""
    said: str
    forced: bool
    size: int
    """0 for an honest claim. For a lie its place among those on offer, or how many items it has."""
    items: list[str] = field(default_factory=list)
    caught: bool = False


def which_lies(table: Table, seats: Sequence[Player], seed: int, wanted: int) -> Evidence:
    """Watch matches until about so many claims are made."""
    sitting, watcher, claims, matches = table.sit(seats), _Watcher(table.machine), list[_Claim](), 0
    sitting.desk.patience = _MOST_STOPS
    while (len(claims) < wanted and matches < wanted) or matches % BATCHES:
        stop_if_abandoned()
        claims += watcher.claims(
            seed, matches, *(a.tolist() for a in sitting.choices(seed, matches))
        )
        matches += 1
    if sum(claim.size > 0 for claim in claims) < _FEWEST:
        return Evidence(notes=("Strong players lie too seldom to say which lies they tell.",))
    shares = _Shares(claims, matches, trainings_of(seats))
    exhibits = _when(claims, shares), _how_much(claims, shares, table.survey().has_challenges)
    return Evidence(exhibits=tuple(filter(None, exhibits)))


class _Watcher:
    """Plays a match again from its choices, and reads each claim as its maker saw it."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._program = machine, machine.program
        self._mem, self._streams = machine.new_memory(memory.AT_CHOICES)
        self._reader = Reader(machine.words, self._program.draft.fields, self._mem)
        self._names = {at: name for name, at in self._program.draft.variables.items()}

    def claims(self, seed: int, match: int, picks: list[int], sorts: list[int]) -> list[_Claim]:
        mem, claims, made = self._mem, list[_Claim](), 0
        start(mem, self._streams, seed, match)
        while resume(mem, self._machine.code, self._streams) == ASKING:
            option = sort = 0
            if mem[memory.OPTIONS] > 1:
                if made == len(picks):
                    return claims[:-1]  # its fate is not known
                option, sort, made = picks[made], sorts[made], made + 1
            op, picked = self._program.steps[mem[memory.PC]].op, int(mem[memory.MENU + option])
            if op is Op.CLAIM and option < mem[memory.CLAIMS_OFFERED]:
                claims.append(self._claim(match, option))
            elif op is Op.CLAIM_ITEM:
                self._add_item(claims[-1], picked)
            elif sort & CHALLENGE and claims:
                claims[-1].caught = True
            mem[memory.ANSWER] = option
        return claims

    def _claim(self, match: int, option: int) -> _Claim:
        mem, honest = self._mem, self._honest()
        menu = mem[memory.MENU :][: mem[memory.CLAIMS_OFFERED]].tolist()
        lies = [self._identity(item) not in honest for item in menu]
        facts = dict(self._facts(int(mem[memory.MOVER]))) | {_HONEST_OPTIONS: lies.count(False)}
        # What was rolled or drawn is often no longer kept, once the honest claims are listed.
        truths = self._honest_items()
        if len(truths) == 1 and truths[0] & memory.KIND == memory.NUMBER:
            facts[_THE_TRUTH] = truths[0] >> 32
        size = lies[option] * sum(lies[: option + 1])
        return _Claim(match, facts, self._reader.text(menu[option]), all(lies), size)

    def _add_item(self, claim: _Claim, item: int) -> None:
        claim.items.append(self._reader.text(item))
        if claim.size or self._identity(item) not in self._honest():
            claim.size = len(claim.items)
        claim.said = f"[{', '.join(sorted(claim.items))}]"

    def _honest(self) -> set[int]:
        return set(map(self._identity, self._honest_items()))

    def _honest_items(self) -> list[int]:
        register = self._program.steps[self._mem[memory.PC]].operands[2]
        return self._items(int(self._mem[register]))

    def _identity(self, word: int) -> int:
        return hash(self._reader.text(word)) if word & memory.KIND >= memory.LIST else word >> 16

    def _items(self, whole: int) -> list[int]:
        return list(self._mem[data(self._mem, whole) :][: length(self._mem, whole)].tolist())

    def _facts(self, seat: int) -> Iterator[tuple[str, int]]:
        mem, numbers, piles = self._mem, {}, {}
        for name, value in self._seen(seat):
            kind = value & memory.KIND
            if kind == memory.NUMBER:
                numbers[name] = value >> 32
            elif kind == memory.PILE and not memory.veil(mem, value) >> seat & 1:
                piles[name] = [item >> 32 for item in self._items(value)]
            if kind == memory.PILE:
                yield f"the size of {name}", length(mem, value)
        yield from numbers.items()
        for pile, items in piles.items():
            for name, number in numbers.items():
                if not name.startswith("their "):
                    yield f"the number in {pile} that match {name}", items.count(number)

    def _seen(self, seat: int) -> Iterator[tuple[str, int]]:
        mem, program, fields = self._mem, self._program, self._program.draft.fields
        for register in program.live_at(int(mem[memory.PC])):
            name, value = self._names.get(register), int(mem[register])
            if value & memory.KIND == memory.EACH:
                name, value = (
                    name and f"their {name}",
                    self._items(value)[seat] | value & memory.HIDDEN,
                )
            if name and not value >> seat & 1:
                yield name, value
                if value & memory.KIND == memory.THING:
                    row: Memory = mem[memory.THINGS + (value >> 32) * len(fields) :]
                    yield from ((f"{name}.{f}", int(v)) for f, v in zip(fields, row, strict=False))


class _Shares:
    """Shares of the claims, with ranges that allow for their coming match by match."""

    def __init__(self, claims: list[_Claim], matches: int, trainings: int) -> None:
        self._match = np.array([claim.match for claim in claims])
        self._matches, self._trainings = matches, trainings
        self.sizes = np.array([claim.size for claim in claims])

    def of(self, these: Flags, among: Flags) -> Figure:
        tally = Tally(self._trainings)
        counts = (np.bincount(self._match, each, self._matches) for each in (these & among, among))
        tally.add("share", range(self._matches), *counts)
        return tally.chance("share")


def _when(claims: list[_Claim], shares: _Shares) -> Chart | None:
    """By the one number that says most about whether a claim is a lie."""
    lied, forced = shares.sizes > 0, np.array([claim.forced for claim in claims])
    names = dict.fromkeys(name for claim in claims for name in claim.facts)
    bands = {n: _bands(np.array([c.facts.get(n, np.nan) for c in claims], float)) for n in names}
    told = {
        name: sum(band.mean() * (lied[band].mean() - lied.mean()) ** 2 for band in own.values())
        for name, own in bands.items()
        if len(own) > 1
    }
    enough = _TELLS_LITTLE * lied.var()
    if max(told.values(), default=0) <= enough:
        return None
    name = max(told, key=lambda n: min(told[n], enough) if n == _HONEST_OPTIONS else told[n])
    rates = {label: shares.of(lied, band) for label, band in bands[name].items()}
    most, least = (pick(rates, key=lambda label: rates[label].value) for pick in (max, min))
    series = {"Lies": rates}
    if forced.any():
        series["Forced lies, with no honest claim open"] = {
            label: shares.of(forced, band) for label, band in bands[name].items()
        }
    return Chart(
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
        series=tuple(
            Series(
                label,
                tuple(figures),
                *(
                    tuple(getattr(f, end) for f in figures.values())
                    for end in ("value", "low", "high")
                ),
            )
            for label, figures in series.items()
        ),
    )


def _bands(values: Floats) -> dict[str, Flags]:
    """A few runs of values, each with enough claims."""
    known = values[~np.isnan(values)]
    starts = np.unique(known)
    if len(starts) > _MOST_BARS:
        starts = np.unique(np.quantile(known, np.arange(_MOST_BARS) / _MOST_BARS, method="lower"))
    bands = {}
    for low, beyond in zip(starts, [*starts[1:], np.inf], strict=True):
        band = (low <= values) & (values < beyond)
        if band.sum() >= _FEWEST:
            bands[" to ".join(f"{end:.0f}" for end in sorted({low, values[band].max()}))] = band
    return bands


def _how_much(claims: list[_Claim], shares: _Shares, has_challenges: bool) -> Listing:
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
    return Listing(
        section="lying",
        title=title,
        method="simulated",
        caption=f"What strong players have learnt to claim, by playing to win.{order}",
        columns=("Kind", "Usual claim", "Share of claims", "Challenged")[: 3 + has_challenges],
        rows=tuple(rows),
    )
