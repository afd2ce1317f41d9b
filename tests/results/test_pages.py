import json
from xml.etree import ElementTree

import pytest

import npcraft
from npcraft import Brain, load_brain
from npcraft.results import charts, pages

MARKUP = "</script><img src=x onerror=boom()>&"

RECORD_LABELS = """
window.labels = new Set();
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  labels.add(text);
  fillText.call(this, text, ...place);
};
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    result = npcraft.evolve(out=folder, against="veteran", battles=3000, test_battles=200, seed=1)
    return (folder / "report.html").as_uri(), result


def test_the_report_shows_the_result_the_machines_and_each_groups_diversity(page, report):
    address, result = report
    page.goto(address)
    assert page.locator(".figures strong").first.inner_text() == f"{result.win_rate:.1%}"
    assert page.locator("svg.diagram").count() == 2
    assert page.locator(".pair .chart").count() == 2
    assert page.locator(".small-charts .chart").count() == len(result.best.layout.groups)
    assert page.locator("pre").text_content() == result.best.text


def test_the_battle_plays_with_states_over_heads_and_can_be_scrubbed(page, report):
    page.add_init_script(RECORD_LABELS)
    page.goto(report[0])
    page.locator("canvas").scroll_into_view_if_needed()
    page.get_by_label("Speed").select_option("16")
    page.get_by_text("wins", exact=False).and_(page.locator(".player strong")).wait_for()
    assert {"idle", "kite"} <= set(page.evaluate("[...labels]"))
    page.get_by_label("Time", exact=True).fill("10")
    assert page.locator("output").inner_text().startswith("1.0 /")
    assert page.get_by_role("button", name="Play").is_visible()


def test_the_report_fits_a_phone(page, report):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(report[0])
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("most", [10, 100_000, 10_000_000])
def test_a_charts_labels_are_whole_however_large_its_numbers(page, most):
    chart = charts.chart([charts.Line([1, most], [-most, most], "red")], label="a", x_label="b")
    page.set_content(pages.page("A chart", chart))
    boxes = page.locator("svg text").evaluate_all(
        "all => all.map(t => t.getBBox()).map(box => [box.x, box.x + box.width])"
    )
    assert len(boxes) > 5
    assert [box for box in boxes if box[0] < 0 or box[1] > 520] == []


def test_names_stay_text_in_every_picture_and_page(page, tmp_path):
    name = json.dumps(MARKUP)
    brain = Brain(
        f"name: {name}\ngame: arena\nstates:\n  {name}:\n    do: kite\n"
        f"    on: [{{event: hit, to: {{{name}: 1, berserk: 1}}}}]\n  berserk:\n# {MARKUP}"
    )
    scenario = npcraft.load_scenario("skirmish").text.replace("blue", name)
    scenario = npcraft.Scenario(scenario.replace("name: skirmish", f"name: {name}"))
    npcraft.evolve(
        brain, against=brain, scenario=scenario, out=tmp_path, battles=50, test_battles=5
    )
    npcraft.battle(brain, "kiter", scenario=scenario, battles=1, replay=tmp_path / "replay.html")
    npcraft.show(brain, tmp_path / "brain.html")
    for file in ("report.html", "replay.html", "brain.html"):
        page.goto((tmp_path / file).as_uri())
        assert MARKUP in page.locator("h1").inner_text()
        assert page.locator("img").count() == 0


def test_a_diagram_is_valid_svg_that_gives_the_odds(tmp_path):
    text = npcraft.show(load_brain("veteran"), tmp_path / "veteran.svg")
    assert "enemy_found -> kite 75%, berserk 25%" in text
    assert (
        "→ kite 75%, berserk 25%"
        in ElementTree.parse(tmp_path / "veteran.svg").getroot().itertext()
    )
