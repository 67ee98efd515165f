"""What the release gives, and how `recording.json` was made from it:

    git archive e2f9453 | tar -x -C FOLDER
    PYTHONPATH=FOLDER python tests/release/record.py

Never record from later code to make a test pass: the file is what users were promised.
"""

import dataclasses
import inspect
import io
import json
import os
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

import click

import bgb_analyse as bgb
from bgb_analyse import cli, plugin

RELEASE = "e2f9453"
RECORDING = Path(__file__).with_name("recording.json")
MATCHES = 10_000

# Training an expert takes up to a minute on the larger games, so they get the studies without one.
HABITS = ["length.minutes.mean", "seat.gap", "lying.habit.typical"]


def case(design, players, metrics=None, **options):
    return {"design": design, "players": players, "metrics": metrics, "options": options}


CASES = {
    "liars_dice": case("liars_dice.md", 2),
    "liars_dice for four": case("liars_dice.md", 4),
    "wild ones": case("liars_dice.md", "2-3", HABITS, settings={"wild_ones": True}),
    "liar_liar": case("liar_liar.md", 4),
    "second edition": case("liar_liar.md", 4, HABITS, rules="liar_liar_second_edition.toml"),
    "canvas": case("canvas.md", 3),
    "pig": case("pig.md", "2-3"),
    "snakes": case("snakes.md", "2-3"),
    "smugglers_run": case("boards/smugglers_run.md", 3),
    "royal_goose": case("canvas.md", "2-3", rules="boards/royal_goose.rules.toml"),
    "beetle": case("plugins/beetle.md", "1-2", plugins="plugins/beetle.py"),
    "liars_die": case("plugins/liars_die.md", 2, plugins="plugins/liars_die.py"),
    "ferry_race": case("design-repo/designs/ferry_race.md", "3-4"),
    "tavern_cups": case("design-repo/designs/tavern_cups.md", "2-3", HABITS),
    "preset bluff": case("canvas.md", 3, HABITS, preset="bluff"),
    "preset liars-dice": case("canvas.md", 6, HABITS, preset="liars-dice"),
    "preset perudo": case("canvas.md", 3, HABITS, preset="perudo"),
    "preset chutes-and-ladders": case("canvas.md", "1-2", preset="chutes-and-ladders"),
    "preset goose": case("canvas.md", 2, preset="goose"),
    "preset liar-liar": case("canvas.md", 2, HABITS, preset="liar-liar"),
    "preset pig": case("canvas.md", 1, preset="pig"),
}

CHEAP = f"--effort quick --matches {MATCHES}"
LIARS_DIE = "examples/plugins/liars_die.md --plugin examples/plugins/liars_die.py"
BEETLE = "examples/plugins/beetle.md --plugin examples/plugins/beetle.py"
LENGTH = "--metric length.minutes.mean"

# The release's manual, each line with the flags that make it cheap: test_docs.py pays in full.
# The budget and sizes match those of the cases, so that most of the work is found in the cache.
COMMANDS = {
    "examples/liars_dice.md": f"{CHEAP} --players 4",
    "examples/canvas.md": f"{CHEAP} --players 3",
    "examples/boards/smugglers_run.md": f"{CHEAP} --players 3",
    LIARS_DIE: CHEAP,
    "explain examples/liars_dice.md": "",
    "explain examples/liars_dice.md --set dice=5 --set table.lie_rate=25%": "",
    "explain examples/liars_dice.md --preset perudo": "",
    "explain examples/boards/smugglers_run.md": "",
    "init examples/liars_dice.md": "",
    "init examples/canvas.md": "",
    "list blocks": "",
    "list metrics": "",
    "list presets": "",
    "list settings": "",
    "replay examples/liar_liar.md --seed 7": CHEAP,
    "replay examples/liars_dice.md --players 2 --seed 2": CHEAP,
    "replay examples/boards/smugglers_run.md --seed 7": CHEAP,
    f"replay {LIARS_DIE} --seed 3": CHEAP,
    "compare examples/liars_dice.md --set wild_ones=true": f"{CHEAP} --players 3 {LENGTH}",
    "compare examples/liar_liar.md --rules examples/liar_liar_second_edition.toml --players 4": (
        f"{CHEAP} {LENGTH}"
    ),
    f"compare {BEETLE} --players 1 --set legs=4": CHEAP,
    "sweep examples/liars_dice.md --vary dice=2..5 --target length.minutes.mean=10": (
        f"{CHEAP} --players 4"
    ),
    "sweep examples/liars_dice.md --vary dice=2..5 --vary wild_ones=false,true"
    " --players 4 --target length.minutes.mean=10": CHEAP,
    f"sweep {LIARS_DIE} --vary faces=4..8": CHEAP,
    "check examples/design-repo": CHEAP,
    "check examples/liars_dice.md --require 'seat.gap<=0.05 for 2 players'": f"{CHEAP} --players 2",
    f"check {BEETLE} --players 2 --require 'seat.gap<=0.05'": CHEAP,
}

