"""Writing files so that nothing is ever lost."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from bgb_analyse.common.errors import InputError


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
    """Write text for the user, or say why that could not be done."""
    try:
        write_whole(path, text.encode("utf-8", errors="replace"))
    except OSError as error:
        message = f"Cannot write this file: {error.strerror}. Name another place."
        raise InputError(message, path=path) from None
