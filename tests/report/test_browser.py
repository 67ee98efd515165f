"""Each kind of page, made by its real command and opened in Chromium."""

import os
import re
import subprocess
import sys
from decimal import Decimal

import pytest

from bgb_analyse.cli import run
from bgb_analyse.report.page import render_page
from bgb_analyse.report.verdicts import verdicts
from tests.report.made_up import AS_TYPED, HOSTILE, full_result

PHONE, A4_LESS_MARGINS = 380, 688
QUICK = ["--effort", "quick", "--matches", "400"]
COMMANDS = {
    "dice": "{examples}/liars_dice.md --set dice=2 --players 2-4",
    "liar-liar": "{examples}/liar_liar.md --players 3-4",
    "track": "{folder}/race.md --preset chutes-and-ladders",
    "alone": "{folder}/race.md --preset goose --players 1",
    "pig": "{examples}/pig.md --players 3-4",
    "secrets": "{examples}/tall_fish.rules --players 3-4",
    "sketch": "{examples}/canvas.md",
    "plugin": "{examples}/plugins/liars_die.md --plugin {examples}/plugins/liars_die.py",
    "compare": "compare {examples}/liars_dice.md --set wild_ones=true --players 3-4",
    "sweep": "sweep {examples}/liars_dice.md --vary dice=1..3 --metric length.minutes.mean",
    "sweep-grid": "sweep {examples}/liars_dice.md --vary dice=1..3 --vary faces=2..12 --players 3"
    " --target length.minutes.mean=5",
    "check": "check {examples}/liars_dice.md",
}
REPORTS = ("dice", "liar-liar", "track", "alone", "pig", "secrets", "sketch", "plugin")
TALLEST = 4_400

# Anything wider than the window, any table that scrolls sideways, and any chart's text cut off.
OVERFLOWING = """() => {
  const beyond = (inner, outer) => {
    const a = inner.getBoundingClientRect(), b = outer.getBoundingClientRect();
    return a.width > 0 && (a.left < b.left - 2 || a.right > b.right + 2);
  };
  const all = (selector) => [...document.querySelectorAll(selector)];
  return [
    ...all("html, .rows, .card, .exhibit, .notice").filter(e => e.scrollWidth > e.clientWidth + 1),
    ...all("div.plot .main-svg, div.plot text").filter(e => beyond(e, e.closest("div.plot"))),
  ].map(e => `${e.tagName}: ${e.textContent.trim().slice(0, 80)}`);
}"""


def assert_sound(visit, path):
    page = visit(path)
    for plot in page.locator("div.plot:visible").all():
        assert plot.locator(".trace path").count() > 0
        assert plot.locator(".xtitle").text_content()
        assert plot.locator(".ytitle").text_content()
    assert page.locator("h1").inner_text()
    assert page.locator(".modebar-btn").count() == 0
    assert page.evaluate(OVERFLOWING) == []
    page.set_viewport_size({"width": A4_LESS_MARGINS, "height": 900})
    page.emulate_media(media="print")
    assert page.evaluate(OVERFLOWING) == []
    assert visit(path, PHONE).evaluate(OVERFLOWING) == []

    plain = visit(path, PHONE, scripts=False)
    page.emulate_media(media="screen")
    for card in plain.locator("#verdicts").all():
        assert card.inner_text() == page.locator("#verdicts").inner_text()
    assert plain.locator("h1").is_visible()
    for figure in plain.locator("figure:has(.plot):visible").all():
        assert figure.locator("tbody tr").first.is_visible()
        assert not figure.locator(".plot").is_visible()


def written(result, folder):
    path = folder / "report.html"
    path.write_text(render_page(result), encoding="utf-8")
    return path


@pytest.mark.slow
def test_every_kind_of_exhibit(visit, tmp_path):
    result = full_result()
    path = written(result, tmp_path)
    assert_sound(visit, path)
    text = visit(path, scripts=False).locator("main").inner_text()
    assert all(sentence in text for verdict in verdicts(result) for sentence in verdict.sentences)


