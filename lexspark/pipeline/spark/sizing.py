"""How large a block and a shard may be. These two, and not the corpus, decide a task's memory."""

import math
from contextlib import suppress
from pathlib import Path

import psutil
from pyspark import SparkContext

from lexspark.pipeline.spark import internals

# What a core needs for a task of full size. Where it has less, all sizes shrink.
_TASK_HEAP, _TASK_MEMORY = 600 << 20, 2500 << 20
_BLOCK_TEXT_BYTES = 200_000_000
# A pair event is one source token beside one target token.
_BLOCK_EVENTS = 560_000_000
_SHARD_EVENTS = 560_000_000
_SHARD_TOKENS, _SMALLEST_SHARD_TOKENS = 12_000_000, 100_000
_SHARD_WORDS = 300_000
_BYTES_IN_A_TOKEN = 6.5
_SMALLEST_BLOCK_BYTES = 200_000
_SMALLEST_SHARD_EVENTS = 1_000_000


def machine_memory() -> int:
    """In a container, its limit."""
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def is_local(sc: SparkContext) -> bool:
    return is_local_master(str(sc.master))


def is_local_master(master: str) -> bool:
    """Whether the tasks run in the driver's own JVM, which `local-cluster` does not do."""
    return master.partition("[")[0] == "local"


def scale_of(sc: SparkContext) -> float:
    """The share of a full-sized task that one core of this context has memory for."""
    cores = sc.defaultParallelism
    if is_local(sc):
        heap = internals.driver_heap_bytes(sc) / cores
    else:
        heap = internals.executor_heap_bytes(sc) / internals.executor_cores(sc)
    # A cluster's memory outside the heap is its operator's to set: see docs/cluster.md.
    return task_scale(
        heap, machine_memory() / cores if str(sc.master).startswith("local") else math.inf
    )


def task_scale(heap_per_core: float, memory_per_core: float) -> float:
    return max(0.1, min(1.0, heap_per_core / _TASK_HEAP, memory_per_core / _TASK_MEMORY))


def block_lines(lines: int, text_bytes: int, cores: int, scale: float) -> int:
    """As many as fit, because each block sends its distinct pairs through the shuffle."""
    tokens = text_bytes / max(lines, 1) / 2 / _BYTES_IN_A_TOKEN
    events = 4 / 3 * lines * tokens**2  # lengths vary, and long sentences pair with long ones
    needed = max(text_bytes / _BLOCK_TEXT_BYTES, events / _BLOCK_EVENTS) / scale
    return max(1, math.ceil(lines / _waves(needed, text_bytes / _SMALLEST_BLOCK_BYTES, cores)))


def shards(pair_events: int, cores: int, scale: float) -> int:
    needed = pair_events / _SHARD_EVENTS / scale
    return _waves(needed, pair_events / _SMALLEST_SHARD_EVENTS, cores)


def table_shards(tokens: int, words: int, cores: int, scale: float) -> int:
    """For the sums of links and of phrases. A rare word's uses are hardly summed at all."""
    needed = tokens / _SHARD_TOKENS + words / _SHARD_WORDS
    return _waves(needed / scale, tokens / _SMALLEST_SHARD_TOKENS, cores)


def _waves(needed: float, worthwhile: float, cores: int) -> int:
    """A number of tasks that keeps every core busy to the end, if there is work for them all."""
    return max(1, min(math.ceil(needed / cores) * cores, math.ceil(worthwhile)))
