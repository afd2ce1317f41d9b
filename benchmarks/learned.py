"""Recording, imitating and reinforcing, and the speed of learned brains and environments."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
from common import NPCRAFT, ROOT, run, show
from decisions import microseconds
from onnx import TensorProto, helper, numpy_helper

import npcraft
from npcraft.rl import ArenaEnv, ArenaVectorEnv


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _recording(folder)
        _imitating(folder)
        _one_decision()
        _environments()
        _reinforcing(folder)


def _recording(folder: Path) -> None:
    def record(battles: int, name: str):
        options = ["--battles", battles, "--out", folder / name, "--seed", 1, "--json"]
        return run(*NPCRAFT, "record", "rules", *options)

    record(200, "rules.parquet")
    small, large, text = (
        record(1_500, "a.parquet"),
        record(7_000, "b.parquet"),
        record(1_000, "c.csv"),
    )
    for what, done in (("Parquet", large), ("CSV", text)):
        rate, judged = done.answer["rows"] / done.seconds, done is large
        figure = f"{rate / 1e6:.2f}M rows/s, of {done.answer['rows']:,}"
        show(f"record to {what}, whole command", figure, "1M" * judged, rate > 1e6 or not judged)
    figure = f"{small.megabytes:.0f} and {large.megabytes:.0f} MB"
    show("memory for 2M and 10M rows", figure, "flat", large.megabytes < 1.15 * small.megabytes)
    done = run(*NPCRAFT, "imitate", folder / "b.parquet", "--seed", 1, "--json")
    show("imitate, 10M rows", f"{done.seconds:.1f} s, {done.megabytes:.0f} MB")


def _imitating(folder: Path) -> None:
    data = folder / "rules.parquet"
    result = npcraft.imitate(data, compare=True, seed=1, out=folder / "tree.yaml")
    show("repeating the previous behaviour", f"{result.baseline:.2%}")
    for fit in result.fits:
        figure = f"{fit.accuracy:.3%}, {fit.on_changes:.2%} on changes, {fit.seconds:.1f} s"
        met = fit.model != "tree" or (fit.accuracy >= 0.997 and (fit.on_changes or 0) >= 0.95)
        show(
            f"{fit.model}, {fit.rows_learnt:,} rows",
            figure,
            "99.7%, 95%" * (fit.model == "tree"),
            met,
        )
    npcraft.battle("rules", "rules", battles=1)  # so that no command below has to compile
    for model in ("mlp", "forest"):
        npcraft.imitate(data, model=model, seed=1, out=(brain := folder / f"{model}.yaml"))
        done = run(*NPCRAFT, "battle", brain, folder / "tree.yaml", "--scenario", "warband")
        met, target = model != "mlp" or done.seconds < 2, "2 s" * (model == "mlp")
        show(
            f"1,000 battles of {model} v tree, whole command", f"{done.seconds:.2f} s", target, met
        )


def _one_decision() -> None:
    rng, names = np.random.default_rng(1), [f"f{n}" for n in range(33)]
    shapes = {"w": (33, 16), "b": 16, "v": (16, 4), "c": 4}
    arrays = {name: rng.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    steps = [("Gemm", "xwb", "h"), ("Relu", "h", "r"), ("Gemm", "rvc", "y")]
    graph = helper.make_graph(
        [helper.make_node(op, list(given), [made]) for op, given, made in steps],
        "network",
        *(
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, k])]
            for n, k in [("x", 33), ("y", 4)]
        ),
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    feed = {"x": rng.normal(size=(1, 33)).astype(np.float32)}
    w, b, v, c = arrays.values()
    brain = npcraft.network_brain([w, v], [b, c], inputs=names, facts=names, choices=list("abcd"))
    character, facts = brain.spawn(1), dict(zip(names, feed["x"][0].tolist(), strict=True))
    assert character.decide(facts, 0.1) == "abcd"[session.run(None, feed)[0].argmax()]
    peer = microseconds(lambda: session.run(None, feed))
    ours = microseconds(lambda: character.decide(facts, 0.1))
    figure = f"{ours:.2f} µs, {peer / ours:.1f}× onnxruntime's {peer:.1f}"
    show("one decision of a 33-16-4 network", figure, "3×", peer >= 3 * ours)


def _environments() -> None:
    peer, rng = (
        run(sys.executable, ROOT / "benchmarks/smax.py", cores=1).answer,
        np.random.default_rng(1),
    )
    for count in (16, 128, 2048):
        env, observed = ArenaVectorEnv(count), 0
        actions = rng.integers(4, size=(max(300, 100_000 // count), count, 5))
        env.reset(seed=1)
        started = time.perf_counter()
        for each in actions:
            observed += np.count_nonzero(env.step(each)[4]["alive"])
        rate = observed / (time.perf_counter() - started)
        figure = f"{rate / 1e6:.2f}M observed agent-steps/s, {rate / peer:.1f}× SMAX"
        show(
            f"vector environment of {count}",
            figure,
            "3×" * (count > 16),
            rate >= 3 * peer or count == 16,
        )
    single, observed, started = ArenaEnv(), 0, time.perf_counter()
    while observed < 200_000:
        observed += len(
            (single.step(dict.fromkeys(single.agents, 1)) if single.agents else single.reset())[0]
        )
    show(
        "PettingZoo environment", f"{observed / (time.perf_counter() - started):,.0f} agent-steps/s"
    )


def _reinforcing(folder: Path) -> None:
    for name, options in (("network", []), ("lstm", ["--lstm", 8])):
        done = run(
            *NPCRAFT, "reinforce", *options, "--seed", 11, "--out", folder / name, "--json", cores=2
        )
        rate, judged = done.answer["win_rate"], name == "network"
        figure = f"{rate:.1%} in {done.seconds:.0f} s, {done.megabytes:.0f} MB"
        met = (rate >= 0.85 and done.seconds < 300) or not judged
        show(f"reinforced {name} v rules", figure, "85% in 5 min" * judged, met)
        for scenario in ("warband:ambush", "warband:surrounded", "ruins", "ruins:ambush"):
            match = npcraft.battle(
                done.answer["best"], "rules", scenario=scenario, battles=4000, seed=1
            )
            met = match.win_rate > 0.6 or not judged
            show(f"  in {scenario}, never trained on", f"{match.win_rate:.1%}", "60%" * judged, met)
        npcraft.load_brain(done.answer["best"]).renamed(f"reinforced {name}").save(
            folder / f"{name}.yaml"
        )
    brains = (folder / f"{name}.yaml" for name in ("tree", "mlp", "network", "lstm"))
    options = ["--scenario", "warband", "--seed", 1, "--out", folder / "cup"]
    print(run(*NPCRAFT, "tournament", "rules", *brains, *options).output)
