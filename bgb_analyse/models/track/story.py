"""Put a match into words, by giving the engine again the options that the kernel drew."""

from collections.abc import Iterator, Sequence

from bgb_analyse.analysis.story import Move
from bgb_analyse.analysis.wording import listed
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.describe import told
from bgb_analyse.models.track.machine import Match
from bgb_analyse.models.track.play import Account
from bgb_analyse.models.track.program import Program, Step
from bgb_analyse.models.track.walk import Walk

_MOST_MOVES = 20_000
_ENDINGS = {
    codes.DEADLOCK: "Nobody can move again. The match never ends.",
    codes.ENDLESS: "The squares send the piece round for ever. The match never ends.",
    codes.LOST: "The player has missed the goal.",
    codes.CAPPED: "The match is stopped here, unfinished.",
}
# What is said after a "no" and after a "yes".
_ANSWERS = {
    "challenge": ("{other} believes it.", "{other} challenges."),
    "knows": ("", "{other} knows the answer."),
    "fooled": ("", "{other} picks the invented answer."),
    "right": ("{other} picks the wrong answer.", "{other} picks the right answer."),
    "final": ("The table picks the right answer.", "The table picks the invented answer."),
    "push": ("{mover} banks {total}.", "{mover} has {total}, and pushes on."),
    "re-roll": ("", "{mover} chooses to throw again."),
    "choice": ("{decider} chooses not {name}.", "{decider} chooses {name}."),
}


def narrate(program: Program, players: int, options: Sequence[int], account: Account) -> list[Move]:
    """Tell the match that these options make, and that ended as the account says."""
    teller, moves = _Teller(program, players), []
    for move in (move for option in options for move in teller.hear(option)):
        moves.append(move)
        if len(moves) == _MOST_MOVES:
            moves.append(Move("The rest of this very long match is left out."))
            break
    winners = [teller.name(seat) for seat in range(players) if account.winners >> seat & 1]
    won = f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}."
    return [*moves, Move(_ENDINGS.get(account.ending, won))]


class _Teller:
    def __init__(self, program: Program, players: int) -> None:
        self.program, self.rules, self.players = program, program.rules, players
        self.walk = Walk(program, players)

    def name(self, seat: int) -> str:
        return f"Seat {seat + 1}" if seat < self.players else "The table"

    def hear(self, option: int) -> Iterator[Move]:
        """All that follows from one option."""
        before: Match = self.walk.matches.copy()[0]
        for step in self.walk.answer_slowly(option):
            if step.op <= codes.LAST_QUESTION:
                yield from self._claim(step, option, before)
                yield from self._question(step, option, before)
            yield from map(Move, self._changes(step, before, self.walk.match))
            before = self.walk.matches.copy()[0]

    def _claim(self, step: Step, option: int, match: Match) -> Iterator[Move]:
        """What the speaker says, told at the question that counts it."""
        claim = self.rules.claims.get(step.name)
        speaker, listener = self.name(match.mover), self.name(match.other).lower()
        if claim is None:
            return
        title = claim.title
        if step.claims:
            said = "a lie" if step.lies else "the truth"
            if claim.form == "roll":
                said = f"that the throw is {match.numbers[codes.SAID]}, which is {said}"
            yield Move(f"{title}: {speaker} tells {listener} {said}.", lie=bool(step.lies))
        elif step.role == "lie" and claim.needs is not None and not option:
            yield Move(f"{title}: {speaker} makes no claim.")
        elif step.role == "final":
            yield Move(f"{title}: {speaker} offers the right answer and an invented one.")
        elif step.role == "knows":
            yield Move(f"{title}: {speaker} offers {listener} three answers, one invented.")

    def _question(self, step: Step, option: int, match: Match) -> Iterator[Move]:
        mover, other = self.name(match.mover), self.name(match.other)
        if step.op == codes.TURN:
            yield Move(f"Round {match.rounds_begun}: {mover} {self._state(match)}", heading=True)
        elif step.op == codes.THROW:
            yield Move(f"{mover} throws {self.program.outcomes[option].face}.")
        elif step.op == codes.DRAW:
            yield Move(
                f"{mover} draws from {step.name}: {told(self.rules.decks[step.name][option])}."
            )
        elif step.op == codes.PICK and not step.name:
            yield Move(f"{mover} chooses {self.name(option).lower()}.")
        elif step.role in _ANSWERS and (words := _ANSWERS[step.role][option]):
            decider = mover if step.who == codes.YOU else other
            names = {"mover": mover, "other": other, "decider": decider, "name": step.name}
            yield Move(words.format(total=match.numbers[codes.TOTAL], **names))

    def _state(self, match: Match) -> str:
        own = match.counters[match.mover]
        parts = [f"on {self._square(own[codes.POSITION])}"] if self.rules.layout.length else []
        for index, counter in enumerate(self.rules.counters, codes.FIRST_COUNTER):
            parts.append(f"{counter.name}: {own[index]}")
        return f"({'; '.join(parts)})"

    def _square(self, square: int) -> str:
        layout = self.rules.layout
        label = layout.labels[layout.kind_of[square]]
        return layout.name(square) + (f" [{label}]" if label else "")

    def _changes(self, step: Step, before: Match, after: Match) -> Iterator[str]:
        mover = self.name(before.mover)
        if step.role == "bust" and after.at == step.then:
            yield f"{mover} is bust, and loses a total of {before.numbers[codes.TOTAL]}."
        elif step.op == codes.ADD and step.source == codes.ONE and step.what != codes.PUSHES:
            yield f"That counts as {after.numbers[step.what]}."
        elif step.op == codes.SETTLE and after.landed:
            yield f"{mover} lands on {self.name(after.other).lower()}."
        elif step.op == codes.GAIN and self._is_short(step, before):
            yield f"The supply of {self.rules.counter_name(step.what)} is short."
        for seat in range(self.players):
            for change in self._changes_of(seat, step, before, after):
                yield f"{self.name(seat)} {change}."

    def _is_short(self, award: Step, match: Match) -> bool:
        wanted = award.amount * match.numbers[award.source]
        return bool(self.walk.board.setup.limited[award.what] and match.supply[award.what] < wanted)

    def _changes_of(self, seat: int, step: Step, before: Match, after: Match) -> Iterator[str]:
        old, new = before.counters[seat].tolist(), after.counters[seat].tolist()
        if new[codes.LAPS] > old[codes.LAPS] and step.op != codes.SWAP:
            yield f"completes lap {new[codes.LAPS]}"
        if new[codes.POSITION] != old[codes.POSITION]:
            verb = "jumps" if step.op == codes.SETTLE else "moves"
            yield f"{verb} to {self._square(new[codes.POSITION])}"
        elif step.op == codes.MOVE and step.who == codes.YOU and seat == before.mover:
            yield f"stays on {self._square(new[codes.POSITION])}"
        if new[codes.MISSES] > old[codes.MISSES]:
            yield (
                "will miss a go"
                if new[codes.MISSES] == 1
                else f"will miss {new[codes.MISSES]} goes"
            )
        elif new[codes.MISSES] < old[codes.MISSES]:
            yield "misses a go" if step.op == codes.SETTLE else "is freed"
        for index, counter in enumerate(self.rules.counters, codes.FIRST_COUNTER):
            if change := new[index] - old[index]:
                verb = "gains" if change > 0 else "loses"
                yield f"{verb} {abs(change)} ({counter.name}: {new[index]})"
        if (after.out ^ before.out) >> seat & 1:
            yield "is out"
