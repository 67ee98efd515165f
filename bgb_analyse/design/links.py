"""The builder's share links. One holds its whole canvas, so nothing is ever fetched."""

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from bgb_analyse.common.errors import InputError
from bgb_analyse.design.vocabulary import BLOCKS, SLOTS

# A `Path` has made one slash of two, and on Windows turned them round.
_LINK = re.compile(r"\s*<?(?:(https?):[/\\]++)?(.*?)#play[/\\]?([^>]*)>?\s*", re.I | re.S)
_ADDRESS = re.compile(r"https?:[/\\]", re.I)
_COPY_AGAIN = "Copy the whole link again from the Play screen. In a terminal, put it in quotes."


def is_link(path: Path) -> bool:
    """Whether what was given as a file is a web address."""
    return bool(_ADDRESS.match(str(path)) or re.search(r"#play[/\\]", str(path)))


def place_of(path: Path) -> Path:
    """A link stands for a file in the current folder, which names its report and rules file."""
    if not is_link(path):
        return path
    code = hashlib.sha256(_parts(path)[2].encode(errors="replace")).hexdigest()
    return Path(f"play-{code[:6]}")


def as_typed(path: Path) -> str | Path:
    """What a command calls a design: its file, or its link."""
    if not is_link(path):
        return path
    scheme, page, code = _parts(path)
    return f"{scheme}{'://' * bool(scheme)}{page.replace(chr(92), '/')}#play/{code}"


def linked_state(path: Path) -> dict[str, Any]:
    """The link's canvas as a saved state. As in the builder, a block in a wrong slot is dropped."""
    try:
        code = _parts(path)[2]
        data = json.loads(base64.urlsafe_b64decode(code + "==").decode())
        mechanics = {
            slot: [block for block in blocks if block not in BLOCKS or BLOCKS[block].slot == slot]
            for slot, blocks in data["b"].items()
            if slot in SLOTS and isinstance(blocks, list)
        }
        answers = {
            block: {key: str(value) for key, value in given.items()}
            for block, given in (data.get("a") or {}).items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"This share link is cut short or damaged. {_COPY_AGAIN}") from None
    return {"mechanics": mechanics, "answers": answers}


def _parts(path: Path) -> tuple[str, str, str]:
    if not (link := _LINK.fullmatch(str(path))):
        raise InputError(
            f"This address has no #play/ part, and nothing is ever fetched. {_COPY_AGAIN}"
        )
    return link[1] or "", link[2], re.sub(r"\s|=|%3D|/$", "", link[3])
