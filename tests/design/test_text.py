import random
import re
from itertools import product

import pytest

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import read_text
from bgb_analyse.design import load_design
from bgb_analyse.rules.header import read_header

TEXT = "# Café – ‘dice’\n\nRoll.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_every_usual_encoding_gives_the_same_text(tmp_path, encoding, line_end):
    path = tmp_path / "mon jeu préféré.txt"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_odd_letters_never_change_how_a_file_is_read(tmp_path, examples, encoding):
    texts = ["goal=50\n", *(path.read_text("utf-8") for path in examples.glob("*.*"))]
    for text, odd in product(texts, ["", "磅棘拱超", "×2 ½", "♠♥♦♣", "coding: cp1252 é"]):
        data = text.replace("\n", f" # {odd}\n", 1).encode(encoding, "replace")
        (tmp_path / "copy").write_bytes(data)
        assert read_text(tmp_path / "copy") == data.decode(encoding)


def test_a_row_garbled_by_mixed_encodings_is_not_misread(tmp_path, examples):
    text = (examples / "liars_dice.md").read_text("utf-8")
    path = tmp_path / "game.md"
    path.write_bytes(re.sub("Players: .*", "Players: 2–6", text).encode() + b"caf\xe9")
    settings, [note] = read_header(load_design(path))
    assert "players" not in settings and "garbled" in note


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a text file"),
        (b"%PDF-1.7\n", "not a text file"),
        (bytes(1000), "not a text file"),
        (TEXT.encode("utf-16-le"), "in UTF-8"),  # with no byte-order mark
        (random.Random(1).randbytes(4000).replace(b"\0", b"a"), "not a text file"),
        (b"a" * (limits.FILE_BYTES + 1), "size limit"),
    ],
    ids=range(8),
)
def test_what_is_not_text_is_refused_in_one_line(tmp_path, data, cause):
    path = tmp_path / "game.md"
    path.write_bytes(data)
    with pytest.raises(InputError, match=cause) as refusal:
        read_text(path)
    assert refusal.value.path == path
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.md", "no such file"), (".", "folder"), ("x" * 300, "cannot be read")]
)
def test_what_is_not_a_file_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / name)
