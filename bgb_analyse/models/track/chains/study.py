"""What a track game's chain says, as evidence and as win chances."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from bgb_analyse.analysis.evidence import Evidence, Exhibit, Finding
from bgb_analyse.analysis.figure import Method, approximate, exact
from bgb_analyse.analysis.interface import WinChances
from bgb_analyse.analysis.lengths import seat_chances
from bgb_analyse.analysis.tally import tally_table
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.threads import once
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.chains import pictures, traps
from bgb_analyse.models.track.chains.choosing import Choice, Chooser
from bgb_analyse.models.track.chains.forecast import Forecast
from bgb_analyse.models.track.chains.solution import Solution, Spread, length_figures
from bgb_analyse.models.track.chains.watching import Watched, watch
from bgb_analyse.models.track.drawing import MOST_DRAWN
from bgb_analyse.solve.linear import UnsolvedError

if TYPE_CHECKING:
    from bgb_analyse.models.track.game import TrackGame

_FEWEST_MATCHES = 200
_FEWEST_TO_FIT = 30
_MAY_PASS_THE_CAP = 1e-6
_LONGEST_IN_MEANS = 14
"""Even if lengths were exponential, only one match in a million would pass this many means."""


class ChainStudy:
    """Solves a game's chain once, for its figures and for its win chances."""

    def __init__(self, game: "TrackGame") -> None:
        self._game, self._rules = game, game.program.rules
        self._chooser = Chooser(game)

    @property
    def _questions(self) -> float:
        """How much to watch: more when matches are so long that few would be seen."""
        usual = self._game.budget.by_effort(100_000, 300_000, 3_000_000)
        return min(max(usual, _FEWEST_MATCHES * self._game.questions), 4 * usual)

    @once
    def choice(self) -> Choice:
        """The chain that is used."""
        return self._chooser.choose()

    @property
    def _exact(self) -> Solution | None:
        return self.choice().solution if self.choice().method == "exact" else None

    @once
    def _watched(self) -> Watched:
        budget = self._game.budget
        matches = budget.by_effort(1_000, 4_000, 40_000)
        return watch(self._game, budget.training_seed(), range(matches), self._questions)

    def evidence(self) -> Evidence:
        """Length, seats, traps and pictures of progress."""
        choice, exhibits, findings = self.choice(), self._exhibits(), self._traps()
        solution, notes = choice.solution, [choice.note]
        if solution is None:
            figures = {} if self._game.program.can_end else {"unfinished": exact(1)}
            return Evidence(figures, {}, exhibits, findings, tuple(notes))
        values, distributions, spreads = length_figures(solution, choice.method)
        if not self._exact:
            values |= seat_chances(solution.wins / solution.wins.sum())
        elif solution.means and _may_be_cut_off(solution.means["turns"], spreads.get("turns")):
            findings += (traps.cut_off(self._game.players, exact(solution.means["turns"])),)
        else:
            values |= seat_chances(solution.wins) | {"unfinished": min(solution.unfinished, 1)}
        if self._exact and len(distributions) < len(solution.means):
            notes.append(
                "Where the whole spread of a length is too much work, the chain gives its average "
                "and the matches give the rest."
            )
        figure = exact if self._exact else approximate
        figures = {name: figure(value) for name, value in values.items()}
        return Evidence(figures, distributions, exhibits, findings, tuple(notes))

    def _exhibits(self) -> tuple[Exhibit, ...]:
        game, solution = self._game, self._exact
        exhibits: list[Exhibit] = []
        if 0 < self._rules.layout.length <= MOST_DRAWN:
            method: Method = "simulated"
            occupancy = self._watched().occupancy
            if solution and solution.wins.any():
                method, occupancy = "exact", solution.occupancy()
            exhibits += pictures.boards(self._rules, occupancy, method)
        return (*exhibits, *pictures.progress(self._rules, game.board.setup, self._watched()))

    def _traps(self) -> tuple[Finding, ...]:
        """From the graph where the chain is exact, and else from any match that was seen stuck."""
        game = self._game
        if solution := self._exact:
            if solution.unfinished <= solution.overflow:
                return ()
            chance, example = exact(min(solution.unfinished, 1)), solution.stuck_at()
        else:
            endings = self._watched().accounts["ending"]
            (stuck,) = np.nonzero(endings != codes.WON)
            if not len(stuck):
                return ()
            chance = exact(1)
            if game.program.can_end:
                seats = [game.player(game.style)] * game.players
                tally = tally_table(game, seats, game.budget.seed, game.matches)
                chance = tally.chance("unfinished")
            commonest = np.bincount(endings[stuck]).argmax()
            example = self._watched().last.only([(endings == commonest).argmax()])
        return (traps.never_ends(game.program, game.players, chance, example),)

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """The seats' chances at the start of each go, in as many of these matches as is quick."""
        watched = watch(self._game, seed, numbers, self._questions)
        if not watched.finished.any():
            return None
        rows = np.flatnonzero(watched.finished)
        method: Method = "exact"
        chances = self._exact_chances(watched, rows)
        if chances is None:
            if self._watched().wins.sum() < _FEWEST_TO_FIT:
                return None
            chooser, method = self._chooser, "approximate"
            forecast = Forecast(
                self._game.board, chooser.counters, chooser.rounds_to_finish(), self._watched()
            )
            chances = forecast.win_chances(watched.goes.only(rows))
        matches, firsts = np.unique(watched.match_of[rows[: len(chances)]], return_index=True)
        paths = zip(np.split(chances, firsts[1:]), watched.wins[matches], strict=True)
        return WinChances([np.vstack(path) for path in paths], method)

    def _exact_chances(self, watched: Watched, rows: Ints) -> Floats | None:
        """For the goes of as many whole matches as the chain can afford, if those are enough."""
        solution, matches = self._exact, watched.match_of[rows]
        if solution is None:
            return None
        if solution.goes_afforded < len(rows):
            affordable = matches[int(max(solution.goes_afforded, 0))]
            if affordable < _FEWEST_MATCHES:
                return None
            rows = rows[matches < affordable]
        with suppress(UnsolvedError):
            if not np.isnan(chances := solution.win_chances(watched.goes.only(rows))).any():
                return chances
        return None


def _may_be_cut_off(mean: float, turns: Spread | None) -> bool:
    """Whether matches that would finish are stopped at the cap often enough to show."""
    if turns is None:
        return mean * _LONGEST_IN_MEANS > limits.TURNS
    later = 1 - turns.chances[: limits.TURNS + 1].sum()
    # A spread that stops short is taken to go on falling at the rate that it has so far.
    spans = max(limits.TURNS / len(turns.chances), 1)
    return bool(max(later, 0) ** spans > _MAY_PASS_THE_CAP)
