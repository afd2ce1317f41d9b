"""Self-contained HTML pages."""

import json
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any

WEB = Path(__file__).parent / "web"

# Dark enough to carry white text.
_PALETTE = [
    "#7a8494",
    "#cc3311",
    "#0077bb",
    "#009988",
    "#b07a00",
    "#aa4499",
    "#ee7733",
    "#332288",
    "#117733",
    "#882255",
]


def colours(names: Iterable[str]) -> dict[str, str]:
    """One colour for each state, to use in every picture of a page."""
    distinct = dict.fromkeys(names)
    return {name: _PALETTE[index % len(_PALETTE)] for index, name in enumerate(distinct)}


def page(title: str, body: str) -> str:
    style = (WEB / "page.css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n<title>{escape(title)}</title>\n'
        f"<style>{style}</style>\n<main>\n<h1>{escape(title)}</h1>\n{body}\n</main>\n</html>\n"
    )


def player(replay: Mapping[str, Any], state_colours: Mapping[str, str]) -> str:
    """A battle that plays in the page."""
    data = {"replay": replay, "colours": list(colours([*state_colours, *replay["states"]]).items())}
    safe_json = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    script = (WEB / "player.js").read_text(encoding="utf-8")
    return (
        '<div id="battle"></div>\n'
        f'<script type="application/json" id="battle-data">{safe_json}</script>\n'
        f'<script type="module">\n{script}\n'
        'const { replay, colours } = JSON.parse(document.getElementById("battle-data").text);\n'
        'new Player(document.getElementById("battle"), replay, new Map(colours));\n</script>'
    )


def replay_page(replay: Mapping[str, Any]) -> str:
    title = " against ".join(team["brain"] for team in replay["teams"])
    lead = f"<p>{escape(replay['scenario'])}, seed {int(replay['seed'])}</p>"
    return page(title, lead + player(replay, colours(name for name in replay["states"] if name)))
