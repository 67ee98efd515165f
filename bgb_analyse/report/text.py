"""Users' text made safe for each medium, in one place: it shows as typed and does nothing."""

import html
import re

# Controls, line separators, marks that reorder text, and code points that no encoding can carry.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_BREAKS = str.maketrans("\t\n", "  ")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#$@!]|:(?=[\w/+-])|(?<=www)\.|^[-+=]|(?<=\d)[.)](?!\S)")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "‘": "'", "’": "'", "“": '"', "”": '"'}
    | {"×": "x", "…": "...", "·": "-", "±": "+/-", "→": "->", "≤": "<=", "≥": ">="}
)


def visible(text: str) -> str:
    r"""One line, with anything that would act instead of show spelt out, as in `\x1b`."""
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text.translate(_BREAKS))


def for_terminal(text: str, encoding: str = "utf-8") -> str:
    """One line for a terminal or a CI log. Give it to rich as `Text`, never as markup.

    GitHub obeys `::` at the start of a line and `##[` anywhere in one. Text may be wrapped after
    this, so `::` is parted at the start of every word.
    """
    line = re.sub(r"(?<!\S)::", r"\\::", visible(text)).replace("##[", "##\\[")
    try:
        line.encode(encoding)
    except UnicodeEncodeError:
        return line.translate(_PLAIN).encode(encoding, "backslashreplace").decode(encoding)
    return line


def in_ascii(text: str) -> str:
    """Plain stand-ins for our own signs, and escapes for other letters."""
    return text.translate(_PLAIN).encode("ascii", "backslashreplace").decode()


def for_markdown(text: str) -> str:
    """Inline Markdown, safe in a table's cell or at the start of a line."""
    return _MARKDOWN.sub(r"\\\g<0>", visible(text).strip())


def for_csv(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula. `csv.writer` does the quoting."""
    cell = visible(text)
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell


def for_chart(text: str) -> str:
    """Plotly reads its own subset of HTML in every label, and does not decode `&quot;`."""
    return html.escape(visible(text), quote=False)
