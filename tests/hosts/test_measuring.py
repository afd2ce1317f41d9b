"""`battle` and `tournament` in a user's game."""

import csv
import json
import sys
from pathlib import Path

import pytest

import npcraft
from npcraft import Brain, GameError, InputError, load_brain
from npcraft.seeds import Purpose, battle_seeds

# The higher p wins. Alone, a brain is up against a number that the seed decides.
PROGRAM = """
import json, sys

def p(brain):
    return brain["memory"][brain["params"]["p"][0]]

for line in sys.stdin:
    asked = json.loads(line)
    needed = "needs" in sys.argv or "opponent" in asked
    rival = p(asked["opponent"]) if needed else asked["seed"] // 4 % 10
    print(json.dumps({"score": p(asked["brain"]) - rival}), flush=True)
"""


@pytest.fixture
def ladder(project):
    (project / "program.py").write_text(PROGRAM)
    for name, p in (("low", 2), ("high", 8), ("mid", 5)):
        load_brain("brain.yaml").with_vector([p, 1, 1]).save(f"{name}.yaml")
    return "low.yaml", "high.yaml", "mid.yaml"


def test_a_lone_brains_battles_are_those_that_its_game_plays(project):
    def play(brain, seed):
        character = brain.spawn(seed)
        chosen = [character.decide({"x": 1}, 1) for _ in range(3)]
        return {"good": 2, "bad": -1}[chosen[-1]]

    brain, seen = load_brain("brain.yaml"), []
    asked = {"battles": 150, "seed": 1, "workers": 2, "on_progress": seen.append}
    match = npcraft.battle(brain, play=play, csv="rows.csv", **asked)
    seeds = battle_seeds(1, Purpose.MEASURING, 0, 150).tolist()
    scores = [play(brain, seed) for seed in seeds]
    assert (match.wins, match.losses, match.total_score) == (
        scores.count(2),
        scores.count(-1),
        sum(scores),
    )
    assert match.shares["good"] == pytest.approx(match.win_rate)
    assert (seen, seen[-1]) == (sorted(seen), 150)
    rows = csv.DictReader(Path("rows.csv").read_text().splitlines())
    assert [(int(row["seed"]), float(row["score"]), row["share_good"]) for row in rows] == [
        (seed, score, "1.0" if score > 0 else "0.0")
        for seed, score in zip(seeds, scores, strict=True)
    ]


def test_battle_tells_of_a_users_game_with_the_arenas_keys(ladder, cli):
    line = ["battle", "high.yaml", "low.yaml", "--battles", 10, "--json"]
    own = json.loads(cli(*line, "--command", f"{sys.executable} program.py needs").stdout)
    assert (own["wins"], own["mean_score"], own["brains"]) == (10, 6, ["high", "low"])
    assert own.keys() == json.loads(cli("battle", "kiter", "kiter", *line[3:]).stdout).keys()


def test_a_casts_shares_are_of_each_roles_own_time(ladder, cli):
    Path("both.py").write_text(
        "def play(brains, seed):\n"
        "    for role, x in (('low', 0), ('high', 1)):\n"
        "        character = brains[role].spawn(seed)\n"
        "        [character.decide({'x': x}, 1 + 9 * x) for _ in range(2)]\n"
        "    return brains['high'].params['p'] - brains['low'].params['p']\n"
    )
    done = cli("battle", "low.yaml+high.yaml", "--game", "both.py", "--battles", 8, "--workers", 1)
    for part in ("low+high in both.py:play", "win rate 100.0%", "score +6", "100.0%  low: wait"):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("words", "asked", "mean_scores"),
    [
        (["needs"], {}, None),
        ([], {"pairs": True}, None),
        ([], {}, [3.5, 0.5, -2.5]),
        (["needs"], {"against": ["low.yaml", "mid.yaml"]}, [4.5, 1.5, -1.5]),
    ],
    ids=["needs an opponent", "told to pair", "alone", "against others"],
)
def test_a_tournament_in_a_command_is_played_as_the_game_allows(ladder, words, asked, mean_scores):
    play, seen = [sys.executable, "program.py", *words], []
    result = npcraft.tournament(
        *ladder, play=play, battles=20, seed=1, on_progress=lambda *now: seen.append(now), **asked
    )
    assert (result.names, result.too_close) == (["high", "mid", "low"], [])
    assert [(t.wins, t.mean_score) for t in result.table[0][1:]] == [(20, 3), (20, 6)]
    assert (result.alone and [tally.mean_score for tally in result.alone]) == mean_scores
    assert seen[-1] == (60, 60)


