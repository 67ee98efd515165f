"""Standard output and error, such that no trouble with them costs the work or its files."""

import codecs
import errno
import io
import os
import sys
from typing import Any, TextIO

from bgb_analyse.report.text import in_ascii

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # the second is Windows' word for it


class Outlet(io.FileIO):
    """Notes a failure to write, and carries on. A reader that leaves, as `head` does, is none."""

    failure: str | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _READER_LEFT:
                self.failure = error.strerror
            return len(data)


def take_over_streams() -> Outlet:
    """Replace both streams, and give the outlet of standard output."""
    # A closed stream's number would go to the next file opened. This one refuses every write.
    while (spare := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(spare)
    codecs.register_error("in-ascii", _stand_in)
    output, errors = (Outlet(number, "w", closefd=False) for number in (1, 2))
    sys.stdout, sys.stderr = _forgiving(sys.stdout, output), _forgiving(sys.stderr, errors)
    return output


def _forgiving(stream: Any, outlet: Outlet) -> TextIO:
    if not (stream and stream.isatty()):
        encoding = stream.encoding if stream else "utf-8"
        stream = io.TextIOWrapper(io.BufferedWriter(outlet), encoding, line_buffering=True)
    stream.reconfigure(errors="in-ascii")
    forgiving: TextIO = stream
    return forgiving


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return in_ascii(error.object[error.start : error.end]), error.end
