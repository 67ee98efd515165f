"""Compile a script's statements. A function is compiled anew at each call, so there is no stack."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bgb_analyse.language.calls import Calls
from bgb_analyse.language.emitter import Draft, Note, Place
from bgb_analyse.language.expressions import ARITHMETIC, names_set
from bgb_analyse.language.heading import called
from bgb_analyse.language.instructions import Instruction, Op
from bgb_analyse.language.mistakes import OWN_NAMES
from bgb_analyse.language.prelude import bind, parameters, word_named, words
from bgb_analyse.language.syntax import mistake, quoted

_TOLD_ALREADY = ("roll", "draw", "choose", "claim")


def compile_script(
    statements: Sequence[ast.stmt], calls: Sequence[ast.Call], settings: Sequence[str], most: int
) -> Draft:
    """Compile all that follows the `game` line, less the settings, into at `most` so many steps."""
    return _Compiler(statements, calls, settings, most).script()


@dataclass
class _Frame:
    """The function that is being compiled, or the top level."""

    function: ast.FunctionDef | None = None
    result: int = 0
    end: Instruction | None = None
    loops: list[tuple[Instruction, Instruction]] = field(default_factory=list)
    """Where `continue` and `break` go."""


class _Compiler(Calls):
    def __init__(
        self,
        statements: Sequence[ast.stmt],
        calls: Sequence[ast.Call],
        settings: Sequence[str],
        most: int,
    ) -> None:
        super().__init__(most)
        self.statements, self.frames, self.naming, self.functions = statements, [_Frame()], {}, {}
        draft = self.draft
        draft.settings = {name: self.register() for name in settings}
        draft.variables = {name: self.register() for name in names_set(*statements)}
        draft.variables |= draft.settings
        for node in (*statements, *calls):
            if isinstance(node, ast.FunctionDef):
                self._define(node)
            elif call := called(node, "things"):
                self.node = call
                for keyword in call.keywords:
                    self.numbered(str(keyword.arg), draft.fields, "fields")

    def _define(self, function: ast.FunctionDef) -> None:
        if self.functions.setdefault(function.name, function) is not function:
            raise mistake(function, f"There is already a function `{function.name}`. Rename one.")
        if "players" in parameters(function):
            raise mistake(function, "`players` is built in. Use another name for this value.")
        nodes = list(ast.walk(function))
        read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        for node in nodes:
            name = getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else ""
            if name in self.draft.variables and name not in read:
                raise mistake(node, f"This does not change the `{name}` outside. {OWN_NAMES}")
        for default in filter(None, (*function.args.defaults, *function.args.kw_defaults)):
            if any(isinstance(node, ast.Name | ast.List) for node in ast.walk(default)):
                raise mistake(default, "A default must be a number, a word, True, False or None.")

    def script(self) -> Draft:
        for statement in self.statements:
            with self.beforehand():
                self._statement(statement)
        with self.beforehand():
            self.node = self.statements[-1] if self.statements else self.node
            self.emit(Op.END)
        return self.draft

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        with self.at(node):
            self.spend()
            match node:
                case ast.Assign(targets=targets, value=value):
                    self._assignment(targets, value)
                case ast.AugAssign():
                    self._update(node)
                case ast.If():
                    self._if(node)
                case ast.While() | ast.For():
                    self._loop(node)
                case ast.Break() | ast.Continue() | ast.Return():
                    self._leave(node)
                case ast.Expr(value=ast.Call() | ast.ListComp() | ast.IfExp() | ast.BoolOp()):
                    self.expression(node.value)
                case ast.Expr(value=value) if not isinstance(value, ast.Constant):
                    self.expression(value)
                    raise mistake(node, f"`{quoted(value)}` does nothing. To keep it, use =.")

    # Assignment

    def _assignment(self, targets: list[ast.expr], node: ast.expr) -> None:
        told = False
        if isinstance(targets[0], ast.Name) and any(called(node, word) for word in _TOLD_ALREADY):
            self.naming[node], told = targets[0].id, not targets[1:]
        value = self.expression(node)
        if targets[1:]:
            value = self.value(Op.MOVE, value)
        for target in targets:
            self.assign(target, value, quietly=told)

    def assign(self, target: ast.expr, value: int, *, quietly: bool = False) -> None:
        match target:
            case ast.Name(id=name):
                self.emit(Op.MOVE, value, out=(variable := self.variable(name)))
                if self.built_in:
                    self.alias(value, variable)
                if not quietly:
                    self.note_change(Place(name), variable)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                self.emit(Op.UNPACK, value, self.constant(len(parts)))
                items = [self.value(Op.INDEX, value, self.constant(n)) for n in range(len(parts))]
                for part, item in zip(parts, items, strict=True):
                    self.assign(part, item, quietly=quietly)
            case _:
                self._store(*self._item(target), value)

    def _update(self, node: ast.AugAssign) -> None:
        op = Op.GROW if isinstance(node.op, ast.Add) else ARITHMETIC[type(node.op)]
        if isinstance(node.target, ast.Name):
            old = self.expression(node.target)
            self.assign(node.target, self.value(op, old, self.expression(node.value)))
        else:
            whole, index = self._item(node.target)
            self.draft.sources[old := self.value(Op.INDEX, whole, index)] = node.target
            self._store(whole, index, self.value(op, old, self.expression(node.value)))

    def _item(self, target: ast.expr) -> tuple[int, int]:
        match target:
            case ast.Subscript(slice=ast.Slice()):
                raise mistake(target, "A slice cannot be set. Make a new list with +.")
            case ast.Subscript(value=whole, slice=index) if quoted(whole) != "players":
                return self.expression(whole), self.expression(index)
        raise mistake(
            target,
            f"`{quoted(target)}` cannot be changed. Keep what changes in a variable, a list, or "
            "one for each player, as in score = each(0).",
        )

    def _store(self, whole: int, index: int, value: int) -> None:
        self.emit(Op.STORE, whole, index, value)
        self.note_change(self.place_in(whole, index), value)

    # Control

    def _if(self, node: ast.If) -> None:
        otherwise, done = self.label(), self.label()
        self.branch(node.test, otherwise, when=False)
        self._block(node.body)
        if node.orelse:
            self.emit(Op.JUMP, target=done)
        self.code.append(otherwise)
        self._block(node.orelse)
        self.code.append(done)

    def _loop(self, node: ast.While | ast.For) -> None:
        again, ended, done = self.label(), self.label(), self.label()
        if isinstance(node, ast.While):
            self.code.append(again)
            self.branch(node.test, ended, when=False)
            self._repeated(node.body, again, done)
            self.emit(Op.JUMP, target=again)
        elif (call := called(node.iter, "turns")) and "turns" not in self.functions:
            self._turns(node, call, done)
        else:
            with self.loop(self.expression(node.iter, only_read=True), node.target) as (skip, _):
                self._repeated(node.body, skip, done)
        self.code.append(ended)
        self._block(node.orelse)
        self.code.append(done)

    def _turns(self, node: ast.For, call: ast.Call, done: Instruction) -> None:
        first = self.expression(bind(word_named("turns"), call)["first"])
        if first == self.constant(None):
            first = self.value(Op.INDEX, self.value(Op.PLAYERS), self.constant(0))
        name = getattr(node.target, "id", None)
        steady = name and name not in names_set(*node.body)
        player = self.variable(str(name)) if steady else self.register()
        self.emit(Op.TURN_FROM, first, out=player)
        self.emit(Op.JUMP, target=(start := self.label()))
        self.code.append(again := self.label())
        self.emit(Op.TURN_AFTER, player, out=player)
        self.code.append(start)
        self.note(Note("turn", ("", "")), player)
        if not steady:
            self.assign(node.target, player, quietly=True)
        self._repeated(node.body, again, done)
        self.emit(Op.JUMP, target=again)

    def _repeated(self, body: list[ast.stmt], again: Instruction, done: Instruction) -> None:
        self.frames[-1].loops.append((again, done))
        self._block(body)
        self.frames[-1].loops.pop()

    def _leave(self, node: ast.Break | ast.Continue | ast.Return) -> None:
        frame = self.frames[-1]
        if not isinstance(node, ast.Return):
            if not frame.loops:
                raise mistake(node, f"`{quoted(node)}` is outside any loop. Check its indent.")
            self.emit(Op.JUMP, target=frame.loops[-1][isinstance(node, ast.Break)])
        elif frame.end:
            self.emit(Op.MOVE, self.expression(node.value or ast.Constant(None)), out=frame.result)
            self.emit(Op.JUMP, target=frame.end)
        else:
            raise mistake(node, "`return` is outside any function. To end a match, write win(…).")

    def inline(self, function: ast.FunctionDef, given: Mapping[str, int]) -> int:
        if any(frame.function is function for frame in self.frames):
            raise mistake(self.node, f"`{function.name}` calls itself. Use a while loop instead.")
        outer, end = (self.scope, self.built_in, self.caller), self.label()
        self.frames.append(_Frame(function, result := self.register(), end))
        if words().get(function.name) is function:
            self.built_in = self.built_in or function.name.strip("_").removesuffix("_several")
        else:
            self.caller = self.caller or self.node
        self.scope = dict(given)
        with self.sealed(result, is_call=True):
            for name in names_set(*function.body):
                self.scope[name] = self.register()
                if name in given:
                    self.emit(Op.MOVE, given[name], out=self.alias(given[name], self.scope[name]))
                else:
                    self.emit(Op.FORGET, out=self.scope[name])
            self._block(function.body)
            self.emit(Op.MOVE, self.constant(None), out=result)
            self.code.append(end)
        self.frames.pop()
        self.scope, self.built_in, self.caller = outer
        return result
