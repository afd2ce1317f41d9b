"""`npcraft.json_schema`, made from the models that read the files."""

import ast
import functools
import inspect
import itertools
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from npcraft.arena.schema import ScenarioFile
from npcraft.brains.kinds import KINDS, TELLTALES
from npcraft.brains.schema import Choice
from npcraft.documents import Section
from npcraft.errors import InputError, unknown


def json_schema(of: str = "brain") -> dict[str, Any]:
    """The JSON Schema of a `brain` or a `scenario` file, for editors. `check` finds more."""
    if of.lower() not in ("brain", "scenario"):
        raise InputError(unknown("schema", of, ["brain", "scenario"]))
    is_brain = of.lower() == "brain"
    models = [kind.schema for kind in KINDS.values()] if is_brain else [ScenarioFile]
    found, schema = models_json_schema(
        [(model, "validation") for model in models],
        title=f"npcraft {of.lower()}",
        schema_generator=_AsWritten,
    )
    references = list(found.values())
    for model in models if is_brain else ():
        schema["$defs"][model.__name__]["properties"]["members"]["anyOf"][0] = {"$ref": "#"}
    root = _by_kind(dict(zip(KINDS, references, strict=True))) if is_brain else references[0]
    return {"$schema": _AsWritten.schema_dialect, **root, **schema}


def _by_kind(references: dict[str, JsonSchemaValue]) -> JsonSchemaValue:
    """Conditions, since with `anyOf` an editor would list the faults for every kind."""
    cases: list[tuple[JsonSchemaValue, str]] = [
        ({"required": ["kind"], "properties": {"kind": {"const": kind}}}, kind) for kind in KINDS
    ]
    cases += [({"required": [key]}, kind) for key, kind in TELLTALES.items()]
    schema = references["machine"]
    for condition, kind in reversed(cases):
        schema = {"if": condition, "then": references[kind], "else": schema}
    return schema


class _AsWritten(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": ["string", "number"]}

    def encode_default(self, dft: Any) -> Any:
        if isinstance(dft, Choice):
            return dft.value
        return {} if isinstance(dft, Section) else super().encode_default(dft)

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        model, made = schema["cls"], super().model_schema(schema)
        made.pop("description", None)
        keys, required = made["properties"], made.get("required", ())
        for name, field in model.model_fields.items():
            key = field.alias or name
            if key == "kind":
                keys[key] = {"enum": list(KINDS)}
            elif key not in required:  # a key may be left empty
                default = {"default": keys[key].pop("default")} if "default" in keys[key] else {}
                keys[key] = {"anyOf": [keys[key], {"type": "null"}], **default}
            keys[key]["description"] = _descriptions(model).get(name, "")
        return made | {"type": ["object", *model.short_forms, *["null"] * (not required)]}


@functools.cache
def _descriptions(model: type) -> dict[str, str]:
    """The fields' docstrings. Pydantic can read these too, but would do so at every start."""
    found = {}
    for owner in reversed(model.__mro__[: model.__mro__.index(Section)]):
        body = ast.parse(inspect.getsource(owner)).body[0].body  # type: ignore[attr-defined]
        for pair in itertools.pairwise(body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = text
    return found
