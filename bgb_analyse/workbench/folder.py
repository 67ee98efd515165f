"""The folder that is served: its designs, what may be added to it, and its bounds."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bgb_analyse.api.companions import DESIGN_SUFFIXES, companion_names, owner_names, save_family
from bgb_analyse.api.repository import text_files
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.common.files import write_file
from bgb_analyse.design import load_design
from bgb_analyse.design.design import Design
from bgb_analyse.design.links import is_link
from bgb_analyse.design.scripts import is_script_name
from bgb_analyse.models import MODELS
from bgb_analyse.models.script.library.download import download
from bgb_analyse.rules.presets import Preset
from bgb_analyse.rules.spec import SCRIPT

_LONGEST_STEM = 60


def library() -> dict[str, Preset]:
    """Every game to start from, by `model/preset`: two models may each have a game of one name."""
    presets = ((model.spec.name, each) for model in MODELS for each in model.spec.presets.values())
    return {f"{model}/{preset.name}": preset for model, preset in presets}


@dataclass(frozen=True)
class Folder:
    """Every file that the workbench reads or writes is named through this."""

    root: Path
    """As it was typed, so that the commands that are shown run where `serve` was run."""

    def design(self, name: str) -> Path:
        """The path of a design, if it and all that is read with it lie within the folder."""
        path = self.root / name
        named_so = path.suffix.lower() in DESIGN_SUFFIXES and not is_link(path)
        if not (named_so and self._holds(path) and os.path.isfile(path)):  # noqa: PTH113
            raise InputError("There is no such design in this folder. Pick one from the list.")
        earlier_saves = path.parent.glob("*.[rR][uU][lL][eE][sS]*") if save_family(path) else ()
        for beside in (*companion_names(path), *earlier_saves):
            if not self._holds(beside):
                raise InputError(
                    f"{beside.name} is a link to a file outside this folder, which the workbench "
                    "does not reach. Put a copy in its place."
                )
        return path

    def designs(self) -> Iterator[tuple[str, Design]]:
        """Each by name. Notes are passed over, and so is a script that belongs to a design."""
        for path in text_files(self.root):
            name = path.relative_to(self.root).as_posix()
            if not (is_script_name(path) and any(map(Path.exists, owner_names(path)))):
                with suppress(InputError):
                    design = load_design(self.design(name))
                    yield from [(name, design)] * _is_a_game(design)

    def add_file(self, name: str, data: bytes) -> str:
        """Keep a copy of a dropped file, and give its name here."""
        typed = Path(re.split(r"[/\\]", name)[-1])
        if typed.suffix.lower() not in DESIGN_SUFFIXES:
            raise InputError(
                f"{typed.name[:80]} is no design. Drop the .md file that boardgameBuilder saved, "
                "or a .rules script."
            )
        stem = re.sub(r"[^\w ()+,'-]", "-", typed.stem)[:_LONGEST_STEM].strip(" -") or "design"
        suffix = ".rules" if is_script_name(typed) else typed.suffix
        with TemporaryDirectory() as scratch:
            write_file(copy := Path(scratch, stem + suffix), data)
            try:
                is_a_game = _is_a_game(load_design(copy))
            except InputError as error:
                error.path = Path(typed.name)
                raise
        if not is_a_game:
            raise InputError(
                f"{typed.name[:80]} holds no game. In boardgameBuilder, use Save game or download "
                "a known one."
            )
        return self._add(stem.removesuffix("-rules") if suffix == ".rules" else stem, suffix, data)

    def add_link(self, link: str) -> str:
        """Keep a share link's canvas as a design. Nothing is fetched."""
        if not is_link(Path(link)):
            raise InputError("That is no share link. Copy it from the builder's Play screen.")
        design = load_design(Path(link))
        return self._add(design.path.name, ".md", design.text.encode())

    def add_from_library(self, game: str) -> str:
        """Keep a copy of a library game's script, or a design that names a preset."""
        if not (preset := library().get(game)):
            raise InputError(unknown("game", game, library()))
        if game.startswith(f"{SCRIPT}/"):
            return self._add(preset.name, ".rules", download(preset.name).script.text.encode())
        title = preset.name.replace("-", " ").title()
        text = f'# {title}\n\n```bgb-analyse\npreset = "{preset.name}"\n```\n'
        return self._add(preset.name, ".md", text.encode())

    def _add(self, stem: str, suffix: str, data: bytes) -> str:
        """Under a stem that no file has: a namesake would lend its rules, or be given new ones."""
        stems = {path.name.partition(".")[0].casefold() for path in self.root.iterdir()}
        for free in (stem + f"-{n}" * (n > 1) for n in count(1)):
            path = self.root / (free + suffix)
            if free.casefold() not in stems:
                write_file(path, data)
                break
            is_alone = self._holds(path) and not any(map(os.path.lexists, companion_names(path)))
            if is_alone and path.is_file() and path.read_bytes() == data:
                break
        return path.name

    def _holds(self, path: Path) -> bool:
        with suppress(OSError, ValueError, RuntimeError):
            return path.resolve().is_relative_to(self.root.resolve())
        return False


def _is_a_game(design: Design) -> bool:
    return design.shape != "plain" or bool(design.fence or design.script)
