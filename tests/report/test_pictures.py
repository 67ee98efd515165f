"""Heat maps, boards and colours."""

import re
from colorsys import rgb_to_hls
from importlib.resources import files

import pytest

from bgb_analyse.analysis.evidence import BoardMap, HeatMap
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.paying import Kind, paying_lies
from bgb_analyse.analysis.story import Which
from bgb_analyse.models.track.describe import describe
from bgb_analyse.models.track.pictures import board_map
from bgb_analyse.report import colours
from bgb_analyse.report.grids import bars_of
from bgb_analyse.report.page import environment
from bgb_analyse.report.tables import board_rows, heat_rows
from tests.dice.games import game_of as dice_game
from tests.report.made_up import board
from tests.track.games import game_of as track_game
from tests.track.games import rules_of

PAGE = """{% extends "base.html" %}{% import "macros.html" as ui %}
{% block content %}{% for item in items %}{{ ui.exhibit(item) }}{% endfor %}{% endblock %}"""

# On screen: the size of all that is written on a picture, and any two pieces that collide.
TYPE = """() => [...document.querySelectorAll("figure")].map(figure => {
  const shown = [...figure.querySelectorAll(".board tspan, .heat span, .gains small")]
    .filter(e => !e.children.length && e.textContent && e.getBoundingClientRect().width);
  const scale = e => e.getScreenCTM ? e.getScreenCTM().a : 1;
  const sizes = shown.map(e => parseFloat(getComputedStyle(e).fontSize) * scale(e));
  const boxes = [...figure.querySelectorAll(".board text, .heat span > span")]
    .map(e => e.getBoundingClientRect()).filter(box => box.width);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
  const collisions = boxes.filter((a, n) => boxes.slice(0, n).some(b => meet(a, b))).length;
  return [shown.length, Math.min(...sizes), collisions, figure.scrollWidth - figure.clientWidth];
})"""
# Figures that an arrow is drawn over, with nothing solid between the two.
CROSSED = """() => [...document.querySelectorAll(".board:has(.jump) text")].filter(text => {
  const box = text.getBoundingClientRect(), plate = text.parentNode.querySelector(".plate");
  const under = plate.getBoundingClientRect();
  const last = [...text.closest("svg").querySelectorAll(".jump")].pop();
  const solid = !getComputedStyle(plate).fill.startsWith("rgba");
  const above = last.compareDocumentPosition(plate) & Node.DOCUMENT_POSITION_FOLLOWING;
  const covers = under.left <= box.left + 2 && under.right >= box.right - 2;
  return box.width && !(solid && above && covers);
}).length"""


def heat(columns):
    names = tuple(map(str, range(0, 5 * columns, 5)))
    z = tuple(tuple((x + y) / (columns + 3) for x in range(columns)) for y in range(4))
    labels = {"x_label": "Theirs", "y_label": "Mine", "z_label": "Win chance"}
    about = {"section": "progress", "title": "Heat", "method": "simulated", "unit": "chance"}
    return HeatMap(**about, **labels, x=names, y=tuple("1234"), z=z, middle=0.25)


def gains():
    figures = (Figure(x, x - 0.02, x + 0.02, "simulated") for x in (0.1, 0.01, -0.3))
    kinds = [Kind(f"Kind {n}", "", figure) for n, figure in enumerate(figures)]
    return paying_lies(kinds, "Here", ("Kind", "Gain"), "points", "").exhibits[0]


def written(items, folder):
    path = folder / "pictures.html"
    path.write_text(environment().from_string(PAGE).render(items=items), encoding="utf-8")
    return path


@pytest.mark.slow
@pytest.mark.parametrize("width", [380, 600, 1280])
def test_whatever_is_written_on_a_picture_can_be_read(width, visit, tmp_path):
    jumps = (1, 38), (16, 6), (28, 84), (87, 24)
    boards = board((40, 32, 24, 16, 1)), board((101,), jumps), board((31,))
    page = visit(written([*boards, heat(6), heat(20), gains()], tmp_path), width)
    for count, smallest, collisions, spilt in page.evaluate(TYPE):
        assert count >= 3 and smallest >= 10.5 and collisions == spilt == 0
    assert page.evaluate(CROSSED) == 0