@pytest.mark.slow
@pytest.mark.parametrize(("width", "scripts"), [(1280, True), (1280, False), (PHONE, False)])
def test_one_control_picks_the_table_size(width, scripts, visit, tmp_path):
    page = visit(written(full_result(), tmp_path), width, scripts, unfolded=False)
    assert page.get_by_role("radiogroup").count() == 1
    assert page.get_by_role("radio", name="4").is_checked()
    for size, minutes in ((3, 7), (5, 11)):
        page.get_by_role("radio", name=str(size)).check()
        assert page.locator(".answer:visible").first.inner_text() == f"About {minutes} minutes"
        for section in ("#length", "#fairness"):
            assert f"With {size} players" in page.locator(f"{section} h3:visible").inner_text()
        assert not {*re.findall(r"With (\d) players", page.inner_text("main"))} - {str(size)}
    page.get_by_text("A match averages 4 to 14 minutes").first.click()
    rows = page.locator("#length tr[data-players]:visible").all()
    tints = [row.evaluate("row => getComputedStyle(row).backgroundColor") for row in rows]
    assert [tint != "rgba(0, 0, 0, 0)" for tint in tints] == [False, False, False, True, False]
    if scripts:
        page.locator("#length .plot:visible .main-svg[viewBox]").first.wait_for()
    page.emulate_media(media="print")
    assert page.locator(".sizes label span:visible").all_inner_texts() == ["5"]
    assert page.locator(".answer:visible").count() == 3


@pytest.mark.slow
def test_hostile_text_shows_as_typed_and_does_nothing(visit, tmp_path):
    page = visit(written(full_result(HOSTILE), tmp_path))
    assert page.locator("h1").inner_text() == AS_TYPED
    assert page.title().startswith(AS_TYPED)
    plot = page.locator("figure", has_text=f"{AS_TYPED} pays").locator("div.plot:visible").nth(1)
    legend = plot.locator(".legendtext").first.text_content()
    assert legend.replace(" ", "") == AS_TYPED.replace(" ", "")
    plot.locator(".point path").first.hover(force=True)
    assert "<b>bold</b>" in plot.locator(".hovertext").text_content()
    assert "%{x}" in plot.locator(".hovertext").text_content()
    assert page.locator("main img, main b, main a:not([href^='#'])").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.slow
@pytest.mark.parametrize("kind", COMMANDS)
def test_each_kind_of_report(kind, visit, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "race.md").write_text("# A race\n\nThrow, and move.\n")
    words = [word.format(examples=examples, folder=tmp_path) for word in COMMANDS[kind].split()]
    assert run([*words, *QUICK]) in (0, 1)
    pages = [path for path in tmp_path.rglob("*.html") if not path.parent.name.startswith(".")]
    assert pages
    for path in pages:
        assert_sound(visit, path)
    if kind in REPORTS:
        [path] = pages
        page = visit(path, 1280, unfolded=False)
        assert page.locator("html").bounding_box()["height"] < TALLEST
        assert page.locator("#verdicts").bounding_box()["y"] < 500
        assert_reads_well(visit(path).inner_text("main"))


def assert_reads_well(text):
    """Of a real page, with all its folds open."""
    assert not re.search(r"(?i)\bexperts?\b|adapted players|percentage points", text)
    assert text.count("assumed pace") <= 1
    assert text.count("never adapt") <= 1
    sums = re.findall(r"([\d.]+)%[^:%\n]*?([\d.]+)%[^:%\n]*: [a-z ]*([\d.]+) (?:more|fewer) ", text)
    for first, second, by in sums:
        assert abs(Decimal(first) - Decimal(second)) == Decimal(by)
    never = re.findall(r"or ([\d.]+%) by never lying|never lie”?,?(?:\t| wins )([\d.]+%)", text)
    assert len({told or listed for told, listed in never}) <= 1
    assert sums or not never


@pytest.mark.slow
def test_a_hostile_design_file_shows_as_typed(visit, examples, tmp_path):
    text = (examples / "liars_dice.md").read_text(encoding="utf-8").partition("\n")[2]
    hostile = HOSTILE.replace("&amp;", "&")
    step = f"7. **Twist.** Sing {hostile}\n\n## After playing"
    design, path = tmp_path / "game.md", tmp_path / "game.html"
    design.write_text(f"# {hostile}\n" + text.replace("\n## After playing", step), encoding="utf-8")
    assert run([str(design), "--players", "3", "-o", str(path), *QUICK]) == 0
    page = visit(path, PHONE)
    for place in ("h1", "#basis"):
        assert AS_TYPED.replace("&amp;", "&") in page.locator(place).inner_text()
    assert page.evaluate("window.ran") is None
    assert page.evaluate(OVERFLOWING) == []


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes(examples, tmp_path):
    """In fresh processes, whose sets are ordered differently; the second reads the cache."""
    for name in ("1", "2"):
        command = [sys.executable, "-c", "from bgb_analyse.cli import main; main()"]
        command += [examples / "liars_dice.md", "--players", "3", "-o", tmp_path / name, *QUICK]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": name}, check=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
