import json
from contextlib import ExitStack

import pytest
from websockets.sync.client import connect

from npcraft.studio import Studio

SCOUT = """# A scout.
game: arena
params:
  charge_within: {value: 5, range: [1, 9]}
states:
  idle:
    on:
      - {when: sees_enemy, to: {kite: 0.5, berserk: 0.3, cover: 0.2}}
  kite:
    on:
      - {when: enemy_distance < charge_within, to: berserk}
  berserk:
  cover:
"""


class Caller:
    """Speaks to a studio as its page does."""

    def __init__(self, socket, greeting):
        self.socket, self.latest = socket, {}
        socket.send(json.dumps(greeting))
        self.identity = self.until("welcome")["identity"]

    def until(self, news, test=lambda _: True):
        for _ in range(600):
            message = json.loads(self.socket.recv(timeout=120))
            self.latest[message.get("is")] = message
            if message.get("is") == news and test(message):
                return message
        raise AssertionError(f"no such {news} came")

    def reply(self, do, **given):
        self.socket.send(json.dumps({"id": 1, "do": do, "with": given}))
        return self.until(None)

    def __call__(self, do, **given):
        reply = self.reply(do, **given)
        assert "error" not in reply, reply
        return reply["answer"]

    def refusal(self, do, **given):
        return self.reply(do, **given)["error"]

    def enter(self, scenario="skirmish", brains=("scout.yaml", "veteran"), **options):
        self("join", room=(number := self("create", scenario=scenario, brains=brains, **options)))
        return number


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/scout.yaml").write_text(SCOUT)
    return tmp_path / "game"


@pytest.fixture
def studio(folder, caplog):
    with Studio(folder) as running:
        yield running
    assert not [each for each in caplog.get_records("call") if each.name == "npcraft"]


@pytest.fixture
def call(studio):
    with ExitStack() as stack:

        def connected(port=studio.port, origin=None, **greeting):
            address = f"ws://127.0.0.1:{port}/socket"
            options = {"origin": origin, "proxy": None, "max_size": None, "max_queue": None}
            return Caller(
                stack.enter_context(connect(address, close_timeout=1, **options)), greeting
            )

        yield connected


@pytest.fixture
def tab(browser, studio):
    """Opens a page in a browser of its own. A script error, or any other site, fails the test."""
    faults, contexts = [], []

    def opened(address=studio.url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(studio.url) or faults.append(r.url))
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
