"""Compile expressions. Each gives the register that holds its value."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bgb_analyse.language.emitter import Emitter, Place
from bgb_analyse.language.instructions import (
    ABOVE,
    AMONG,
    ANY_OUTCOME,
    BELOW,
    EQUAL,
    LISTED,
    PEEK,
    RANKED,
    Instruction,
    Op,
)
from bgb_analyse.language.prelude import words
from bgb_analyse.language.syntax import mistake, nearest, quoted

ARITHMETIC = {
    ast.Add: Op.PLUS,
    ast.Sub: Op.MINUS,
    ast.Mult: Op.PRODUCT,
    ast.FloorDiv: Op.QUOTIENT,
    ast.Mod: Op.REMAINDER,
    ast.Pow: Op.POWER,
}
_UNEQUAL = BELOW | ABOVE
_RELATIONS = {
    ast.Eq: EQUAL,
    ast.Is: EQUAL,
    ast.In: EQUAL,
    ast.NotEq: _UNEQUAL,
    ast.IsNot: _UNEQUAL,
    ast.NotIn: _UNEQUAL,
    ast.Lt: RANKED | BELOW,
    ast.LtE: RANKED | BELOW | EQUAL,
    ast.Gt: RANKED | ABOVE,
    ast.GtE: RANKED | ABOVE | EQUAL,
}
_IS = ast.Is | ast.IsNot
_ROOM_TO_START = 8


class Expressions(Emitter, ABC):
    """All expressions but calls."""

    functions: dict[str, ast.FunctionDef]

    @abstractmethod
    def call(self, node: ast.Call) -> int:
        """Compile a call."""

    @abstractmethod
    def assign(self, target: ast.expr, value: int, *, quietly: bool = False) -> None:
        """Give a value to a variable, a part of one, or several."""

    def expression(self, node: ast.expr, *, only_read: bool = False) -> int:
        """A list of constants that is `only_read` is made once, and not each time it is met."""
        with self.at(node):
            if only_read and _is_plain_list(node):
                with self.beforehand():
                    result = self._expression(node)
            else:
                result = self._expression(node)
        if not self.built_in:
            self.draft.sources.setdefault(result, node)
        return result

    def _expression(self, node: ast.expr) -> int:
        match node:
            case ast.Constant(value=value):
                return self.constant(value)
            case ast.Name(id=name):
                return self._name(name)
            case ast.Call():
                return self.call(node)
            case ast.Attribute(value=thing, attr=name):
                return self.value(Op.FIELD, self.expression(thing), self._field(name))
            case ast.Subscript():
                return self._subscript(node)
            case ast.BinOp(left=left, op=op, right=right):
                sides = [self.expression(side, only_read=True) for side in (left, right)]
                return self.value(ARITHMETIC[type(op)], *sides)
            case ast.UnaryOp() | ast.BoolOp() | ast.Compare() | ast.IfExp():
                return self._logic(node)
        return self._collection(node)

    def _name(self, name: str) -> int:
        if name == "players":
            return self.value(Op.PLAYERS)
        if register := self.scope.get(name) or self.draft.variables.get(name):
            if not self.built_in:
                self.emit(Op.DEFINED, register)
                self.places.setdefault(register, Place(name))
            return register
        if name in self.functions or name in words():
            raise mistake(self.node, f"`{name}` does nothing until it is called. Write {name}(…).")
        known = [*self.scope, *self.draft.variables, "players", "True", "False", "None"]
        fix = nearest(name, known) or f' Give it one first, or write "{name}" if it is a word.'
        raise mistake(self.node, f"Nothing gives `{name}` a value.{fix}")

    def _field(self, name: str) -> int:
        if name not in self.draft.fields:
            fix = nearest(name, self.draft.fields) or (
                f" For a player, make {name} = each(0) and read {name}[player]. For a card, "
                f"declare it with things({name}=[…])."
            )
            if f"_{name}" in words():
                fix = f" To use the method, write .{name}(…)."
            raise mistake(self.node, f"No thing has a field `{name}`.{fix}")
        return self.constant(self.draft.fields.index(name))

    def _subscript(self, node: ast.Subscript) -> int:
        whole = self.expression(node.value, only_read=True)
        if isinstance(part := node.slice, ast.Slice):
            bounds = (each or ast.Constant(None) for each in (part.lower, part.upper, part.step))
            return self.value(Op.SLICE, whole, *map(self.expression, bounds))
        index = self.expression(part)
        item = self.value(Op.INDEX, whole, index)
        if place := self.place_in(whole, index):
            self.places[item] = place
        return item

    def place_in(self, whole: int, index: int) -> Place | None:
        """The place of an item, if the whole has one."""
        place = self.places.get(whole)
        return place and Place(place.name, (*place.indexes, index))

    # Conditions

    def _logic(self, node: ast.expr) -> int:
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self.value(Op.NOT, self.expression(operand))
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
                return self.constant(-number)
            case ast.UnaryOp(op=op, operand=operand):
                sign = Op.MINUS if isinstance(op, ast.USub) else Op.PLUS
                return self.value(sign, self.constant(0), self.expression(operand))
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return self._compare(self.expression(left, only_read=True), op, right)[0]
        result, done = self.register(), self.label()
        with self.sealed(result):
            for value, settled_if in self._alternatives(node, done):
                self.emit(Op.MOVE, value, out=result)
                if settled_if:
                    self.emit(Op.JUMP_IF, result, target=done, mode=settled_if | PEEK)
            self.code.append(done)
        return result

    def _alternatives(self, node: ast.expr, done: Instruction) -> Iterator[tuple[int, int]]:
        """Each value that may be the result, and the truth that it must have to be so."""
        if isinstance(node, ast.BoolOp):
            for part in node.values[:-1]:
                yield self.expression(part), EQUAL if isinstance(node.op, ast.Or) else _UNEQUAL
            yield self.expression(node.values[-1]), 0
        elif isinstance(node, ast.Compare):
            left = self.expression(node.left)
            for op, right in zip(node.ops, node.comparators, strict=True):
                holds, left = self._compare(left, op, right)
                yield holds, _UNEQUAL * (right is not node.comparators[-1])
        elif isinstance(node, ast.IfExp):
            self.branch(node.test, otherwise := self.label(), when=False, peek=PEEK)
            yield self.expression(node.body), 0
            self.emit(Op.JUMP, target=done)
            self.code.append(otherwise)
            yield self.expression(node.orelse), 0

    def _compare(self, left: int, op: ast.cmpop, node: ast.expr) -> tuple[int, int]:
        if isinstance(op, _IS) and quoted(node) != "None":
            raise mistake(self.node, "`is` goes only with None. Compare with == or != here.")
        right = self.expression(node, only_read=True)
        test = Op.IN if isinstance(op, ast.In | ast.NotIn) else Op.COMPARE
        return self.value(test, left, right, mode=_RELATIONS[type(op)]), right

    def branch(self, test: ast.expr, target: Instruction, *, when: bool, peek: int = 0) -> None:
        """Jump if the test comes out `when`."""
        match test:
            case ast.Constant(value=value):
                if bool(value) == when:
                    self.emit(Op.JUMP, target=target)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self.branch(operand, target, when=not when, peek=peek)
            case ast.BoolOp(op=op, values=[*earlier, last]):
                settles, done = isinstance(op, ast.Or), self.label()
                for part in earlier:
                    self.branch(part, target if settles == when else done, when=settles, peek=peek)
                self.branch(last, target, when=when, peek=peek)
                self.code.append(done)
            case _:
                holds, flip = self.expression(test), 0 if when else ANY_OUTCOME
                if isinstance(test, ast.Compare) and (made := self.code[-1]).op is Op.COMPARE:
                    made.op, made.out, made.target = Op.JUMP_IF_COMPARE, None, target
                    made.mode = made.mode ^ flip | peek
                else:
                    with self.at(test):
                        self.emit(Op.JUMP_IF, holds, target=target, mode=EQUAL ^ flip | peek)

    # Lists and dictionaries

    def _collection(self, node: ast.expr) -> int:
        match node:
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return self.listed([self.expression(item) for item in items])
            case ast.Dict(keys=keys, values=values) if all(keys):
                pairs = zip(filter(None, keys), values, strict=True)
                parts = [self.expression(part) for pair in pairs for part in pair]
                return self.value(Op.NEW_DICT, self.listed(parts[::2]), self.listed(parts[1::2]))
            case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item):
                return self._sifted(node) or self._comprehension(node.generators, [item])
            case ast.DictComp(key=key, value=value):
                return self._comprehension(node.generators, [key, value])
            case ast.JoinedStr():
                raise mistake(self.node, 'Only say(…) takes an f"…". Use a plain word here.')
        raise mistake(self.node, f"A script cannot work out `{quoted(node)}`. Write it plainly.")

    def listed(self, items: Sequence[int]) -> int:
        """A new list of these registers' values."""
        result = self.value(Op.NEW_LIST, self.constant(len(items)))
        for item in items:
            self.emit(Op.COLLECT, result, item, mode=LISTED)
        return result

    def _sifted(self, node: ast.ListComp | ast.GeneratorExp) -> int | None:
        """The commonest comprehension, `[x for x in xs if x.rank > low]`, is one instruction."""
        match node.elt, node.generators:
            case ast.Name(id=name), [
                ast.comprehension(
                    target=ast.Name() as item,
                    ifs=[ast.Compare(left=left, ops=[op], comparators=[right])],
                ) as loop
            ] if item.id == name and _is_steady(right, name) and not isinstance(op, _IS):
                part = left.value if isinstance(left, ast.Attribute) else left
            case _:
                return None
        if not isinstance(part, ast.Name) or part.id != name or name == "players":
            return None
        items, outer = self.expression(loop.iter, only_read=True), self.scope
        self.scope = outer | {"__items": items}
        other = self.expression(ast.IfExp(ast.Name("__items"), right, ast.Constant(None)))
        self.scope, self.draft.sources[other] = outer, right
        field = self._field(left.attr) if isinstance(left, ast.Attribute) else self.constant(None)
        among = AMONG * isinstance(op, ast.In | ast.NotIn)
        return self.value(Op.SIFT, items, field, other, mode=_RELATIONS[type(op)] | among)

    def _comprehension(self, loops: list[ast.comprehension], parts: list[ast.expr]) -> int:
        lists = [self.value(Op.NEW_LIST, self.constant(_ROOM_TO_START)) for _ in parts]

        def collect() -> None:
            for items, part in zip(lists, parts, strict=True):
                self.emit(Op.COLLECT, items, self.expression(part))

        with self.sealed(lists[0], Op.SEAL_LENGTH):
            self.generate(loops, collect)
        return self.value(Op.NEW_DICT, *lists) if lists[1:] else lists[0]

    def generate(self, loops: list[ast.comprehension], body: Callable[[], None]) -> None:
        """Compile the `for` and `if` clauses of a comprehension around its body."""
        if not loops:
            body()
            return
        items, outer = self.expression(loops[0].iter, only_read=True), self.scope
        self.scope = outer | {name: self.register() for name in names_set(loops[0].target)}
        with self.at(loops[0].iter), self.loop(items, loops[0].target, PEEK) as (skip, _):
            for test in loops[0].ifs:
                self.branch(test, skip, when=False, peek=PEEK)
            self.generate(loops[1:], body)
        self.scope = outer

    @contextmanager
    def loop(
        self, items: int, target: ast.expr, peek: int = 0
    ) -> Iterator[tuple[Instruction, Instruction]]:
        """Repeat what is written meanwhile for each item. Gives the labels of the next and last."""
        items, counter = self.alias(items, self.value(Op.SNAPSHOT, items)), self.register()
        item = self.variable(target.id) if isinstance(target, ast.Name) else self.register()
        start, skip, done = self.label(), self.label(), self.label()
        self.emit(Op.FIRST, items, counter, out=item, target=done, mode=peek)
        self.code.append(start)
        if not isinstance(target, ast.Name):
            self.assign(target, item, quietly=True)
        yield skip, done
        self.code.append(skip)
        self.emit(Op.NEXT, items, counter, out=item, target=start, mode=peek)
        self.code.append(done)

    def alias(self, original: int, copy: int) -> int:
        """Let messages about a copy name the original."""
        if source := self.draft.sources.get(original):
            self.draft.sources[copy] = source
        return copy

    def variable(self, name: str) -> int:
        """The register of a variable that is about to be set."""
        if name == "players":
            raise mistake(self.node, "`players` is built in, and cannot be set. Use another name.")
        if name in self.draft.settings and name not in self.scope:
            message = f"`{name}` is a setting, which play cannot change. Copy it to another name."
            raise mistake(self.node, message)
        return self.scope.get(name) or self.draft.variables[name]


def names_set(*nodes: ast.AST) -> dict[str, None]:
    """The variables that these parts of a script set, in order, less those of inner scopes."""
    found: dict[str, None] = {}
    waiting = list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found[node.id] = None
        elif not isinstance(node, ast.FunctionDef | ast.comprehension):
            waiting += reversed(list(ast.iter_child_nodes(node)))
    return found


def _is_steady(node: ast.expr, item: str) -> bool:
    """Whether a value is the same for every item, and working it out does nothing else."""
    return not any(
        isinstance(part, ast.Call) or (isinstance(part, ast.Name) and part.id == item)
        for part in ast.walk(node)
    )


def _is_plain_list(node: ast.expr) -> bool:
    return isinstance(node, ast.List | ast.Tuple) and all(
        isinstance(item, ast.Constant) for item in node.elts
    )
