"""Make a model of a rule script. Nothing here imports numpy."""

import ast
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.metrics import Metric, side_name
from bgb_analyse.analysis.model import Model
from bgb_analyse.common import limits
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design
from bgb_analyse.models.script.assumed import paces_and_habits
from bgb_analyse.models.script.skeleton import is_placeholder
from bgb_analyse.rules.setting import CHANCE, FLAG, Schema, Setting, Values, one_of, table_of, whole
from bgb_analyse.rules.shared import PLAYERS, SECONDS, STRONG, sizes_value
from bgb_analyse.rules.spec import SCRIPT, ConflictError, ModelSpec, Reading, ScriptText, Settled

if TYPE_CHECKING:
    from bgb_analyse.analysis.interface import Game
    from bgb_analyse.language.heading import ScriptSetting
    from bgb_analyse.language.script import Script

_NO_TURNS = "The script has no turns(…) or turn(…), so a match counts no turns."
_OPEN_DRAW = (
    "Line {} of the script shows everyone the item that it draws. To keep it secret, use deal, or "
    'give draw a seen_by. If it is meant to be seen, write seen_by="all".'
)
_OWN_ODDS = "it does nothing: the script's own odds (usually=…) say how often players lie"
_PLACEHOLDER = (
    "These figures are not your game's: {} still holds the placeholder that init --script wrote. "
    "Put your own rules in it."
)


def script_spec(source: ScriptText, guesses: Mapping[str, Sequence[Any]] = {}) -> ModelSpec:
    """The settings of one script. `guesses` are other plausible values, by setting."""
    from bgb_analyse.language.syntax import parse

    script = script_of(source)
    assumed = paces_and_habits(parse(source.text)[0])
    own = (
        Setting(
            each.name,
            _schema(each),
            _default(each),
            each.help,
            (*guesses.get(each.name, ()),),
            is_rule=each.name not in assumed,
        )
        for each in script.settings
    )
    return ModelSpec(
        name=SCRIPT,
        summary=script.title,
        settings=(
            replace(PLAYERS, default=sizes_value(script.sizes)),
            *own,
            *table_and_pace(
                chooses=script.chooses,
                throws=script.throws,
                claims=script.claims,
                habits=script.habits_of_claiming,
            ),
        ),
        read=partial(_read, source),
        sketch=partial(_read, source),  # a canvas with a script needs no sketch
        describe=lambda values: source.lines,
        check=partial(_check_tables, script),
        sizes=lambda values: script.sizes,
        script=source,
        caveats=(_NO_TURNS,) * (not script.counts_turns),
    )


def script_model(spec: ModelSpec, source: ScriptText) -> Model:
    """The model that plays one script."""
    from bgb_analyse.language.syntax import parse

    script, (tree, _) = script_of(source), parse(source.text)
    metrics = counted_metrics(script.tallies)
    # Comments, layout and the opening docstring are prose, and cost no new analysis.
    statements = [*map(ast.dump, tree.body[bool(ast.get_docstring(tree)) :])]
    version = hashlib.sha256(ascii(statements).encode()).hexdigest()
    return Model(spec, partial(_game, script), metrics, version)


def script_of(source: ScriptText) -> "Script":
    """The script, checked. Only now is the language loaded."""
    from bgb_analyse.language.script import read_script

    return read_script(source.text, source.path, source.first_line)


def counted_metrics(ids: Iterable[str]) -> list[Metric]:
    """The metrics of some tallies and sides."""
    metrics = []
    for metric in ids:
        kind, name, *_ = [*metric.split("."), ""]
        if kind == "tally":
            label = f"Average count of “{name.replace('_', ' ')}” in a match"
            metrics.append(Metric(metric, "count", label, ("matches", "chain")))
        elif kind == "side":
            label = f"Win chance of {side_name(metric)}"
            metrics.append(Metric(metric, "chance", label, ("matches", "chain")))
            metrics.append(
                Metric(f"{metric}.strong", "chance", f"{label} (among strong players)", ["adapted"])
            )
    return metrics


def table_and_pace(
    *, chooses: bool = True, throws: bool = True, claims: bool = True, habits: bool = False
) -> list[Setting]:
    """The settings that every script has. `habits` are its own, of claiming."""
    return [
        Setting(
            "table.style",
            one_of("typical", "trusting", "suspicious", "strong", "random"),
            "typical",
            "Who sits in every seat for the figures of length and fairness",
            applies=lambda _: chooses,
        ),
        replace(STRONG, applies=lambda _: chooses),
        Setting(
            "table.lie_rate",
            CHANCE,
            0.35,
            "How often a typical player lies, when an honest claim is open to them",
            applies=lambda _: claims and not habits,
            why_idle=_OWN_ODDS if claims else Setting.why_idle,
        ),
        Setting("pace.throw", SECONDS, 5, "Seconds for a throw or draw", applies=lambda _: throws),
        Setting("pace.decision", SECONDS, 8, "Seconds for a choice", applies=lambda _: chooses),
    ]


def _game(script: "Script", values: Values, players: int, budget: Budget) -> "Game[Any]":
    from bgb_analyse.models.script.script_game import ScriptGame

    return ScriptGame(script, values, players, budget)


def _schema(setting: "ScriptSetting") -> Schema:
    if isinstance(setting.default, bool):
        return FLAG
    if not setting.between:
        return one_of(*setting.among)
    least, most = setting.between
    number = whole(least, limits.SCRIPT_NUMBER if isinstance(most, str) else most)
    if not setting.is_table:
        return number
    words = "a table from numbers to numbers, such as {4 = 14, 17 = 7}"
    keys = {"propertyNames": {"pattern": "^(0|-?[1-9][0-9]{0,8})$"}, "description": words}
    return {**table_of(number), **keys, "maxProperties": limits.SCRIPT_ITEMS // 2}


def _default(setting: "ScriptSetting") -> object:
    value = setting.default
    return {str(key): item for key, item in value} if isinstance(value, tuple) else value


def _check_tables(script: "Script", values: Values) -> None:
    for each in script.settings:
        if each.is_table and each.between:
            least, most = each.between
            most = values[most] if isinstance(most, str) else most
            for key, item in values[each.name].items():
                if not least <= min(int(key), item) <= max(int(key), item) <= most:
                    message = f"In {each.name}, {key} = {item} goes outside {least} to {most}."
                    raise ConflictError(message, each.name)


def _read(source: ScriptText, design: Design) -> Reading:
    """A designer's own script states its settings, and the design's text is not read."""
    script = script_of(source)
    stated = {}
    for each in script.settings:
        quote = shortened(source.lines[each.line - source.first_line])
        stated[each.name] = (
            Settled(_default(each), "stated", each.line, quote)
            if source.path == design.path
            else Settled(_default(each), "stated", origin=f"{source.origin}, line {each.line}")
        )
    stated["players"] = Settled(sizes_value(script.sizes), "stated", origin=source.origin)
    warnings = (_PLACEHOLDER.format(source.origin),) * is_placeholder(source.text)
    warnings += tuple(_OPEN_DRAW.format(line) for line in script.open_draws[:1])
    return Reading("configured", stated, warnings=warnings)
