"""What a track game's chain says, as evidence and as win chances."""

from contextlib import suppress

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bgb_analyse.analysis.evidence import Evidence, Exhibit, Finding
from bgb_analyse.analysis.figure import BATCHES, Figure, Method, approximate, exact
from bgb_analyse.analysis.interface import WinChances
from bgb_analyse.analysis.tally import Tally, tally_table
from bgb_analyse.common.cache import remember
from bgb_analyse.common.threads import once
from bgb_analyse.machine import memory
from bgb_analyse.models.track import pictures, traps
from bgb_analyse.models.track.chains import Chains, Choice
from bgb_analyse.models.track.forecast import Forecast
from bgb_analyse.models.track.sample import Sample
from bgb_analyse.models.track.solutions import CLOCK, SeatBySeat, Solution, WholeTable, by_match
from bgb_analyse.models.track.spec import VISITS
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.players.machine_game import MachineGame
from bgb_analyse.players.table import trainings_of
from bgb_analyse.solve.chain_figures import LENGTHS, NEGLIGIBLE
from bgb_analyse.solve.linear import UnsolvedError

_FEWEST_MATCHES, _FEWEST_TO_FIT = 200, 30
_PILOT_MOMENTS, _MOST_WAITS = 30_000, 20_000
_LEARNT = (
    "Players who have learnt their play have no Markov chain, so the figures come from matches."
)


class _Untimed(Struct):
    """All that no pace bears on. Times are counts of the `CLOCK`."""

    is_exact: bool
    evidence: Evidence
    clock: list[float]
    """In an average match, by a chain that is approximate."""
    occupancy: list[list[float]]
    occupancy_method: Method
    waits: list[int]
    visits: dict[str, Figure]


