import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgb_analyse.common.errors import InputError
from bgb_analyse.design import load_design
from bgb_analyse.design.vocabulary import BLOCKS, QUESTIONS, SLOTS
from tests.design.files import EXAMPLE, PROSE, STATE, meaning, parse, save_game, with_state

FENCE = "```bgb-analyse\nlength = 30\n```"
DRAFT = EXAMPLE.partition("## Saved state")[0]


def test_the_vocabulary_is_whole():
    assert (len(SLOTS), len(BLOCKS), len(QUESTIONS)) == (9, 219, 25)
    assert BLOCKS["bluffing"].slot == "information"


def test_a_known_game_keeps_its_lines():
    design, lines = parse(EXAMPLE), EXAMPLE.split("\n")
    assert design.shape == "known-game"
    assert design.header["players"].text == "2–6 players"
    assert design.blocks[:2] == ("bidding", "last-standing")
    assert [step.title for step in design.steps[1:3]] == ["Open", "Push or doubt?"]
    assert len(design.introduction) == 1
    for part in (*design.steps, *design.needs, *design.introduction, *design.header.values()):
        assert part.text in lines[part.line - 1]
    assert design.notes == design.warnings == ()


def test_every_real_file_loads_without_remark(corpus):
    shapes = {"saved": {"saved"}, "known": {"draft", "known-game"}}
    for path in corpus.glob("*/*.md"):
        design = load_design(path)
        assert design.shape in shapes.get(path.parent.name, {"known-game"})
        assert design.notes == design.warnings == design.added == ()
        assert bool(design.steps) == (design.shape != "saved")


HABITS = {
    "crlf": EXAMPLE.replace("\n", "\r\n"),
    "no final newline": EXAMPLE.rstrip(),
    "unclosed state": EXAMPLE.removesuffix("```\n"),
    "capital headings": re.sub("(?m)^## .*", lambda line: line[0].upper(), EXAMPLE),
    "deeper headings": EXAMPLE.replace("## ", "### "),
    "underlined headings": re.sub("(?m)^## (.*)", "\\1\n---", EXAMPLE),
    "pretty state": with_state(json.dumps(STATE, indent=2)),
    "curly state": with_state(re.sub('"([^"]*)"', "“\\1”", json.dumps(STATE))),
    "tildes": EXAMPLE.replace("```", "~~~"),
    "front matter": "---\ntitle: x\nplayers: 9\n# note\n---\n" + EXAMPLE,
    "notes after": EXAMPLE + '\nAsk about cups.\n\n```json\n{"cups": 4}\n```\n',
    "json before": EXAMPLE.replace("A bid is both", '```json\n{"mechanics": 1}\n```\nIt is'),
    "star bullets": EXAMPLE.replace("\n- ", "\n* "),
    "bold rows": re.sub("(?m)^- ([A-Z][\\w ]*):", "- **\\1:**", EXAMPLE),
    "wrapped steps": EXAMPLE.replace("a cup and ", "a cup\n   and ").replace("; ones", ";\n  ones"),
    "trailing spaces": EXAMPLE.replace("\n", "  \n"),
    "comment": EXAMPLE.replace("6. **", "<!-- Ones\nare wild. -->\n6. **"),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_file_means_the_same_however_it_was_saved(habit):
    assert meaning(parse(HABITS[habit])) == meaning(parse(EXAMPLE))


def test_a_draft_takes_its_blocks_from_the_list():
    draft = parse(DRAFT.replace("bidding", "Bidding; moon walking") + '```json\n{"a": 1}\n```')
    assert (draft.shape, draft.blocks) == ("draft", parse(EXAMPLE).blocks)
    assert draft.unknown_blocks == ("moon walking",)


def test_a_name_that_two_blocks_share_goes_by_its_slot():
    twins = [block for block in BLOCKS.values() if block.name == "negotiation"]
    assert len(twins) > 1
    for block in twins:
        text = f"# A\n## Its blocks\n- {SLOTS[block.slot].name}: negotiation"
        assert parse(text).blocks == (block.id,)


def test_the_state_overrules_the_list_with_a_warning():
    design = parse(EXAMPLE.replace("Core mechanic: bidding", "Core mechanic: drafting"))
    assert design.blocks == parse(EXAMPLE).blocks
    assert "only listed: drafting, only saved: bidding" in design.warnings[0]


def test_a_newer_builder_gives_notes():
    mechanics = {**STATE["mechanics"], "weather": ["fog"]}
    answers = {"bidding": {"currency": "money", "speed": "fast"}, "drafting": {"format": "open"}}
    design = parse(with_state({"mechanics": mechanics, "answers": answers, "colour": 1}))
    assert design.answers == {"bidding": {"currency": "money"}}
    assert all(name in " ".join(design.notes) for name in ("fog", "colour", "speed"))
    assert design.warnings == ()


def test_slots_are_mended_as_the_builder_mends_them():
    mechanics = {
        "theme": None,
        "simulation": "real-time-span",
        "victory-condition": ["most-points", "last-standing"],
        "core-mechanic": ["bidding", "bidding", "bluffing"],
    }
    design = parse(with_state({"mechanics": mechanics}))
    assert design.blocks == ("bidding", "most-points", "bluffing", "real-time-span")
    assert "holds one block" in design.warnings[0]


@pytest.mark.parametrize(
    ("body", "down", "cause"),
    [
        ('{"mechanics": {,}}', 0, "column 16: expecting"),
        ('{\n  "mechanics": 3}', 1, "column 3: 'mechanics' should be a JSON object"),
        ("[]", 0, "column 1: it should be"),
        ("", 0, "column 1: expecting value"),
        ("[" * 100_000, 0, "column 33: nesting is over the limit"),
    ],
    ids=range(5),
)
def test_a_broken_state_names_its_line_and_column(body, down, cause):
    with pytest.raises(InputError, match=cause) as error:
        parse(with_state(body))
    assert error.value.line == PROSE.count("\n") + 2 + down


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PROSE, "saved state is missing"),
        (EXAMPLE.replace("You know", "```\nYou know"), "hides the rest"),
        (EXAMPLE.replace("- Time", "- Players: 9\n- Time"), "two 'Players' rows"),
        (EXAMPLE + FENCE + "\n" + FENCE.replace("30", "40"), "two bgb-analyse fences"),
        (save_game(FENCE.removesuffix("```")), "never closed"),
        (EXAMPLE.replace("- a cup", "- " * 50 + "a cup"), "nested over the limit"),
        (DRAFT + "- a\n" * 20_000, "over the limit of 10,000 lines"),
    ],
    ids=range(7),
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


