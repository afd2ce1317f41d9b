"""Compiles a small part of Python's expression syntax. Nothing is ever evaluated by Python."""

import ast
import functools
import warnings
from collections.abc import Callable, Iterable

from npcraft.brains.assembler import Assembler, Label
from npcraft.brains.instructions import Op
from npcraft.brains.program import Value
from npcraft.errors import InputError, unknown

MOST_LENGTH = 4_000
MOST_DEPTH = 100
_MOST_POWER = 16

_ARITHMETIC = {
    ast.Add: Op.ADD,
    ast.Sub: Op.SUBTRACT,
    ast.Mult: Op.MULTIPLY,
    ast.Div: Op.DIVIDE,
    ast.Mod: Op.MODULO,
}
_ORDERINGS = {
    ast.Lt: Op.LESS,
    ast.Gt: Op.LESS,
    ast.LtE: Op.LESS_EQUAL,
    ast.GtE: Op.LESS_EQUAL,
}
_ARGUMENT_COUNTS = {
    **dict.fromkeys(("abs", "floor", "ceil", "round", "sqrt", "exp", "tanh"), range(1, 2)),
    **dict.fromkeys(("min", "max"), range(2, MOST_LENGTH)),
    "clamp": range(3, 4),
    "random": range(2, 3),
}


