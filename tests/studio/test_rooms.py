import time

import pytest

import npcraft


def is_end(frame):
    return "winner" in frame


@pytest.mark.parametrize("speed", [4, 16])
def test_a_room_plays_the_battle_of_its_seed_at_any_speed(call, speed):
    battle = npcraft.Battle("warband:duel", "rules", "rules", seed=5, record=True)
    winner, host = battle.run(), call()
    host.enter("warband", ["rules", "rules"], preset="duel", seed=5)
    host("steer", speed=speed)
    end = host.until("frame", is_end)
    assert end["winner"] == winner
    assert end["frames"][0] == battle.replay().frames[-1].model_dump(mode="json")
    room = host.until("room", lambda room: room["seed"] == 6)
    assert room["score"] == [winner == 0, winner == 1, 0]


def test_pausing_stepping_and_scrubbing_show_the_facts_of_that_moment(call):
    battle, host = npcraft.Battle("warband", "rules", "rules", seed=1), call()
    host.enter("warband", ["rules", "rules"], seed=1)
    host("steer", frame=0)
    for _ in range(70):
        host("steer", by=1)
    host("want_intents", wanted=True)
    host("steer", frame=60)
    frame = host.until("frame", lambda frame: frame["position"] == 60)
    for _ in range(60):
        battle.step()
    found, me = host("inspect", character=2), battle.characters[2]
    assert found["facts"] == pytest.approx({name: me.facts[name] for name in found["facts"]})
    assert "fired" in found["decisions"][-1][1]
    assert found["decisions"][-1][0] <= 6
    battle.step()
    assert frame["intents"][2]["target"] == me.enemy.index
    host("join", room=host("open_replay", file=host("save_replay")))
    host("steer", frame=60)
    assert host.until("frame", lambda f: f["position"] == 60)["frames"] == frame["frames"]
    assert "only be watched" in host.refusal("take", character=0)


def test_a_path_goes_round_the_walls_where_its_character_then_goes(folder):
    scenario = npcraft.Scenario(
        "teams: [{spawn: A}, {spawn: B, stats: {speed: 0}}]\nmap: [A.#.B, ..#.., .....]"
    )
    battle = npcraft.Battle(scenario, "rules", "rules", seed=1)
    battle.step()
    walker, stander = battle.insight().intents(scenario.grid)
    assert walker["path"][-1] == (4.5, 0.5)
    assert max(y for _, y in walker["path"]) == 2.5
    assert stander["path"] == []


def test_whoever_drops_out_is_replaced_by_the_brain_and_can_rejoin(call):
    host = call()
    number = host.enter("warband", ["rules", "rules"])
    guest = call(invitation=(code := host("invite")))
    guest("join", room=number)
    guest("rename", name="Ann")
    guest("take", character=7)
    assert "Ann is playing" in host.refusal("take", character=7)
    guest("equip", weapon="bow")
    guest("press", x=1)
    start = host.until("frame")["frames"][0]["x"][7]
    host.until("frame", lambda frame: frame["frames"][0]["x"][7] > start + 0.3)
    assert "less than or equal to 1" in guest.refusal("press", x=50)
    guest.socket.close()
    states = host.until("room", lambda room: len(room["people"]) == 1)["states"]
    host.until("frame", lambda f: [*states, "new"][f["frames"][0]["state"][7]] != "")
    again = call(invitation=code, identity=guest.identity)
    again("join", room=number)
    assert (again.latest["room"]["mine"], again.latest["room"]["gear"]["weapon"]) == (7, "bow")


def test_a_persons_play_becomes_a_data_set_for_imitate(call, folder):
    host = call()
    host.enter("warband", ["rules", "rules"], preset="duel", seed=1)
    assert "nobody has played" in host.refusal("save_play")
    host("take", character=0)
    host("steer", speed=16)
    while sum(host.latest["room"]["score"]) < 2:
        near = host("inspect", character=0)["facts"]["in_reach"]
        host("press", x=not near, attack=near)
        host.until("frame")
    saved = host("save_play")
    assert saved["rows"] > 100
    assert "navigate" in npcraft.imitate(folder / saved["file"], seed=1).choices


def test_an_edit_is_taken_up_in_mid_battle_and_measured(call, folder):
    host, text = call(), (folder / "scout.yaml").read_text()
    host.enter(seed=1)
    host("steer", frame=0)
    while "kite" not in host.latest["room"]["states"]:
        host("steer", by=1)
    before, frames = host("measure", team=0, against="veteran"), host.latest["frame"]["frames"]
    truth = npcraft.battle(folder / "scout.yaml", "veteran", seed=0)
    assert (before["wins"], before["battles"]) == (truth.wins, 1000)
    assert host.reply("edit", team=0, text=text.replace("sees_enemy", "sees_enmy"))["line"] == 8
    view = host("tune", team=0, gene=1, value=0.75)
    assert "{kite: 0.75, berserk: 0.15, cover: 0.1}" in view["text"]
    assert host("measure", team=0, against="veteran")["wins"] != before["wins"]
    host("edit", team=0, text=text.replace("  kite:\n", "  kite:\n    do: hold\n"))
    host("steer", by=1)
    assert host.until("frame")["frames"][0]["state"][:2] == frames[1]["state"][:2]
    assert (folder / "scout.yaml").read_text() == text


def test_files_reload_and_saving_never_overwrites_a_change_made_elsewhere(call, folder):
    host, path = call(), folder / "scout.yaml"
    text = path.read_text()
    host.enter()
    path.write_text(text + "# outside\n")
    assert host.until("brain")["text"].endswith("# outside\n")
    host("edit", team=0, text=text + "# inside\n")
    assert not host("save", team=0, name="scout.yaml")["unsaved"]
    assert path.read_text().endswith("# inside\n")
    host("edit", team=0, text=text + "# inside again\n")
    path.write_text(text + "# outside again\n")
    assert "changed elsewhere" in host.until("trouble")["error"]
    assert "changed elsewhere" in host.refusal("save", team=0, name="scout.yaml")
    assert "already exists" in host.refusal("save", team=1, name="scout.yaml")
    host("save", team=0, name="scout2.yaml")
    assert path.read_text().endswith("# outside again\n")
    assert (folder / "scout2.yaml").read_text().endswith("# inside again\n")


def test_a_run_stops_resumes_and_shows_a_generations_best_fight(call, folder):
    host = call()
    assert "nothing to tune" in host.refusal(
        "train", brain="kiter", against="kiter", scenario="skirmish", battles=900
    )
    run = host("train", brain="scout.yaml", against="veteran", scenario="skirmish", battles=20_000)
    host("stop")
    stopped = host("progress", run=run)
    assert (stopped["running"], stopped["best"]) == (False, None)
    host("resume", run=run)
    while (now := host("progress", run=run))["running"]:
        time.sleep(0.1)
    assert now["generations"] > stopped["generations"]
    assert "Diversity" in now["charts"]
    assert now["best"] in host("files")["brain"]
    with npcraft.open_run(folder / run) as store:
        scores = store.generation(9).scores
    host("join", room=host("watch_generation", run=run, generation=9))
    host("steer", speed=16)
    health = host.until("frame", is_end)["frames"][0]["health"]
    assert sum(health[:2]) - sum(health[2:]) == pytest.approx(
        scores[scores.mean(axis=1).argmax()].max(), abs=0.03
    )
