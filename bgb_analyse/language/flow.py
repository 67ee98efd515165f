"""Follow the paths through compiled code. A set of registers is the bits of a whole number."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush

from bgb_analyse.language.instructions import ENDINGS, Instruction, Op
from bgb_analyse.language.syntax import mistake

Code = Sequence[Instruction]

TOO_TANGLED = (
    "By here the script is too tangled to check: values pass through too many names and lists. "
    "Keep them in a few lists."
)
_MOST_VISITS, _VISITS_FOR_A_STEP = 150_000, 7


def bits(members: Iterable[int]) -> int:
    """A set of numbers as one."""
    number = 0
    for member in members:
        number |= 1 << member
    return number


def members(number: int) -> Iterator[int]:
    """The set that a number stands for."""
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest


def ways_on(code: Code) -> list[list[tuple[int, bool]]]:
    """For each instruction, where it may lead, and whether it sets its registers on that way."""
    position = {step: index for index, step in enumerate(code)}
    ways = [[] if step.op in ENDINGS else [(index + 1, True)] for index, step in enumerate(code)]
    for index, step in enumerate(code):
        if step.target:
            ways[index] = [(after, step.op is not Op.NEXT) for after, _ in ways[index]]
            ways[index].append((position[step.target], step.op is not Op.FIRST))
    return ways


def _in_order(waiting: list[int], code: Code) -> Iterator[int]:
    """Empty a heap of positions, or of their negatives, which may grow meanwhile."""
    for _ in range(max(_MOST_VISITS, _VISITS_FOR_A_STEP * len(code))):
        if not waiting:
            return
        position = heappop(waiting)
        if not waiting or waiting[0] != position:
            yield abs(position)
    raise mistake(code[abs(position)].node, TOO_TANGLED)


def forwards(
    code: Code, start: int, after: Callable[[Instruction, int, bool], int | None]
) -> dict[int, int]:
    """The facts that may hold before each instruction that can be reached.

    `after` takes an instruction, the facts before it and whether it sets its registers. It gives
    the facts after it, or `None` to leave that way out.
    """
    ways, facts, waiting = ways_on(code), {0: start}, [0]
    for index in _in_order(waiting, code):
        for following, sets in ways[index]:
            if (new := after(code[index], facts[index], sets)) is not None:
                new |= facts.get(following, 0)
                if new != facts.get(following):
                    facts[following] = new
                    heappush(waiting, following)
    return facts


def live_registers(code: Code, always: int) -> list[int]:
    """Before each instruction, the registers whose values may still be needed."""
    ways = ways_on(code)
    earlier: list[list[int]] = [[] for _ in code]
    for index, onwards in enumerate(ways):
        for following, _ in onwards:
            earlier[following].append(index)
    writes, reads = [bits(step.writes) for step in code], [bits(step.reads) for step in code]
    copies = [step.op is Op.MOVE for step in code]
    live, waiting = [0] * len(code), list(range(1 - len(code), 1))
    for index in _in_order(waiting, code):
        needed = always
        for following, sets in ways[index]:
            needed |= live[following] & ~writes[index] if sets else live[following]
        # Copying a value that nobody needs is no need of it.
        if not copies[index] or live[index + 1] & writes[index]:
            needed |= reads[index]
        if needed != live[index]:
            live[index] = needed
            for before in earlier[index]:
                heappush(waiting, -before)
    return live
