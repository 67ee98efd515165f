"""The options that every command shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from bgb_analyse.analysis.budget import Budget, Effort

StrPath = str | PathLike[str]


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

    @property
    def budget(self) -> Budget:
        """The seed and the amount of work."""
        return Budget(self.seed, self.effort, self.matches)

    @property
    def flags(self) -> dict[str, Any]:
        """The settings that these options give."""
        players = self.players if isinstance(self.players, int | str | None) else list(self.players)
        named = {"preset": self.preset, "players": players}
        return {
            **self.settings,
            **{key: value for key, value in named.items() if value is not None},
        }


DEFAULTS = Options()
