"""Check what a plugin declares, and make a model of it. Nothing here imports numpy."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.model import Model
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import bare_words
from bgb_analyse.design.design import Design
from bgb_analyse.models.plugin.source import PLUGIN_ERRORS, Source, crash
from bgb_analyse.plugin import Declared, Plugin, declared_settings
from bgb_analyse.rules.setting import FLAG, Schema, Setting, Values, number, one_of, whole
from bgb_analyse.rules.shared import SECONDS, SHARED_SETTINGS
from bgb_analyse.rules.spec import Mismatch, ModelSpec, Reading

if TYPE_CHECKING:
    from bgb_analyse.analysis.interface import Game

_NAME = re.compile(r"[a-z][a-z0-9-]*")
_SUBTITLE = re.compile(r" [-–—]+ |—|: ")
_OUR_STYLES = ("random", "honest", "strong", "perfect")
_TAKEN = {"table", "pace", *(setting.name for setting in SHARED_SETTINGS)}
_TAKEN |= {*vars(Plugin), *inspect.get_annotations(Plugin)}


def plugin_model(source: Source, version: str) -> Model:
    """The model that plays a plugin's game."""
    for check in (_check_methods, _check_identity, _check_tables):
        check(source)
    plugin = source.plugin
    own = [_setting(source, name, each) for name, each in declared_settings(plugin).items()]
    spec = ModelSpec(
        name=plugin.name,
        summary=f"{plugin.title or plugin.name}, from the plugin {source.path.name}",
        settings=(*own, *_table_and_pace(source)),
        read=partial(_read, source),
        describe=partial(_describe, source),
        check=partial(_describe, source),
        sizes=lambda values: range(min(plugin.sizes), max(plugin.sizes) + 1),
        notes=tuple(_notes(source)),
    )
    return Model(spec, partial(_game, source), version=version)


def _notes(source: Source) -> Iterator[str]:
    yield (
        f"The plugin {source.path.name} supplied the rules. Edits to the design's steps are not "
        "read: change a setting or the plugin."
    )
    if source.defines("view") and not source.plugin.tables:
        yield "The plugin names no tables, so a “typical” player here chooses at random."


def _game(source: Source, values: Values, players: int, budget: Budget) -> "Game[Any]":
    from bgb_analyse.models.plugin.game import PluginGame

    return PluginGame(source, values, players, budget)


def _read(source: Source, design: Design) -> Reading | Mismatch | None:
    plugin = source.plugin
    if not plugin.title or not _has_title(design, plugin.title):
        return None
    steps = bare_words(" ".join(map(str, design.steps)))
    if missing := [phrase for phrase in plugin.phrases if bare_words(phrase) not in steps]:
        return Mismatch(
            f"This is not the {plugin.title} that the plugin {source.path.name} plays.",
            tuple(f"Missing from the steps: “{phrase}”" for phrase in missing),
        )
    return Reading("configured")


def _has_title(design: Design, title: str) -> bool:
    return bare_words(title) in (
        bare_words(design.title),
        bare_words(_SUBTITLE.split(design.title)[0]),
    )


def _describe(source: Source, values: Values) -> Sequence[str]:
    plugin = source.make(values, min(source.plugin.sizes))
    try:
        sentences = plugin.rules()
    except PLUGIN_ERRORS as error:
        raise crash(error, source.path) from error
    if not _are_texts(sentences):
        raise source.fault("needs `rules` to return a list of sentences.", method="rules")
    return sentences


def _check_methods(source: Source) -> None:
    plugin = source.plugin
    if missing := sorted(plugin.__abstractmethods__):
        raise source.fault(f"has no method `{missing[0]}`. Define rules, start, at and after.")
    for attribute, method in (("lie", "is_lie"), ("tables", "habit")):
        if bool(getattr(plugin, attribute)) != source.defines(method):
            raise source.fault(f"has only one of `{attribute}` and `{method}`. Give it both.")
        if source.defines(method) and not source.defines("view"):
            raise source.fault(f"has `{method}` but no method `view`. Define it.")


def _check_identity(source: Source) -> None:
    plugin = source.plugin
    name, sizes = getattr(plugin, "name", None), getattr(plugin, "sizes", None)
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise source.fault('needs a `name` in lower case, such as name = "my-game".')
    counts = list(sizes[: limits.PLAYERS + 1]) if isinstance(sizes, range | list | tuple) else []
    playable = range(1, limits.PLAYERS + 1)
    if not counts or any(type(count) is not int or count not in playable for count in counts):
        raise source.fault(f"needs `sizes` from 1 to {limits.PLAYERS}, such as sizes = [2, 3, 4].")
    if len(set(counts)) != max(counts) - min(counts) + 1:
        raise source.fault("has a gap in `sizes`. List every size from the least to the most.")
    if not isinstance(plugin.title, str) or not isinstance(plugin.lie, str):
        raise source.fault("has a `title` or `lie` that is not text. Write it in quotes.")
    if (plugin.title or plugin.phrases) and not (plugin.title and _are_texts(plugin.phrases)):
        raise source.fault("needs both a `title` and a list of `phrases` to know its design by.")


def _check_tables(source: Source) -> None:
    if not (tables := source.plugin.tables):
        return
    if not isinstance(tables, Mapping) or not _are_texts([*tables, *tables.values()]):
        raise source.fault('needs `tables` in the form {"typical": "How they play."}.')
    if "typical" not in tables:
        raise source.fault("has no table named 'typical'. Give one of `tables` that name.")
    for name in tables:
        if name in _OUR_STYLES or not _NAME.fullmatch(name):
            ours = ", ".join(_OUR_STYLES)
            raise source.fault(f"has a table {name!r}. Use a lower-case name other than {ours}.")


def _are_texts(texts: object) -> bool:
    listed = isinstance(texts, Sequence) and not isinstance(texts, str) and list(texts)
    return bool(listed and all(isinstance(text, str) and text.strip() for text in listed))


def _setting(source: Source, name: str, declared: Declared) -> Setting:
    if name in _TAKEN:
        raise source.fault(f"has a setting `{name}`, a name that is taken. Choose another.")
    if not (schema := _schema(declared)):
        raise source.fault(
            f"gives no range for the setting `{name}`. A number needs between=(least, most), "
            'and a word among=["this", "that"].'
        )
    setting = Setting(name, schema, declared.default, str(declared.help))
    try:
        setting.accept(declared.default)
    except InputError as error:
        raise source.fault(f"has a default out of range: {error.message}") from None
    return setting


def _schema(declared: Declared) -> Schema | None:
    match declared.default, declared.between:
        case bool(), _:
            return FLAG
        case int(), (int(least), int(most)):
            return whole(least, most)
        case int() | float(), (int() | float() as low, int() | float() as high):
            return number(low, high)
        case str(), _ if _are_texts(declared.among):
            return one_of(*declared.among)
    return None


def _table_and_pace(source: Source) -> list[Setting]:
    chooses = source.defines("view")
    styles = dict.fromkeys(("typical", *source.plugin.tables, "random", "perfect"))
    return [
        Setting(
            "table.style",
            one_of(*styles) if chooses else one_of("typical", "random"),
            "typical",
            "Who sits in every seat for the figures of length and fairness",
            applies=lambda values: chooses,
        ),
        Setting("pace.throw", SECONDS, 5, "Seconds for a throw or a draw"),
        Setting("pace.decision", SECONDS, 8, "Seconds for a choice", applies=lambda _: chooses),
    ]
