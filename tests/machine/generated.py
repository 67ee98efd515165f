"""Random scripts, from a grammar in which each expression has a kind.

`<N>` is a number, `<B>` a condition, `<L>` a list of numbers, `<LL>` a list of those, `<P>` a
player, `<PILE>` a pile of numbers, `<W>` a word, `<T>` a thing, and `<TL>` a list of things. In
lower case, each is a variable of that kind.
"""

import re

from hypothesis import strategies as st


def _forms(text):
    return [form.strip() for form in re.split(r"[|\n]", text) if form.strip()]


_LEAVES = {
    "N": _forms("<n> | <n> | <n> | 0 | 1 | 2 | 3 | -1 | -2 | 7 | size | True"),
    "B": _forms("<n> > 1 | <n> | <l> | <n> == <n> | <n> % 2 | True | False"),
    "L": _forms("<l> | <l> | <l> | [1, 2, 3] | (2, 0, 2) | [<n>, <n>] | TABLE"),
    "LL": _forms("grid | grid | [<l>, <l>] | [[1], [2, 3]]"),
    "P": _forms("who | who | players[0] | players[-1]"),
    "PILE": _forms("deck | heap | hand[who]"),
    "W": _forms('word | "red" | "blue" | ""'),
    "T": _forms("card | CARDS[1] | CARDS[-1]"),
    "TL": _forms("CARDS | held"),
    "AUDIENCE": ['"all"'],
    "OP": _forms("< | <= | == | != | >= | >"),
    "FEW": _forms("0 | 1 | 1 | 2 | 2 | 3"),
}
_WORKING_OUT = {
    "N": _forms("""
        (<N> + <N>) | (<N> - <N>) | (<N> * <N> % 11) | (<N> // (<N> or 2)) | (<N> % (<N> or -3))
        (-<N>) | (<N> % 4) ** <FEW> | abs(<N>) | min(<N>, <N>) | max(<N>, <N>, <N>) | (<B>) * 1
        (<N> if <B> else <N>) | (<N> and <N>) | (<N> or <N>) | len(<L>) | sum(<L>) | len(<LL>)
        max(<L>, default=<N>) | min(<L> + [<N>]) | (<L> + [4])[<N> % 2 - 1] | <L>.count(<N>)
        (<L> + [<n>, 1]).index(1) | <l>[0] | score[<P>] | len(<PILE>) | sum(<PILE>) | <T>.rank
        <PILE>.count(<N>) | PRICE[<N> % 3] | {<N>: <N>, 1: <N>, <N>: 5}[1] | len(players)
        sum(<N> for <n> in <L>) | sum(<N> for <n> in <L> if <B>) | pure(<N>, <L>) | len(<TL>)
        <LL>.count(<L>) | pure(ys=<L>, a=<N>)
        len({k % 3: <N> for k in <L>}) | {k: k + <N> for k in <L> + [2]}[2] | players.count(<P>)
    """),
    "B": _forms("""
        <N> <OP> <N> | <N> <OP> <N> | <N> <OP> <N> <OP> <N> | <L> <OP> <L> | <LL> <OP> <LL>
        (not <B>) | (<B> and <B>) | (<B> or <B>) | (<B> or <B> and <B>) | <N> in <L> | <N> in PRICE
        <N> not in <PILE> | <L> in <LL> | <P> == <P> | <P> in <PL> | <W> <OP> <W> | <T> <OP> <T>
        any(<B> for <n> in <L>) | all(<B> for <n> in <L> if <B>) | any(<L>) | all(<L>) | <T> in <TL>
        (not <PILE>) | (not <W>) | (<N> if <B> else None) is None | <N> != <W> | <L> == <N>
    """),
    "L": _forms("""
        [<N>, <N>, <N>] | [<N>] | [] | (<L> + <L>)[:6] | (<L> * (<N> % 3))[:6] | (<FEW> * [<N>])
        <L>[<N>:] | <L>[:<N>] | <L>[<N>:<N>] | <L>[::-1] | <L>[<N>:<N>:<N> or 2] | list(<L>)
        sorted(<L>) | sorted(<L>, reverse=<N> > 0) | sorted(<PILE>) | list(<PILE>) | list(PRICE)
        range(<N> % 5) | range(<N> % 5, <N> % 7, <N> or -1) | [<N> for <n> in <L>]
        [k for k in <L> if k <OP> <N>] | [k for k in <PILE> if k in <L>] | [k for k in <L> if <B>]
        [k for k in <L> if k not in <PILE>] | [j + k for j in <L>[:3] for k in <L>[:2] if <B>]
        [k for row in <LL> for k in row][:6] | [j - k for j, k in [[<N>, <N>], (1, <N>)]]
        (<L> if <B> else <L>) | (<L> or <L>) | (<L> and <L>) | (<LL> + [<l>])[0] | grid[-1]
        max(<LL>, default=<L>) | bag[<P>] | bag[<P>] | built(<N>, <L>)
        {1: <L>, 2: <L>}[<N> % 2 + 1] | [score[p] for p in <PL>] | [t.rank for t in <TL>]
    """),
    "LL": _forms("""
        [<L>, <L>] | ([<L>] * 2) | (<LL> + <LL>)[:4] | <LL>[::-1] | [<L> for <n> in <L>[:3]]
        [list(row) for row in sorted(<LL>)] | list(<LL>) | [row for row in <LL> if row <OP> <L>]
    """),
    "P": _forms("""
        after(<P>) | before(<P>) | most(score)[0] | least(score)[-1] | (<P> if <B> else <P>)
        players[<N> % len(players)] | around(<P>)[-1]
    """),
    "PL": _forms("players | others(<P>) | around(<P>) | most(score) | least(bag) | [<P>, <P>]"),
    "PILE": _forms("hand[<P>] | (<PILE> if <B> else <PILE>) | deck | heap"),
    "W": _forms('(<W> if <B> else <W>) | <T>.suit | (<W> or <W>) | max(<W>, <W>) | "red"'),
    "T": _forms("CARDS[<N> % 6] | max(<TL>, default=<T>) | min(<T>, <T>)"),
    "TL": _forms("""
        [t for t in <TL> if t.rank <OP> <N>] | [t for t in <TL> if t <OP> <T>] | [<T>, <T>]
        [t for t in <TL> if t.suit == <W>] | [t for t in <TL> if t.rank in <L>] | sorted(<TL>)
    """),
}
_ACTING = {
    "N": _forms("""
        roll(3, seen_by=<AUDIENCE>) | roll(<L> + [1], seen_by=<AUDIENCE>) | busy(<N>, <L>)
        sum(roll(3, times=2, seen_by=<AUDIENCE>)) | choose(<P>, show(<L> + [0]), seen_by=<AUDIENCE>)
        (<l>.pop() if show(len(<l>)) else 0) | (<L> + [1]).pop(<N> % 2 - 1) | show(<N>)
        (draw(deck, seen_by=<AUDIENCE>) if deck else 0) | roll(2, seconds=<FEW>)
        claim(<P>, show(<L>), honest=show(<L>), instead=[9], seen_by=<AUDIENCE>)
        show(<N>, to=<AUDIENCE>) | show(<n>) | show(score[who])
    """),
    "L": _forms("""
        roll(3, times=<FEW>, seen_by=<AUDIENCE>) | roll([0, 2, 2], times=2) | show(<L>)
        choose(<P>, show(<L>), how_many=(0, 2), seen_by=<AUDIENCE>) | roll(<LL> + [<L>])
        claim(<P>, show(<L> + [1]), show(<L>), how_many=(1, 3), seen_by=<AUDIENCE>)
        choose(<P>, show(<LL> + [<L>])) | show(<l>, to=<AUDIENCE>) | show(bag[who])
    """),
    "P": _forms("roll(players) | choose(<P>, players)"),
    "W": _forms('choose(<P>, ["red", "blue"], seconds=<FEW>, seen_by=<AUDIENCE>)'),
    "T": _forms("roll(CARDS, seen_by=<AUDIENCE>)"),
}
_ASSIGNMENTS = _forms("""
    <n> = <N> | <n> = <N> | <n> += <N> | <n> -= <N> | <n>, <n> = <N>, <N> | <n> = <n> = <N>
    <l> = <L> | <l> = <L> | <l> = <l> | <n>, <l> = <N>, <L> | <n> = <n>
""")
_CHANGES = _forms("""
    <L>.append(<N>) | <l>.append(<N>) | <l>.extend(<L>[:2]) | <l> += <L>[:2] | <l>.clear()
    (<l> or [0])[<N> % 2 - 1] = <N> | <l>[0] += <N> | <l>[-1] = <N> | <l>[<N> % 2] = <N>
    <l>.append(2); <l>.remove(2) | <l>.pop(<N> % 2) | <B> and <l>.append(<N>)
    [<l>.append(k) for k in <L>[:2] if <B>] | <n> = <l>.pop() if <B> else 0
""")
_AT_THE_TABLE = _forms("""
    grid = <LL> + [<L>] | grid.append(<L>) | grid[0] = <L> | grid[-1].append(<N>) | grid[0] += <L>
    score[<P>] = <N> | score[<P>] += <N> | bag[<P>] = <L> | bag[<P>].append(<N>) | bag = each(<L>)
    score = each(<N>) | <PILE>.add(<N>) | <PILE>.extend(<L>) | <PILE>.clear() | heap = <PILE>
    deal(<PILE>, <PILE>, <FEW>) | deal(deck, hand[who]) | move(<PILE>, <PILE>) | who = show(<P>)
    heap = pile(<L>, seen_by=<AUDIENCE>) | heap.add(<n>); heap.remove(<n>) | word = <W> | card = <T>
    held = <TL> | tally("one") | tally("two") | turn(<P>) | miss_turn(<P>) | say(f"{<n>} and {<l>}")
    <n> = len([[k] * 40 for k in range(150)]) % 7 | <n> = busy(<N>, <L>) | who = show(<P>)
""")
_RARE = _forms("out(<P>) | out(<P>) | new_round() | win(<P>) | win(show(<PL>)) | lose()")
_EVERYTHING = "[a, b, c, xs, ys, grid, score, bag, deck, heap, hand, who, word, card, held]"
_CHECKSUM = "roll(1, seconds=show(a + 3 * b + 7 * c + sum(xs + ys) + score[who]) % 1000)"
_SET_UP = """\
size = setting(2, "Size", between=(1, 3))
TABLE = [3, 1, size]
PRICE = {0: 4, 1: -1, 2: size}
CARDS = things(rank=range(1, 4), suit=["red", "blue"])
a = 1
b = size + 1
c = 0
xs = [1, 2]
ys = [b, 0, 5]
grid = [[0], xs]
score = each(0)
bag = each([1])
deck = pile([1, 2, 2, 3], seen_by=<AUDIENCE>)
heap = pile()
hand = each(pile([1], seen_by=<OWNER>))
who = players[0]
word = "red"
card = CARDS[0]
held = CARDS[:2]"""


