"""The page that tells how a run went."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import PurePath
from typing import Any, NamedTuple

from npcraft.results.charts import Line, chart
from npcraft.results.comparisons import time_bars
from npcraft.results.diagrams import Diagram, diagram_svg, state_colours
from npcraft.results.pages import page, player
from npcraft.results.tally import Tally

_BLUE, _GREY = "#0077bb", "#98a1b0"
_DIVERSITY = "diversity "

History = Mapping[str, Sequence[float]]


class Change(NamedTuple):
    """A param or a rule's odds that tuning changed."""

    name: str
    before: str
    after: str
    gain: float  # the score that would be lost if it alone were changed back, as estimated
    doubt: float  # the standard error of that

    @property
    def mattered(self) -> bool:
        return self.gain > 2 * self.doubt


class Tuned(NamedTuple):
    """A brain of a run. Its pairs are from before and after."""

    file: str
    text: str
    diagrams: tuple[Diagram, Diagram]
    shares: Sequence[Mapping[str, float]]  # of its time in each behaviour


def evolution_report(
    *,
    name: str,
    lead: str,
    notes: Sequence[str],
    battles: int,
    tallies: tuple[Tally, Tally],
    by_opponent: Sequence[tuple[str, Tally]],
    checkpoints: Sequence[tuple[int, Tally]],
    history: History,
    brains: Sequence[Tuned],
    changes: Sequence[Change],
    replay: Mapping[str, Any] | None,
) -> str:
    before, after = tallies
    sections = [
        f"<p>{escape(lead)}</p>",
        '<div class="figures">',
        _win_rate("Win rate after", after),
        _win_rate("Win rate before", before),
        _figure(
            "Battles of training", f"{battles:,}", f"in {len(history['battles']):,} generations"
        ),
        "</div>",
        *(f"<p>{escape(note)}</p>" for note in notes),
        _opponents(sorted(by_opponent, key=lambda each: each[1].win_rate) or [("the game", after)]),
        _time_spent(brains),
        _changes(changes),
        learning_charts(history, checkpoints),
    ]
    if replay is not None:
        sections += ["<h2>A battle</h2><p>The first of the test battles, whoever won it.</p>"]
        sections += [player(replay, state_colours(brains[0].diagrams[1]))]
    for brain in brains:
        sections += [
            f"<h2>{escape(brain.diagrams[1]['name']) if len(brains) > 1 else 'The brain'}</h2>",
            _change(*map(diagram_svg, brain.diagrams)),
            f"<details><summary>{escape(brain.file)}</summary>",
            f"<pre>{escape(brain.text)}</pre></details>",
        ]
    return page(f"Evolving {name}", "\n".join([*sections, diversity_charts(history)]))


def _time_spent(brains: Sequence[Tuned]) -> str:
    rows = {}
    for brain in brains:
        done = [name for name in brain.shares[0] if any(each[name] for each in brain.shares)]
        for when, shares in zip(("before", "after"), brain.shares if done else (), strict=False):
            label = f"{PurePath(brain.file).stem}, {when}" if len(brains) > 1 else when.title()
            rows[label] = {name: shares[name] for name in done}
    return f"<h2>How it spends its time</h2>{time_bars(rows)}" if rows else ""


def _changes(changes: Sequence[Change]) -> str:
    rows = "".join(
        f"<tr><td>{escape(c.name)}<td>{escape(c.before)}<td>{escape(c.after)}<td>"
        + (f"{c.gain:+.3g}&nbsp;±&nbsp;{2 * c.doubt:.2g}" if c.mattered else "not clear")
        for c in changes
    )
    return (
        "<h2>Which numbers mattered</h2><p>The mean score that each change is worth beside all the "
        "others, as a model of the training battles estimates it.</p>"
        '<div class="scrolls"><table class="wraps"><tr><th><th>Before<th>After<th>Score gained'
        f"{rows}</table></div>"
    ) * bool(rows)


def _change(before: str, after: str) -> str:
    if before == after:  # as with a network, whose weights are not drawn
        return f"<figure>{after}</figure>"
    return (
        '<div class="pair">'
        f"<figure><figcaption>Before</figcaption>{before}</figure>"
        f"<figure><figcaption>After</figcaption>{after}</figure></div>"
    )


def _figure(name: str, value: str, note: str) -> str:
    return f"<div><span>{name}</span><strong>{value}</strong><span>{note}</span></div>"


def _win_rate(name: str, tally: Tally) -> str:
    low, high = tally.interval
    return _figure(name, f"{tally.win_rate:.1%}", f"95% interval {low:.1%} to {high:.1%}")


def _opponents(tallies: Sequence[tuple[str, Tally]]) -> str:
    rows = "".join(
        f"<tr><td>{escape(name)}<td>{tally.wins:,}<td>{tally.draws:,}<td>{tally.losses:,}"
        f"<td>{tally.mean_score:+.4g}<td>{tally}"
        for name, tally in tallies
    )
    return (
        '<div class="scrolls"><table><caption>Test battles, on seeds that training never saw'
        "</caption><tr><th>Opponent<th>Wins<th>Draws<th>Losses<th>Mean score<th>Win rate"
        f"{rows}</table></div>"
    )


def learning_charts(history: History, checkpoints: Sequence[tuple[int, Tally]]) -> str:
    battles, axis = history["battles"], "battles of training"
    scores = [
        Line(battles, history["best_score"], _GREY),
        Line(battles, history["mean_score"], _BLUE),
    ]
    figures = [
        "<figure><figcaption>Score in training: the candidates' mean (blue) and best (grey). "
        "Candidates are trials, and so score less than the favourite"
        f"</figcaption>{chart(scores, label='Score', x_label=axis, log_x=True)}</figure>"
    ]
    if checkpoints:
        played, tallies = zip(*checkpoints, strict=True)
        line = Line(played, [t.win_rate for t in tallies], _BLUE, [t.interval for t in tallies])
        curve = chart(
            [line], label="Win rate", x_label=axis, y_range=(0, 1), percent=True, log_x=True
        )
        caption = "Win rate of the favourite on fresh seeds, with its 95% interval"
        figures.insert(0, f"<figure><figcaption>{caption}</figcaption>{curve}</figure>")
    return f'<h2>Learning curve</h2><div class="pair">{"".join(figures)}</div>'


def diversity_charts(history: History) -> str:
    groups = {name: values for name, values in history.items() if name.startswith(_DIVERSITY)}
    top = max(0.1, *(max(values) for values in groups.values()))
    figures = [
        f"<figure><figcaption>{escape(name.removeprefix(_DIVERSITY))}</figcaption>"
        + chart(
            [Line(history["generation"], values, _BLUE)],
            label=name,
            x_label="generation",
            size=(270, 150),
            y_range=(0, top),
            percent=True,
        )
        + "</figure>"
        for name, values in groups.items()
    ]
    return (
        "<h2>Diversity</h2><p>How far a generation's candidates are from their mean, as a share of "
        "the odds or of a parameter's range. It stays high where the search is still unsure.</p>"
        f'<div class="small-charts">{"".join(figures)}</div>'
    )
