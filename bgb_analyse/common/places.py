"""Name reports so that two designs with one name never overwrite each other's."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

REPORTS = Path("reports")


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
