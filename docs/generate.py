"""Write the pages in `reference/` from the code. A test fails when they are out of date."""

import importlib
import inspect
import json
import re
from functools import cached_property
from pathlib import Path

import typer

import npcraft
from npcraft.brains.kinds import KINDS
from npcraft.cli import app

FOLDER = Path(__file__).parent / "reference"
MODULES = {
    "npcraft": "brains.md",
    "npcraft.arena": "arena.md",
    "npcraft.training": "own-game.md",
    "npcraft.nav": "navigation.md",
    "npcraft.motion": "motion.md",
    "npcraft.boards": "boards.md",
    "npcraft.rl": "learning.md",
    "npcraft.studio": "studio.md",
}
# What one part of npcraft offers to another, and not to users.
INTERNAL = {
    *("copy_to", "create", "fight", "new_world", "none", "note", "of", "practise", "raise_faults"),
    *(
        "redrawn",
        "scratch",
        "battles_by_generation",
        "battle_numbers",
        "explore_from",
        "set_note",
        "terrain",
        "wiring",
    ),
}
SCHEMA_HINT = """\
For an editor that completes and checks keys, such as VS Code with its YAML extension, run
`npcraft schema {of} --out {of}.schema.json`, and begin the file with
`# yaml-language-server: $schema={of}.schema.json`. The schema wants keys in lower case, and
does not look inside expressions; `npcraft check` does."""


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def heading_of(model):
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", model.removesuffix("Body"))
    return words.capitalize()


def keys(properties, required):
    rows = []
    for key, about in properties.items():
        text, default = json.dumps(about), about.get("default")
        inner = dict.fromkeys(map(heading_of, re.findall(r"#/\$defs/(\w+)", text)))
        links = [f"[{name}](#{name.lower().replace(' ', '-')})" for name in inner]
        choices = [json.loads(found) for found in re.findall(r'"enum": (\[.*?\])', text)]
        holds = ", ".join(links + [f"`{choice}`" for each in choices for choice in each])
        shown = "" if default in (None, [], {}) else f"`{json.dumps(default).strip(chr(34))}`"
        rows.append(
            [f"`{key}`", about["description"], holds, "needed" if key in required else shown]
        )
    return table(["Key", "Meaning", "Holds", "Default"], rows)


def file_reference(of, topic):
    models = npcraft.json_schema(of)["$defs"]
    parts = [f"# The {of} file", f"Every key. {topic}", SCHEMA_HINT.format(of=of)]
    roots = [kind.schema.__name__ for kind in KINDS.values()] if of == "brain" else ["ScenarioFile"]
    shared = set.intersection(*(set(models[root]["properties"]) for root in roots))
    if len(roots) > 1:
        own = {k: v for k, v in models[roots[0]]["properties"].items() if k in shared}
        parts += ["## Every file", keys(own, ())]
    for name in [*roots, *sorted(models.keys() - roots)]:
        left_out = shared if name in roots and len(roots) > 1 else ()
        own = {k: v for k, v in models[name]["properties"].items() if k not in left_out}
        parts += [f"## {heading_of(name)}", keys(own, models[name].get("required", ()))]
    return parts


def commands(group, prefix):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
            continue
        context = command.context_class(command, info_name=name)
        rows = [each.get_help_record(context) for each in command.params]
        rows = [
            [f"`{re.sub(r'<.*>', '', what).strip()}`", " ".join(about.split())]
            for what, about in rows
        ]
        yield from [f"## {prefix} {name}", command.help, table(["Takes", "Meaning"], rows)]


def described(name, thing):
    """Its signature without the types, which an editor shows, and its docstring."""
    if isinstance(thing, (property, cached_property)):
        return f"`{name}`", thing.__doc__ or ""
    signature = inspect.signature(thing)
    plain = [
        p.replace(annotation=p.empty, default=... if len(repr(p.default)) > 60 else p.default)
        for p in signature.parameters.values()
        if p.name != "self"
    ]
    signature = signature.replace(parameters=plain, return_annotation=signature.empty)
    text = thing.__doc__ or ""
    is_made_up = text.startswith(f"{name}(")  # as dataclasses and named tuples do
    return f"`{name}{str(signature).replace('Ellipsis', '...')}`", "" if is_made_up else text


def members(owner, listed):
    ours = [each for each in owner.__mro__ if each.__module__.startswith("npcraft")]
    if base := next((each for each in ours[1:] if each in listed), None):
        ours = ours[: ours.index(base)]
        yield f"- All that [{base.__name__}](#{base.__name__.lower()}) has."
    for name in sorted({name for each in ours for name in vars(each)} - INTERNAL):
        found = inspect.getattr_static(owner, name)
        is_call = inspect.isfunction(found) or isinstance(found, classmethod)
        if name[0] != "_" and (is_call or isinstance(found, (property, cached_property))):
            what, about = described(name, getattr(owner, name) if is_call else found)
            yield f"- {what}{': ' * bool(about)}{' '.join(about.split())}"


def python_reference():
    yield from ["# The Python API", "Bad input raises `npcraft.InputError`, a `ValueError`."]
    seen = set()
    for name, topic in MODULES.items():
        module = importlib.import_module(name)
        yield from [f"## {name}", f"{module.__doc__.splitlines()[0]} [More](../{topic})."]
        offered = [getattr(module, own) for own in module.__all__]
        for own in module.__all__:
            thing = getattr(module, own)
            if callable(thing) and thing not in seen:
                seen.add(thing)
                what, about = described(own, thing)
                yield from filter(None, [f"### {own}", what, inspect.cleandoc(about)])
                if inspect.isclass(thing) and (listed := "\n".join(members(thing, offered))):
                    yield listed


def pages():
    parts = {
        "brain-file.md": file_reference("brain", "[Brains](../brains.md) explains them."),
        "scenario-file.md": file_reference("scenario", "[Arena](../arena.md) explains them."),
        "command-line.md": [
            "# The command line",
            "Every option. [Commands](../commands.md) has what they share, and their JSON.",
            *commands(typer.main.get_command(app), "npcraft"),
        ],
        "python.md": python_reference(),
    }
    note = "<!-- Written by docs/generate.py. -->"
    return {FOLDER / name: "\n\n".join([note, *own]) + "\n" for name, own in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
