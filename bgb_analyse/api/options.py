"""The options that every command shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from bgb_analyse.analysis.budget import Budget, Effort
from bgb_analyse.common.commands import Word, command_line
from bgb_analyse.common.toml import as_toml

StrPath = str | PathLike[str]

ONE_GAME = "Playtests are of one game. With --playtests, give just one design."


def one_or_many(given: Any) -> list[Any]:
    """A lone name, path or table stands for a list of one."""
    return [given] if isinstance(given, str | PathLike | Mapping) else list(given)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is the flag of the same name; `settings` is `--set`, and `cache` undoes
    `--no-cache`."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    rules: StrPath | None = None
    preset: str | None = None
    sketch: bool = False
    players: int | str | Sequence[int] | None = None
    seed: int = Budget.seed
    matches: int | None = None
    effort: Effort = Budget.effort
    cache: bool = True
    plugins: Sequence[StrPath] = ()
    cluster: str | None = None
    playtests: StrPath | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "plugins", tuple(one_or_many(self.plugins)))

    @property
    def budget(self) -> Budget:
        """The seed and the amount of work."""
        return Budget(self.seed, self.effort, self.matches, self.cache)

    @property
    def flags(self) -> dict[str, Any]:
        """The settings that these options give."""
        named = {"preset": self.preset, "players": self._sizes}
        return {
            **self.settings,
            **{key: value for key, value in named.items() if value is not None},
        }

    @property
    def _sizes(self) -> object:
        return list(self.players) if isinstance(self.players, tuple | range) else self.players

    @property
    def unfitted(self) -> "Options":
        """For a version of the game that the playtests were not played by."""
        return replace(self, playtests=None)

    @property
    def rule_words(self) -> list[Word]:
        """The flags that say what game is played."""
        return [
            *["--sketch"] * self.sketch,
            *_flags(
                *(("--plugin", Path(plugin)) for plugin in self.plugins),
                *(("--set", f"{key}={as_toml(value)}") for key, value in self.settings.items()),
                ("--rules", Path(self.rules) if self.rules else None),
                ("--preset", self.preset),
                ("--players", self._sizes),
            ),
        ]

    def command(self, *words: Word) -> str:
        """The command line that gives these options. Give each file in `words` as a `Path`."""
        work = _flags(
            ("--playtests", Path(self.playtests) if self.playtests else None),
            ("--seed", self.seed if self.seed != Budget.seed else None),
            ("--matches", self.matches),
            ("--effort", self.effort if self.effort != Budget.effort else None),
        )
        return command_line(*words, *self.rule_words, *work)


def _flags(*pairs: tuple[str, object]) -> Iterator[Word]:
    for flag, value in pairs:
        if value is not None:
            yield from (flag, value if isinstance(value, Path) else str(value))


DEFAULTS = Options()
