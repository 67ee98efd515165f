from pathlib import Path

from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import analyst_for, explain

EXAMPLES = Path(__file__).parents[2] / "examples" / "plugins"
GAMES = Path(__file__).with_name("games.py")
COIN_RACE = GAMES.with_name("coin_race.py")
BEETLE, LIARS_DIE = EXAMPLES / "beetle.md", EXAMPLES / "liars_die.md"
PLUGINS = (EXAMPLES / "beetle.py", EXAMPLES / "liars_die.py", GAMES)


def game_of(model, players=2, plugins=PLUGINS, matches=4000, effort="normal", **settings):
    settings = {"model": model, **{k.replace("__", "."): v for k, v in settings.items()}}
    options = Options(
        plugins=plugins, settings=settings, players=players, matches=matches, effort=effort
    )
    rules = explain(BEETLE, options)
    return analyst_for(rules, options).game(rules, players)


def values(evidence):
    return {name: figure.value for name, figure in evidence.figures.items()}


def edited(folder, name, *changes):
    """A copy of an example with some of its text replaced."""
    text = (EXAMPLES / name).read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    (folder / name).write_text(text, "utf-8")
    return folder / name


def line_of(path, words):
    lines = path.read_text("utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)
