"""Win rates, tables, diagrams and reports. Everything arrives here as plain data."""

from npcraft.results.diagrams import diagram_svg, diagram_text
from npcraft.results.pages import page, replay_page
from npcraft.results.reports import evolution_report
from npcraft.results.tables import as_text_cell, csv_text
from npcraft.results.tally import Tally

__all__ = [
    "Tally",
    "as_text_cell",
    "csv_text",
    "diagram_svg",
    "diagram_text",
    "evolution_report",
    "page",
    "replay_page",
]
