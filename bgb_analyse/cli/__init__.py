"""The `bgb-analyse` command. Nearly all is imported late, when Ctrl-C is already seen to."""

import gc
import os
import signal
import sys

TROUBLE, INTERRUPTED = 2, 130

_interruptions: list[int] = []
"""A library that is loading may turn Ctrl-C into another error, or drop it."""


def __getattr__(name: str) -> object:
    """`commands` is the click group, for programs that drive it themselves."""
    if name != "commands":
        raise AttributeError(name)
    from bgb_analyse.cli.group import commands

    return commands


def run(args: list[str]) -> int:
    """Run a command line and return its exit code. No error escapes as a traceback."""
    try:
        from bgb_analyse.cli.group import carry_out
        from bgb_analyse.cli.shared import complain

        outcome = carry_out(args)
        if _interruptions:
            return INTERRUPTED
        if isinstance(outcome, int):
            return outcome
        complain(outcome)
    except KeyboardInterrupt:
        return INTERRUPTED
    return TROUBLE


def main() -> None:
    """The console script."""
    _on_ctrl_c(_stop)  # while there is nothing to tidy up
    # Our own threads fill the cores, and a BLAS that adds more would make sums depend on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A thread that leaves a kernel waits this long for the GIL, and kernels return often.
    sys.setswitchinterval(0.001)
    gc.set_threshold(50_000)  # the compiler makes millions of small objects that live on

    import bgb_analyse.cli.group  # noqa: F401
    from bgb_analyse.cli.streams import take_over_streams

    output = take_over_streams()
    sys.unraisablehook = _unraisable
    _on_ctrl_c(_unwind)
    code = run(sys.argv[1:])
    _on_ctrl_c(_stop)
    if code == INTERRUPTED:
        _stop()
    sys.stdout.flush()
    if output.failure:
        way_out = "Send it somewhere else."
        print(f"error: Cannot write standard output: {output.failure}. {way_out}", file=sys.stderr)
    sys.exit(TROUBLE if output.failure else code)


def _on_ctrl_c(handler: "signal._HANDLER") -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is for a job in the background
        signal.signal(signal.SIGINT, handler)


def _unwind(number: int, _: object) -> None:
    """Let the work tidy up, unless Ctrl-C comes again."""
    _on_ctrl_c(_stop)
    _interruptions.append(number)
    raise KeyboardInterrupt


def _unraisable(event: "sys.UnraisableHookArgs") -> None:
    """Python would print and drop a Ctrl-C that lands in a finaliser or in the compiler."""
    if _interruptions:
        _stop()
    sys.__unraisablehook__(event)


def _stop(*_: object) -> None:
    """Leave without waiting for threads that are inside a kernel or the compiler."""
    try:
        show_cursor = b"\x1b[?25h" * os.isatty(2)  # which a progress bar may still be hiding
        os.write(2, show_cursor + b"Stopped. Finished work is cached.\n")
    finally:
        os._exit(INTERRUPTED)
