import re
from pathlib import Path

import pytest

import bgb_analyse
from bgb_analyse.models.dice_bidding.settings import SPEC
from bgb_analyse.rules.grammar import Grammar
from tests.reading.dice_wordings import HOUSE_RULES

PACKAGE = Path(bgb_analyse.__file__).parent


def test_the_notation(tmp_path):
    path = tmp_path / "toy.grammar"
    path.write_text(
        "// Toy\nhop ~ jump, leap over\nRule = ^ [Hopper] hop #far {and #far}\n  | rest <far=0>\n"
        "Hopper = player\n"
    )
    grammar = Grammar(path)
    text = grammar.text("The player leaps over two and 3, resting")
    assert grammar.ends("Rule", text, 0) == {3: (("far", 2),), 5: (("far", 2), ("far", 3))}
    assert grammar.ends("Rule", text, 1) == {}
    assert grammar.ends("Rule", text, 5) == {6: (("far", 0),)}


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("hop : #", "Hop: 2", "Hop 2"),
        ("hop ' *", "Hop 'Wheee'", "Hop it's wheee"),
        ("hop *", "Hop madly", "Hop hop"),
        ("hop ! #", "Hop 2", "Hop a 2"),
        ("hop & player", "Hop that player", "Hop your player"),
        ("hop _ #", "Hop 2", "Hop, 2"),
        ("hop $", "Hop. Rest.", "Hop, rest."),
    ],
)
def test_the_marks_of_the_notation(tmp_path, pattern, matched, unmatched):
    path = tmp_path / "toy.grammar"
    path.write_text(f"Rule = {pattern}\n")
    grammar = Grammar(path)
    assert grammar.finds("Rule", grammar.text(matched))
    assert not grammar.finds("Rule", grammar.text(unmatched))


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.glob("models/*/*.grammar")), ids=lambda p: p.parent.name
)
def test_a_grammar_defines_what_it_uses_and_can_meet_its_words(path):
    source = (PACKAGE / "rules" / "english.grammar").read_text("utf-8") + path.read_text("utf-8")
    source = re.sub("//.*", "", source)
    defined = re.findall(r"(?m)^(\w+) =", source)
    assert sorted(defined) == sorted(set(re.findall(r"\b[A-Z]\w*", source)))
    grammar = Grammar(path)
    for term in grammar.terms - {".", *re.findall(r"(?m)^(\S+) ~", source)}:
        assert [word.text for word in grammar.text(term).words] == [term]


def test_the_grammar_of_flavour_can_meet_its_words():
    grammar = Grammar(PACKAGE / "rules" / "flavour.grammar", english=False)
    for term in grammar.terms:
        assert [word.text for word in grammar.text(term).words] == [term]


def test_every_house_rule_that_is_read_is_a_setting():
    for stated in HOUSE_RULES.values():
        assert all(SPEC.declared[name].accept(value) == value for name, value in stated.items())
