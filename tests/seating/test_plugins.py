"""A person at a plugin's game, who is given their view and no more."""

import pytest

from bgb_analyse.analysis.story import Which
from bgb_analyse.common.errors import InputError
from tests.plugins.helpers import game_of
from tests.seating.person import play, seated


def test_one_who_copies_a_player_gets_the_same_match_and_never_sees_the_other_die():
    game, rolls_behind = game_of("liars-die"), {}
    seats = [game.player("typical")] * 2
    for seed in range(60):
        match = game._match(seed, seats, 0)
        own = [(node, move) for node, move in match.choices if node.seat == 1 and node.moves[1:]]
        moves = iter(move for _, move in own)
        *before, end = play(seated(game, "typical", 1, seed), lambda _, moves=moves: next(moves))
        assert end.revealed == tuple(game.tell(seats, seed, 0))
        assert [*map(list, end.liars)] == game.play(seats, seed, range(1)).claims[0, :, :2].tolist()
        for position, (node, _) in zip(before, own, strict=True):
            if node.state.roller == 0:
                assert position.options == ("Challenge", "Roll")
                rolls_behind.setdefault(position, set()).add(node.state.roll)
            else:
                claims = range(node.state.to_beat + 1, 7)
                assert position.lies[: len(claims)] == tuple(n > node.state.roll for n in claims)
    assert max(map(len, rolls_behind.values())) > 1


def test_a_game_with_no_choices_is_told_whole():
    game = game_of("beetle")
    end = seated(game, "typical")([])
    assert end.moves == end.revealed == tuple(game.tell([game.player("typical")] * 2, 1, 0))


def test_a_replay_for_one_seat_is_refused():
    game = game_of("liars-die")
    with pytest.raises(InputError, match="Leave out --seat"):
        game.recount([game.player("typical")] * 2, Which(), 0)
