"""Damage a sound file of each format in many small ways. Each is read, or refused by name."""

import base64
import faulthandler
import io
import json
import random
import re
import sys
import traceback
import warnings
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

import npcraft
from npcraft import boards, nav
from npcraft.arena import stock
from npcraft.brains.kinds import KINDS, starter

SAMPLES = Path(__file__).parent.parent / "samples/format1"
TOKEN = re.compile(rb"[\w.]+|\s+|.", re.DOTALL)
WORDS = [
    *b"0 -1 0.5 1e308 -1e308 1e-320 99999999999999999999 2147483648 65536 nan .inf NaN".split(),
    *b'null true [] {} [[]] "" ( ) [ ] { } , : ; - * ** % / < > = " \' & # ? \\ \0 \xff'.split(),
    *(b"", b" ", b"\n", b"\t", "é²٣".encode(), b"not ", b" and ", b" if "),
]
PACKED = base64.b64encode(zlib.compress(np.array([1, 0, 2, 0, 0, 0], "<u4").tobytes())).decode()
TMX = f"""<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="4" columns="2">
<tile id="1"><properties><property name="cost" type="float" value="2"/></properties>
<objectgroup><object id="1" x="1" y="1" width="9" height="9"><ellipse/></object></objectgroup>
</tile></tileset><group name="All" offsetx="0">
<layer name="Walls" width="3" height="2"><data encoding="base64" compression="zlib">{PACKED}</data>
</layer><layer name="Ground" width="3" height="2"><data encoding="csv">1,1,2,1,1,1</data></layer>
</group><objectgroup name="Walls"><object id="2" name="A" x="20" y="20" rotation="30">
<polygon points="0,0 8,0 8,8"/></object><object id="3" gid="2" x="0" y="32" width="16" height="16"/>
</objectgroup></map>"""
TMJ = """{"orientation": "isometric", "width": 2, "height": 1, "tilewidth": 16, "tileheight": 8,
"infinite": true, "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 8, "tiles":
[{"id": 0, "type": "rock", "properties": [{"name": "cost", "type": "int", "value": 3}]}],
"wangsets": [{"colors": [{"name": "sea"}], "wangtiles": [{"tileid": 0, "wangid": [0,1,0,1,0,1,0,1]}]
}]}], "layers": [{"type": "tilelayer", "name": "Walls", "offsetx": 0, "chunks": [{"x": -2, "y": 0,
"width": 2, "height": 1, "data": [1, 0]}]}, {"type": "objectgroup", "name": "Things", "objects":
[{"name": "A", "x": 1, "y": 1, "polyline": [{"x": 0, "y": 0}, {"x": 4, "y": 4}]}]}]}"""
MESH = """mesh 2 4 2
0 0 3 0 1 -1  2 0 2 0 -1  2 2 3 0 1 -1  0 2 2 1 -1
3 0 1 2 1 -1 -1  3 0 2 3 -1 0 -1"""
DOMAIN = """(define (domain d) (:requirements :strips :typing :action-costs) (:types room - object)
(:constants hall - room) (:predicates (at ?r - room) (door ?a ?b - room))
(:functions (total-cost) - number (far ?a - room) - number)
(:action go :parameters (?a ?b - room) :precondition (and (at ?a) (door ?a ?b))
:effect (and (not (at ?a)) (at ?b) (increase (total-cost) (far ?a)))))"""
PROBLEM = """(define (problem p) (:domain d) (:objects cell - room)
(:init (at cell) (door cell hall) (= (far cell) 2) (= (total-cost) 0))
(:goal (and (at hall))) (:metric minimize (total-cost)))"""
FORMULA = "x = max(x, 2) ** 2 // -y % 3 if 0 < x <= y and not k in [a, b] else clamp(x, 0, 1e3)"


def think(path):
    brain = npcraft.load_brain(path)
    character, facts = brain.spawn(1), brain.program.facts
    for level in (0, 1, 0):
        character.decide({n: (v.choices or [level])[0] for n, v in facts.items()}, 0.5)
        character.explain()
        character.finish()
    npcraft.show(brain.with_vector(brain.vector), "brain.svg", overwrite=True)


def compute(path):
    action = json.dumps(path.read_text(errors="replace"))
    head = "facts: {y: number, k: [a, b]}\nbehaviours: [s]\nvariables: {x: 1}"
    brain = npcraft.Brain(f"{head}\nstates: {{s: {{enter: {action}}}}}")
    brain.spawn().decide({"y": 2, "k": "a"}, 1)


