"""Plain data as Lua source. Users' text only ever appears inside escaped strings."""

from collections.abc import Mapping
from typing import Any


def lua_module(data: Mapping[str, Any]) -> str:
    return "return {\n" + "".join(f"  {key} = {literal(data[key])},\n" for key in data) + "}\n"


def literal(value: Any) -> str:
    if isinstance(value, str):
        plain = (
            chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03}" for b in value.encode()
        )
        return f'"{"".join(plain)}"'
    if isinstance(value, Mapping):
        return "{" + ",".join(f"[{literal(k)}]={literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(literal, value)) + "}"
    return str(value).lower()