def test_pairs_play_from_both_sides_in_a_function_that_may_take_an_opponent(ladder):
    def first_wins(brain, seed, opponent=None):
        return opponent.name != brain.name

    result = npcraft.tournament(*ladder[:2], play=first_wins, battles=10, workers=1)
    assert (result.table[0][1].wins, result.table[0][1].losses, result.alone) == (5, 5, None)


def test_casts_are_ranked_by_score_also_where_all_of_them_win(ladder, cli):
    Path("sum.py").write_text(
        "def play(brains, seed): return seed + sum(b.params['p'] for b in brains.values())"
    )
    for level, file in (("easy", "low.yaml"), ("hard", "high.yaml")):
        npcraft.Cast({"a": load_brain(file), "b": load_brain("mid.yaml")}).save(level)
    line = ["--game", "sum.py", "--battles", 10, "--workers", 1, "--json"]
    result = json.loads(cli("tournament", "easy", "hard", *line).stdout)
    assert (result["names"], result["table"][0][1]["wins"]) == (["hard", "easy"], 10)
    assert "Each brain played the same 10 battles" in Path(result["report"]).read_text()


def test_a_failing_game_leaves_no_table_but_a_brain_that_repeats_it(project, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(project))
    brain = Brain(f"odds: random\n{load_brain('brain.yaml').text}")
    with pytest.raises(GameError, match="ZeroDivisionError") as caught:
        npcraft.battle(brain, play=lambda brain, seed: 1 / 0, csv="rows.csv", workers=1)
    assert load_brain(caught.value.brain_file).text == brain.text
    assert not Path("rows.csv").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("battle low.yaml --game game.py --scenario ruins", "--scenario belongs to the arena"),
        ("battle low.yaml --game game.py --replay a.json", "--replay belongs to the arena"),
        ("battle low.yaml --game game.py --report a.html", "--report belongs to the arena"),
        ("battle low.yaml mid.yaml high.yaml --game game.py", "or one and its opponent"),
        ("battle low.yaml mid.yaml+high.yaml --game game.py", "an opponent is one brain"),
        ("battle low.yaml --game game.py --csv mid.yaml", "already exists"),
        ("battle kiter kiter --timeout 5", "--timeout is for your own game"),
        ("battle kiter+veteran kiter", "a team in the arena has one brain"),
        ("tournament kiter veteran --alone", "--alone is for your own game"),
        ("tournament low.yaml mid.yaml --game game.py --scenario ruins", "--scenario belongs"),
        ("tournament low.yaml mid.yaml --game game.py --pairs --against mid.yaml", "not both"),
        ("record low.yaml --out a.csv --game game.py --scenario ruins", "--scenario belongs"),
        ("record low.yaml+mid.yaml --out a.csv --game game.py", "--role from low, mid"),
        ("record low.yaml+mid.yaml --out a.csv --game game.py --role mod", "did you mean 'mid'"),
        ("record rules --out a.csv --role a", "--role is for your own game"),
    ],
)
def test_options_that_do_not_fit_the_game_are_refused_by_name(ladder, cli, line, message):
    done = cli(*line.split())
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_a_second_brain_is_refused_by_a_game_without_opponents(ladder):
    with pytest.raises(InputError, match="takes no 'opponent', so a second brain"):
        npcraft.battle(*ladder[:2], play="game.py", workers=1)
