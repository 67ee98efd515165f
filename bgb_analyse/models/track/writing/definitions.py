"""The tables and functions that a track game's effects may call on, each by the name it defines."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from bgb_analyse.models.track.phrases import MOST
from bgb_analyse.models.track.rules import Counter
from bgb_analyse.models.track.writing.context import (
    Context,
    Lines,
    block,
    branches,
    literal,
    say,
    weights,
)

Definitions = Iterator[tuple[str, Lines]]

THE_TOP = "the top"
_HUGE = 10_000
"""Awards of more than this could add up to pass a script's limit on numbers."""

_FUNCTIONS = """
def start_of(level):
    return STARTS[min(max(level, 0), len(STARTS) - 2)]

def company(who):
    return [p for p in others(who) if square[p] == square[who]]

def is_held(who):
    return BOARD[square[who]] in HOLDS and not company(who)

def miss(who, amount):
    if misses[who] < amount:
        misses[who] = amount
        say(f"{who} will miss {amount} {'go' if amount == 1 else 'goes'}.")

def set_free(who):
    if misses[who]:
        misses[who] = 0
        say(f"{who} is freed.")

def lead(who):
    return STANDING(who) - max([STANDING(p) for p in others(who) or [who]])

def over_last(who):
    return STANDING(who) - min([STANDING(p) for p in others(who) or [who]])

def nominate():
    options = [p for p in others(player) if p not in asked] or others(player) or [player]
    listener = choose(player, options, seconds=0, usually=options)
    asked.add(listener)
    if all(p in asked for p in others(player)):
        asked.clear()
    return listener

def choose_target():
    rivals = others(player) or [player]
    best = max([STANDING(p) for p in rivals])
    leaders = [p for p in rivals if STANDING(p) == best]
    at_random = aims[player]["anyone"] * len(leaders)
    at_a_leader = aims[player]["leader"] * len(rivals)
    usually = {p: at_random + at_a_leader * (p in leaders) for p in rivals}
    who = choose(player, rivals, usually=usually)
    say(f"{player} chooses {who}.")
    return who

def decide(listener, options, seconds, usually):
    if listener != player:
        return choose(listener, options, seconds=seconds, usually=usually)
    choose(player, ["wait"], seconds=seconds, usually="wait")  # alone, a stand-in listens
    return roll(usually, seconds=0)
"""


def definitions(context: Context, habits: Mapping[str, object]) -> Definitions:
    """All that could be needed. The script keeps those that it names."""
    yield from _tables(context)
    for name, habit in habits.items():
        yield name, [f"{name} = each({literal(habit)})"]
    yield "SEATS", ["SEATS = list(players)"]
    yield "square", _by_seat("square", context.rules.start)
    yield from ((name, [f"{name} = each(0)"]) for name in ("laps", "misses", "careless"))
    for counter in context.rules.counters:
        yield from _counter(context, counter)
    for text in _FUNCTIONS.strip().split("\n\n"):
        for who in ("who", "p"):
            text = text.replace(f"STANDING({who})", context.standing(who))
        yield text[4 : text.index("(")], text.split("\n")
    yield from _moves(context)
    yield from _endings(context)
    yield "agrees", _agrees(context)
    hold = "hold_at[who]"
    if isinstance(totals := habits.get("hold_at"), list):
        hold += f"[min({context.standing('who')}, {len(totals) - 1})]"
    yield "hold", block("def hold(who)", [f"return {hold}"])


def board_lists(context: Context) -> dict[str, Sequence[int | str]]:
    """The lists that grow with the board."""
    layout, squares = context.rules.layout, range(context.rules.layout.length + 1)
    bounds = list(pairwise((*layout.starts, layout.length, layout.length + 1)))
    climbs = zip(bounds, (*bounds[1:], bounds[-1]), strict=True)
    board = [context.labels.get(kind, "") for kind in layout.kind_of]
    return {
        "BOARD": [*board[:-1], top_label(context) if context.rules.top else ""],
        "LEADS_TO": [layout.jumps.get(square, square) for square in squares],
        "LEVEL": [level for level, (start, end) in enumerate(bounds) for _ in range(start, end)],
        "MATCHING": [
            above + into * (top - above) // (end - start)
            for (start, end), (above, top) in (climbs if context.usage.has("matching") else ())
            for into in range(end - start)
        ],
        "SHARED": sorted({*layout.shared, layout.length}),
    }


