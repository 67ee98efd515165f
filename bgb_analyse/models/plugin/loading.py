"""Load plugins: from files named on the command line, and from installed packages.

These are the only two ways in. Nothing that a design or a rules file says ever reaches here.
"""

import ast
import hashlib
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import resolve_name
from os import PathLike
from pathlib import Path
from traceback import walk_tb
from types import ModuleType

from bgb_analyse.analysis.model import Model
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import read_text, shortened
from bgb_analyse.models.plugin.declaration import plugin_model
from bgb_analyse.models.plugin.source import PLUGIN_ERRORS, Source, crash
from bgb_analyse.plugin import Plugin

GROUP = "bgb_analyse.plugins"

_LOG = logging.getLogger(__name__)
_NOT_THE_PLUGINS = sys.stdlib_module_names | {"bgb_analyse"}


def with_plugins(
    built_in: Iterable[Model], paths: Iterable[str | PathLike[str]]
) -> dict[str, Model]:
    """Every model by name: those of these files, then installed ones, then those built in."""
    ours = {model.spec.name: model for model in built_in}
    models: dict[str, Model] = {}
    for path in paths:
        for model in from_files([path]):
            name = model.spec.name
            if name in ours or models.setdefault(name, model) is not model:
                message = f"Another model is already named '{name}'. Give this one another name."
                raise InputError(message, path=Path(path))
    for model in installed(frozenset(ours)):
        models.setdefault(model.spec.name, model)
    return models | ours


def from_files(paths: Iterable[str | PathLike[str]]) -> list[Model]:
    """The models that these files define. A file runs again only if it has been edited."""
    files = [Path(path) for path in paths]
    return [model for path in files for model in _run(read_text(path), path.resolve())]


@cache
def installed(taken: frozenset[str]) -> tuple[Model, ...]:
    """The models of installed packages. A broken one is left out, with one line of warning."""
    models: list[Model] = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        try:
            models += _load_entry(entry, taken)
        except InputError as error:
            why = shortened("".join(filter(str.isprintable, str(error))), 400)
            _LOG.warning("The installed plugin %r is left out. %s", entry.name, why)
    return tuple(models)


@cache
def _run(text: str, path: Path) -> tuple[Model, ...]:
    # Compiled from the text that is hashed, so that stale bytecode cannot stand in for it.
    digest = hashlib.sha256(f"{path}{text}".encode(errors="replace")).hexdigest()
    module = ModuleType(f"bgb_plugin_{digest}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    except PLUGIN_ERRORS as error:
        raise crash(error, path) from error
    return _models(module, path, _version(module, text))


def _load_entry(entry: EntryPoint, taken: frozenset[str]) -> tuple[Model, ...]:
    try:
        found = entry.load()
        module = sys.modules[getattr(found, "__module__", entry.module)]
        path = Path(module.__file__ or entry.module)
        version = _version(module, path.read_text("utf-8", "replace"))
    except PLUGIN_ERRORS as error:
        ran = [frame for frame, _ in walk_tb(error.__traceback__)]
        own = (
            each.f_code.co_filename
            for each in ran
            if each.f_globals.get("__name__") == entry.module
        )
        raise crash(error, Path(next(own, entry.module))) from error
    models = _models(found, path, version)
    if clashes := taken & {model.spec.name for model in models}:
        raise InputError(f"A built-in model is already named '{min(clashes)}'.", path=path)
    return models


def _models(found: object, path: Path, version: str) -> tuple[Model, ...]:
    """A model for a class, or for each plugin that a module defines, less nameless bases."""
    members = vars(found).values() if isinstance(found, ModuleType) else [found]
    classes = [
        member
        for member in dict.fromkeys(each for each in members if isinstance(each, type))
        if issubclass(member, Plugin)
        and (not isinstance(found, ModuleType) or member.__module__ == found.__name__)
    ]
    games = [each for each in classes if hasattr(each, "name") or not each.__subclasses__()]
    if not games:
        message = "There is no plugin here. Define a subclass of bgb_analyse.plugin.Plugin."
        raise InputError(message, path=path)
    return tuple(plugin_model(Source(game, path), version) for game in games)


def _version(module: ModuleType, text: str) -> str:
    """A hash of the plugin's source and of what it imports, going no deeper into libraries."""
    package = module.__name__.partition(".")[0]
    texts, waiting = {module.__name__: text}, [module]
    while waiting:
        importer = waiting.pop()
        for name in _imports(importer, texts[importer.__name__]):
            other, top = sys.modules.get(name), name.partition(".")[0]
            if not other or other.__name__ in texts or top in _NOT_THE_PLUGINS:
                continue
            with suppress(OSError, AttributeError):
                file = Path(other.__file__ or "")
                texts[other.__name__] = file.read_text("utf-8", "replace")
                if file.suffix == ".py" and (top == package or "site-packages" not in file.parts):
                    waiting.append(other)
    return hashlib.sha256(repr(list(texts.values())).encode()).hexdigest()


def _imports(module: ModuleType, text: str) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), module.__package__)
                yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
