"""A plugin's match with a person in one seat.

A plugin says what a seat knows only through its `view`, at its own choices. Its `words` may give
away a secret, even for a move not yet made, so they are kept for the end.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence

from bgb_analyse.analysis.seating import UNFINISHED, Choices, capital, ending
from bgb_analyse.analysis.story import Move, Position
from bgb_analyse.models.plugin.playing import Match, Player, tabulate, tell
from bgb_analyse.models.plugin.referee import Odds, Referee, View

_ONLY_THE_VIEW = Move(
    "This game comes from a plugin, which gives a seat only its view at each of its own choices. "
    "The other moves are told at the end."
)


class _AskedError(Exception):
    """The match has come to a choice that the person has yet to make."""

    def __init__(self, view: View) -> None:
        self.view = view


def position(
    referee: Referee,
    play: Callable[[Sequence[Player]], Match],
    seats: Sequence[Player],
    seat: int,
    choices: Choices,
) -> Position:
    """See `Game.sit`. The person is a player who is sure of each move."""
    seen = [_ONLY_THE_VIEW]

    def odds(view: View) -> Odds:
        if (choice := choices.next_among(len(view.moves))) is None:
            raise _AskedError(view)
        seen.append(Move(f"Seat {seat + 1} chooses {view.moves[choice]}."))
        return tuple(float(move == choice) for move in range(len(view.moves)))

    try:
        match = play([*seats[:seat], Player(odds, remembers=False), *seats[seat + 1 :]])
    except _AskedError as asked:
        view = asked.view
        claims = [lie is not None for lie in view.lies]
        options = (
            f"Claim {move}" if is_claim else capital(str(move))
            for move, is_claim in zip(view.moves, claims, strict=True)
        )
        lies = tuple(map(bool, view.lies)) * any(claims)
        known = tuple(_labelled(view.seen))
        return Position(tuple(seen), known, "What do you choose?", tuple(options), lies)
    choices.check_all_used()
    revealed, counts = tuple(tell(referee, match)), tabulate(iter([match]), len(seats)).claims
    winners = [winner for winner, share in enumerate(match.shares, 1) if share]
    assert counts is not None
    return Position(
        tuple(seen) if referee.source.defines("view") else revealed,
        ending=ending(winners, len(seats)) if winners else UNFINISHED,
        revealed=revealed,
        liars=tuple(map(tuple, counts[0, :, :2].tolist())) * bool(referee.source.plugin.lie),
    )


def _labelled(view: Hashable) -> Iterator[tuple[str, str]]:
    """By its own fields, where it names them."""
    names = getattr(view, "_fields", None) or getattr(view, "__dataclass_fields__", ())
    for name in names:
        yield capital(name.replace("_", " ")), str(getattr(view, name))
    if not names:
        yield "Your view", str(view)
