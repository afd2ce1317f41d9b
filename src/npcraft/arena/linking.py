"""Joins brains to the arena: their names for facts, events and behaviours become numbers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.arena.facts import FACT_TYPES
from npcraft.arena.teams import ORDERS, TEAM_FACTS
from npcraft.arena.world import NO_MIND, ORDER, Event, Minds
from npcraft.brains import Brain, Vocabulary, register_game
from npcraft.brains.program import Call
from npcraft.brains.vocabulary import COMPLETIONS
from npcraft.errors import InputError, unknown
from npcraft.jit import Array

EVENTS = [event.name.lower() for event in Event]

register_game(
    "arena",
    Vocabulary(
        facts={**FACT_TYPES, "order": ORDERS},
        behaviours={name: behaviour.arguments for name, behaviour in BEHAVIOURS.items()},
        events=tuple(name for name in EVENTS if name not in COMPLETIONS),
    ),
)
register_game(
    "team", Vocabulary(dict.fromkeys(TEAM_FACTS, "number"), {order: {} for order in ORDERS})
)

_CALL = np.dtype(
    [
        ("behaviour", "i4"),
        ("first", "u4"),
        ("first_is_text", "?"),
        ("second", "u4"),
        ("second_is_text", "?"),
    ],
    align=True,
)
# The choices of every argument that takes text. A text must mean the same wherever it appears.
_CHOICES = {
    choice: place
    for behaviour in BEHAVIOURS.values()
    for declared in behaviour.arguments.values()
    if isinstance(declared, tuple)
    for place, choice in enumerate(declared)
}


def link(leading: Sequence[Brain], zones: Sequence[str] = ()) -> Minds:
    """The members of teams come after the brains that are given.

    Raises InputError for a brain that needs something that the arena or its zones lack.
    """
    brains = with_members(leading)
    rare = [_rare_senses(brain, zones) for brain in brains]
    genes = [
        list(zip(b.member_genes, b.members.layout.registers, strict=True)) if b.members else []
        for b in brains
    ]
    programs = [brain.program for brain in brains]
    senses = [_senses(brain) for brain in brains]
    redrawn = [brain.redrawn for brain in brains]
    calls = [[_call(brain, call) for call in brain.program.behaviours] for brain in brains]
    return Minds(
        code=np.concatenate([program.code for program in programs]),
        starts=np.cumsum([0, *(len(program.code) for program in programs)], dtype=np.int64),
        templates=_table([program.memory for program in programs], np.float64),
        sizes=np.array([len(program.memory) for program in programs], np.int64),
        redrawn=_table(redrawn, np.int64),
        redrawn_counts=np.array([len(row) for row in redrawn], np.int64),
        senses=_table(senses, np.uint32, 2),
        sense_counts=np.array([len(row) for row in senses], np.int64),
        hearing=_table([[p.events.get(name, 0) for name in EVENTS] for p in programs], np.uint32),
        calls=_table(calls, _CALL),
        texts=_table([[_CHOICES.get(t, math.nan) for t in p.texts] for p in programs], np.float64),
        rare_senses=_table(rare, np.int64, 2),
        rare_counts=np.array([len(row) for row in rare], np.int64),
        order_texts=_table(
            [[[*p.texts, o].index(o) for o in ORDERS] for p in programs], np.float64
        ),
        members=np.array(
            [brains.index(b.members) if b.members else NO_MIND for b in brains], np.int64
        ),
        member_genes=_table(genes, np.int64, 2),
        member_gene_counts=np.array([len(row) for row in genes], np.int64),
    )


def with_members(brains: Sequence[Brain]) -> list[Brain]:
    return [*brains, *(brain.members for brain in brains if brain.members)]


def _table(rows: Sequence[Any], dtype: Any, *cell_shape: int) -> Array:
    table = np.zeros((len(rows), max(1, *map(len, rows)), *cell_shape), dtype)
    for index, row in enumerate(rows):
        if len(row):
            table[index, : len(row)] = np.array(row, dtype)
    return table


def _senses(brain: Brain) -> list[tuple[int, int]]:
    senses, known = [], list(TEAM_FACTS if brain.members else FACT_TYPES)
    for name, value in brain.program.facts.items():
        if name in brain.program.facts_read and (brain.members or not _is_rare(name)):
            if name not in known or value.choices:
                cause = f"{name!r} is a number" if name in known else unknown("fact", name, known)
                raise brain.document.error(("facts", name), f"in the arena, {cause}")
            senses.append((known.index(name), value.register))
    return senses


def _is_rare(fact: str) -> bool:
    return fact == "order" or fact.startswith("inside_")


def _rare_senses(brain: Brain, zones: Sequence[str]) -> list[tuple[int, int]]:
    senses, error = [], brain.document.error
    for name, value in brain.program.facts.items():
        if name in brain.program.facts_read and _is_rare(name) and not brain.members:
            zone = name.removeprefix("inside_")
            if name == "order" and set(value.choices) != set(ORDERS):
                raise error(
                    ("facts", name), f"in the arena, an order is one of {', '.join(ORDERS)}"
                )
            if name != "order" and zone not in zones:
                raise error(("zones",), f"in this scenario, {unknown('zone', zone, zones)}")
            senses.append((value.register, ORDER if name == "order" else zones.index(zone)))
    return senses


def _call(brain: Brain, call: Call) -> tuple[Any, ...]:
    def refuse(cause: str) -> InputError:
        return InputError(f"in the arena, {cause}", file=brain.file, line=call.line)

    if brain.members:
        if call.name not in ORDERS or call.named:
            raise refuse(f"a team's order is one of {', '.join(ORDERS)}, without arguments")
        return ORDERS.index(call.name), 0, False, 0, False
    if call.name == "press":
        raise refuse("'press' is a team's order, so this brain needs 'members' to give it to")
    if call.name not in BEHAVIOURS:
        raise refuse(unknown("behaviour", call.name, BEHAVIOURS))
    declared = BEHAVIOURS[call.name].arguments
    slots = [(0, False), (0, False)]
    for name, value in call.named.items():
        if name not in declared:
            raise refuse(unknown(f"argument of {call.name}", name, declared))
        choices = declared[name] if isinstance(declared[name], tuple) else ()
        if bool(choices) != (value.type == "text") or not set(value.choices) <= set(choices):
            raise refuse(f"{name} must be {' or '.join(choices) or 'a number'}")
        slots[list(declared).index(name)] = value.register, bool(choices)
    return list(BEHAVIOURS).index(call.name), *slots[0], *slots[1]
