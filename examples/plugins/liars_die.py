"""Liar's Die, after Ferguson and Ferguson: two players, one secret die, and rising claims."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bgb_analyse.plugin import Chance, Choice, End, Plugin, setting


class State(NamedTuple):
    roller: int = 0
    to_beat: int = 0
    roll: int = 0  # 0 until it is rolled
    claim: int = 0  # 0 until it is made
    winner: int | None = None


class LiarsDie(Plugin[State]):
    name = "liars-die"
    sizes = (2,)
    title = "Liar's Die"
    phrases = ("one six-sided die", "in secret", "at least", "challenge", "higher number")
    lie = "A lie is claiming more than you rolled."
    tables = {  # noqa: RUF012
        "typical": "Claims the roll, or else the least that will do. Doubts high claims more.",
        "trusting": "Claims as a typical player does, and challenges half as readily.",
        "suspicious": "Claims as a typical player does, and challenges twice as readily.",
    }

    faces = setting(6, "Faces on the die", between=(2, 20))

    def rules(self) -> list[str]:
        return [
            f"Roll a d{self.faces} in secret, and claim that it shows at least some number.",
            "The other player may challenge, and wins if the roll was lower and loses if not.",
            "Or they roll afresh and claim a higher number. With too low a roll they may give up.",
        ]

    def start(self) -> State:
        return State()

    def at(self, state: State) -> Chance | Choice | End:
        if state.winner is not None:
            return End([state.winner])
        if not state.roll:
            die = dict.fromkeys(range(1, self.faces + 1), 1 / self.faces)
            return Chance(state.roller, die, new_turn=not state.to_beat)
        if not state.claim:
            way_out = ["give up"] * (state.roll <= state.to_beat)
            claims = range(state.to_beat + 1, self.faces + 1)
            return Choice(state.roller, [*claims, *way_out], new_turn=False)
        replies = ["challenge", "roll"] if state.claim < self.faces else ["challenge"]
        return Choice(1 - state.roller, replies, new_turn=True)

    def after(self, state: State, move: int | str) -> State:
        if isinstance(move, int):
            return state._replace(claim=move) if state.roll else state._replace(roll=move)
        if move == "roll":
            return State(roller=1 - state.roller, to_beat=state.claim)
        caught = move == "give up" or state.roll < state.claim
        return State(winner=1 - state.roller if caught else state.roller)

    def view(self, state: State, seat: int) -> State:
        return state if seat == state.roller else state._replace(roll=0)

    def is_lie(self, state: State, move: int | str) -> bool | None:
        return move > state.roll if isinstance(move, int) else None

    def habit(self, table: str, view: State, moves: Sequence[Any]) -> dict[Any, float]:
        if view.roll:
            return {max(view.roll, view.to_beat + 1): 1}
        doubt = {"typical": 1, "trusting": 0.5, "suspicious": 2}[table]
        return {"challenge": doubt * view.claim, "roll": self.faces - view.claim}

    def words(self, state: State, move: int | str) -> str:
        if isinstance(move, int):
            return f"claims at least {move}" if state.roll else f"secretly rolls a {move}"
        shown = f"challenges, and the die shows {state.roll}"
        return {"challenge": shown, "roll": "takes the die", "give up": "gives up"}[move]