# The manual promises these, and not all of them are fields.
ATTRIBUTES = {
    "Rules": ["title", "model", "basis", "settings", "not_modelled", "sentences"],
    "Comparison": ["before", "after", "changes"],
    "Sweep": ["points", "nearest"],
    "Check": ["exit_code", "designs"],
    "Plugin": ["title", "phrases", "lie", "tables"],
}
BUILT_BY_USERS = {"Options", "Figure", "InputError", "Chance", "Choice", "End", "Plugin"}


def rules_of(case, examples):
    """The model, basis and settings that `explain` gives, at the design's own table sizes."""
    words = ["explain", case["design"], "--json", "-"]
    for name, given in case["options"].items():
        if name == "settings":
            words += [f"--set={key}={json.dumps(value)}" for key, value in given.items()]
        else:
            words.append(f"--{name.replace('plugins', 'plugin')}={given}")
    with chdir(examples), redirect_stdout(io.StringIO()) as printed:
        assert cli.run(words) == 0
    rules = json.loads(printed.getvalue())
    settings = {name: [each["value"], each["source"]] for name, each in rules["settings"].items()}
    return {"model": rules["model"], "basis": rules["basis"], "settings": settings}


def figures_of(case, examples, seed=1):
    """Each figure as [method, value, low, high], by table size and metric."""
    options = bgb.Options(
        **case["options"], players=case["players"], effort="quick", matches=MATCHES, seed=seed
    )
    with chdir(examples):
        result = bgb.analyse(case["design"], options, metrics=case["metrics"])
    return {
        size: {
            name: [figure[part] for part in ("method", "value", "low", "high")]
            for name, figure in table["metrics"].items()
        }
        for size, table in bgb.result_document(result)["tables"].items()
    }


def outcome_of(command, examples):
    """The exit code, the files left behind and the JSON's shape, in a fresh copy of `examples`."""
    words = shlex.split(f"{command} {COMMANDS[command]}")
    words += ["--json", "out.json"] * (words[0] != "init")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(examples, "examples")
        before = _files()
        outcome = {"exit": cli.run(words), "files": sorted(_files() - before - {"out.json"})}
        if Path("out.json").exists():
            document = json.loads(Path("out.json").read_text("utf-8"))
            outcome |= {"schema_version": document["schema_version"], "json": shape(document)}
            if words[0] == "list":
                outcome["rows"] = sorted({_row_name(row) for row in document[words[1]]})
    return outcome


def _files():
    found = (path for path in Path().rglob("*.*") if path.is_file())
    return {path.as_posix() for path in found if not {"__pycache__", ".owners"} & {*path.parts}}


def _row_name(row):
    return next(row[key] for key in ("block", "metric", "setting", "preset") if key in row)


def shape(document):
    """The keys of each object, by its path, with the types that they hold other than null."""
    found = {}
    types = {dict: "object", list: "list", str: "text", bool: "bool"}

    def walk(value, path):
        if isinstance(value, list):
            for each in value:
                walk(each, f"{path}[]")
        elif isinstance(value, dict):
            # These are keyed by table size, metric or setting, which the cases cover.
            by_name = path.endswith(("settings", "tables", "metrics", "changes", "changes.*"))
            for key, each in value.items():
                key = "*" if by_name else key
                kind = "" if each is None else f":{types.get(type(each), 'number')}"
                found.setdefault(path, set()).add(key + kind)
                if key != "value":  # a setting's own, which may be a table
                    walk(each, f"{path}.{key}")

    walk(document, "$")
    return {path: sorted(keys) for path, keys in found.items()}


