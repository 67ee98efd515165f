"""Play matches by sampling the odds at every question, and keep an account of each."""

from typing import Annotated, NamedTuple

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.chance import Streams, start_streams, uniform
from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import as_cells
from bgb_analyse.models.track.engine import advance
from bgb_analyse.models.track.machine import Board, Instruction, Match, Plans, Setup, records
from bgb_analyse.models.track.odds import weigh

MOST_QUESTIONS = 50 * limits.TURNS
"""Ends a match in which a single go never does."""


class Account:
    """What happened in one match."""

    ending: int
    winners: int
    refused: int
    questions: int
    turns: int
    rounds: int
    cards: int
    seconds: float
    waits: int
    waited: float
    """How often players waited from one go to their next, and for how many seconds in all."""
    first_out_round: int
    first_out_seconds: float
    claims: Annotated[Ints, limits.PLAYERS]
    lies: Annotated[Ints, limits.PLAYERS]


class Log(NamedTuple):
    """A row for each question of some matches, and one for each ending."""

    cells: Ints
    """The columns of `board.as_cells` to keep."""
    rows: Ints
    """Those cells as the question is put, then the option taken, or NONE at the ending."""


class _Scratch(NamedTuple):
    matches: Records
    cells: Ints
    """The same memory as `matches`."""
    streams: Streams
    odds: Floats
    rested_at: Floats
    """By seat, the clock when their last go ended; negative before their first."""


def play(
    board: Board, opening: Records, plans: Plans, seed: int, numbers: range, log: Log | None = None
) -> Records:
    """Give an `Account` of each match, and fill as many rows of the log as it has."""
    matches = opening.copy()
    scratch = _Scratch(
        matches,
        as_cells(matches)[0],
        np.zeros(2 * limits.PLAYERS, np.uint64)[: 2 * board.setup.players],
        np.zeros(codes.OUTCOMES),
        np.zeros(limits.PLAYERS),
    )
    accounts = records(Account, len(numbers))
    log = log or Log(np.zeros(0, np.int64), np.zeros((0, 1), np.int64))
    _play(board, as_cells(opening)[0], plans, seed, numbers.start, accounts, scratch, log)
    return accounts


def follow(
    board: Board, opening: Records, plans: Plans, seed: int, numbers: range, cells: Ints
) -> tuple[Records, Ints]:
    """As `play`, and give also the whole of the `Log.rows` for these cells."""
    questions = play(board, opening, plans, seed, numbers)["questions"].sum()
    log = Log(cells, np.zeros((questions + len(numbers), len(cells) + 1), np.int64))
    return play(board, opening, plans, seed, numbers, log), log.rows


@kernel
def _play(
    board: Board,
    opening: Ints,
    plans: Plans,
    seed: int,
    first: int,
    accounts: Records,
    scratch: _Scratch,
    log: Log,
) -> None:
    match, row = scratch.matches[0], 0
    for number in range(len(accounts)):
        account, last_mover = accounts[number], 0
        start_streams(scratch.streams, seed, first + number)
        for cell in range(len(opening)):
            scratch.cells[cell] = opening[cell]
        for seat in range(board.setup.players):
            scratch.rested_at[seat] = -1.0
        while True:
            line, option = board.code[match.at], codes.NONE
            if line.op == codes.TURN and match.ending == codes.PLAYING:
                _begin_go(board.setup, account, match, scratch.rested_at, last_mover)
                last_mover = match.mover
            if account.questions == MOST_QUESTIONS and match.ending == codes.PLAYING:
                match.ending = codes.CAPPED
            if match.ending == codes.PLAYING:
                option = _draw(board.setup, plans, match, line, scratch)
                _enter(account, match, line)
            if row < len(log.rows):
                _write(log, row, scratch.cells, option)
                row += 1
            if option == codes.NONE:
                break
            advance(board, match, option)
        account.ending, account.winners = match.ending, match.winners
        account.rounds, account.refused = match.rounds_begun, match.refused


@inlined
def _draw(setup: Setup, plans: Plans, match: Match, line: Instruction, scratch: _Scratch) -> int:
    """Each seat's dice have a stream to themselves, so that other rules meet the same throws."""
    if line.op == codes.TURN:
        return 0
    left = uniform(scratch.streams, 2 * match.mover + (line.op == codes.THROW))
    if line.op == codes.THROW and setup.even_chances:
        return int(left * setup.outcomes)
    option, odds = 0, scratch.odds
    for earlier in range(weigh(setup, plans, match, line, odds) - 1):
        left -= odds[earlier]
        option += left >= 0
    while odds[option] == 0:  # rounding can leave a sliver past the last real option
        option -= 1
    return option


@inlined
def _begin_go(
    setup: Setup, account: Account, match: Match, rested_at: Floats, last_mover: int
) -> None:
    if account.turns == setup.most_turns:
        match.ending = codes.CAPPED
        return
    if account.turns:
        rested_at[last_mover] = account.seconds
    if rested_at[match.mover] >= 0:
        account.waits += 1
        account.waited += account.seconds - rested_at[match.mover]
    account.turns += 1


@inlined
def _enter(account: Account, match: Match, line: Instruction) -> None:
    if match.out and not account.first_out_round:
        account.first_out_round, account.first_out_seconds = match.rounds_begun, account.seconds
    account.questions += 1
    account.seconds += line.seconds
    account.cards += line.cards
    if line.claims:
        account.claims[match.mover] += 1
        account.lies[match.mover] += line.lies


@inlined
def _write(log: Log, row: int, cells: Ints, option: int) -> None:
    for column in range(len(log.cells)):
        log.rows[row, column] = cells[log.cells[column]]
    log.rows[row, len(log.cells)] = option
