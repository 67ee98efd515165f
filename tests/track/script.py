"""Play a match by hand: each word of a script answers one question."""

from bgb_analyse.models.track import codes
from bgb_analyse.models.track.plans import habits, seat_plans
from bgb_analyse.models.track.settings import program_for
from bgb_analyse.models.track.walk import Walk
from tests.track.games import rules_of

# The question that each word answers, and its option.
WORDS = {
    "truth": ("lie", 0),
    "pass": ("lie", 0),
    "lie": ("lie", 1),
    "believed": ("challenge", 0),
    "challenged": ("challenge", 1),
    "knows": ("knows", 1),
    "fooled": ("fooled", 1),
    "unfooled": ("fooled", 0),
    "wrong": ("right", 0),
    "right": ("right", 1),
    "succeeds": ("final", 1),
    "fails": ("final", 0),
    "bank": ("push", 0),
    "push": ("push", 1),
    "keep": ("re-roll", 0),
    "re-roll": ("re-roll", 1),
    "no": ("choice", 0),
    "yes": ("choice", 1),
}


class Script:
    """Seats count from 0. `at` places the pieces, and `holding` deals the first counter."""

    def __init__(self, settings, players=2, at=(), holding=()):
        self.program = program_for(rules_of(settings).values)
        self.players = players
        self.walk = Walk(self.program, players)
        self.match = self.walk.match
        self.match.counters[: len(at), codes.POSITION] = at
        self.match.counters[: len(holding), codes.FIRST_COUNTER] = holding
        if self.walk.board.setup.limited[codes.FIRST_COUNTER]:
            self.match.supply[codes.FIRST_COUNTER] -= sum(holding)

    def play(self, script):
        """Besides `WORDS`: a throw is "3" or "4+5", then "says:6", "seat:2" and "card:0"."""
        for word in script.split():
            assert self.match.ending == codes.PLAYING, f"the match ended before '{word}'"
            role, option = self._meaning(word)
            while self.asks != role and self.asks in ("go", "knows"):
                self.walk.answer(0)
            assert self.asks == role, f"'{word}' was given to the question '{self.asks}'"
            self.walk.answer(option)
        return self

    def _meaning(self, word):
        if word in WORDS:
            return WORDS[word]
        kind, _, number = word.rpartition(":")
        if kind in ("seat", "card"):
            return "aim" if kind == "seat" else "draw", int(number)
        faces = [int(face) for face in number.split("+")]
        fitting = [n for n, o in enumerate(self.program.outcomes) if o.face == sum(faces)]
        if len(faces) > 1:  # the outcome that this pattern adds, if a rule asks about it
            patterns = self.program.patterns
            shown = [tuple(sorted(faces)), *[()] * (len(set(faces)) == 1)]
            bits = sum(1 << patterns.index(pattern) for pattern in shown if pattern in patterns)
            fitting = [n for n in fitting if self.program.outcomes[n].patterns == bits]
        return "boast" if kind else "throw", fitting[0]

    @property
    def asks(self):
        return self.walk.step.role

    @property
    def next(self):
        """Whose go it is, and whether it is yet to begin ("go") or goes on ("throw")."""
        return self.match.mover, self.asks

    @property
    def squares(self):
        return self.match.counters[: self.players, codes.POSITION].tolist()

    @property
    def held(self):
        return self.match.counters[: self.players, codes.FIRST_COUNTER].tolist()

    @property
    def winners(self):
        return [seat for seat in range(self.players) if self.match.winners >> seat & 1]

    def odds(self, style="typical"):
        plans = seat_plans(self.program, [habits(self.program, style)] * max(self.players, 2))
        return self.walk.odds(plans).tolist()
