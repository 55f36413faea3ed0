"""Time a command as a whole process, and watch the memory of all that it starts."""

import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import psutil

LEXSPARK = [sys.executable, "-m", "lexspark"]


class Timing(NamedTuple):
    seconds: float
    peak_gib: float  # PSS, summed over the processes
    driver_gib: float  # of the first process alone
    output: str


def timed(command, env=None, every=0.5):
    """Reading PSS stalls a process for a moment, so it is sampled only `every` so many seconds,
    or with None not at all."""
    peak, driver, finished = 0, 0, threading.Event()

    def watch(root):
        nonlocal peak, driver
        while not finished.wait(every):
            total = 0
            with suppress(psutil.Error):
                for member in [root, *root.children(recursive=True)]:
                    with suppress(psutil.Error):
                        memory = member.memory_full_info()
                        total += getattr(memory, "pss", memory.uss)
                        driver = max(driver, total) if member is root else driver
            peak = max(peak, total)

    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log, env=env)
        threading.Thread(target=watch, args=(psutil.Process(process.pid),), daemon=True).start()
        status = process.wait()
        seconds = time.perf_counter() - start
        finished.set()
        log.seek(0)
        output = log.read()
    if status:
        raise SystemExit(f"{command} failed with status {status}:\n{output}")
    return Timing(seconds, peak / 2**30, driver / 2**30, output)


def print_table(header, rows):
    """Markdown, as the docs have it."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
