"""The one place that calls a plugin's methods. It checks every answer."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import fsum, isfinite
from typing import Any, TypeVar

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.models.plugin.source import PLUGIN_ERRORS, Source, crash, quoted
from bgb_analyse.plugin import Chance, Choice, End
from bgb_analyse.rules.setting import Values

T = TypeVar("T")

Odds = tuple[float, ...]
"""A chance for each move."""

DRAWS = 2**32
"""A random draw is a whole number below this."""

_ROUNDING = 1e-9


@dataclass(slots=True, eq=False)
class View:
    """A choice as its seat sees it. States that look alike share one."""

    seat: int
    seen: Hashable
    moves: tuple[Any, ...]
    lies: tuple[bool | None, ...]
    example: Hashable
    """A state that gives this view, for messages."""

    def allowed(self, *, honest: bool) -> list[int]:
        """The moves open to a player, honest ones first. With no honest move, any will do."""
        order = sorted(range(len(self.moves)), key=lambda move: bool(self.lies[move]))
        return [move for move in order if not (honest and self.lies[move])] or order


@dataclass(slots=True, eq=False)
class Node:
    """A state, and what happens at it: a throw has `odds`, a choice a `view`, an end `shares`."""

    state: Hashable
    seat: int = 0
    new_turn: bool = False
    moves: tuple[Any, ...] = ()
    odds: Odds = ()
    cuts: tuple[float, ...] = ()
    view: View | None = None
    false: tuple[bool, ...] = ()
    """Which of a choice's moves are untrue claims."""
    shares: tuple[float, ...] = ()
    """Of the win, by seat. All zeros once the match is known never to end."""
    following: Sequence["Node"] = ()
    """By move, once the game is listed."""
    index: int = -1


def cuts(odds: Iterable[float]) -> tuple[float, ...]:
    """Bisecting these with a draw picks a move, and never one that has no chance."""
    totals = list(accumulate(odds))
    return tuple(total / totals[-1] * DRAWS for total in totals)


