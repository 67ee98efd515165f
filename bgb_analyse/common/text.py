"""Text files as people save them."""

import re
import textwrap
import unicodedata
from pathlib import Path

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Tabs, line ends, form feeds and escapes turn up in real text; these do not.
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")


def read_text(path: Path) -> str:
    """Read a text file in any usual encoding, with LF line ends and no byte-order mark."""
    from charset_normalizer import from_bytes  # slow to load, and `--help` reads no file

    # With no sample to judge, it goes by the byte-order mark, then UTF-8, then Windows-1252.
    # Given one, it takes some UTF-8 with a few foreign words for Windows-1252.
    found = from_bytes(
        _read_bytes(path),
        steps=1,
        chunk_size=0,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if found is None or _is_binary(text := str(found)):
        raise InputError(
            "This is not a text file. Give a file saved as plain text, in UTF-8.", path=path
        )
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


def _is_binary(text: str) -> bool:
    return (
        text.startswith("%PDF-") or "\x00" in text or len(_CONTROL.findall(text)) * 50 > len(text)
    )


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
