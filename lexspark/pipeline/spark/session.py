"""Use the Spark context that is there, or start one and stop it again."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.serializers import PickleSerializer

from lexspark.errors import InputError, LexsparkError
from lexspark.pipeline.spark import internals, jvm
from lexspark.pipeline.spark.defaults import user_settings
from lexspark.pipeline.spark.failures import NO_MASTER, plain_errors
from lexspark.pipeline.spark.head_start import ALLOCATORS, DAEMON
from lexspark.pipeline.spark.keys import sharing_storage_access
from lexspark.pipeline.spark.sizing import is_local, is_local_master

_LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.broadcast.compress": "false",
    "spark.buffer.size": str(1 << 16),  # each task clears several, and large records are parked
    **{f"spark.executorEnv.{name}": value for name, value in ALLOCATORS.items()},
}
# The daemon starts before Spark adds --py-files to the path, so it cannot come from a zip.
if os.path.isfile(__file__):
    _LOCAL["spark.python.daemon.module"] = DAEMON
_ANYWHERE = {
    "spark.app.name": "lexspark",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.maxResultSize": "0",
    # Or else Spark may be stopped in the middle of a clean-up, and print a trace.
    "spark.cleaner.referenceTracking.blocking.shuffle": "true",
    # The records are packed already.
    "spark.shuffle.compress": "false",
    "spark.rdd.compress": "false",
    # Up to this many partitions, each task writes a file for each, which costs it 2 ms apiece.
    "spark.shuffle.sort.bypassMergeThreshold": "32",
    "spark.buffer.size": str(1 << 20),
    # Blocks are few and long, so waiting for the executor that holds one leaves cores idle.
    "spark.locality.wait": "500ms",
}


@contextmanager
def spark_context(
    master: str | None, send_keys: bool = False, kernels: str = "lexspark"
) -> Iterator[SparkContext]:
    """Settings from spark-submit, a properties file or spark-defaults.conf win over ours.

    `kernels` is the package whose kernels are worth loading ahead.
    """
    with plain_errors(), ExitStack() as stack:
        sc = internals.active_context() or stack.enter_context(_new_context(master, kernels))
        with sharing_storage_access(sc, send_keys):
            yield sc


def will_be_local(master: str | None) -> bool:
    """Whether `spark_context` will run the tasks on this machine, as far as can be told before."""
    if sc := internals.active_context():
        return is_local(sc)
    return is_local_master(master or user_settings().get("spark.master", "local"))


@contextmanager
def _new_context(master: str | None, kernels: str) -> Iterator[SparkContext]:
    _refuse_spark_connect(master)
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    silence_py4j()
    with ExitStack() as stack:
        has_jvm = is_submitted or internals.has_gateway()
        internals.connect(None if has_jvm else jvm.launch(master, kernels))
        sc = None
        try:
            sc = _start(master, is_submitted)
            stack.callback(internals.stop, sc)
            yield sc
        except LexsparkError:
            raise
        except Exception as failure:
            # When the JVM or the master has gone, whatever was called next fails obscurely.
            if not internals.jvm_answers():
                raise LexsparkError(jvm.why_it_died()) from failure
            if isinstance(failure, Py4JError) and sc and _has_lost_its_master(sc):
                raise LexsparkError(NO_MASTER) from failure
            raise


def _start(master: str | None, is_submitted: bool) -> SparkContext:
    conf = SparkConf()
    conf.setMaster(master or conf.get("spark.master", "local[*]"))
    is_here = conf.get("spark.master", "").startswith("local")
    for key, value in (_ANYWHERE | (_LOCAL if is_here else {})).items():
        conf.setIfMissing(key, value)
    python = {"PYSPARK_PYTHON": sys.executable} if is_here and not is_submitted else {}
    on_interrupt = signal.getsignal(signal.SIGINT)
    with jvm.environment(python):
        # For records. The default, cloudpickle, calls back into Python for each array in them.
        sc = SparkContext(conf=conf, serializer=PickleSerializer())
    internals.quieten(sc)
    # PySpark's handler calls the JVM in the middle of another call. Stopping cancels the jobs too.
    with suppress(ValueError, TypeError):  # outside the main thread it has set none
        signal.signal(signal.SIGINT, on_interrupt)
    return sc


def _has_lost_its_master(sc: SparkContext) -> bool:
    return not str(sc.master).startswith("local") and internals.has_stopped(sc)


def silence_py4j() -> None:
    """It logs a traceback for each call that is cut off, and then raises the error anyway.

    This is for good, since it calls the JVM until Python exits. A filter sees only what is logged
    through its own logger, and py4j uses three.
    """
    for name in None, "py4j.java_gateway", "py4j.clientserver":
        logging.getLogger(name).addFilter(_is_not_py4js)


def _is_not_py4js(record: logging.LogRecord) -> bool:
    return record.module not in ("java_gateway", "clientserver")


def _refuse_spark_connect(master: str | None) -> None:
    is_remote = {"SPARK_REMOTE", "SPARK_CONNECT_MODE_ENABLED"} & os.environ.keys()
    if (master or "").startswith("sc://") or (is_remote and not master):
        raise InputError(
            "lexspark needs RDDs, which Spark Connect and serverless compute do not have. Name a "
            "master with --master, or on Databricks use dedicated access mode."
        )
