"""The everyday players of a track game: the tables that its script's `usually` reads."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from math import ceil

from bgb_analyse.analysis.wording import listed
from bgb_analyse.models.track.phrases import plain
from bgb_analyse.models.track.rules import Claim
from bgb_analyse.models.track.settings import DEFAULT_RATE, MOST_HELD
from bgb_analyse.models.track.usage import Usage
from bgb_analyse.models.track.writing.context import Context, weights
from bgb_analyse.players.table import Player
from bgb_analyse.players.view import DULL, SUSPICIOUS, TRUSTING

Hold = int | list[int]
"""The total at which to bank, or one for each standing from 0; later ones get the last."""

_TEMPERS = {"trusting": (0.5, TRUSTING), "suspicious": (2.0, SUSPICIOUS)}
_MOST_COMBINED = 3
_FINEST_AIM = 10**7
"""It is multiplied by a number of players."""


class EverydayPlayers:
    """Makes players who differ from the typical one in their rates."""

    def __init__(self, context: Context) -> None:
        self._context, self._usage, self._rules = context, context.usage, context.rules

    def tables(self, hold: Hold) -> dict[str, object]:
        """The typical player's, as the script has them."""
        leader = self._rules.values["table.leader_rate"]
        tables: dict[str, object] = {
            "hold_at": hold,
            "boasts": weights(self._rules.dice.chances),
            "aims": weights({"leader": leader, "anyone": 1 - leader}, _FINEST_AIM),
        }
        for claim in self._usage.lies:
            for kind in ("lie", "challenge"):
                tables |= self._table(kind, claim, table_rate(self._usage, kind, claim))
        return tables

    def player(self, style: str) -> Player:
        """Any style but the strong one."""
        typical = Player(by_habit=True)
        if style == "random":  # a lone player's stand-in follows the table even so
            return self.at_rate(Player(habits={"careless": [1]}), "challenge", 0.5)
        if style == "honest":
            return self.at_rate(typical, "lie", 0)
        scale, reputation = _TEMPERS.get(style, (1, 0))
        for claim in self._usage.lies if reputation else ():
            rate = min(scale * table_rate(self._usage, "challenge", claim), 1)
            typical = self.at_rate(typical, "challenge", rate, [claim])
        return replace(typical, known_as=reputation)

    def at_rate(
        self, player: Player, kind: str, rate: float, claims: Iterable[Claim] = ()
    ) -> Player:
        """The player with one rate of `lie` or `challenge`: on these claims, or else on all."""
        tables = [self._table(kind, claim, rate) for claim in claims or self._usage.lies]
        own = {name: [*table.values()] for each in tables for name, table in each.items()}
        return replace(player, habits={**player.habits, **own})

    def rules_of_thumb(self) -> dict[str, Player]:
        """Players who treat each kind of claim in one way, by a phrase that says how."""
        typical, claims = Player(by_habit=True, known_as=DULL), self._usage.lies
        honest, liar = (self.at_rate(typical, "lie", rate) for rate in (0, 1))
        players = {"never lie": honest, "always lie": liar}
        sizes = range(1, len(claims)) if len(claims) <= _MOST_COMBINED else (1,)
        for chosen in (chosen for size in sizes for chosen in combinations(claims, size)):
            lies = listed(
                [f"{f'claim a {c.needs}' if c.needs else 'lie'} on {c.title}" for c in chosen]
            )
            players[f"always {lies}, and otherwise tell the truth"] = self.at_rate(
                honest, "lie", 1, chosen
            )
        if any(claim.form == "roll" and not claim.needs for claim in claims):
            highest = {"boasts": [0] * (len(self._rules.dice.chances) - 1) + [1]}
            players["always claim the highest throw"] = replace(
                liar, habits={**liar.habits, **highest}
            )
        players["never challenge"] = self.at_rate(typical, "challenge", 0)
        players["always challenge"] = self.at_rate(typical, "challenge", 1)
        return players

    def _table(self, kind: str, claim: Claim, rate: float) -> dict[str, dict[str, int]]:
        yes, no = ("claim", "pass") if claim.needs else ("lie", "truth")
        yes, no = (yes, no) if kind == "lie" else ("challenge", "believe")
        return {f"{kind}s_on_{self._context.name(claim.name)}": weights({yes: rate, no: 1 - rate})}


