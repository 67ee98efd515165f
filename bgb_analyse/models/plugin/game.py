"""A plugin's game at one table size, as the analysis sees it."""

from collections.abc import Iterator, Sequence
from functools import partial

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.interface import Game, Matches, WinChances
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.story import Move
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.threads import once, stop_if_abandoned
from bgb_analyse.models.plugin.graph import Graph, Plan, list_states
from bgb_analyse.models.plugin.learning import learn
from bgb_analyse.models.plugin.matches import Match, play_match, tabulate, tell
from bgb_analyse.models.plugin.players import Player, at_random, following, lying_at, never_lying
from bgb_analyse.models.plugin.referee import Node, Referee
from bgb_analyse.models.plugin.source import Source, quoted
from bgb_analyse.models.plugin.stages import StagedGame
from bgb_analyse.rules.setting import Values
from bgb_analyse.solve.chain_figures import chain_evidence, trap_findings
from bgb_analyse.solve.figures import BY_STAGES, duel_evidence
from bgb_analyse.solve.solution import Solution, UnsolvableGameError

_MATCH_COUNTS = (200, 400, 1_000, 2_000, 4_000, 10_000, 20_000, 40_000)
"""Few and round, so that two versions of a game mostly play the same matches."""
_STEPS_LISTED, _STEPS_UNLISTED = 2_000_000, 600_000
"""Throws and choices for each figure. A listed game plays several times faster."""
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
                return self.best_replies("typical", honest=False)[0]
            case "perfect":
                try:
                    return following(self._solved(None)[1])
                except UnsolvableGameError as why:
                    message = "No table can play this game perfectly. Set another table.style."
                    raise InputError(message, why.note) from None
        return Player(partial(self._referee.habit, style)) if style in self._habits else at_random()

    def play(self, seats: Sequence[Player], seed: int, numbers: range) -> Matches:
        """Play the plugin's rules."""
        return tabulate(self._matches(seats, seed, numbers), self.players)

    def tell(self, seats: Sequence[Player], seed: int, number: int) -> Sequence[Move]:
        """The very match that `play` plays, in the plugin's words."""
        return list(tell(self._referee, self._match(seed, seats, number)))

    @once
    def best_replies(self, table: str, *, honest: bool) -> Sequence[Player]:
        """The best reply where it can be worked out, or else a learnt one and where it began."""
        opponent = self.player(table)
        try:
            graph, stages = self._stages()
            others = graph.plan(opponent.odds)
            plans = [stages.best_reply(others, seat, honest=honest) for seat in range(self.players)]
        except UnsolvableGameError:
            learner = self.player("honest" if honest else "typical")
            play = partial(self._match, self.budget.training_seed())
            seats = [opponent] * self.players
            return [learn(play, seats, learner, self.matches, honest=honest), learner]
        by_seat = [following(plan) for plan in plans]
        return [Player(lambda view: by_seat[view.seat].odds(view))]

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Player:
        """The typical player with another rate of lying."""
        return lying_at(self.player("typical"), lie_rate)

    def chain(self) -> Evidence:
        """The exact chain, or a note that the game is too large for one."""
        notes = tuple(self._notes())
        if not (graph := self._graph()):
            size = count_of(self.players, "player")
            headline = f"With {size} the game is too large to list, so all its figures are sampled."
            return Evidence(findings=(Finding("unlisted", headline, self._doubt()),), notes=notes)
        chain = graph.chain(graph.plan(self.player(self.style).odds))
        found = chain_evidence(chain, graph.sources, graph.costs(*self._pace))
        traps = trap_findings(chain, lambda at: quoted("The likeliest trap", graph.nodes[at].state))
        return Evidence(found.figures, found.distributions, (), traps, found.notes + notes)

    def perfect(self) -> Evidence:
        """Perfect play for two players, or a note that says why not."""
        if not self._chooses:
            return Evidence()
        try:
            self._solved(None)
            claims = any(lie is not None for view in self._stages()[0].views for lie in view.lies)
            return duel_evidence(lambda seat: self._solved(seat)[0], BY_STAGES, has_claims=claims)
        except UnsolvableGameError as why:
            return Evidence(notes=(why.note,))

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """As a spectator who sees every secret would put them."""
        if not (graph := self._graph()):
            return None
        player = self.player(self.style)
        chances = graph.chain(graph.plan(player.odds)).outcome_chances
        matches = self._matches([player] * self.players, seed, numbers)
        paths = [chances[[n.index for n in match.nodes]] for match in matches if any(match.shares)]
        return WinChances(paths, "exact")

    def _match(self, seed: int, seats: Sequence[Player], number: int) -> Match:
        return play_match(self._referee, self._start(), seats, seed, number)

    def _matches(self, seats: Sequence[Player], seed: int, numbers: range) -> Iterator[Match]:
        start = self._start()
        for number in numbers:
            stop_if_abandoned()
            yield play_match(self._referee, start, seats, seed, number)

    @once
    def _start(self) -> Node:
        graph = self._graph()
        return graph.nodes[0] if graph else self._referee.node(self._referee.start())

    @once
    def _graph(self) -> Graph | None:
        most = limits.PLUGIN_STATES * self._room, limits.PLUGIN_MOVES * self._room
        graph = list_states(self._referee, *most)
        # Asked now, since which views the referee meets later depends on what else is running.
        self._lies_are_forced = any(all(view.lies) for view in self._referee.views.values())
        return graph

    @once
    def _affordable_matches(self) -> int:
        seats, steps, matches = [self.player("typical")] * self.players, 0, 0
        while steps < _PILOT_STEPS:
            steps += len(self._match(0, seats, matches).nodes)
            matches += 1
        # Choices cost more than throws, and bring many more figures to measure.
        budget = (_STEPS_LISTED if self._graph() else _STEPS_UNLISTED) // (
            5 if self._chooses else 1
        )
        affordable = (count for count in _MATCH_COUNTS if count * steps <= budget * matches)
        return max(affordable, default=_MATCH_COUNTS[0])

    def _stages(self) -> tuple[Graph, StagedGame]:
        if isinstance(found := self._stages_or_why_not(), str):
            raise UnsolvableGameError(found)
        return found

    @once
    def _stages_or_why_not(self) -> tuple[Graph, StagedGame] | str:
        if not (graph := self._graph()):
            return "it has too many states to list"
        try:
            return graph, StagedGame(graph, limits.PLUGIN_MOVES * self._room)
        except UnsolvableGameError as why:
            return str(why)

    @once
    def _solved(self, honest_seat: int | None) -> tuple[Solution, Plan]:
        if self.players != 2:
            raise UnsolvableGameError("only games for two are solved")
        return self._stages()[1].solve(honest_seat)

    def _doubt(self) -> str:
        """Why the best players may be poor ones, if they may."""
        if self._chooses and self.players > 1 and isinstance(why := self._stages_or_why_not(), str):
            return (
                "The strong and best players are only the best found by trial and error, and true "
                f"experts may do far better: {why}."
            )
        return ""

    def _notes(self) -> Iterator[str]:
        if not self._graph():
            yield (
                f"The game is too large to list (over {limits.PLUGIN_STATES * self._room:,} states "
                f"or {limits.PLUGIN_MOVES * self._room:,} moves), so its figures are sampled from "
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
