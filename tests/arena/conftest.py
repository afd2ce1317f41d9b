import json

import pytest

from npcraft import Scenario


@pytest.fixture
def drawn():
    """A scenario from rows. Each letter is a team with a character on each of its cells."""

    def make(*rows, **keys):
        cells = "".join(rows)
        marks = sorted(set(cells) - set("#."))
        teams = [{"size": cells.count(mark), "spawn": mark} for mark in marks]
        stats = {"melee": {"accuracy": 1}, "ranged": {"accuracy": 1}} | keys.pop("stats", {})
        return Scenario(json.dumps({"map": list(rows), "teams": teams, "stats": stats} | keys))

    return make
