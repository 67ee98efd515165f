"""The real command, used in Chromium as a designer would use it."""

import re
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.report.made_up import HOSTILE
from tests.workbench.games import LINK, RACE

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("width", [1280, 380], scope="module")]
PATIENCE = 240_000
"""Milliseconds: the first match may wait for the compiler."""
SMALL_DICE = 'dice = 2\nfaces = 3\nplayers = "3"\n'

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def served(tmp_path_factory, examples, width):
    folder = tmp_path_factory.mktemp("served")
    (folder / "dice.md").write_bytes((examples / "liars_dice.md").read_bytes())
    (folder / "dice.rules.toml").write_text(SMALL_DICE)
    command = [sys.executable, "-m", "bgb_analyse", "serve", "--port", "0", "--effort", "quick"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--matches", "400"], cwd=folder, **pipes) as server:
        try:
            yield folder, re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.stderr.read() == ""


@pytest.fixture
def page(browser, served, width):
    """It fails the test if it complains, calls out or is wider than the window."""
    troubles, address = [], served[1]
    with browser.new_context(viewport={"width": width, "height": 800}, base_url=address) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda m: "status of 400" in m.text or troubles.append(m.text))
        page.on("request", lambda r: r.url.startswith(address) or troubles.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert troubles == []


def settled(page, state="done"):
    expect(page.locator("body")).to_have_attribute("data-state", state)


def open_race(page, served, name):
    (path := served[0] / name).write_text(RACE)
    page.goto(f"/bench?design={name}")
    settled(page)
    return path


def length(page, side):
    return page.locator(f"[data-topic=Length] .{side} .answer")


def test_a_design_is_picked_dropped_pasted_or_taken_from_the_library(page):
    page.goto("/")
    page.get_by_text("dice.md").click()
    expect(page.locator("h1")).to_contain_text("Liar's Dice")

    page.goto("/")
    dropped = page.evaluate_handle(
        "text => { const it = new DataTransfer(); it.items.add(new File([text], 'Mine.rules'));"
        " return it }",
        RACE,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(length(page, "after")).to_contain_text("minute")
    assert page.url.endswith("Mine.rules")

    page.goto("/")
    page.fill("#link", LINK[:50])
    page.press("#link", "Enter")
    expect(page.locator("#error")).to_contain_text("cut short")
    page.fill("#link", LINK)
    page.press("#link", "Enter")
    expect(page.locator("#basis")).to_contain_text("A sketch")

    page.goto("/")
    page.click("[data-game='script/nim']")
    expect(page.locator("#basis")).to_contain_text("nim.rules")


def test_a_control_shows_before_beside_after_and_save_writes_it(page, served):
    script = open_race(page, served, "moved.rules")
    was = length(page, "after").inner_text()
    page.get_by_role("slider", name="goal").fill("30")
    settled(page)
    expect(length(page, "before")).to_have_text(was)
    expect(length(page, "after")).not_to_have_text(was)
    before, after = (length(page, side).bounding_box() for side in ("before", "after"))
    assert before["y"] == after["y"]
    expect(page.locator("#command")).to_contain_text("moved.rules --set goal=30")
    expect(page.locator("#bottom-line")).to_be_visible()
    now = length(page, "after").inner_text()
    with page.expect_popup() as opened:
        page.click("#report")
    expect(opened.value.locator("body")).to_contain_text(now)

    page.reload()
    expect(page.get_by_label("Steps to win")).to_have_value("30")
    page.click("#save")
    expect(page.locator("#saved")).to_have_text("Saved moved.rules.toml.")
    settled(page)
    expect(length(page, "after")).to_have_text(now)
    expect(length(page, "before")).to_have_count(0)
    assert script.with_suffix(".rules.toml").read_text() == "goal = 30\n"
    assert script.read_text() == RACE


def test_a_newer_change_cancels_the_older_work(page):
    page.goto("/bench?design=dice.md")
    dice = page.get_by_role("slider", name="dice")
    dice.fill("10")
    expect(page.locator("#command")).to_contain_text("dice=10")
    expect(page.locator("#progress")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: "/figures" in request.url):
        dice.fill("1")
    settled(page)
    expect(page.locator("#command")).to_contain_text("dice=1 ")
    expect(page.locator("#progress")).to_be_hidden()


def test_a_mistake_is_marked_at_its_line_and_no_edit_is_lost(page, served):
    script = open_race(page, served, "edited.rules")
    page.get_by_role("tab", name="Script").click()
    page.fill("#text", RACE.replace("roll(6)", "rol(6)"))
    page.reload()
    settled(page, "error")
    expect(page.locator("#lines .wrong")).to_have_text("5")
    expect(page.locator("#mistake")).to_contain_text("Line 5")
    expect(page.locator("#figures")).to_be_hidden()

    page.fill("#text", mine := RACE.replace("roll(6)", "roll(2)"))
    settled(page)
    expect(page.locator("#mistake")).to_be_hidden()
    expect(length(page, "before")).to_be_visible()

    script.write_text(theirs := RACE + "# theirs\n")
    page.click("#save")
    expect(page.locator("#save-error")).to_contain_text("changed outside")
    page.reload()
    expect(page.locator("#outside")).to_be_visible()
    expect(page.locator("#text")).to_have_value(mine)
    assert script.read_text() == theirs
    page.click("#undo")
    expect(page.locator("#text")).to_have_value(theirs)
    page.fill("#text", mine)
    page.click("#save")
    expect(page.locator("#saved")).to_be_visible()
    assert script.read_text() == mine


@pytest.mark.parametrize("style", ["typical", "strong"])
def test_a_match_keeps_its_secrets_until_it_ends(page, style):
    page.add_init_script("Math.random = () => 0.25")
    page.goto("/bench?design=dice.md")
    page.get_by_role("tab", name="Play a match").click()
    page.select_option("#style", style)
    page.select_option("#seat", "2")
    page.get_by_role("button", name="New match").click()
    expect(page.locator("#match h2")).to_have_text("You are seat 2 of 3")
    first = page.inner_text("#match")
    page.reload()
    expect(page.locator("#match")).to_have_text(first, use_inner_text=True)

    lies = 0
    while not page.locator("#ending").count():
        assert page.locator(".log .lie, #liars").count() == 0
        lying = page.locator("#options button:has(mark)")
        lies += bool(lying.count())
        (lying if lying.count() else page.locator("#options button")).first.click()
        expect(page.locator("#match")).not_to_have_attribute("inert", "")
    counts = [int(n) for n in page.locator("#liars td:last-child").all_inner_texts()]
    assert counts[1] == lies > 0
    assert page.locator(".log .lie").count() == sum(counts)
    page.click("#back")
    expect(page.locator("#question")).to_be_visible()


def test_a_designs_text_stays_text(page, served):
    text = "</script></textarea><img src=x onerror=alert(1)>{{7*7}}"
    script = RACE.replace('"A race"', repr(text)).replace('"Steps to win"', repr(text))
    script = script.replace("roll(6)", f"roll(6)\n    say({text!r})\n    choose(me, [{text!r}, 1])")
    (served[0] / "<b>x.rules").write_text(script + f"# {HOSTILE!r}\n")
    page.goto("/")
    page.get_by_text("<b>x.rules").click()
    expect(page.locator(".control label").first).to_have_text(text)
    assert page.input_value("#text").startswith(script)
    page.get_by_role("tab", name="Play a match").click()
    page.get_by_role("button", name="New match").click()
    expect(page.locator("#options")).to_contain_text(text)
    expect(page.locator(".log")).to_contain_text(text)
    assert page.locator("img").count() == 0
