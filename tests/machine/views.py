"""What each seat's view is, in matches that the plain reading says it cannot tell apart."""

from bgb_analyse.language.instructions import LIVE
from bgb_analyse.machine import memory
from bgb_analyse.machine.reading import Reader
from tests.machine.lockstep import Lockstep, at_random


class Views:
    """Plays matches, and fails if a view and what the seat has seen do not go one to one."""

    def __init__(self, machine, settings=None, most_moves=60):
        self.machine, self.most_moves = machine, most_moves
        self.match = Lockstep(machine, settings, packing=True)
        self.view_after, self.seen_behind = {}, {}
        self.pairs = 0
        """How often a seat could not tell two different matches apart."""

    def search(self, rng, matches, variations):
        """Each match is played again with one hidden move changed, and the rest kept."""
        for _ in range(matches):
            made = self.play(rng, {})
            hidden = [n for n, (move, _) in enumerate(made) if self._is_hidden(move)]
            for changed in rng.choices(hidden, k=variations) if hidden else ():
                self.play(rng, {n: each for n, each in enumerate(made) if n != changed})

    def _is_hidden(self, move):
        return len(move.options) > 1 and len(move.watchers) < self.machine.players

    def play(self, rng, kept):
        made, hashes = [], [() for _ in range(self.machine.players)]

        def pick(move):
            for seat, so_far in enumerate(hashes):
                hashes[seat] = hash((so_far, int(self.match.mem[memory.SEEN + seat])))
                self._look(seat, move, hashes[seat], [answer for _, answer in made])
            answer = _as_before(move, *kept[len(made)]) if len(made) in kept else None
            answer = at_random(rng)(move) if answer is None else answer
            made.append((move, sorted(answer) if move.dice and self.match.unordered else answer))
            return made[-1][1]

        self.match.play(pick, self.most_moves)
        return made

    def _look(self, seat, move, hashes, answers):
        mem, program = self.match.mem, self.machine.program
        reader = Reader(self.machine.words, program.draft.fields, mem, seat=seat, most_items=5000)
        at = self.match.column(LIVE)
        live = program.live[at + 1 :][: program.live[at]]
        view = {
            "hash": int(mem[memory.SEEN + seat]),
            "table": mem[memory.PC : memory.WINNERS].tolist(),
            "mover": move.seat,
            "options": self.match.menu() if move.seat == seat else None,
        } | {register: reader.text(mem[register]) for register in live}
        seen = self.match.table.seen[seat]
        key = seat, len(answers), tuple(seen)
        first_view, first_answers = self.view_after.setdefault(key, (view, answers))
        assert view == first_view, f"seat {seat} can tell {answers} from {first_answers}"
        self.pairs += answers != first_answers
        first_seen = self.seen_behind.setdefault((seat, hashes), key)
        assert first_seen == key, f"seat {seat} forgets what it saw in {answers}"


def _as_before(move, earlier, answer):
    """The same pick, by value, if it is still on offer."""
    picks = [earlier.options[n] for n in (answer if earlier.dice else [answer])]
    if move.dice != earlier.dice or any(pick not in move.options for pick in picks):
        return None
    again = [move.options.index(pick) for pick in picks]
    return again if move.dice else again[0]
