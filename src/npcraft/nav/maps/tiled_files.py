"""Reads Tiled's XML and JSON into one form: that of its JSON, with other files worked in."""

import base64
import json
import sys
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from npcraft.errors import InputError
from npcraft.files import MEGABYTE, read_text
from npcraft.jit import Array

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MOST_CHARACTERS = 200 * MEGABYTE
MOST_NESTING = 64

# What a part that is missing, of the wrong type or badly packed raises on its way through.
FAULTS = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    zlib.error,
    zstd.ZstdError,
)

Node = dict[str, Any]

_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "image",
    "group": "group",
}
_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "chunk": "chunks",
    "wangset": "wangsets",
    "wangcolor": "colors",
    "wangtile": "wangtiles",
}
_SINGLE = ("tileoffset", "grid", "point", "ellipse", "capsule", "text")


def read_file(path: Path) -> Node:
    if not path.is_file():
        raise InputError(
            "no such file; a map needs its tilesets and templates beside it", file=path
        )
    text = read_text(path, limit=MOST_CHARACTERS).lstrip()
    try:
        node = _from_xml(ElementTree.fromstring(text), 0) if text[:1] == "<" else json.loads(text)
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}", file=path) from None
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", file=path, line=error.lineno) from None
    except RecursionError:
        raise InputError(f"nested more than {MOST_NESTING} deep", file=path) from None
    if not isinstance(node, dict):
        raise InputError("is not a Tiled file", file=path)
    return node


def _from_xml(element: ElementTree.Element, depth: int) -> Node:
    if depth > MOST_NESTING:
        raise RecursionError
    node: Node = dict(element.attrib)
    for child in element:
        if child.tag == "properties":
            node["properties"] = [
                {"name": item.get("name"), "value": item.get("value", item.text)} for item in child
            ]
        elif child.tag == "data":
            node |= _from_xml(child, depth + 1)
        elif child.tag == "image":
            node |= {f"image{side}": child.get(side, 0) for side in ("width", "height")}
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            node[child.tag] = [dict(zip("xy", pair, strict=True)) for pair in pairs]
        elif child.tag in _SINGLE:
            node[child.tag] = {"": True, **child.attrib}
        elif child.tag == "wangsets":
            node["wangsets"] = _from_xml(child, depth + 1).get("wangsets", [])
        elif (element.tag, child.tag) == ("tile", "objectgroup") or element.tag == "template":
            node[child.tag] = _from_xml(child, depth + 1)
        elif child.tag in _LAYERS:
            layer = _from_xml(child, depth + 1) | {"type": _LAYERS[child.tag]}
            node.setdefault("layers", []).append(layer)
        elif child.tag in _LISTS:
            node.setdefault(_LISTS[child.tag], []).append(_from_xml(child, depth + 1))
    if element.tag in ("data", "chunk") and "chunks" not in node:
        tiles = [int(tile.get("gid", 0)) for tile in node.pop("tiles", [])]
        node["data"] = tiles or element.text or ""
    return node


def properties_of(node: Node) -> dict[str, Any]:
    """By lower-case name, with XML's texts for true and false made real."""
    given = node.get("properties") or {}
    pairs = given.items() if isinstance(given, dict) else ((p["name"], p["value"]) for p in given)
    truths = {"true": True, "false": False}
    return {name.lower(): truths.get(str(value).lower(), value) for name, value in pairs}


def tile_numbers(layer: Node, part: Node) -> Array:
    """Those of a layer or one of its chunks, as `[y, x]`, with their flags."""
    data, shape = part["data"], (int(part["height"]), int(part["width"]))
    if layer.get("encoding") == "base64":
        packed, most = base64.b64decode(data), 4 * shape[0] * shape[1] + 4
        if layer.get("compression") == "zstd":
            packed = zstd.ZstdDecompressor().decompress(packed, most)
        elif layer.get("compression") in ("zlib", "gzip"):
            packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, most)
        elif layer.get("compression"):
            raise InputError(f"the compression {layer['compression']!r:.40} is not one of Tiled's")
        numbers = np.frombuffer(packed, "<u4")
    else:
        numbers = np.array(
            data.replace(",", " ").split() if isinstance(data, str) else data, np.uint32
        )
    if numbers.shape != (shape[0] * shape[1],):
        raise InputError(
            f"the layer {layer.get('name')!r} does not hold {shape[1]}×{shape[0]} tiles"
        )
    return numbers.reshape(shape)