def top_label(context: Context) -> str:
    """A word for the finish that no other square has."""
    return THE_TOP + " of all" * (THE_TOP in context.labels.values())


def _tables(context: Context) -> Definitions:
    rules = context.rules
    patterns, knowledge = context.usage.patterns, rules.values["table.knowledge"]
    throws = rules.dice.outcomes(patterns) if patterns else rules.dice.chances
    tables = {
        "HOLDS": [context.labels[kind] for kind in sorted(context.usage.holding)],
        "DICE": weights(dict(throws.items())),
        "FACES": list(rules.dice.chances),
        "KNOWS": weights({True: knowledge, False: 1 - knowledge}),
    }
    for name, table in tables.items():
        text = literal(table)
        # A dictionary's keys cannot be lists in square brackets, which may change.
        yield (
            name,
            [f"{name} = {text.replace('[', '(').replace(']', ')') if name == 'DICE' else text}"],
        )


def _by_seat(name: str, amounts: Sequence[int]) -> Lines:
    """Later seats get the last."""
    if not amounts[1:]:
        return [f"{name} = each({amounts[0]})"]
    own = f"{name}[SEATS[index]] = START_{name}[min(index, {len(amounts) - 1})]"
    dealing = block("for index in range(len(SEATS))", [own])
    return [f"START_{name} = {list(amounts)}", f"{name} = each(0)", *dealing]


def _counter(context: Context, counter: Counter) -> Definitions:
    rules, name = context.rules, context.name(counter)
    supply, limited = f"supply_of_{name}", counter.supply is not None
    yield name, _by_seat(name, counter.start)
    yield supply, [f"{supply} = [max({counter.supply} - sum({name}[p] for p in players), 0)]"]

    def at_most(most: str, *also: str) -> Lines:
        return block(f"if amount > {most}", [f"amount = {most}", *also])

    def gains(who: str) -> Lines:
        lines = [
            f"{name}[{who}] += amount",
            say(f"{{{who}}} gains {{amount}} (%s: {{{name}[{who}]}}).", counter.name),
        ]
        wins = rules.target and counter == rules.ranked_by and not context.at_once
        return lines + block(f"if {name}[{who}] >= {rules.target}", [f"win({who})"]) * bool(wins)

    loses = [
        f"{name}[who] -= amount",
        say(f"{{who}} loses {{amount}} (%s: {{{name}[who]}}).", counter.name),
    ]
    dies = block(f"if not {name}[who]", ["knock_out([who])"])
    dies *= counter == rules.counter("lives") and not context.at_once
    huge = any(p.kind in ("gain", "add") and p.amount > _HUGE for p in context.usage.effects)
    is_short = 'tally("short supplies")', say("The supply of %s is short.", counter.name)
    gain = at_most(f"{supply}[0]", *is_short) * limited
    gain += at_most(f"{counter.most} - {name}[who]") * (counter.most < MOST or huge)
    gain += block("if amount", [f"{supply}[0] -= amount"] * limited, gains("who"))
    yield f"gain_{name}", block(f"def gain_{name}(who, amount)", gain)
    back = [f"{supply}[0] += amount"] * (limited and counter.returned)
    lose = at_most(f"{name}[who]") + block("if amount", back, loses, dies)
    yield f"lose_{name}", block(f"def lose_{name}(who, amount)", lose)
    room = [f"amount = min(amount, {name}[who], {counter.most} - {name}[player])"]
    take = block("if amount and who != player", loses, gains("player"), dies)
    yield f"take_{name}", block(f"def take_{name}(who, amount)", room, take)


