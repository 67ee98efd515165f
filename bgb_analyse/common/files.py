"""Files: naming and writing them so that nothing is ever lost, and the schemas that we ship."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from bgb_analyse.common.errors import InputError

REPORTS = Path("reports")
_PACKAGE = Path(__file__).parents[1]


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a reader sees all of the old or all of the new."""
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        path.write_bytes(data)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there may be no file yet
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def guard_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs, by whatever name or link."""
    if output.exists() and any(source.exists() and output.samefile(source) for source in inputs):
        raise InputError(
            "This is an input, and is never overwritten. Name another file.", path=output
        )


def write_output(path: Path, text: str) -> None:
    """As `write_file`, for text."""
    write_file(path, text.encode("utf-8", errors="replace"))


def write_file(path: Path, data: bytes) -> None:
    """Write a file for the user, or say why that could not be done."""
    try:
        write_whole(path, data)
    except OSError as error:
        message = f"Cannot write this file: {error.strerror}. Name another place."
        raise InputError(message, path=path) from None


def claim_report(design: Path, folder: Path = REPORTS, ending: str = ".html") -> Path:
    """`<folder>/<name><ending>`, or `<name>-2` and so on if that is another design's report.

    Owners are noted in a hidden folder, and not in the page, which may be passed on.
    """
    names = (design.stem + (f"-{n}" if n > 1 else "") + ending for n in count(1))
    return folder / next(
        name for name in names if _claim(folder / ".owners" / f"{name}.txt", design)
    )


def _claim(note: Path, design: Path) -> bool:
    with suppress(OSError, ValueError):
        owner = note.parent / os.fsdecode(note.read_bytes())
        if owner.is_file():
            return owner.samefile(design)
    # If the note cannot be written nor can the report, and writing that will say so.
    with suppress(OSError, ValueError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(os.path.relpath(design.resolve(), note.parent.resolve())))
    return True


@cache
def schema(name: str) -> dict[str, Any]:
    """Load `schemas/<name>.schema.json`, which lies inside a wheel and beside a checkout."""
    root = _PACKAGE if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent
    loaded: dict[str, Any] = json.loads((root / "schemas" / f"{name}.schema.json").read_bytes())
    return loaded
