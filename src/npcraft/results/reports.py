"""The page that tells how a run went."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from npcraft.results.charts import Line, chart
from npcraft.results.diagrams import Diagram, diagram_svg, state_colours
from npcraft.results.pages import page, player
from npcraft.results.tally import Tally

_BLUE, _GREY = "#0077bb", "#98a1b0"
_DIVERSITY = "diversity "

History = Mapping[str, Sequence[float]]


def evolution_report(
    *,
    setting: str,
    method: str,
    seed: int,
    battles: int,
    before: tuple[Diagram, Tally],
    after: tuple[Diagram, Tally],
    by_opponent: Sequence[tuple[str, Tally]],
    checkpoints: Sequence[tuple[int, Tally]],
    history: History,
    brain_text: str,
    replay: Mapping[str, Any] | None,
) -> str:
    diagram, tally = after
    lead = f"{setting}. Method {method}, seed {seed}."
    sections = [
        f"<p>{escape(lead)}</p>",
        '<div class="figures">',
        _win_rate("Win rate after", tally),
        _win_rate("Win rate before", before[1]),
        _figure(
            "Battles of training", f"{battles:,}", f"in {len(history['battles']):,} generations"
        ),
        "</div>",
        _opponents(by_opponent or [("the game", tally)]),
        learning_charts(history, checkpoints),
    ]
    if replay is not None:
        sections += ["<h2>A battle</h2><p>The first of the test battles, whoever won it.</p>"]
        sections += [player(replay, state_colours(diagram))]
    sections += [
        "<h2>The brain</h2>",
        _change(diagram_svg(before[0]), diagram_svg(diagram)),
        f"<details><summary>best.yaml</summary><pre>{escape(brain_text)}</pre></details>",
        diversity_charts(history),
    ]
    return page(f"Evolving {diagram['name']}", "\n".join(sections))


def _change(before: str, after: str) -> str:
    if before == after:  # as with a network, whose weights are not drawn
        return f"<figure>{after}</figure>"
    return (
        '<p>The odds of a rule that seldom fires may be chance.</p><div class="pair">'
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
        "It drops where a stalled search starts again"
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
        "the odds or of a parameter's range. It falls where one choice is clearly best.</p>"
        f'<div class="small-charts">{"".join(figures)}</div>'
    )