class ChainStudy:
    """Solves a game's chain once, for its figures and for its win chances."""

    def __init__(self, game: MachineGame, context: Context) -> None:
        self._game, self._context, self._rules = game, context, context.rules
        self._pace = list(game.paces.values())

    @once
    def chains(self) -> Chains:
        """The pilot has a seed of its own, so that the user's cannot change which chain is used."""
        game = self._game
        player = game.seats[0] if game.seats[0].is_plain else game.player("typical")
        return Chains(self._context, game.players, player, self._pace, game.budget, self._pilot())

    @once
    def choice(self) -> Choice:
        """The chain that is used."""
        game = self._game
        if game.seats[0].is_plain:
            return self.chains().choose()
        explored = game.exact().played_perfectly() if game.heeds_solver else None
        with suppress(UnsolvedError):
            if explored:
                table = WholeTable(self._context, game.machine, explored, self._pace, game.budget)
                note = f"The chain is that of perfect play, of {table.states:,} states."
                return Choice(table, "exact", note)
        return Choice(None, "approximate", _LEARNT)

    def evidence(self) -> Evidence:
        """Length, seats, traps and pictures of progress. Only an exact chain's spread of minutes
        needs more work at another pace."""
        game, pace = self._game, np.array(self._pace)
        rules = {k: v for k, v in self._rules.values.items() if k not in game.paces}
        key = "untimed chain", rules, game.players, game.budget
        untimed = remember(key, _Untimed, self._untimed, use_disk=game.budget.cache)
        found = self._exact_evidence() if untimed.is_exact else untimed.evidence
        figures, exhibits = found.figures | untimed.visits, list[Exhibit]()
        if untimed.clock:
            figures["length.minutes.mean"] = approximate(float(pace @ untimed.clock) / 60)
        if untimed.occupancy:
            goes, *clock = np.array(untimed.occupancy)
            exhibits += pictures.boards(self._rules, goes, pace @ clock, untimed.occupancy_method)
        exhibits += untimed.evidence.exhibits
        exhibits += pictures.waits_between_goes(np.reshape(untimed.waits, (-1, len(pace))) @ pace)
        findings = untimed.evidence.findings + found.findings * untimed.is_exact
        return Evidence(figures, found.distributions, tuple(exhibits), findings, found.notes)

    def _exact_evidence(self) -> Evidence:
        solution, method, note = self.choice()
        assert solution
        found, notes, findings = solution.evidence(method), [note], []
        if "unfinished" not in found.figures:
            findings.append(traps.cut_off(self._game.players, found.figures["length.turns.mean"]))
        lengths = (f"length.{name}" for name in (*LENGTHS, "minutes"))
        if any(f"{n}.mean" in found.figures and n not in found.distributions for n in lengths):
            notes.append(
                "Where the whole spread of a length is too much work, the chain gives its average "
                "and the matches give the rest."
            )
        return replace(found, findings=tuple(findings), notes=tuple(notes))

    def _untimed(self) -> _Untimed:
        (solution, method, note), seen, clock = self.choice(), self._seen(), []
        found = Evidence({} if self._can_end else {"unfinished": exact(1)})
        if isinstance(solution, SeatBySeat) and method != "exact":
            found, clock = solution.evidence(method), [solution.race.means[n] for n in CLOCK]
        progress = tuple(pictures.progress(self._rules, seen))
        found = replace(found, exhibits=progress, findings=self._traps(), notes=(note,))
        solved = self._exact if self._exact and self._exact.unfinished < 1 - NEGLIGIBLE else None
        occupancy = []
        if 0 < self._rules.layout.length <= pictures.MOST_DRAWN:
            occupancy = (solved or seen).occupancy().tolist()
        waits = seen.waits()[:_MOST_WAITS].ravel().tolist()
        how: Method = "exact" if solved else "simulated"
        return _Untimed(
            bool(self._exact), found, clock, occupancy, how, waits, self._visits(solved)
        )

    def _visits(self, solved: Solution | None) -> dict[str, Figure]:
        """Like lengths, the squares' shares are those of matches that are won."""
        squares = self._rules.layout.length + 1
        if not 1 < squares <= len(VISITS.numbers):
            return {}
        names = [VISITS.filled(str(square)).id for square in range(squares)]
        if solved and (goes := solved.goes_of_the_won()) is not None:
            return dict(zip(names, map(exact, goes.clip(0) / goes.sum()), strict=True))
        if (sample := self._seen()).wins.sum() < BATCHES:
            return {}
        seen, counts = sample.goes_of_the_won, np.zeros((squares, BATCHES))
        np.add.at(counts, (seen.square_of(seen.mover), seen.match % BATCHES), 1)
        tally = Tally(trainings_of(self._game.seats))
        tally.sums = {
            n: np.array([own, counts.sum(0)]) for n, own in zip(names, counts, strict=True)
        }
        return {name: tally.chance(name) for name in names}

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """The seats' chances at the start of each go, in as many of these matches as is quick."""
        sample, paths = self.sample(seed, numbers, self._moments), None
        if not sample.wins.any():
            return None
        if solution := self._exact:
            with suppress(UnsolvedError):
                paths = solution.win_chances(
                    sample, self._game.to_follow(self._game.seats, seed, numbers)[1]
                )
        method: Method = "exact" if paths else "approximate"
        if not paths:
            if self._seen().wins.sum() < _FEWEST_TO_FIT:
                return None
            forecast = Forecast(self._context, self.chains().rounds_to_finish(), self._seen())
            paths = by_match(forecast.win_chances(goes := sample.goes_of_the_won), goes)
        ends = sample.wins[sample.wins.any(axis=1)]
        return WinChances([np.vstack(path) for path in zip(paths, ends, strict=False)], method)

    def sample(self, seed: int, numbers: range, moments: float) -> Sample:
        """At a table of the game's style."""
        return Sample(
            self._context, *self._game.to_follow(self._game.seats, seed, numbers), moments
        )

    @once
    def _pilot(self) -> Sample:
        return self.sample(0, range(1_000), _PILOT_MOMENTS)

    @once
    def _seen(self) -> Sample:
        budget = self._game.budget
        matches = range(budget.by_effort(1_000, 4_000, 40_000))
        return self.sample(budget.training_seed(), matches, self._moments)

    @property
    def _moments(self) -> float:
        """How much to follow: more when matches are so long that few would be seen."""
        usual, pilot = self._game.budget.by_effort(100_000, 300_000, 1_000_000), self._pilot()
        return min(max(usual, _FEWEST_MATCHES * len(pilot.all.match) / len(pilot.wins)), 4 * usual)

    @property
    def _exact(self) -> Solution | None:
        return self.choice().solution if self.choice().method == "exact" else None

    @property
    def _can_end(self) -> bool:
        return self._game.machine.script.has_winners

    def _traps(self) -> tuple[Finding, ...]:
        """From the graph where the chain is exact, and else from any match that was seen stuck."""
        game, unending = self._game, "trapped"
        if solution := self._exact:
            if solution.unfinished <= solution.overflow:
                return ()
            chance, example = exact(min(solution.unfinished, 1)), solution.stuck_at()
        else:
            stuck = self._seen().ends.only(~self._seen().wins.any(axis=1))
            if not len(stuck.match):
                return ()
            chance, endings = exact(1), stuck.registers[memory.PC].clip(max=0)
            if self._can_end:
                tally = tally_table(game, game.seats, game.budget.seed, game.matches)
                chance, unending = tally.chance("unfinished"), "capped"
            example = stuck.only([(-endings == np.bincount(-endings).argmax()).argmax()])
        return (traps.never_ends(game.players, chance, example, unending),)
