"""Draws a brain's diagram data as text or as SVG."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from npcraft.results.pages import colours

Diagram = Mapping[str, Any]

_WIDTH, _CARD_RIGHT, _PILL_LEFT = 560, 390, 466
_PAD, _LINE, _BAR, _PILL = 10, 16, 7, 26
_CHARACTER = 7.3  # width in the monospace font
_FAINTEST = 0.0005  # odds up to this round to 0%, and are not drawn
_INK, _FAINT_INK, _EDGE = "#1c2330", "#5d6778", "#cfd5df"


def state_colours(diagram: Diagram) -> dict[str, str]:
    """Innermost states first: they are the ones that characters show."""
    states = sorted(_walk(diagram), key=lambda state: bool(state["states"]))
    lines = (line for part in (diagram, *states) for line in _lines(part["outline"]))
    names = [*(line["state"] for line in lines if line.get("state")), *(s["name"] for s in states)]
    return colours([*(state_colours(diagram["members"]) if diagram["members"] else ()), *names])


def diagram_text(diagram: Diagram) -> str:
    lines = [f"{diagram['name']} ({diagram['kind']})", *_preamble(diagram)]
    if diagram["rules"]:
        lines += ["in every state", *(f"  {_rule_text(rule)}" for rule in diagram["rules"])]
    lines += [*_outline_text(diagram["outline"], ""), *_states_text(diagram, "")]
    return "\n".join([*lines, *([diagram_text(diagram["members"])] if diagram["members"] else [])])


def diagram_svg(diagram: Diagram) -> str:
    """States with their rules on the left, and on the right the states that the rules lead to."""
    return _Drawing(diagram).svg()


def _walk(state: Diagram) -> Iterator[Diagram]:
    for child in state["states"]:
        yield child
        yield from _walk(child)


def _lines(outline: Sequence[Diagram]) -> Iterator[Diagram]:
    for line in outline:
        yield line
        yield from _lines(line["children"])


def _label(line: Diagram) -> str:
    share = line.get("share")
    return str(line["label"] if share is None else f"{_odds(share)} {line['label']}")


def _odds(share: float) -> str:
    """Near 0 and 100%, half a point changes much how often the rare thing happens."""
    return f"{round(100 * share, 0 if 0.1 <= share <= 0.9 else 1):g}%"


def _outline_text(outline: Sequence[Diagram], indent: str) -> Iterator[str]:
    for line in outline:
        notes = f"  ({'; '.join(line['notes'])})" if line.get("notes") else ""
        yield f"{indent}{_label(line)}{notes}"
        yield from _outline_text(line["children"], indent + "  ")


def _preamble(diagram: Diagram) -> list[str]:
    lines = [
        f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in diagram["params"].items()
    ]
    lines += [f"{name}: {condition}" for name, condition in diagram["events"].items()]
    return lines + ["odds are drawn afresh for each battle"] * diagram["random_odds"]


def _title(state: Diagram, parent: Diagram) -> str:
    doing = f": {state['do']}" if state["do"] not in (None, state["name"]) else ""
    return f"{state['name']}{doing}{' (start)' if parent['start'] == state['name'] else ''}"


def _actions(state: Diagram) -> list[str]:
    return [
        f"{moment}: {'; '.join(state[moment])}" for moment in ("enter", "exit") if state[moment]
    ]


def _trigger(rule: Diagram) -> str:
    notes = [f"cooldown {rule['cooldown']}"] * bool(rule["cooldown"]) + ["locked"] * rule["locked"]
    return "".join([rule["trigger"], *(f" ({note})" for note in notes)])


def _likeliest(rule: Diagram) -> list[tuple[str, float]]:
    shown = [(name, share) for name, share in rule["to"].items() if share > _FAINTEST]
    return sorted(shown, key=lambda option: -option[1])


def _outcome(rule: Diagram) -> str:
    odds = [
        f"{name} {_odds(share)}" if len(rule["to"]) > 1 else name
        for name, share in _likeliest(rule)
    ]
    return ", ".join([*rule["then"], *odds])


def _rule_text(rule: Diagram) -> str:
    return f"{_trigger(rule)} -> {_outcome(rule)}"


def _states_text(parent: Diagram, indent: str) -> Iterator[str]:
    for state in parent["states"]:
        yield f"{indent}[{_title(state, parent)}]"
        for line in [*_actions(state), *map(_rule_text, state["rules"])]:
            yield f"{indent}  {line}"
        yield from _outline_text(state["outline"], indent + "  ")
        yield from _states_text(state, indent + "  ")


class _Drawing:
    def __init__(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self._colours = state_colours(diagram)
        self._cards: list[str] = []
        self._backs: list[str] = []  # which a page can light up, as it can the cards
        self._marks: list[str] = []
        self._links: list[tuple[float, str, float]] = []
        self._y = 4.0

    def svg(self) -> str:
        diagram = self._diagram
        links = self._brain(diagram)
        if diagram["members"]:
            self._write("members", 2, _WIDTH, _INK, 700)
            links += self._brain(diagram["members"])
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {self._y:.0f}" '
            f'width="{_WIDTH}" class="diagram" role="img" aria-label="{escape(diagram["name"])}" '
            'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" '
            'font-size="12"><rect width="100%" height="100%" fill="#fff"/>'
            f"{''.join([*reversed(self._cards), *self._backs, *links, *self._marks])}</svg>"
        )

    def _brain(self, diagram: Diagram) -> list[str]:
        for line in _preamble(diagram):
            self._write(line, 2, _WIDTH, _FAINT_INK)
        self._y += _PAD
        top, self._links = self._y, []
        if diagram["rules"]:
            self._card({**diagram, "states": []}, "in every state", _FAINT_INK, 0)
        self._outline(diagram["outline"], 2, _WIDTH)
        self._y += _PAD * bool(diagram["outline"])
        self._inner_cards(diagram, 0)
        return self._targets(diagram, top)

    def _outline(self, outline: Sequence[Diagram], left: float, right: float) -> None:
        for line in outline:
            self._y += 4
            top, colour = self._y, self._colours.get(line.get("state") or "", _INK)
            weight = 700 if line.get("state") or line["children"] else 400
            self._write(_label(line), left + 44 * ("curve" in line), right, colour, weight)
            if line.get("state"):
                self._backs.append(
                    f'<rect x="{left - 2}" y="{top}" width="{right - left}" '
                    f'height="{self._y - top + 1}" '
                    f'rx="4" fill="none" data-state="{escape(line["state"])}"/>'
                )
            if "curve" in line:
                points = " ".join(
                    f"{left + 36 * x:.1f},{top + 15 - 13 * y:.1f}" for x, y in line["curve"]
                )
                self._marks.append(f'<polyline points="{points}" fill="none" stroke="{_INK}"/>')
            self._write("; ".join(line.get("notes", ())), left, right, _FAINT_INK)
            stem, inner = self._y + 2, min(left + 22, right - 160)
            for child in line["children"]:
                self._marks.append(
                    f'<path d="M{inner - 16} {stem}V{self._y + 12}h11" '
                    f'fill="none" stroke="#9aa3b3"/>'
                )
                self._outline([child], inner, right)

    def _write(self, text: str, left: float, right: float, colour: str, weight: int = 400) -> None:
        for line in textwrap.wrap(text, max(8, int((right - left) / _CHARACTER))):
            self._y += _LINE
            self._marks.append(
                f'<text x="{left}" y="{self._y - 4}" fill="{colour}" font-weight="{weight}">'
                f"{escape(line)}</text>"
            )

    def _inner_cards(self, parent: Diagram, depth: int) -> None:
        for state in parent["states"]:
            self._card(state, _title(state, parent), self._colours[state["name"]], depth)

    def _card(self, state: Diagram, title: str, colour: str, depth: int) -> None:
        inset = _PAD * min(depth, 6)
        left, right, top = 1 + inset, _CARD_RIGHT - inset, self._y
        self._y += _PAD / 2
        self._write(title, left + _PAD, right - _PAD, colour, 700)
        for line in _actions(state):
            self._write(line, left + _PAD, right - _PAD, _FAINT_INK)
        for rule in state["rules"]:
            self._rule(rule, left + _PAD, right - _PAD)
        self._outline(state["outline"], left + _PAD, right - _PAD)
        self._y += _PAD / 2
        self._inner_cards(state, depth + 1)
        self._cards.append(
            f'<rect x="{left}" y="{top}" width="{right - left}" height="{self._y - top}" rx="8" '
            f'fill="{"#fff" if depth % 2 else "#f6f8fb"}" stroke="{_EDGE}" '
            f'data-state="{escape(state["name"] if title != "in every state" else "/")}"/>'
        )
        self._y += _PAD

    def _rule(self, rule: Diagram, left: float, right: float) -> None:
        self._y += 3
        self._write(_trigger(rule), left, right, _INK)
        self._write(f"→ {_outcome(rule)}", left, right, _FAINT_INK)
        x = left
        for name, share in _likeliest(rule):
            self._marks.append(
                f'<rect x="{x:.1f}" y="{self._y + 1}" width="{share * (right - left):.1f}" '
                f'height="{_BAR}" fill="{self._colours.get(name, _EDGE)}"/>'
            )
            x += share * (right - left)
            if name in self._colours:
                self._links.append((self._y + 1 + _BAR / 2, name, share))
        self._y += _BAR + 4

    def _targets(self, diagram: Diagram, top: float) -> list[str]:
        """Add a pill for each state that a rule names, and return the links to them."""
        named = {
            to for state in (diagram, *_walk(diagram)) for r in state["rules"] for to in r["to"]
        }
        targets = [state["name"] for state in _walk(diagram) if state["name"] in named]
        self._y = max(self._y, top + len(targets) * (_PILL + 6))
        middles = {
            name: round(top + (index + 0.5) * (self._y - top) / len(targets), 1)
            for index, name in enumerate(targets)
        }
        room = int((_WIDTH - _PILL_LEFT - 12) / _CHARACTER)
        for name, y in middles.items():
            label = name if len(name) <= room else name[: room - 1] + "…"
            self._marks.append(
                f'<rect x="{_PILL_LEFT}" y="{y - _PILL / 2}" width="{_WIDTH - _PILL_LEFT - 1}" '
                f'height="{_PILL}" rx="13" fill="{self._colours[name]}"/>'
                f'<text x="{(_PILL_LEFT + _WIDTH) / 2}" y="{y + 4}" text-anchor="middle" '
                f'fill="#fff" font-weight="700">{escape(label)}</text>'
            )
        bend = (_CARD_RIGHT + _PILL_LEFT) / 2
        return [
            f'<path d="M{_CARD_RIGHT} {y}C{bend} {y} {bend} {middles[name]} {_PILL_LEFT + 2} '
            f'{middles[name]}" fill="none" stroke="{self._colours[name]}" '
            f'stroke-width="{0.4 + 5 * share:.1f}" opacity=".55"/>'
            for y, name, share in self._links
        ]
