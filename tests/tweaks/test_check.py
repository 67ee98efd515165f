"""Two seats toss a fair coin: a match lasts 2 turns, and the first seat wins 2 in 3."""

import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import Figure, approximate, exact
from bgb_analyse.api.check import check
from bgb_analyse.api.options import Options
from bgb_analyse.report.ci import summary
from tests.analysis.coins import Coins

MET, MISSED, ON_THE_LINE = (f"length.turns.mean<={most}" for most in (3, 1, 2))


@pytest.fixture
def dice(examples, tmp_path):
    """Writes the example design, edited."""

    def write(old="", new="", name="dice.md"):
        text = (examples / "liars_dice.md").read_text("utf-8")
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new, 1), "utf-8")
        return name, "--players", 2, "--matches", 400

    return write


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["--require", MET], 0, "1 passed"),
        (["--require", MISSED], 1, "missed"),
        (["--warn", MISSED, "--strict"], 0, "1 with warnings"),
        (["--require", f"{MISSED} for 6 players"], 0, "No requirement applies"),
        (["--require", "seat.3.win>=0.1"], 0, "no such figure"),
        (["--require", ON_THE_LINE], 0, "too close to call"),
        (["--require", ON_THE_LINE, "--strict"], 1, "after 6,400 matches"),
        (["--require", "unfinished==0"], 0, "allow a little"),
        (["--require", "seat.gpa<=0.1"], 2, "Did you mean 'seat.gap'"),
        (["--require", "length.cards.mean<=9"], 2, "Choose from: length.minutes.mean, "),
        (["--require", "change(seat.gap)<=0.1"], 2, "--against"),
        (["--set", "head=0.1"], 2, "Did you mean 'heads'"),
        (["--set", "heads=0", "--require", MET], 1, "no match was seen to end"),
        (["--junit", "coins.md"], 2, "never overwritten"),
    ],
)
def test_exit_codes(bgb, coins, words, code, said):
    done = bgb("check", coins(), "--matches", 400, "--no-reports", *words)
    assert (done.code, said in done.out + done.err) == (code, True), done


def test_defaults_apply_and_are_printed(bgb, coins):
    done = bgb("check", coins(rules="minutes = 30"), "--no-reports")
    assert done.code == 1
    assert re.search(r"passed .*the game ends", done.out)
    assert re.search(r"failed .*fits its stated time", done.out)
    assert re.search(r"failed .*no seat is far ahead", done.out)
    assert re.search(r"warning .*seats are near fair", done.out)


def test_requirements_add_up_from_every_place(coins, tmp_path):
    (tmp_path / "bgb-analyse.toml").write_text(
        f'[[require]]\nrule = "{MISSED}"\nplayers = 3\nlevel = "warning"'
    )
    coins("deep/coins.md", 'require = ["seat.1.win >= 0.5"]')
    [design] = check(tmp_path, require=["unfinished <= 1%"]).designs
    assert {(o.requirement.origin, o.players, o.verdict) for o in design.outcomes} == {
        ("bgb-analyse.toml", 3, "missed"),
        *(("coins.rules.toml, line 1", players, "met") for players in (2, 3)),
        *(("the command line", players, "met") for players in (2, 3)),
    }
    assert design.status == "warning"


@pytest.mark.parametrize(
    "line", ['plugin = "x.py"', 'output = "x"', 'requires = ["a"]', "require = [1]"]
)
def test_the_repo_file_takes_nothing_else(bgb, coins, tmp_path, line):
    (tmp_path / "bgb-analyse.toml").write_text(line)
    done = bgb("check", coins())
    assert (done.code, "bgb-analyse.toml:1:" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("figure", "said"),
    [(approximate(0.9), "not judged"), (Figure(0.5, 0.4, 0.6, "bounded"), "--effort thorough")],
)
def test_figures_that_more_matches_cannot_help(bgb, coins, monkeypatch, figure, said):
    monkeypatch.setattr(Coins, "perfect", lambda _: Evidence({"seat.1.win.perfect": figure}))
    words = [
        "check",
        coins(),
        "--require",
        "seat.1.win.perfect<=0.55",
        "--no-cache",
        "--no-reports",
    ]
    done = bgb(*words)
    assert (done.code, said in done.out, "WARNING" in done.out) == (0, True, True)
    assert bgb(*words, "--strict").code == (figure.method == "bounded")


def test_the_chain_settles_what_matches_cannot(coins, monkeypatch):
    monkeypatch.setattr(Coins, "chain", lambda _: Evidence({"length.turns.mean": exact(2)}))
    checked = check(coins(), Options(players=2, cache=False), require=[ON_THE_LINE, MET])
    found = [(outcome.verdict, outcome.figure.method) for outcome in checked.designs[0].outcomes]
    assert found == [("met", "exact"), ("met", "simulated")]


def test_only_designs_in_a_folder_are_checked(bgb, dice, tmp_path):
    _, *quick = dice()
    (tmp_path / "old").mkdir()
    (tmp_path / "old/broken.md").write_bytes(b"\0\1")
    (tmp_path / "bgb-analyse.toml").write_text('exclude = ["old/"]')
    (tmp_path / "README.md").write_text("# Our games\n")
    (tmp_path / "empty.md").touch()
    (tmp_path / "log.txt").write_bytes(b"\0\1")
    done = bgb(
        "check", ".", *quick, "--preset", "perudo", "--require", "seat.gap<=1", "--json", "-"
    )
    document = json.loads(done.out)
    assert (done.code, [design["path"] for design in document["designs"]]) == (0, ["dice.md"])
    assert document["passed_over"] == ["README.md", "empty.md", "log.txt"]


