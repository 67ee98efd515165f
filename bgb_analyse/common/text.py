"""Text files as people save them."""

import codecs
import re
import textwrap
import unicodedata
from pathlib import Path

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Tabs, line ends, form feeds and escapes turn up in real text; these do not.
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def read_text(path: Path) -> str:
    """Read a text file in any usual encoding, with LF line ends and no byte-order mark."""
    text = _decode(_read_bytes(path))
    if text is None or "\x00" in text or len(_CONTROL.findall(text)) * 50 > len(text):
        raise InputError("This is not a text file. Give a file saved as plain text.", path=path)
    text = tidy_line_ends(text)
    if not text.strip():
        raise InputError("The file is empty. Save it again, or give another file.", path=path)
    return text


def tidy_line_ends(text: str) -> str:
    """Make every line end an LF, and drop a byte-order mark."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def shortened(text: str, most: int = 200) -> str:
    """Fit a quotation on one line of a message."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 3] + "..."


def printable(text: str) -> str:
    """Text with a space for each line end, and for anything else that cannot be seen."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def comment(text: str, mark: str = "# ") -> str:
    """Text as the lines of a comment, from which nothing in it can escape."""
    return textwrap.fill(printable(text), 98, initial_indent=mark, subsequent_indent=mark)


def bare_words(text: str) -> str:
    """Only the words, each between spaces, so that case and punctuation do not count."""
    folded = re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold())
    return " " + "".join(f"{word} " for word in re.findall(r"[^\W_]+", folded))


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError("This is a folder. Give a file inside it.", path=path)
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError("There is no such file. Check its name and folder.", path=path) from None
    except OSError as error:
        raise InputError(
            f"The file cannot be read ({error.strerror}). Check that you can open it.", path=path
        ) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(
            f"The file is over the size limit of {limits.FILE_BYTES:,} bytes. Give a smaller one.",
            path=path,
        )
    return data


def _decode(data: bytes) -> str | None:
    if data.startswith(b"%PDF-"):
        return None
    if encoding := _wide_encoding(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            return None
    # Whatever is not UTF-8 is Windows-1252, byte by byte, since editors can mix the two in a file.
    return _STRAY_BYTE.sub(
        lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"),
        data.decode("utf-8", "surrogateescape"),
    )


def _wide_encoding(data: bytes) -> str | None:
    """Tell UTF-16 by its mark, or else by the zero half of each Latin letter."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    for half, encoding in ((data[1::2], "utf-16-le"), (data[0::2], "utf-16-be")):
        if half.count(0) * 2 > len(half):
            return encoding
    return None
