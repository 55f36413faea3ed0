"""Start the Python daemon beside the JVM, so that it is ready when the first task comes.

Spark starts a daemon of its own. That one only hands over its pipes and its environment, and waits.
"""

import atexit
import json
import os
import select
import socket
import sys
from collections.abc import Iterable
from subprocess import DEVNULL, PIPE, Popen

DAEMON = "lexspark.pipeline.spark.worker"
# A worker makes and drops many large arrays, and fresh pages are slow to get from the system.
ALLOCATORS = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "GLIBC_TUNABLES": (
        f"glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold={32 << 20}"
        f":glibc.malloc.trim_threshold={128 << 20}"
    ),
}
# What Spark would set that Python, or a library, reads only as it starts.
_AT_THE_START = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "PYTHONUNBUFFERED": "YES"}
_ADDRESS, _LISTENER, _STREAMS = "LEXSPARK_DAEMON", "LEXSPARK_DAEMON_LISTENER", (0, 1, 2)


def start_daemon(scratch: str, kernels: str) -> dict[str, str]:
    """It loads the kernels of the package `kernels`. Gives the variables that lead to it."""
    address = os.path.join(scratch, "daemon")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        env = {**_AT_THE_START, **os.environ, **ALLOCATORS, _LISTENER: str(listener.fileno())}
        daemon = Popen(
            [sys.executable, "-m", DAEMON, kernels],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            env=env,
            pass_fds=[listener.fileno()],
            process_group=0,  # out of reach of Ctrl-C, as PySpark's daemon puts itself
        )
    atexit.register(daemon.terminate)
    return {_ADDRESS: address}


def handed_over() -> bool:
    """In Spark's daemon: whether an earlier one took the work. If so, it has ended by now."""
    with socket.socket(socket.AF_UNIX) as earlier:
        if _ADDRESS not in os.environ or earlier.connect_ex(os.environ[_ADDRESS]):
            return False
        try:
            socket.send_fds(earlier, [b"\0"], _STREAMS)
            earlier.sendall(json.dumps([sys.argv, dict(os.environ)]).encode() + b"\n")
            earlier.recv(1)
        except ConnectionError:  # it failed as it loaded, and this one will say why
            return False
    return True


def take_over(meanwhile: Iterable[object]) -> socket.socket | None:
    """In the earlier daemon: go through `meanwhile` until Spark's calls, and take its place.

    Spark's lives for as long as the connection that is given back.
    """
    if _LISTENER not in os.environ:
        return None
    with socket.socket(fileno=int(os.environ.pop(_LISTENER))) as listener:
        callers = [listener, sys.stdin]
        for _ in meanwhile:
            if select.select(callers, [], [], 0)[0]:
                break
        if listener not in select.select(callers, [], [])[0]:
            sys.exit()  # the driver has gone
        caller = listener.accept()[0]
    for stream, theirs in zip(_STREAMS, socket.recv_fds(caller, 1, len(_STREAMS))[1], strict=True):
        os.dup2(theirs, stream)
        os.close(theirs)
    sys.argv[:], environment = json.loads(caller.makefile("rb").readline())
    os.environ.update(environment)
    return caller
