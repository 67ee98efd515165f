"""Beetle: a race of pure chance, in which each face of the die is a part to draw."""

from typing import NamedTuple

from bgb_analyse.plugin import Chance, End, Plugin, setting

PARTS = ("the body", "the head", "a leg", "a feeler", "an eye", "the tail")
BODY, HEAD, LEG, FEELER, EYE, TAIL = range(6)
DIE = dict.fromkeys(range(6), 1 / 6)


class State(NamedTuple):
    seat: int
    lacking: tuple[tuple[int, ...], ...]
    """For each seat, how many of each part are still to draw."""


class Beetle(Plugin[State]):
    name = "beetle"
    sizes = range(1, 9)
    title = "Beetle"
    phrases = ("die", "1 is the body", "six legs", "two feelers", "two eyes", "first player")

    legs = setting(6, "Legs on a whole beetle", between=(0, 12))
    head_first = setting(True, "Whether feelers and eyes wait for the head")

    def rules(self) -> list[str]:
        return [
            "Take turns to throw one die: 1 body, 2 head, 3 leg, 4 feeler, 5 eye, 6 tail.",
            "Draw that part if you lack it. The body must come before all else.",
            *["Feelers and eyes must wait for the head."] * self.head_first,
            f"The first with a body, a head, {self.legs} legs, 2 feelers, 2 eyes and a tail wins.",
        ]

    def start(self) -> State:
        return State(0, ((1, 1, self.legs, 2, 2, 1),) * self.players)

    def at(self, state: State) -> Chance | End:
        last = (state.seat - 1) % self.players
        if not any(state.lacking[last]):
            return End([last])
        return Chance(state.seat, DIE, new_turn=True)

    def after(self, state: State, move: int) -> State:
        seat, lacking = state
        if self.fits(mine := lacking[seat], move):
            drawn = (*mine[:move], mine[move] - 1, *mine[move + 1 :])
            lacking = (*lacking[:seat], drawn, *lacking[seat + 1 :])
        return State((seat + 1) % self.players, lacking)

    def fits(self, lacking: tuple[int, ...], part: int) -> bool:
        if lacking[BODY]:
            return part == BODY
        if self.head_first and lacking[HEAD] and part in (FEELER, EYE):
            return False
        return lacking[part] > 0

    def words(self, state: State, move: int) -> str:
        fits = self.fits(state.lacking[state.seat], move)
        return f"throws a {move + 1} and {f'draws {PARTS[move]}' if fits else 'cannot use it'}"
