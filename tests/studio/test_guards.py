import http.client
import json
import socket

import pytest
from starlette.datastructures import Headers
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from npcraft.studio import Studio, clients, gate, hub
from npcraft.studio.clients import COMMANDS


def fetch(studio, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", studio.port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response


def test_other_sites_cannot_drive_it(studio, call):
    assert "frame-ancestors 'none'" in fetch(studio, "/").headers["content-security-policy"]
    assert fetch(studio, "/", Host=f"localhost:{studio.port}").status == 200
    for host in ("other.example", "127.0.0.1.other.example", "[", "192.0.2.1"):
        assert fetch(studio, "/", Host=host).status == 403
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{studio.port + 1}"):
        with pytest.raises(InvalidStatus, match="403"):
            call(origin=origin)
    assert call(origin=studio.url[:-1])("files")["brain"] == ["scout.yaml"]
    assert fetch(studio, "/../server.py").status == fetch(studio, "/scout.yaml").status == 404


def test_beyond_loopback_a_token_is_needed(folder, call, monkeypatch):
    wide = gate.Gate("0.0.0.0", "0.0.0.0")
    assert wide.refusal(Headers({"host": "192.0.2.1:8765"})) is None
    assert wide.refusal(Headers({"host": "other.example"}))
    monkeypatch.setattr("npcraft.studio.server.Gate", lambda *_: wide)
    with Studio(folder) as studio:
        for greeting in ({}, {"token": "é"}, {"invitation": "guess"}):
            with pytest.raises(ConnectionClosed, match=r"token|no longer good"):
                call(studio.port, **greeting)
        host = call(studio.port, token=studio.url.split("#token=")[1])
        number = host.enter()
        call(studio.port, invitation=host("invite"))("join", room=number)


def test_a_guest_can_watch_and_play_in_one_room_and_nothing_else(call):
    host = call()
    other, own = host.enter(), host.enter()
    guest = call(invitation=host("invite"))
    allowed = {"join", "rename", "want_intents", "take", "press", "equip"}
    assert "no such room" in guest.refusal("join", room=other)
    guest("join", room=own)
    for name in COMMANDS.keys() - allowed:
        assert "a guest can only" in guest.refusal(name)
    host("tune", team=0, gene=0, value=2)
    guest("rename", name="Ann")
    assert not guest.latest.keys() & {"rooms", "brain"}
    host("close")
    with pytest.raises(ConnectionClosed, match="has been closed"):
        guest.until("nothing")


def test_only_npcrafts_files_under_the_folder_can_be_reached(call, folder):
    outside, brain = folder.parent, (folder / "scout.yaml").read_text()
    (outside / "far.yaml").write_text(brain)
    (outside / "far.map").write_text("A..B\n")
    (folder / "link.yaml").symlink_to(outside / "far.yaml")
    (folder / "up").symlink_to(outside)
    (folder / ".hidden.yaml").write_text(brain)
    (folder / "deploy.yaml").write_text("kind: Secret\npassword: hunter2\n")
    (folder / "game.py").write_text("raise SystemExit")
    (folder / "sneaky.yaml").write_text("map: ../far.map\nteams: [{spawn: A}, {spawn: B}]")
    host = call()
    listed = host("files")
    assert (listed["brain"], listed["scenario"], listed["map"]) == (
        ["scout.yaml"],
        ["sneaky.yaml"],
        [],
    )
    for name in (
        "../far.yaml",
        str(outside / "far.yaml"),
        "link.yaml",
        "up/far.yaml",
        ".hidden.yaml",
        "deploy.yaml",
        "game.py",
        "\0",
    ):
        refusal = host.refusal("create", scenario="skirmish", brains=[name, "kiter"])
        assert any(cause in refusal for cause in ("outside", "hidden, ", "no such brain"))
    assert "outside" in host.refusal("describe", scenario="sneaky.yaml")
    assert "outside" in host.refusal("open_map", name="../far.map")
    assert "unknown game" in host.refusal("board_start", game="game.py", level=None)
    assert "Extra inputs" in host.refusal("resume", run="a", play="game.py:play")
    host.enter()
    for name in ("../new.yaml", "up/new.yaml", "conftest.py", ".github/ci.yaml", "deploy.yaml"):
        host.refusal("save", team=0, name=name)
    assert not (outside / "new.yaml").exists()


def test_limits_give_clear_refusals(call, monkeypatch):
    monkeypatch.setattr(hub, "MOST_ROOMS", 1)
    host = call()
    host.enter()
    assert "at most 1 rooms" in host.refusal("create", scenario="skirmish", brains=["kiter"] * 2)
    for nonsense in ("", "[" * 5000, '{"do": "steer", "with": {"speed": NaN}}', b"\xff"):
        host.socket.send(nonsense)
        assert host.until(None)["error"]

    def send(messages):
        sender = call()
        for message in messages:
            sender.socket.send(message)
        sender.until("nothing")

    with pytest.raises(ConnectionClosed, match="100 a second"):
        send(['{"do": "join"}'] * 300)
    with pytest.raises(ConnectionClosed, match="too big"):
        send(["x" * 2_000_001])
    host.until("frame")


def test_a_client_that_reads_nothing_is_dropped_and_stalls_no_room(studio, call, monkeypatch):
    monkeypatch.setattr(clients, "MOST_UNSENT", 300_000)
    host = call()
    number = host.enter()
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.connect(("127.0.0.1", studio.port))
    with connect(
        f"ws://127.0.0.1:{studio.port}/socket", sock=narrow, max_queue=1, close_timeout=0.1
    ) as deaf:
        deaf.send("{}")
        deaf.send(json.dumps({"do": "join", "with": {"room": number}}))
        host.until("room", lambda room: len(room["people"]) == 2)
        text = host("brain", team=0)["text"] + "# " + "x" * 200_000
        for _ in range(100):
            if len(host.latest["room"]["people"]) == 2:
                host("edit", team=0, text=text)
                host.until("frame")
        assert len(host.latest["room"]["people"]) == 1


def test_a_port_that_is_taken_is_named(studio, cli):
    assert f"port {studio.port}" in cli("studio", "--port", studio.port).stderr
