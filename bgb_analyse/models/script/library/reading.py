"""Recognise a download, read its numbers, and account for every edit to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bgb_analyse.common import limits
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design, Passage
from bgb_analyse.models.script.library.download import Download, KnownStep, downloads_with
from bgb_analyse.rules.digests import Sentence, sentences_of
from bgb_analyse.rules.evidence import Evidence, Statement
from bgb_analyse.rules.flavour import is_harmless
from bgb_analyse.rules.header import read_header
from bgb_analyse.rules.outside import IF_NO_RULE, OVER_THE_LIMIT, Outside, Part
from bgb_analyse.rules.shared import table_sizes
from bgb_analyse.rules.spec import Basis, Mismatch, ModelSpec, Omission, Reading, Settled

_SAME_GAME = 0.5
"""More than this share of the steps must be the download's."""
_RELATED = 0.15
"""Below this share, a sentence or two in common is chance."""


class _Step(NamedTuple):
    passage: Passage
    title: list[Sentence]
    sentences: list[Sentence]


def read(design: Design) -> Reading | Mismatch | None:
    """The library game that a design's steps are, if any."""
    steps = [
        _Step(Passage(str(step), step.line), sentences_of(step.title), sentences_of(step.text))
        for step in design.steps
    ]
    digests = {each.digest for step in steps for each in step.sentences}
    if not (games := downloads_with(digests)):
        return None
    likeness, game = max(
        ((_likeness(digests, len(steps), game), game) for game in games), key=lambda pair: pair[0]
    )
    if likeness > _SAME_GAME and game.refused:
        reason = f"This is the builder's {game.id}.md, which cannot be analysed. {game.refused}"
        return Mismatch(reason, way_out=game.instead)
    if likeness > _SAME_GAME:
        return _Edits(Evidence(design), game).reading(steps)
    reason = f"Some steps are those of the builder's {game.id}.md, but too few to be that game."
    return Mismatch(reason) if likeness > _RELATED else None


def _likeness(digests: set[str], steps: int, game: Download) -> float:
    kept = (
        sum(digest in digests for digest in _digests(known.sentences)) / len(known.sentences)
        for known in game.steps
    )
    return sum(kept) / max(len(game.steps), steps)


def _digests(known: Sequence[str]) -> list[str]:
    return [each.split()[0] for each in known]


@dataclass
class _Edits:
    """How one design differs from its download."""

    evidence: Evidence
    game: Download
    echoes: list[tuple[Statement, int]] = field(default_factory=list)
    """Numbers that follow from a setting, each with its factor."""

    def reading(self, steps: Sequence[_Step]) -> Reading:
        spec = self.game.spec
        missing = self._read_steps(steps)
        self._read_outside(Outside(self.evidence.design))
        self._check_players(spec)
        stated = self._stated(spec)
        reason = "This step of the download is missing here, and is played all the same."
        omissions = (*self.evidence.omissions, *(Omission(step.says, reason) for step in missing))
        basis: Basis = "partial" if omissions else "as-written"
        return Reading(basis, stated, None, omissions, tuple(self.game.notes), spec=spec)

    def _read_steps(self, steps: Sequence[_Step]) -> list[KnownStep]:
        """Pair each step with the download's that is most like it. Gives those left over."""
        waiting, place = dict(enumerate(self.game.steps)), 0
        for step in steps:
            sentences = [*step.title, *step.sentences]
            digests = [each.digest for each in sentences]
            shared = {
                n: len({*digests} & {*_digests([*known.title, *known.sentences])})
                for n, known in waiting.items()
            }
            if not any(shared.values()):
                self._leave_out(step.passage, "The download has no such step.")
                continue
            last, place = place, max(shared, key=shared.__getitem__)
            known = waiting.pop(place)
            whole = [*known.title, *known.sentences]
            if digests not in (_digests(whole), _digests(known.sentences)):
                self._leave_out(step.passage, f"It was changed. What is played: {known.says}")
            elif place < last:
                self._leave_out(step.passage, "It was moved. The download's order is played.")
            self._read(step.passage, sentences, whole, "step")
        return list(waiting.values())

    def _read_outside(self, outside: Outside) -> None:
        """What the download does not say must be plainly flavour."""
        known, room = list(self.game.outside), limits.RULE_TEXT
        for piece in outside:
            passage, place = Passage(str(piece.step), piece.step.line), piece.place
            if len(passage.text) > room:
                self._leave_out(replace(passage, text=shortened(passage.text)), OVER_THE_LIMIT)
                continue
            room -= len(passage.text)
            if place in ("figure", "credit") and not outside.words_of_play(passage.text, place):
                continue  # whose numbers are free to change
            new = self._read(passage, sentences_of(piece.step.text), known, piece.part)
            says_what_differs = piece.part == "version" and not all(map(is_harmless, new))
            if says_what_differs or (new and not place):
                self._leave_out(passage, f"The download does not say this. {IF_NO_RULE}")
            elif place and (doubts := outside.words_of_play(" ".join(new), place)):
                self._leave_out(passage, piece.why_listed(doubts))

    def _read(
        self, passage: Passage, sentences: Sequence[Sentence], known: list[str], part: Part
    ) -> list[str]:
        """Take the numbers of the sentences that are `known`, and give the others."""
        new = []
        for sentence in sentences:
            if sentence.digest not in (digests := _digests(known)):
                new.append(sentence.quote + sentence.stop)
                continue
            _, *meanings = known.pop(digests.index(sentence.digest)).split()
            for number, meaning in zip(sentence.numbers, meanings, strict=True):
                factor, _, name = meaning.rpartition("*")
                quote = shortened(sentence.quote, 300)
                statement = Statement(name, number, quote, passage.line, part, firm=True)
                if factor:
                    self.echoes.append((statement, int(factor)))
                elif not name.isdecimal():
                    self.evidence.statements.append(statement)
                elif number != int(name):
                    reason = f"No setting follows this {number}, where the download has {name}."
                    self._leave_out(passage, reason)
        return new

    def _stated(self, spec: ModelSpec) -> dict[str, Settled]:
        """The steps decide, and must agree. A number elsewhere that disagrees is quoted."""
        first: dict[str, Statement] = {}
        for statement in self.evidence.statements:
            decides = first.setdefault(statement.name, statement)
            if statement.part == "step" and statement.value != decides.value:
                raise self.evidence.contradiction(statement.name, decides, statement)
        for statement, factor in (*((each, 1) for each in self.evidence.statements), *self.echoes):
            name = statement.name
            value = first[name].value if name in first else spec.declared[name].default
            if statement.value != factor * value:
                source = f", as line {first[name].line} says" if name in first else ""
                reason = f"It disagrees with {name} = {value}, which is played{source}."
                if factor > 1:
                    reason += f" That makes {factor * value} here, not {statement.value}."
                self.evidence.leave_out(statement, reason)
        return {name: statement.settled for name, statement in first.items()}

    def _check_players(self, spec: ModelSpec) -> None:
        players = read_header(self.evidence.design)[0].get("players")
        if players and players.line and {*table_sizes(players.value)} - {*spec.sizes({})}:
            row = Passage(players.origin, players.line)
            self._leave_out(row, "The download's rules do not cover all of these table sizes.")

    def _leave_out(self, passage: Passage, reason: str) -> None:
        self.evidence.unread.setdefault(passage.line, Omission(passage.text, reason, passage.line))
