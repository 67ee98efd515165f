"""The fragments of rule script from which a canvas is composed: each a table in `fragments/`.

| Key | Meaning |
|---|---|
| `says` | The table is the block of that id, and this is its rule in a few words |
| `when` | It applies only if this holds. A table that is no block otherwise always applies |
| `answers` | The block's answers that its text asks about with `said`, or plays anyway |
| `note` | What the report should say of it |
| `traits` | Names for expressions, which any fragment may use |
| `settings` | See `Dial` |
| `actions` | Entries in a turn's menu; see `Action` |
| `parts` | Lines to add at `@name` in another part. `name.3` ranks them, and the usual rank is 5 |

Texts are Jinja templates, in which a line that starts with `%` is a statement, and conditions are
Jinja expressions. Each block is a name there, such as `roll_and_move`. Whatever a script does not
use is dropped from it, so a fragment may declare freely.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bgb_analyse.common.lazy import LazyDict, LazyList
from bgb_analyse.rules.setting import FLAG, Setting, one_of, whole

_USUAL_RANK = 5


@dataclass(frozen=True)
class Dial:
    """A setting that a composed script declares."""

    name: str
    default: int | bool | str
    help: str
    between: Sequence[int] = ()
    among: Sequence[str] = ()
    unless: Mapping[str, int] = field(default_factory=dict)
    """Other defaults, by condition."""
    answer: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """Its value for each answer to a question, which is written `block.key`."""
    stated_as: str = ""
    """The quantity of `rules/narrative.py` that gives it."""
    oddity: Mapping[str, Any] = field(default_factory=dict)
    """What the Play screen does (`says`), the value that would `mend` it, and `when` it matters."""

    @property
    def setting(self) -> Setting:
        """As the reference lists it."""
        words = one_of(*self.among) if self.among else FLAG
        return Setting(
            self.name, whole(*self.between) if self.between else words, self.default, self.help
        )


@dataclass(frozen=True)
class Action:
    """Something that a turn may be spent on."""

    kind: str
    rank: int
    """Its place in the menu. Those before the plain roll's take the place of that."""
    does: str
    offers: str = ""
    """An expression for the list of its entries. By default there is one, named by `kind`."""
    test: str = ""
    """Whether `action` is one of them."""
    when: str = ""
    """A condition in the script, under which it is on offer."""
    may_run_out: bool = False
    """Its list of entries can be empty."""
    role: int = 0
    """Its place among the stakeholders' roles, if a role may be for it."""
    fallback: bool = False
    """It is the plain roll."""

    @property
    def is_standing(self) -> bool:
        """Whether it is always on offer, under a name of its own."""
        return not self.when and self.offers.startswith('["')


@dataclass(frozen=True)
class Fragment:
    """The fields are the keys above."""

    name: str
    says: str = ""
    when: str = "true"
    answers: Sequence[str] = ()
    note: str = ""
    traits: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    actions: Sequence[Mapping[str, Any]] = ()
    parts: Mapping[str, str | Mapping[str, str]] = field(default_factory=dict)

    def pieces(self, part: str) -> Iterator[tuple[int, str]]:
        """What it adds to a part, with each piece's rank."""
        given = self.parts.get(part, {})
        ranked = {str(_USUAL_RANK): given} if isinstance(given, str) else given
        return ((int(rank), text) for rank, text in ranked.items())


FRAGMENTS: Sequence[Fragment] = LazyList(
    lambda: [
        Fragment(name, **table)
        for path in sorted(Path(__file__).with_suffix("").glob("*.toml"))
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]
)
DIALS: Mapping[str, Dial] = LazyDict(
    lambda: {name: Dial(name, **keys) for each in FRAGMENTS for name, keys in each.settings.items()}
)
BLOCKS: Mapping[str, str] = LazyDict(lambda: {f.name: f.says for f in FRAGMENTS if f.says})
"""The rule that each block has, in a few words."""
