"""Bradley-Terry ratings from a tournament, and its page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

import numpy as np

from npcraft.jit import Array
from npcraft.results.pages import page
from npcraft.results.tally import Tally

_ELO = 400 / np.log(10)
_RESAMPLES = 400


@dataclass(frozen=True)
class Tournament:
    """Best first. Ratings are on the Elo scale, round 0; a draw counts as half a win."""

    names: list[str]
    table: list[list[Tally | None]]  # each row's results against each column
    ratings: list[float]
    intervals: list[tuple[float, float]]
    too_close: list[tuple[str, str]]  # whose difference in rating could be chance
    scenario: str  # or the name of a user's game
    seed: int
    # If the brains never met, each one's results in the game. The table then has who scored more.
    alone: list[Tally] | None = None


def rate(points: Array) -> Array:
    """From `[..., i, j]`, the wins of i over j. Half a win each way keeps a clean sweep finite."""
    count = points.shape[-1]
    points = points + 0.5 * (1 - np.eye(count))
    games, ratings = points + np.swapaxes(points, -1, -2), np.zeros(points.shape[:-1])
    for _ in range(100):  # Newton's method, with short steps
        chance = 1 / (1 + np.exp(ratings[..., None, :] - ratings[..., None]))
        weights = games * chance * (1 - chance)
        curvature = np.eye(count) * weights.sum(axis=-1)[..., None] - weights + 1
        step = np.linalg.solve(curvature, (points - games * chance).sum(axis=-1)[..., None])[..., 0]
        ratings += step / np.maximum(np.abs(step).max(axis=-1, keepdims=True), 1)
        if np.abs(step).max() < 1e-9:
            break
    return np.asarray(_ELO * (ratings - ratings.mean(axis=-1, keepdims=True)))


def rank(
    names: Sequence[str], results: Array, scores: Array, scenario: str, seed: int
) -> Tournament:
    """`results[i, j, seed, side]` is 1, 0 or -1 for i. Seeds are resampled whole."""
    count, seeds = len(names), results.shape[2]
    points = ((results + 1) / 2).sum(axis=-1) * (1 - np.eye(count))[..., None]
    rng, ratings = np.random.default_rng(seed), rate(points.sum(axis=-1))
    draws = rate(
        np.array(
            [points @ rng.multinomial(seeds, np.full(seeds, 1 / seeds)) for _ in range(_RESAMPLES)]
        )
    )
    order = np.argsort(-ratings, kind="stable").tolist()
    return Tournament(
        names=[names[i] for i in order],
        table=[
            [
                None if i == j else Tally.of(results[i, j].ravel(), scores[i, j].ravel())
                for j in order
            ]
            for i in order
        ],
        ratings=ratings[order].tolist(),
        intervals=[tuple(np.percentile(draws[:, i], [2.5, 97.5]).tolist()) for i in order],
        too_close=[
            (names[i], names[j])
            for place, i in enumerate(order)
            for j in order[place + 1 :]
            # A handful of seeds can all go one way by chance, and resampling them cannot show that.
            if np.percentile(draws[:, i] - draws[:, j], 2.5) <= 1e-6 or seeds < 10
        ],
        scenario=scenario,
        seed=seed,
    )


def rank_alone(names: Sequence[str], scores: Array, scenario: str, seed: int) -> Tournament:
    """From `scores[i, seed, opponent]`. In each battle, a brain beats those that scored less."""
    leads = scores[:, None] - scores
    result = rank(names, np.sign(leads).astype(np.int8), leads, scenario, seed)
    own = [scores[names.index(name)].ravel() for name in result.names]
    return replace(result, alone=[Tally.of(np.sign(each).astype(int), each) for each in own])


def how_played(result: Tournament) -> str:
    battles = next(filter(None, result.table[0])).battles
    if result.alone:
        return f"Each brain played the same {battles:,} battles, and beat those that scored less."
    return f"Each pair played {battles:,} battles: the same seeds, from both sides."


def verdicts(result: Tournament) -> list[str]:
    close = [f"{a} and {b} cannot be told apart by these battles." for a, b in result.too_close]
    return close or ["Every difference in rating is larger than chance would make it."]


def tournament_report(result: Tournament) -> str:
    ratings = "".join(
        f"<tr><td>{escape(name)}<td>{rating:+.0f}<td>{low:+.0f} to {high:+.0f}"
        for name, rating, (low, high) in zip(
            result.names, result.ratings, result.intervals, strict=True
        )
    )
    rows = "".join(
        f"<tr><td>{escape(name)}" + "".join(map(_cell, row))
        for name, row in zip(result.names, result.table, strict=True)
    )
    heads = "".join(f"<th>{escape(name)}" for name in result.names)
    sections = [
        f"<p>{escape(result.scenario)}, seed {result.seed}. {how_played(result)}</p>",
        *(f"<p><strong>{escape(line)}</strong></p>" for line in verdicts(result)),
        f"<h2>Ratings</h2><table><tr><th>Brain<th>Rating<th>95% interval{ratings}</table>",
        "<h2>How often each row beat each column</h2>",
        f'<div class="scrolls"><table><tr><th>{heads}{rows}</table></div>',
    ]
    if result.alone:
        own = "".join(
            f"<tr><td>{escape(name)}<td>{tally}<td>{tally.mean_score:+.4g}"
            for name, tally in zip(result.names, result.alone, strict=True)
        )
        sections.append(
            f"<h2>In the game</h2><table><tr><th>Brain<th>Win rate<th>Mean score{own}</table>"
        )
    return page("Tournament", "\n".join(sections))


def _cell(tally: Tally | None) -> str:
    if tally is None:
        return "<td>"
    lead = (tally.wins - tally.losses) / tally.battles
    shade = f"rgb({'0 119 187' if lead > 0 else '204 51 17'} / {abs(lead) * 0.4:.2f})"
    low, high = tally.interval
    return (
        f'<td style="background:{shade}">{tally.win_rate:.1%}<br><small>{low:.0%} '
        f"to {high:.0%}; {tally.draws:,} draws</small>"
    )
