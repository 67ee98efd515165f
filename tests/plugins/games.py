"""Small plugins with known answers. This file is itself loaded as a plugin file."""

from dataclasses import dataclass
from itertools import permutations, product

from bgb_analyse.plugin import Chance, Choice, End, Plugin, setting


def evenly(outcomes):
    outcomes = list(outcomes)
    return dict.fromkeys(outcomes, 1 / len(outcomes))


class History(Plugin):
    """A game whose state is all the moves so far."""

    sizes = (2,)

    def rules(self):
        return [self.__doc__]

    def start(self):
        return ()

    def after(self, state, move):
        return (*state, move)


class Kuhn(History):
    """Kuhn poker. Each chip won adds a quarter to the chance of a last, deciding draw."""

    name = "kuhn"
    forgetful = setting(False, "Whether a player loses sight of their card after checking")

    def at(self, state):
        if not state:
            return Chance(0, evenly(permutations(range(3), 2)), new_turn=False)
        (first, second), *bets = state
        if bets and bets[-1] in (0, 1):
            return End([bets[-1]])
        ahead = 1 if first > second else -1
        chips = {"pp": ahead, "bb": 2 * ahead, "pbb": 2 * ahead, "bp": 1, "pbp": -1}
        if won := chips.get("".join(bets)):
            return Chance(0, {0: 0.5 + won / 4, 1: 0.5 - won / 4}, new_turn=False)
        return Choice(len(bets) % 2, "pb", new_turn=True)

    def view(self, state, seat):
        return None if self.forgetful and len(state) == 3 else state[0][seat], state[1:]


class Dudo(History):
    """Liar's Dice with one die each. A wild face ranks highest."""

    name = "dudo"
    lie = "A bid on a face that you do not hold."
    wild = setting(False, "Whether the top face is wild")
    faces = setting(6, "Faces", between=(2, 6))

    def at(self, state):
        if not state:
            return Chance(0, evenly(product(range(self.faces), repeat=2)), new_turn=False)
        dice, *bids = state
        seat = len(bids) % 2
        if "call" in bids:
            count, face = bids[-2]
            held = sum(die == face or (self.wild and die == self.faces - 1) for die in dice)
            return End([seat if held >= count else 1 - seat])
        higher = [bid for bid in product((1, 2), range(self.faces)) if not bids or bid > bids[-1]]
        return Choice(seat, higher + ["call"] * bool(bids), new_turn=True)

    def view(self, state, seat):
        return state[0][seat], state[1:]

    def is_lie(self, state, move):
        return None if move == "call" else move[1] != state[0][(len(state) - 1) % 2]

    def is_false(self, state, move):
        return state[0].count(move[1]) < move[0]


class StrictLiarsDie(History):
    """Liar's Die with no giving up, so that a low roll forces a lie."""

    name = "strict"
    lie = "Claiming more than the roll."

    def start(self):
        return 0, 0

    def at(self, state):
        match state:
            case (winner,):
                return End([winner])
            case seat, _:
                return Chance(seat, evenly(range(1, 7)), new_turn=False)
            case seat, last, _:
                return Choice(seat, range(last + 1, 7), new_turn=True)
            case seat, _, _, claim:
                return Choice(1 - seat, ["call", "roll"][: 1 + (claim < 6)], new_turn=False)

    def after(self, state, move):
        if move == "call":
            return (state[0] ^ (state[2] < state[3]),)
        return (1 - state[0], state[3]) if move == "roll" else (*state, move)

    def view(self, state, seat):
        return state if len(state) == 3 else (state[1], state[3])

    def is_lie(self, state, move):
        return move > state[2] if len(state) == 3 else None


class Pig(History):
    """Pig: loops, and nothing hidden."""

    name = "little-pig"
    sizes = (1, 2, 3)
    goal = setting(10, "Points to win", between=(2, 100))
    may_pass = setting(False, "Whether a player may hold on nothing")

    def start(self):
        return 0, (0,) * self.players, 0, not self.may_pass

    def at(self, state):
        seat, scores, pot, rolling = state
        if scores[seat] + pot >= self.goal:
            return End([seat])
        if rolling:
            return Chance(seat, evenly(range(1, 7)), new_turn=not pot)
        return Choice(seat, ["roll", "hold"], new_turn=False)

    def after(self, state, move):
        seat, scores, pot, _ = state
        if move == "hold":
            scores = (*scores[:seat], scores[seat] + pot, *scores[seat + 1 :])
        if move in ("hold", 1):
            return (seat + 1) % self.players, scores, 0, not self.may_pass
        return (seat, scores, pot, True) if move == "roll" else (seat, scores, pot + move, False)

    def view(self, state, seat):
        return state


class Hands(History):
    """Rock, paper, scissors, again after a tie. Seat 1's rock wins only half of its wins."""

    name = "hands"
    tie_sticks = setting(False, "Whether a tie goes on for ever")

    def at(self, state):
        match state:
            case "stuck":
                return Choice(0, ["wait"], new_turn=True)
            case (0, 2):
                return Chance(0, evenly([0, 1]), new_turn=False)
            case (_, _, winner):
                return End([winner])
            case (first, second):
                return End([0 if (first - second) % 3 == 1 else 1])
        return Choice(len(state), range(3), new_turn=True)

    def after(self, state, move):
        if move == "wait" or state == (move,):
            return "stuck" if self.tie_sticks else ()
        return (*state, move)

    def view(self, state, seat):
        return state == "stuck"


@dataclass(frozen=True)
class Clues:
    marks: frozenset[str]


class Detour(History):
    """Seat 1 hides a coin, which takes longer for heads. Seat 2 guesses, and cannot time it."""

    name = "detour"
    marked = setting(False, "Whether seat 2 can tell after all")

    def at(self, state):
        match state:
            case (coin, *_, "heads" | "tails" as guess):
                return End([int(guess == ("tails", "heads")[coin])])
            case (1,):
                return Chance(0, {"fumble": 1}, new_turn=False)
        return (
            Choice(1, ["heads", "tails"], new_turn=True)
            if state
            else Choice(0, [0, 1], new_turn=True)
        )

    def view(self, state, seat):
        return Clues(frozenset(state[1:] * self.marked))


class Pit(History):
    """One throw: a win, a draw, or a pit with no way out."""

    name = "pit"
    pit = setting(0.25, "Chance of the pit", between=(0, 1))
    deepening = setting(False, "Whether the pit has no end of states")

    def start(self):
        return "top"

    def at(self, state):
        if state == "top":
            rest = (1 - self.pit) / 3
            return Chance(0, {0: self.pit, "win": 2 * rest, "draw": rest}, new_turn=True)
        if state in ("win", "draw"):
            return End([0] if state == "win" else [0, 1])
        return Chance(0, {state + self.deepening: 1}, new_turn=True)

    def after(self, state, move):
        return move
