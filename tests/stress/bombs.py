"""Input past each limit that docs/limits.md states. Each is refused, in words that say why."""

import base64
import faulthandler
import json
import re
import struct
import sys
import time
import zipfile
import zlib
from pathlib import Path

import numpy as np

import npcraft
from npcraft import boards, nav

HEAD = "facts: [x]\nbehaviours: [a]\n"
TEAMS = "teams: [{spawn: A}, {spawn: B}]\n"


def zeros(size):
    packer, block = zlib.compressobj(1), bytes(1 << 20)
    return b"".join(packer.compress(block) for _ in range(size >> 20)) + packer.flush()


def when(condition):
    return f"{HEAD}states: {{a: {{on: {{when: '{condition}', to: a}}}}}}"


def doubling(line):
    return "".join(line.format(this=n, last=n - 1) for n in range(1, 40))


def tiled(side, **layer):
    size = {"width": side, "height": side}
    tiles = {"tilewidth": 1, "tileheight": 1}
    layers = [{"type": "tilelayer", "name": "Walls", **size, **layer}]
    return json.dumps({"orientation": "orthogonal", **size, **tiles, "layers": layers})


def png(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT" + zeros(1 << 20)) + chunk(b"IEND")


def player(path):
    with zipfile.ZipFile(path, "w") as file, file.open("about.npy", "w") as array:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**11,)}
        np.lib.format.write_array_header_1_0(array, header)
    boards.load_player(path)


def bombs():
    """For each a file's name, its content, what reads it, and words of the refusal."""
    packed = base64.b64encode(zeros(1 << 28)).decode()
    for text, words in [
        ("#" * 3_000_000, "limit of 2 MB"),
        ("a: " + "[" * 100_000, "64"),
        ("a0: &a0 [x]\n" + doubling("a{this}: &a{this} [*a{last}, *a{last}]\n"), "aliases"),
        ("a: &a [*a]", "levels"),
        (when("(" * 1_000 + "x" + ")" * 1_000), "nest|deep"),
        (when("-" * 3_000 + "x"), "nest|deep"),
        (when("x+" * 5_000 + "x"), "4,000"),
        (when("9 ** 9 ** 9"), "16"),
        (
            f"{HEAD}tree: s39\nsubtrees:\n  s0: a\n"
            + doubling("  s{this}: {{sequence: [s{last}, s{last}]}}\n"),
            "10,000 nodes|40 levels",
        ),
        (f"{HEAD}kind: decision\nchoices: [a]\ninputs: [x]\nforest: {packed}", "150,000"),
        (f"{HEAD}states:\n  a:\n    enter: [&f x({'x+' * 90}x){', *f' * 12_000}]", "aliases"),
        (f"{TEAMS}map: [AB]\ntime_limit: 1e9", "36000"),
        ("map: [AB]\nteams: [{size: 9000}, {size: 9000}]", "10,000"),
    ]:
        yield "a.yaml", text, npcraft.check, words
    entities = doubling('<!ENTITY e{this} "&e{last};&e{last};">')
    for name, content, words in [
        ("a.map", "type octile\nheight 99999\nwidth 99999\nmap\n.", "cells a side"),
        ("a.txt", "." * 20_000, "cells a side"),
        ("a.png", png(10_000), "cells"),
        ("a.png", png(100_000), "cells|pixels"),
        ("a.tmj", tiled(100_000, data=[]), "cells"),
        ("a.tmj", tiled(4, data=packed, encoding="base64", compression="zlib"), "tiles"),
        ("a.tmj", '{"layers": ' + "[" * 100_000, "nest|deep"),
        ("a.tmx", f'<!DOCTYPE map [<!ENTITY e0 "x">{entities}]><map a="&e39;"/>', "XML"),
        ("a.tmx", "<map>" + "<group>" * 100_000 + "</group>" * 100_000 + "</map>", "nest|deep"),
    ]:
        yield name, content, nav.load_map, words
    yield "a.mesh", "mesh\n2\n9999999999 9999999999\n", nav.NavMesh.load, "vertices|ends"
    yield "a.pddl", "(" * 100_000, lambda path: npcraft.plan(path, path), "64"
    yield "a.json", "[" * 100_000, npcraft.load_replay, "replay"
    yield "a.npz", "", player, "damaged|MB"
    for read in (npcraft.check, nav.load_map):
        yield "endless", Path("/dev/zero"), read, "limit|no such|unknown"


def main():
    faults = 0
    for name, content, read, words in bombs():
        if isinstance(content, Path):
            name = content
        else:
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        faulthandler.dump_traceback_later(60, exit=True)
        started = time.perf_counter()
        try:
            read(name)
            said = "it was accepted"
        except npcraft.InputError as error:
            said = error.cause
        faults += (is_wrong := not re.search(words, said))
        print(f"{time.perf_counter() - started:5.2f} s {'WRONG' * is_wrong} {name}: {said[:120]}")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
