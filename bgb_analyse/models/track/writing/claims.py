"""The lines of script for each form of claim."""

from typing import Literal, NamedTuple

from bgb_analyse.models.track.rules import Claim
from bgb_analyse.models.track.writing.context import (
    Context,
    Lines,
    branches,
    literal,
    one_of,
    say,
    weights,
)


class Question(NamedTuple):
    """What a line of the script asks for a claim."""

    role: Literal["lie", "challenge", "other"]
    claim: Claim


class ClaimWriter:
    """Keeps, by their text, the lines at which a claim asks something."""

    def __init__(self, context: Context) -> None:
        self._context, self._rules, self._usage = context, context.rules, context.usage
        self.questions: dict[str, Question] = {}

    def claim(self, claim: Claim, after: dict[str, Lines]) -> Lines:
        """Make a claim to the target. `after` has the lines for each of its outcomes."""
        seconds = "card_seconds" if claim.card else "None"
        form = {"statement": self._statement, "roll": self._roll}.get(claim.form, self._options)
        return form(claim, after, seconds)

    def _asks(self, role: Literal["lie", "challenge", "other"], claim: Claim, line: str) -> str:
        line = f"{line}  # {self._context.name(claim.name)}"
        self.questions[line] = Question(role, claim)
        return line

    def _truth_or_lie(self, claim: Claim, options: str, seconds: str) -> str:
        habit = f"lies_on_{self._context.name(claim.name)}[player]"
        secret = "seen_by=player, " * self._context.hides
        rest = f'honest=["truth"], {secret}seconds={seconds}, usually={habit}'
        return self._asks("lie", claim, f"told = claim(player, {options}, {rest})")

    def _answer(self, claim: Claim, seconds: str, unless: str = "") -> Lines:
        habit = f"challenges_on_{self._context.name(claim.name)}[target]"
        habit += f' if {unless} else {{"believe": 1}}' * bool(unless)
        given = f'target, ["believe", "challenge"], seconds={seconds}, usually={habit}'
        ask = f"answer = {'decide' if self._context.table_of_one else 'choose'}({given})"
        verb = "{'believes it' if answer == 'believe' else 'challenges'}"
        return [self._asks("challenge", claim, ask), say(f"{self._listener} {verb}.")]

    @property
    def _listener(self) -> str:
        return (
            "{'the table' if target == player else target}"
            if self._context.table_of_one
            else "{target}"
        )

    def _outcomes(self, lied: str, after: dict[str, Lines]) -> Lines:
        def heard(what: str) -> Lines:
            challenged = [say(f"It was a {what}."), *after[f"{what}_challenged"]]
            believed = after[f"{what}_believed"]
            return branches([('answer == "challenge"', challenged), ("", believed)])

        return branches(
            [(f"show({lied})" if self._context.hides else lied, heard("lie")), ("", heard("truth"))]
        )

    def _statement(self, claim: Claim, after: dict[str, Lines], seconds: str) -> Lines:
        knowledge = self._rules.values["table.knowledge"]
        knows = [
            f'answer = "challenge" if {"show(told)" if self._context.hides else "told"} == "lie" '
            'else "believe"',
            say(f"{self._listener} knows the answer."),
        ]
        cases = [("roll(KNOWS, seconds=0)", knows)] * bool(knowledge)
        return [
            self._truth_or_lie(claim, '["truth", "lie"]', seconds),
            say(f"%s: {{player}} tells {self._listener} a {{told}}.", claim.title),
            *branches([*cases, ("", self._answer(claim, "0"))]),
            *self._outcomes('told == "lie"', after),
        ]

    def _roll(self, claim: Claim, after: dict[str, Lines], seconds: str) -> Lines:
        """A lie that is believed takes the place of the throw."""
        faces, name = self._rules.dice.chances, self._context.name(claim.name)
        believed = ["throw = said", *['pattern = ""'] * bool(self._usage.patterns)]
        after = after | {"lie_believed": believed + after["lie_believed"]}
        heard = say(
            f"%s: {{player}} tells {self._listener} that the throw is {{said}}.", claim.title
        )
        outcomes = self._outcomes("throw < said", after)
        if claim.needs is None:
            higher, draw = "[face for face in FACES if face > throw]", []
            if len(set(faces.values())) > 1:
                # A random player's lies too come as often as the dice would give them.
                may_be_said = f"(face > throw or throw >= {max(faces)})"
                odds = f"{{face: boasts[player][face] * {may_be_said} for face in FACES}}"
                secret = ", seen_by=player" * self._context.hides
                draw = [f"fib = roll({odds}, seconds=0{secret}) if careless[player] else 0"]
                higher = f"([fib] if careless[player] else {higher})"
            lies = f'{higher} if told == "lie" else [throw]'
            options = f'["truth", "lie"] if throw < {max(faces)} else ["truth"]'
            return [
                self._truth_or_lie(claim, options, "0"),
                *draw,
                f"said = choose(player, {lies}, seconds=0, usually=boasts[player])",
                heard,
                *self._answer(claim, seconds, f"said > {min(faces)}"),
                *outcomes,
            ]
        if_true = f"if throw >= {claim.needs} else"
        moves = f'["claim"], honest=["claim"] {if_true} [], instead=[] {if_true} ["pass"]'
        ask = f"told = claim(player, {moves}, seconds=0, usually=lies_on_{name}[player])"
        declined = [say("%s: {player} makes no claim.", claim.title), *after["declined"]]
        made = [f"said = {claim.needs}", heard, *self._answer(claim, seconds), *outcomes]
        return [
            self._asks("lie", claim, ask),
            *branches([('told == "pass"', declined), ("", made)]),
        ]

    def _options(self, claim: Claim, after: dict[str, Lines], seconds: str) -> Lines:
        """The speaker must invent an answer, so all is down to the listener's luck."""
        values, listener = self._rules.values, self._listener
        guesses, fooled = 1 - values["table.knowledge"], values["table.fooled"]
        wrong = guesses * (1 - fooled) / 2
        chances = {"right": 1 - guesses + wrong, "wrong": wrong, "invented": guesses * fooled}
        offer = f"{listener} three answers, one invented"
        if claim.form == "final":
            chances = {
                "right": 1 - values["table.final_fooled"],
                "invented": values["table.final_fooled"],
            }
            listener, offer = "The table", "the right answer and an invented one"
        odds = {pick: weight for pick, weight in weights(chances).items() if weight}
        # What is no card takes as long as a decision.
        thinks = ['choose(player, ["an answer"], usually="an answer")'] * (not claim.card)
        pick = f"pick = roll({literal(odds)}, seconds={seconds if claim.card else 0})"
        cases = [([each], after.get(each, after["fooled"])) for each in odds]
        return [
            say(f"%s: {{player}} offers {offer}.", claim.title),
            *thinks,
            self._asks("other", claim, pick),
            say(f"{listener} picks the {{pick}} answer."),
            *one_of("pick", cases, complete=True),
        ]
