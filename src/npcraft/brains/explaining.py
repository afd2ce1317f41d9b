"""Puts the notes that rules leave in a character's memory into words."""

from npcraft.brains import planning
from npcraft.brains.instructions import CLOCK, DECISIONS, STATE
from npcraft.brains.program import Note, PlanNote, Program
from npcraft.brains.runtime import Plain, read
from npcraft.jit import Array

_NO_PLAN = {
    planning.NO_GOAL: "No goal is wanting.",
    planning.NO_PLAN: "There is no plan for any goal.",
    planning.OVER_BUDGET: "It found no plan within its budget.",
}


def explain(program: Program, memory: Array) -> str:
    state = program.states[int(memory[STATE])]
    if not state:
        return "It has not decided anything yet."
    latest = max((memory[note.decision] for note in program.notes), default=0)
    if not latest:
        return f"In {state}. No rule has fired."
    notes = [note for note in program.notes if memory[note.decision] == latest]
    told = " ".join(_tell(program, memory, note) for note in notes)
    if latest == memory[DECISIONS]:
        return f"{told} Now in {state}."
    ago = memory[CLOCK] - memory[notes[0].time]
    return f"Still in {state}; no rule fired. {ago:.3g} s ago: {told}"


def _tell(program: Program, memory: Array, note: Note) -> str:
    values = [f"{n} = {_shown(read(memory, at, program.texts))}" for n, at in note.values.items()]
    text = f"{note.text} fired{' with ' if values else ''}{', '.join(values)}."
    if note.plan:
        return f"{text} {_tell_plan(memory, note.plan)}"
    if not note.options:
        return text
    weights = memory[note.odds : note.odds + len(note.options)]
    odds = [f"{o} {w / weights.sum():.0%}" for o, w in zip(note.options, weights, strict=True)]
    return f"{text} It rolled {note.options[int(memory[note.rolled])]} from {', '.join(odds)}."


def _tell_plan(memory: Array, plan: PlanNote) -> str:
    head = memory[plan.problem :]
    goal, length = int(head[planning.CHOSEN_GOAL]), int(head[planning.PLAN_LENGTH])
    if goal < 0:
        return _NO_PLAN[goal]
    shown = memory[plan.steps :][: min(length, int(head[planning.PLAN_ROOM]))]
    steps = ", ".join(plan.actions[int(step)] for step in shown) + ", ..." * (length > len(shown))
    return f"For {plan.goals[goal]} it plans {steps}, at a cost of {head[planning.PLAN_COST]:g}."


def _shown(value: Plain) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else f"{value:.6g}"
