"""A design with the edits that are not yet saved, and saving them.

The browser holds the edits and sends all of them with each request, so the server forgets nothing.
"""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import Literal

from msgspec import Struct, field

from bgb_analyse.analysis.budget import Effort
from bgb_analyse.api.companions import companions
from bgb_analyse.api.init import NewFile, new_file
from bgb_analyse.api.options import Options
from bgb_analyse.api.repository import is_blank
from bgb_analyse.api.understand import explain
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import guard_inputs, write_file
from bgb_analyse.common.text import read_text
from bgb_analyse.design import load_design
from bgb_analyse.design.scripts import looks_like_a_script, script_names, scripts_beside
from bgb_analyse.rules.editing import with_settings
from bgb_analyse.rules.overrides import parse_value, rules_file_for
from bgb_analyse.rules.settle import Rules
from bgb_analyse.workbench.recent import Recent, digest

Part = Literal["settings", "script"]

_read: Recent[Rules] = Recent(16)


class Edits(Struct, frozen=True, kw_only=True):
    """What the page has changed."""

    settings: dict[str, str] = field(default_factory=dict)
    """By dotted name, each as it would be typed after `--set`."""
    script: str | None = None
    seen: dict[Part, str] = field(default_factory=dict)
    """The stamp of each part's file when its editing began."""
    players: int | None = None
    effort: Effort | None = None


@dataclass(frozen=True)
class Draft:
    """`options` are those that `serve` was started with."""

    path: Path
    options: Options
    edits: Edits

    @property
    def files(self) -> dict[Part, Path]:
        """Where each part is saved. A script that stands alone is its own file."""
        is_script = load_design(self.path).shape == "script"
        own = [self.path] if is_script else scripts_beside(self.path) or script_names(self.path)
        return {"settings": rules_file_for(self.path), "script": own[0]}

    @property
    def stamps(self) -> dict[str, str]:
        """A digest of the design, and of each part's file."""
        return {part: _stamp(path) for part, path in [("design", self.path), *self.files.items()]}

    @property
    def edited(self) -> list[Part]:
        """The parts that Save would write."""
        script: list[Part] = [] if self.edits.script is None else ["script"]
        return [*script, "settings"] if self.edits.settings else script

    @property
    def changed_outside(self) -> list[str]:
        """The files that are not as they were when their editing began."""
        files, seen = self.files, self.edits.seen
        return [files[part].name for part in self.edited if seen.get(part) != _stamp(files[part])]

    @property
    def flags(self) -> Options:
        """The options with the edits to settings, as a command would give them."""
        settings = {name: parse_value(text) for name, text in self.edits.settings.items()}
        effort = self.edits.effort or self.options.effort
        return replace(self.options, settings=settings, effort=effort)

    def without(self, *parts: Part) -> "Draft":
        """With those parts as they are saved."""
        settings = {} if "settings" in parts else self.edits.settings
        script = None if "script" in parts else self.edits.script
        edits = Edits(settings=settings, script=script, effort=self.edits.effort)
        return replace(self, edits=edits)

    def key(self, options: Options) -> str:
        """The same for all drafts that give the same report."""
        plugins = [_stamp(Path(plugin)) for plugin in options.plugins]
        return digest(self.path, self.stamps, plugins, self.edits.script, options)

    def rules(self, options: Options | None = None) -> Rules:
        """The game with its edits. Reading one may take a third of a second, so it is kept."""
        key = self.key(options := options or self.flags)
        return _read.get(key) or _read.keep(key, self._rules(options))

    def _rules(self, options: Options) -> Rules:
        if self.edits.script is None:
            return explain(self.path, options)
        file = self.files["script"]
        if not looks_like_a_script(self.edits.script):  # the design would be played without it
            raise InputError("A script starts with game(…). Write that first.", path=file, line=1)
        with self._rehearsed({file: self.edits.script}) as copy:
            rules = explain(copy, options)
        return replace(rules, design=replace(rules.design, path=self.path))

    def script(self) -> NewFile:
        """The text that editing starts from: the design's own script, or the one `init` writes."""
        own, fence = self.files["script"], load_design(self.path).script
        if own == self.path or scripts_beside(self.path):
            return NewFile(read_text(own))
        if fence:
            return NewFile(dedent(fence.text), ("Once saved, this comes before the design's own.",))
        return new_file(self.path, self.options, script=True)

    def save(self) -> list[str]:
        """Write all that was edited or, unless it all plays as it was shown, nothing."""
        if names := self.changed_outside:
            raise InputError(
                f"{' and '.join(names)} changed outside the workbench, so nothing was saved.",
                "Your edits are still here. Undo them to start from the file as it is now.",
            )
        shown, files = self.rules(), self.files
        texts = {} if self.edits.script is None else {files["script"]: self.edits.script}
        if self.edits.settings:
            path = files["settings"]
            old = read_text(path) if path.exists() and not is_blank(path) else ""
            texts[path] = with_settings(old, self.flags.settings, path)
        with self._rehearsed(texts) as copy:
            saved = explain(copy, self.options)
        if (saved.values, saved.minutes) != (shown.values, shown.minutes):
            raise InputError(
                f"{files['settings'].name} would not give these settings, so nothing was saved. "
                "Make the change in that file yourself."
            )
        for path in texts:
            if path.exists() and not os.access(path, os.W_OK):
                raise InputError("This file is read-only, so nothing was saved.", path=path)
            guard_inputs(path, [self.path] * (shown.design.shape != "script"))
        for path, text in texts.items():
            line_end = "\r\n" if path.is_file() and b"\r\n" in path.read_bytes() else "\n"
            write_file(path, text.replace("\n", line_end).encode(errors="replace"))
        return [path.name for path in texts]

    @contextmanager
    def _rehearsed(self, texts: Mapping[Path, str]) -> Iterator[Path]:
        """A copy of the design with these files beside it, to be read just as saved ones are."""
        with TemporaryDirectory() as scratch:
            own = companions(self.path)
            for path in (self.path, *own):
                shutil.copyfile(path, Path(scratch, path.name))
            for path, text in texts.items():
                if path.exists() and path not in (self.path, *own):
                    raise InputError("This file is no script. Rename it first.", path=path)
                write_file(Path(scratch, path.name), text.encode(errors="replace"))
            yield Path(scratch, self.path.name)


def _stamp(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return sha256(file.read(limits.FILE_BYTES + 1)).hexdigest()[:16]
