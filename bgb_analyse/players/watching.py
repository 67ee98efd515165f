"""Play a match again from its choices, and read each chance to claim as its mover saw it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bgb_analyse.language.instructions import Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import Machine, resume, start
from bgb_analyse.machine.memory import Memory, data, length
from bgb_analyse.machine.reading import Reader
from bgb_analyse.players.menu import CHALLENGE
from bgb_analyse.solve.graph import CHANCE

HONEST_OPTIONS = "the number of honest claims open to them"
_THE_TRUTH = "the one honest claim"
_AS_IT_FELL = 1 << 62
"""No throw has so many ways, so this answer leaves it to the match's own dice."""


@dataclass
class Claim:
    """A claim, or a move that was made instead of one."""

    match: int
    seat: int
    moves: list[int]
    """The match's throws and choices, of which `at` came before it."""
    at: int
    lies: list[bool]
    """By option."""
    is_made: bool
    facts: dict[str, int]
    """The numbers that the claimant could see, in the script's names."""
    said: str
    forced: bool
    size: int
    """0 for an honest claim. For a lie its place among those on offer, or how many items it has."""
    items: list[str] = field(default_factory=list)
    caught: bool = False


class Watcher:
    """It has a memory of its own, for one thread."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._program = machine, machine.program
        self._mem, self._streams = machine.new_memory(memory.AT_CHOICES | memory.AT_MOVES)
        self._reader = Reader(machine.words, self._program.draft.fields, self._mem)
        self._names = {at: name for name, at in self._program.draft.variables.items()}

    def claims(self, seed: int, match: int, picks: list[int], sorts: list[int]) -> list[Claim]:
        """Given what `Sitting.choices` says of the match."""
        mem, claims, moves, made = self._mem, list[Claim](), list[int](), 0
        start(mem, self._streams, seed, match)
        while resume(mem, self._machine.code, self._streams) == ASKING:
            if mem[memory.MOVER] == CHANCE:
                moves.append(_AS_IT_FELL)
                mem[memory.ANSWER] = memory.AT_RANDOM
                continue
            option = sort = 0
            if mem[memory.OPTIONS] > 1:
                if made == len(picks):
                    return claims[:-1]  # its fate is not known
                option, sort, made = picks[made], sorts[made], made + 1
            op, picked = self._program.steps[mem[memory.PC]].op, int(mem[memory.MENU + option])
            if sort & CHALLENGE and (
                last := next((c for c in reversed(claims) if c.is_made), None)
            ):
                last.caught = True
            if op is Op.CLAIM and mem[memory.CLAIMS_OFFERED]:
                claims.append(self._claim(match, moves, option))
            elif op is Op.CLAIM_ITEM:
                self._add_item(claims[-1], picked)
            moves.append(option)
            mem[memory.ANSWER] = option
        return claims

    def _claim(self, match: int, moves: list[int], option: int) -> Claim:
        mem, honest = self._mem, self._honest()
        menu = mem[memory.MENU :][: mem[memory.CLAIMS_OFFERED]].tolist()
        lies = [self._identity(item) not in honest for item in menu]
        seat, forced, is_made = int(mem[memory.MOVER]), all(lies), option < len(lies)
        facts = dict(self._facts(seat)) | {HONEST_OPTIONS: lies.count(False)}
        # What was rolled or drawn is often no longer kept, once the honest claims are listed.
        truths = self._honest_items()
        if len(truths) == 1 and truths[0] & memory.KIND == memory.NUMBER:
            facts[_THE_TRUTH] = truths[0] >> 32
        lies += [False] * (int(mem[memory.OPTIONS]) - len(lies))
        size = lies[option] * sum(lies[: option + 1])
        said = self._reader.text(menu[option]) if is_made else ""
        return Claim(match, seat, moves, len(moves), lies, is_made, facts, said, forced, size)

    def _add_item(self, claim: Claim, item: int) -> None:
        claim.items.append(self._reader.text(item))
        if claim.size or self._identity(item) not in self._honest():
            claim.size = len(claim.items)
        claim.said = f"[{', '.join(sorted(claim.items))}]"

    def _honest(self) -> set[int]:
        return set(map(self._identity, self._honest_items()))

    def _honest_items(self) -> list[int]:
        register = self._program.steps[self._mem[memory.PC]].operands[2]
        return self._items(int(self._mem[register]))

    def _identity(self, word: int) -> int:
        return hash(self._reader.text(word)) if word & memory.KIND >= memory.LIST else word >> 16

    def _items(self, whole: int) -> list[int]:
        return list(self._mem[data(self._mem, whole) :][: length(self._mem, whole)].tolist())

    def _facts(self, seat: int) -> Iterator[tuple[str, int]]:
        mem, numbers, piles = self._mem, {}, {}
        for name, value in self._seen(seat):
            kind = value & memory.KIND
            if kind == memory.NUMBER:
                numbers[name] = value >> 32
            elif kind == memory.PILE and not memory.veil(mem, value) >> seat & 1:
                piles[name] = [item >> 32 for item in self._items(value)]
            if kind == memory.PILE:
                yield f"the size of {name}", length(mem, value)
        yield from numbers.items()
        for pile, items in piles.items():
            for name, number in numbers.items():
                if not name.startswith("their "):
                    yield f"the number in {pile} that match {name}", items.count(number)

    def _seen(self, seat: int) -> Iterator[tuple[str, int]]:
        mem, program, fields = self._mem, self._program, self._program.draft.fields
        for register in program.live_at(int(mem[memory.PC])):
            name, value = self._names.get(register), int(mem[register])
            if value & memory.KIND == memory.EACH:
                name, value = (
                    name and f"their {name}",
                    self._items(value)[seat] | value & memory.HIDDEN,
                )
            if name and not value >> seat & 1:
                yield name, value
                if value & memory.KIND == memory.THING:
                    row: Memory = mem[memory.THINGS + (value >> 32) * len(fields) :]
                    yield from ((f"{name}.{f}", int(v)) for f, v in zip(fields, row, strict=False))
