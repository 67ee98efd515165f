"""Write any game in plain Python, and get every analysis of it. `docs/plugins.md` is the guide.

A game is a graph. Its states are immutable values of your own, such as tuples. At each one,
`Plugin.at` says whether chance moves, a player chooses or the match is over, and `Plugin.after`
gives the state that a move leads to. Seats count from 0 here, and from 1 in reports.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Generic, SupportsFloat, TypeVar, cast

__all__ = ["Chance", "Choice", "End", "Plugin", "setting"]

State = TypeVar("State", bound=Hashable)
Value = TypeVar("Value", bool, int, float, str)


@dataclass(slots=True)
class Chance:
    """A seat throws or draws. `outcomes` gives each one's chance, and they sum to 1."""

    seat: int
    outcomes: Mapping[Any, SupportsFloat]
    _: KW_ONLY
    new_turn: bool
    """Whether this starts a turn. Lengths count these."""


@dataclass(slots=True)
class Choice:
    """A seat picks one of its legal `moves`, which may be any hashable values."""

    seat: int
    moves: Sequence[Any]
    _: KW_ONLY
    new_turn: bool
    """Whether this starts a turn. Lengths count these."""


@dataclass(slots=True)
class End:
    """The match is over. Several `winners` share the win, so a draw lists every seat."""

    winners: Sequence[int]


@dataclass(frozen=True)
class Declared:
    """What `setting` leaves on a class."""

    default: Any
    help: str
    between: tuple[float, float] | None
    among: Sequence[str]


def setting(
    default: Value,
    help: str,
    *,
    between: tuple[float, float] | None = None,
    among: Sequence[str] = (),
) -> Value:
    """Declare a class attribute that `--set`, `compare` and `sweep` can vary.

    A number needs its least and most as `between`, and a word its choices as `among`.
    """
    return cast(Value, Declared(default, help, between, among))


class Plugin(ABC, Generic[State]):
    """One game. Each method must give the same answer whenever it is asked the same question."""

    name: ClassVar[str]
    """For `model = "..."` in a rules file: lower-case letters, digits and hyphens."""

    sizes: ClassVar[Sequence[int]]
    """The numbers of players that can play, with no gaps: `range(2, 7)` or `[2]`."""

    title: ClassVar[str] = ""
    """A design is this game if it has this title and its steps hold every one of `phrases`."""

    phrases: ClassVar[Sequence[str]] = ()
    """Words that tell this game from others of its title, and that a change of rules would lose."""

    lie: ClassVar[str] = ""
    """With `is_lie`: a sentence that says what counts as a lie."""

    tables: ClassVar[Mapping[str, str]] = {}
    """With `habit`: ways of playing in plain words, by name. One must be `typical`. Lying is
    valued against `typical`, `trusting` and `suspicious`. With none, typical play is random."""

    def __init__(self, players: int, **settings: Any) -> None:
        self.players = players
        declared = declared_settings(type(self))
        if strangers := settings.keys() - declared.keys():
            raise TypeError(f"{type(self).__name__} has no setting {min(strangers)!r}")
        for name, each in declared.items():
            setattr(self, name, settings.get(name, each.default))

    @abstractmethod
    def rules(self) -> Sequence[str]:
        """The rules as sentences for the report, which shows one list for all table sizes."""

    @abstractmethod
    def start(self) -> State:
        """The state before anything is thrown or dealt."""

    @abstractmethod
    def at(self, state: State) -> Chance | Choice | End:
        """What happens next."""

    @abstractmethod
    def after(self, state: State, move: Any) -> State:
        """The new state that an outcome or a move leads to."""

    def view(self, state: State, seat: int) -> Hashable:
        """All that a seat knows when it chooses: `state` itself if nothing is hidden.

        A game with a `Choice` must define it. Players see nothing else, and remember nothing else.
        """
        raise NotImplementedError

    def is_lie(self, state: State, move: Any) -> bool | None:
        """Whether a chosen move is a lie, or `None` if it claims nothing."""
        return None

    def is_false(self, state: State, move: Any) -> bool:
        """Whether a claim is untrue. Define it if honest claims can be wrong, or lies right."""
        return bool(self.is_lie(state, move))

    def habit(self, table: str, view: Any, moves: Sequence[Any]) -> Mapping[Any, SupportsFloat]:
        """How much a player at one of `tables` likes each move: 2 is picked twice as often as 1."""
        raise NotImplementedError

    def words(self, state: State, move: Any) -> str:
        """What the seat does, for `replay`, such as "throws a 4"."""
        return f"{'gets' if isinstance(self.at(state), Chance) else 'plays'} {move}"


def declared_settings(plugin: type[Plugin[Any]]) -> dict[str, Declared]:
    """A plugin's settings, in the order in which they are written."""
    names = (name for owner in reversed(plugin.__mro__) for name in vars(owner))
    return {name: each for name in names if isinstance(each := getattr(plugin, name, 0), Declared)}
