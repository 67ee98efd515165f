"""A folder of designs: which files to check, and what `bgb-analyse.toml` asks of them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from bgb_analyse.analysis.requirements import Requirement, parse_requirement, read_requirement
from bgb_analyse.api.companions import DESIGN_SUFFIXES, is_rules_file
from bgb_analyse.api.git import located
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.common.text import read_text
from bgb_analyse.rules.overrides import Layer, parse_toml
from bgb_analyse.rules.setting import FLAG, TEXT, Setting, either, list_of
from bgb_analyse.rules.shared import SHARED_SETTINGS

POLICY_FILE = "bgb-analyse.toml"

_EXCUSE = {
    "type": "object",
    "properties": {"designs": either(TEXT, list_of(TEXT, 1, 200)), "rule": TEXT, "reason": TEXT},
    "required": ["designs", "rule", "reason"],
    "additionalProperties": False,
    "description": "a table with designs, rule and reason",
}

_POLICY_SETTINGS = {
    setting.name: setting
    for setting in (
        *(setting for setting in SHARED_SETTINGS if setting.name == "require"),
        Setting("allow_partial", FLAG, False, "Pass designs with steps that were not understood"),
        Setting("exclude", list_of(TEXT, 0, 200), [], "Files and folders that are not searched"),
        Setting("excuse", list_of(_EXCUSE, 0, 200), [], "Designs that a requirement spares"),
    )
}


@dataclass(frozen=True)
class Excuse:
    """Some designs that are not held to one of the repository's requirements."""

    designs: Sequence[str]
    rule: Requirement
    reason: str

    def covers(self, requirement: Requirement) -> bool:
        """Whether that is the rule. Table sizes need be named only to tell two apart."""
        return self.rule.in_100 == requirement.in_100 and self.rule.sizes in ((), requirement.sizes)


@dataclass(frozen=True)
class Policy:
    """What a `bgb-analyse.toml` says. It is data only, and names no code and no output."""

    folder: Path = Path()
    requirements: tuple[Requirement, ...] = ()
    allow_partial: bool = False
    exclude: Sequence[str] = ()
    excuses: tuple[Excuse, ...] = ()

    def excludes(self, path: Path) -> bool:
        """Whether a search leaves a file out."""
        return self._matches(path, self.exclude)

    def asked_of(self, design: Path) -> tuple[Requirement, ...]:
        """The requirements, with those marked from which this design is excused."""
        reasons = {
            requirement: f"excused in {POLICY_FILE}: {excuse.reason.rstrip('. ')}"
            for excuse in self.excuses
            if self._matches(design, excuse.designs)
            for requirement in filter(excuse.covers, self.requirements)
        }
        return tuple(replace(each, excuse=reasons.get(each, "")) for each in self.requirements)

    def idle_patterns(self) -> list[str]:
        """Those of its excuses that match no file."""
        patterns = dict.fromkeys(pattern for excuse in self.excuses for pattern in excuse.designs)
        files = list(text_files(self.folder)) if patterns else []
        return [each for each in patterns if not any(self._matches(f, [each]) for f in files)]

    def _matches(self, path: Path, patterns: Sequence[str]) -> bool:
        """Whether a pattern matches the path, or a folder above it, from the policy's folder."""
        if not patterns:
            return False
        inner = located(path).relative_to(self.folder)
        names = [part.as_posix() for part in (inner, *inner.parents[:-1])]
        patterns = [pattern.removeprefix("./").strip("/") for pattern in patterns]
        return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


def policy_file(design: Path) -> Path | None:
    """The nearest `bgb-analyse.toml` beside a design or above it, within its git repository."""
    for folder in located(design).parents:
        if (folder / POLICY_FILE).is_file():
            return folder / POLICY_FILE
        if (folder / ".git").exists():
            break
    return None


def read_policy(path: Path | None) -> Policy:
    """Read a `bgb-analyse.toml`; with none, nothing is asked."""
    if not path:
        return Policy()
    text = "" if is_blank(path) else read_text(path)
    layer = Layer(parse_toml(text, path), path.name, path, text)
    values: dict[str, Any] = {}
    for setting, value, _ in layer.entries(_POLICY_SETTINGS):
        try:
            values[setting.name] = setting.accept(value)
            if setting.name == "require":
                given = values.pop("require")
                values["requirements"] = tuple(read_requirement(each, path.name) for each in given)
        except InputError as error:
            raise layer.error(error.message, setting.name) from None
    try:
        asked = values.get("requirements", ())
        excuses = tuple(_read_excuse(given, asked) for given in values.pop("excuse", ()))
    except InputError as error:
        raise layer.error(error.message, "excuse") from None
    return Policy(path.parent, **values, excuses=excuses)


def _read_excuse(given: dict[str, Any], requirements: Sequence[Requirement]) -> Excuse:
    designs = [given["designs"]] if isinstance(given["designs"], str) else given["designs"]
    excuse = Excuse(designs, parse_requirement(given["rule"]), given["reason"])
    if not any(map(excuse.covers, requirements)):
        known = [str(requirement) for requirement in requirements]
        hint = unknown("rule", str(excuse.rule), known) if known else "It has none."
        raise InputError(f"An excuse must quote a rule from this file's `require`. {hint}")
    return excuse


def text_files(folder: Path) -> Iterator[Path]:
    """Files under a folder that may be designs or their rules, less hidden and installed things."""

    def refuse(error: OSError) -> None:
        message = f"This folder cannot be read ({error.strerror}). Check that you can open it."
        raise InputError(message, path=Path(error.filename))

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in sorted(folders) if _is_searched(Path(parent, name))]
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if (path.suffix.lower() in DESIGN_SUFFIXES or is_rules_file(path)) and path.is_file():
                yield path


def is_blank(path: Path) -> bool:
    """Whether a file holds nothing but a little white space."""
    try:
        return path.is_file() and path.stat().st_size < 100 and not path.read_bytes().strip()
    except OSError:
        return False


def _is_searched(folder: Path) -> bool:
    installed = folder.name == "node_modules" or os.path.lexists(folder / "pyvenv.cfg")
    return not (installed or folder.name.startswith("."))
