"""Ways of playing, and the one function through which each is asked for its move."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from bgb_analyse.common.arrays import Ints, Record, Records
from bgb_analyse.common.kernels import by_address, kernel
from bgb_analyse.models.dice_bidding.habits import at_random, by_habit
from bgb_analyse.models.dice_bidding.referee import NOBODY
from bgb_analyse.models.dice_bidding.rulebook import RULEBOOK, blank
from bgb_analyse.models.dice_bidding.trained.mind import MIND, THOUGHT, by_training
from bgb_analyse.models.dice_bidding.trained.playbook import NO_PLAYBOOK, by_playbook
from bgb_analyse.models.dice_bidding.view import MENU, VIEW

Ask = Callable[..., None]

RANDOM, HABIT, TRAINED = range(3)

SEAT = np.dtype(
    [
        ("kind", "i8"),
        ("honest", "i8"),
        ("call_below", "f8"),
        ("lie_rate", "f8"),
        ("decisive", "i8"),
        ("follows_playbook", "i8"),
        ("minds", "i8"),  # add the players still in, to find this seat's mind
        ("known", "i8"),  # the seat that `places` count from, or NOBODY
        ("places", "i8"),  # see `mind_for`
    ]
)


@dataclass(frozen=True)
class Player:
    """A way of playing. It can sit in any seat."""

    kind: int
    honest: bool = False
    call_below: float = 0
    lie_rate: float = 0
    decisive: bool = False
    """Always makes the move that it scores highest, where otherwise it mixes its moves."""
    minds: tuple[bytes, ...] = field(default=(), repr=False)
    """A `MIND` for two players still in, for three, and so on."""
    playbook: Records = field(default_factory=lambda: NO_PLAYBOOK, repr=False, compare=False)
    """Followed, where it has the position, when two are left. A table has at most one."""
    places: tuple[bytes, ...] = field(default=(), repr=False)
    """Used for as long as the table's one honest or untrained player is in: a `MIND` for each place
    round the table from them, with two players still in, then with three, and so on."""
    twins: tuple["Player", ...] = field(default=(), repr=False)
    """The same player, as further trainings on other seeds left them."""

    def training(self, number: int) -> "Player":
        """The player who plays the match of this number."""
        return (self, *self.twins)[number % (1 + len(self.twins))]


def as_one(trainings: Iterable[Player]) -> Player:
    """A player whose trainings take the matches in turn."""
    first, *twins = trainings
    return replace(first, twins=tuple(twins))


def habitual(call_below: float, lie_rate: float) -> Player:
    """A player of fixed habit. At a rate of 0 they do not lie even when nothing else is left."""
    return Player(HABIT, lie_rate == 0, call_below, lie_rate)


def seat_players(players: Sequence[Player]) -> tuple[Records, Records, Records]:
    """The seats, all their minds and the playbook, as kernels take them."""
    minds, offsets, seats = bytearray(), {}, []
    odd = (seat for seat, p in enumerate(players) if p.honest or p.kind != TRAINED)
    known = next(odd, NOBODY)
    for p in players:
        if (learnt := p.minds + p.places) not in offsets:
            offsets[learnt] = len(minds) // MIND.itemsize
            minds += b"".join(learnt)
        habits = p.kind, p.honest, p.call_below, p.lie_rate, p.decisive, len(p.playbook)
        first, places = offsets[learnt], offsets[learnt] + len(p.minds)
        seats.append((*habits, first - 2, known if p.places else NOBODY, places - 1))
    return (
        np.array(seats, SEAT),
        np.frombuffer(minds, MIND),
        max((p.playbook for p in players), key=len, default=NO_PLAYBOOK),
    )


@kernel
def ask(
    book: Record,
    view: Record,
    hand: Ints,
    player: Record,
    minds: Records,
    playbook: Records,
    menu: Record,
    thought: Record,
) -> None:
    """Fill the menu with the moves that this player might make."""
    menu.length = 0
    if player.kind == HABIT:
        by_habit(book, view, hand, player, menu)
    elif player.kind == TRAINED:
        if player.follows_playbook and view.players == 2:
            by_playbook(book, view, hand, player.known, playbook, menu)
        if menu.length == 0:
            by_training(book, view, hand, player, minds, menu, thought)
    else:
        at_random(book, view, menu)


@kernel
def ask_habit(
    book: Record,
    view: Record,
    hand: Ints,
    player: Record,
    minds: Records,
    playbook: Records,
    menu: Record,
    thought: Record,
) -> None:
    """`ask` for a player of fixed habit. The first answer need not wait for the rest to compile."""
    menu.length = 0
    by_habit(book, view, hand, player, menu)


@cache
def ask_by_address(*, habits_only: bool = False) -> Ask:
    """`ask` as an argument for kernels."""
    _, minds, playbook = seat_players([])
    seen = blank(RULEBOOK), blank(VIEW), np.zeros(1, np.int64)
    arguments = *seen, blank(SEAT), minds, playbook, blank(MENU), blank(THOUGHT)
    return by_address(ask_habit if habits_only else ask, *arguments)
