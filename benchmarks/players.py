"""The general players: beside exact answers, under audit, and the time that a report takes."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.exact import Audit, Auditor
from benchmarks.measuring import EXAMPLES, Row, run_command
from bgb_analyse import Options, explain
from bgb_analyse.analysis.adapted import WEAKNESS, WORTH, adapted
from bgb_analyse.analysis.trial import trial
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.models.script.script_game import ScriptGame
from bgb_analyse.players.table import Player, Table
from bgb_analyse.players.view import HONEST

SEAT = "seat.1.win"
HELD_OUT = " (held out)"
"""No constant of the learner was chosen on these games."""
DUELS = {
    "Kuhn poker": ("scripts/kuhn_poker", {}),
    "Mia": ("scripts/mia", {}),
    "Smugglers to 12": ("scripts/smugglers", {"length": 12}),
    "Smugglers to 30": ("scripts/smugglers", {}),
    "Pig": ("scripts/pig", {}),
    "Liar's Dice, two dice": ("scripts/liars_dice", {"dice": 2}),
    "Tall Fish" + HELD_OUT: ("tall_fish", {}),
    "Ur, three pieces" + HELD_OUT: ("scripts/ur", {"count": 3}),
}
POKER_DICE = "../bgb_analyse/models/script/library/games/liars-dice"
REPLIED_TO = {"Mia", "Smugglers to 12", "Smugglers to 30", "Tall Fish" + HELD_OUT}


def game_of(name: str, players: int, settings: dict[str, object], **given: object) -> ScriptGame:
    """An example script's game."""
    options = Options(players=players, settings=settings, **given)
    rules = explain(EXAMPLES / f"{name}.rules", options)
    return analyst_for(rules, options).game(rules, players)


def exactly(table: Table, player: Player) -> Audit:
    """The mean, over its trainings, of what a player for two is exactly worth."""
    auditor, audits = Auditor(table.machine), []
    for mind in player.minds:
        free, honest = Player((mind,)), Player((mind,), known_as=HONEST)
        seats = {None: [free, free], 0: [honest, free], 1: [free, honest]}
        sittings = {seat: table.sit(players) for seat, players in seats.items()}
        audits.append(auditor.audit(lambda moves, seat, at=sittings: at[seat].chances_after(moves)))
    return Audit(*map(fmean, zip(*audits, strict=True)))


def duel(title: str, name: str, settings: dict[str, object]) -> Iterator[Row]:
    """What a report would give with `table.strong=learnt`, less the solver's figure."""
    game = game_of(name, 2, {**settings, "table.strong": "learnt"})
    found, truth = adapted(game, game.perfect).figures, game_of(name, 2, settings).perfect().figures
    errors = {
        label: found[f"{metric}.strong"].value - truth[f"{metric}.perfect"].value
        for label, metric in (("seat 1", SEAT), ("lying", "lying.value"))
        if f"{metric}.perfect" in truth
    }
    measured = "; ".join(f"{label} {100 * error:+.1f}" for label, error in errors.items())
    met = all(abs(error) <= 0.01 for error in errors.values())
    yield Row(f"{title}, learnt: error in points", measured, "1 point", met)
    if title in REPLIED_TO:
        gain = exactly(game.school.table, game.school.strong()).reply_gain
        measured = f"{100 * gain:.1f} points; the audit's rival finds {points(found, WEAKNESS)}"
        yield Row(
            f"{title}, learnt: an exact best reply's gain", measured, "3 points", gain <= 0.03
        )


def points(figures: dict, metric: str) -> str:
    """A figure in points."""
    return f"{100 * figures[metric].value:.1f}"


def for_four(title: str, name: str) -> Iterator[Row]:
    """The audit, and how far three seeds differ on lying's worth."""
    games = (game_of(name, 4, {}, seed=seed) for seed in (1, 2, 3))
    found = [adapted(game, game.perfect).figures for game in games]
    gain = max(figures[WEAKNESS].value for figures in found)
    measured = ", ".join(points(figures, WEAKNESS) for figures in found)
    yield Row(f"{title} for four: a rival's gain", f"{measured} points", "5 points", gain <= 0.05)
    worths = [figures[WORTH].value for figures in found]
    measured = ", ".join(
        points(each, WORTH) + " (not settled)" * bool(each[WORTH].doubt) for each in found
    )
    met = max(worths) - min(worths) <= 0.015
    yield Row(f"{title} for four: lying's worth, by seed", measured, "A spread of 1.5 points", met)


def crowd(title: str, name: str, players: int, **settings: object) -> Row:
    """Whether matches end, and what a rival gains."""
    game = game_of(name, players, settings)
    found = adapted(game, game.perfect).figures
    measured = (
        f"{points(found, 'unfinished.strong')}% stall; a rival gains {points(found, WEAKNESS)}; "
        f"lying is worth {points(found, WORTH)}" + " (not settled)" * bool(found[WORTH].doubt)
    )
    met = found["unfinished.strong"].value <= 0.05 and found[WEAKNESS].value < 0.1
    return Row(title, measured, "Matches end; 10 points", met)


def searching(title: str, name: str, players: int) -> Row:
    """Whether strong players look ahead, and what that wins against the learner alone."""
    game = game_of(name, players, {})
    measured = "The learner is kept"
    if (strong := game.player("strong")).looks_ahead:
        win = trial(game, strong, game.school.strong(), matches=2_000).win
        measured = f"Search is used, and wins {win.value:.1%} ({win.low:.1%} to {win.high:.1%})"
    return Row(f"{title}: search against the learner", measured)


def reports() -> Iterator[Row]:
    """Whole commands, compiled, with no result cached."""
    with TemporaryDirectory() as name:
        folder, mia = Path(name), EXAMPLES / "scripts" / "mia.rules"
        yield Row(
            "A first report on Mia, at `quick`", str(run_command(folder, mia, "--effort=quick"))
        )
        for title in ("mia", "smugglers", "cheat"):
            for effort, aim in (("normal", 60), ("quick", 15)):
                script = mia.with_stem(title)
                run = run_command(folder, script, "--no-cache", "--effort", effort)
                met = run.seconds <= aim and run.megabytes <= 2048
                yield Row(f"A report on {script.name}, `{effort}`", str(run), f"{aim} s, 2 GB", met)


def rows() -> Iterator[Row]:
    """Every measurement of this module."""
    for title, (name, settings) in DUELS.items():
        yield from duel(title, name, settings)
    yield from for_four("Mia", "scripts/mia")
    yield from for_four("Smugglers", "scripts/smugglers")
    yield from for_four("Tall Fish" + HELD_OUT, "tall_fish")
    yield crowd("Liar's Dice for four, as a script", "scripts/liars_dice", 4)
    yield crowd("The builder's Liar's Dice, with poker hands", POKER_DICE, 2)
    yield crowd("Cheat for three", "scripts/cheat", 3)
    yield crowd("Cheat for four", "scripts/cheat", 4)
    yield crowd("Cheat for four, with seven ranks", "scripts/cheat", 4, ranks=7)
    yield searching("Ur" + HELD_OUT, "scripts/ur", 2)
    yield searching("Pig for four", "scripts/pig", 4)
    yield from reports()