@pytest.mark.slow
def test_a_heat_maps_rows_are_the_players_own_dice(visit, tmp_path):
    """Only one seat ever holds three dice, so no other player faces three."""
    [drawn, *_] = dice_game(2, dice=[3, 1], faces=2).chain().exhibits
    table = heat_rows(drawn)
    cells = {
        (row[0], x): cell for row in table.rows for x, cell in zip(drawn.x, row[1:], strict=True)
    }
    assert float(cells["3", "1"].strip("%")) > 50 > float(cells["1", "3"].strip("%"))
    page = visit(written([drawn], tmp_path), 380)
    first = page.locator("tbody tr").first
    heading = first.locator("th").evaluate("e => getComputedStyle(e, '::before').content")
    assert "the player holds" in heading and "others" not in heading
    assert first.locator("th, td").all_inner_texts()[:2] == ["3", cells["3", "1"]]
    assert page.locator(".heat .row").first.inner_text() == "3"
    assert page.locator(".heat .cell").first.inner_text() == cells["3", "1"]


@pytest.mark.slow
@pytest.mark.parametrize("shape", [{"levels": [4, 4]}, {"length": 8}])
def test_a_square_has_one_number_in_the_rules_the_picture_the_table_and_the_replay(shape):
    settings = shape | {"throw": [1], "squares": {"5": "miss a go"}}
    game = track_game(settings, 1)
    about = {"section": "progress", "title": "", "method": "exact", "value_label": ""}
    drawn: BoardMap = board_map(game.usage.rules, range(9), **about, unit="count")
    [square] = (each for each in drawn.squares if "miss a go" in each.name)
    assert "If you land on square 5: miss a go." in describe(rules_of(settings).values)
    assert square.label == "5" and re.match(r"Square 5\b", board_rows(drawn).rows[5][0])
    story = " ".join(move.text for move in game.recount(game.seats, Which(1, 0)).moves)
    assert re.findall(r"moves to square (\d+)", story)[:7] == list("1234567")


def test_a_gain_is_coloured_only_if_it_is_clear_and_its_sign_says_the_same():
    bars = list(bars_of(gains()))
    assert [bar.colour for bar in bars] == [colours.AMOUNT, colours.BASELINE, colours.SHORTFALL]
    assert [bar.figure for bar in bars] == ["+10", "+1", "−30"]
    assert bars[0].bar[0] == bars[0].zero == pytest.approx(sum(bars[2].bar), abs=0.2)


def test_a_colour_follows_its_meaning_and_not_its_place():
    strong, typical = colours.colours_of(["Strong players", "Typical players"])
    assert colours.colours_of(["typical table", "4 players", "After: strong"])[::2] == [
        typical,
        strong,
    ]
    sizes = colours.colours_of([f"{n} players" for n in range(2, 13)])
    assert not {*sizes} & {strong, typical, colours.SHORTFALL, colours.BASELINE}


def test_no_picture_borrows_the_colour_of_a_verdict():
    def hue(colour):
        return 360 * rgb_to_hls(*(int(colour[at : at + 2], 16) for at in (1, 3, 5)))[0]

    sheets = {each.name: each for each in (files("bgb_analyse.report") / "templates").iterdir()}
    styles = "".join(each.read_text("utf-8") for name, each in sheets.items() if ".css" in name)
    tones = set(re.findall(r"--(?:good|warn|bad): (#\w{6})", styles))
    meant = [colours.AMOUNT, colours.SHORTFALL, colours.STRONG, colours.CASUAL]
    assert len(tones) == 6  # light and dark
    for index, colour in enumerate(meant):
        gaps = (abs(hue(colour) - hue(other)) for other in (*tones, *meant[:index]))
        assert all(20 < gap < 340 for gap in gaps), colour
    assert not re.search(r"--(good|warn|bad)", sheets["pictures.css"].read_text("utf-8"))