def test_what_was_not_checked_is_no_silent_pass(bgb, dice, tmp_path):
    (tmp_path / "README.md").write_text("# Our games\n")
    assert bgb("check", ".").code == bgb("check", "README.md").code == 2
    words = ["check", "README.md", *dice(), "--require", "seat.gap<=1", "--no-reports"]
    done = bgb(*words)
    assert (done.code, "not a design" in done.out) == (0, True)
    assert bgb(*words, "--strict").code == bgb(*words, "missing.md").code == 2


def test_a_partial_basis_fails_unless_allowed(bgb, dice):
    edited = dice("6. **Last", "6. **Swap.** Once a match, trade cups with a neighbour.\n7. **Last")
    words = ["check", *edited, "--require", "seat.gap<=1", "--no-reports", "--annotations"]
    done = bgb(*words)
    assert done.code == 1
    assert re.search(r"^::error file=dice.md,line=28,.*trade cups", done.out, re.M)
    assert bgb(*words, "--allow-partial").code == 0


def test_every_output_is_written_when_the_check_fails(bgb, coins, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "step"))
    (tmp_path / "step").write_text("Earlier\n")
    coins("a/index.md", title="First")
    coins("b/index.md", "heads = 0.2", title="Second")
    coins("c/broken.md", "heads = ")
    done = bgb("check", ".", "--warn", MISSED, "--require", MET, "--players", 2)
    folder = tmp_path / "reports/check"
    suites = ElementTree.parse(folder / "junit.xml").getroot()
    links = re.findall(r'href="(.*\.html)">(\w+)', (folder / "index.html").read_text("utf-8"))
    assert done.code == 2
    assert [suites.get(n) for n in ("tests", "failures", "errors", "skipped")] == list("5112")
    assert len(dict(links)) == 2
    assert all(f">{title}</h1>" in (folder / link).read_text("utf-8") for link, title in links)
    assert (tmp_path / "step").read_text() == f"Earlier\n\n{(folder / 'summary.md').read_text()}"
    assert re.findall(r"^::(\w+) file=(\w)", done.out, re.M) == [
        ("error", "c"),
        ("error", "b"),
        ("warning", "a"),
        ("warning", "b"),
    ]


def test_no_output_replaces_a_design_that_was_found(bgb, coins):
    design = coins("summary.md")
    text = design.read_text()
    assert bgb("check", ".", "-o", ".").code == 2
    assert design.read_text() == text


def test_text_stays_text(bgb, dice, tmp_path):
    text = "::error ##[group] <b>x</b> a|b [c](d) [red] 100% \x1b[31m"
    edited = dice("6. **Last", f"6. {text}\n7. **Last", name="::a,b|c.md")
    done = bgb("check", *edited, "--annotations", "-o", "out")
    commands = [line for line in done.out.splitlines() if line.lstrip().startswith("::")]
    page = MarkdownIt().enable("table").render((tmp_path / "out/summary.md").read_text("utf-8"))
    failures = ElementTree.parse(tmp_path / "out/junit.xml").iter("failure")
    assert commands
    assert all(
        re.match(r"::\w+ file=\\?%3A%3Aa%2Cb\|c.md,line=\d+,title=[^:,]+::", c) for c in commands
    )
    assert "100%25" in commands[0]
    assert not re.search(r"\x1b|##\[", done.out)
    assert "&lt;b&gt;x&lt;/b&gt; a|b [c](d) [red] 100%" in page
    assert text.replace("\x1b", r"\x1b") in next(failures).text
    assert "<b>x" not in (tmp_path / "out/index.html").read_text("utf-8")


def test_a_summary_keeps_to_its_room(coins, tmp_path):
    for number in range(5):
        coins(f"{number}.md")
    text = summary(check(tmp_path, require=[MET]), room=700)
    assert len(text.encode()) <= 700
    assert "0.md" in text
    assert "does not fit" in text


@pytest.mark.parametrize(("rounds", "code"), [(8, 0), (4, 1)])
def test_a_lone_player_may_lose_but_must_be_able_to_win(bgb, examples, rounds, code):
    solo = ["--players", 1, "--set", "length=30", "--set", "jumps={}", "--set", f"rounds={rounds}"]
    done = bgb("check", examples / "snakes.md", *solo, "--set", "minutes=[0, 10]", "--no-reports")
    assert done.code == code
    assert "passed  stuck <= 0.1%" in done.out


def test_junit_names_are_distinct_undotted_and_steady(bgb, coins, tmp_path):
    def cases(*words):
        bgb("check", *words, "--matches", 400, "--no-reports", "--junit", "out.xml")
        found = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
        return [(case.get("classname"), case.get("name")) for case in found]

    files = coins("v1.2/a.b.md").relative_to(tmp_path), coins("v1.2/a_b.md").relative_to(tmp_path)
    rules = ["--require", MET, "--warn", MET, "--require", f"{MET} for 2 players"]
    names = cases(*files, *rules)
    assert len(names) == len(set(names)) == 10
    assert {classname for classname, _ in names} == {"v1_2/a_b_md", "v1_2/a_b_md (2)"}
    assert cases(*files, *rules, "--set", "heads=0.1") == names


def test_seats_that_never_win_are_not_called_level(bgb, tmp_path):
    (tmp_path / "long.md").write_text("# Long\n")
    (tmp_path / "long.rules.toml").write_text('model = "track"\nlength = 100000\nplayers = 2')
    few = ["--matches", 40, "--effort", "quick"]
    assert bgb("check", "long.md", "--require", "seat.gap <= 0.05", *few).code == 1
    done = bgb("compare", "long.md", "--set", "length=30", *few)
    assert "Only the second side has a figure for the gap" in done.out
