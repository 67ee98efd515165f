"""The model `play`: read a canvas as the script that its blocks compose."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bgb_analyse.analysis.model import Model
from bgb_analyse.analysis.wording import listed
from bgb_analyse.common.lazy import LazyList
from bgb_analyse.common.toml import as_toml
from bgb_analyse.design import vocabulary
from bgb_analyse.design.design import Design
from bgb_analyse.models.script.play.fragments import BLOCKS, DIALS, Dial
from bgb_analyse.models.script.spec import script_spec, table_and_pace
from bgb_analyse.rules.blocks import (
    essentials_played,
    in_words,
    is_answer,
    left_out_of_sketch,
    tags_of,
)
from bgb_analyse.rules.narrative import Quantity, read_narrative, table_quantities, tags_with_goal
from bgb_analyse.rules.setting import Values
from bgb_analyse.rules.shared import PLAYERS, sizes_value
from bgb_analyse.rules.spec import PLAY, Mismatch, ModelSpec, Reading, ScriptText, Settled

if TYPE_CHECKING:
    from bgb_analyse.models.script.play.composer import Composer

_READ_BY_PLAY = (
    "race-to-finish.length",
    "roll-and-move.path",
    "push-your-luck.stakes",
    "push-your-luck.timing",
)
"""The Play screen looks for the other answers under names that the canvas does not write."""
_ORIGIN = "the Play screen's rules for these blocks"
_FINISHES = ("goal", "squares", "laps_to_win", "lives")
_NEED_A_MECHANIC = {"most-points", "race-to-finish", "last-standing"}
_ONLY_ROLLS = "that the Play screen plays, so each player would only roll a die and score it"


def sketch(design: Design) -> Reading | Mismatch:
    """The game that the Play screen makes of the design's blocks."""
    if not design.blocks:
        return Mismatch(_no_mechanic("at all"))
    tags = tags_with_goal(design)
    composer = _composer(tags)
    dials = composer.dials()
    answered = dict(_answered(dials, tags))
    narrated = read_narrative(design, _quantities(dials) | table_quantities(composer.sizes))
    given = dict(answered.values()) | narrated.settings
    used = {*answered, *(fragment.name for fragment in composer.fragments)}
    used |= {f"{each.name}.{answer}" for each in composer.fragments for answer in each.answers}
    used |= {"fewest-points"} if DIALS["fewest_wins"] in dials else set()
    notes = (*(composer.text(each.note) for each in composer.fragments), _ignored(design, used))
    usual = {dial.name: composer.default(dial) for dial in dials}
    assumed = {name: Settled(v, "assumed", origin="as in Play") for name, v in usual.items()}
    reading = Reading(
        "sketch",
        assumed | given,
        not_modelled=(*left_out_of_sketch(design, used), *narrated.unread),
        notes=tuple(filter(None, notes)),
        optional_blocks=tuple(_optional(design, tags)),
        spec=_spec(
            design, composer, dials, usual, {name: each.value for name, each in given.items()}
        ),
    )
    is_bare = not composer.has_play and essentials_played(design, reading) <= _NEED_A_MECHANIC
    return replace(reading, too_bare=_no_mechanic(_ONLY_ROLLS) * is_bare)


def _no_mechanic(which: str) -> str:
    mechanics = [in_words(b) for b in BLOCKS if vocabulary.BLOCKS[b].slot == "core-mechanic"]
    return (
        f"No game can be sketched from this design: it has no core mechanic {which}. In the "
        f"builder, add one of those with a rule: {listed(mechanics)}."
    )


def _composer(tags: set[str]) -> "Composer":
    from bgb_analyse.models.script.play.composer import Composer  # Jinja is slow to load

    return Composer(tags)


def _spec(
    design: Design, composer: "Composer", dials: list[Dial], usual: Values, values: Values
) -> ModelSpec:
    source = ScriptText(composer.script(values), design.path.with_name("the sketch"), _ORIGIN)
    odd = [d for d in dials if d.oddity and composer.value(d.oddity.get("when", "true"))]
    spec = script_spec(source, {dial.name: [dial.oddity["mend"]] for dial in odd})
    players = replace(PLAYERS, default=sizes_value(composer.sizes[:3]))
    return replace(
        spec,
        name=PLAY,
        settings=(players, *spec.settings[1:]),
        remarks=partial(_remarks, odd, usual),
    )


def _quantities(dials: list[Dial]) -> dict[str, Quantity]:
    found = {dial.stated_as: Quantity(dial.setting) for dial in dials if dial.stated_as}
    if DIALS["catch_up"] in dials and DIALS["laps_to_win"] not in dials:
        found["finish"] = Quantity(DIALS["squares"].setting, lambda last: last + 1)
    return found


def _ignored(design: Design, used: set[str]) -> str:
    answers = (tag for tag in tags_of(design) & used if is_answer(tag))
    ignored = sorted(f"“{in_words(tag)}”" for tag in answers if not tag.startswith(_READ_BY_PLAY))
    note = "These answers take effect here, but the Play screen ignores them: {}."
    return note.format(listed(ignored)) if ignored else ""


def _answered(dials: list[Dial], tags: set[str]) -> Iterator[tuple[str, tuple[str, Settled]]]:
    """Each answer that gives a setting, with the setting's name and value."""
    for dial in dials:
        for question, values in dial.answer.items():
            for word, value in values.items():
                if (tag := f"{question}={word}") in tags:
                    yield tag, (dial.name, Settled(value, "answer", origin=in_words(tag)))


def _optional(design: Design, tags: set[str]) -> Iterator[str]:
    """The blocks, but for the victory condition, without which the script would be another."""
    whole = _composer(tags).script()
    for block in design.blocks:
        if block in BLOCKS and vocabulary.BLOCKS[block].slot != "victory-condition":
            fewer = {tag for tag in tags if tag.partition(".")[0] != block}
            if _composer(fewer).script() != whole:
                yield block


def _remarks(odd: list[Dial], usual: Values, values: Values) -> Iterator[str]:
    further = [name for name in _FINISHES if name in usual and values[name] > usual[name]]
    if further and values["round_limit"] <= usual["round_limit"]:
        yield (
            f"Whatever {further[0]} is, a match stops in round {values['round_limit']}, as on the "
            "Play screen. If matches last that long, raise round_limit."
        )
    for dial in odd:
        if values[dial.name] == dial.default:
            yield (
                f"As on the Play screen, {dial.oddity['says']}. "
                f"To mend that, set {dial.name} = {as_toml(dial.oddity['mend'])}."
            )


SPEC = ModelSpec(
    name=PLAY,
    summary="A canvas, as the builder's Play screen plays it",
    settings=LazyList(lambda: [*(dial.setting for dial in DIALS.values()), *table_and_pace()]),
    read=lambda design: None,
    sketch=sketch,
    describe=lambda values: (),
    blocks=BLOCKS,
)

MODEL = Model(SPEC, "bgb_analyse.models.script.game:ScriptGame")
