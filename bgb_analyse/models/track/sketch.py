"""Compose a track game from a design's blocks. `sketch.toml` holds what each one adds."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bgb_analyse.design import vocabulary
from bgb_analyse.design.design import Design
from bgb_analyse.models.track.settings import SETTINGS
from bgb_analyse.rules.blocks import ESSENTIAL_SLOTS, in_words, is_answer, left_out_of_sketch
from bgb_analyse.rules.narrative import Quantity, read_narrative, table_quantities, tags_with_goal
from bgb_analyse.rules.overrides import Layer, edited
from bgb_analyse.rules.shared import SHARED_SETTINGS
from bgb_analyse.rules.spec import Mismatch, Reading, Settled

Row = Mapping[str, Any]

_ROWS: Sequence[Row] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["row"]
_DECLARED = {setting.name: setting for setting in (*SHARED_SETTINGS, *SETTINGS)}
_PLACEHOLDER = re.compile(r"\{(\w+) ?(\w*)\}")

BLOCKS: dict[str, str] = {row["if"][0]: row["says"] for row in _ROWS if "says" in row}
"""The rule that a sketch gives each block, in a few words."""


def sketch(design: Design) -> Reading | Mismatch:
    """The game that the blocks compose, if a core mechanic and the victory condition have rules."""
    rows = list(_rows_that_apply(tags_with_goal(design)))
    used = {_owner(row) for row in rows}
    for slot in ESSENTIAL_SLOTS:
        if not used.intersection(_in_slot(slot, design.blocks)):
            return _mismatch(design, slot)
    active = {_owner(row) for row in rows if row.keys() - {"if", "says"}}
    victory = _in_slot("victory-condition", design.blocks)
    settings = _Composition.of(rows).settings()
    narrated = read_narrative(design, _quantities(settings, design.blocks))
    return Reading(
        "sketch",
        settings | narrated.settings,
        not_modelled=(*left_out_of_sketch(design, used), *narrated.unread),
        optional_blocks=tuple(b for b in design.blocks if b in active and b not in victory),
    )


def _quantities(settings: Mapping[str, Settled], blocks: Collection[str]) -> dict[str, Quantity]:
    """The numbers that this sketch could take from the designer's description."""
    named = {"squares": "length", "goal": "target", "rounds": "rounds", "laps": "laps"}
    if "counters" not in settings or "race-to-finish" in blocks:
        named["finish"] = "length"
    found = {word: Quantity(_DECLARED[name]) for word, name in named.items() if name in settings}
    if "push-your-luck" not in blocks:  # where two dice would never throw the 1 that busts
        found["dice"] = Quantity(_DECLARED["throw"], lambda n: f"{n}d6" if 0 < n <= 10 else None)
    if "lives" in (counters := settings["counters"].value if "counters" in settings else {}):
        found["lives"] = Quantity(_DECLARED["counters"], lambda n: n and counters | {"lives": n})
    return found | ({} if "playing-alone" in blocks else table_quantities())


def _rows_that_apply(tags: set[str]) -> Iterator[Row]:
    for row in _ROWS:
        if all(tag[4:] not in tags if tag.startswith("not ") else tag in tags for tag in row["if"]):
            tags = tags.union(row.get("is", ()))
            yield row


def _owner(row: Row) -> str:
    return str(next(iter(row["if"]), ""))


@dataclass(frozen=True)
class _Composition:
    """What the rows add up to. `owners` remembers which rows gave each word, part and setting."""

    words: dict[str, str]
    lines: dict[str, list[str]]
    values: dict[str, Any]
    owners: dict[str, list[str]]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "_Composition":
        parts = cls({}, defaultdict(list), {}, defaultdict(list))
        for row in rows:
            for word, text in row.get("words", {}).items():
                parts.words[word] = text
                parts.owners[f"{{{word}}}"] = [_owner(row)]
            for part, lines in row.get("lines", {}).items():
                parts.lines[part] += lines
                parts.owners[f"@{part}"].append(_owner(row))
            for setting, value, edits in Layer(row.get("set", {}), "").entries(_DECLARED):
                earlier = parts.values.get(setting.name)
                parts.values[setting.name] = edited(earlier, value) if edits else value
                parts.owners[setting.name].append(_owner(row))
        return parts

    def settings(self) -> dict[str, Settled]:
        """Each setting filled in. It counts as an answer if any answer had a hand in it."""
        settings = {}
        for name, template in self.values.items():
            owners = list(self.owners[name])
            value = self._filled(template, owners)
            answers = [owner for owner in owners if is_answer(owner)]
            blocks = [owner for owner in owners if owner in vocabulary.BLOCKS]
            origin = "; ".join(map(in_words, dict.fromkeys(answers or blocks)))
            settings[name] = Settled(value, "answer" if answers else "assumed", origin=origin)
        return settings

    def _filled(self, template: Any, owners: list[str]) -> Any:
        def word(found: re.Match[str]) -> str:
            owners.extend(self.owners[f"{{{found[1]}}}"])
            return str(self._filled(self.words[found[1]].replace("{}", found[2]), owners))

        def spliced(line: Any) -> list[Any]:
            if not str(line).startswith("@"):
                return [line]
            owners.extend(self.owners[line])
            return self.lines[line[1:]]

        match template:
            case str():
                return _PLACEHOLDER.sub(word, template)
            case list():
                return [self._filled(line, owners) for item in template for line in spliced(item)]
            case dict():
                return {key: self._filled(item, owners) for key, item in template.items()}
        return template


def _in_slot(slot: str, blocks: Collection[str]) -> list[str]:
    return [block for block in blocks if vocabulary.BLOCKS[block].slot == slot]


def _mismatch(design: Design, slot: str) -> Mismatch:
    kind, placed = vocabulary.SLOTS[slot].name.lower(), _in_slot(slot, design.blocks)
    names = ", ".join(map(in_words, placed))
    if not placed:
        cause = f"it has no {kind}"
    elif BLOCKS.keys() & placed:
        cause = f"its {kind} ({names}) does not go with its other blocks"
    else:
        cause = f"its {kind} ({names}) is not one that it plays"
    choices = (
        f"{vocabulary.SLOTS[each].name} blocks that it plays: "
        + ", ".join(map(in_words, _in_slot(each, BLOCKS)))
        for each in ESSENTIAL_SLOTS
    )
    return Mismatch(
        f"No game can be sketched from this design by the model track: {cause}.", tuple(choices)
    )