def test_a_table_becomes_a_sentence_for_each_row():
    table = "\n## Board\n\nFrom | To\n-|-:\n| 4 | 14 | odd |\n| 9 | |\n\nA | B\n"
    assert [step.text for step in parse(EXAMPLE + table).added] == [
        "From: 4, To: 14, odd. From: 9.",
        "A | B",
    ]


def test_nothing_under_how_to_play_is_lost():
    extra = "   - Sixes burn.\n\n### Later\n\n> Swap seats.\n\n```\nSing.\n```\n\n## After"
    design = parse(EXAMPLE.replace("\n## After", extra) + "\n## House rules\n\nOnes are wild.\n")
    assert design.steps[5].text.endswith("Sixes burn.")
    assert [str(step) for step in design.steps[6:]] == ["Later.", "> Swap seats.", "Sing."]
    assert [str(step) for step in design.added] == ["House rules. Ones are wild."]


@pytest.mark.parametrize(
    "narrative",
    [
        "```\nnever closed",
        "<!-- never closed",
        '## Saved state\n\n```json\n{"mechanics": {}}\n```',
        "## How to play\n\n1. **Roll.** Roll.\n\n## Our game\n\n- Core mechanic: bidding",
        "## Feedback\n\nTagged, by box:",
    ],
)
def test_a_narrative_may_hold_anything(narrative):
    design = parse(save_game(narrative))
    assert (design.shape, design.blocks) == ("saved", ("roll-and-move",))
    assert (design.narrative.text, design.narrative.line) == (narrative, 11)
    assert design.steps == design.added == design.warnings == ()


def test_the_fence_is_found_in_the_file_or_the_narrative():
    for text in (
        save_game(f"Snails.\n```\n\n{FENCE}"),
        save_game("Snails.") + FENCE,
        save_game("Snails.", shown=f"Snails.\n{FENCE}"),
        EXAMPLE.replace("## After", f"{FENCE}\n## After"),
        f"Any text.\n{FENCE}",
    ):
        design = parse(text)
        assert design.fence.text == text.split("\n")[design.fence.line - 1] == "length = 30"
        assert "length" not in f"{design.narrative}{design.steps}"
        assert design.warnings == ()


def test_the_saved_fence_overrules_an_edited_one():
    design = parse(save_game(FENCE, shown=FENCE.replace("30", "40")))
    assert design.fence.text == "length = 30"
    assert len(design.warnings) == 1


def test_half_an_emoji_can_still_be_printed():
    assert parse(save_game("a \ud83d", shown="a")).narrative.text.encode() == "a \ufffd".encode()


@pytest.mark.parametrize(
    "text",
    [
        "# Notes\n\nBuy dice.\n\n```json\n[1\n```",
        "# Notes\n\n## Our game\n\n- Mood: fine\n\n## Saved state\n\nNone yet.",
        "# Manual\n\n```\n## Its blocks\n- Core mechanic: bidding\n```\n",
    ],
)
def test_other_text_is_plain(text):
    design = parse(text)
    assert (design.shape, design.text, design.blocks) == ("plain", text, ())


SCRAPS = st.sampled_from(
    [*EXAMPLE.split("\n"), *save_game(FENCE).split("\n"), "---", "~~~", "<!--", "-->", "#", "- "]
)


@given(st.lists(SCRAPS | st.text(max_size=8), max_size=40))
def test_any_text_loads_or_is_refused(lines):
    try:
        design = parse("\n".join(lines))
    except InputError as error:
        assert "\n" not in error.message
    else:
        assert set(design.blocks) <= set(BLOCKS)
        assert all(0 < step.line <= design.text.count("\n") + 1 for step in design.steps)


@given(st.lists(SCRAPS.filter(lambda line: "bgb-analyse" not in line) | st.text("a \n`#")))
def test_no_narrative_changes_the_blocks(lines):
    design = parse(save_game("\n".join(lines)))
    assert (design.blocks, design.steps, design.warnings) == (("roll-and-move",), (), ())
