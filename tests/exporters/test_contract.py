"""Every brain must decide in every exported runtime exactly as it does in npcraft."""

import functools
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from generators import observe, random_frames, rich_machine
from kinds import forest, lstm, nested, planner, tree

import npcraft
from npcraft import Brain, InputError, load_brain
from npcraft.arena import stock
from npcraft.brains.instructions import Op
from npcraft.exporters.lua import literal, lua_module

HERE = Path(__file__).parent
DECISIONS, HANDOVER = 10_000, 5_000
ROUNDS = [True, True, True, True, False, True, False, False, False, False, False, False]
BRAINS = {
    **{name: load_brain(name) for name in stock("brain")},
    **{path.stem: load_brain(path) for path in sorted((HERE / "../../examples").rglob("*.yaml"))},
    **{
        f"generated{n}": Brain(json.dumps(rich_machine(random.Random(n)), ensure_ascii=False))
        for n in range(8)
    },
    **{
        f"{make.__name__}{n}": Brain(json.dumps(make(random.Random(n))))
        for make in (tree, planner, nested, lstm, forest)
        for n in range(2)
    },
    "members": load_brain("captain").members,
}
RUNTIMES = {
    "python": ("python", [sys.executable, "-E", "-S", "driver.py"]),
    "node": ("javascript", ["node", "driver.mjs"]),
    "lua5.4": ("lua", ["lua5.4", "driver.lua"]),
    "luajit": ("lua", ["luajit", "-joff", "driver.lua"]),
}


@functools.lru_cache(maxsize=1)
def reference(name):
    """A character that is never saved and restored, unlike those in the runtimes."""
    brain, rng = BRAINS[name], random.Random(name)
    seed = rng.choice([1, -7, 2**52 + 12345, rng.getrandbits(50)])
    frames, character, seen = random_frames(rng, brain, DECISIONS), brain.spawn(seed), []
    for number, frame in enumerate(frames):
        if number == HANDOVER:
            saved = character.save()
        seen.append(observe(character, frame))
    last = frames[-1]["facts"]
    bad = [
        {k: v for k, v in last.items() if k != fact} | slip
        for fact in list(last)[:1]
        for slip in ({}, {fact: "?"})
    ]
    job = {"seed": seed, "handover": HANDOVER, "saved": saved, "bad_facts": bad, "rounds": ROUNDS}
    return job, frames, seen, character.save()


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize("name", BRAINS)
def test_an_exported_brain_decides_as_npcraft_does(name, runtime, program, tmp_path):
    language, (executable, *arguments) = RUNTIMES[runtime]
    job, frames, expected, saved = reference(name)
    npcraft.export(BRAINS[name].renamed("brain"), to=language, out=tmp_path)
    shutil.copytree(HERE / "drivers", tmp_path, dirs_exist_ok=True)
    shutil.copy(HERE.parent / "generators.py", tmp_path)
    if language == "lua":
        (tmp_path / "job.lua").write_text(lua_module(job))
        (tmp_path / "frames.lua").write_text("\n".join(map(literal, frames)))
    else:
        (tmp_path / "job.json").write_text(json.dumps(job | {"frames": frames}))
    done = subprocess.run([program(executable), *arguments], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    seen, its_save, seconds, faults, levels = json.loads(
        done.stdout.replace(b"{}", b"[]"), parse_int=float
    )
    expected = json.loads(json.dumps(expected).replace("{}", "[]"))
    assert len(seen) == DECISIONS
    assert (
        next(
            ((n, a, b) for n, (a, b) in enumerate(zip(seen, expected, strict=True)) if a != b), None
        )
        is None
    )
    assert its_save == saved
    since_restoring = frames[DECISIONS // 97 * 97 - 1 :]
    assert sum(seconds.values()) == pytest.approx(sum(frame["dt"] for frame in since_restoring))
    assert len(faults) == len(job["bad_facts"])
    assert all(f"'{next(iter(frames[0]['facts']))}'" in fault for fault in faults)
    assert "".join(levels) == "bccccccbbaaa"


def test_the_brains_above_use_every_instruction():
    assert {op for brain in BRAINS.values() for op in brain.program.code["op"]} == set(Op)


def test_levels_share_one_runtime_and_nothing_is_replaced_unasked(tmp_path):
    files = npcraft.export("veteran", "kiter", to="lua", out=tmp_path)
    assert [file.name for file in files] == ["npcraft.lua", "veteran.lua", "kiter.lua"]
    npcraft.export("berserker", to="lua", out=tmp_path)
    (tmp_path / "npcraft.lua").write_text("-- edited")
    with pytest.raises(InputError, match="already exists"):
        npcraft.export("random", to="lua", out=tmp_path)
    assert not (tmp_path / "random.lua").exists()
    with pytest.raises(InputError, match="two files"):
        npcraft.export(load_brain("kiter").renamed("npcraft"), to="lua", out=tmp_path / "other")
    with pytest.raises(InputError, match="did you mean 'javascript'"):
        npcraft.export("kiter", to="javascrpt", out=tmp_path)
