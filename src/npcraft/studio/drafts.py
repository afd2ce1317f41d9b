"""The brain of a room's team, as it is being edited."""

from functools import cached_property
from typing import Any

import numpy as np

from npcraft.arena import Scenario, stock
from npcraft.arena.linking import link
from npcraft.brains import Brain
from npcraft.errors import InputError
from npcraft.results import diagram_svg
from npcraft.results.diagrams import state_colours
from npcraft.studio.workspace import Workspace

_MOST_SLIDERS = 300  # groups


class Draft:
    """Never changes; an edit makes another. `stored` is its file's text when that was last read."""

    def __init__(self, source: str, text: str, stored: str | None, scenario: Scenario) -> None:
        self.source, self.stored, self.scenario = source, stored, scenario
        self.brain = Brain(text, file=source)
        link([self.brain], list(scenario.zones))
        self.colours = list(state_colours(self.brain.diagram()).items())

    @classmethod
    def read(cls, workspace: Workspace, source: str, scenario: Scenario) -> "Draft":
        text = workspace.brain_text(source)
        return cls(source, text, None if source in stock("brain") else text, scenario)

    @property
    def is_unsaved(self) -> bool:
        return self.stored is not None and self.brain.text != self.stored

    def edited(self, text: str) -> "Draft":
        return Draft(self.source, text, self.stored, self.scenario)

    def tuned(self, gene: int, value: float) -> "Draft":
        """The other odds of a group make room in proportion."""
        brain, vector = self.brain, self.brain.vector
        group = next((g for g in brain.layout.groups if g.genes.start <= gene < g.genes.stop), None)
        if group is None:
            raise InputError(f"this brain has no tunable number {gene}")
        value = min(max(value, brain.layout.least[gene]), brain.layout.most[gene])
        if group.is_odds:
            others = np.array(
                [n for n in range(group.genes.start, group.genes.stop) if n != gene], int
            )
            vector[others] += 1e-9
            vector[others] *= (1 - value) / (vector[others].sum() or 1)
        vector[gene] = value
        return self.edited(brain.with_vector(vector).text)

    def saved(self, workspace: Workspace, name: str) -> "Draft":
        """To its own file, if that is as it was read; or to a new one."""
        path = workspace.place(name)
        is_own = self.stored is not None and path == workspace.place(self.source) and path.exists()
        if path.suffix.lower() not in (".yaml", ".yml"):
            raise InputError("a brain's name ends in .yaml", file=name)
        if is_own and workspace.brain_text(name) not in (self.stored, self.brain.text):
            raise InputError(
                "has been changed elsewhere; reload it, or save under another name", file=name
            )
        if not is_own and path.exists():
            raise InputError("already exists; choose another name", file=name)
        self.brain.save(path, overwrite=is_own)
        return Draft(name, self.brain.text, self.brain.text, self.scenario)

    @cached_property
    def view(self) -> dict[str, Any]:
        brain, vector = self.brain, self.brain.vector
        groups = [group for group in brain.layout.groups if not group.is_weights][:_MOST_SLIDERS]
        return {
            "source": self.source,
            "has_file": self.stored is not None,
            "unsaved": self.is_unsaved,
            "text": brain.text,
            "reads": sorted((brain.members or brain).program.facts_read),
            "warnings": brain.warnings,
            "diagram": diagram_svg(brain.diagram()),
            "sliders": [
                {
                    "name": g.name,
                    "first": g.genes.start,
                    "options": g.options,
                    "bounds": g.bounds,
                    "whole": g.is_whole,
                }
                | {"values": vector[g.genes].tolist()}
                for g in groups
            ],
        }
