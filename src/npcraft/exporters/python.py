"""Derives the plain-Python runtime from the source that npcraft itself runs."""

import ast
import re
from pathlib import Path

from npcraft.brains.instructions import Op

_PACKAGE = Path(__file__).parent.parent
_SOURCES = {
    "errors.py": {"real_number", "missing_extra"},
    "chance.py": set(),
    "brains/instructions.py": {"INSTRUCTION", "MOST_INSTRUCTIONS", "Op", "ROLES"},
    "brains/planning.py": {"work_size"},
    "brains/interpreter.py": {"BAD_INPUT", "send", "spawn", "decide", "spawn_all", "decide_all"},
    "brains/runtime.py": set(),
    "exporters/runtimes/standalone.py": set(),
}  # each with the names that the runtime leaves out
_REWRITES = [
    (r"^@(kernel|inlined)\n", ""),
    (r"np\.uint64\(([^()]+)\)", r"\1"),
    (r"\bkernel\((\w+)\)", r"\1"),
    (r"np\.floor\(", "_floor("),
    (r"\bOp\.", "OP_"),
    (r": Array\b", ": Any"),
    (r"  # type: ignore\S*", ""),
]
_HEADER = '''"""Runs npcraft brains on plain Python 3.10 or newer. Written by `npcraft export`.

    guard = load_brain("guard.json").spawn(seed=1)
    behaviour = guard.decide({"health": 1.0}, dt=1 / 60)

MIT licence. Copyright (c) 2027 The npcraft maintainers.
"""
'''


def python_runtime() -> str:
    imports: set[str] = set()
    parts = ["\n".join(f"OP_{op.name} = {op.value}" for op in Op)]
    for name, left_out in _SOURCES.items():
        text = (_PACKAGE / name).read_text(encoding="utf-8")
        lines, (docstring, *statements) = text.splitlines(keepends=True), ast.parse(text).body
        start, kept = docstring.end_lineno or 0, ""
        for statement in statements:
            end = statement.end_lineno or 0
            if isinstance(statement, ast.Import | ast.ImportFrom):
                imports.add(ast.unparse(statement))
            elif _name(statement) not in left_out:
                kept += "".join(lines[start:end])  # with the comments above it
            start = end
        for pattern, replacement in _REWRITES:
            kept = re.sub(pattern, replacement, kept, flags=re.MULTILINE)
        parts.append(kept.strip())
    standard = sorted(line for line in imports if not re.search(r"npcraft|numpy|enum", line))
    return "\n\n\n".join([_HEADER + "\n" + "\n".join(standard), *parts]) + "\n"


def _name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None
