"""The `tree` kind: behaviour trees."""

from typing import NamedTuple

from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import Op
from npcraft.brains.kinds import nodes
from npcraft.brains.kinds.node_routine import NodeRoutine
from npcraft.brains.kinds.nodes import Node
from npcraft.brains.kinds.routine import Host, Outline, outline
from npcraft.brains.kinds.tree.schema import TreeFile, TreeNode
from npcraft.brains.schema import range_fault, shares
from npcraft.documents import Where
from npcraft.errors import unknown

__all__ = ["Tree", "TreeFile", "TreeNode"]

MOST_NODES = 10_000  # with subtrees written out
MOST_DEPTH = 40

_MOST_REASONS = 6  # conditions whose values `explain` gives


class _Place(NamedTuple):
    where: Where
    reasons: tuple[str, ...] = ()  # the conditions that were tested on the way here
    subtrees: tuple[str, ...] = ()
    depth: int = 0

    def inside(self, *keys: str | int) -> "_Place":
        return self._replace(where=(*self.where, *keys), depth=self.depth + 1)


class Tree(NodeRoutine):
    def __init__(self, compiler: Compiler, host: Host, root: TreeNode) -> None:
        super().__init__(compiler, host)
        self._count = 0
        node, self._outline = self._build(root, _Place(host.where))
        if host.signal is None:
            node = nodes.Repeat(nodes.Outcome(node, success=True, failure=True), None)
        self.adopt(node)

    def outline(self) -> list[Outline]:
        return [self._outline]

    def _build(self, written: TreeNode, place: _Place) -> tuple[Node, Outline]:
        self._count += 1
        if self._count > MOST_NODES or place.depth > MOST_DEPTH:
            cause = (
                f"a tree has at most {MOST_NODES:,} nodes and {MOST_DEPTH} levels, with subtrees"
            )
            raise self.compiler.document.error(place.where, cause)
        place = place._replace(reasons=(*place.reasons, *_conditions(written))[-_MOST_REASONS:])
        node, drawn = self._body(written, place)
        marks = {
            "event": written.event,
            "if": written.start_if,
            "while": written.run_while,
            "then": "; ".join(written.then),
            "halt": "; ".join(written.halt),
            "repeat": written.repeat,
            "timeout": written.timeout,
            "cooldown": written.cooldown,
        }
        notes = ["inverted"] * written.invert + [f"{k} {v}" for k, v in marks.items() if v]
        if not drawn["label"]:
            drawn["label"], notes = ", ".join(notes), []
        name, drawn["notes"] = written.name or drawn["label"], notes
        return self._decorated(node, written, place.where, name), drawn

    def _body(self, written: TreeNode, place: _Place) -> tuple[Node, Outline]:
        kind, where = written.body, place.where
        if kind is None:
            return nodes.Series([]), outline("")
        if written.do in self.host.subtrees or written.subtree:
            return self._subtree(written.subtree or str(written.do), place)
        if written.do is not None:
            return self._act(written, written.do, place)
        if written.wait is not None:
            waiting = nodes.Limit(nodes.Idle(), self.value(written.wait, (*where, "wait")))
            return nodes.Outcome(waiting, success=True, failure=True), outline(
                f"wait {written.wait}"
            )
        children, drawn = [], []
        for number, child in enumerate(getattr(written, kind)):
            if (child.odds is not None) != (kind == "random"):
                cause = "each child of 'random' has 'odds', and no other node has"
                raise self.compiler.document.error((*where, kind, number), cause)
            built = self._build(child, place.inside(kind, number))
            place = place._replace(reasons=(*place.reasons, *_conditions(child))[-_MOST_REASONS:])
            children.append(built[0])
            drawn.append(built[1])
        if kind == "random":
            node, label = self._random(written, children, drawn, where), kind
        elif kind == "parallel":
            node, label = self._parallel(children, where), kind
        else:
            memory = kind == "sequence" if written.memory is None else written.memory
            node = nodes.Series(children, selects=kind == "selector", memory=memory)
            label = kind + {
                ("sequence", False): ", reactive",
                ("selector", True): ", with memory",
            }.get((kind, memory), "")
            if label == "sequence, reactive":
                self._advise(getattr(written, kind), where)
        return node, outline(f"{written.name}: {label}" if written.name else label, *drawn)

    def _act(self, written: TreeNode, do: str, place: _Place) -> tuple[Node, Outline]:
        name, where = written.name or do.partition("(")[0].strip(), place.where

        def start() -> None:
            self.compiler.notes.append(self.noted(f"The action '{name}'", where, place.reasons))
            self.actions(written.then, (*where, "then"))()

        drawn = outline(f"{name}: {do}" if written.name else do)
        return nodes.Act(name, (do, (*where, "do")), start, drawn), drawn

    def _subtree(self, name: str, place: _Place) -> tuple[Node, Outline]:
        if name not in self.host.subtrees:
            raise self.compiler.document.error(
                place.where, unknown("subtree", name, self.host.subtrees)
            )
        if name in place.subtrees:
            raise self.compiler.document.error(place.where, f"the subtree {name!r} holds itself")
        root, where = self.host.subtrees[name]
        inner = _Place(where, place.reasons, (*place.subtrees, name), place.depth + 1)
        node, drawn = self._build(root, inner)
        return nodes.Series([node]), outline(f"subtree {name}", drawn)

    def _random(
        self, written: TreeNode, children: list[Node], drawn: list[Outline], where: Where
    ) -> Node:
        labels = [each["label"] for each in drawn]
        options = [f"{x} #{n + 1}" if labels.count(x) > 1 else x for n, x in enumerate(labels)]
        places = [(*where, "random", number, "odds") for number in range(len(options))]
        given = [child.odds for child in written.random or () if child.odds]
        choices = dict(zip(options, given, strict=True))
        if not shares(choices):
            raise self.compiler.document.error(where, "at least one of the odds must be above 0")
        if fault := range_fault(choices):
            raise self.compiler.document.error(places[options.index(fault[0])], fault[1])
        for each, share in zip(drawn, shares(choices).values(), strict=True):
            each["share"] = share
        name = written.name or f"random on line {self.compiler.document.line(where)}"
        odds = self.compiler.tunables.odds(name, choices, places, locked=written.locked)

        def roll() -> int:
            note = self.noted("The random choice", where, ())
            note = note._replace(options=tuple(options), odds=odds, rolled=self.asm.register())
            self.compiler.notes.append(note)
            self.asm.emit(Op.ROLL, note.rolled, odds, len(options))
            return note.rolled

        return nodes.Choice(children, roll)

    def _parallel(self, children: list[Node], where: Where) -> Node:
        def has(child: Node, kind: type) -> bool:
            return any(isinstance(node, kind) for node in child.walk())

        holders = [child for child in children if has(child, nodes.Act)] or children[:1]
        if len(holders) > 1:
            cause = "a character does one behaviour at a time, so only one branch may have any"
            raise self.compiler.document.error(
                (*where, "parallel", children.index(holders[1])), cause
            )
        beside = [child for child in children if child is not holders[0]]
        others = [child for child in beside if has(child, nodes.Instant)]
        return nodes.Parallel(holders[0], [c for c in beside if c not in others], others)

    def _decorated(self, node: Node, written: TreeNode, where: Where, name: str) -> Node:
        def value(key: str, source: str) -> nodes.Value:
            return self.value(source, (*where, key))

        is_act = isinstance(node, nodes.Act)
        if written.halt:
            node = nodes.Watched(node, name, self.actions(written.halt, (*where, "halt")))
        if written.then and not is_act:
            node = nodes.Series([nodes.Instant(self.actions(written.then, (*where, "then"))), node])
        if written.repeat is not None:
            endless = written.repeat.lower() in ("forever", "true")
            node = nodes.Repeat(node, None if endless else value("repeat", written.repeat))
        if written.timeout is not None:
            node = nodes.Limit(node, value("timeout", written.timeout))
        if written.run_while is not None:
            node = nodes.Guard(node, value("while", written.run_while), always=True)
        if (event := written.event) is not None:
            node = nodes.Guard(
                node, lambda: self.take_event(event, (*where, "event")), always=False
            )
        if written.start_if is not None:
            node = nodes.Guard(node, value("if", written.start_if), always=False)
        if written.cooldown is not None:
            node = nodes.Cooldown(node, name, value("cooldown", written.cooldown))
        return nodes.Outcome(node, success=False, failure=True) if written.invert else node

    def _advise(self, children: list[TreeNode], where: Where) -> None:
        for number, child in enumerate(children[:-1]):
            if (child.do and child.do not in self.host.subtrees) or child.wait:
                cause = "a reactive sequence starts this again as soon as the next node runs"
                self.compiler.warn((*where, "sequence", number), f"{cause}; use 'while' instead")


def _conditions(written: TreeNode) -> list[str]:
    return [source for source in (written.start_if, written.run_while) if source]
