"""A plugin's game at one table size, as the analysis sees it. The solving is all `solve`'s."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

import numpy as np
from msgspec.structs import replace

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.interface import Game, Matches, WinChances
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.seating import Choices
from bgb_analyse.analysis.story import Move, Position
from bgb_analyse.analysis.trial import trial
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.threads import once, stop_if_abandoned
from bgb_analyse.models.plugin.hosting import position
from bgb_analyse.models.plugin.learning import learn_reply
from bgb_analyse.models.plugin.listing import Listing, list_states
from bgb_analyse.models.plugin.playing import (
    Match,
    Player,
    at_random,
    lying_at,
    never_lying,
    play_match,
    tabulate,
    tell,
)
from bgb_analyse.models.plugin.referee import Node, Referee
from bgb_analyse.models.plugin.source import Source, quoted
from bgb_analyse.rules.setting import Values
from bgb_analyse.solve.best_reply import best_reply_to_table
from bgb_analyse.solve.figures import TableChain, perfect_play
from bgb_analyse.solve.graph import StateGraph
from bgb_analyse.solve.solution import UnsolvableGameError
from bgb_analyse.solve.views import chances_by_move, with_public_states

_MATCH_COUNTS = (200, 400, 1_000, 2_000, 4_000, 10_000, 20_000, 40_000)
"""Few and round, so that two versions of a game mostly play the same matches."""
_STEPS_LISTED, _STEPS_UNLISTED = 2_000_000, 600_000
"""Throws and choices for each figure. A listed game plays several times faster."""
_STEPS_OF_PRACTICE = (24_000, 120_000, 1_200_000)
"""By effort, for each learnt player."""
_PILOT_STEPS = 5_000


class PluginGame(Game[Player]):
    """Lists the game's states if it can, and otherwise only plays it."""

    chunk = 500

    def __init__(self, source: Source, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self._referee = Referee(source, values, players)
        self.paces = {name: values[name] for name in ("pace.throw", "pace.decision")}
        self._pace = values["pace.throw"], values["pace.decision"]
        self._room = budget.by_effort(1, 1, 10)
        self._most_moves = limits.PLUGIN_MOVES * self._room
        self._chooses = source.defines("view")
        self._habits = source.plugin.tables
        self._lies_are_forced = False
        self.styles = _styles(source, self.style)
        if source.plugin.lie and players > 1:
            self.what_is_a_lie = source.plugin.lie
            self.tables = [table for table in TABLES if table in self.styles]

    @property
    def usual_matches(self) -> int:  # type: ignore[override]
        """As many as a fixed number of steps allows, going by a few matches."""
        return self._affordable_matches()

    @property
    def trial_matches(self) -> int:
        """Fewer, as there are many trials."""
        return self.budget.matches or self.matches // 2

    @once
    def player(self, style: str) -> Player:
        """One of `styles`."""
        match style:
            case "honest":
                return never_lying(self.player("typical"))
            case "strong":
                return self._strong()
            case "perfect":
                evidence, player = self._solved()
                if not player:
                    message = "No table can play this game perfectly. Set another table.style."
                    raise InputError(message, *evidence.notes)
                return player
        return Player(partial(self._referee.habit, style)) if style in self._habits else at_random()

    def play(self, seats: Sequence[Player], seed: int, numbers: range) -> Matches:
        """Play the plugin's rules."""
        return tabulate(self._matches(seats, seed, numbers), self.players)

    def tell(self, seats: Sequence[Player], seed: int, number: int) -> Sequence[Move]:
        """The very match that `play` plays, in the plugin's words."""
        return list(tell(self._referee, self._match(seed, seats, number)))

    def sit(
        self, seats: Sequence[Player], seat: int, seed: int, choices: Sequence[int]
    ) -> Position:
        """The person is shown their `view`, and no more."""
        play = partial(self._match, seed, number=0)
        return position(self._referee, play, seats, seat, Choices(choices))

    @once
    def best_replies(self, table: str, *, honest: bool) -> Sequence[Player]:
        """The best reply where it can be worked out, or else a learnt one and where it began."""
        if isinstance(best := self._best_reply(table, honest), Player):
            return [best]
        learner = self.player("honest" if honest else "typical")
        play = partial(self._match, self.budget.training_seed())
        seats = [self.player(table)] * self.players
        steps, seed = self.budget.by_effort(*_STEPS_OF_PRACTICE), self.budget.training_seed()
        return [learn_reply(play, seats, learner, steps, seed, honest=honest), learner]

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Player:
        """The typical player with another rate of lying."""
        return lying_at(self.player("typical"), lie_rate)

    def chain(self) -> Evidence:
        """The exact chain, or a note that the game is too large for one."""
        notes = tuple(self._notes())
        if not (chain := self._chain()):
            size = count_of(self.players, "player")
            headline = f"With {size} the game is too large to list, so all its figures are sampled."
            return Evidence(findings=(Finding("unlisted", headline, self._doubt()),), notes=notes)
        found = chain.evidence(lambda at: quoted("The likeliest trap", self._node(at).state))
        return replace(found, notes=found.notes + notes)

    def perfect(self) -> Evidence:
        """Perfect play for two players, or a note that says why not."""
        return self._solved()[0] if self._chooses else Evidence()

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """As a spectator who sees every secret would put them."""
        if not (chain := self._chain()):
            return None
        matches = self._matches([self.player(self.style)] * self.players, seed, numbers)
        won = (match for match in matches if any(match.shares))
        return chain.win_chances(np.array([node.index for node in each.nodes]) for each in won)

    def _strong(self) -> Player:
        """Learning may fail, and then the player that it began from is the better."""
        replies, table = self.best_replies("typical", honest=False), self.player("typical")
        if len(replies) == 1:
            return replies[0]
        seed = self.budget.training_seed(1)
        return max(replies, key=lambda each: trial(self, each, table, seed=seed).win.value)

    def _match(self, seed: int, seats: Sequence[Player], number: int) -> Match:
        return play_match(self._referee, self._start(), seats, seed, number)

    def _matches(self, seats: Sequence[Player], seed: int, numbers: range) -> Iterator[Match]:
        start = self._start()
        for number in numbers:
            stop_if_abandoned()
            yield play_match(self._referee, start, seats, seed, number)

    @once
    def _start(self) -> Node:
        return self._node(1) if self._listing() else self._referee.node(self._referee.start())

    def _node(self, state: int) -> Node:
        listing = self._listing()
        assert listing
        return listing.nodes[state]

    @once
    def _listing(self) -> Listing | None:
        listing = list_states(self._referee, self._most_moves)
        # Asked now, since which views the referee meets later depends on what else is running.
        self._lies_are_forced = any(all(view.lies) for view in self._referee.views.values())
        return listing

    @once
    def _affordable_matches(self) -> int:
        seats, steps, matches = [self.player("typical")] * self.players, 0, 0
        while steps < _PILOT_STEPS:
            steps += len(self._match(0, seats, matches).nodes)
            matches += 1
        # Choices cost more than throws, and bring many more figures to measure.
        budget = (_STEPS_LISTED if self._listing() else _STEPS_UNLISTED) // (
            5 if self._chooses else 1
        )
        affordable = (count for count in _MATCH_COUNTS if count * steps <= budget * matches)
        return max(affordable, default=_MATCH_COUNTS[0])

    @once
    def _chain(self) -> TableChain | None:
        if not (listing := self._listing()):
            return None
        graph = listing.played_by(self.player(self.style), listing.graph)
        in_full = len(graph.mover) <= limits.PLUGIN_STATES * self._room + 1
        return TableChain(graph, self._pace, self.budget, inf if in_full else None)

    @once
    def _solvable(self) -> tuple[Listing, StateGraph]:
        if not (listing := self._listing()):
            raise UnsolvableGameError("it has too many states to list")
        return listing, with_public_states(listing.graph, self._most_moves)

    @once
    def _solved(self) -> tuple[Evidence, Player | None]:
        try:
            if self.players != 2:
                raise UnsolvableGameError("only games for two are solved")
            listing, graph = self._solvable()
        except UnsolvableGameError as why:
            return Evidence(notes=(why.note,)), None
        evidence, strategy = perfect_play(graph, self.budget, self._place)
        return evidence, listing.player(chances_by_move(graph, strategy)) if strategy else None

    @once
    def _best_reply(self, table: str, honest: bool) -> Player | str:
        """For any seat. Or else why it cannot be worked out."""
        try:
            listing, graph = self._solvable()
            graph = listing.played_by(self.player(table), graph)
            chances = np.zeros(len(graph.chance))
            for seat in np.unique(graph.mover[graph.mover >= 0]).tolist():
                chances += best_reply_to_table(graph, seat, honest=honest)
        except UnsolvableGameError as why:
            return str(why.shown(self._place))
        return listing.player(chances)

    def _place(self, state: int) -> str:
        node = self._node(state)
        if node.view:
            return quoted(f"That is where seat {node.seat + 1} has the view", node.view.seen)
        return quoted("That is at the state", node.state)

    def _doubt(self) -> str:
        """Why the best players may be poor ones, if they may."""
        matters = self._chooses and self.players > 1
        if matters and isinstance(why := self._best_reply("typical", False), str):
            return (
                "The strong players are only the best found by trial and error, and people "
                f"may do far better: {why}."
            )
        return ""

    def _notes(self) -> Iterator[str]:
        if not self._listing():
            yield (
                f"The game is too large to list (over {self._most_moves // 2:,} states "
                f"or {self._most_moves:,} moves), so its figures are sampled from "
                f"{self.matches:,} matches, and lead changes and comebacks are not measured."
            )
        if doubt := self._doubt():
            yield doubt
        if self._lies_are_forced:
            yield "At times every legal move is a lie. There even an honest player tells one."


def _styles(source: Source, style: str) -> dict[str, str]:
    if not source.defines("view"):
        return dict.fromkeys(("typical", "random"), "Has no choices to make.")
    styles = {
        "typical": "Picks any legal move at random, since the plugin names no tables.",
        **source.plugin.tables,
        "random": "Picks any legal move at random.",
        "strong": "The best reply found to a typical table, seeing only what its seat sees.",
    }
    if source.plugin.lie:
        styles["honest"] = "The typical player, never lying where there is an honest move."
    if style == "perfect":
        styles["perfect"] = "Plays an equilibrium, which no opponent can exploit."
    return styles
