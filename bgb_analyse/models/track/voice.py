"""A track game in a player's words. Its script was written for it, so none of its names is told."""

from bgb_analyse.analysis.seating import by_seat, capital
from bgb_analyse.language.emitter import Note
from bgb_analyse.language.instructions import SAID, Op
from bgb_analyse.machine.machine import Machine
from bgb_analyse.machine.memory import EACH, Memory
from bgb_analyse.machine.plain_words import PlainTeller, taker_of
from bgb_analyse.machine.reading import SECRET
from bgb_analyse.machine.voice import Asked, Known, Scene, Voice
from bgb_analyse.models.track.rules import Claim
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.models.track.writing.script import Written

_NEEDED = "square", "laps", "misses", "player", "target", "throw", "total", "said", "round_number"
_OPTIONS = {
    "truth": "Tell the truth",
    "lie": "Tell a lie",
    "pass": "Make no claim",
    "believe": "Believe it",
    "push": "Throw again",
    "bank": "Bank it",
}
_UNSEEN = {" throws ": " throws in secret", " a ": " something that may be a lie"}
"""By the words that come before a secret."""


class _Teller(PlainTeller):
    def _said(self, note: Note, texts: list[str]) -> str:
        said = super()._said(note, texts)
        for before, words in _UNSEEN.items() if texts[-1] == SECRET else ():
            if said.endswith(end := f"{before}(unseen)."):
                return f"{said.removesuffix(end)}{words}."
        return said


class TrackVoice(Voice):
    """Knows each question that the script can ask."""

    def __init__(self, machine: Machine, context: Context, written: Written) -> None:
        self._context, self._rules, self._questions = context, context.rules, written.questions
        names = *_NEEDED, *map(context.name, self._rules.counters)
        variables = machine.program.draft.variables
        super().__init__(machine, tuple(name for name in names if name in variables))

    def teller(self, mem: Memory, seat: int | None) -> PlainTeller:
        return _Teller(self.machine, mem, seat, set())

    def known(self, scene: Scene) -> Known:
        rules, watched = self._rules, self.machine.watched

        def numbers(name: str) -> list[int]:
            return [part >> 32 for part in scene.reader.parts(scene.variable(name), EACH)]

        if "round_number" in watched:
            yield "Round", f"{_text(scene, 'round_number')} of {rules.rounds}"
        if rules.layout.starts[1:]:
            for seat, square in enumerate(numbers("square")):
                yield scene.owned_by(seat, "place"), rules.layout.name(square)
        elif rules.layout.length:
            label = "Square" if rules.finish == "wrap" else f"Square, of {rules.layout.length}"
            yield label, by_seat(numbers("square"), scene.seat)
        labels = {self._context.name(each): capital(each.name) for each in rules.counters}
        for name, label in (labels | {"laps": "Laps", "misses": "Goes to miss"}).items():
            if name in watched and (name != "misses" or any(numbers(name))):
                yield label, by_seat(numbers(name), scene.seat)
        yield from scene.who_is_out()

    def ask(self, scene: Scene) -> Asked:
        texts = [scene.reader.text(item) for item in scene.menu]
        options = tuple(_OPTIONS.get(text, capital(text)) for text in texts)
        if asked := self._questions.get(scene.step.node.lineno):
            role, claim = asked
            question = _to_speaker(scene, claim) if role == "lie" else _to_listener(scene, claim)
            if "claim" in texts:
                options = f"Claim {_a(claim.needs)}", *options[1:]
            return Asked(f"{claim.title}: {question}", options, scene.lies())
        if texts[0].isdigit():  # the player has settled on a lie
            claims = tuple(f"Claim {_a(text)}" for text in texts)
            return Asked("What do you say that you threw?", claims, (True,) * len(texts))
        return Asked(self._question(scene, texts[0]), options)

    def _question(self, scene: Scene, first_option: str) -> str:
        match first_option:
            case "push":
                return f"Your total is {_text(scene, 'total')}. Do you throw again?"
            case "keep it":
                return f"You threw {_a(_text(scene, 'throw'))}. Do you pay to throw again?"
            case "yes":  # the line that tells the answer ends with what was asked
                later = self.machine.program.steps[scene.row :]
                *_, what = [step for step in later if step.op is Op.NOTE and step.mode & SAID][:3]
                return f"Do you choose {scene.reader.text(scene.mem[what.operands[1]])}?"
        name, _ = taker_of(self.machine, scene.step.node)
        return "Whom do you ask?" if name == "listener" else "Whom do you pick?"


def _to_speaker(scene: Scene, claim: Claim) -> str:
    listener = _text(scene, "target") if scene.machine.players > 1 else "the table"
    threw = f"you threw {_a(_text(scene, 'throw'))}. W" if claim.form == "roll" else "w"
    return f"{threw}hat do you tell {listener}?"


def _to_listener(scene: Scene, claim: Claim) -> str:
    speaker = _text(scene, "player")
    if claim.form == "roll":
        return f"{speaker} claims {_a(_text(scene, 'said'))}. Do you believe it?"
    return f"do you believe what {speaker} has told you?"


def _text(scene: Scene, name: str) -> str:
    return scene.reader.text(scene.variable(name))


def _a(throw: object) -> str:
    return f"{'an' if str(throw) in ('11', '18') or str(throw)[0] == '8' else 'a'} {throw}"