def fight(path):
    battle = npcraft.Battle(path, "kiter", "kiter", seed=1)
    for _ in range(3):
        if not battle.over:
            battle.step()


def walk(path):
    grid = nav.load_map(path, walls=None if path.suffix != ".tmx" else "Walls")
    grid.path((0, 0), (grid.width - 1, grid.height - 1), partial=True)


def restore(path):
    try:
        saved = json.loads(path.read_bytes())
    except ValueError:
        return
    archer = npcraft.load_brain(SAMPLES / "archer.yaml").restore(saved)
    archer.decide({"distance": 4, "health": 1, "enemy_weapon": "sword"}, 0.1)
    archer.explain()


def read_run(path):
    with npcraft.open_run(path.parent) as run:
        list(run), run.brain()


def picture(kind):
    Image.fromarray(np.eye(6, dtype=np.uint8)[::-1] * 255).save(file := io.BytesIO(), kind)
    return file.getvalue()


def formats():
    """For each a file's name, what reads it, and sound contents."""
    brains = [*map(starter, [*KINDS, "team"]), (SAMPLES / "archer.yaml").read_text()]
    scenarios = [stock("scenario")[name].read_text() for name in ("outpost", "warband")]
    Path("domain.pddl").write_text(DOMAIN)
    Path("problem.pddl").write_text(PROBLEM)
    yield "brain.yaml", think, brains
    yield "formula.txt", compute, [FORMULA]
    yield "scenario.yaml", fight, scenarios
    yield (
        "a.map",
        walk,
        ["type octile\nheight 2\nwidth 4\nmap\n..GT\nWS..\n", "..A#\n#..."],
    )
    yield "a.tmx", walk, [TMX]
    yield "a.tmj", walk, [TMJ]
    yield "a.png", walk, [picture("png"), picture("gif"), picture("bmp"), picture("tiff")]
    yield "a.mesh", lambda path: nav.NavMesh.load(path).path((1, 0.5), (0.5, 1)), [MESH]
    yield "d.pddl", lambda path: npcraft.plan(path, "problem.pddl"), [DOMAIN]
    yield "p.pddl", lambda path: npcraft.plan("domain.pddl", path), [PROBLEM]
    rows = (
        "battle;x;foe;previous;choice\n1;0,5;orc;none;a\n1;2;elf;a;b\n2;1;orc;none;a\n2;3;elf;a;b"
    )
    yield "a.csv", lambda path: npcraft.imitate(path, seed=1), [rows]
    for name, read in {
        "rows.parquet": lambda path: npcraft.imitate(path, seed=1),
        "replay.json": lambda p: npcraft.save_replay(
            npcraft.load_replay(p), "a.html", overwrite=True
        ),
        "character.json": restore,
        "run.sqlite": read_run,
        "table.npz": lambda path: boards.load_player(path).move(),
    }.items():
        yield name, read, [(SAMPLES / name).read_bytes()]


def damaged(content, rng):
    tokens = TOKEN.findall(content)
    words = [place for place, token in enumerate(tokens) if token.strip(b' \n:,[]{}()<>="')]
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        place = rng.choice(words) if rng.random() < 0.7 else rng.randrange(len(tokens))
        tokens[place] = rng.choice(
            [rng.choice(WORDS), rng.choice(WORDS), tokens[rng.choice(words)]]
        )
    return b"".join(tokens[: rng.randrange(len(tokens)) if rng.random() < 0.03 else None])


def main(tries, seed=1, *only):
    warnings.simplefilter("error", RuntimeWarning)
    rng, faults = random.Random(int(seed)), set()
    for name, read, contents in formats():
        if only and name not in only:
            continue
        sound, path = [c if isinstance(c, bytes) else c.encode() for c in contents], Path(name)
        for content in sound:
            path.write_bytes(content)
            read(path)
        for number in range(int(tries) * len(sound)):
            faulthandler.dump_traceback_later(90, exit=True)
            path.write_bytes(content := damaged(sound[number % len(sound)], rng))
            try:
                read(path)
            except npcraft.InputError:
                pass
            except Exception as error:
                ours = [f for f in traceback.extract_tb(error.__traceback__) if "npcraft" in f[0]]
                place = f"{name}: {type(error).__name__} at {ours[-1][0]}:{ours[-1][1]}"
                if place not in faults:
                    faults.add(place)
                    Path(f"fault-{len(faults)}-{name}").write_bytes(content)
                    print(f"{len(faults)}. {place}: {error!s:.150}", flush=True)
        print(f"{name} was tried", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
