"""The named players of a script: what the learner, the solver and the script's habits make."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import brentq

from bgb_analyse.common.threads import in_parallel, once
from bgb_analyse.language.script import Script
from bgb_analyse.machine import memory
from bgb_analyse.players.playing import FREE_CLAIMS, FREE_LIES
from bgb_analyse.players.school import School, each_seat
from bgb_analyse.players.solved import Playbook
from bgb_analyse.players.table import Player
from bgb_analyse.players.view import DULL, HONEST, SUSPICIOUS, TRUSTING

STRONG = (
    "Plays perfectly where the game is solved. Elsewhere, has practised at length by self-play "
    "and, if nothing is hidden, looks ahead where that wins more. The best found, not proved the "
    "best."
)
ALWAYS = 60.0
"""Added to a logit, it outweighs all else."""
_TEMPER = float(np.log(3))
_SLIPS = (1, 0.5, 0.25, 0)
"""Sharpnesses to fall back through, until matches end."""
_MOST_STALLED = 0.01
_WORK_FOR_A_RATE, _WORK_FOR_STALLS, _PILOT_MATCHES = 2_000_000, 30_000_000, 4_000
_LOOKS_AHEAD = 48
_SEARCH_TRIAL_WORK = 600_000_000
_WORTH_ITS_TIME = 0.03
"""What search must gain, since it leaves time for far fewer matches."""


def describe_styles(script: Script, lie_rate: float | None) -> dict[str, str]:
    """How each named player plays."""
    if not script.chooses:
        return dict.fromkeys(("typical", "random"), "Has no choices to make.")
    if not script.has_winners:
        aimless = "Has nothing to win, and so picks at random"
        habits = " wherever the script has no habit" * script.habits
        return {"random": "Picks any legal move at random.", "typical": f"{aimless}{habits}."}
    learnt = "has practised a little by self-play, and still makes slips"
    typical = f"Follows the script's habits and, where it has none, {learnt}."
    if script.all_habits or not script.habits:
        typical = "Follows the script's habits." if script.habits else f"{learnt.capitalize()}."
    if lie_rate is not None:
        typical += (
            f" A table of them lies on about {lie_rate:.0%} of the claims that could have been "
            "honest, mostly where a lie helps most."
        )
    styles = {"random": "Picks any legal move at random.", "typical": typical}
    if script.claims:
        styles |= {
            "honest": "A typical player who lies only when every move is a lie.",
            "trusting": "A typical player with a third of the odds of challenging a claim.",
            "suspicious": "A typical player with three times the odds of challenging a claim.",
        }
    return styles | {"strong": STRONG}


class Styles:
    """Makes each player when it is first wanted."""

    def __init__(
        self, school: School, lie_rate: float | None, playbook: Callable[[], Playbook | None]
    ) -> None:
        self.school, self._lie_rate, self._playbook = school, lie_rate, playbook
        self._table, self._script = school.table, school.table.machine.script

    @once
    def named(self, style: str) -> Player:
        """One of those that `describe_styles` lists, but for the random one."""
        if style == "strong":
            return self._strong()
        typical = self._typical()
        return {
            "typical": typical,
            "honest": replace(typical, known_as=HONEST),
            "trusting": replace(typical, known_as=TRUSTING, challenging=-_TEMPER),
            "suspicious": replace(typical, known_as=SUSPICIOUS, challenging=_TEMPER),
        }[style]

    def dull(self) -> dict[str, Player]:
        """Typical players but for one rule that takes no thought."""
        known = replace(self._typical(), known_as=DULL)
        rules = {"lie whenever you can": replace(known, lying=ALWAYS)}
        if self._table.survey().has_challenges:
            rules["challenge every claim"] = replace(known, challenging=ALWAYS)
            rules["never challenge"] = replace(known, challenging=-ALWAYS)
        return rules | {"never lie": self.named("honest")}

    @once
    def lying_at(self, rate: float) -> Player:
        """The typical player, with another rate of lying."""
        return self._lying_at(self._typical(), rate)

    @once
    def _typical(self) -> Player:
        """As noisy as it takes for matches to end. If none do, it is no use being noisier."""
        if self._script.all_habits:
            return Player(by_habit=True)
        casual, tried = replace(self.school.casual(), by_habit=True), []
        for sharpness in _SLIPS:
            player = replace(casual, sharpness=sharpness)
            player = player if self._lie_rate is None else self._lying_at(player, self._lie_rate)
            tried.append((self._stalled(player), -sharpness, player))
            if tried[-1][0] <= _MOST_STALLED:
                break
        return min(tried, key=lambda each: each[:2])[2]

    def _stalled(self, player: Player) -> float:
        most_turns = self._table.survey().stall
        sitting = self._table.sit([replace(player, most_turns=most_turns)] * self._table.players)
        work = round(_WORK_FOR_STALLS * min(2 * self.school.effort, 1))
        played = sitting.play(0, range(_PILOT_MATCHES), work)
        return float((played.totals[memory.PC] >= 0).mean())

    def _lying_at(self, player: Player, rate: float) -> Player:
        """Shift the odds of every lie alike, so that the likeliest lies stay the likeliest."""
        if rate in (0, 1):
            return replace(player, lying=ALWAYS * (2 * rate - 1))
        short = replace(player, most_turns=self._table.survey().stall)

        @cache
        def excess(lying: float) -> float:
            sitting = self._table.sit([replace(short, lying=lying)] * self._table.players)
            counts = sitting.play(0, range(_PILOT_MATCHES), _WORK_FOR_A_RATE).counts.sum((0, 1))
            return float(counts[FREE_LIES] / max(counts[FREE_CLAIMS], 1) - rate)

        # Where no shift reaches the rate, as when nobody is ever free to lie, none is made.
        bound = next((b for b in (3.0, 12.0) if excess(-b) * excess(b) < 0), None)
        return replace(player, lying=brentq(excess, -bound, bound, xtol=0.1) if bound else 0)

    def _strong(self) -> Player:
        if playbook := self._playbook():
            return Player(playbook=playbook)
        learnt = self.school.strong()
        if self._script.program.secretive or self._script.claims:
            return learnt  # a search over guessed secrets never learns to bluff
        searcher = replace(learnt, looks_ahead=_LOOKS_AHEAD)
        return searcher if self._beats(searcher, learnt) else learnt

    def _beats(self, player: Player, table: Player) -> bool:
        """Whether it clearly wins more in a seat than the table's own player would."""
        players, work = self._table.players, int(_SEARCH_TRIAL_WORK * self.school.effort)

        def gains(seat: int) -> list[float]:
            seats = each_seat(player, table, players)[seat]
            numbers = range(seat * _PILOT_MATCHES, (seat + 1) * _PILOT_MATCHES)
            won = self._table.sit(seats).play(self.school.seed("search"), numbers, work // players)
            numbers = numbers[: len(won.counts)]
            usual = self._table.sit([table] * players).play(self.school.seed("search"), numbers)
            return list(won.totals.wins[:, seat] - usual.totals.wins[:, seat])

        gained = np.concatenate(list(in_parallel(gains, range(players))))
        return bool(gained.mean() > max(_WORTH_ITS_TIME, 2 * gained.std() / len(gained) ** 0.5))