def _moves(context: Context) -> Definitions:
    rules, layout = context.rules, context.rules.layout
    end, last_level, wraps = layout.length, layout.starts[-1], rules.finish == "wrap"
    barred = f"not {context.name(rules.gate)}[who]" if rules.gate else ""
    where = [say("{who} {verb} to square {to}.")]
    if layout.starts[1:]:
        on_a_level = say("{who} {verb} to square {to} on level {LEVEL[to] + 1}.")
        where = branches([(f"to == {end}", [say("{who} {verb} to the top.")]), ("", [on_a_level])])
    refused = " and ".join(filter(None, (f"to == {end}", barred)))
    wins = rules.is_race and not (rules.top or wraps or context.at_once)
    yield (
        "place",
        block(
            'def place(who, to, verb="moves")',
            block(f"if {refused}", ["return False"]) * bool(barred or wraps),
            ["square[who] = to", *where],
            block(f"if to == {end}", ["win(who)"]) * wins,
            ["return True"],
        ),
    )

    lap = [f"laps[who] += to // {end}", say("{who} completes lap {laps[who]}.")]
    lap += block(f"if laps[who] >= {rules.laps}", ["win(who)"]) * (not context.at_once)
    past = {
        "reach": [f"to = {end}"],
        "stay": [say("{who} has thrown too many, and stays."), "return False"],
        "bounce": [f"to = max({2 * end} - to, 0)"],
        "restart": ["to = 0"],
        "wrap": [*lap * bool(rules.laps), f"to = to % {end}"],
    }[rules.finish]
    round_again = [f"to = {last_level} + (to - {end}) % {end - last_level}"]
    cases = [("steps == 0", ["return False"]), ("to < 0", ["to = 0"])]
    cases += [(f"to >= {end} and {barred}", round_again)] * bool(barred)
    cases += [(f"to {'>=' if wraps else '>'} {end}", past)]
    steps = ["to = square[who] + steps", *branches(cases), "return place(who, to)"]
    yield "advance", block("def advance(who, steps)", steps)

    swapped = ("square", "laps") if rules.laps else ("square",)
    swaps = [f"{each}[player], {each}[who] = {each}[who], {each}[player]" for each in swapped]
    yield (
        "swap_with",
        block("def swap_with(who)", swaps, [say("{player} swaps places with {who}.")]),
    )


def _endings(context: Context) -> Definitions:
    rules, lives = context.rules, context.rules.counter("lives")
    # The last to go out together share the win, but a lone player who could have won has lost.
    can_lose = context.table_of_one and (rules.goal or rules.rounds or context.usage.has("win"))
    yield (
        "knock_out",
        block(
            "def knock_out(fallen)",
            block("for who in fallen", [say("{who} is out.")]),
            block(
                f"if len(fallen) == len(players){' > 1' * bool(can_lose or context.one_seat)}",
                ["win(players)"],
            ),
            block("for who in fallen", ["out(who)"]),
        ),
    )
    finish = f"laps[p] >= {rules.laps}" if rules.laps else f"square[p] == {rules.layout.length}"
    for name, test in (
        ("finish", finish),
        ("target", f"{context.standing('p')} >= {rules.target}"),
    ):
        done = [
            f"finished = [p for p in players if {test}]",
            *block("if finished", ["win(finished)"]),
        ]
        yield f"check_the_{name}", block(f"def check_the_{name}()", done)
    if lives:
        fallen = f"knock_out([p for p in players if not {context.name(lives)}[p]])"
        yield "check_for_lives", block("def check_for_lives()", [fallen])


def _agrees(context: Context) -> Lines:
    given = 'who, ["yes", "no"], seconds=None, usually={"yes": 1, "no": 1}'
    ask = [f"answer = choose({given})"]
    if context.table_of_one:
        ask = branches([("by_another", [f"answer = decide({given})"]), ("", ask)])
    told = say("{who} chooses {'' if answer == 'yes' else 'not '}{what}.")
    return block("def agrees(who, what, by_another=False)", ask, [told, 'return answer == "yes"'])
