from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bgb_analyse.report.text import for_csv, for_markdown, for_terminal, visible
from tests.report.made_up import HOSTILE

PIECES = [*"\\`*_[]()<>|~&#:;!-+=.1 a\n\r\t\x1b\x9b\u202e\ud800é−", "::", "##[", "&lt;", "www."]
texts = st.lists(st.sampled_from(PIECES)).map("".join) | st.text()
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_what_would_act_is_spelt_out():
    assert visible("a\x1b[2J\r\x9b\u202eb\nc") == r"a\x1b[2J\r\x9b\u202eb c"
    assert visible("Crème brûlée 🎲") == "Crème brûlée 🎲"


@given(texts, st.sampled_from(["utf-8", "ascii", "cp1252", "cp437"]))
@example(HOSTILE, "ascii")
def test_a_terminal_gets_one_harmless_line(text, encoding):
    line = for_terminal(text, encoding)
    assert line.encode(encoding).decode(encoding) == line
    assert len(line.splitlines()) <= 1
    assert not any(word.startswith("::") for word in line.split())
    assert not any(part in line for part in ("\x1b", "\x9b", "##["))


def test_our_own_signs_survive_an_ascii_terminal():
    assert for_terminal("“−3” é", "ascii") == r'"-3" \xe9'


@given(texts.filter(lambda text: visible(text).strip()))
@example(HOSTILE)
@example("1.")
def test_markdown_reads_as_typed_alone_and_in_a_cell(text):
    safe = for_markdown(text)
    for source, opening in ((safe, "paragraph_open"), (f"| {safe} |\n|-|", "table_open")):
        tokens = MARKDOWN.parse(source)
        (inline,) = (token for token in tokens if token.type == "inline")
        assert tokens[0].type == opening
        assert [(c.type, c.content) for c in inline.children] == [("text", visible(text).strip())]


@given(texts)
@example(HOSTILE)
def test_xml_reads_as_typed(text):
    written = ElementTree.Element("a", b=visible(text))
    written.text = visible(text)
    element = ElementTree.fromstring(ElementTree.tostring(written))
    assert element.get("b") == (element.text or "") == visible(text)


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1"])
def test_a_spreadsheet_runs_no_formula(formula):
    assert for_csv(formula).startswith("'")


@pytest.mark.parametrize("cell", ["-0.5", "+3", "-1e-05", "a=b"])
def test_numbers_and_words_pass_into_csv(cell):
    assert for_csv(cell) == cell