def python_surface():
    """Each public name, with its parameters, its attributes and what a subclass must define."""
    surface = {}
    for module in (bgb, plugin):
        for name in module.__all__:
            public = getattr(module, name)
            entry = surface[f"{module.__name__}.{name}"] = {}
            if inspect.isfunction(public) or name in BUILT_BY_USERS:
                entry["parameters"] = _parameters(public)
            if inspect.isclass(public):
                promised = [each for each in ATTRIBUTES.get(name, ()) if hasattr(public, each)]
                entry["attributes"] = sorted({*_fields(public), *promised})
    for name, method in inspect.getmembers(plugin.Plugin, inspect.isfunction):
        if not name.startswith("_"):
            surface[f"bgb_analyse.plugin.Plugin.{name}"] = {"parameters": _parameters(method)}
    surface["bgb_analyse.plugin.Plugin"]["abstract"] = sorted(plugin.Plugin.__abstractmethods__)
    return surface


def _fields(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return getattr(kind, "__struct_fields__", ())


def _parameters(function):
    """By name: its position or its kind, then its default if it has one."""
    found = {}
    for at, (name, each) in enumerate(inspect.signature(function).parameters.items()):
        found[name] = [at if each.kind <= each.POSITIONAL_OR_KEYWORD else each.kind.name.lower()]
        if each.default is not each.empty:
            plain = isinstance(each.default, int | float | str | tuple | None)
            found[name].append(repr(each.default) if plain else "...")
    return found


def flags():
    """For each command, its arguments by position and every spelling of its options."""
    context = click.Context(cli.commands, **cli.commands.context_settings)
    names = cli.commands.list_commands(context)
    commands = {"": cli.commands, **{n: cli.commands.get_command(context, n) for n in names}}
    found = {}
    for name, command in commands.items():
        own = found[f"bgb-analyse {name}".strip()] = {}
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for each in command.get_params(context):
            spellings = [*each.opts, *each.secondary_opts]
            if each in arguments:
                spellings = [f"argument {arguments.index(each) + 1}"]
            own |= dict.fromkeys(spellings, _traits(each))
    return found


def _traits(parameter):
    flag = getattr(parameter, "is_flag", False)
    traits = ["flag" if flag else "value", "required" if parameter.required else "optional"]
    if parameter.multiple or parameter.nargs < 0:
        traits.append("many")
    if not flag and isinstance(parameter.default, int | str):
        traits.append(f"default {parameter.default}")
    return traits + [f"takes {choice}" for choice in getattr(parameter.type, "choices", ())]


def _rounded(figure):
    method, *numbers = figure
    if method == "approximate":
        return [method]
    digits = 12 if method in ("exact", "bounded") else 6
    return [method, *(float(f"{x:.{digits}g}") for x in numbers[: 1 if method == "exact" else 3])]


def _written(value, indent="", taken=0):
    """JSON with as much on a line as fits."""
    flat, inner = json.dumps(value), indent + " "
    if taken + len(flat) < 100 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, dict):
        heads = {f"{inner}{json.dumps(key)}: ": each for key, each in value.items()}
        lines = [head + _written(each, inner, len(head)) for head, each in heads.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    lines = []
    for item in (_written(each, inner, len(inner)) for each in value):
        if lines and len(lines[-1]) + len(item) < 97:
            lines[-1] += f", {item}"
        else:
            lines.append(inner + item)
    return "[\n" + ",\n".join(lines) + f"\n{indent}]"


def record(examples):
    cases = {}
    for name, each in CASES.items():
        tables = {
            size: {metric: _rounded(figure) for metric, figure in figures.items()}
            for size, figures in figures_of(each, examples).items()
        }
        cases[name] = {**rules_of(each, examples), "tables": tables}
    return {
        "release": RELEASE,
        "python": python_surface(),
        "flags": flags(),
        "commands": {command: outcome_of(command, examples) for command in COMMANDS},
        "cases": cases,
    }


if __name__ == "__main__":
    source = Path(bgb.__file__).resolve().parents[1]
    if source == Path(__file__).resolve().parents[2]:
        sys.exit(f"Record from a copy of {RELEASE} on PYTHONPATH, and not from this checkout.")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["BGB_CACHE_DIR"] = cache
        RECORDING.write_text(_written(record(source / "examples")) + "\n", encoding="utf-8")
