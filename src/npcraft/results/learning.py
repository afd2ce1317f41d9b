"""A page on what characters with profiles learnt in one battle."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np

from npcraft.jit import Array
from npcraft.results.charts import Line, chart
from npcraft.results.pages import colours, page, player

_STRETCHES = 10


class Learner(NamedTuple):
    brain: str
    shares: Mapping[str, Array]  # of its slots that each option has, at each of the times
    counts: Mapping[str, Array]  # of each lesson so far


def learning_report(times: Array, learners: Sequence[Learner], replay: Mapping[str, Any]) -> str:
    colour = {n: c for n, c in colours(["", *(each.brain for each in learners)]).items() if n}
    key = " ".join(f'<span style="color:{c}">■ {escape(name)}</span>' for name, c in colour.items())
    edges = np.unique(np.linspace(0, len(times) - 1, _STRETCHES + 1).astype(int))
    figures, seconds = [], times.tolist()
    for lesson in dict.fromkeys(name for each in learners for name in each.counts):
        total = np.sum([each.counts[lesson] for each in learners if lesson in each.counts], axis=0)
        rates = (60 * np.diff(total[edges]) / np.diff(times[edges])).tolist() or [0.0]
        line = Line(times[edges[-len(rates) :]].tolist(), rates, "#1c2330")
        picture = chart([line], label=lesson, x_label="seconds", y_range=(0, max(*rates, 1)))
        figures.append(
            _figure(
                f"{lesson}: {rates[0]:,.0f} a minute at first, {rates[-1]:,.0f} at last", picture
            )
        )
    for option in list(dict.fromkeys(name for each in learners for name in list(each.shares)[:-1])):
        own = [each for each in learners if option in each.shares]
        lines = [Line(seconds, each.shares[option].tolist(), colour[each.brain]) for each in own]
        picture = chart(lines, label=option, x_label="seconds", y_range=(0, 1), percent=True)
        figures.append(_figure(f"Each character's odds of {option}", picture))
    sections = [
        f"<p>{escape(replay['scenario'])}, seed {int(replay['seed'])}. {key}</p>",
        f'<div class="pair">{"".join(figures)}</div>',
        "<h2>The battle</h2>",
        player(replay, colours(name for name in replay["states"] if name)),
    ]
    return page("What they learnt", "\n".join(sections))


def _figure(caption: str, picture: str) -> str:
    return f"<figure><figcaption>{escape(caption)}</figcaption>{picture}</figure>"
