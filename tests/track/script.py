"""Play a match by hand: each word of a script answers one question."""

from dataclasses import replace

from bgb_analyse.language.instructions import HABIT, Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.following import size_of
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import resume, start
from bgb_analyse.machine.moves import weigh_habit
from bgb_analyse.machine.reading import Reader
from bgb_analyse.models.track.compiling import machine_for, usual_hold, written_for
from bgb_analyse.models.track.usage import Usage, usage_for
from bgb_analyse.models.track.writing.context import Context
from tests.track.games import rules_of

# The question that each word answers, and its option.
WORDS = {
    "truth": ("lie", 0),
    "pass": ("lie", "pass"),
    "lie": ("lie", "lie", "claim"),
    "believed": ("challenge", 0),
    "challenged": ("challenge", 1),
    "knows": ("knows", 0),
    "guesses": ("knows", 1),
    "right": ("pick", 0),
    "wrong": ("pick", 1),
    "fooled": ("pick", -1),
    "bank": ("push", "bank"),
    "push": ("push", "push"),
    "keep": ("re-roll", "keep it"),
    "re-roll": ("re-roll", "throw again"),
    "no": ("choice", "no"),
    "yes": ("choice", "yes"),
}
# What a line of the game's script asks, by some text in it.
ROLES = {
    "turn(player)": "go",
    "new_round()": "round",
    "roll(KNOWS": "knows",
    "card = roll": "draw",
    "pick = roll": "pick",
    "told = claim": "lie",
    "said = choose": "boast",
    '"believe"': "challenge",
    "pushing = ": "push",
    '"keep it"': "re-roll",
    '"yes"': "choice",
    "choose(player, ": "aim",
    "roll(": "throw",
}


class Script:
    """Seats count from 0. `at` places the pieces, and `holding` deals the first counter."""

    def __init__(self, settings, players=2, at=(), holding=()):
        usage = usage_for(rules_of(settings).values)
        self.rules, self.players, counters = usage.rules, players, list(usage.rules.counters)
        if holding:
            counters[0] = replace(counters[0], start=self._by_seat(holding, counters[0].start))
        rules = replace(self.rules, start=self._by_seat(at, self.rules.start), counters=counters)
        rules = replace(rules, gate=rules.gate and rules.counter(rules.gate.name))
        self.context = Context(Usage(rules), table_of_one=players == 1)
        written = written_for(self.context, usual_hold(usage))
        machine = machine_for(self.context, written, players)
        self._lines, self._variables = written.text.split("\n"), machine.program.draft.variables
        self.machine = replace(machine, watched=tuple(self._variables))
        self.mem, self._streams = self.machine.new_memory(memory.AT_MOVES | memory.PAUSES)
        start(self.mem, self._streams, 0, 0)
        self._answer(memory.UNASKED)

    def _by_seat(self, given, usual):
        return [*given, *(usual[: seat + 1][-1] for seat in range(len(given), self.players))]

    def play(self, script):
        """Besides `WORDS`: a throw is "3" or "4+5", then "says:6", "seat:2" and "card:0"."""
        for word in script.split():
            role = WORDS[word][0] if word in WORDS else self._role_of(word)
            while self.asks != role and (self.asks in ("go", "knows") or len(self._menu) == 1):
                self._answer(int(self.asks == "knows"))
            assert self.asks == role, f"'{word}' was given to the question '{self.asks}'"
            self._answer(self._option(word))
        return self

    def _answer(self, option):
        self.mem[memory.ANSWER] = option
        self._playing = resume(self.mem, self.machine.code, self._streams) == ASKING
        if self.asks == "round" or (self.asks in ("lie", "boast") and self._menu_is_the_truth):
            self._answer(0)

    @property
    def _menu_is_the_truth(self):
        return self._menu in (["truth"], ["claim"], [str(self.value("throw"))])

    @staticmethod
    def _role_of(word):
        return {"seat": "aim", "card": "draw", "says": "boast"}.get(word.split(":")[0], "throw")

    def _option(self, word):
        if word in WORDS:
            _, *options = WORDS[word]
            if isinstance(options[0], int):
                return options[0] % self.mem[memory.OPTIONS]
            return next(at for at, text in enumerate(self._menu) if text in options)
        kind, _, number = word.rpartition(":")
        if kind == "card":
            return int(number)
        if kind:
            return self._menu.index(f"seat {int(number) + 1}" if kind == "seat" else number)
        faces = sorted(int(face) for face in number.split("+"))
        throws = list(self.rules.dice.outcomes(self.context.usage.patterns))
        shown = (sum(faces), " with ".join(map(str, faces)))
        return throws.index(shown if shown in throws else (sum(faces), ""))

    @property
    def _step(self):
        return self.machine.program.steps[self.mem[memory.PC]]

    @property
    def _menu(self):
        if not self._playing or self._step.op not in (Op.CHOOSE, Op.CLAIM):
            return []
        reader = Reader(self.machine.words, (), self.mem)
        return [reader.text(item) for item in self.mem[memory.MENU :][: self.mem[memory.OPTIONS]]]

    @property
    def line(self):
        return self._lines[self._step.node.lineno - 1]

    @property
    def asks(self):
        """The question, or else how the match ended."""
        if self._playing:
            return next(role for text, role in ROLES.items() if text in self.line)
        if self.mem[memory.PC] == memory.LOOPED or self.winners:
            return "won" if self.winners else "looped"
        return "deadlock" if self.tallied("no_winner") else "lost"

    def tallied(self, metric):
        tallies = self.machine.script.tallies
        return metric in tallies and self.mem[memory.TALLIES + tallies.index(metric)]

    def value(self, variable, seat=0):
        return size_of(self.mem, self.mem[self._variables[variable]], seat)

    @property
    def supply(self):
        box = self.mem[self._variables[f"supply_of_{self.context.name(self.rules.counters[0])}"]]
        return self.mem[memory.data(self.mem, box)] >> 32

    @property
    def next(self):
        """Whose go it is, and whether it is yet to begin ("go") or goes on ("throw")."""
        return self.value("player"), self.asks

    @property
    def squares(self):
        return [self.value("square", seat) for seat in range(self.players)]

    @property
    def held(self):
        name = self.context.name(self.rules.counters[0])
        return [self.value(name, seat) for seat in range(self.players)]

    @property
    def winners(self):
        return [seat for seat in range(self.players) if self.mem[memory.WINNERS] >> seat & 1]

    def seen_by(self, seat):
        """The values that the rules still need, as this seat sees them."""
        reader = Reader(self.machine.words, (), self.mem, seat)
        plain = replace(self.machine, watched=()).program
        [row] = [
            at
            for at, step in enumerate(plain.steps)
            if step.node is self._step.node
            and step.op is self._step.op
            and step.caller is self._step.caller
            and step.operands == self._step.operands
        ]
        return [
            reader.text(self.mem[at]) for at in plain.live_at(row) if at in self._variables.values()
        ]

    def odds(self):
        """A typical player's chance of each option, by its text."""
        habit, menu = self.mem[self._step.operands[HABIT]], self._menu
        total = weigh_habit(self.mem, habit, len(menu))
        return {text: self.mem[memory.WEIGHTS + at] / total for at, text in enumerate(menu)}
