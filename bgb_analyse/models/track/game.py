"""A track game at one size of table, as the analysis sees it."""

from collections.abc import Sequence

import numpy as np

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.game import Game, Matches
from bgb_analyse.analysis.story import Move
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import make_board, opening
from bgb_analyse.models.track.machine import Floats, Ints, Plans, Records
from bgb_analyse.models.track.plans import Plan, habits, seat_plans
from bgb_analyse.models.track.play import follow, play
from bgb_analyse.models.track.settings import program_for
from bgb_analyse.models.track.story import narrate
from bgb_analyse.rules.setting import Values


class TrackGame(Game[Plan]):
    """Plays any game that the track settings can describe."""

    def __init__(self, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self.program = program_for(values)
        self.board = make_board(self.program, players)
        self.opening = opening(self.program, players)
        self.styles = {"random": "Tosses a coin.", "typical": "Has the table's habits."}

    def player(self, style: str) -> Plan:
        return habits(self.program, style)

    def plans(self, seats: Sequence[Plan] | None = None) -> Plans:
        """The seats' plans as arrays; by default, a table of `style`."""
        seats = seats or [self.player(self.style)] * self.players
        stand_in = [habits(self.program, self.style)] if self.players == 1 else []
        return seat_plans(self.program, [*seats, *stand_in])

    def accounts(self, seats: Sequence[Plan], seed: int, numbers: range) -> Records:
        """The `Account` of each match."""
        return play(self.board, self.opening, self.plans(seats), seed, numbers)

    def follow(
        self, seats: Sequence[Plan] | None, seed: int, numbers: range, cells: Ints
    ) -> tuple[Records, Ints]:
        """The accounts, and some cells of each match at every question; see `play.Log`."""
        return follow(self.board, self.opening, self.plans(seats), seed, numbers, cells)

    def play(self, seats: Sequence[Plan], seed: int, numbers: range) -> Matches:
        accounts = self.accounts(seats, seed, numbers)
        lengths = {name: accounts[name] for name in ("turns", "rounds", "seconds")}
        if self.board.code["cards"].any():
            lengths["cards"] = accounts["cards"]
        counts = [accounts[name][:, : self.players] for name in ("claims", "lies", "lies")]
        claims = np.stack(counts, axis=2) if self.tables else None
        return Matches(self.wins(accounts), lengths, self._averages(accounts), claims)

    def wins(self, accounts: Records) -> Floats:
        """Each seat's share of each match."""
        winners = accounts["winners"][:, None] >> np.arange(self.players) & 1
        shares: Floats = winners / np.maximum(winners.sum(axis=1, keepdims=True), 1)
        return shares

    def _averages(self, accounts: Records) -> dict[str, Floats]:
        averages = {}
        finished = accounts["ending"] == codes.WON
        if self.players > 1:
            waits = np.where(finished & (accounts["waits"] > 0), accounts["waits"], np.nan)
            averages["waiting.minutes.mean"] = accounts["waited"] / 60 / waits
        if self.board.setup.limited.any():
            averages["supply.dry"] = (accounts["refused"] != 0).astype(float)
        if self.players > 2:
            early = np.where(finished & (accounts["first_out_round"] > 0), 1, np.nan)
            out_at = early * accounts["first_out_seconds"] / 60
            averages["first_out.minutes.mean"] = out_at
            averages["first_out.rounds.mean"] = early * accounts["first_out_round"]
            averages["first_out.wait.mean"] = accounts["seconds"] / 60 - out_at
        return averages

    def tell(self, seats: Sequence[Plan], seed: int, number: int) -> Sequence[Move]:
        only_options = np.zeros(0, np.int64)
        [account], rows = self.follow(seats, seed, range(number, number + 1), only_options)
        return narrate(self.program, self.players, rows[:-1, 0].tolist(), account)