class _Writer:
    def __init__(self, rng, secrets, careless):
        self.rng, self.careless, self.loops = rng, careless, 0
        self.leaves = _LEAVES | {"PL": ["players"], "OWNER": ['"all"']}
        self.leaves |= {"n": ["a", "b", "c"], "l": ["xs", "ys"]}
        if secrets:
            self.leaves["AUDIENCE"] = [
                '"all"',
                '"nobody"',
                "players[0]",
                "players[-1]",
                "players[1:]",
            ]
            self.leaves["OWNER"] = ['"owner"', '"owner"', '"others"', '"nobody"']
        self.shown = "show({})" if secrets and not careless else "{}"
        self.banned, self.pure = (), False
        self.acting = rng.choice([0.05, 0.15] if secrets else [0, 0.1, 0.25])

    def fill(self, form, depth):
        return re.sub(r"<(\w+)>", lambda found: self.expression(found[1], depth), form)

    def expression(self, kind, depth):
        forms = self.leaves[kind]
        if depth > 0 and kind in _WORKING_OUT and self.rng.random() < 0.7:
            acts = kind in _ACTING and not self.pure and self.rng.random() < self.acting
            forms = (_ACTING if acts else _WORKING_OUT)[kind]
        form = self.rng.choice([form for form in forms if not form.startswith(self.banned)])
        text = self.fill(form, depth - 1)
        return f"({text})" if kind == "B" else text

    def line(self, forms):
        return self.fill(self.rng.choice(forms), self.rng.choice([1, 1, 2, 2, 3]))

    def test(self, form="<B>"):
        return ("{}" if self.pure else self.shown).format(self.fill(form, 2))

    def block(self, count, depth, exits=(), returns=None):
        return [line for _ in range(count) for line in self.statement(depth, exits, returns)]

    def statement(self, depth, exits, returns):
        def under(head, exits=exits, first=()):
            body = [*first, *self.block(self.rng.randint(1, 3), depth - 1, exits, returns)]
            return [head, *(f"    {line}" for line in body)]

        def otherwise():
            return under("else:") if self.rng.random() < 0.3 else []

        luck, looping = self.rng.random(), ("break", "continue")
        if luck < 0.65 or not depth:
            return self.simple(exits, returns)
        if luck < 0.8:
            return under(f"if {self.test()}:") + otherwise()
        if luck < 0.92:
            items = self.test(self.rng.choice(["<L>[:3]", "<l>", "<PILE>"]))
            return under(f"for {self.fill('<n>', 0)} in {items}:", looping) + otherwise()
        self.loops += 1
        count = f"i{self.loops}"
        if luck < 0.96 or returns:
            head, first = f"while {count} < 3 and {self.test()}:", [f"{count} += 1"]
            return [f"{count} = 0", *under(head, looping, first), *otherwise()]
        first = [f"{count} += 1", f"if {count} > 4: break"]
        return [f"{count} = 0", *under(f"for who in turns({self.test('<P>')}):", looping, first)]

    def simple(self, exits, returns):
        luck = self.rng.random()
        if luck < 0.15 and (ways := [*exits, *[f"return {returns}"] * bool(returns)]):
            return [f"if {self.test()}: {self.line(ways)}"]
        if luck < 0.45:
            return [self.line(_ASSIGNMENTS)]
        if luck < 0.6 or (returns and self.pure):
            change = self.line(_CHANGES)
            return [f"if {self.test('len(xs) > 1 < len(ys)')}: {change}"]
        if returns:
            return [self.line(['tally("one")', "score[<P>] += <N>", "<PILE>.add(<N>)"])]
        if luck < 0.62:
            return [f"if {self.test()}: {self.line(_RARE)}"]
        if luck < 0.72:
            return self.look(self.fill(self.rng.choice(["<N>", "<L>", "<LL>", "<B>"]), 3))
        return [self.line(_AT_THE_TABLE)]

    def look(self, value):
        """A choice, so that values can be compared through its options."""
        if self.careless:
            return [f"look = {value}", "roll(1)", "kept = [look]"]
        return [f"choose(players[0], [{self.shown.format(value)}, None])"]

    def function(self, name, returns, banned, pure):
        self.banned, self.pure = banned, pure
        body = ["xs = [a, 1]", "b = len(xs)", "c = a * b", "a = c // b"] + ["ys = list(ys)"] * (
            self.rng.random() < 0.7
        )
        body += [
            *self.block(self.rng.randint(0, 3), 1, (), returns),
            self.line([f"return {returns}"]),
        ]
        self.banned, self.pure = (), False
        return [f"def {name}(a, ys):", *(f"    {line}" for line in body)]

    def script(self):
        lines = ['game("Generated", players=(1, 4))', *self.fill(_SET_UP, 0).split("\n")]
        if self.careless:
            lines += ["a = roll(3, seen_by=players[-1]) - 1", 'ys[1] = roll(2, seen_by="nobody")']
        lines += self.function("pure", "<N>", ("pure", "built", "busy"), True)
        lines += self.function("built", "<L>", ("built", "busy"), True)
        lines += self.function("busy", "<N>", ("busy",), False)
        if self.careless:
            lines += self.look("[pure(a, [1, 2]), built(a, [b, a]), built(1, [2, ys[1]])]")
        lines += self.block(self.rng.randint(2, 9), 2)
        return "\n".join([*lines, *self.look(_EVERYTHING), _CHECKSUM, "win(who)", ""])


def script(rng, secrets=False, careless=False):
    """A `careless` script has secrets, and does not take care to show what it acts on."""
    return _Writer(rng, secrets or careless, careless).script()


def scripts(**options):
    return st.randoms(use_true_random=True).map(lambda rng: script(rng, **options))
