"""What every step of one run needs: the context, the settings, and a way to tidy up."""

import os
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from subprocess import DEVNULL, Popen
from typing import TypeVar

from py4j.protocol import Py4JError
from pyspark import RDD, SparkContext, StorageLevel

from lexspark.pipeline.progress import Progress
from lexspark.pipeline.spark import sizing
from lexspark.pipeline.spark.internals import active_context, ready_to_zip, scratch_folder
from lexspark.pipeline.spark.parking import SHUFFLE_FOLDER, park
from lexspark.pipeline.spark.session import spark_context, will_be_local
from lexspark.pipeline.spark.shared import Shared
from lexspark.pipeline.spark.watching import Watcher
from lexspark.review.decisions import Decisions
from lexspark.settings.method import Method
from lexspark.settings.runtime import Runtime
from lexspark.text.tokenizer import Tokenizer

T = TypeVar("T")
_REMOVERS = 4


def tokenizers(
    method: Method, source_lang: str | None, target_lang: str | None
) -> tuple[Tokenizer, Tokenizer]:
    source, target = (
        Tokenizer(lang, method.keep_case, method.pretokenized, method.lemmas)
        for lang in (source_lang, target_lang)
    )
    source.check()
    target.check()
    return source, target


def load_decisions(method: Method, tokenizers: tuple[Tokenizer, Tokenizer]) -> Decisions | None:
    return Decisions.load(method.decisions, tokenizers) if method.decisions else None


@dataclass
class Run(ExitStack):
    sc: SparkContext
    method: Method
    runtime: Runtime
    tokenizers: tuple[Tokenizer, Tokenizer]
    progress: Progress
    stops_spark: bool = False  # when it ends
    seconds: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__init__()
        self._removers = self.enter_context(ThreadPoolExecutor(_REMOVERS))
        self._watcher = Watcher(self.sc, self.progress)
        self._folders: dict[str | None, list[str]] = defaultdict(list)  # by their last stage

    @property
    def cores(self) -> int:
        """Asked each time, since executors join while the first job runs."""
        return self.sc.defaultParallelism

    @property
    def scale(self) -> float:
        """The share of a full-sized task that one core has memory for."""
        return sizing.scale_of(self.sc)

    def block_lines(self, lines: int, text_bytes: int) -> int:
        chosen = sizing.block_lines(lines, text_bytes, self.cores, self.scale)
        return self.runtime.block_lines or chosen

    def shards(self, pair_events: int) -> int:
        return self.runtime.shards or sizing.shards(pair_events, self.cores, self.scale)

    def table_shards(self, tokens: int, words: int) -> int:
        return self.runtime.shards or sizing.table_shards(tokens, words, self.cores, self.scale)

    @property
    def links(self) -> bool:
        return self.method.rank_by == "links"

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Announce, follow and time the Spark jobs inside; the name shows in Spark's UI too."""
        self.progress(name)
        before, start = self.sc.getLocalProperty("spark.job.description"), time.perf_counter()
        self.sc.setJobDescription(f"lexspark: {name}")
        try:
            self.sc.setLocalProperty(SHUFFLE_FOLDER, self._folder(until=name) or "")
            with self._watcher.watching():
                yield
            for folder in self._folders.pop(name, ()):
                self._remove(folder)
            # PySpark takes a JVM that dies while sending results for the end of them. This raises.
            self.sc.getLocalProperty("spark.job.description")
        finally:
            self.seconds[name] = round(time.perf_counter() - start, 3)
            _quietly(lambda: self.sc.setJobDescription(before))  # type: ignore[arg-type]
            _quietly(lambda: self.sc.setLocalProperty(SHUFFLE_FOLDER, None))  # type: ignore[arg-type]

    def _folder(self, until: str | None) -> str | None:
        """For parked records, if the tasks run on this machine."""
        if not sizing.is_local(self.sc):
            return None
        folder = tempfile.mkdtemp(dir=scratch_folder(self.sc))
        self.callback(self._remove, folder)
        self._folders[until].append(folder)
        return folder

    def _remove(self, folder: str) -> None:
        """Freeing a gigabyte of files takes half a second, which no core need wait for."""
        self._removers.submit(shutil.rmtree, folder, ignore_errors=True)

    def release_at_end(self, release: Callable[[], object]) -> None:
        """Stopping Spark frees everything, and prints a trace if a release is still under way."""
        if not self.stops_spark:
            self.callback(_quietly, release)

    def keep(self, rdd: "RDD[T]", until: str | None = None) -> "RDD[T]":
        """Persist until the run ends. On disk, so that the heap need not grow with the corpus.

        On one machine its records are parked, and go sooner if `until` names the last stage that
        reads them.
        """
        if folder := self._folder(until):
            rdd = rdd.mapPartitions(partial(park, folder))
        rdd = ready_to_zip(rdd)
        self.release_at_end(rdd.unpersist)
        return rdd.persist(StorageLevel.DISK_ONLY)

    def share(self, value: T) -> Shared[T]:
        """Like a broadcast, but the workers on a machine map one copy."""
        shared = Shared.of(self.sc, value)
        self.release_at_end(shared.release)
        return shared

    def outlasting(self, rdd: "RDD[T]") -> "RDD[T]":
        """Compute it now, into the files of a shuffle. Like those of any DataFrame, Spark makes
        them again if an executor is lost, and removes them when nothing refers to them."""
        keyed = rdd.mapPartitionsWithIndex(lambda number, records: ((number, r) for r in records))
        kept = keyed.partitionBy(rdd.getNumPartitions(), int).values()
        self.sc.runJob(kept, lambda _: [], [0])
        return kept


@contextmanager
def start_run(
    method: Method,
    runtime: Runtime,
    readers: tuple[Tokenizer, Tokenizer],
    progress: Progress,
    phrases: bool = False,
) -> Iterator[Run]:
    """`phrases` says whether a run with links will go on to find them."""
    progress("starting Spark")
    stops_spark = active_context() is None
    with ExitStack() as compilers, ThreadPoolExecutor(1) as thread:
        ahead = method.rank_by == "links" and will_be_local(runtime.master)
        kernels = "lexspark" if ahead else "lexspark.scoring.counting"
        loading = thread.submit(_load_and_compile, compilers, ahead, phrases, progress)
        with (
            spark_context(runtime.master, runtime.send_keys, kernels) as sc,
            Run(sc, method, runtime, readers, progress, stops_spark) as run,
        ):
            loading.result()
            yield run


def _load_and_compile(compilers: ExitStack, ahead: bool, phrases: bool, progress: Progress) -> None:
    """Left to the tasks, kernels would compile one after another."""
    if not import_module("lexspark.compiled").last_compiled():
        progress("compiling kernels as they are needed, which slows the first build only")
    rehearsal = import_module("lexspark.scoring.rehearsal")
    steps, cores = rehearsal.steps_to_compile(phrases) * ahead, os.cpu_count() or 1
    for first in range(min(len(steps), cores)):
        command = [sys.executable, "-m", rehearsal.__name__, *steps[first::cores]]
        process = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
        compilers.enter_context(process)
        compilers.callback(process.kill)
    import_module("lexspark.pipeline.steps")
    if ahead:  # the driver itself calls kernels only after linking
        import_module("lexspark.compiled").start_numba()


def _quietly(release: Callable[[], object]) -> None:
    """After a failure the JVM may be gone, and that must not hide the failure."""
    with suppress(Py4JError, OSError):
        release()
