"""The designer's own text in a Save game file, and our fences: of settings and of a script."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from bgb_analyse.common.errors import InputError
from bgb_analyse.design.design import Passage
from bgb_analyse.design.fences import Fence, fences
from bgb_analyse.design.outline import heading_of, plain_name

SETTINGS_TAG, SCRIPT_TAG = "bgb-analyse", "bgb-rules"

_SPELLINGS = {SETTINGS_TAG: (SETTINGS_TAG, "bgb-analyze"), SCRIPT_TAG: (SCRIPT_TAG,)}
_LATER_HEADINGS = ("what we tested", "feedback", "saved state")


@dataclass(frozen=True)
class Narrative:
    """The text of "How our game plays". The file shows it in `lines[start:stop]`."""

    text: str
    start: int
    stop: int
    edited: bool = False
    """The file shows other words than the saved state holds."""

    def passage(self) -> Passage | None:
        """The text, less our fences."""
        text = _prose(self.text)
        return Passage(text, self.start + 1) if text else None


def find_narrative(lines: Sequence[str], saved: str | None, end: int) -> Narrative:
    """Find the narrative above line `end`. It may hold headings, so `saved` marks its end."""
    names = [heading_of(line) for line in lines[:end]]
    if "how our game plays" not in names:
        return Narrative(saved or "", end, end)
    start = names.index("how our game plays") + 1
    while start < end and not lines[start].strip():
        start += 1
    if saved:
        stop = start + saved.count("\n") + 1
        if _words("\n".join(lines[start:stop])) == _words(saved) and _ends_at(lines[stop:end]):
            return Narrative(saved, start, stop)
    last = {name: index for index, name in enumerate(names) if index >= start}
    stop = min((last[name] for name in _LATER_HEADINGS if name in last), default=end)
    shown = "\n".join(lines[start:stop]).rsplit("\nTagged, by box:", 1)[0].strip()
    if saved is None:
        return Narrative(shown, start, stop)
    return Narrative(saved, start, stop, plain_name(_prose(shown)) != plain_name(_prose(saved)))


def fenced(tag: str, lines: Sequence[str], narrative: Narrative) -> tuple[Passage | None, bool]:
    """What one kind of fence holds, and whether that overrules another that the file shows."""
    shown, saved = (
        [_body(tag, fence, above) for fence in fences(text, *_SPELLINGS[tag])]
        for text, above in ((lines, 0), (narrative.text.split("\n"), narrative.start))
    )
    used = saved or shown
    if not used:
        return None, False
    gist = _indented_words if tag == SCRIPT_TAG else _words
    wanted = gist(used[0].text)
    for other in used:
        if gist(other.text) != wanted:
            raise InputError(
                f"There are two {tag} fences, on lines {used[0].line - 1} and "
                f"{other.line - 1}. Join them into one.",
                line=other.line - 1,
            )
    return used[0], any(gist(other.text) != wanted for other in shown)


def our_fences(lines: Sequence[str]) -> list[Fence]:
    """Every fence of settings or of a script."""
    return list(fences(lines, *chain(*_SPELLINGS.values())))


def _body(tag: str, fence: Fence, lines_above: int) -> Passage:
    if not fence.closed:
        raise InputError(
            f"The {tag} fence is never closed. End it with a line of three backticks.",
            line=lines_above + fence.start + 1,
        )
    return Passage(fence.body, lines_above + fence.line)


def _prose(text: str) -> str:
    lines = text.split("\n")
    ours = {index for fence in our_fences(lines) for index in range(fence.start, fence.stop)}
    return "\n".join(line for index, line in enumerate(lines) if index not in ours).strip()


def _ends_at(rest: Sequence[str]) -> bool:
    following = next((line for line in rest if line.strip()), "#")
    return following.lstrip().lower().startswith(("#", "tagged, by box"))


def _indented_words(text: str) -> list[str]:
    lines = filter(str.strip, text.split("\n"))
    return [word for line in lines for word in (line[: -len(line.lstrip())], *_words(line))]


def _words(text: str) -> list[str]:
    return text.translate(str.maketrans("“”‘’", "\"\"''")).split()
