"""The designer's own text in a Save game file, and the `bgb-analyse` fence."""

from collections.abc import Sequence
from dataclasses import dataclass

from bgb_analyse.common.errors import InputError
from bgb_analyse.design.design import Passage
from bgb_analyse.design.fences import Fence, fences
from bgb_analyse.design.outline import heading_of, plain_name

_TAGS = ("bgb-analyse", "bgb-analyze")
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
        """The text, less its fence of settings."""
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


def settings_fence(lines: Sequence[str], narrative: Narrative) -> tuple[Passage | None, bool]:
    """The TOML to use, and whether it overrules other TOML that the file shows."""
    shown = [_settings(fence, 0) for fence in settings_fences(lines)]
    saved = [
        _settings(fence, narrative.start) for fence in settings_fences(narrative.text.split("\n"))
    ]
    used = saved or shown
    if not used:
        return None, False
    wanted = _words(used[0].text)
    for other in used:
        if _words(other.text) != wanted:
            raise InputError(
                f"There are two bgb-analyse fences, on lines {used[0].line - 1} and "
                f"{other.line - 1}. Join them into one.",
                line=other.line - 1,
            )
    return used[0], any(_words(other.text) != wanted for other in shown)


def settings_fences(lines: Sequence[str]) -> list[Fence]:
    """Every `bgb-analyse` fence."""
    return list(fences(lines, *_TAGS))


def _settings(fence: Fence, lines_above: int) -> Passage:
    if not fence.closed:
        raise InputError(
            "The bgb-analyse fence is never closed. End it with a line of three backticks.",
            line=lines_above + fence.start + 1,
        )
    return Passage(fence.body, lines_above + fence.line)


def _prose(text: str) -> str:
    lines = text.split("\n")
    fenced = {index for fence in settings_fences(lines) for index in range(fence.start, fence.stop)}
    return "\n".join(line for index, line in enumerate(lines) if index not in fenced).strip()


def _ends_at(rest: Sequence[str]) -> bool:
    following = next((line for line in rest if line.strip()), "#")
    return following.lstrip().lower().startswith(("#", "tagged, by box"))


def _words(text: str) -> list[str]:
    return text.translate(str.maketrans("“”‘’", "\"\"''")).split()