class Referee:
    """A plugin's game with its settings, at one table size."""

    def __init__(self, source: Source, values: Values, players: int) -> None:
        self.source, self.players = source, players
        self.views: dict[tuple[int, Hashable], View] = {}
        self.most_views = limits.PLUGIN_STATES
        self._plugin = source.make(values, players)

    def start(self) -> Hashable:
        """The first state."""
        try:
            state: Hashable = self._plugin.start()
            again = self._plugin.start()
        except PLUGIN_ERRORS as error:
            raise crash(error, self.source.path) from error
        self._check_state(state, "start")
        if state != again:
            raise self._unsteady("start", state, again)
        return state

    def after(self, node: Node, move: int) -> Hashable:
        """The state that a move leads to."""
        try:
            state: Hashable = self._plugin.after(node.state, node.moves[move])
        except PLUGIN_ERRORS as error:
            raise crash(error, self.source.path, *_where(node, move)) from error
        self._check_state(state, "after", node, move)
        return state

    def check_steady(self, node: Node) -> None:
        """Catch a plugin that throws its own dice, or whose states change."""
        for move in range(len(node.moves)):
            if (state := self.after(node, move)) != (again := self.after(node, move)):
                raise self._unsteady("after", state, again, *_where(node, move))

    def node(self, state: Hashable) -> Node:
        """What happens at a state."""
        step = self._ask(state, self._plugin.at, state)
        if isinstance(step, End):
            return Node(state, shares=self._shares(state, step.winners))
        if not isinstance(step, Chance | Choice):
            raise self._fault(f"gave {step!r:.60}. Return a Chance, a Choice or an End.", state)
        if type(step.seat) is not int or not 0 <= step.seat < self.players:
            raise self._no_seat(step.seat, state)
        if isinstance(step, Choice):
            return self._choice(state, step)
        try:
            chances: tuple[Any, ...] = tuple(step.outcomes.values())
            odds, bounds = _checked_odds(chances)
        except (AttributeError, TypeError):
            raise self._fault("needs its outcomes as {outcome: chance}.", state) from None
        except ValueError as error:
            raise self._fault(f"gave {error}. Mend the outcomes of its Chance.", state) from None
        moves = tuple(step.outcomes)
        if len(odds) < len(moves):
            moves = tuple(move for move in moves if step.outcomes[move])
        return Node(state, step.seat, bool(step.new_turn), moves, odds, bounds)

    def habit(self, table: str, view: View) -> Odds:
        """The chance of each move at one of the plugin's tables."""
        likes = self._ask(view.example, self._plugin.habit, table, view.seen, view.moves)
        try:
            weights = [float(likes.get(move, 0)) for move in view.moves]
        except (AttributeError, TypeError, ValueError):
            weights = []
        if not weights or not isinstance(likes, Mapping):
            problem = f"gave {likes!r:.60}. Return {{move: weight}}."
        elif illegal := [move for move in likes if move not in view.moves and likes[move]]:
            problem = f"picks {illegal[0]!r:.60}, which is not legal. Pick among `moves`."
        elif not (min(weights) >= 0 < (total := sum(weights)) and isfinite(total)):
            problem = "needs weights of 0 or more, at least one of them above 0."
        else:
            return tuple(weight / total for weight in weights)
        raise self._fault(problem, view.example, f"Table: {table}", method="habit")

    def words(self, node: Node, move: int) -> str:
        """A move as a sentence."""
        words = self._ask(node.state, self._plugin.words, node.state, node.moves[move])
        return f"Seat {node.seat + 1} {str(words).removesuffix('.')}."

    def _choice(self, state: Hashable, step: Choice) -> Node:
        if not self.source.defines("view"):
            message = "gave a Choice, but there is no method `view`. Define what the seat knows."
            raise self._fault(message, state)
        if not isinstance(step.moves, Sequence):
            raise self._fault("needs its moves as a list, so that their order is fixed.", state)
        if not step.moves:
            raise self._fault("gave no legal move. Offer a pass, or return an End.", state)
        if not _hashable(moves := tuple(step.moves)) or len(set(moves)) < len(moves):
            raise self._fault("needs moves that are hashable and all different.", state)
        view = self._view(state, step.seat, moves)
        false = tuple(
            lie is not None and bool(self._ask(state, self._plugin.is_false, state, move))
            for move, lie in zip(view.moves, view.lies, strict=True)
        )
        return Node(state, step.seat, bool(step.new_turn), view.moves, view=view, false=false)

    def _view(self, state: Hashable, seat: int, moves: tuple[Any, ...]) -> View:
        seen = self._ask(state, self._plugin.view, state, seat)
        if not _hashable(seen):
            raise self._fault("gave a view that is not hashable. Use tuples.", state, method="view")
        answers = (self._ask(state, self._plugin.is_lie, state, move) for move in moves)
        lies = tuple(None if lie is None else bool(lie) for lie in answers)
        remember = self.views.setdefault if len(self.views) < self.most_views else self.views.get
        view = remember((seat, seen), View(seat, seen, moves, lies, state))
        if (moves, lies) != (view.moves, view.lies):
            differ = "lies" if moves == view.moves else "lists of legal moves"
            message = f"gave one view of two states with different {differ}. Tell them apart."
            details = quoted("Other state", view.example), quoted("View", seen)
            raise self._fault(message, state, *details, method="view")
        return view

    def _shares(self, state: Hashable, winners: Sequence[int]) -> tuple[float, ...]:
        if not isinstance(winners, Iterable) or not (seats := list(winners)):
            message = "gave an End with no list of winners. List every seat for a draw."
            raise self._fault(message, state)
        for seat in seats:
            if seat not in range(self.players):
                raise self._no_seat(seat, state)
        return tuple((seat in seats) / len(set(seats)) for seat in range(self.players))

    def _ask(self, state: Hashable, method: Callable[..., T], *question: object) -> T:
        try:
            return method(*question)
        except PLUGIN_ERRORS as error:
            raise crash(error, self.source.path, quoted("State", state)) from error

    def _check_state(
        self, state: object, method: str, origin: Node | None = None, move: int = 0
    ) -> None:
        if state is None:
            problem = "gave None. Return the state."
        elif not _hashable(state):
            problem = "gave a state that is not hashable. Use tuples, not lists, sets or dicts."
        else:
            return
        details = (*(_where(origin, move) if origin else ()), quoted("It gave", state))
        raise self.source.fault(f"is broken: `{method}` {problem}", *details, method=method)

    def _unsteady(self, method: str, state: object, again: object, *details: str) -> InputError:
        message = (
            f"is broken: `{method}` gave two unequal answers to one question. Leave all chance to "
            "a Chance, and use tuples or frozen dataclasses for states."
        )
        answers = quoted("First", state), quoted("Then", again)
        return self.source.fault(message, *details, *answers, method=method)

    def _no_seat(self, seat: object, state: Hashable) -> InputError:
        return self._fault(f"named seat {seat!r:.60}. Count from 0 to {self.players - 1}.", state)

    def _fault(self, problem: str, state: Hashable, *more: str, method: str = "at") -> InputError:
        message = f"is broken: `{method}` {problem}"
        return self.source.fault(message, quoted("State", state), *more, method=method)


@lru_cache(maxsize=1024)
def _checked_odds(chances: tuple[Any, ...]) -> tuple[Odds, tuple[float, ...]]:
    odds = [float(+chance) for chance in chances if chance != 0]
    if odds and min(odds) < 0:
        raise ValueError(f"a chance below 0, {min(odds):g}")
    if not abs((total := fsum(odds)) - 1) <= _ROUNDING:
        raise ValueError(f"chances that sum to {total:.10g}, not 1")
    return tuple(chance / total for chance in odds), cuts(odds)


def _where(node: Node, move: int) -> tuple[str, str]:
    return quoted("State", node.state), quoted("Move", node.moves[move])


def _hashable(value: object) -> bool:
    try:
        hash(value)
    except PLUGIN_ERRORS:
        return False
    return True
