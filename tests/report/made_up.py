"""Exhibits and results that no model made, so that the report can be tested on its own."""

from math import sin
from pathlib import Path

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import (
    BoardMap,
    Cell,
    Chart,
    Distribution,
    Evidence,
    Finding,
    HeatMap,
    Listing,
    Mark,
    Series,
    Square,
)
from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.analysis.metrics import METRICS, Metric, expand
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.design.design import Design, Passage
from bgb_analyse.rules.setting import TEXT, Setting
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.shared import SECONDS
from bgb_analyse.rules.spec import ModelSpec, Omission, Settled

HOSTILE = (
    "=1+1 <b>bold</b> </script><script>window.ran=1</script> <img src=x onerror=window.ran=1> "
    '<a href="x">link</a> %{x} {{7*7}} [red]red[/red] :smile: a|b &amp; $x$ '
    "::error::no ##[error]no \x1b[31m"
)
AS_TYPED = HOSTILE.replace("\x1b", "\\x1b")


def sampled(value, margin=0.004, method="simulated"):
    return Figure(value, value - margin, value + margin, method)


def board(levels, jumps=(), word="Square"):
    places = [(level, place) for level, count in enumerate(levels) for place in range(count)]
    squares = tuple(
        Square(f"{word} {index}", str(place)[:4], level, (1.2 + sin(index / 3)) / len(places))
        for index, (level, place) in enumerate(places)
    )
    return BoardMap(
        section="progress",
        title=f"{word}s near the start are the busiest",
        method="exact",
        value_label=f"Time on each {word}",
        unit="chance",
        squares=squares,
        jumps=jumps,
    )


def exhibits(word="Bluff"):
    about = {"section": "lying", "title": f"{word} pays", "method": "simulated", "caption": word}
    axes = {"x_label": f"{word} rate", "y_label": f"{word} wins", "unit": "chance"}
    lines = Series(word, (0, 50, 100), (0.2, 0.3, 0.1), (0.19, 0.28, 0.09), (0.21, 0.32, 0.11))
    bars = (Series(word, (word, "b"), (0.2, 0.4)), Series("other", (word, "b"), (0.3, 0.1)))
    return (
        Chart(**about, **axes, kind="lines", series=(lines,), marks=(Mark(word, "y", 0.25),)),
        Chart(**about, **axes, kind="bars", series=bars),
        HeatMap(
            **about,
            **axes,
            z_label=word,
            x=(word, "1", "2"),
            y=("0%", "50%"),
            z=((0.1, None, 0.3), (0.25, 0.4, 0.5)),
            middle=0.25,
        ),
        Listing(
            **about,
            columns=(word, "Win chance"),
            rows=((word, Cell(sampled(0.31), "chance")), ("Sure", Cell(exact(0.5), "chance"))),
        ),
        board((40, 32, 24, 16, 1), word=word),
        board((101,), ((1, 38), (16, 6), (28, 84), (87, 24), (98, 78), (48, 47)), word),
    )


SPEC = ModelSpec(
    "made-up",
    "A game for tests",
    [Setting("board", TEXT, "short", "The board"), Setting("pace.throw", SECONDS, 5, "A throw")],
    read=lambda design: None,
    describe=lambda values: [f"Play on the board {values['board']}.", "The first home wins."],
)
OWN_METRIC = Metric("supply.dry", "chance", "Chance that the supply runs dry")


def rules(word="Bluff", basis="as-written", minutes=10, **more):
    settings = {name: Settled(s.default, "assumed") for name, s in SPEC.declared.items()}
    settings["board"] = Settled(word, "stated", 7, f"The board is {word}")
    settings["minutes"] = Settled(minutes, "stated", 4, "Time")
    design = Design(Path("game.md"), "known-game", word, **more.pop("design", {}))
    return Rules(design, SPEC, basis, settings, **more)


def result_of(metrics, players=4, lie="", **about):
    """A result with just these figures."""
    table = Table(players, {"matches": Evidence(metrics)})
    declared = expand((*METRICS, OWN_METRIC))
    return Result(rules(**about), Budget(), {players: table}, declared, 4000, {}, lie)


def table(players, word):
    minutes, fair = 2.25 * players, 1 / players
    shared = {
        "length.minutes.mean": sampled(minutes, 0.04),
        "length.minutes.p90": sampled(minutes + 2, 0.1),
        "length.turns.mean": sampled(9 * players, 0.1),
        "unfinished": exact(0),
        "seat.gap": sampled(0.02),
        **{f"seat.{n}.win": sampled(fair) for n in range(2, players)},
        "seat.1.win": sampled(fair + 0.01),
        f"seat.{players}.win": sampled(fair - 0.01),
    }
    spread = Distribution((minutes - 2, minutes, minutes + 2), (0.25, 0.5, 0.25), "simulated")
    others = {
        "lying.value.typical": sampled(0.08),
        "lying.free_win.typical": sampled(fair + 0.2),
        "lying.honest_win.typical": sampled(fair + 0.12),
        "lying.habit.typical": sampled(-0.03),
        "lying.habit_win.typical": sampled(fair),
        "lying.never_win.typical": sampled(fair + 0.03),
        "lying.habit.trusting": sampled(0.04),
        "skill.edge": sampled(0.3),
        "drama.comeback": sampled(0.4),
        "first_out.wait.mean": sampled(players - 1.5, 0.04),
        "supply.dry": sampled(0.14),
    }
    if players == 2:
        others["lying.value.perfect"] = sampled(0.21, 0.02, "bounded")
    return Table(
        players,
        {
            "matches": Evidence(shared, {"length.minutes": spread}),
            "chain": Evidence(
                {"length.turns.mean": exact(9 * players)}, {"length.minutes": spread}
            ),
            "insights": Evidence(others, exhibits=exhibits(word), notes=(f"Noted: {word}",)),
        },
    )


def full_result(word="Bluff"):
    """Something in every part of the report, with `word` wherever a user's text can reach."""
    understood = rules(
        word,
        "partial",
        not_modelled=(Omission(word, "not understood", 12),),
        notes=(word,),
        design={"warnings": (word,), "narrative": Passage(f"Our game: {word}", 20)},
    )
    tables = {players: table(players, word) for players in (2, 3, 4, 5, 6)}
    findings = (Finding("dull", word, word, serious=True), Finding("wait", word))
    declared = expand((*METRICS, OWN_METRIC))
    return Result(understood, Budget(), tables, declared, 4000, {word: word}, word, findings, word)
