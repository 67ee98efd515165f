"""Perfect play for two in a state graph with secrets, however many histories its stages have.

Small stages are unfolded in full. In a large one each seat is held to a menu of moves, at first
empty, and three steps repeat (a double oracle in sequence form, after Bošanský and others):

1. Solve the game in which both seats keep to their menus.
2. Find each seat's best reply, with every move open to it, to the other's plan. Only histories that
   this plan can reach are unfolded, and they are few if a seat that is off its menu ends the stage.
3. Add the moves of those replies to the menus.

Every reply proves a bound, so the work may stop at any time. Menus that outgrow linear programmes
give no exact answer and grow slowly in some games, so they are then dropped if the whole game fits.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bgb_analyse.common.arrays import Flags, Floats, Ints
from bgb_analyse.solve.best_reply import best_reply, endless_stage
from bgb_analyse.solve.equilibrium import equilibrate, solve_stages
from bgb_analyse.solve.regret import by_regrets
from bgb_analyse.solve.sequence_form import by_highs
from bgb_analyse.solve.solution import (
    ENDLESS,
    NO_GAP,
    Keys,
    Solution,
    Strategy,
    TooMuchHiddenError,
    UnsolvableGameError,
    between,
    looked_up,
)
from bgb_analyse.solve.stages import Play, Stages, chain_of, choice_of, mean_counts, start_play
from bgb_analyse.solve.unfolding import Cut, unfold, unfold_in_full

_SMALL = 2_000
"""Exits of a stage whose linear programme takes a moment."""
_ALL_IN_FULL = 100_000
"""Exits of all the other stages together, up to which they too are unfolded in full."""
_FITS = 1_000_000
"""Exits of a whole game that regrets can be kept for."""
_HOPELESS = 1e12
"""Histories of a stage beyond which it is not worth starting."""
_SMALL_STAGE_COST, _ROUND_COST = 10, 100_000
"""As exits unfolded: solving one exit of a small stage, and the fixed cost of the three steps."""
_TOO_WIDE = 0.25
"""Bounds this far apart would only mislead."""
_NO_PROGRESS = 0.95
"""Bounds that are still this far apart after a tenth of the work will not close in the rest."""


class Allowance(NamedTuple):
    """How hard to work on one game."""

    exits: int
    """To unfold, in all."""
    enough: float
    """A gap between the bounds at which to stop, once they cannot be expected to meet."""


@dataclass(frozen=True)
class _Trial:
    """How both seats play, by sorted slot keys, so that it outlasts an unfolding."""

    keys: Keys
    plan: Floats
    regret: Floats
    seat: Ints

    def resume(self, stages: Stages, keys: Keys) -> Play:
        """Its play in another unfolding. At a choice that is new to it, that is the last move."""
        plan = looked_up(self.keys, self.plan, keys)
        plan[stages.first_slot[1:] - 1] += np.bincount(choice_of(stages), plan[1:]) == 0
        return start_play(stages, plan, None)


def solve_hidden(cut: Cut, allowance: Allowance, honest_seat: int | None = None) -> Solution:
    """Perfect play, if need be with one seat that is known never to lie."""
    large = cut.histories > _SMALL
    small_work = cut.histories[~large].sum() * _SMALL_STAGE_COST
    if cut.histories.max() > _HOPELESS or small_work > allowance.exits:
        raise TooMuchHiddenError
    # Only an unfolding in full shows that views forget nothing.
    if cut.histories[large].sum() > _ALL_IN_FULL and not len(cut.view_key):
        return _Search(cut, large, honest_seat).solve(allowance)
    stages, keys = unfold_in_full(cut, honest_seat)
    solution, plan = solve_stages(stages, cut.root)
    return replace(solution, strategy=_strategy(cut, honest_seat, keys[1:], plan[1:]))


def _strategy(cut: Cut, honest_seat: int | None, keys: Keys, plan: Floats) -> Strategy | None:
    stage = np.where(cut.place < len(cut.root), cut.place, -1)
    return Strategy.of(stage, keys, plan, hidden=True) if honest_seat is None else None


class _Search:
    """The menus, the latest trial, and the best bounds so far."""

    def __init__(self, cut: Cut, large: Flags, honest_seat: int | None) -> None:
        self.large, self.unfold = large, partial(unfold, cut, honest_seat)
        self.strategy = partial(_strategy, cut, honest_seat)
        self.fits = cut.histories.sum() <= _FITS
        self.menu: Keys = np.zeros(1, np.uint64)
        self.trial = _Trial(self.menu, np.zeros(1), np.zeros(1), np.full(1, -1))
        self.most_won = [1.0, 1.0]
        self.safest: dict[int, _Trial] = {}
        """By seat: the trial in which it held the other to `most_won`. A later one may be worse."""
        self.counts: dict[str, float] = {}
        self.work = 0
        self.rough = False
        """Whether a stage has outgrown linear programmes, so that the bounds will not meet."""
        self.endless = False
        """Whether a bound was void, as the reply could have kept the match going for ever."""

    @property
    def gap(self) -> float:
        return sum(self.most_won) - 1

    def solve(self, allowance: Allowance) -> Solution:
        while self.work < allowance.exits:
            if self.gap < (allowance.enough if self.rough else NO_GAP):
                break
            if self.gap > _NO_PROGRESS and self.work > allowance.exits // 10:
                break
            if self.rough and self.fits:
                self.large = np.zeros_like(self.large)
            try:
                self._solve_menus()
                self._reply(0)
                self._reply(1)
            except TooMuchHiddenError:
                break
        if self.gap > _TOO_WIDE:
            raise UnsolvableGameError(ENDLESS) if self.endless else TooMuchHiddenError
        trials = [self.safest.get(seat, self.trial) for seat in (0, 1)]
        keys = np.concatenate([trial.keys for trial in trials])
        plan = np.concatenate([each.plan * (each.seat == seat) for seat, each in enumerate(trials)])
        first_wins = between(1 - self.most_won[1], self.most_won[0])
        return Solution(first_wins, self.counts, self.strategy(keys, plan))

    def _solve_menus(self) -> None:
        stages, keys = self.unfold(np.column_stack([self.large, self.large]), self.menu)
        play = self.trial.resume(stages, keys)
        regret = looked_up(self.trial.keys, self.trial.regret, keys)
        equilibrate(stages, play, 1, partial(self._solve_stage, regret))
        order, seat = np.argsort(keys), np.append(-1, stages.seat[choice_of(stages)])
        self.trial = _Trial(keys[order], play.plan[order], regret[order], seat[order])
        self.counts = mean_counts(stages, play)
        self.work += len(stages.place) + _ROUND_COST

    def _solve_stage(
        self, regret: Floats, stages: Stages, stage: int, play: Play, wins: Floats
    ) -> None:
        if stages.first_exit[stage + 1] - stages.first_exit[stage] <= _SMALL:
            by_highs(stages, stage, play, wins)
            self.work += _SMALL * _SMALL_STAGE_COST
        else:
            by_regrets(stages, stage, play, wins, regret)
            self.rough = True

    def _reply(self, seat: int) -> None:
        held = np.outer(self.large, np.arange(2) != seat)
        stages, keys = self.unfold(held, self.trial.keys[self.trial.plan > 0])
        play = self.trial.resume(stages, keys)
        won = best_reply(stages, play, seat)
        if won < self.most_won[seat]:
            if endless_stage(stages, play, seat) is None:
                self.most_won[seat], self.safest[1 - seat] = won, self.trial
            else:
                self.endless = True
        chain_of(stages, play)
        choice = choice_of(stages)
        made = (play.reach[1:] > 0) & (stages.seat[choice] == seat)
        # The last move stays on the menu, so that a seat never loses a way to play.
        last_moves = keys[stages.first_slot[choice[made] + 1] - 1]
        menu = np.sort(np.concatenate([self.menu, keys[1:][made], last_moves]))
        self.menu = menu[np.append(True, menu[1:] != menu[:-1])]
        self.work += len(stages.place)
