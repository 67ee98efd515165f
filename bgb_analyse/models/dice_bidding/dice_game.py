"""Dice bidding as the analysis sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.chunks import in_chunks
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import BATCHES, exact
from bgb_analyse.analysis.interface import Game, Matches, WinChances
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.seating import Choices
from bgb_analyse.analysis.story import Move, Position
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import in_parallel, once
from bgb_analyse.models.dice_bidding import progress
from bgb_analyse.models.dice_bidding.chain import DiceChain
from bgb_analyse.models.dice_bidding.duel import exact_rounds, is_small_duel
from bgb_analyse.models.dice_bidding.hosting import Hosted
from bgb_analyse.models.dice_bidding.lies import Moves, what_lies_gain, which_lies
from bgb_analyse.models.dice_bidding.matches import ROUNDS, SCORE, TURNS, Sitting, blank_census
from bgb_analyse.models.dice_bidding.perfect import perfect_play
from bgb_analyse.models.dice_bidding.players import RANDOM, TRAINED, Player, as_one, habitual
from bgb_analyse.models.dice_bidding.referee import NOBODY
from bgb_analyse.models.dice_bidding.rules import DiceRules, rules_from
from bgb_analyse.models.dice_bidding.school import School, school_for
from bgb_analyse.models.dice_bidding.steps import Lumping, Sampler, explore
from bgb_analyse.models.dice_bidding.telling import tell_match
from bgb_analyse.models.dice_bidding.trying import try_lies
from bgb_analyse.models.dice_bidding.wording import call_thresholds, describe_lie, describe_styles
from bgb_analyse.rules.setting import Values

_MOST_STATES = (4_000, 20_000, 60_000)
"""Of a chain, by effort."""
_MOST_CHAIN_ROUNDS = 2_000_000
"""The chain keeps every round that it samples, so this bounds its memory."""
_LARGE_GAME = 30**2 * 6
"""Six players of Perudo. Larger games play fewer matches."""
_TRYING = 2000
"""The stage on whose seed lies are tried, so that their rounds are no match's own."""
_UNTRAINED = f"No player is trained for a round of over {limits.TRAINED_BIDS} possible bids."
_HOW_STEPS_ARE_FOUND = {
    "exact": "worked out over every pair of hands",
    "chain": "sampled round by round, and its intervals carry that error",
}


