"""Real matches, watched go by go, for what no chain gives exactly."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.tally import chunks
from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import as_cells, cells_of
from bgb_analyse.models.track.chains.graph import Positions
from bgb_analyse.models.track.chains.solution import Occupancy

if TYPE_CHECKING:
    from bgb_analyse.models.track.game import TrackGame

_QUESTIONS_AT_A_TIME = 50_000


@dataclass(frozen=True)
class Watched:
    """Some matches at a table of the game's style."""

    accounts: Records
    wins: Floats
    """`[match, seat]`"""
    goes: Positions
    """The start of every go, in order."""
    match_of: Ints
    """By go."""
    last: Positions
    """By match: how it ended."""
    occupancy: Occupancy
    highest: Ints
    """By column of `board.as_cells`: the most that it held, or 0 if it was not watched."""

    @cached_property
    def finished(self) -> NDArray[np.bool_]:
        """By go: whether somebody won its match."""
        return np.asarray(self.accounts["ending"] == codes.WON)[self.match_of]


def watch(game: "TrackGame", seed: int, numbers: range, questions: float) -> Watched:
    """Watch the first of these matches, as many as have about so many questions in all."""
    counters = codes.FIRST_COUNTER + len(game.program.rules.counters)
    fields = [cells_of(field) for field in ("at", "ending", "mover", "out", "rounds_begun")]
    parts = (
        fields,
        cells_of("numbers")[[codes.TOTAL, codes.PUSHES]],
        cells_of("supply")[codes.FIRST_COUNTER : counters],
        cells_of("counters")[: game.players, :counters].ravel(),
    )
    cells = np.concatenate(parts)
    numbers = numbers[: max(int(questions / game.questions), 1)]
    accounts, starts, matches, ends = [], [], [], []
    spent = np.zeros((2, len(game.board.squares)))
    highest = np.zeros(as_cells(game.opening).shape[1], np.int64)
    for part in chunks(numbers, max(int(_QUESTIONS_AT_A_TIME / game.questions), 1)):
        stop_if_abandoned()
        played, rows = game.follow(None, seed, part, cells)
        log, asked = Positions(cells, rows[:, :-1]), rows[:, -1] != codes.NONE
        at, squares = log["at"], log.movers_squares(game.players)
        for total, cost in zip(spent, (at == 0, game.board.code["seconds"][at]), strict=True):
            total += np.bincount(squares, cost * asked, len(total))
        highest[cells] = np.maximum(highest[cells], log.rows.max(axis=0))
        accounts.append(played)
        starts.append(log.rows[asked & (at == 0)])
        matches.append(part.start - numbers.start + np.cumsum(~asked)[asked & (at == 0)])
        ends.append(log.rows[~asked])
    played = np.concatenate(accounts)
    return Watched(
        played,
        game.wins(played),
        Positions(cells, np.concatenate(starts)),
        np.concatenate(matches),
        Positions(cells, np.concatenate(ends)),
        Occupancy(*spent / len(played)),
        highest,
    )
