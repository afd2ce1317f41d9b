"""Pages that set several versions of one brain side by side."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from npcraft.results.diagrams import Diagram, diagram_svg
from npcraft.results.pages import colours, page
from npcraft.results.tally import Tally


class Version(NamedTuple):
    name: str
    target: float
    tally: Tally
    verdict: str
    numbers: Mapping[str, str]  # each tunable group, in words
    diagrams: Mapping[str, Diagram]  # by a label for each of its brains
    shares: Mapping[str, Mapping[str, float]]  # of each brain's time in each behaviour


def comparison_report(
    title: str, lead: Sequence[str], written: Mapping[str, str], versions: Sequence[Version]
) -> str:
    """`written` holds the author's numbers."""
    rows = "".join(
        f"<tr><td>{escape(v.name)}<td>{v.target:.1%}<td>{v.tally}<td>{v.tally.battles:,}"
        f"<td>{escape(v.verdict)}"
        for v in versions
    )
    drawings = "".join(
        f"<figure><figcaption>{escape(label)}</figcaption>{diagram_svg(diagram)}</figure>"
        for v in versions
        for label, diagram in v.diagrams.items()
    )
    sections = [
        *(f"<p>{escape(line)}</p>" for line in lead),
        '<div class="scrolls"><table><tr><th>Brain<th>Target<th>Win rate on fresh seeds'
        f"<th>Battles<th>Result{rows}</table></div>",
        _time_spent(versions),
        _changes(written, versions),
        f'<h2>The brains</h2><div class="pair">{drawings}</div>',
    ]
    return page(title, "\n".join(sections))


def time_bars(rows: Mapping[str, Mapping[str, float]]) -> str:
    """A key, and for each label a bar of the shares of time that it gives each behaviour."""
    colour = colours(name for shares in rows.values() for name in shares)
    key = " ".join(f'<span style="color:{c}">■ {escape(name)}</span>' for name, c in colour.items())
    bars = "".join(
        f'<span>{escape(label)}</span><div class="bar">'
        + "".join(
            f'<span style="flex:{share:.4f};background:{colour[name]}" '
            f'title="{escape(name)} {share:.0%}">{f"{share:.0%}" * (share >= 0.07)}</span>'
            for name, share in shares.items()
        )
        + "</div>"
        for label, shares in rows.items()
    )
    return f'<p>{key}</p><div class="bars">{bars}</div>'


def _time_spent(versions: Sequence[Version]) -> str:
    rows = {label: own for v in versions for label, own in v.shares.items() if any(own.values())}
    return f"<h2>How they spend their time</h2>{time_bars(rows)}" if rows else ""


def _changes(written: Mapping[str, str], versions: Sequence[Version]) -> str:
    rows = "".join(
        f"<tr><td>{escape(name)}<td>{escape(before)}"
        + "".join(
            f"<td>{escape(now) if (now := v.numbers.get(name, before)) != before else '='}"
            for v in versions
        )
        for name, before in written.items()
        if any(version.numbers.get(name, before) != before for version in versions)
    )
    heads = "".join(f"<th>{escape(version.name)}" for version in versions)
    table = f'<table class="wraps"><tr><th><th>As written{heads}{rows}</table>'
    return f'<h2>What changed</h2><div class="scrolls">{table}</div>' if rows else ""
