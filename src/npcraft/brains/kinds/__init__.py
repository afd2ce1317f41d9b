"""The kinds of brain. Each is a front end that compiles its part of a file to the one program."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from npcraft.brains.compiler import Compiler
from npcraft.brains.kinds import decision, machine, network, planner, profile, script, tree, utility
from npcraft.brains.kinds.routine import Host, Routine
from npcraft.brains.schema import BrainFile
from npcraft.brains.vocabulary import DONE, FAILED
from npcraft.errors import InputError, unknown

Build = Callable[[Compiler, Any], dict[str, Any]]  # emits the code, and returns a diagram


class Kind(NamedTuple):
    schema: type[BrainFile]
    build: Build


def _whole(routine: Callable[[Compiler, Host, Any], Routine], key: str | None = None) -> Build:
    """A brain that is one routine: the file itself, or what stands under `key`."""

    def build(compiler: Compiler, file: Any) -> dict[str, Any]:
        compiler.states[""] = -1
        host = Host(
            (key,) if key else (),
            finished=compiler.event(DONE, ())[0],
            failed=compiler.event(FAILED, ())[0],
            idle=file.idle and (file.idle, ("idle",)),
            subtrees={n: (t, ("subtrees", n)) for n, t in getattr(file, "subtrees", {}).items()},
        )
        built = routine(compiler, host, getattr(file, key) if key else file)
        compiler.raise_events(built.since)
        built.emit()
        return {"start": None, "rules": [], "states": [], "outline": built.outline()}

    return build


KINDS = {
    "machine": Kind(machine.MachineFile, machine.build),
    "tree": Kind(tree.TreeFile, _whole(tree.Tree, "tree")),
    "planner": Kind(planner.PlannerFile, _whole(planner.Planner)),
    "script": Kind(script.ScriptFile, _whole(script.Script)),
    "utility": Kind(utility.UtilityFile, _whole(utility.Utility)),
    "profile": Kind(profile.ProfileFile, _whole(profile.Profile)),
    "decision": Kind(decision.DecisionFile, _whole(decision.Decision)),
    "network": Kind(network.NetworkFile, _whole(network.Network)),
}
# The key that gives a file's kind away, where it does not say.
TELLTALES = {
    "states": "machine",
    "tree": "tree",
    "goals": "planner",
    "lessons": "profile",
    "ask": "decision",
    "layers": "network",
}


def starter(kind: str) -> str:
    """The text of a commented file to start from."""
    folder = Path(__file__).parent
    starters = {name: folder / name / "starter.yaml" for name in KINDS} | {
        "team": folder / "team.yaml"
    }
    if kind.lower() not in starters:
        raise InputError(unknown("kind", kind, starters))
    return starters[kind.lower()].read_text(encoding="utf-8")