def parse(source: str) -> ast.stmt:
    """One statement, within the limits on length and depth."""
    if len(source) > MOST_LENGTH:
        raise InputError(f"an expression may have at most {MOST_LENGTH:,} characters")
    source = " ".join(source.strip().splitlines())
    too_deep = InputError(f"an expression may nest at most {MOST_DEPTH} deep")
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(source).body
    except (RecursionError, MemoryError):
        raise too_deep from None
    except (SyntaxError, ValueError) as error:
        raise InputError(f"cannot read {source!r:.80}: {_mend(source, error)}") from None
    if len(statements) != 1:
        raise InputError(f"expected one expression or action, not {source!r:.80}")
    level: list[ast.AST] = [statements[0]]
    for _ in range(MOST_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    return statements[0]


def parse_expression(source: str) -> ast.expr:
    statement = parse(source)
    if not isinstance(statement, ast.Expr):
        raise InputError(f"{source!r} is not an expression; to compare, write ==")
    return statement.value


def _mend(source: str, error: Exception) -> str:
    if source.count("(") != source.count(")"):
        return "a bracket is unmatched; inside [ ] or { }, put quotes round a value with a comma"
    if {"&&", "||", "AND", "OR", "NOT", "And", "Or", "Not"} & set(source.split()):
        return "write 'and', 'or' and 'not', in lower case"
    return str(getattr(error, "msg", error))


class Expressions:
    """Emits the code of expressions whose names `look_up` resolves."""

    def __init__(
        self,
        assembler: Assembler,
        look_up: Callable[[str], Value | None],
        names: Iterable[str],
        *,
        allow_random: bool = False,
    ) -> None:
        self._asm = assembler
        self._look_up = look_up
        self._names = names
        self._allow_random = allow_random

    def literal(self, value: object) -> Value:
        if isinstance(value, str):
            return Value(self._asm.constant(self._asm.text_number(value)), "text", (value,))
        if not isinstance(value, int | float) or not abs(value) <= 1e300:
            raise InputError(f"{value!r:.40} is not a finite number, true, false or text")
        register = self._asm.constant(float(value))
        return Value(register, "flag" if isinstance(value, bool) else "number")

    def number(self, node: ast.expr) -> int:
        """The register of a number or flag."""
        value = self.value(node)
        if value.type == "text":
            raise InputError(f"{ast.unparse(node)} is text; compare it with == or 'in'")
        return value.register

    def value(self, node: ast.expr, choices: tuple[str, ...] = ()) -> Value:
        """Compile any expression. A bare word among `choices` stands for that text."""
        match node:
            case ast.Constant(value=constant):
                if choices and isinstance(constant, str) and constant not in choices:
                    raise InputError(unknown("choice", constant, choices))
                return self.literal(constant)
            case ast.Name(id=name):
                return self._name(name, choices)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._flag(Op.EQUAL, self.number(operand), self._asm.constant(0))
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(n) | float(n))) if n:
                return self.literal(-n)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return Value(self._negated(self.number(operand)))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return Value(self.number(operand))
            case ast.BinOp(left=left, op=operator, right=right):
                return Value(self._arithmetic(left, operator, right))
            case ast.BoolOp(op=joiner, values=operands):
                op = Op.AND if isinstance(joiner, ast.And) else Op.OR
                return Value(self._fold(op, [self.number(each) for each in operands]), "flag")
            case ast.Compare(left=left, ops=tests, comparators=rights):
                links = zip([left, *rights], tests, rights, strict=False)
                return Value(self._fold(Op.AND, [self._compare(*link) for link in links]), "flag")
            case ast.IfExp():
                return self._choose(node, choices)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return Value(self._function(name, arguments))
            case ast.Tuple():
                raise InputError(f"unexpected comma in {ast.unparse(node)}; decimals take a point")
        raise InputError(
            f"{ast.unparse(node)!r:.80} is not allowed; an expression holds names, numbers, "
            f"arithmetic, comparisons, and/or/not and the functions {', '.join(_ARGUMENT_COUNTS)}"
        )

    def _name(self, name: str, choices: tuple[str, ...]) -> Value:
        value = self._look_up(name)
        if name in choices and (value is None or value.type != "text"):
            return self.literal(name)
        if value is not None:
            return value
        if name.lower() in ("true", "false"):
            return self.literal(name.lower() == "true")
        raise InputError(unknown("name", name, [*choices, *self._names]))

    def _flag(self, op: Op, left: int, right: int) -> Value:
        return Value(self._asm.compute(op, left, right), "flag")

    def _fold(self, op: Op, registers: list[int]) -> int:
        return functools.reduce(functools.partial(self._asm.compute, op), registers)

    def _negated(self, register: int) -> int:
        return self._asm.compute(Op.SUBTRACT, self._asm.constant(0), register)

    def _arithmetic(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> int:
        compute, first = self._asm.compute, self.number(left)
        if type(operator) in _ARITHMETIC:
            return compute(_ARITHMETIC[type(operator)], first, self.number(right))
        match operator, right:
            case ast.FloorDiv(), _:
                return compute(Op.FLOOR, compute(Op.DIVIDE, first, self.number(right)))
            case ast.Pow(), ast.Constant(value=int(power)) if 1 <= power <= _MOST_POWER:
                return self._fold(Op.MULTIPLY, [first] * power)
            case ast.Pow(), _:
                raise InputError(f"** takes a whole number from 1 to {_MOST_POWER}; or use sqrt")
        raise InputError("the operators are + - * / // % ** and the words 'and', 'or', 'not'")

    def _compare(self, left: ast.expr, test: ast.cmpop, right: ast.expr) -> int:
        if type(test) in _ORDERINGS:
            if isinstance(test, ast.Gt | ast.GtE):
                left, right = right, left
            return self._asm.compute(_ORDERINGS[type(test)], self.number(left), self.number(right))
        match test, right:
            case ast.Eq(), _:
                return self._equality(Op.EQUAL, left, right)
            case ast.NotEq(), _:
                return self._equality(Op.NOT_EQUAL, left, right)
            case ast.In() | ast.NotIn(), ast.List(elts=items) | ast.Tuple(elts=items) if items:
                each, join = (
                    (Op.EQUAL, Op.OR) if isinstance(test, ast.In) else (Op.NOT_EQUAL, Op.AND)
                )
                return self._fold(join, [self._equality(each, left, item) for item in items])
        raise InputError("compare with < <= > >= == != or with 'in [a, b]'")

    def _equality(self, op: Op, left: ast.expr, right: ast.expr) -> int:
        if self._is_literal(left):
            left, right = right, left
        first = self.value(left)
        second = self.value(right, first.choices)
        if (first.type == "text") != (second.type == "text"):
            raise InputError(
                f"cannot compare {ast.unparse(left)} with {ast.unparse(right)}: only one is text; "
                "declare a fact that is text with its choices, as in 'weapon: [sword, bow]'"
            )
        return self._asm.compute(op, first.register, second.register)

    def _is_literal(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id not in self._names
        return isinstance(node, ast.Constant)

    def _choose(self, node: ast.IfExp, choices: tuple[str, ...]) -> Value:
        test = self.number(node.test)
        chosen, other = self.value(node.body, choices), self.value(node.orelse, choices)
        if (chosen.type == "text") != (other.type == "text"):
            raise InputError(f"in {ast.unparse(node)} only one side is text")
        result, done = self._asm.compute(Op.COPY, chosen.register), Label()
        self._asm.emit(Op.JUMP_IF, done, test)
        self._asm.emit(Op.COPY, result, other.register)
        self._asm.place(done)
        known = chosen.choices + other.choices if chosen.choices and other.choices else ()
        return Value(result, chosen.type if chosen.type == other.type else "number", known)

    def _function(self, name: str, arguments: list[ast.expr]) -> int:
        if name not in _ARGUMENT_COUNTS:
            raise InputError(unknown("function", name, _ARGUMENT_COUNTS))
        counts = _ARGUMENT_COUNTS[name]
        if len(arguments) not in counts:
            more = " or more" if len(counts) > 1 else ""
            raise InputError(f"{name}() takes {counts[0]}{more} argument(s), not {len(arguments)}")
        compute, constant = self._asm.compute, self._asm.constant
        x, *others = (self.number(argument) for argument in arguments)
        match name:
            case "min" | "max":
                return self._fold(Op[name.upper()], [x, *others])
            case "clamp":
                return compute(Op.MIN, compute(Op.MAX, x, others[0]), others[1])
            case "abs":
                return compute(Op.MAX, x, self._negated(x))
            case "ceil":
                return self._negated(compute(Op.FLOOR, self._negated(x)))
            case "round":
                return compute(Op.FLOOR, compute(Op.ADD, x, constant(0.5)))
            case "tanh":
                growth = compute(Op.ADD, compute(Op.EXP, compute(Op.ADD, x, x)), constant(1))
                return compute(Op.SUBTRACT, constant(1), compute(Op.DIVIDE, constant(2), growth))
            case "random":
                return self._random(x, others[0])
        return compute(Op[name.upper()], x)

    def _random(self, low: int, high: int) -> int:
        if not self._allow_random:
            raise InputError(
                "random() here would be drawn again on every frame; use odds, or set a variable "
                "in an action, as in 'enter: pause = random(1, 3)'"
            )
        compute = self._asm.compute
        width = compute(Op.SUBTRACT, high, low)
        return compute(Op.ADD, low, compute(Op.MULTIPLY, compute(Op.RANDOM), width))
