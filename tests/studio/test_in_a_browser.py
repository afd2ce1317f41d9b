import json
import re

import pytest
from playwright.sync_api import expect

from npcraft.boards import load_player

MARKUP = "<img src=x onerror=a()>"

expect.set_options(timeout=90_000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def new_room(page, brain=None):
    if brain:
        page.get_by_label("blue (2)").select_option(brain)
    page.get_by_label("red (2)").wait_for()
    press(page, "Create room")
    page.get_by_label("The battle").wait_for()


def test_two_browsers_play_in_one_room(tab, call):
    host, watcher = tab(), call()
    new_room(host)
    press(host, "Pause")
    press(host, "People")
    press(host, "Show the invitation")
    expect(host.get_by_label("Invitation")).to_be_visible()
    guest = tab(host.get_by_label("Invitation").input_value())
    press(guest, "People")
    guest.get_by_label("Your name").fill(MARKUP)
    press(guest, "Character")
    guest.get_by_label("Character", exact=True).select_option("2")
    press(guest, "Take over")
    expect(host.locator(".people")).to_contain_text(f"{MARKUP}playing red 1")
    assert (
        guest.locator("nav a").count()
        == guest.get_by_role("button", name="Play", exact=True).count()
        == 0
    )
    watcher("join", room=1)
    start = watcher.until("frame")["frames"][1]["y"][2]
    guest.keyboard.down("w")
    press(host, "Play")
    watcher.until("frame", lambda frame: frame["frames"][0]["y"][2] < start - 0.5)
    guest.reload()
    expect(guest.get_by_role("button", name="Hand back")).to_be_visible()
    guest.close()
    expect(host.locator(".people")).not_to_contain_text("playing")
    assert host.locator("#screen img").count() == 0


def test_a_click_shows_why_and_the_mouse_moves_a_character(tab, call, folder):
    (folder / "line.yaml").write_text(
        "teams: [{spawn: A}, {spawn: B, stats: {speed: 0, sight: 1}}]\nstats: {sight: 99}\nmap: ["
        + "A"
        + "." * 22
        + "B]"
    )
    watcher = call()
    watcher.enter("line.yaml", ["veteran", "kiter"])
    watcher("steer", frame=0)
    watcher("steer", by=1)
    watcher("steer", by=1)
    page = tab()
    page.get_by_role("link", name="line").click()
    for name in ("Paths", "View cones", "Targets"):
        page.get_by_label(name).check()
    area, x = (
        page.get_by_label("The battle").bounding_box(),
        watcher.until("frame")["frames"][0]["x"][0],
    )
    middle = area["y"] + area["height"] / 2
    page.mouse.click(area["x"] + x / 24 * area["width"], middle)
    expect(page.locator(".decisions")).to_contain_text("It rolled")
    expect(page.locator(".diagram .lit")).to_have_attribute(
        "data-state", page.locator(".status strong").inner_text()
    )
    expect(page.locator("dl").first).to_contain_text("sees_enemytrue")
    press(page, "Take over")
    press(page, "Play")
    page.mouse.move(area["x"] + area["width"] / 4, middle)
    page.mouse.down()
    watcher.until("frame", lambda frame: frame["frames"][0]["x"][0] > 5)


def test_a_live_edit(tab, folder):
    page, text = tab(), (folder / "scout.yaml").read_text()
    new_room(page, "scout.yaml")
    press(page, "Edit")
    rate, area = page.locator(".win-rate strong"), page.get_by_label("The brain's text")
    expect(rate).to_contain_text("%")
    area.fill(text.replace("to: berserk", "to: bersrk"))
    expect(page.get_by_role("alert")).to_contain_text("Line 11: unknown state 'bersrk'")
    expect(page.locator(".faulty")).to_have_text("11")
    area.fill(
        f"name: {json.dumps(MARKUP)}\ngame: arena\nstates: {{{json.dumps(MARKUP)}: {{do: idle}}}}"
    )
    expect(rate).to_have_text("0.0%")
    expect(page.locator(".score")).to_contain_text(MARKUP)
    press(page, "Character")
    page.get_by_label("Character", exact=True).select_option("0")
    expect(page.locator(".diagram")).to_contain_text(MARKUP)
    assert page.locator("#screen img").count() == 0
    press(page, "Edit")
    area.fill(text)
    press(page, "Sliders")
    page.get_by_role("slider", name="charge_within").press("End")
    expect(page.locator(".sliders output").first).to_have_text("9")
    press(page, "Save •")
    expect(page.locator(".notice")).to_contain_text("Saved")
    assert (folder / "scout.yaml").read_text() == text.replace("value: 5", "value: 9")
    (folder / "scout.yaml").write_text(text + "# from outside\n")
    expect(area).to_have_value(re.compile("from outside"))


def test_training_is_followed_to_its_end_and_watched(tab):
    page = tab()
    page.get_by_role("link", name="Train").click()
    page.get_by_label("Battles").fill("3000")
    press(page, "Start training")
    expect(page.locator(".outcome")).to_contain_text("of fresh battles")
    assert page.locator(".chart").count() > 3
    press(page, "Watch its best fight")
    expect(page.locator("h1")).to_contain_text("generation")


def test_drawing_a_wall_and_dragging_the_goal_change_the_paths(tab, folder):
    (folder / "field.txt").write_text("..........\n" * 10)
    page = tab()
    page.get_by_role("link", name="Navigation").click()
    page.get_by_label("Map", exact=True).select_option("field.txt")
    expect(page.locator(".result", has_text="Length12.7")).to_have_count(3)
    area = page.get_by_label("The map").bounding_box()

    def drag(*cells):
        for number, (x, y) in enumerate(cells):
            page.mouse.move(
                area["x"] + (x + 0.5) / 10 * area["width"],
                area["y"] + (y + 0.5) / 10 * area["height"],
            )
            if not number:
                page.mouse.down()
        page.mouse.up()

    drag((0, 5), (9, 5))
    expect(page.locator(".result", has_text="No path")).to_have_count(3)
    drag((9, 9), (0, 4))
    expect(page.locator(".result", has_text="Length4.0")).to_have_count(3)


def test_a_whole_game_against_the_computer_which_learns_from_it(tab, folder):
    page = tab()
    page.get_by_role("link", name="Board games").click()
    for name in ("Three Wins", "Hard", "Play"):
        press(page, name)
    page.get_by_label("What the computer thinks").check()
    expect(page.locator(".board small")).to_have_text(["+1.00", "+1.00", "+1.00", "+1.00"])
    while (
        page.locator(".turn", has_text=re.compile("To move|Winner")).inner_text() == "To move: You"
    ):
        stones = page.locator(".board .of-0").count()
        page.locator(".board button:enabled").first.click()
        expect(page.locator(".board .of-0")).to_have_count(stones + 1)
    expect(page.locator(".score")).to_have_text("You0Computer (hard)1Drawn0")
    press(page, "New game")
    expect(page.locator(".board .of-1")).to_have_count(1)
    assert load_player(folder / "threewins.npz").games_seen == 1


def test_two_people_fill_a_column_and_one_wins(tab):
    page = tab()
    page.get_by_role("link", name="Board games").click()
    press(page, "Another person")
    page.get_by_label("Your name").fill(MARKUP)
    press(page, "Play")
    for column in "1111112323232":
        press(page, f"Column {column}")
        if column == "3":
            expect(page.get_by_label("Column 1")).to_be_disabled()
    expect(page.locator(".turn")).to_have_text(f"Winner: {MARKUP}")
    press(page, "Back to the menu")
    expect(page.get_by_label("Your name")).to_have_value(MARKUP)


@pytest.mark.parametrize(
    ("screen", "part"),
    [("rooms/1", "canvas"), ("train", ".primary"), ("paths", ".result"), ("boards", ".primary")],
)
def test_each_screen_fits_a_phone(tab, call, studio, screen, part):
    call().enter()
    page = tab(f"{studio.url}#{screen}", viewport={"width": 375, "height": 700})
    page.locator(part).first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
