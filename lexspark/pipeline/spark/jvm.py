"""Start the JVM for a run that spark-submit did not start, and leave nothing of it behind."""

import atexit
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from pyspark import SparkConf
from pyspark.java_gateway import launch_gateway

from lexspark.errors import InputError, LexsparkError
from lexspark.pipeline.spark import internals
from lexspark.pipeline.spark.class_archive import ClassArchive
from lexspark.pipeline.spark.defaults import user_settings
from lexspark.pipeline.spark.head_start import start_daemon
from lexspark.pipeline.spark.sizing import is_local_master, machine_memory

_INSTALL_JAVA = (
    "Install Java 17 or later, for example with 'sudo apt install openjdk-17-jre-headless', "
    "'brew install openjdk@17' or 'conda install -c conda-forge openjdk=17', "
    "and put it on PATH or name its folder in JAVA_HOME."
)
# The JVM only moves blocks of bytes about, so it gains nothing from its optimising compiler.
_QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xshare:auto"]
# Over TCP each task waits some 40 ms for its worker. A socket's whole path may have 104 bytes.
_UNIX_SOCKETS, _LONGEST_SOCKET_FOLDER = "spark.python.unix.domain.socket.enabled", 55
_FOR_WORKERS = re.compile(r"spark\.(executorEnv|pyspark|python|task)\.")  # Spark must apply these
_JAVA_SETTINGS = ("spark.driver.defaultJavaOptions", "spark.driver.extraJavaOptions")
_JAVA_VARIABLES = ("SPARK_SUBMIT_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
_OUT_OF_MEMORY = r"[Cc]ould not (reserve|allocate)|insufficient memory|OutOfMemoryError|EAGAIN"


def launch(master: str | None, kernels: str) -> Any:
    """The gateway to a new JVM. Set LEXSPARK_SPARK_LOG to a file name to keep Spark's own log."""
    java, settings, conf = _find_java(), user_settings(), SparkConf(loadDefaults=False)
    scratch = _scratch_in(tempfile.gettempdir())
    options = [f"-Djava.io.tmpdir={scratch}", f"-XX:ErrorFile={scratch}/crash.log"]
    # These variables rank below the user's settings, where a --conf would rank above them.
    env = {"SPARK_DRIVER_MEMORY": os.environ.get("SPARK_DRIVER_MEMORY", f"{_heap_bytes() >> 20}m")}
    env["PYSPARK_DRIVER_PYTHON"] = sys.executable
    if disks := os.environ.get("SPARK_LOCAL_DIRS") or settings.get("spark.local.dir"):
        env["SPARK_LOCAL_DIRS"] = ",".join(map(_scratch_in, disks.split(",")))
    archive, master = ClassArchive(java), master or settings.get("spark.master", "local[*]")
    if master.startswith("local"):
        conf.setMaster(master)
        if len(os.fsencode(scratch)) <= _LONGEST_SOCKET_FOLDER:
            conf.set(_UNIX_SOCKETS, settings.get(_UNIX_SOCKETS, "true"))
            is_here = is_local_master(master) and os.path.isfile(__file__)
            if is_here and not any(map(_FOR_WORKERS.match, settings)):
                env |= start_daemon(scratch, kernels)
        env["SPARK_LOCAL_IP"] = "127.0.0.1"
        options += _QUICK_START + _collector(settings)
        env["SPARK_LAUNCHER_OPTS"] = " ".join([*_QUICK_START, f"-XX:ErrorFile={os.devnull}"])
        options += archive.java_options()
    env["SPARK_SUBMIT_OPTS"] = f"{shlex.join(options)} {os.environ.get('SPARK_SUBMIT_OPTS', '')}"
    gateway = _launch(java, conf, env)
    atexit.register(_end, gateway.proc, archive)  # which runs before the scratch is removed
    return gateway


def _launch(java: str, conf: SparkConf, env: dict[str, str]) -> Any:
    kept_log, others = os.environ.get("LEXSPARK_SPARK_LOG"), psutil.Process().children(True)
    with open(kept_log, "a+") if kept_log else tempfile.TemporaryFile("a+") as log:
        try:
            with environment(env):
                return launch_gateway(conf, {"stdout": log, "stderr": log})
        except (RuntimeError, OSError):
            log.seek(0)
            raise LexsparkError(_why_not(java, log.read())) from None
        except KeyboardInterrupt:  # the JVM ignores it, and PySpark has not yet handed it over
            for process in set(psutil.Process().children(True)).difference(others):
                with suppress(psutil.Error):
                    process.kill()
            raise


def _end(jvm: subprocess.Popen, archive: ClassArchive) -> None:
    archive.save(jvm)
    jvm.kill()  # its context has stopped, and all that it would still tidy is in the scratch
    jvm.wait()


@contextmanager
def environment(values: dict[str, str]) -> Iterator[None]:
    """PySpark takes these from this process's variables, which are put back afterwards."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


def _scratch_in(disk: str) -> str:
    """A folder that goes with this process, even if the JVM dies without tidying up."""
    try:
        os.makedirs(disk, exist_ok=True)
        folder = tempfile.mkdtemp(prefix="lexspark-", dir=os.path.abspath(disk))
    except OSError as error:
        raise InputError(
            f"Spark's scratch files cannot go in {disk} ({error.strerror}). "
            "Name another folder in SPARK_LOCAL_DIRS."
        ) from None
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _collector(settings: dict[str, str]) -> list[str]:
    """The one that starts soonest, unless the user names one: Java refuses two."""
    theirs = [*map(settings.get, _JAVA_SETTINGS), *map(os.environ.get, _JAVA_VARIABLES)]
    return (
        [] if re.search(r"\+Use\w+GC\b", " ".join(filter(None, theirs))) else ["-XX:+UseSerialGC"]
    )


def _heap_bytes() -> int:
    """Room for each core's block in transit. Most of the memory goes to the Python workers."""
    return max(1 << 30, min((2 + (os.cpu_count() or 1)) << 29, machine_memory() // 4, 30 << 30))


def _find_java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if not java:
        where = f"JAVA_HOME ({home})" if home else "PATH"
        raise LexsparkError(f"Spark needs Java, and there is none in {where}. {_INSTALL_JAVA}")
    return java


def why_it_died() -> str:
    process, how = internals.jvm_process(), "has gone"
    with suppress(subprocess.TimeoutExpired):
        status = process and process.wait(2)
        if status == -signal.SIGKILL:
            return (
                "Spark's Java process was killed (SIGKILL), by someone or by the system for lack "
                "of memory; if the latter, use fewer cores, as with --master 'local[2]'."
            )
        if status:
            # Java catches most signals, and then exits with 128 more than the signal's number.
            name = signal.strsignal(abs(status) % 128) if not 0 < status <= 128 else None
            how = f"was ended by a signal ({name})" if name else f"exited with status {status}"
    return _under_limit() or (
        f"Spark's Java process {how}; to see why, name a file for its log in LEXSPARK_SPARK_LOG."
    )


def _under_limit() -> str | None:
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        return None
    return (
        f"Java cannot run under the limit of {limit / 2**30:.1f} GiB on virtual memory "
        "(ulimit -v), since it reserves far more than it uses: lift that limit."
    )


def _why_not(java: str, log: str) -> str:
    if lack := re.search(f".*({_OUT_OF_MEMORY}).*", log):
        return _under_limit() or f"There is too little memory to start Java: {lack[0].strip('# ')}"
    answer = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', answer)
    if not version or int(version[1]) < 17:
        found = f"is Java {version[1]}" if version else "does not run"
        return _under_limit() or f"{shlex.quote(java)} {found}. {_INSTALL_JAVA}"
    causes = [line for line in log.splitlines() if line.strip() and not line.startswith("\t")]
    return "Spark did not start: " + " ".join(causes[-3:])
