"""The manual's examples run, each page in a folder of its own."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.arena.facts import FACTS
from npcraft.arena.linking import EVENTS
from npcraft.brains.instructions import Op

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, cli, example, monkeypatch):
    if page.stem == "tutorial":
        monkeypatch.syspath_prepend(example("duel"))
    text, names = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "yaml":
            Path(code.splitlines()[0].removeprefix("# ")).write_text(code, encoding="utf-8")
        elif language == "text" and code.startswith("# "):
            Path(code.split("\n", 1)[0][2:]).write_text(code.split("\n", 1)[1], encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for program, *arguments in map(shlex.split, code.splitlines()):
                done = cli(*arguments)
                assert (program, done.returncode) == ("npcraft", 0), done.stderr
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists()


def test_the_manual_lists_all_that_the_arena_offers():
    text = (ROOT / "docs/arena.md").read_text(encoding="utf-8")
    assert [name for name in [*FACTS, *BEHAVIOURS, *EVENTS] if f"`{name}`" not in text] == []


def test_the_manual_lists_every_instruction_in_order():
    text = (ROOT / "docs/export.md").read_text(encoding="utf-8")
    rows = re.findall(
        r"^\| [\d, to]+ \| (`.*?) \|", text.split("### Instructions")[1], re.MULTILINE
    )
    assert re.findall(r"\w+", " ".join(rows)) == [op.name for op in Op]


def test_the_references_are_up_to_date():
    pages = runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert not stale, "run: python docs/generate.py"


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^python3 .*pytest$", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE)
    assert command[0] in (ROOT / ".ci/run").read_text()
