"""Find, parse and validate the saved state."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import schema
from bgb_analyse.common.text import shortened, tidy_line_ends
from bgb_analyse.design.fences import Fence, fences
from bgb_analyse.design.outline import heading_of

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_MECHANICS = re.compile('["“”]mechanics["“”]')
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRAIGHT = str.maketrans("“”\xa0", '"" ')


@dataclass(frozen=True)
class State:
    """A valid saved state."""

    data: dict[str, Any]
    fence: Fence

    @property
    def narrative(self) -> str:
        return tidy_line_ends(self.data.get("narrative", "")).strip()

    @property
    def unknown_keys(self) -> list[str]:
        return [key for key in self.data if key not in schema("saved-state")["properties"]]


def find_state(lines: Sequence[str]) -> State | None:
    """Read the last `json` fence that is a saved state, passing over the designer's own."""
    headings = [index for index, line in enumerate(lines) if heading_of(line) == "saved state"]
    found = list(fences(lines, "json"))
    headings = [index for index in headings if found and index < found[-1].start]
    found = [fence for fence in found if not headings or fence.start > headings[-1]]
    marked = [fence for fence in found if _MECHANICS.search(fence.body)]
    if not marked and not headings:
        return None
    fence = marked[-1] if marked else found[0]
    _check_nesting(fence)
    data = _parse(fence)
    _validate(data, fence)
    return State(data, fence)


def _broken(fence: Fence, offset: int, cause: str) -> InputError:
    line = fence.line + fence.body.count("\n", 0, offset)
    column = offset - fence.body.rfind("\n", 0, offset)
    return InputError(
        f"The saved state is broken at line {line}, column {column}: {cause}. "
        "Mend it, or save the game again from boardgameBuilder.",
        line=line,
    )


def _check_nesting(fence: Fence) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(fence.body.translate(_STRAIGHT)):
        depth = max(0, depth + (token[0] in "[{") - (token[0] in "]}"))
        if depth > limits.NESTING:
            raise _broken(fence, token.start(), f"nesting is over the limit of {limits.NESTING}")


def _parse(fence: Fence) -> Any:
    body = fence.body.rstrip().rstrip("`")
    try:
        return _loads(body)
    except json.JSONDecodeError as error:
        fault = error
    try:
        return _loads(body.translate(_STRAIGHT))  # as a word processor would have left it
    except json.JSONDecodeError as error:
        fault = max(fault, error, key=lambda each: each.pos)
    cause = fault.msg.removesuffix(" at").removesuffix(" starting")
    curly = " (it holds curly quotes, where JSON needs straight ones)" * ("”:" in body)
    raise _broken(fence, fault.pos, cause[0].lower() + cause[1:] + curly)


def _loads(body: str) -> Any:
    # Whole numbers are read as floats because Python refuses very long ones. None is ever used.
    data = json.loads(body, parse_int=float)
    # Half an emoji is valid JSON, yet cannot be written to any file or terminal.
    return json.loads(_SURROGATE.sub("\ufffd", json.dumps(data, ensure_ascii=False)))


def _validate(data: object, fence: Fence) -> None:
    from jsonschema import Draft202012Validator  # slow to import, and drafts never need it

    fault = next(Draft202012Validator(schema("saved-state")).iter_errors(data), None)
    if fault is None:
        return
    offset = 0
    for key in fault.absolute_path:
        offset = max(offset, fence.body.find(f'"{key}"', offset))
    place = shortened(".".join(map(str, fault.absolute_path)), 60)
    subject = f"'{place}'" if place else "it"
    wanted = fault.validator_value
    if fault.validator != "type":
        raise _broken(fence, offset, f"{subject} is over the limit of {wanted} entries")
    kinds = " or ".join(wanted) if isinstance(wanted, list) else wanted
    raise _broken(fence, offset, f"{subject} should be a JSON {kinds}")