class DiceGame(Game[Player]):
    """One set of rules at one table size."""

    tables = TABLES
    costly = frozenset({"adapted"})
    timed = frozenset({"chain"})

    def __init__(self, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self.rules = rules_from(values, players)
        self.styles = describe_styles(values)
        self._trains = sum(self.rules.dice) * self.rules.faces <= limits.TRAINED_BIDS
        if not self._trains:
            self.styles = {name: how for name, how in self.styles.items() if name != "strong"}
        self.what_is_a_lie = describe_lie(values)
        dice = sum(self.rules.dice)
        # A match has about a round for each die, and a round's work grows with the bids.
        beyond = max(dice**2 * self.rules.faces / _LARGE_GAME, 1)
        self.usual_matches = max(round(24_000 / beyond), 2_000)
        self.chunk = max(round(40_000 / dice / beyond), 10)
        self.paces = {name: values[name] for name in ("pace.bid", "pace.reveal")}
        self.pace = np.array([*self.paces.values()], float)
        """Seconds for a turn and for a round."""
        self.heeds_solver = values["table.strong"] == "best"
        self._schools = [
            school_for(self.rules, budget, self.heeds_solver, training)
            for training in range(budget.by_effort(2, 4, 4))
        ]
        self._lumping = Lumping(self.rules)
        self._call_below = call_thresholds(values)
        self._lie_rate = values["table.lie_rate"]

    def matches_for(self, seats: Sequence[Player]) -> int:
        # A report makes many trials at fixed tables, and only a few among adapted players.
        adapted = any(player.twins for player in seats)
        return self.budget.matches or self.matches // (1 if adapted else 2)

    trial_matches_for = matches_for

    def player(self, style: str) -> Player:
        if style == "random":
            return Player(RANDOM)
        if style == "strong":
            if not self._trains:
                raise InputError(f"{_UNTRAINED} Choose another table.style.")
            return self._schools[0].strong(self.players)
        if style == "honest":
            return self.with_habits(0, None)
        return habitual(self._call_below[style], self._lie_rate)

    def best_replies(self, table: str, *, honest: bool) -> Sequence[Player]:
        if not self._trains:
            return []
        return [self._schools[0].reply(self.player(table), honest, self.players)]

    def adapted(self, honest_seat: int | None = None) -> Sequence[Player]:
        if not self._trains:
            return []
        player = self._adapted(honest_seat is not None)
        honest = as_one(replace(each, honest=True) for each in (player, *player.twins))
        return [honest if seat == honest_seat else player for seat in range(self.players)]

    @once
    def rival(self) -> Player | None:
        if not self._trains:
            return None
        return self._trained("a rival", lambda school: school.rival(self.players))

    def adapted_to(self, player: Player) -> Player | None:
        if not self._trains:
            return None
        return self._trained("against a dull rule", lambda s: s.wary(player, self.players))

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
        trainings = 1 + max(len(player.twins) for player in seats)
        scores = np.zeros(len(numbers), SCORE)
        for first in range(min(trainings, len(numbers))):
            sitting = self._sitting(seats, seed, numbers[first::trainings])
            sitting.play()
            scores[first::trainings] = sitting.scores
        now = scores["now"]
        return Matches(
            wins=(scores["winner"][:, None] == np.arange(self.players)).astype(float),
            lengths={"turns": now[:, TURNS], "rounds": now[:, ROUNDS], "seconds": _parts(now)},
            averages=self._waiting(scores) if len(set(seats)) == 1 else {},
            claims=scores["claims"][:, : self.players],
            trainings=trainings,
        )

    def tell(self, seats: Sequence[Player], seed: int, number: int) -> Sequence[Move]:
        return self.tell_to(None, seats, seed, number)

    def tell_to(
        self, seat: int | None, seats: Sequence[Player], seed: int, number: int
    ) -> Sequence[Move]:
        sitting = self._sitting(seats, seed, range(number, number + 1))
        return list(tell_match(self.rules, sitting, seat))

    def sit(
        self, seats: Sequence[Player], seat: int, seed: int, choices: Sequence[int]
    ) -> Position:
        return Hosted(self.rules, seats, seat).position(seed, Choices(choices))

    def chain(self) -> Evidence:
        chain, size = self._chain(), f"With {self.players} players the Markov chain"
        ends = {"unfinished": exact(0)} if _always_ends(self.rules) else {}
        if not chain:
            note = (
                f"{size} would have too many states (up to {self._lumping.most_states:,}), "
                "so length and seats rest on matches alone."
            )
            return Evidence(ends, notes=(note,))
        found = chain.evidence(self.pace)
        note = (
            f"{size} has {count_of(len(chain.states), 'state')} of who holds how many dice. "
            f"Its steps are {_HOW_STEPS_ARE_FOUND[chain.method]}."
        )
        exhibits = tuple(progress.exhibits(chain, self.pace))
        return Evidence(found.figures | ends, found.distributions, exhibits, notes=(note,))

    def perfect(self) -> Evidence:
        return perfect_play(self.rules, self.budget.effort) if self.players == 2 else Evidence()

    def insights(self) -> Evidence:
        return Evidence(notes=() if self._trains else (_UNTRAINED,))

    def lies(self) -> Evidence:
        if not (seats := self.adapted()):
            return Evidence()

        def count(numbers: range) -> Ints:
            sitting = self._sitting(seats, self.budget.seed, numbers)
            sitting.census = blank_census()
            sitting.play()
            return sitting.census

        trainings, watched = len(self._schools), range(self.matches // 3)
        counts = in_chunks(count, [watched[t::trainings] for t in range(trainings)], self.chunk)
        told = which_lies(Moves(sum(counts, blank_census()), self.players, trainings))
        return self._what_lies_gain(seats, "strong").followed_by(told)

    def typical_lies(self) -> Evidence:
        return self._what_lies_gain([self.player("typical")] * self.players, "typical")

    def _what_lies_gain(self, seats: Sequence[Player], who: str) -> Evidence:
        def tries(numbers: range) -> Records:
            players = [player.training(numbers.start) for player in seats]
            return try_lies(self.rules, players, self.budget.training_seed(_TRYING), numbers)

        trainings = 1 + len(seats[0].twins)
        tried = range(max(self.matches // (2 * self.players), BATCHES))
        spans = [tried[t::trainings] for t in range(trainings)]
        found = np.concatenate([*in_chunks(tries, spans, max(self.chunk // 10, 1))])
        return what_lies_gain(found, trainings, who, sheds=self.rules.loss == "winner")

    def win_chances(self, seed: int, numbers: range) -> WinChances:
        sitting = Sitting(self.rules, [self.player(self.style)] * self.players, seed, numbers)
        return progress.win_chances(sitting, self._lumping, self._chain())

    @once
    def _adapted(self, honest: bool) -> Player:
        if honest:
            return self._trained("with an honest seat", lambda s: s.wary(None, self.players))
        return self._trained("with all free to lie", lambda school: school.free(self.players))

    def _trained(self, what: str, train: Callable[[School], Player]) -> Player:
        label = f"Training {what} for {self.players}"
        return as_one(tracked(in_parallel(train, self._schools), len(self._schools), label))

    def _sitting(self, seats: Sequence[Player], seed: int, numbers: range) -> Sitting:
        """For matches that all fall to one training."""
        return Sitting(self.rules, [p.training(numbers.start) for p in seats], seed, numbers)

    @once
    def _chain(self) -> DiceChain | None:
        if self._lumping.most_states > self.budget.by_effort(*_MOST_STATES):
            return None
        player = self.player(self.style)
        if player.kind != TRAINED and is_small_duel(self.rules):
            return DiceChain(
                self._lumping,
                explore(self._lumping, partial(exact_rounds, self.rules, player)),
                None,
            )
        matches = min(self.matches, _MOST_CHAIN_ROUNDS // sum(self.rules.dice))
        sampler = Sampler(self._lumping, player, self.budget.training_seed(), matches)
        return DiceChain(self._lumping, explore(self._lumping, sampler), matches)

    def _waiting(self, scores: Records) -> dict[str, Floats]:
        waits, own_turn = scores["waits"][:, None], np.eye(2)[TURNS]
        spans = np.where(waits > 0, scores["waited"] / waits.clip(1) - own_turn, np.nan)
        waiting = _parts(spans) / 60
        if self.rules.loss == "winner":  # nobody is ever out
            return {"waiting.minutes.mean": waiting}
        out = np.where(scores["winner"][:, None] == NOBODY, np.nan, scores["first_out"])
        return {
            "waiting.minutes.mean": waiting,
            "first_out.rounds.mean": out[:, ROUNDS],
            "first_out.minutes.mean": _parts(out) / 60,
            "first_out.wait.mean": _parts(scores["now"] - out) / 60,
        }


def _parts(counts: Floats) -> Floats:
    """Turns and rounds as the parts of a time. Nothing else takes any."""
    return np.pad(counts, ((0, 0), (1, 0)))


def _always_ends(rules: DiceRules) -> bool:
    """Whether even a match of every possible bid in every round stays within the cap on turns."""
    longest = sum(dice * rules.faces + 1 for dice in range(2, sum(rules.dice) + 1))
    regains = rules.exact_call == "calza" and rules.has_exact_calls
    return not regains and longest <= limits.TURNS
