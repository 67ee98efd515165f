"""A track game at one size of table, as the analysis sees it."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Exhibit
from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.analysis.interface import Game, Matches, WinChances
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.story import Move
from bgb_analyse.analysis.trial import trial
from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.threads import once
from bgb_analyse.models.track import codes, replies, stopping
from bgb_analyse.models.track.advice import Adviser
from bgb_analyse.models.track.alone import Process, explore
from bgb_analyse.models.track.board import make_board, opening
from bgb_analyse.models.track.chains.study import ChainStudy
from bgb_analyse.models.track.insights import kinds_of_lie, maps, stopping_rules
from bgb_analyse.models.track.machine import Plans
from bgb_analyse.models.track.observations import observe
from bgb_analyse.models.track.plans import Plan, habits, seat_plans, with_rate
from bgb_analyse.models.track.play import follow, play
from bgb_analyse.models.track.program import Decision
from bgb_analyse.models.track.settings import program_for
from bgb_analyse.models.track.story import narrate
from bgb_analyse.models.track.styles import styles_of, what_is_a_lie
from bgb_analyse.rules.setting import Values

_PILOT_MATCHES = 40
_QUESTIONS_FOR_A_TABLE = 20_000_000
_QUESTIONS_FOR_A_TRIAL = 2_000_000
_QUESTIONS_IN_A_CHUNK = 2_000_000
"""Work is counted in questions, so that a long game gets fewer matches and not a longer wait."""


class TrackGame(Game[Plan]):
    """Plays any game that the track settings can describe."""

    challenge_rates = (0.0, 0.25, 0.5, 1.0)

    def __init__(self, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self.program = program_for(values)
        self.board = make_board(self.program, players)
        self.opening = opening(self.program, players)
        self.styles = styles_of(self.program, solved=self._is_solved)
        if self.program.named("lie") and players > 1:
            self.tables, self.what_is_a_lie = TABLES, what_is_a_lie(self.program)

    @property
    def _is_solved(self) -> bool:
        return self.players == 2 and stopping.is_plain_push_race(self.program)

    @once
    def _pilot(self) -> Records:
        """A few matches, to learn how long one is. Any seed gets the same budget from them."""
        return self.accounts([self.player("typical")] * self.players, 0, range(_PILOT_MATCHES))

    @property
    def questions(self) -> float:
        """Roughly how many questions a match has."""
        return float(self._pilot()["questions"].mean())

    def _affordable(self, usual: int, questions: int) -> int:
        """Halving keeps the count the same under small changes of the rules."""
        while usual * self.questions > questions and usual > 2 * BATCHES:
            usual //= 2
        by_effort = self.budget.by_effort(
            max(usual // 5, min(usual // 2, 1_000)), usual, usual * 10
        )
        return self.budget.matches or max(by_effort, BATCHES)

    @property
    def matches(self) -> int:
        return self._affordable(self.usual_matches, _QUESTIONS_FOR_A_TABLE)

    @property
    def trial_matches(self) -> int:
        return self._affordable(self.usual_matches // 2, _QUESTIONS_FOR_A_TRIAL)

    @property
    def chunk(self) -> int:  # type: ignore[override]
        return min(ceil(_QUESTIONS_IN_A_CHUNK / self.questions), 5_000)

    @once
    def player(self, style: str) -> Plan:
        if style == "strong" and self.program.decisions:
            return self.reply("typical", tuple(self.program.named("lie")))
        return habits(self.program, style)

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Plan:
        plan = with_rate(self.program, self.player("typical"), "lie", lie_rate)
        if challenge_rate is None:
            return plan
        return with_rate(self.program, plan, "challenge", challenge_rate)

    def simple_players(self) -> Mapping[str, Plan]:
        return replies.rules_of_thumb(self.program, self.player("typical"))

    def best_replies(self, table: str, *, honest: bool) -> Sequence[Plan]:
        return [self.reply(table, () if honest else tuple(self.program.named("lie")))]

    @once
    def reply(self, table: str, lying_on: tuple[str, ...]) -> Plan:
        """The best plan found against a table, for a player who lies only on these claims."""
        if self._is_solved:
            return {Decision("push"): self._stopping().pushes}
        adviser, others = self.adviser(table), self.player(table)
        plan = replies.first_guess(self.program, others, adviser, lying_on)
        # Good advice leaves less to gain by tuning.
        questions = self.budget.by_effort(1, 6, 100) * 1_000_000 / (3 if adviser else 1)
        afforded, fewest = questions / self.questions, self.budget.by_effort(500, 1_500, 10_000)
        if self.players == 1 or afforded < 2 * fewest:
            return plan
        trying = replies.changes(self.program, adviser, lying_on)[: int(afforded / fewest) - 1]
        matches, seed = int(afforded / (len(trying) + 1)), self.budget.training_seed()
        return replies.tuned(
            plan, trying, lambda tried: trial(self, tried, others, seed=seed, matches=matches).win
        )

    @once
    def adviser(self, table: str) -> Adviser | None:
        """Advice from a lone player's race, where the game is one and is small enough."""
        process = self._process()
        if process is None:
            return None
        return Adviser(process, self.player(table), self.players, self._pilot()["rounds"].mean())

    @once
    def _process(self) -> Process | None:
        rules = self.program.rules
        return explore(self.program) if rules.goal and not rules.rounds else None

    @once
    def _stopping(self) -> stopping.Stopping:
        return stopping.solve(self.program)

    @once
    def chain_study(self) -> ChainStudy:
        """The game's Markov chain, which is solved when first asked."""
        return ChainStudy(self)

    def chain(self) -> Evidence:
        return self.chain_study().evidence()

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        return self.chain_study().win_chances(seed, numbers)

    def perfect(self) -> Evidence:
        if not self._is_solved:
            return Evidence()
        setup = self.board.setup
        first, second = setup.goal - self.opening["counters"][0, :2, setup.ranked_by]
        return stopping.perfect_play(self._stopping(), first, second)

    def insights(self) -> Evidence:
        seen = observe(self)
        advice: tuple[Exhibit, ...] = (*kinds_of_lie(self), *maps(self), *stopping_rules(self))
        return Evidence(exhibits=(*advice, *seen.exhibits), findings=seen.findings)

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
        finished, has_lives = accounts["ending"] == codes.WON, self.board.setup.lives != codes.NONE
        if self.players > 1:
            waits = np.where(finished & (accounts["waits"] > 0), accounts["waits"], np.nan)
            averages["waiting.minutes.mean"] = accounts["waited"] / 60 / waits
        elif self.board.setup.rounds or self.program.uses(codes.DROP_OUT) or has_lives:
            averages["lost"] = (accounts["ending"] == codes.LOST).astype(float)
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
