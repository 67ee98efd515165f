"""A plugin's class and file, and errors that point into them."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.plugin import Plugin, declared_settings
from bgb_analyse.rules.setting import Values

PLUGIN_ERRORS = (Exception, SystemExit)
"""All that a plugin's code may raise, short of Ctrl-C."""


@dataclass(frozen=True)
class Source:
    """A plugin's class and the file that holds it."""

    plugin: type[Plugin[Any]]
    path: Path

    def make(self, values: Values, players: int) -> Plugin[Any]:
        """The plugin with its own settings from among these."""
        settings = {name: values[name] for name in declared_settings(self.plugin)}
        try:
            return self.plugin(players, **settings)
        except PLUGIN_ERRORS as error:
            raise crash(error, self.path) from error

    def defines(self, method: str) -> bool:
        """Whether the plugin has its own version of an optional method."""
        return getattr(self.plugin, method) is not getattr(Plugin, method)

    def fault(self, message: str, *details: str, method: str = "") -> InputError:
        """An error in what the plugin declares, or in what one of its methods gave."""
        code = getattr(getattr(self.plugin, method, None), "__code__", None)
        line = code.co_firstlineno if code and _same(code.co_filename, self.path) else None
        message = f"The plugin {self.plugin.__name__} {message}"
        return InputError(message, *details, path=self.path, line=line)


def crash(error: BaseException, path: Path, *details: str) -> InputError:
    """An error that the plugin's code raised, at the last line of its file that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if _same(frame.filename, path)]
    cause = str(error)
    if isinstance(error, SyntaxError) and _same(error.filename or "", path):
        lines, cause = [error.lineno], error.msg
    cause = ": ".join(filter(None, (type(error).__name__, shortened(cause).rstrip("."))))
    message = f"The plugin failed with {cause}. Mend its code."
    return InputError(message, *details, path=path, line=lines[-1] if lines else None)


def quoted(label: str, value: object) -> str:
    """A line of detail, such as the state that shows a fault."""
    try:
        return f"{label}: {shortened(repr(value), 400)}"
    except PLUGIN_ERRORS:
        return f"{label}: a {type(value).__name__} that cannot be shown"


def _same(filename: str, path: Path) -> bool:
    return Path(filename).resolve() == path.resolve()