def holding_at(total: int) -> Player:
    """The typical player, but banking at this total."""
    return Player(by_habit=True, habits={"hold_at": [total]})


def table_rate(usage: Usage, kind: str, claim: Claim) -> float:
    """How often a typical player lies, or challenges, on one claim."""
    rates = usage.rules.values[f"table.{kind}_rate"]
    if not isinstance(rates, Mapping):
        return float(rates)
    by_name = {plain(name): rate for name, rate in rates.items()}
    return float(by_name.get(claim.name, by_name.get("other", DEFAULT_RATE)))


def break_even(gain: float, risk: float) -> int:
    """The least total at which a throw that adds `gain` on average no longer pays."""
    return (
        max(min(ceil(gain / risk - 1e-9), MOST_HELD), 1)
        if risk > 1e-12
        else MOST_HELD
        if gain > 0
        else 1
    )


def describe_styles(usage: Usage) -> dict[str, str]:
    """Only those that differ in this game."""
    if not usage.decides:
        return dict.fromkeys(("random", "typical"), "Throws and moves: there is nothing to decide.")
    styles = {
        "random": "Settles every decision by the toss of a coin, and picks any player as a target.",
        "typical": f"{listed(_in_words(usage)).capitalize()}, whatever the position.",
    }
    if usage.lies:
        styles |= {
            "honest": "The typical player, but never lies where there is a choice.",
            "trusting": "The typical player, challenging half as often.",
            "suspicious": "The typical player, challenging twice as often.",
        }
    return styles


def what_is_a_lie(usage: Usage) -> str:
    """A sentence or two for the report."""
    claims = [claim for claim in usage.rules.claims.values() if claim.name in usage.claims]
    chosen = listed([claim.title for claim in claims if claim.optional])
    forced = [claim.title for claim in claims if not claim.optional]
    invented = f" On {listed(forced)} an invented answer is compulsory, so it is no lie."
    return (
        f"A lie is a false claim on {chosen}, made when the player could have told the truth or "
        f"kept quiet.{invented if forced else ''}"
    )


def _in_words(usage: Usage) -> list[str]:
    habits, values = [], usage.rules.values
    for kind, words in (("lie", "lies {} of the time"), ("challenge", "challenges {} of claims")):
        if rates := [table_rate(usage, kind, claim) for claim in usage.lies]:
            span = " to ".join(dict.fromkeys(f"{pick(rates):.0%}" for pick in (min, max)))
            habits.append(words.format(span))
    hold = plain_hold(usage)
    others = {
        "bank": f"banks at a total of {hold}"
        if hold
        else "banks once a throw risks as much as it adds",
        "re-roll": "throws again after a poor throw",
        "choice": "takes each choice half the time",
        "choose": f"aims at the leader {values['table.leader_rate']:.0%} of the time",
    }
    return habits + [words for kind, words in others.items() if usage.has(kind)] or [
        "picks any listener"
    ]


def plain_hold(usage: Usage) -> int | None:
    """`table.hold_at`, or its break-even total if the total is all that a push can lose."""
    rules, push = usage.rules, usage.rules.push
    if isinstance(held := rules.values["table.hold_at"], int):
        return held
    if usage.has("bank") and (
        push.bust or any(each.kind not in ("throw", "re-roll") for each in push.throw.phrases())
    ):
        return None
    risk = sum(chance for face, chance in rules.dice.chances.items() if face in push.bust_on)
    gain = sum(face * p for face, p in rules.dice.chances.items() if face not in push.bust_on)
    return break_even(gain, risk) if risk else MOST_HELD
