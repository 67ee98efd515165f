"""From settings to a checked `Program`. It needs no numpy, so `explain` can find a bad board."""

from difflib import get_close_matches

from bgb_analyse.models.track import codes
from bgb_analyse.models.track.assembler import SETTLE, Assembler
from bgb_analyse.models.track.layout import find_loop
from bgb_analyse.models.track.phrases import BoardError, Effects
from bgb_analyse.models.track.program import Program
from bgb_analyse.models.track.rules import TrackRules, read_rules
from bgb_analyse.rules.setting import Values
from bgb_analyse.rules.shared import SHARED_SETTINGS

_LOOP_SHOWN = 8
_MOST_UNUSED = 20
_A_SLIP = 0.88
"""How alike two names must be for one to be taken as a slip for the other."""
_SET_BY = {
    codes.THROWN: ("the throw", "throw"),
    codes.TOTAL: ("the total", "push"),
    codes.SAID: ("the claim", "a claim about a throw"),
}


def compile_game(values: Values) -> Program:
    """Compile the settings, or raise a `BoardError` that names the one at fault."""
    rules = read_rules(values)
    if not (rules.layout.length or rules.target or rules.rounds or rules.counters):
        raise BoardError("length", "a track game needs a length, levels, a target or rounds.")
    assembler = Assembler(rules)

    def optional(effects: Effects) -> int:
        return assembler.effects(effects) if effects else codes.NONE

    turn = assembler.effects(rules.turn)
    top, lap, landing = optional(rules.top), optional(rules.lap), optional(rules.landing)
    entries, holding = [], set()
    on_the_board = set(rules.layout.kind_of)
    for kind, effects in enumerate(rules.layout.kinds):
        assembler.holds = False
        entries.append(assembler.effects(effects) if kind in on_the_board else SETTLE)
        if assembler.holds:
            holding.add(kind)
    program = Program(
        rules,
        assembler.steps,
        assembler.decisions,
        assembler.patterns,
        rules.dice.outcomes(assembler.patterns),
        turn,
        top,
        lap,
        landing,
        entries,
        frozenset(holding),
        frozenset(assembler.in_use),
    )
    _refuse_loops(program)
    _refuse_idle_rules(program, rules)
    _refuse_unset_numbers(program)
    _check_unused(program)
    return program


def _refuse_loops(program: Program) -> None:
    """Follow the jumps, and the squares that always send a piece to the same place."""
    layout = program.rules.layout
    leads_to = dict(layout.jumps)
    moves = {kind: _fixed_move(program, entry) for kind, entry in enumerate(program.entries)}
    if any(moves.values()):
        for square, kind in enumerate(layout.kind_of):
            if move := moves[kind]:
                op, amount = move
                end = amount if op == codes.GO_TO else max(square + amount, 0)
                leads_to[square] = end % layout.length if program.rules.finish == "wrap" else end
    if loop := find_loop(leads_to):
        shown = " → ".join(map(str, loop[:_LOOP_SHOWN])) + " → …" * (len(loop) > _LOOP_SHOWN)
        first = loop[0]
        where = (
            f"jumps.{first}" if first in layout.jumps else layout.kinds[layout.kind_of[first]].where
        )
        raise BoardError(where, f"squares {shown} make a loop with no way out. Change one.")


def _fixed_move(program: Program, entry: int) -> tuple[int, int] | None:
    step = program.steps[entry]
    alone = step.then == SETTLE and step.who == codes.YOU and step.source == codes.ONE
    moves = step.op == codes.GO_TO or (step.op == codes.MOVE and step.amount)
    return (step.op, step.amount) if alone and moves else None


def _refuse_idle_rules(program: Program, rules: TrackRules) -> None:
    """Refuse rules under which no match could end, whatever the dice do."""
    ends = rules.is_race or rules.target or rules.rounds or rules.counter("lives") != codes.NONE
    if not (ends or program.uses(codes.WIN, codes.DROP_OUT)):
        raise BoardError("rounds", "nothing ends a match. Set rounds, a target, laps or lives.")
    if rules.rounds and not rules.is_race and rules.ranked_by == codes.POSITION:
        laps = ", or laps if the furthest on wins" * bool(rules.layout.length)
        raise BoardError("rounds", f"nothing says who has won. Add counters.points{laps}.")
    if not program.uses(codes.THROW, codes.DRAW, codes.LUCK, codes.DECIDE, codes.PICK):
        raise BoardError("turn", "no one ever throws, draws or decides. Start it with 'throw'.")
    busts = any(face in rules.dice.chances for face in rules.push.bust_on)
    if program.named("push") and not busts and not rules.push.at_most:
        raise BoardError("push.bust_on", "no throw is a bust. Name a face that the dice show.")


def _refuse_unset_numbers(program: Program) -> None:
    """Refuse an effect that uses a number which nothing before it can have set."""
    in_play = program.reachable([program.turn])
    for number, (name, setter) in _SET_BY.items():
        setting = (at for at in in_play if program.steps[at].sets(number))
        for at in in_play - program.reachable(program.steps[at].then for at in setting):
            if program.steps[at].source == number and program.steps[at].role != "choice":
                raise BoardError("turn", f"a go uses {name} before there is one. Add {setter}.")


def _check_unused(program: Program) -> None:
    """A name that nothing uses must still make sense, and be no slip or misplaced setting."""
    rules, spare = program.rules, Assembler(program.rules)
    asked = {step.name for step in program.steps}
    settings = {*rules.values, *(setting.name for setting in SHARED_SETTINGS)}
    tables = (
        ("claims", rules.claims.keys(), asked),
        ("decks", rules.decks.keys(), asked),
        ("counters", {counter.name for counter in rules.counters}, _counters_in_use(program)),
        (
            "effects",
            rules.named.keys(),
            {n for n, e in rules.named.items() if e.where in program.in_use},
        ),
    )
    for table, declared, used in tables:
        for name in sorted(declared - used)[:_MOST_UNUSED]:
            where = rules.named[name].where if table == "effects" else f"{table}.{name}"
            if name in settings:
                raise BoardError(where, f"{name} is a setting. Move it above the first [heading].")
            if nearest := get_close_matches(name, sorted(declared & used), 1, _A_SLIP):
                raise BoardError(where, f"nothing uses '{name}'. Did you mean '{nearest[0]}'?")
            if table == "effects":
                spare.effects(rules.named[name])


def _counters_in_use(program: Program) -> set[str]:
    rules, ops = program.rules, (codes.GAIN, codes.LOSE, codes.TAKE, codes.TEST)
    used = {step.what for step in program.steps if step.op in ops}
    used |= {rules.gate, rules.counter("points"), rules.counter("lives")}
    return {rules.counter_name(index) for index in used if index >= codes.FIRST_COUNTER}
