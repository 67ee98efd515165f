"""A match played one answer at a time, by the engine's own functions run as plain Python."""

from collections.abc import Iterator

import numpy as np

from bgb_analyse.common.arrays import Floats
from bgb_analyse.models.track import codes, engine
from bgb_analyse.models.track.board import make_board, opening
from bgb_analyse.models.track.machine import Match, Plans
from bgb_analyse.models.track.odds import weigh
from bgb_analyse.models.track.program import Program, Step


class Walk:
    """For replays, and for anyone who wants to script the dice and the decisions."""

    def __init__(self, program: Program, players: int) -> None:
        self.program = program
        self.board = make_board(program, players)
        self.matches = opening(program, players)
        self.match: Match = self.matches[0]

    @property
    def step(self) -> Step:
        """The next instruction, which between answers is a question."""
        return self.program.steps[self.match.at]

    def odds(self, plans: Plans) -> Floats:
        """The chance of each option at the present question."""
        odds, line = np.zeros(codes.OUTCOMES), self.board.code[self.match.at]
        return odds[: weigh(self.board.setup, plans, self.match, line, odds)]

    def answer(self, option: int) -> None:
        """Answer the present question, and play on to the next."""
        engine.advance(self.board, self.match, option)

    def answer_slowly(self, option: int) -> Iterator[Step]:
        """As `answer`, pausing after each instruction."""
        board, match, step = self.board, self.match, self.step
        engine.answer(board.setup, match, board.code[match.at], option)
        yield step
        while match.ending == codes.PLAYING and (step := self.step).op > codes.LAST_QUESTION:
            engine.perform(board.setup, board.squares, match, board.code[match.at])
            yield step
