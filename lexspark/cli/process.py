"""Streams and signals, which only a process that is lexspark's own may change."""

import os
import signal
import sys
from threading import Timer

from lexspark.startup import skip_needless_imports

_OWN_CALLERS = {__name__, "lexspark.cli.main", "__main__", "runpy"}
_SECONDS_TO_LEAVE_A_FINALISER = 0.05


def set_up_if_own() -> None:
    if not _is_own():
        return
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, _interrupt)  # how a scheduler stops a job
    sys.unraisablehook = _repeat_a_lost_interrupt
    skip_needless_imports()


def signal_of(interrupt: KeyboardInterrupt) -> signal.Signals:
    return signal.SIGTERM if interrupt.args == (signal.SIGTERM,) else signal.SIGINT


def _is_own() -> bool:
    """Whether Python was started to run the command. Databricks calls it from its own shell."""
    frame = sys._getframe()
    while frame.f_globals.get("__name__") in _OWN_CALLERS:
        if not frame.f_back:
            return True
        frame = frame.f_back
    return False


def _interrupt(number: int, _: object) -> None:
    raise KeyboardInterrupt(number)


def _repeat_a_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python would print one that lands in a finaliser, and carry on."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        again = (os.getpid(), signal_of(lost.exc_value))
        Timer(_SECONDS_TO_LEAVE_A_FINALISER, os.kill, again).start()
    else:
        sys.__unraisablehook__(lost)
