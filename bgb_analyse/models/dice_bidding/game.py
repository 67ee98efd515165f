"""Dice bidding as the analysis sees it."""

from collections.abc import Mapping, Sequence

import numpy as np

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.game import Floats, Game, Matches
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.story import Move
from bgb_analyse.models.dice_bidding.matches import ROUNDS, TURNS, Sitting
from bgb_analyse.models.dice_bidding.players import RANDOM, Player, habitual
from bgb_analyse.models.dice_bidding.referee import NOBODY
from bgb_analyse.models.dice_bidding.rules import rules_from
from bgb_analyse.models.dice_bidding.telling import tell_match
from bgb_analyse.models.dice_bidding.wording import call_thresholds, describe_lie, describe_styles
from bgb_analyse.rules.setting import Values


class DiceGame(Game[Player]):
    """One set of rules at one table size."""

    tables = TABLES
    usual_matches = 20_000

    def __init__(self, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self.rules = rules_from(values, players)
        self.styles = describe_styles(values)
        self.what_is_a_lie = describe_lie(values)
        self.chunk = max(50, 40_000 // sum(self.rules.dice))
        self.pace = np.array([values["pace.bid"], values["pace.reveal"]], float)
        """Seconds for a turn and for a round."""
        self._call_below = call_thresholds(values)
        self._lie_rate = values["table.lie_rate"]

    def player(self, style: str) -> Player:
        if style == "random":
            return Player(RANDOM)
        if style == "honest":
            return self.with_habits(0, None)
        return habitual(self._call_below[style], self._lie_rate)

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Player:
        return habitual(self._call_below["typical"], lie_rate)

    def simple_players(self) -> Mapping[str, Player]:
        return {
            "call every bid that your own dice do not make true": habitual(2, 0),
            "call only a bid that cannot be true": habitual(-1, self._lie_rate),
            "always bid on a face that you do not hold": self.with_habits(1, None),
            "never lie": self.player("honest"),
        }

    def play(self, seats: Sequence[Player], seed: int, numbers: range) -> Matches:
        sitting = Sitting(self.rules, seats, seed, numbers)
        sitting.play()
        scores = sitting.scores
        now = scores["now"]
        return Matches(
            wins=(scores["winner"][:, None] == np.arange(self.players)).astype(float),
            lengths={"turns": now[:, TURNS], "rounds": now[:, ROUNDS], "seconds": now @ self.pace},
            averages=self._waiting(sitting) if len(set(seats)) == 1 else {},
            claims=scores["claims"][:, : self.players],
        )

    def tell(self, seats: Sequence[Player], seed: int, number: int) -> Sequence[Move]:
        sitting = Sitting(self.rules, seats, seed, range(number, number + 1))
        return list(tell_match(self.rules, sitting))

    def _waiting(self, sitting: Sitting) -> dict[str, Floats]:
        scores, minutes = sitting.scores, self.pace / 60
        waits = (scores["goes"] - 1).clip(0).sum(axis=1)
        spans = (scores["last_go"] - scores["first_go"]).sum(axis=1) @ minutes
        waiting = np.where(waits > 0, spans / waits.clip(1) - minutes[TURNS], np.nan)
        if self.rules.loss == "winner":  # nobody is ever out
            return {"waiting.minutes.mean": waiting}
        out = np.where(scores["winner"][:, None] == NOBODY, np.nan, scores["first_out"])
        return {
            "waiting.minutes.mean": waiting,
            "first_out.rounds.mean": out[:, ROUNDS],
            "first_out.minutes.mean": out @ minutes,
            "first_out.wait.mean": (scores["now"] - out) @ minutes,
        }
