"""A rebuild as a process of its own, which is stopped or cannot start."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest


@pytest.fixture
def start(nights, tmp_path):
    """Every process must leave its scratch folders empty, and no file where it ran."""
    folders = [tmp_path / name for name in ("t", "disk", "here")]
    for folder in folders:
        folder.mkdir()
    nights.write(200)

    def run(*launcher, **env):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SPARK", "PYSPARK"))}
        command = [*launcher, sys.executable, "-m", "lexspark", *nights.arguments("--json")]
        env = inherited | {"TMPDIR": str(folders[0])} | env
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # A test run in the background ignores Ctrl-C, and so would its children.
        heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(command, env=env, cwd=folders[2], preexec_fn=heeding, **streams)

    yield run
    assert [path for folder in folders for path in folder.iterdir()] == []


def java_of(process):
    next(line for line in process.stderr if "counting words" in line)
    return next(child for child in psutil.Process(process.pid).children() if child.name() == "java")


def outcome(process):
    said = [line for line in process.stderr if not line.startswith(("[", " ", "Input", "First"))]
    report = json.loads(process.stdout.read())
    assert said == [f"lexspark: {report['message']}\n"]
    return process.wait(), report["status"], report["message"]


def test_a_killed_jvm_is_named(start, tmp_path):
    process = start(SPARK_LOCAL_DIRS=str(tmp_path / "disk"))
    java = java_of(process)
    assert list(tmp_path.glob("disk/*/blockmgr-*"))
    java.kill()
    status, word, message = outcome(process)
    assert (status, word) == (1, "failed") and "Java process was killed" in message


def test_ctrl_c_stops_a_jvm_that_has_the_users_defaults(start, tmp_path):
    (tmp_path / "spark-defaults.conf").write_text(
        "spark.driver.memory 900m\nspark.driver.extraJavaOptions = -XX:+UseParallelGC\n"
    )
    process = start(SPARK_CONF_DIR=str(tmp_path))
    java = java_of(process)
    assert {"-Xmx900m", "-XX:+UseParallelGC"} <= set(java.cmdline())
    assert list(tmp_path.glob("t/*/blockmgr-*"))
    process.send_signal(signal.SIGINT)
    assert outcome(process) == (130, "interrupted", "Interrupted by Ctrl-C.")
    assert not java.is_running()


def test_a_scheduler_may_stop_it_while_spark_starts(start):
    process = start()
    next(line for line in process.stderr if "starting Spark" in line)
    while process.poll() is None and not psutil.Process(process.pid).children():
        pass
    process.terminate()
    assert outcome(process) == (143, "interrupted", "Interrupted by SIGTERM.")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_limit_on_virtual_memory_is_named(start):
    status, word, message = outcome(start("sh", "-c", 'ulimit -v 3000000; exec "$0" "$@"'))
    assert (status, word) == (1, "failed") and "ulimit -v" in message


def test_a_host_process_is_left_as_it_was(nights):
    script = """
import signal, sys
def state():
    return list(sys.meta_path), signal.getsignal(signal.SIGTERM), sys.stdout.errors
from lexspark.cli.main import run
before = state()
task = {"__name__": "a_platform", "run": run}
try:
    exec("run(['history', 'nowhere'])", task)
except SystemExit:
    print(state() == before)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stdout == b"True\n"


def test_a_connection_that_is_cut_off_prints_no_traceback():
    """What an interrupt leads to if Java has closed its end already."""
    script = """
import logging, socket, sys
from unittest.mock import Mock
from py4j.clientserver import ClientServerConnection, JavaParameters, PythonParameters
from lexspark.pipeline.spark.session import silence_py4j
logging.basicConfig()
connection = ClientServerConnection(JavaParameters(), PythonParameters(), Mock(), Mock())
connection.socket, other_end = socket.socketpair()
other_end.close()
connection.is_connected = True
connection.shutdown_socket(1, 2)
print("silenced", file=sys.stderr)
silence_py4j()
connection.shutdown_socket(1, 2)
"""
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    before, after = said.split("silenced\n")
    assert "BrokenPipeError" in before and after == ""
