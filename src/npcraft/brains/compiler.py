"""What every kind of brain compiles the same way: names, conditions, actions, calls and events."""

import ast
import keyword
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from npcraft.brains import reaction
from npcraft.brains.assembler import Assembler, Label
from npcraft.brains.expressions import Expressions, parse, parse_expression
from npcraft.brains.instructions import CLOCK, DECISIONS, EVENTS_WAITING, Op
from npcraft.brains.layout import Layout
from npcraft.brains.program import Call, Note, Program, Value
from npcraft.brains.schema import BrainFile, Param, Plain
from npcraft.brains.tunables import Tunables
from npcraft.brains.vocabulary import COMPLETIONS, Declared, Vocabulary, find_game
from npcraft.documents import Document, Where
from npcraft.errors import InputError, unknown

TIME_IN_STATE = "time_in_state"


class Compiler:
    """A kind's front end drives this, and adds only its own control flow."""

    def __init__(self, document: Document, file: BrainFile) -> None:
        self.document = document
        self.file = file
        self.asm = Assembler()
        self.warnings: list[InputError] = []
        self.behaviours: list[Call] = []
        self.states: dict[str, int] = {}  # each with the call that it makes, or -1
        self._shown: dict[str, Value] = {}
        self._game = self._find_game()
        self._effects: list[Call] = []
        self.names: dict[str, Value] = {}
        self._used: set[str] = set()
        self.tunables = Tunables(document, self.asm, random_odds=file.odds == "random")
        self.notes: list[Note] = []
        self._declare_names()
        self._declare_events()
        self._declare_reaction_time()

    @contextmanager
    def at(self, where: Where) -> Iterator[None]:
        """Give the errors of one expression or action their line."""
        self.asm.release_scratch()
        try:
            yield
        except InputError as error:
            raise self.document.error(where, error.cause) from None

    def warn(self, where: Where, cause: str) -> None:
        self.warnings.append(self.document.error(where, cause))

    def condition(self, source: str, where: Where, since: int) -> int:
        """The register of a condition, good until the next one is compiled.

        `since` is the register that `time_in_state` counts from.
        """
        with self.at(where):
            return self._expressions(since).number(parse_expression(source))

    def amount(self, name: str, written: object, where: Where, since: int) -> int:
        """As `condition`, for what may also be `{value, range}`."""
        if not isinstance(written, Param):
            return self.condition(str(written), where, since)
        if not isinstance(written.value, float):
            raise self.document.error(where, f"{name} must be a number")
        return self.tunables.number(name, written, where)

    def formula(self, source: str, **registers: int) -> int:
        """Emit an expression of a kind's own, over some registers."""
        values = {name: Value(register) for name, register in registers.items()}
        return Expressions(self.asm, values.get, values).number(parse_expression(source))

    def show(self, name: str, value: Value) -> Value:
        """Have a register of a kind's own saved, and listed among the character's variables."""
        self._shown[name] = self.asm.remember(f"variable {name}", value)
        return value

    @property
    def idle_behaviour(self) -> str:
        known = list(self._game.behaviours if self._game else self.file.behaviours)
        return next((name for name in ("idle", "wait") if name in known), known[0])

    def actions(self, sources: Sequence[str], where: Where, since: int) -> None:
        for index, source in enumerate(sources):
            with self.at((*where, index)):
                expressions = self._expressions(since, allow_random=True)
                self._action(parse(source), expressions, self.document.line((*where, index)))

    def behaviour(self, name: str, where: Where) -> int:
        """The number of a call of a behaviour without arguments."""
        known = self._game.behaviours if self._game else self.file.behaviours
        if name not in known:
            raise self.document.error(where, unknown("behaviour", name, known))
        self.behaviours.append(Call(name, (), {}, self.document.line(where)))
        return len(self.behaviours) - 1

    def behaviour_call(self, source: str, where: Where, since: int, state: str) -> int:
        """The number of a call of a behaviour. Emits the code that keeps its arguments fresh."""
        if "(" not in source:
            return self.behaviour(source, where)
        with self.at(where):
            match parse_expression(source):
                case ast.Call(func=ast.Name(id=name), args=[], keywords=keywords):
                    number = self.behaviour(name, where)
                case _:
                    raise InputError("write a behaviour as 'name' or 'name(argument=value, ...)'")
            declared = self._game.behaviours[name] if self._game else None
            named = self.behaviours[number].named
            for argument, node in _named_arguments(keywords).items():
                value = self._argument(name, argument, node, declared, self._expressions(since))
                if self.asm.is_scratch(value.register):
                    value = self.asm.remember(f"in {state}: {argument}", self.kept(value))
                named[argument] = value
        return number

    def event(self, name: str, where: Where) -> tuple[int, int]:
        """The registers that count an event: pending now, and kept for the next decision."""
        if name not in self.events:
            cause = f"{unknown('event', name, self.events)} (declare yours under 'events')"
            raise self.document.error(where, cause)
        return self._pending + self.events[name], self._kept_events + self.events[name]

    def raise_events(self, since: int) -> None:
        """Emit the watch on each event that the brain defines as a condition."""
        for name, source in self.file.events.items():
            if source is not None:
                holds = self.condition(source, ("events", name), since)
                latch = self.asm.remember(f"raised {name}", Value(self.asm.register()))
                self.asm.emit(Op.RAISE, self.event(name, ())[0], holds, latch.register)

    def note(self, text: str, conditions: Iterable[str], since: int) -> Note:
        """Emit the record of a firing, with the values of the names in its conditions."""
        asm, expressions, values = self.asm, self._expressions(since), {}
        for source in conditions:
            nodes = [n for n in ast.walk(parse_expression(source)) if isinstance(n, ast.Name)]
            for node in sorted(nodes, key=lambda node: node.col_offset):
                if node.id not in values and (node.id in self.names or node.id == TIME_IN_STATE):
                    values[node.id] = self.kept(expressions.value(node))
        decision, time = (self.kept(Value(register)).register for register in (DECISIONS, CLOCK))
        asm.release_scratch()
        return Note(text, decision, time, values)

    def finish(self) -> tuple[Program, Layout]:
        """End the decision."""
        spent = self.asm.registers([0.0] * len(self.behaviours))
        self.asm.emit(Op.SPEND, spent, 0, len(self.behaviours))
        end = Label()
        self.asm.emit(Op.JUMP_UNLESS, end, EVENTS_WAITING)
        self.asm.emit(Op.EXPIRE, self._pending, self._kept_events, len(self.events))
        self.asm.place(end)
        layout = self.tunables.layout()
        for group in layout.groups if self.file.odds == "random" else ():
            for option, register in zip(group.options, layout.registers[group.genes], strict=False):
                self.asm.remember(f"odds {group.name}: {option}", Value(int(register)))
        code, memory, effect_list = self.asm.finish()
        facts = self._inputs
        program = Program(
            code=code,
            memory=memory,
            facts={n: value for n, value in facts.items() if not self._game or n in self._used},
            facts_read=frozenset(self._used & set(facts)),
            events=self._inbox,
            params={name: self.names[name] for name in self.file.params},
            variables={name: self.names[name] for name in self.file.variables} | self._shown,
            behaviours=tuple(self.behaviours),
            effects=tuple(self._effects),
            effect_list=effect_list,
            spent=spent,
            saved=self.asm.saved,
            timers=tuple(self.asm.timers),
            notes=tuple(self.notes),
            states=tuple(self.states),
            state_calls=tuple(self.states.values()),
            texts=tuple(self.asm.texts),
        )
        return program, layout

    def _find_game(self) -> Vocabulary | None:
        file, error = self.file, self.document.error
        if file.game is None:
            if not file.behaviours:
                raise error((), "list the game's 'behaviours' and 'facts', or say 'game: arena'")
            return None
        if file.facts or file.behaviours:
            raise error(("game",), "'game' supplies the facts and behaviours; drop it or the lists")
        with self.at(("game",)):
            return find_game(file.game)

    def _declare_names(self) -> None:
        # Facts come first, in one row, so that a caller can write them all at once.
        zones = {f"inside_{zone}": "flag" for zone in self.file.zones}
        for name, declared in {
            **(self._game.facts if self._game else self.file.facts),
            **zones,
        }.items():
            value = _typed(self.asm.register(), declared)
            for choice in value.choices:
                self.asm.text_number(choice)
            self.declare(name, self.asm.remember(f"fact {name}", value), "facts")
        self._inputs = dict(self.names)
        for name, initial in self.file.variables.items():
            value = self.asm.remember(f"variable {name}", self._holding(initial))
            self.declare(name, value, "variables")
        for name, param in self.file.params.items():
            value = self._holding(param.value)
            self.declare(name, value._replace(type="whole") if param.whole else value, "params")
            self.tunables.param(name, value.register, param, ("params", name))

    def declare(self, name: str, value: Value, section: str) -> None:
        cause = None
        if not name.isidentifier() or keyword.iskeyword(name):
            cause = f"{name!r} cannot be used in an expression; use letters, digits and _"
        elif name in self.names or name == TIME_IN_STATE:
            cause = f"the name {name!r} is taken; facts, params and variables each need their own"
        if cause:
            raise self.document.error((section, name), cause)
        self.names[name] = value

    def _holding(self, initial: Plain) -> Value:
        if isinstance(initial, str):
            return Value(self.asm.register(self.asm.text_number(initial)), "text")
        register = self.asm.register(float(initial))
        return Value(register, "flag" if isinstance(initial, bool) else "number")

    def _declare_events(self) -> None:
        built_in = [*COMPLETIONS, *(self._game.events if self._game else ())]
        for name, source in self.file.events.items():
            if name in built_in and source is not None:
                raise self.document.error(
                    ("events", name), f"the game sends {name!r}; rename yours"
                )
        names = dict.fromkeys([*built_in, *self.file.events])
        self.events = {name: index for index, name in enumerate(names)}
        self._pending = self.asm.registers([0.0] * len(names))
        self._kept_events = self.asm.registers([0.0] * len(names))
        self._inbox = {name: self._pending + index for name, index in self.events.items()}
        for name, register in self._inbox.items():
            self.asm.remember(
                f"{'in state: ' * (name in COMPLETIONS)}event {name}", Value(register)
            )

    def _declare_reaction_time(self) -> None:
        if (param := self.file.reaction_time) is None:
            return
        seconds = self.asm.register(float(param.value))
        handicap = param.model_copy(update={"handicap": True})
        self.tunables.param(reaction.NAME, seconds, handicap, ("reaction_time",))
        late = {name: at for name, at in self._inbox.items() if name not in COMPLETIONS}
        seen, sent = reaction.delay(self.asm, seconds, self._inputs, late)
        self.names |= seen
        self._inbox |= sent

    def _expressions(self, since: int, *, allow_random: bool = False) -> Expressions:
        def look_up(name: str) -> Value | None:
            if name == TIME_IN_STATE:
                return Value(self.asm.compute(Op.SINCE, since))
            self._used.add(name)
            return self.names.get(name)

        names = ChainMap(self.names, {TIME_IN_STATE: Value(since)})
        return Expressions(self.asm, look_up, names, allow_random=allow_random)

    def _argument(
        self,
        behaviour: str,
        name: str,
        node: ast.expr,
        declared: Mapping[str, Declared] | None,
        expressions: Expressions,
    ) -> Value:
        if declared is None:
            return expressions.value(node)
        if name not in declared:
            raise InputError(unknown(f"argument of {behaviour}", name, declared))
        choices = _typed(0, declared[name]).choices
        if not choices:
            return Value(expressions.number(node))
        value = expressions.value(node, choices)
        if not value.choices or not set(value.choices) <= set(choices):
            raise InputError(f"{name} must be one of {', '.join(choices)}")
        return value

    def kept(self, value: Value) -> Value:
        """A copy that later code leaves alone."""
        register = self.asm.register()
        self.asm.emit(Op.COPY, register, value.register)
        return value._replace(register=register)

    def _action(self, statement: ast.stmt, expressions: Expressions, line: int) -> None:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=node):
                self._assign(name, node, expressions)
            case ast.AugAssign(target=ast.Name(id=name) as target, op=operator, value=node):
                self._assign(name, ast.BinOp(target, operator, node), expressions)
            case ast.Expr(value=ast.Call(func=ast.Name(id="send"), args=arguments)):
                self._send(arguments)
            case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=given, keywords=keywords)):
                positional = tuple(self.kept(expressions.value(node)) for node in given)
                named = {
                    argument: self.kept(expressions.value(node))
                    for argument, node in _named_arguments(keywords).items()
                }
                self.asm.emit(Op.EMIT, len(self._effects))
                self._effects.append(Call(name, positional, named, line))
            case _:
                raise InputError("an action is 'variable = value', 'send(event)' or 'effect(...)'")

    def _assign(self, name: str, node: ast.expr, expressions: Expressions) -> None:
        if name not in self.file.variables:
            if name in self.names:
                raise InputError(f"{name!r} cannot change; only what is under 'variables' can")
            raise InputError(unknown("variable", name, self.file.variables))
        variable, value = self.names[name], expressions.value(node)
        if (variable.type == "text") != (value.type == "text"):
            raise InputError(
                f"{name!r} starts as a {variable.type}, and cannot hold a {value.type}"
            )
        self.asm.emit(Op.COPY, variable.register, value.register)

    def _send(self, arguments: list[ast.expr]) -> None:
        match arguments:
            case [ast.Name(id=name) | ast.Constant(value=str(name))]:
                kept = self.event(name, ())[1]
            case _:
                raise InputError("write send(event), with the name of one event")
        self.asm.emit(Op.ADD, kept, kept, self.asm.constant(1))
        self.asm.set(EVENTS_WAITING, 1)


def _typed(register: int, declared: Declared) -> Value:
    if isinstance(declared, tuple):
        return Value(register, "text", declared)
    return Value(register, "flag" if declared == "flag" else "number")


def _named_arguments(keywords: list[ast.keyword]) -> dict[str, ast.expr]:
    named = {item.arg: item.value for item in keywords if item.arg}
    if len(named) != len(keywords):
        raise InputError("name each argument once, as in 'name=value'")
    return named
