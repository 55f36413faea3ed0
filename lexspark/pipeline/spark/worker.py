"""Spark's Python daemon for local runs. It imports once what every worker forked from it needs."""

import ctypes
import gc
import platform
import sys

from lexspark.pipeline.spark.head_start import handed_over, take_over
from lexspark.startup import skip_needless_imports

_IDLE_BYTES = 450 << 20
_HAS_GLIBC = platform.libc_ver()[0] == "glibc"


def _between_tasks(phase: str, _: dict[str, int]) -> None:
    """PySpark's loop collects garbage after each task."""
    caller = sys._getframe().f_back
    if phase != "stop" or not caller or caller.f_code.co_name != "manager":
        return
    gc.freeze()  # what is left is loaded kernels, which the next collection need not go over
    # A task that zips has up to three workers, and the idle ones would keep all that they used.
    if _HAS_GLIBC:
        import psutil  # not at the top, where it would delay handing over to a waiting daemon

        memory = psutil.Process().memory_info()
        if memory.rss - memory.shared > _IDLE_BYTES:
            ctypes.CDLL(None).malloc_trim(0)


if __name__ == "__main__" and not handed_over():
    from importlib.machinery import PathFinder

    # Before each task PySpark has every archive on the path read again, which takes a tenth of a
    # second. An installed pyspark makes them needless.
    folders = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    if PathFinder.find_spec("pyspark", folders) and PathFinder.find_spec("py4j", folders):
        sys.path[:] = folders
        sys.path_importer_cache.clear()
    skip_needless_imports()
    gc.disable()

    from lexspark.compiled import kept_kernels, start_numba
    from lexspark.pipeline import steps  # noqa: F401

    start_numba()
    connection = take_over(meanwhile=kept_kernels(sys.argv[-1]))

    from pyspark import daemon, worker  # noqa: F401

    gc.freeze()
    gc.callbacks.append(_between_tasks)
    gc.enable()
    daemon.manager()
