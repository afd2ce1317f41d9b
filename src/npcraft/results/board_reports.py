"""The page that tells how a player of a board game has learnt."""

from collections.abc import Mapping, Sequence
from html import escape

from npcraft.results.charts import Line, chart
from npcraft.results.pages import page
from npcraft.results.tally import Tally

MARK = "<!-- npcraft: a player's report, which further training replaces -->"

_BLUE, _GREY = "#0077bb", "#98a1b0"

Checkpoint = tuple[int, int, Mapping[str, tuple[int, int, int]]]


def board_report(
    game: str, learner: str, knows: str, seed: int, history: Sequence[Checkpoint]
) -> str:
    played, known = [max(point[0], 1) for point in history], [point[1] for point in history]

    def figure(caption: str, lines: list[Line], *, log_x: bool, is_share: bool = False) -> str:
        span = (0, 1) if is_share else (0, max(*known, 1))
        drawn = chart(
            lines,
            label=caption,
            x_label="games played",
            y_range=span,
            percent=is_share,
            log_x=log_x,
        )
        return f"<figure><figcaption>{escape(caption)}</figcaption>{drawn}</figure>"

    growth = [
        figure(f"On a {scale} scale", [Line(played, known, _BLUE)], log_x=scale != "linear")
        for scale in ("linear", "logarithmic")
    ]
    strength = []
    for name, last in history[-1][2].items():
        games, tallies = zip(
            *((max(n, 1), Tally(*r[name])) for n, _, r in history if name in r), strict=True
        )
        lines = [
            Line(games, [1 - t.losses / t.battles for t in tallies], _GREY),
            Line(games, [t.win_rate for t in tallies], _BLUE, [t.interval for t in tallies]),
        ]
        caption = f"Against {name}. In the end: {last[0]} wins, {last[1]} draws, {last[2]} losses"
        strength.append(figure(caption, lines, log_x=True, is_share=True))
    sections = [
        f"{MARK}<p>Learner {escape(learner)}, seed {seed}. After {history[-1][0]:,} games against "
        f"itself it knows {known[-1]:,} {knows}, up to symmetry.</p>",
        "<h2>Strength</h2><p>Without search, from both seats: games won (blue, with the 95% "
        f'interval), and games not lost (grey).</p><div class="pair">{"".join(strength)}</div>',
        f'<h2>{knows.capitalize()} known</h2><div class="pair">{"".join(growth)}</div>',
    ]
    return page(f"Learning {game}", "\n".join(sections))
